"""Recognises `-Users-sam-shop`: coding agents name a project's folder after its path, with dashes for slashes."""

import re

from plan_gates.gates.leaks.path_text import Home

_REACH_BEFORE, _REACH_AFTER = 40, 30
# Matches `-sam-shop`, after the word `home` or `Users`.
_NAME = r"-(?P<account>[A-Za-z0-9_.]{1,100})(?P<below>(?:-[\w.-]{0,300})?)"
# Matches `C--`, `-mnt-c-`, or a dash that starts a word.
_DASHED_ROOT = r"(?:(?<![\w-])[A-Za-z]-|(?<![\w-])-mnt-[a-z]|(?<![\w*}>)\]-]))-$"
# Cursor drops the first dash. This matches `c-`, or nothing at the start of a word.
_CURSOR_ROOT = r"(?<![\w-])(?:[A-Za-z]-)?$"
# These match `.cursor/projects/` before the name, and `/agent-transcripts` after it.
_CURSOR_PARENT = r"(?i)cursor[/\\]+projects[/\\]+$"
_CURSOR_CHILD = r"[/\\]+(?:agent-transcripts|agent-tools|terminals|mcps)\b"


def flattened_home(text: str, start: int, end: int) -> Home | None:
    """Return the flattened path around the word at `text[start:end]`, or None if that is an ordinary name."""
    word, before = text[start:end], text[max(start - _REACH_BEFORE, 0) : start]
    name = re.compile(_NAME).match(text, end)
    if name is None or word not in ("home", "Users"):
        return None
    if word == "Users" and name["account"] in ("Shared", "Public"):
        return None

    if root := re.search(_DASHED_ROOT, before):
        is_in_a_folder = before[: root.start()].endswith(("/", "\\"))
        is_a_flag = word == "home" and not name["below"] and not is_in_a_folder  # such as -home-dir
        return None if is_a_flag else Home(start - len(root[0]), name.end(), name["account"])

    root = re.search(_CURSOR_ROOT, before)
    if root and name["below"] and _is_cursors(word, root, text[name.end() : name.end() + _REACH_AFTER]):
        return Home(start - len(root[0]), name.end(), name["account"])
    return None


def _is_cursors(word: str, root: re.Match[str], after: str) -> bool:
    """Whether a drive or Cursor's folders show beside the name. Without them, it may be one like `Users-guide-v2`."""
    before = root.string
    if re.search(_CURSOR_PARENT, before[: root.start()]) or re.match(_CURSOR_CHILD, after):
        return True
    has_a_drive = bool(root[0])
    return word == "Users" and (has_a_drive or before.rstrip("/\\").endswith("projects"))

"""Reads a leaked path as a home folder and the folders below it."""

import re
from typing import NamedTuple

from plan_gates.core.locations import nfc, percent_decoded
from plan_gates.gates.leaks.scan import Leak

Folders = tuple[str, ...]  # a path, split at its slashes

_MOST_FOLDERS = 40  # a deeper path is not read
_HOME_VARIABLES = frozenset({"$home", "${home}", "%userprofile%", "$env:userprofile", "$env:home"})
# Matches the start of `:12`, `::test_total` or `#setup`, which point at a place inside a file.
_PLACE_IN_THE_FILE = r":\d|::|#"
# Matches what follows a leak if its path goes on, or trails off.
_GOES_ON = r"""(?x)
      \.\.                                         # /Users/sam/shop/...
    | \\[ ]                                        # /Users/sam/My\ Shop
    | ["']/                                        # "/Users/sam"/shop
    | [ ](?![~$.])[^\s/\\`'"]+[/\\]\S*[`'"]        # `/Users/sam/My Shop/src`
    | [ ](?: copy | old | backup                   # /Users/sam/shop copy
           | Support                               # /Users/sam/Library/Application Support
           | \d(?!>)                               # /Users/sam/shop 2, but not the redirection 2>
           | \(\d                                  # /Users/sam/shop (2)
         )\b
"""
# Matches a name that reads as a flag, moves up, is left out, or needs quotes: `-rf`, `..`, `…`, `$id`.
_UNSAFE_NAME = r"^-|^\.\.?$|\.\.\.|[\s$`;&|…]"
# Matches the start of `*.py`, `{a,b}.py` or `<name>`, but not of the closing tag `</files>`.
_WILDCARD = r"[*(\[{<](?!/)"
# Agents keep drafts and transcripts in these, as in `.claude/plans`.
_PRIVATE_FOLDERS = frozenset({"plans", "plan", "projects"})


class HomePath(NamedTuple):
    home: Folders  # empty for `~`, and for a variable such as $HOME
    below: Folders
    is_whole: bool = True  # False if a wildcard or a placeholder follows

    @property
    def is_in_a_tools_folder(self) -> bool:
        """Whether it lies where a program keeps its own files, and so is in the same place for every reader."""
        if not self.below or _is_private(self.below) or _is_in_a_worktree(self.below):
            return False
        first = self.below[0]
        return first in ("Library", "AppData") or (first.startswith(".") and first != ".Trash")

    def spelled_down_to(self, depth: int) -> str:
        """Return the home folder and that many folders below it, with forward slashes."""
        if not self.home:
            return "/".join(("~", *self.below[:depth]))
        path = "/".join(self.home + self.below[:depth])
        return path if is_on_a_drive(self.home) else f"/{path}"


def is_on_a_drive(folders: Folders) -> bool:
    """Whether the path starts with a Windows drive, such as `C:`."""
    return bool(folders) and folders[0].endswith(":")


def folders_of(written: str) -> Folders:
    """Split a path at either kind of slash."""
    return tuple(name for name in re.split(r"[/\\]+", nfc(percent_decoded(written))) if name)


def read_home_path(text: str, leak: Leak) -> HomePath | None:
    """Return the path of a leak. Return None if it is unclear where it starts or ends, or if it would need quotes."""
    home = text[leak.start : leak.home_end]
    is_a_plain_variable = home.lower() in _HOME_VARIABLES
    is_a_plain_folder = bool(leak.account) and not _is_flattened(home)
    if not is_a_plain_variable and not is_a_plain_folder:
        return None
    if re.compile(_GOES_ON).match(text, leak.end) or _may_have_an_escape(text[leak.start : leak.end]):
        return None

    written = text[leak.home_end : end_of_file_name(text, leak)]
    below = folders_of(written)
    if len(below) > _MOST_FOLDERS:
        return None
    if any(re.search(_UNSAFE_NAME, name) or not name.isprintable() for name in below):
        return None

    is_in_bold = text.endswith("**", 0, leak.start) and text.startswith("**", leak.end)  # so `*` is no wildcard
    is_whole = is_in_bold or not re.compile(_WILDCARD).match(text, leak.end)
    if not is_whole and not written.endswith(("/", "\\")):
        below = below[:-1]  # `shop*` need not be `shop`
    return HomePath(folders_of(home) if leak.account else (), below, is_whole)


def end_of_file_name(text: str, leak: Leak) -> int:
    """Return where the leaked path ends, less any line number, symbol or heading."""
    suffix = re.compile(_PLACE_IN_THE_FILE).search(text, leak.home_end, leak.end)
    return suffix.start() if suffix else leak.end


def is_an_agents_own(text: str, leak: Leak) -> bool:
    """Whether the leak is an agent's private plan or project folder, which no other reader has."""
    return _is_flattened(text[leak.start : leak.home_end]) or _is_private(folders_of(text[leak.home_end : leak.end]))


def _may_have_an_escape(path: str) -> bool:
    r"""Whether a backslash may be Markdown's escape, as in `/home/ann\_lee`. In `C:\Users\ann\_old`, it is not."""
    return "/" in path and "\\_" in path


def _is_flattened(home: str) -> bool:
    """Whether the home folder is written with dashes, as in `-Users-sam-shop`."""
    has_a_slash_or_a_variable = re.search(r"[/\\%$~]", home)
    return not has_a_slash_or_a_variable


def _is_private(below: Folders) -> bool:
    """Whether the path is one such as `.claude/plans/a.md`. In a worktree, `plans` is the repository's own folder."""
    is_hidden = bool(below) and below[0].startswith(".")
    return is_hidden and any(name in _PRIVATE_FOLDERS for name in below) and not _is_in_a_worktree(below)


def _is_in_a_worktree(below: Folders) -> bool:
    return any("worktree" in name.lower() for name in below)

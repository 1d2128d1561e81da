"""Finds the relative path that a leaked path stands for, where the repository proves it."""

import os
import posixpath
import re
from urllib.parse import quote, unquote

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.leaks.scan import Leak
from plan_gates.repo.disk import nfc

_URL_LEAD = r"(?:file://(?:localhost)?|(?:vscode|cursor)://file)/?$"
_LINK_LEAD = r"(?:\]\(<?|^ {0,3}\[[^\]\n]+\]: *<?)$"


def rewrite(workspace: Workspace, source: Source, leak: Leak) -> Edit | None:
    text = source.text
    written, suffix = re.split(r"(?=:\d|::|#)|$", text[leak.home_end : leak.end], maxsplit=1)
    end = leak.end - len(suffix)
    if text[leak.start] == "-" or _goes_on(text, leak):
        return None
    path = _inside_repository(workspace, text[leak.start : end]) or _held_tail(workspace, written)
    if path is None or not path.isprintable():
        return None
    path += "/" * written.endswith("/")
    before = text[max(leak.start - 300, 0) : leak.start].rpartition("\n")[2]
    url = re.search(_URL_LEAD, before)
    before = before[: url.start()] if url else before
    if re.search(r"(?:[\w@.-]:|:/\S*|%2[Ff])$", before):  # another host's file, or part of a longer address
        return None
    if re.search(_LINK_LEAD, before, re.MULTILINE):  # a link starts from the plan's folder
        path = quote(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source.name)}"))
    return Edit(leak.start - (len(url[0]) if url else 0), end, path)


def _goes_on(text: str, leak: Leak) -> bool:
    """Whether the path may be longer than what was matched: it has a space, a bracket or a wildcard in it."""
    return bool(re.compile(r"[*(\[{<](?!/)|\\ | [^\s/\\`'\"]+[/\\]\S*[`'\"]").match(text, leak.end)) and not (
        text.startswith("**", leak.end) and text.endswith("**", 0, leak.start)
    )


def _parts(written: str) -> list[str]:
    return [part for part in re.split(r"[/\\]+", nfc(unquote(written))) if part]


def _inside_repository(workspace: Workspace, written: str) -> str | None:
    parts, root = _parts(written), _parts(workspace.root.replace(os.sep, "/"))
    if len(root) < 2 or parts[: len(root)] != root or ".." in parts:  # from / or /home, the name would remain
        return None
    return "/".join(parts[len(root) :]) or "."


def _held_tail(workspace: Workspace, below_home: str) -> str | None:
    parts = _parts(below_home)
    if not 2 <= len(parts) <= 40 or {".", ".."} & set(parts) or not "".join(parts).isprintable():
        return None
    # ~/tools and ~/.claude/settings.json are the user's own, even if the repository has something of that name.
    tails = range(2, len(parts) - 1) if parts[0].startswith(".") else range(len(parts))
    try:
        return next((tail for first in tails if workspace.repository.holds(tail := "/".join(parts[first:]))), None)
    except UsageError:  # the leak is reported even where git is of no use
        return None

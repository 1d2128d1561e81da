"""Finds the relative path that a leaked path stands for, and tells whether that is sure enough to write.

A wrong rewrite is worse than the leak: an agent would carry out `rm -rf src` where the plan meant a backup.
"""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.locations import is_markdown, nfc, percent_decoded, percent_encoded
from plan_gates.documents.markdown import Markdown, readable_markdown
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.leaks.scan import Leak

_URL_LEAD = r"(?:file://(?:localhost)?|(?:vscode|cursor)://file)/?$"
_LINK_LEAD = r"(?:\]\(<?|^ {0,3}\[[^\]\n]+\]: *<?)$"
_NO_CHECKOUT = (
    r"(?i)\..*|.*(?:backup|\bbak\b|\bold\b|\bcopy\b|\bte?mp\b|snapshot).*|archives?|trash|scratch|caches?|upstream"
    r"|appdata|library|applications?|application support|downloads|bin|opt|lib|share|var|data|logs?"
    r"|node_modules|site-packages|vendor|pkg|dist|build"
)
# CI services check out into folders with such names, which then say nothing of the repository.
_COMMON_NAMES = r"(?i).|src|sources?|code|app|repo|work|workspace|project|main|master|checkout|home|dev|test|docs"
_COMMAND_BEFORE = (
    r"(?:^\s*\$ |(?:^|[\s`])(?:rm|mv|cp|ln|cd|cat|diff|rsync|git|chmod|tar|sh|bash|python3?) (?:\S+ ){0,4}$)"
)
_NEEDS_AN_ABSOLUTE_PATH = r"\b(?:ln|ssh|docker|podman|crontab)\b|\bgit -C\b|PATH="
_TAKES_THE_FOLDER_AWAY = r"(?i)\b(?:rm|rmdir|mv|clone|delete|remove|remove-item)\b"
_REACH = 2000


class Rewrite(NamedTuple):
    edit: Edit
    is_sure: bool


class _Split(NamedTuple):
    """A leaked path, cut where the repository would begin."""

    prefix: tuple[str, ...]  # the folders between the home folder and the repository's files
    path: str
    is_checkout: bool = False
    is_named: bool = False  # the prefix ends in the repository's name


class Rewriter:
    """For one file, since one of its leaks can put another in doubt."""

    def __init__(self, workspace: Workspace, source: Source, leaks: Sequence[Leak]) -> None:
        self._workspace = workspace
        self._source = source
        self._splits = {leak.start: split for leak in leaks if leak.rule.fixable and (split := self._split(leak))}
        self._prefixes = {split.prefix for split in self._splits.values()}
        self._roots = {start for start, split in self._splits.items() if split.path == "."}

    def rewrite(self, leak: Leak) -> Rewrite | None:
        split, text = self._splits.get(leak.start), self._source.text
        if split is None:
            return None
        written = _below_home(text, leak)
        path = split.path + "/" * written.endswith("/")
        before = text[max(leak.start - 300, 0) : leak.start].rpartition("\n")[2]
        url = re.search(_URL_LEAD, before)
        before = before[: url.start()] if url else before
        if re.search(r"(?:[\w@.-]:|:/\S*|%2[Ff])$", before):  # another host's file, or part of a longer address
            return None
        if re.search(_LINK_LEAD, before, re.MULTILINE):  # a link starts from the plan's folder
            path = percent_encoded(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self._source.name)}"))
        edit = Edit(leak.start - (len(url[0]) if url else 0), leak.home_end + len(written), path)
        return Rewrite(
            edit, self._is_this_repository(leak, split, before) and self._means_the_same(leak, split, before)
        )

    def _split(self, leak: Leak) -> _Split | None:
        text = self._source.text
        written = _below_home(text, leak)
        parts = _parts(written)
        is_flattened = not re.search(r"[/\\%$]", text[leak.start : leak.home_end])
        if is_flattened or _goes_on(text, leak) or len(parts) > 40 or {".", ".."} & set(parts):
            return None
        if not all(part.isprintable() and not re.search(r"^-|[\s$`;&|]", part) for part in parts):
            return None  # the new path would need quoting
        whole, root = _parts(text[leak.start : leak.home_end] + written), _parts(self._workspace.root)
        if len(root) >= 2 and whole[: len(root)] == root:  # from / or /home, the account's name would remain
            return _Split(tuple(root[2:]), "/".join(whole[len(root) :]) or ".", is_checkout=True)
        try:
            return self._at_the_name(parts) or self._at_a_tracked_tail(parts)
        except UsageError:  # the leak is reported even where git is of no use
            return None

    def _at_the_name(self, parts: list[str]) -> _Split | None:
        repository = self._workspace.repository
        names = (os.path.basename(self._workspace.root), repository and repository.origin_name)
        cuts = [
            number + 1 for number, part in enumerate(parts) if part in names and not re.fullmatch(_COMMON_NAMES, part)
        ]
        if len(cuts) > 1:  # shop/shop/ is a package in the checkout, or a checkout in a folder of its name
            cuts = [cut for cut in cuts if self._workspace.snapshot.holds("/".join(parts[cut:]))]
        if len(cuts) != 1:
            return None
        return _Split(tuple(parts[: cuts[0]]), "/".join(parts[cuts[0] :]) or ".", is_named=True)

    def _at_a_tracked_tail(self, parts: list[str]) -> _Split | None:
        for cut in range(1, len(parts) - 1):
            if self._workspace.snapshot.has_file(tail := "/".join(parts[cut:])):
                return _Split(tuple(parts[:cut]), tail)
        return None

    def _is_this_repository(self, leak: Leak, split: _Split, before: str) -> bool:
        if split.is_checkout:
            return True
        if any(re.fullmatch(_NO_CHECKOUT, folder) for folder in split.prefix[: -1 if split.is_named else None]):
            return False
        if not split.is_named:
            return len(self._prefixes) == 1 and not self._is_in_command(leak, before)
        if any(other != split.prefix and other[-1:] == split.prefix[-1:] for other in self._prefixes):
            return False  # two checkouts, which the plan may be comparing
        # $HOME/shop is as likely the folder in which the product keeps its data.
        is_tracked = before.endswith("cd ") if split.path == "." else self._workspace.snapshot.holds(split.path)
        return bool(leak.account) or is_tracked

    def _means_the_same(self, leak: Leak, split: _Split, before: str) -> bool:
        """A relative path holds only where the working directory is the root, and the path is used at once."""
        if re.search(_NEEDS_AN_ABSOLUTE_PATH, before):
            return False
        if split.path == "." and re.search(_TAKES_THE_FOLDER_AWAY, before):
            return False
        code = self._code_around(leak)
        start = max(code[0], leak.start - _REACH) if code else leak.start - len(before)
        moves = re.compile(r"""\b(?:cd|pushd) +["']?""").finditer(self._source.text, start, leak.start)
        return all(move.end() == leak.start or move.end() in self._roots for move in moves)

    def _is_in_command(self, leak: Leak, before: str) -> bool:
        if not is_markdown(self._source.name) or self._document is None or re.search(_COMMAND_BEFORE, before):
            return True
        code = self._code_around(leak)
        is_alone = code and code[1] - code[0] < _REACH and len(self._source.text[slice(*code)].strip("` ").split()) == 1
        return code is not None and not (is_alone and before.rstrip().endswith("`"))

    def _code_around(self, leak: Leak) -> tuple[int, int] | None:
        if self._document is None:
            return 0, len(self._source.text)
        return self._document.code_around(leak.start)

    @cached_property
    def _document(self) -> Markdown | None:
        return readable_markdown(self._source) if is_markdown(self._source.name) else None


def _below_home(text: str, leak: Leak) -> str:
    """Less any `:12`, `::name` or `#heading`."""
    return re.split(r"(?=:\d|::|#)|$", text[leak.home_end : leak.end], maxsplit=1)[0]


def _goes_on(text: str, leak: Leak) -> bool:
    """Whether the path may be longer than what was matched: it has a space, a bracket or a wildcard in it."""
    goes_on = r"""[*(\[{<](?!/)|\\ |["']/| [^\s/\\`'"]+[/\\]\S*[`'"]| (?:copy|old|backup|\d|\(\d)\b"""
    is_in_bold = text.startswith("**", leak.end) and text.endswith("**", 0, leak.start)
    return bool(re.compile(goes_on).match(text, leak.end)) and not is_in_bold


def _parts(written: str) -> list[str]:
    return [part for part in re.split(r"[/\\]+", nfc(percent_decoded(written.replace(os.sep, "/")))) if part]

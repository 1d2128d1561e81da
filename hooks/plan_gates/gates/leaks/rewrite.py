"""Finds what a leaked path should become, and tells whether that is sure enough to write.

A wrong rewrite is worse than the leak: an agent would carry out `rm -rf src` where the plan meant a backup. No list of
dangers is complete, so each rewrite names the settings in which it is safe, and is only suggested anywhere else.
"""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.locations import is_markdown, percent_encoded
from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.gates.leaks.checkout import Checkouts, HomePath, Prefix, is_in_a_worktree, segments
from plan_gates.gates.leaks.scan import Leak
from plan_gates.gates.leaks.surroundings import Setting, Spot, TextAround
from plan_gates.repo.workspace import Workspace

_ROOT_IS_SAFE = (Setting.CD, Setting.READ_BY_A_COMMAND)
_RELATIVE_IS_SAFE = (Setting.PROSE, Setting.LINK, Setting.INCLUDE, Setting.FILE_LIST, *_ROOT_IS_SAFE)
_COMMANDS = (Setting.CD, Setting.READ_BY_A_COMMAND, Setting.SHELL_WORD)
_TILDE_EXPANDS = (Setting.PROSE, Setting.INCLUDE, *_COMMANDS)

_URL_LEAD = r"(?:file://(?:localhost)?|(?:vscode|cursor)://file)/?$"
_OWN_HOME = r"/(?:Users|home)/[^/]+|[A-Za-z]:[/\\]+Users[/\\]+[^/\\]+|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE"
_TOOL_FOLDER = r"(?!\.Trash)\.[^./]|Library/|AppData/"
_EXAMPLE_ACCOUNTS = r"(?i)alice|bob|carol|eve|jane|john|jdoe|me|you|foo|name|someone|example|test\w*|user\w*|admin"
# With such words, the sentence is about the path's spelling, or about another machine.
_NOT_JUST_A_NAME = (
    r"\b(?:absolute|hard-?cod|literal|expand|expect|resolves? to|prints?|payload|leak|redact|saniti[sz]|instead of"
    r"|container|docker|mount|remote|ssh|sudo|windows|on the (?:\w+ )?(?:server|host|box|vm))"
)
_ENTERS = r"(?<![\w/.-])(?:cd|pushd|Set-Location) +[\"']?"
_LEAVES = rf"{_ENTERS}|(?<![\w/.-])(?:(?P<account>ssh |su |sudo -[isu]|HOME=)|worktree add )"
_RELATIVE_PATH = r"(?<![\w./~$-])(?:\./)?((?:[\w.-]+/)+[\w.-]*)"
_CALLED_THE_ROOT = r"(?i)\brelative to (?:the )?(?:repo|repository|project) root:? \(?`?$"


class Rewrite(NamedTuple):
    edit: Edit
    is_sure: bool

    @property
    def is_from_home(self) -> bool:
        return self.edit.text.startswith("~")


def is_private(source: Source, leak: Leak) -> bool:
    """Whether it is an agent's plan or project folder, or a worktree. With `~` they would still resolve nowhere."""
    below = segments(source.text[leak.home_end : leak.end])
    is_flattened = not re.search(r"[/\\%$~]", source.text[leak.start : leak.home_end])
    is_an_agents = bool(below) and below[0].startswith(".") and not {"plans", "plan", "projects"}.isdisjoint(below)
    return is_flattened or is_an_agents or is_in_a_worktree((*below, ""))


class Rewriter:
    """Rewrites the leaks of one file, since one of them can vouch for another, or put it in doubt."""

    def __init__(self, workspace: Workspace, source: Source, leaks: Sequence[Leak]) -> None:
        self._source = source
        self._text = source.text
        self._paths = {leak: path for leak in leaks if leak.rule.fixable and (path := _home_path(source.text, leak))}
        self._checkouts = Checkouts(workspace, list(self._paths.values()), self._files_reached(workspace))
        document = readable_markdown(source) if is_markdown(source.name) else None
        self._surroundings = TextAround(document) if document else None

    def rewrite(self, leak: Leak) -> Rewrite | None:
        before = self._text[max(leak.start - 300, 0) : leak.start].rpartition("\n")[2]
        url = re.search(_URL_LEAD, before)
        start = leak.start - (len(url[0]) if url else 0)
        is_an_address = re.search(r"(?:[\w@.-]:|:/\S*|%2[Ff])$", before[: url.start()] if url else before)
        if leak not in self._paths or is_an_address:
            return None
        end = leak.home_end + len(_below_home(self._text, leak))
        spot = self._surroundings.spot(start, end) if self._surroundings else Spot(Setting.OTHER)
        rewrite = self._to_relative(leak, spot, start, end) or (None if url else self._from_home(leak, spot, end))
        if rewrite is None or _names(leak.account, rewrite.edit.text):
            return None
        return rewrite._replace(is_sure=rewrite.is_sure and self._only_names_it(spot, rewrite.edit))

    def _files_reached(self, workspace: Workspace) -> dict[Prefix, set[str]]:
        """A plan that runs every command in one folder, on files of ours, counts its relative paths from there."""
        entered = [leak for leak, path in self._paths.items() if path.is_entered]
        folders = {self._paths[leak].below for leak in entered}
        if len(folders) != 1 or () in folders or len(entered) != len(re.findall(_ENTERS, self._text)):
            return {}
        commands = (self._text[leak.end : leak.end + 1000].partition("\n")[0] for leak in entered)
        used = {path.rstrip("./") for command in commands for path in re.findall(_RELATIVE_PATH, command)}
        with suppress(UsageError):
            if any("/" in path and workspace.snapshot.holds(path) for path in used):
                return {folders.pop(): {path.rstrip(".") for path in re.findall(_RELATIVE_PATH, self._text)}}
        return {}

    def _to_relative(self, leak: Leak, spot: Spot, start: int, end: int) -> Rewrite | None:
        found = self._checkouts.locate(self._paths[leak])
        if found is None:
            return None
        path = found.path + "/" * (self._text[end - 1] == "/")
        if spot.setting is Setting.LINK:  # a link starts from the plan's folder
            path = percent_encoded(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self._source.name)}"))
        is_bare_root = found.path == "." and not re.search(_CALLED_THE_ROOT, self._text[max(start - 60, 0) : start])
        is_safe = spot.setting in (_ROOT_IS_SAFE if is_bare_root else _RELATIVE_IS_SAFE)
        return Rewrite(Edit(start, end, path), found.is_sure and is_safe and self._is_at_the_root(spot, start))

    def _from_home(self, leak: Leak, spot: Spot, end: int) -> Rewrite | None:
        home, below = self._text[leak.start : leak.home_end], self._text[leak.home_end : end]
        if not (below and re.fullmatch(_OWN_HOME, home)) or "%" in below or is_private(self._source, leak):
            return None
        is_posix = home[0] in "/$" and not home.startswith("$env") and "\\" not in below
        expands = spot.setting in _TILDE_EXPANDS and not spot.is_quoted and (is_posix or spot.setting not in _COMMANDS)
        path = re.sub(r"[/\\]+", "/", below)
        is_a_tools = bool(re.match(_TOOL_FOLDER, path[1:]))
        if not expands:
            return None
        return Rewrite(Edit(leak.start, end, f"~{path}"), is_a_tools and self._is_the_readers_home(leak, spot))

    def _is_at_the_root(self, spot: Spot, offset: int) -> bool:
        """A command stays where any earlier one led. Prose is read from the root again after each heading."""
        if spot.setting in (Setting.LINK, Setting.INCLUDE, Setting.FILE_LIST) or self._surroundings is None:
            return True
        since = 0 if spot.setting in _COMMANDS else self._surroundings.section_start(offset)
        first, last = (bisect_left(self._steps_away, each, key=re.Match.end) for each in (since, offset))
        return first == last

    @cached_property
    def _steps_away(self) -> list[re.Match[str]]:
        """Each place where the plan goes to another folder than the root, or to another account."""
        located = ((leak, self._checkouts.locate(path)) for leak, path in self._paths.items())
        roots = {leak.start for leak, found in located if found == (".", True)}
        roots.update(stay.end() for stay in re.finditer(r"cd (?=\.(?![\w./]))", self._text))
        return [step for step in re.finditer(_LEAVES, self._text) if step.end() not in roots]

    def _is_the_readers_home(self, leak: Leak, spot: Spot) -> bool:
        """`~` is the reader's own home, which a container's account or one in test data is not."""
        if not leak.account or spot.setting is Setting.INCLUDE:
            return True
        if leak.start >= self._first_change_of_account:
            return False
        may_be_a_service = self._text.startswith("/home/", leak.start)
        is_alone = self._accounts == {leak.account} and not re.fullmatch(_EXAMPLE_ACCOUNTS, leak.account)
        return leak.account in self._authors or (is_alone and not may_be_a_service)

    @cached_property
    def _first_change_of_account(self) -> int:
        return next((step.start() for step in self._steps_away if step["account"]), len(self._text))

    @cached_property
    def _accounts(self) -> set[str]:
        return {leak.account for leak in self._paths} - {""}

    @cached_property
    def _authors(self) -> set[str]:
        """The accounts that hold a checkout, or a file that the plan includes."""
        return {
            leak.account
            for leak, path in self._paths.items()
            if self._text.endswith("@", 0, leak.start) or ((found := self._checkouts.locate(path)) and found.is_sure)
        }

    def _only_names_it(self, spot: Spot, edit: Edit) -> bool:
        """Whether the sentence just points at the file. One that has both spellings is telling them apart."""
        if spot.setting in (Setting.LINK, Setting.INCLUDE) or self._surroundings is None:
            return True
        labels, sentence = self._surroundings.words_around(edit.start, edit.end)
        has_both = edit.text != "." and re.search(rf"(?<![\w/\\.-]){re.escape(edit.text.lower())}(?![\w/-])", sentence)
        return not has_both and not re.search(_NOT_JUST_A_NAME, re.sub(r"\S*[/\\]\S*", "", f"{labels} {sentence}"))


def _home_path(text: str, leak: Leak) -> HomePath | None:
    """None unless the whole path was matched, and its new form would need no quoting."""
    home, below = text[leak.start : leak.home_end], segments(_below_home(text, leak))
    if not re.search(r"[/\\%$]", home) or _goes_on(text, leak) or len(below) > 40 or {".", ".."} & set(below):
        return None
    is_entered = text.endswith(("cd ", 'cd "'), 0, leak.start)
    is_plain = all(part.isprintable() and not re.search(r"^-|[\s$`;&|…]|\.\.\.", part) for part in below)
    return HomePath(leak.account, segments(home), below, is_entered) if is_plain else None


def _below_home(text: str, leak: Leak) -> str:
    """The path after the home folder, less any `:12`, `::name` or `#heading`."""
    return re.split(r"(?=:\d|::|#)|$", text[leak.home_end : leak.end], maxsplit=1)[0]


def _goes_on(text: str, leak: Leak) -> bool:
    """Whether the path may be longer than what was matched: it trails off, or has a space, a bracket or a wildcard."""
    goes_on = r"""\.\.|[*(\[{<](?!/)|\\ |["']/| [^\s/\\`'"]+[/\\]\S*[`'"]| (?:copy|old|backup|Support|\d(?!>)|\(\d)\b"""
    is_in_bold = text.startswith("**", leak.end) and text.endswith("**", 0, leak.start)
    return bool(re.compile(goes_on).match(text, leak.end)) and not is_in_bold


def _names(account: str, text: str) -> bool:
    return bool(account and re.search(rf"(?i)(?<![a-z]){re.escape(account)}(?![a-z])", text))

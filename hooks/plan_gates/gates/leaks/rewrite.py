"""Finds what a leaked path should become.

A wrong rewrite is worse than the leak: an agent would carry out `rm -rf .` where the plan meant an old clone. So the
fix is `~/…`, which keeps the very place. A relative path replaces it only if every mention of the checkout can take
one, since then "which checkout" cannot matter. Neither is made, nor suggested, where it would change the meaning.
"""

import os
import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.locations import is_markdown, percent_encoded
from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.gates.leaks import phrases
from plan_gates.gates.leaks.checkout import Checkouts, HomePath, InRepository, Prefix, is_in_a_worktree, segments
from plan_gates.gates.leaks.scan import Leak
from plan_gates.gates.leaks.surroundings import Setting, Spot, TextAround
from plan_gates.repo.workspace import Workspace

_FROM_THE_ROOT_ANYWHERE = (Setting.LINK, Setting.INCLUDE, Setting.FILE_LIST)  # no `cd` moves these
_TILDE_EXPANDS = (Setting.PROSE, Setting.INCLUDE, Setting.CD, Setting.READ_BY_A_COMMAND, Setting.SHELL_WORD)

_URL_LEAD = r"(?:file://(?:localhost)?|(?:vscode|cursor)://file)/?$"
_OWN_HOME = r"/(?:Users|home)/[^/]+|[A-Za-z]:[/\\]+Users[/\\]+[^/\\]+|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE"
_TOOL_FOLDER = r"(?!\.Trash$)\..+|Library|AppData"
# The usual accounts of examples, and those of containers, servers and CI.
_NOBODY = (
    r"(?i)alice|bob|carol|eve|jane|john|jdoe|me|you|foo|name|someone|example|test\w*|user\w+"
    r"|node|app(?:user)?|runner|ubuntu|ec2-user|vscode|vagrant|deploy\w*|jenkins|circleci|git|www\S*|pi"
)
_ENTERS = r"(?<![\w/.-])(?:cd|pushd|Set-Location) +[\"']?"
_CHANGES_ACCOUNT = r"(?<![\w/.-])(?:ssh |su |sudo -[isu]|HOME=|(?:docker|kubectl) (?:exec|run) -it )"
_RELATIVE_PATH = r"(?<![\w./~$-])(?:\./)?((?:[\w.-]+/)+[\w.-]*)"
_NEEDLESS_QUOTES = r"""(?:"(?:\$HOME|\$\{HOME\})?/[\w./@+-]+"|'/[\w./@+-]+')(?![^\s;|&)<`])"""
_WORD = r"[^\s`'\"<>|*(),;:=#\[\]{}]+"


class Rewrite(NamedTuple):
    edit: Edit
    is_sure: bool  # False if the only doubt is whose folder it is

    @property
    def is_from_home(self) -> bool:
        return self.edit.text.startswith("~")


class _Mention(NamedTuple):
    """A leaked path in a place where it only names a file or folder."""

    leak: Leak
    path: HomePath
    start: int  # before the leak's own, in a file:// address
    end: int
    spot: Spot
    sentence: phrases.Sentence


def is_private(source: Source, leak: Leak) -> bool:
    """Whether it is an agent's plan or project folder. With `~` it would pass, and still resolve nowhere else."""
    below = segments(source.text[leak.home_end : leak.end])
    is_flattened = not re.search(r"[/\\%$~]", source.text[leak.start : leak.home_end])
    is_an_agents = bool(below) and below[0].startswith(".") and not {"plans", "plan", "projects"}.isdisjoint(below)
    return is_flattened or (is_an_agents and not is_in_a_worktree(below))


class Rewriter:
    """Rewrites the leaks of one file together, since one of them can vouch for another, or put it in doubt."""

    def __init__(self, workspace: Workspace, source: Source, leaks: Sequence[Leak]) -> None:
        self._source = source
        self._text = text = source.text
        self._paths = {leak: path for leak in leaks if leak.rule.fixable and (path := _home_path(text, leak))}
        self._tilde_paths = [
            HomePath("", ("~",), segments(each)[:40]) for each in set(re.findall(f"~(/{_WORD})", text))
        ]
        paths = [*self._paths.values(), *self._tilde_paths]
        self._checkouts = Checkouts(workspace, paths, self._files_reached(workspace))
        document = readable_markdown(source) if is_markdown(source.name) else None
        self._surroundings = TextAround(document) if document else None

    def is_in_a_checkout(self, leak: Leak) -> bool:
        found = self._checkouts.locate(self._paths[leak]) if leak in self._paths else None
        return bool(found and found.is_sure)

    def rewrites(self) -> dict[Leak, Rewrite]:
        mentions = list(filter(None, map(self._mention, sorted(self._paths, key=lambda leak: leak.start))))
        relative = self._kept_apart({each.leak: self._to_relative(each) for each in mentions})
        tildes = {each: self._from_home(each) for each in mentions}
        # Of two spellings of one place, the quoted one is left, so that the other can be mended.
        from_home = self._kept_apart({each.leak: tildes[each] for each in mentions})
        from_home |= self._kept_apart({each.leak: tildes[each] for each in mentions if not each.spot.is_quoted})
        is_pinned = any(map(self._checkouts.locate, self._tilde_paths)) or any(
            self.is_in_a_checkout(leak) and leak not in relative for leak in self._paths
        )
        if is_pinned:
            # A link or a list of files can take no `~`, and is read from the root whatever the commands do.
            listed = {each.leak for each in mentions if each.spot.setting in (Setting.LINK, Setting.FILE_LIST)}
            relative = {leak: rewrite for leak, rewrite in relative.items() if leak in listed}
        sure = {leak: rewrite for leak, rewrite in (from_home | relative).items() if rewrite.is_sure}
        return from_home | relative | sure

    def _mention(self, leak: Leak) -> _Mention | None:
        before = self._text[max(leak.start - 300, 0) : leak.start].rpartition("\n")[2]
        url = re.search(_URL_LEAD, before)
        is_an_address = re.search(r"(?:[\w@.-]:|:/\S*|%2[Ff])$", before[: url.start()] if url else before)
        if is_an_address or self._surroundings is None:
            return None
        start, end = leak.start - (len(url[0]) if url else 0), leak.home_end + len(_below_home(self._text, leak))
        spot = self._surroundings.spot(start, end)
        sentence = self._surroundings.sentence_around(*spot.script or (start, end))
        # A variable needs expanding just as `~` does, so it is no more likely to be a literal value.
        may_be_a_value = spot.setting is Setting.PROSE and leak.account and not phrases.names_a_place(sentence)
        if spot.setting is Setting.OTHER or may_be_a_value:
            return None
        if spot.setting not in (Setting.LINK, Setting.INCLUDE) and phrases.needs_its_spelling(sentence):
            return None
        return _Mention(leak, self._paths[leak], start, end, spot, sentence)

    def _kept_apart(self, rewrites: dict[Leak, Rewrite | None]) -> dict[Leak, Rewrite]:
        """The rewrites that hide the account, and after which no two different texts of the plan read the same."""
        made = {leak: each for leak, each in rewrites.items() if each and not _names(leak.account, each.edit.text)}
        spellings = defaultdict(set)
        for start, end, text in (rewrite.edit for rewrite in made.values()):
            spellings[_plain(text)].add(self._text[start:end].strip("\"'").rstrip("/\\"))
        return {leak: each for leak, each in made.items() if len(spellings[_plain(each.edit.text)]) == 1}

    @cached_property
    def _words(self) -> set[str]:
        return {_plain(word.lstrip("@").rstrip(".!?")) for word in set(re.findall(_WORD, self._text))} - {"."}

    def _from_home(self, mention: _Mention) -> Rewrite | None:
        leak, spot = mention.leak, mention.spot
        home, below = self._text[leak.start : leak.home_end], self._text[leak.home_end : mention.end]
        is_posix = home[0] in "/$" and not home.startswith("$env") and "\\" not in below
        # A word that is one plain path needs no quotes, and `~` expands only without them.
        drops_quotes = spot.is_quoted and bool(re.compile(_NEEDLESS_QUOTES).match(self._text, leak.start - 1))
        expands = spot.setting in _TILDE_EXPANDS and spot.is_quoted == drops_quotes and (is_posix or not spot.script)
        is_plain = mention.start == leak.start and re.fullmatch(_OWN_HOME, home) and "%" not in below
        text = "~" + re.sub(r"[/\\]+", "/", below)
        if not (expands and is_plain and mention.path.below) or is_private(self._source, leak):
            return None
        if _plain(text) in self._words:
            return None
        is_a_tools = re.fullmatch(_TOOL_FOLDER, mention.path.below[0]) and not is_in_a_worktree(mention.path.below)
        is_sure = bool(is_a_tools or self.is_in_a_checkout(leak)) and self._is_the_readers_home(mention)
        return Rewrite(Edit(leak.start - drops_quotes, mention.end + drops_quotes, text), is_sure)

    def _to_relative(self, mention: _Mention) -> Rewrite | None:
        found = self._checkouts.locate(mention.path)
        if found is None or found.may_be_data or not mention.path.is_whole or self._has_other_copies:
            return None
        path = found.path + "/" * (self._text[mention.end - 1] == "/")
        if mention.spot.setting is Setting.LINK:  # a link starts from the plan's folder
            path = percent_encoded(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self._source.name)}"))
        elif _plain(path) in self._words or not self._is_the_same_from_the_root(mention, found):
            return None
        is_sure = found.is_sure and self._is_the_readers_home(mention)
        return Rewrite(Edit(mention.start, mention.end, path), is_sure)

    def _is_the_same_from_the_root(self, mention: _Mention, found: InRepository) -> bool:
        """Whether the path is only used as a file, by a reader who stands at the root."""
        setting = mention.spot.setting
        if setting in _FROM_THE_ROOT_ANYWHERE:
            return found.path != "."
        if setting is Setting.PROSE and self._surroundings:
            since = self._surroundings.section_start(mention.start)  # prose is read from the root after each heading
            is_a_file = found.path != "." and not phrases.singles_out_one_copy(mention.sentence)
            return is_a_file and self._stays_at_the_root(since, mention.start)
        is_used = setting is Setting.CD or (setting is Setting.READ_BY_A_COMMAND and found.path != ".")
        return is_used and not self._names_another_project and self._stays_at_the_root(0, mention.start)

    def _stays_at_the_root(self, start: int, end: int) -> bool:
        return bisect_left(self._steps_away, start) == bisect_left(self._steps_away, end)

    @cached_property
    def _steps_away(self) -> list[int]:
        """Where each `cd` to another folder than the root has its argument."""
        located = ((leak, self._checkouts.locate(path)) for leak, path in self._paths.items())
        roots = {leak.start for leak, found in located if found == InRepository(".", is_sure=True)}
        roots.update(stay.end() for stay in re.finditer(r"cd (?=\.(?![\w./]))", self._text))
        return [step.end() for step in re.finditer(_ENTERS, self._text) if step.end() not in roots]

    @cached_property
    def _has_other_copies(self) -> bool:
        return self._checkouts.are_several or phrases.speaks_of_other_copies(self._text)

    @cached_property
    def _names_another_project(self) -> bool:
        """The reader may then stand in that one."""
        paths = (*self._paths.values(), *self._tilde_paths)
        outside = (path.below for path in paths if path.below and not self._checkouts.locate(path))
        return not all(re.fullmatch(_TOOL_FOLDER, below[0]) for below in outside)

    def _is_the_readers_home(self, mention: _Mention) -> bool:
        """`~` is the reader's own home, which a container's account, a server's or one in test data is not."""
        if not mention.path.account:
            return True
        is_here = mention.spot.setting is Setting.INCLUDE or mention.start < self._first_change_of_account
        return is_here and self._authors_homes == {mention.path.home}

    @cached_property
    def _first_change_of_account(self) -> int:
        change = re.search(_CHANGES_ACCOUNT, self._text)
        return change.start() if change else len(self._text)

    @cached_property
    def _authors_homes(self) -> set[tuple[str, ...]]:
        """This account's home, and any with a checkout or an included file; else the only one, if a person's."""
        named = {leak: path for leak, path in self._paths.items() if path.account}
        people = {leak: path for leak, path in named.items() if not re.fullmatch(_NOBODY, path.account)}
        homes = {path.home for leak, path in people.items() if self.is_in_a_checkout(leak)}
        homes.update(path.home for leak, path in named.items() if self._text.endswith("@", 0, leak.start))
        homes.update({path.home for path in people.values()} & {segments(os.path.expanduser("~"))})
        is_personal = people == named and not any("home" in path.home[:1] for path in named.values())
        return homes or {path.home for path in named.values() if is_personal}

    def _files_reached(self, workspace: Workspace) -> dict[Prefix, set[str]]:
        """A plan that runs every command in one folder, on files of ours, counts its relative paths from there."""
        entered = [leak for leak, path in self._paths.items() if path.is_entered]
        folders = {self._paths[leak].below for leak in entered}
        if len(folders) != 1 or () in folders or len(entered) != len(re.findall(_ENTERS, self._text)):
            return {}
        commands = (self._text[leak.end : leak.end + 1000].partition("\n")[0] for leak in entered)
        used = {path.rstrip("./") for command in commands for path in re.findall(_RELATIVE_PATH, command)}
        with suppress(UsageError):
            if any(workspace.snapshot.holds(path.partition("/")[0]) for path in used):
                return {folders.pop(): {path.rstrip(".") for path in re.findall(_RELATIVE_PATH, self._text)}}
        return {}


def _home_path(text: str, leak: Leak) -> HomePath | None:
    """None if it is not clear where the path ends, or if its new form would need quoting."""
    home, written = text[leak.start : leak.home_end], _below_home(text, leak)
    below = segments(written)
    goes_on = r"""\.\.|\\ |["']/| (?![~$.])[^\s/\\`'"]+[/\\]\S*[`'"]| (?:copy|old|backup|Support|\d(?!>)|\(\d)\b"""
    if not re.search(r"[/\\%$]", home) or re.compile(goes_on).match(text, leak.end) or len(below) > 40:
        return None
    if not all(part.isprintable() and not re.search(r"^-|^\.\.?$|[\s$`;&|…]|\.\.\.", part) for part in below):
        return None
    is_in_bold = text.startswith("**", leak.end) and text.endswith("**", 0, leak.start)
    is_whole = is_in_bold or not re.compile(r"[*(\[{<](?!/)").match(text, leak.end)
    if not is_whole and not written.endswith(("/", "\\")):
        below = below[:-1]
    return HomePath(leak.account, segments(home), below, text.endswith(("cd ", 'cd "'), 0, leak.start), is_whole)


def _below_home(text: str, leak: Leak) -> str:
    """The path after the home folder, less any `:12`, `::name` or `#heading`."""
    return re.split(r"(?=:\d|::|#)|$", text[leak.home_end : leak.end], maxsplit=1)[0]


def _plain(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _names(account: str, text: str) -> bool:
    return bool(account and re.search(rf"(?i)(?<![a-z]){re.escape(account)}(?![a-z])", text))

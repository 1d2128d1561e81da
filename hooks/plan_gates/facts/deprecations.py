"""Asks the three sources whether a present path is deprecated."""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from plan_gates.core.globs import Globs
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.facts.deprecation_notices import (
    REPLACING_WORDS,
    RETIRING_WORDS,
    Statement,
    about_itself,
    about_others,
    about_predecessors,
)
from plan_gates.repo.workspace import Workspace

_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", ".github/CONTRIBUTING.md")
_GUIDES = ("README.md", "readme.md", "Readme.md", "README", "README.rst", "README.txt", "index.md", "INDEX.md")
_HEAD_BYTES = 4096
_GUIDE_BYTES = 1024 * 1024
# In a larger folder, only the siblings whose names start alike are read.
_MAX_SIBLINGS = 200
_SIGNS = [word.encode() for word in (*RETIRING_WORDS, *REPLACING_WORDS)]


class Notice(NamedTuple):
    source: str
    line: int
    replacement: str | None


class Deprecations:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._retired = [(glob, Globs([glob])) for glob in workspace.config.retired]
        self._names_in = cache(self._snapshot.names_in)
        self._all_retired = Globs(workspace.config.retired)
        self.notice = cache(self._notice)
        self._head = cache(lambda path: self._text(path, _HEAD_BYTES))
        self._guide_of = cache(self._nearest_guide)
        self._named_in = cache(self._read_notices)
        self._replaced_in = cache(self._read_successors)

    def _notice(self, path: str) -> Notice | None:
        return self._by_itself(path) or self._by_guide(path) or self._by_project(path) or self._by_sibling(path)

    def _text(self, path: str, limit: int) -> str:
        """Empty unless one of the words occurs, which spares nearly every file the patterns."""
        data = self._snapshot.read(path, limit) or b""
        folded = data.lower()
        for sign in _SIGNS:
            if sign in folded:
                return Source(path, data.decode("utf-8-sig", "replace")).text
        return ""

    def _by_itself(self, path: str) -> Notice | None:
        head = self._head(path)
        statement = about_itself(head, is_markdown(path)) if head else None
        return statement and self._cited(path, statement)

    def _cited(self, source: str, statement: Statement) -> Notice:
        replacement = statement.replacement
        if replacement and not self._snapshot.holds(replacement.strip("/")):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), replacement))
            replacement = beside if not beside.startswith("..") and self._snapshot.holds(beside) else replacement
        return Notice(source, statement.line, replacement)

    def _nearest_guide(self, folder: str) -> str | None:
        names = self._names_in(folder)
        for name in _GUIDES:
            if name in names and self._snapshot.holds(guide := posixpath.join(folder, name)):
                return guide
        return self._guide_of(posixpath.dirname(folder)) if folder else None

    def _by_guide(self, path: str) -> Notice | None:
        is_file = self._snapshot.has_file(path)
        guide = self._guide_of(path.rpartition("/")[0] if is_file else path)
        if guide is None:
            return None
        # A deprecated project's top README would condemn every path in it.
        whole_folder = self._by_itself(guide) if "/" in guide else None
        return whole_folder or _covering(self._named_in(guide), path)

    def _by_project(self, path: str) -> Notice | None:
        for glob, matcher in self._retired:
            if path in matcher and path in self._all_retired:
                return Notice(*self._retired_at[glob], self._workspace.config.retired[glob])
        return _covering(self._instructed, path)

    @cached_property
    def _instructed(self) -> dict[str, Notice]:
        return {path: notice for name in _INSTRUCTIONS for path, notice in self._named_in(name).items()}

    @cached_property
    def _retired_at(self) -> dict[str, tuple[str, int]]:
        """The file and line of each entry under `retired:`."""
        from plan_gates.documents.yaml_file import load_yaml, position_in_yaml

        sources = map(self._workspace.read, reversed(self._workspace.config.files))
        return {
            glob: (source.name, position_in_yaml(source, ["retired", glob])[0])
            for source in sources
            for glob in (load_yaml(source) or {}).get("retired") or ()
        }

    def _read_notices(self, source: str) -> dict[str, Notice]:
        text = self._text(source, _GUIDE_BYTES)
        statements = about_others(text) if text else ()
        return {path: self._cited(source, each) for each in statements for path in _meanings(source, each.subject)}

    def _by_sibling(self, path: str) -> Notice | None:
        folder, _, name = path.rpartition("/")
        is_large = len(self._names_in(folder)) > _MAX_SIBLINGS
        return self._replaced_in(folder, name[:3] if is_large else "").get(path)

    def _read_successors(self, folder: str, prefix: str) -> dict[str, Notice]:
        names = sorted(name for name in self._names_in(folder) if name.startswith(prefix))
        notices: dict[str, Notice] = {}
        for sibling in (f"{folder}/{name}" if folder else name for name in names[:_MAX_SIBLINGS]):
            head = self._head(sibling)
            for statement in about_predecessors(head) if head else ():
                if self._snapshot.holds(sibling) and not self._by_itself(sibling):
                    meant = set(_meanings(sibling, statement.subject)) - {sibling}
                    notices |= dict.fromkeys(meant, Notice(sibling, statement.line, sibling))
        return notices


def _meanings(source: str, name: str) -> Iterator[str]:
    """A name in a file counts from that file's folder and, if it has a slash, from the root."""
    yield posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
    if "/" in name.strip("/"):
        yield posixpath.normpath(name).lstrip("/")


def _covering(notices: dict[str, Notice], path: str) -> Notice | None:
    while notices and path:
        if path in notices:
            return notices[path]
        path = posixpath.dirname(path)
    return None

"""Finds the notice that calls a path deprecated, although the path is still there.

Four places may hold a notice, and they are asked in this order:

1. the top of the file itself;
2. its guide, which is the nearest README or index at or above it;
3. the project: `retired:` in the settings, or instructions such as AGENTS.md;
4. the top of another file in the same folder, which says "Replaces old.sh".
"""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from plan_gates.core.globs import Globs
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.facts.deprecation_notices import about_others, about_predecessors
from plan_gates.facts.notice_words import REPLACING_WORDS, RETIRING_WORDS, Statement
from plan_gates.facts.own_notices import about_itself
from plan_gates.repo.workspace import Workspace

_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", ".github/CONTRIBUTING.md")
_GUIDES = ("README.md", "readme.md", "Readme.md", "README", "README.rst", "README.txt", "index.md", "INDEX.md")
_HEAD_BYTES = 4096  # how much of a file is read for a notice at its top
_GUIDE_BYTES = 1024 * 1024  # how much of a guide or of instructions is read
# In a folder with more files than this, only those whose names start with the same few letters are read.
_MAX_SIBLINGS = 200
_SHARED_LETTERS = 3
_NOTICE_WORDS = [word.encode() for word in (*RETIRING_WORDS, *REPLACING_WORDS)]


class Notice(NamedTuple):
    """The file and line that call a path deprecated, and what they offer in its place."""

    source: str
    line: int
    replacement: str | None


class Deprecations:
    """Answers `notice(path)`, and reads each file's statements only once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._retired = [(glob, Globs([glob])) for glob in workspace.config.retired]
        self._all_retired = Globs(workspace.config.retired)
        # Each of these is the method of the same name, with a cache.
        self.notice = cache(self._notice)
        self._cached_names_in = cache(self._snapshot.names_in)
        self._cached_head = cache(self._head)
        self._cached_nearest_guide = cache(self._nearest_guide)
        self._cached_notices_in = cache(self._notices_in)
        self._cached_replaced_files = cache(self._replaced_files)

    def _notice(self, path: str) -> Notice | None:
        return self._by_itself(path) or self._by_guide(path) or self._by_project(path) or self._by_sibling(path)

    def _by_itself(self, path: str) -> Notice | None:
        """Return the notice at the top of the file itself."""
        head = self._cached_head(path)
        if not head:
            return None
        statement = about_itself(head, is_markdown(path))
        return self._as_notice(path, statement) if statement else None

    def _by_guide(self, path: str) -> Notice | None:
        """Return the notice in the path's guide, which may retire the guide's whole folder or name the path."""
        folder = path.rpartition("/")[0] if self._snapshot.has_file(path) else path
        guide = self._cached_nearest_guide(folder)
        if guide is None:
            return None
        # What the root's README says of itself is left out, or a deprecated project would condemn every path.
        is_below_the_root = "/" in guide
        if is_below_the_root and (on_whole_folder := self._by_itself(guide)):
            return on_whole_folder
        return _covering(self._cached_notices_in(guide), path)

    def _by_project(self, path: str) -> Notice | None:
        """Return the notice in the settings, or else in the project's instructions."""
        for glob, matcher in self._retired:
            # The whole list is asked too, since a later `!glob` may take the path out again.
            if path in matcher and path in self._all_retired:
                file, line = self._places_of_retired_globs[glob]
                return Notice(file, line, replacement=self._workspace.config.retired[glob])
        return _covering(self._notices_in_instructions, path)

    def _by_sibling(self, path: str) -> Notice | None:
        """Return the notice in a file of the same folder that says it replaces the path."""
        folder, _, name = path.rpartition("/")
        is_large = len(self._cached_names_in(folder)) > _MAX_SIBLINGS
        prefix = name[:_SHARED_LETTERS] if is_large else ""
        return self._cached_replaced_files(folder, prefix).get(path)

    def _nearest_guide(self, folder: str) -> str | None:
        names = self._cached_names_in(folder)
        for name in _GUIDES:
            if name in names and self._snapshot.holds(guide := posixpath.join(folder, name)):
                return guide
        if not folder:
            return None
        return self._cached_nearest_guide(posixpath.dirname(folder))

    @cached_property
    def _notices_in_instructions(self) -> dict[str, Notice]:
        notices: dict[str, Notice] = {}
        for file in _INSTRUCTIONS:
            notices.update(self._cached_notices_in(file))
        return notices

    @cached_property
    def _places_of_retired_globs(self) -> dict[str, tuple[str, int]]:
        """The file and line of each entry under `retired:`."""
        from plan_gates.documents.yaml_file import load_yaml, position_in_yaml

        places = {}
        # The file that extends the others is listed first. It is read last, so that its entries win.
        for file in reversed(self._workspace.config.files):
            source = self._workspace.read(file)
            settings = load_yaml(source) or {}
            for glob in settings.get("retired") or ():
                line, _ = position_in_yaml(source, ["retired", glob])
                places[glob] = (source.name, line)
        return places

    def _notices_in(self, file: str) -> dict[str, Notice]:
        """Return each path that the file calls deprecated, with the notice."""
        text = self._text_with_notice_words(file, _GUIDE_BYTES)
        if not text:
            return {}
        notices = {}
        for statement in about_others(text):
            for path in _meanings(file, statement.subject):
                notices[path] = self._as_notice(file, statement)
        return notices

    def _replaced_files(self, folder: str, prefix: str) -> dict[str, Notice]:
        """Return each path that a file in the folder says it replaces. Only names with the prefix are read."""
        names = sorted(name for name in self._cached_names_in(folder) if name.startswith(prefix))
        notices: dict[str, Notice] = {}
        for name in names[:_MAX_SIBLINGS]:
            successor = f"{folder}/{name}" if folder else name
            head = self._cached_head(successor)
            if not head:
                continue
            statements = list(about_predecessors(head))
            if not statements or not self._is_in_use(successor):
                continue
            for statement in statements:
                for path in _meanings(successor, statement.subject):
                    if path != successor:
                        notices[path] = Notice(successor, statement.line, replacement=successor)
        return notices

    def _is_in_use(self, path: str) -> bool:
        """Return whether the file is there, and does not call itself deprecated."""
        return self._snapshot.holds(path) and not self._by_itself(path)

    def _head(self, path: str) -> str:
        return self._text_with_notice_words(path, _HEAD_BYTES)

    def _text_with_notice_words(self, path: str, limit: int) -> str:
        """Return the start of the file, or "" if it has no word of a notice. That spares most files the patterns."""
        data = self._snapshot.read(path, limit) or b""
        folded = data.lower()
        for word in _NOTICE_WORDS:
            if word in folded:
                return Source(path, data.decode("utf-8-sig", "replace")).text
        return ""

    def _as_notice(self, file: str, statement: Statement) -> Notice:
        """Return the statement as a notice. A replacement that is only found beside the file gets its full path."""
        replacement = statement.replacement
        if replacement and not self._snapshot.holds(replacement.strip("/")):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(file), replacement))
            if not beside.startswith("..") and self._snapshot.holds(beside):
                replacement = beside
        return Notice(file, statement.line, replacement)


def _meanings(source: str, name: str) -> Iterator[str]:
    """Yield the paths that a name in a file may mean: from that file's folder and, if it has a slash, from the root."""
    yield posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
    if "/" in name.strip("/"):
        yield posixpath.normpath(name).lstrip("/")


def _covering(notices: dict[str, Notice], path: str) -> Notice | None:
    """Return the notice on the path itself, or else on the nearest folder above it."""
    while notices and path:
        if path in notices:
            return notices[path]
        path = posixpath.dirname(path)
    return None

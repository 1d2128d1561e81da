"""Lists the references that a move may break, and that are not rewritten since they are no Markdown links."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.locations import is_outside
from plan_gates.core.source import MAX_BYTES, Source
from plan_gates.engine.discovery import files_below, is_text
from plan_gates.plan.conventions.table import MARKDOWN
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.drafting import ClosingDraft
from plan_gates.status.close.links import decoded, is_there, joined
from plan_gates.status.close.stems import StemFinder, without_extension

_PATH_CHARACTERS = r"[\w./-]*"
_LONGEST_PATH = 300  # characters that are read backwards from a stem
# After a stem, this matches the rest of its name: `.md`, a folder's `/`, or nothing. It fails on `-notes` or `.png`.
_END_OF_NAME = re.compile(rf"{MARKDOWN}\b|/|(?![\w-]|\.\w)")
# Matches `../spec.md`, `../assets/` and `design.md`, but not `/etc/a.conf` or a plain word.
_RELATIVE_PATH = re.compile(
    r"""
    (?<![\w./-])
    (?: \.\./ [\w./-]* [\w/]                          # ../assets/
      | (?:\./)? [\w-][\w/-]*+ (?:\.[\w/-]++)+ )      # design.md or ./notes/design.md
    """,
    re.VERBOSE,
)


class Reference(NamedTuple):
    file: str  # by its new name
    line: int
    path: str  # as it is written


def broken_references(workspace: Workspace, draft: ClosingDraft) -> list[Reference]:
    """Return one reference for each line that may lead nowhere once the draft is carried out."""
    if not draft.moves:
        return []
    search = _Search(workspace, draft)
    by_line: dict[tuple[str, int], Reference] = {}
    for name in files_below(workspace, ""):
        for reference in search.references_in(name):
            by_line.setdefault((reference.file, reference.line), reference)
    return sorted(by_line.values())


class _Search:
    """Searches files for references that the draft's moves break. A stem is a moved file's name without extension."""

    def __init__(self, workspace: Workspace, draft: ClosingDraft) -> None:
        self._workspace = workspace
        self._revisions = draft.revisions
        self._moves = draft.followed
        self._stem_finder = StemFinder(self._moves)
        # The next two hold names without their extension.
        self._new_names = {without_extension(old): without_extension(new) for old, new in self._moves.items()}
        self._lost_tails: set[str] = set()  # such as `plans/tax`, once that has become `plans/archive/tax`
        for old, new in self._new_names.items():
            self._lost_tails.update(tail for tail in _tails(old) if not new.endswith(f"/{tail}"))
        self._arrivals = set(self._moves.values())

    def references_in(self, name: str) -> Iterator[Reference]:
        """Yield the file's references to what moves and, if the file moves itself, its relative paths that break."""
        text = self._text_of(name)
        stems = self._stem_finder.stems_in(text)
        if not stems and not self._moves.affects(name):
            return
        # Decoding line by line keeps the numbers of the lines.
        lines = (decoded(line).replace("\n", " ") for line in text.split("\n"))
        source = Source(name, "\n".join(lines))
        found = [each for stem in stems for each in self._to_what_moves(source, stem)]
        if self._moves.affects(name):
            found += self._from_a_moved_file(source)
        for offset, path in sorted(found):
            is_the_text_of_a_link = source.text.startswith(("](", "`]("), offset + len(path))
            if not is_the_text_of_a_link:
                yield Reference(self._moves.new_name(name), source.position(offset)[0], path)

    def _text_of(self, name: str) -> str:
        """Return the file's text as the draft leaves it. It is empty for what is not to be searched."""
        if name == BASELINE_FILE or os.path.islink(self._workspace.path(name)):
            return ""
        if name in self._revisions:
            return self._revisions[name].after.text
        content = self._workspace.working_tree.read(name, MAX_BYTES) or b""
        return content.decode(errors="replace") if is_text(name, content) else ""

    def _to_what_moves(self, source: Source, stem: str) -> Iterator[tuple[int, str]]:
        """Yield the offset and the text of each path that ends in the stem, and names its old place."""
        text = source.text
        position = text.find(stem)
        while position >= 0:
            start, end = _start_of_path(text, position), position + len(stem)
            path, ending = text[start:end], _END_OF_NAME.match(text, end)
            if ending:
                is_a_plain_word = "/" not in path and not ending[0]
                if not is_a_plain_word and self._names_an_old_place(source.name, path):
                    yield start, path + ending[0]
            position = text.find(stem, end)

    def _names_an_old_place(self, file: str, path: str) -> bool:
        """Whether the path leads to what moves, from the file's folder, from the root or from some folder between."""
        target = joined(posixpath.dirname(file), path)
        if target in self._new_names:
            new_folder = posixpath.dirname(self._moves.new_name(file))
            return joined(new_folder, path) != self._new_names[target]
        return path in self._new_names or any(tail in self._lost_tails for tail in _tails(path))

    def _from_a_moved_file(self, source: Source) -> Iterator[tuple[int, str]]:
        """Yield the offset and the text of each path that leads to a file from the old folder, but not from the new."""
        old_folder = posixpath.dirname(source.name)
        new_folder = posixpath.dirname(self._moves.new_name(source.name))
        for path in _RELATIVE_PATH.finditer(source.text):
            old_target, new_target = joined(old_folder, path[0]), joined(new_folder, path[0])
            if is_outside(old_target) or not is_there(self._workspace, old_target):
                continue
            moves_along = self._moves.new_name(old_target) == new_target
            if not (moves_along or new_target in self._arrivals or is_there(self._workspace, new_target)):
                yield path.start(), path[0]


def _start_of_path(text: str, offset: int) -> int:
    """Return where the path that reaches up to the offset begins."""
    backwards = text[max(0, offset - _LONGEST_PATH) : offset][::-1]
    folders = re.match(_PATH_CHARACTERS, backwards)
    return offset - len(folders[0]) if folders else offset


def _tails(path: str) -> list[str]:
    """Return the ends of a path that have a slash: `docs/plans/tax` and `plans/tax`."""
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts) - 1)]

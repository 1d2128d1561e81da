"""Lists the references that a move may break, and that are not rewritten since they are no Markdown links.

Say that `docs/plans/tax.md` moves to `docs/plans/archive/tax.md`. Two kinds of reference may break:
- one *to* the plan, such as `see plans/tax.md` in a comment, or `plans/tax` in a site's menu;
- one *from* the plan, such as `../assets/rates.csv`.

The first kind is found by the plan's *stem*, `tax`. A *tail* is an end of a path with a slash in it, as `plans/tax` is.
"""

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
from plan_gates.status.close.moves import ArchiveMoves
from plan_gates.status.close.stems import StemFinder, without_extension

_PATH_CHARACTER = re.compile(r"[\w./-]")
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


class _OldPlaces:
    """Tells whether a path, written without its extension, names the place that a file or folder is leaving."""

    def __init__(self, moves: ArchiveMoves) -> None:
        self._moves = moves
        self._new_by_old = {without_extension(old): without_extension(new) for old, new in moves.items()}
        self._lost_tails: set[str] = set()  # such as `plans/tax`, once that has become `plans/archive/tax`
        for old, new in self._new_by_old.items():
            self._lost_tails.update(tail for tail in _tails(old) if not new.endswith(f"/{tail}"))

    def is_broken(self, file: str, path: str) -> bool:
        """Whether the path, written in the file, leads to something now and will no longer do so after the moves."""
        # The path may count from the file's folder. It then still works if the two move together.
        old_target = joined(posixpath.dirname(file), path)
        if old_target in self._new_by_old:
            new_folder = posixpath.dirname(self._moves.new_name(file))
            return joined(new_folder, path) != self._new_by_old[old_target]
        # It may count from the root.
        if path in self._new_by_old:
            return True
        # It may count from an unknown folder, so only its end can be compared.
        return any(tail in self._lost_tails for tail in _tails(path))


class _Search:
    """Searches files for references that the draft's moves break."""

    def __init__(self, workspace: Workspace, draft: ClosingDraft) -> None:
        self._workspace = workspace
        self._revisions = draft.revisions
        self._moves = draft.moves_with_emptied_folders
        self._stem_finder = StemFinder(self._moves)
        self._old_places = _OldPlaces(self._moves)
        self._destinations = set(self._moves.values())

    def references_in(self, name: str) -> Iterator[Reference]:
        """Yield the file's references to what moves and, if the file moves itself, its relative paths that break."""
        text = self._text_of(name)
        stems = self._stem_finder.stems_in(text)
        if not stems and not self._moves.affects(name):
            return
        # Escapes such as `%20` are decoded line by line, so that a decoded line break shifts no line's number.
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
        for start, path, ending in _paths_ending_in(stem, source.text):
            is_a_plain_word = "/" not in path and not ending
            if not is_a_plain_word and self._old_places.is_broken(source.name, path):
                yield start, path + ending

    def _from_a_moved_file(self, source: Source) -> Iterator[tuple[int, str]]:
        """Yield the offset and the text of each path that leads to a file from the old folder, but not from the new."""
        old_folder = posixpath.dirname(source.name)
        new_folder = posixpath.dirname(self._moves.new_name(source.name))
        for path in _RELATIVE_PATH.finditer(source.text):
            old_target, new_target = joined(old_folder, path[0]), joined(new_folder, path[0])
            if is_outside(old_target) or not is_there(self._workspace, old_target):
                continue  # The path led to no file of this project before the move either.
            moves_along = self._moves.new_name(old_target) == new_target
            if moves_along or new_target in self._destinations:
                continue  # The path will lead to a file that these moves put there.
            if not is_there(self._workspace, new_target):  # From the new folder, the path leads nowhere.
                yield path.start(), path[0]


def _paths_ending_in(stem: str, text: str) -> Iterator[tuple[int, str, str]]:
    """Yield the offset of each path that ends in the stem, the path up to the stem's end, and what ends its name.

    For `tax`, the text `see plans/tax.md` gives (4, "plans/tax", ".md"), and `see plans/tax` gives the ending "".
    """
    position = text.find(stem)
    while position >= 0:
        end = position + len(stem)
        if ending := _END_OF_NAME.match(text, end):
            start = _start_of_path(text, position)
            yield start, text[start:end], ending[0]
        position = text.find(stem, end)


def _start_of_path(text: str, offset: int) -> int:
    """Return where the path that reaches up to the offset begins."""
    earliest = max(0, offset - _LONGEST_PATH)
    start = offset
    while start > earliest and _PATH_CHARACTER.match(text, start - 1):
        start -= 1
    return start


def _tails(path: str) -> list[str]:
    """Return the ends of a path that have a slash: `docs/plans/tax` and `plans/tax`."""
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts) - 1)]

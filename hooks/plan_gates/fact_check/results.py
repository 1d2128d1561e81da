"""Fits the results of a turn's requests into the room that the turn has."""

from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.core.text import printable

_LONGEST_LINE = 1000
_LONGEST_LIST_OF_FILES = 300  # characters, in the note on a cut


class ResultLine(NamedTuple):
    text: str
    file: str | None = None  # the file that it is a line of


class Result(NamedTuple):
    request: str
    rows: list[ResultLine]

    @property
    def length(self) -> int:
        return len(self.text)

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in (f"\n>>> {self.request}", *(row.text for row in self.rows)))


def line_of(file: str, number: int, line: str) -> ResultLine:
    """Return a numbered line. Its number keeps it from posing as a part of the prompt."""
    if len(line) > _LONGEST_LINE:
        line = f"{line[:_LONGEST_LINE]}… (line cut)"
    return ResultLine(f"{number}| {printable(line)}", file)


def fitted(results: Sequence[Result], room: int) -> list[Result]:
    """Give each result an equal share of the room. What a short one leaves goes to the longer ones."""
    fitting = list(results)
    shortest_first = sorted(range(len(results)), key=lambda place: results[place].length)
    for done, place in enumerate(shortest_first):
        fitting[place] = _cut(results[place], room // (len(results) - done))
        room -= fitting[place].length
    return fitting


def _cut(result: Result, share: int) -> Result:
    """Return the result with as many of its first rows as fit in `share` characters, and a note on the rest."""
    if result.length <= share:
        return result
    count, room = 0, share - Result(result.request, []).length
    while count < len(result.rows) and len(result.rows[count].text) < room:
        room -= len(result.rows[count].text) + len("\n")
        count += 1
    while True:  # The note needs room too, so rows are given up until it fits.
        shorter = Result(result.request, [*result.rows[:count], _note_on_cut(result.rows[count:])])
        if shorter.length <= share or count == 0:
            return shorter
        count -= 1


def _note_on_cut(rows: Sequence[ResultLine]) -> ResultLine:
    files = ", ".join(dict.fromkeys(row.file for row in rows if row.file))
    if len(files) > _LONGEST_LIST_OF_FILES:
        files = f"{files[:_LONGEST_LIST_OF_FILES].rpartition(', ')[0]} and others"
    origin = f", from {files}" if files else ""
    return ResultLine(f"(Cut for want of room: {len(rows)} more lines{origin}.)")

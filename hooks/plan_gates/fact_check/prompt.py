"""Writes the prompt: the plan, and as much of the best evidence as the budget allows."""

import json
import posixpath
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise
from string import Template

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import Source
from plan_gates.core.text import counted, printable
from plan_gates.data import data_text
from plan_gates.fact_check.evidence import Evidence, Line
from plan_gates.fact_check.search import enclosing
from plan_gates.fact_check.secrets import without_tokens
from plan_gates.review.masking import Masks
from plan_gates.review.passages import lines_of
from plan_gates.review.plain_text import legible
from plan_gates.review.prompt import Schema, record

_MOST_FAULTS = 10
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}
_CITED = record(file=_TEXT, line=_NUMBER, quote=_TEXT)
_FAULT = record(line=_NUMBER, evidence=_CITED, fault=_TEXT, correction=_TEXT)
ASKED_ANSWER: Schema = record(faults={"type": "array", "items": _FAULT, "maxItems": _MOST_FAULTS})
# Strict servers demand closed objects, but a member that a model adds unasked does no harm.
_OPEN = {"additionalProperties": True}
_OPEN_FAULT = record(line=_NUMBER, evidence=_CITED | _OPEN, fault=_TEXT, correction=_TEXT) | _OPEN
ACCEPTED_ANSWER: Schema = record(faults={"type": "array", "items": _OPEN_FAULT}) | _OPEN

_LONGEST_LINE = 600
_SHORTEST_GAP = 3  # lines; a shorter one is filled
_NEARLY_ALL = 0.85
_CROWDING = 2 / 3
_LISTED_CHARS = 2500
_ROOM_FOR_CODE = 500


class Prompt:
    """All quoted text is masked. Each line has a number, so none can pose as a heading."""

    def __init__(self, plan: Source, budget: int, allowed_accounts: Collection[str]) -> None:
        """Raises Unreadable if the plan leaves no room for code."""
        self.plan = plan
        self._budget = budget
        self._refuse_over_budget(len(plan.text))
        self._masks = Masks(plan, [], [], allowed_accounts)
        self.shown = cache(self._masked_file)
        self._row = cache(self._numbered)
        self._enclosing = cache(lambda source, number: list(enclosing(source, number)))
        self._plan_text = "\n".join(f"{number}| {line}" for number, line in enumerate(lines_of(self.shown(plan)), 1))
        self._template = Template(data_text("fact_check.txt"))
        self.excerpts: dict[Source, list[int]] = {}
        self.withheld: list[str] = []
        self.is_crowded = False  # by the plan, so that much of the evidence is left out
        self.text = self._written({}, "")
        self._refuse_over_budget(len(self.text))

    def _refuse_over_budget(self, length: int) -> None:
        if length + _ROOM_FOR_CODE > self._budget:
            cause = f"it leaves no room for code in a prompt of {self._budget:,} characters, needing {length:,} or more"
            raise Unreadable(self.plan.name, cause, "Split it, or raise --max-prompt-chars if the model can read more.")

    def fill(self, evidence: Evidence, absent_files: Sequence[str]) -> None:
        lists = {
            "Files that the plan names and git does not track": absent_files,
            "Files that exist and may not be shown": evidence.withheld,
            "Names in the plan that a search of all the code did not find": evidence.unknown_names,
        }
        room = min(_LISTED_CHARS, (self._budget - len(self.text)) // 10)
        notes = "".join(self._listed(title, items, room) for title, items in lists.items() if items)
        ranked = evidence.ranked()[: self._budget]

        def length_with(count: int) -> int:
            return len(self._written(self._readable(ranked[:count]), notes))

        fitting = bisect_right(range(1, len(ranked) + 1), self._budget, key=length_with)
        self.excerpts = self._readable(ranked[:fitting])
        self.withheld = evidence.withheld
        self.is_crowded = fitting < len(ranked) and len(self._plan_text) > _CROWDING * self._budget
        self.text = self._written(self.excerpts, notes)

    def name_of(self, source: Source) -> str:
        """Return the name that the model sees. The folders of a plan outside the repository may name an account."""
        return printable(self._masks.hide(posixpath.basename(source.name) if is_outside(source.name) else source.name))

    def _masked_file(self, source: Source) -> Source:
        """Return the whole file as the model would see it."""
        return Source(source.name, "\n".join(self._masked(source, line) for line in source.parsed(lines_of)) + "\n")

    def _masked(self, source: Source, line: str) -> str:
        return legible(without_tokens(self._masks.hide(line) if is_markdown(source.name) else line))

    def _numbered(self, source: Source, number: int) -> str:
        line = self._masked(source, source.parsed(lines_of)[number - 1])
        return f"{number}| {line[:_LONGEST_LINE]}{'…' * (len(line) > _LONGEST_LINE)}"

    def _listed(self, title: str, items: Iterable[str], room: int) -> str:
        text = ", ".join(self._masked(self.plan, printable(item)) for item in items)
        return f"{title}: {text if len(text) <= room else text[:room].rpartition(', ')[0] + ', and more'}\n\n"

    def _readable(self, lines: Iterable[Line]) -> dict[Source, list[int]]:
        """Group the lines by file. Fill the short gaps, and add the first line of each function that is cut into."""
        chosen: dict[Source, set[int]] = {}
        for source, number in lines:
            chosen.setdefault(source, set()).add(number)
        for source, numbers in chosen.items():
            count = len(source.parsed(lines_of))
            if len(numbers) >= _NEARLY_ALL * count:  # Only a whole file can show that something is missing.
                numbers.update(range(1, count + 1))
            elif not is_markdown(source.name):
                starts = [number for number in numbers if number - 1 not in numbers]
                numbers.update(head for number in starts for head in self._enclosing(source, number))
                ends = sorted(numbers | {0, count + 1})
                gaps = (range(before + 1, after) for before, after in pairwise(ends))
                numbers.update(number for gap in gaps if len(gap) < _SHORTEST_GAP for number in gap)
        in_order = sorted(chosen, key=lambda source: (is_markdown(source.name), source.name))
        return {source: sorted(chosen[source]) for source in in_order}

    def _excerpt(self, source: Source, numbers: Sequence[int]) -> str:
        rows, last = [f"=== {self.name_of(source)} ({share_of(source, numbers)})"], 0
        for number in numbers:
            rows += ["...", self._row(source, number)] if number > last + 1 else [self._row(source, number)]
            last = number
        return "\n".join(rows + ["..."] * (last < len(source.parsed(lines_of))))

    def _written(self, excerpts: dict[Source, list[int]], notes: str) -> str:
        return self._template.substitute(
            name=self.name_of(self.plan),
            plan=self._plan_text,
            notes=notes,
            excerpts="\n\n".join(self._excerpt(*each) for each in excerpts.items()) or "(no excerpts)",
            most=_MOST_FAULTS,
            schema=json.dumps(ASKED_ANSWER),
        )


def share_of(source: Source, numbers: Collection[int]) -> str:
    count = len(source.parsed(lines_of))
    return f"whole, {counted(count, 'line')}" if len(numbers) == count else f"{len(numbers)} of {count} lines"

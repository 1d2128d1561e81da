"""Gives each line of the repository a worth, as evidence for or against one plan.

Every reason to show a line adds to its worth. A reason that fits many lines is shared among them, so that a common
name cannot crowd out a rare one.
"""

import math
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice

from rapidfuzz import fuzz, process

from plan_gates.core.locations import is_markdown, is_test
from plan_gates.core.source import Source
from plan_gates.fact_check.clues import Clues, is_compound
from plan_gates.fact_check.code import Code
from plan_gates.fact_check.search import defined_on, extent, lines_with, outline
from plan_gates.review.passages import lines_of

Line = tuple[Source, int]
HOUSE_RULES = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md")

# What each reason is worth, before the weight of its file or name.
_CITED = 10.0
_DEFINITION = 8.0
_SMALL_FILE = 6.0
_BROKEN_CALLER = 5.0
_USE = 4.0
_HOUSE_RULE = 4.0
_CALLER = 3.0
_QUOTED = 3.0
_SIBLING = 2.0
_OUTLINE = 1.2

_SMALL_FILE_CHARS, _LARGE_FILE_CHARS = 4000, 60_000
_OPENING_LINES = 25  # These hold a file's imports, and say what it is for.
_HALVING_LINES = 20  # So far into a definition, a line is worth half as much as the first.
_SEARCHED_HOLDERS = 20
_MOST_DEFINITIONS = 3
_CALLS_PER_FILE = 3
_RARE = 8  # files that have a name
_LIKENESS = 75


class Evidence:
    def __init__(self, clues: Clues, code: Code, documents: Sequence[Source], is_plan: Callable[[str], bool]) -> None:
        """`documents` are the plan's siblings and the project's rules, which say what will be and what should be."""
        self._clues = clues
        self._code = code
        self._worth: defaultdict[Line, float] = defaultdict(float)
        described = {each.name for each in documents}
        sources = ((code.source(path), weight) for path, weight in clues.files.items())
        self._files = {each: weight for each, weight in sources if each and (weight == 1 or each.name not in described)}
        self._folders = {posixpath.dirname(path) for path in (*clues.named_files, *clues.absent_files)}
        self._holders = code.holders(clues.names, lambda path: path in described or is_plan(path))
        self.withheld = [path for path in clues.named_files if code.source(path) is None]
        identifiers = (name for name in clues.names if is_compound(name) and name.isidentifier() and code.is_complete)
        self.unknown_names = [name for name in identifiers if name not in clues.defined and not self._is_in_code(name)]
        self._weigh_files()
        self._weigh_citations()
        self._weigh_quotes()
        self._weigh_near_misses()
        for name in clues.names:
            self._weigh_name(name)
        weighed = {each.name for each in self._files}
        self._weigh_documents([each for each in documents if each.name not in weighed])

    def ranked(self) -> list[Line]:
        """Return the lines that are worth anything, the best first."""
        return sorted(self._worth, key=lambda line: (-self._worth[line], line[0].name, line[1]))

    def _add(self, source: Source, numbers: Iterable[int], worth: float) -> None:
        count = len(source.parsed(lines_of))
        for number in numbers:
            if 1 <= number <= count:
                self._worth[source, number] += worth

    def _add_around(self, lines: Sequence[Line], worth: float, reach: int) -> None:
        """Share the worth among the lines and their neighbours. What follows a line tells the most."""
        for source, number in lines:
            share = worth / math.sqrt(len(lines)) * self._files.get(source, 1) ** 0.5
            self._add(source, range(number - reach // 2, number + reach + 1), share / 2)
            self._add(source, range(number - reach, number + 2 * reach + 1), share / 2)

    def _add_definition(self, source: Source, head: int, worth: float) -> None:
        for number in extent(source, head):
            self._add(source, [number], worth / (1 + abs(number - head) / _HALVING_LINES))

    def _is_in_code(self, name: str) -> bool:
        holders = self._holders[name]
        return any(not is_markdown(path) for path in holders) or any(name in each.text for each in self._files)

    def _weigh_files(self) -> None:
        for source, weight in self._files.items():
            size = len(source.text)
            if size <= _LARGE_FILE_CHARS:
                worth = weight * _SMALL_FILE * _SMALL_FILE_CHARS / max(size, _SMALL_FILE_CHARS)
                self._add(source, range(1, len(source.parsed(lines_of)) + 1), worth)
            self._add(source, range(1, _OPENING_LINES + 1), weight * _OUTLINE)
            if not is_markdown(source.name):
                heads = [number for number, _ in source.parsed(outline)]
                self._add(source, heads, weight * _OUTLINE / (1 + len(heads) / 50))
            for script in self._clues.scripts:
                for number in lines_with(source, f"{script}:") + lines_with(source, f'"{script}":'):
                    self._add_definition(source, number, weight * _DEFINITION)

    def _weigh_citations(self) -> None:
        for path, first, last in dict.fromkeys(self._clues.citations()):
            if source := self._code.source(path):
                last = min(max(first, last), first + 200)
                self._add(source, range(first, last + 1), _CITED / (1 + (last - first) / _HALVING_LINES))
                self._add_around([(source, first)], _CITED / 2, 8)
                self._add_around([(source, last)], _CITED / 4, 8)

    def _weigh_quotes(self) -> None:
        for quote in self._clues.quotes:
            lines = [(source, number) for source in self._files for number in lines_with(source, quote)]
            if 0 < len(lines) <= _RARE:
                self._add_around(lines, _QUOTED / math.sqrt(len(lines)), 6)

    def _weigh_near_misses(self) -> None:
        """Show what a name that the code lacks may stand for, and what a test filter would select."""
        sources = (source for source in self._files if not is_markdown(source.name))
        defined = {(source, number): name for source in sources for number, name in source.parsed(outline)}
        for name in self.unknown_names:
            alike = process.extract(name, defined, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LIKENESS)
            lines = [line for _, _, line in alike[:2]] + [line for line, other in defined.items() if name in other]
            for source, number in lines[:_RARE]:
                self._add_definition(source, number, self._clues.names[name] * _USE / len(lines[:_RARE]))

    def _weigh_name(self, name: str) -> None:
        holders = self._holders[name]
        weight = self._clues.names[name]
        rarity = 1 / (1 + math.log10(max(len(holders), 1)))
        near = [(source, number) for source in self._files for number in lines_with(source, name)]
        far = [(source, number) for source in self._other_holders(name) for number in lines_with(source, name)]
        self._add_around(near, weight * rarity * _USE, 4)
        definitions, worth = _definitions(near, name), weight * _DEFINITION
        if not definitions:
            definitions, worth = _definitions(far, name), worth * (0.7 if is_compound(name) else rarity)
        for source, number in definitions[:_MOST_DEFINITIONS]:
            self._add_definition(source, number, worth / len(definitions))
        homes = {source for source, _ in definitions}
        by_file = groupby((line for line in near + far if line[0] not in homes), key=lambda line: line[0])
        callers = [line for _, lines in by_file for line in islice(lines, _CALLS_PER_FILE)]
        if definitions and name in self._clues.redefined and (is_compound(name) or len(holders) <= _RARE):
            self._add_around(callers, weight * _BROKEN_CALLER, 2)
        elif len(holders) <= _RARE:
            self._add_around(callers, weight * rarity * _CALLER / (1 if is_compound(name) else 2), 3)

    def _other_holders(self, name: str) -> Iterator[Source]:
        """Yield the nearest files, beside the plan's own, that have the name."""

        def distance(path: str) -> tuple[bool, ...]:
            folder, _, file = path.rpartition("/")
            is_namesake = (
                name.replace("_", "").lower() == file.partition(".")[0].replace("_", "").replace("-", "").lower()
            )
            return not is_namesake, folder not in self._folders, is_test(path)

        paths = [path for path in self._holders[name] if path not in self._clues.files and not is_markdown(path)]
        if not is_compound(name) and len(paths) > 5 * _SEARCHED_HOLDERS:  # an everyday word
            paths = [path for path in paths if posixpath.dirname(path) in self._folders]
        return filter(None, map(self._code.source, sorted(paths, key=distance)[:_SEARCHED_HOLDERS]))

    def _weigh_documents(self, documents: Sequence[Source]) -> None:
        """Show what they say of the plan's files and names, above all of those that do not exist yet."""
        clues = self._clues
        terms = {name: 0.3 for name in clues.names if is_compound(name) and len(self._holders[name]) <= _RARE}
        terms |= dict.fromkeys(map(posixpath.basename, clues.named_files), 0.5)
        terms |= dict.fromkeys([*self.unknown_names, *map(posixpath.basename, clues.absent_files)], 1.0)
        for term, weight in terms.items():
            lines = [(source, number) for source in documents for number in lines_with(source, term)[:2]]
            for source, number in lines:
                length = len(source.parsed(lines_of)[number - 1])
                worth = _HOUSE_RULE if source.name in HOUSE_RULES else _SIBLING
                self._add(source, [number], weight * worth / math.sqrt(len(lines) * max(1, length / 100)))


def _definitions(lines: Iterable[Line], name: str) -> list[Line]:
    in_code = ((source, number) for source, number in lines if not is_markdown(source.name))
    return [(source, number) for source, number in in_code if defined_on(source.parsed(lines_of)[number - 1]) == name]

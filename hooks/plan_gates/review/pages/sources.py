"""Lays out the graded files line by line, with a link back to whatever cites a line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.review.enhance import Improvement
from plan_gates.review.gate_results import priority_of
from plan_gates.review.pages.direction import Direction, line_directions
from plan_gates.review.passages import Passage, file_name, lines_of
from plan_gates.review.result import Review


class LineCitation(NamedTuple):
    passage: Passage
    label: str
    url: str  # from the run's pages
    priority: str | None


class GradedLine(NamedTuple):
    number: int
    text: str
    direction: Direction
    is_faulted: bool
    citations: list[LineCitation]  # those that begin here


class SourcePages:
    def __init__(self, review: Review, improvement: Improvement) -> None:
        self._review = review
        self._citations = [*_from_gates(review), *_from_personas(review, improvement)]
        sources = dict.fromkeys([*review.subject.documents, *(each.passage.source for each in self._citations)])
        # The number tells apart two files of one name.
        self.names = {
            source: f"sources/{number}-{re.sub(r'[^A-Za-z0-9]+', '-', file_name(source))[:60].strip('-')}.html"
            for number, source in enumerate(sources, 1)
        }

    def url_of(self, passage: Passage) -> str:
        return f"{self.names[passage.source]}#L{passage.first_line}"

    def lines(self, source: Source) -> Iterator[GradedLine]:
        beginning: dict[int, list[LineCitation]] = defaultdict(list)
        faulted: set[int] = set()
        for citation in self._citations:
            passage = citation.passage
            if passage.source is source:
                beginning[passage.first_line].append(citation)
                faulted.update(range(passage.first_line, passage.last_line + 1) if citation.priority else ())
        masked = self._review.masks.hide_in(source)
        for number, (text, direction) in enumerate(zip(lines_of(masked), line_directions(masked), strict=True), 1):
            citations = sorted(beginning.get(number, ()), key=lambda each: each.priority or "none")
            yield GradedLine(number, text, direction, number in faulted, citations)


def _from_gates(review: Review) -> Iterator[LineCitation]:
    for gate in review.gates:
        for number, finding in enumerate(gate.findings, 1):
            if passage := review.passage_of(finding):
                url = f"summary.html#finding-{gate.gate}-{number}"
                yield LineCitation(passage, finding.kind, url, priority_of(finding))


def _from_personas(review: Review, improvement: Improvement) -> Iterator[LineCitation]:
    for persona, graded in review.remarks:
        point, outcome = graded.point, improvement.outcomes.get(graded.point.id)
        passages = filter(None, (outcome.target if outcome else None, graded.evidence))
        for passage in {(each.source, each.first_line): each for each in passages}.values():  # once to a line
            url = f"detailed/{persona.slug}.html#{point.id}"
            yield LineCitation(passage, f"{point.id} {point.title}: {graded.grade}", url, graded.priority)

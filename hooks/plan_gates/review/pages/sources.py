"""Lays out the graded files line by line, with a link back to whatever cites a line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.documents.passages import Passage, file_name, lines_of
from plan_gates.review.enhance import Improvement
from plan_gates.review.gate_results import priority_of
from plan_gates.review.pages.direction import Direction, line_directions
from plan_gates.review.result import PersonaRemark, Review

_LONGEST_PAGE_NAME = 60
_AFTER_EVERY_PRIORITY = "none"  # sorts after "P0", "P1" and "P2"


class PointLink(NamedTuple):
    """This leads to a gate's finding or a persona's point."""

    id: str
    url: str  # This is relative to the run's pages.
    priority: str | None


class LineCitation(NamedTuple):
    passage: Passage
    label: str
    target: PointLink


class GradedLine(NamedTuple):
    number: int
    text: str
    direction: Direction
    is_faulted: bool
    citations: list[LineCitation]  # those that begin here


class SourcePages:
    """Gives a page to each file that was graded or is cited. `names` has each page's name."""

    def __init__(self, review: Review, improvement: Improvement) -> None:
        self._review = review
        self._finding_links = {}
        for gate in review.gates:
            for number, finding in enumerate(gate.findings, 1):
                url = f"summary.html#finding-{gate.gate}-{number}"
                self._finding_links[finding] = PointLink(finding.kind, url, priority_of(finding))
        self._citations = list(self._cited(improvement))
        cited_sources = [citation.passage.source for citation in self._citations]
        sources = dict.fromkeys(review.subject.documents + cited_sources)
        self.names = {source: _page_name(number, source) for number, source in enumerate(sources, 1)}

    def link_to(self, cause: Finding | PersonaRemark) -> PointLink:
        if isinstance(cause, Finding):
            return self._finding_links[cause]
        point = cause.graded.point
        return PointLink(point.id, f"detailed/{cause.persona.slug}.html#{point.id}", cause.graded.priority)

    def url_of(self, passage: Passage) -> str:
        return f"{self.names[passage.source]}#L{passage.first_line}"

    def lines(self, source: Source) -> Iterator[GradedLine]:
        """Yield each masked line of the file, with the citations that begin on it, the most urgent first."""
        beginning_at: dict[int, list[LineCitation]] = defaultdict(list)
        faulted: set[int] = set()
        for citation in self._citations:
            passage = citation.passage
            if passage.source is not source:
                continue
            beginning_at[passage.first_line].append(citation)
            if citation.target.priority:
                faulted.update(range(passage.first_line, passage.last_line + 1))
        masked = self._review.masks.hide_in(source)
        lines = zip(lines_of(masked), line_directions(masked), strict=True)
        for number, (text, direction) in enumerate(lines, 1):
            citations = sorted(beginning_at[number], key=lambda each: each.target.priority or _AFTER_EVERY_PRIORITY)
            yield GradedLine(number, text, direction, number in faulted, citations)

    def _cited(self, improvement: Improvement) -> Iterator[LineCitation]:
        """Yield the line of each finding, the evidence of each remark, and the target of each proposed edit."""
        for finding, link in self._finding_links.items():
            if passage := self._review.passage_of(finding):
                yield LineCitation(passage, finding.kind, link)
        for remark in self._review.remarks:
            graded, point = remark.graded, remark.graded.point
            outcome = improvement.outcomes.get(point.id)
            edit_target = outcome.target if outcome else None
            # If the edit and the evidence begin on one line, only the evidence is cited.
            if edit_target and graded.evidence and _begin_on_one_line(edit_target, graded.evidence):
                edit_target = None
            for passage in filter(None, (edit_target, graded.evidence)):
                yield LineCitation(passage, f"{point.id} {point.title}: {graded.grade}", self.link_to(remark))


def _begin_on_one_line(one: Passage, other: Passage) -> bool:
    return one.source == other.source and one.first_line == other.first_line


def _page_name(number: int, source: Source) -> str:
    """Return a name such as `sources/1-plan-md.html`. The number tells apart two files of one name."""
    slug = re.sub(r"[^A-Za-z0-9]+", "-", file_name(source))[:_LONGEST_PAGE_NAME].strip("-")
    return f"sources/{number}-{slug}.html"

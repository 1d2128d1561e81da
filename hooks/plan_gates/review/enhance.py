"""Writes the fixes into the plan. Models only propose; this applies, so that the rest stays byte for byte."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Edit
from plan_gates.core.text import printable
from plan_gates.documents.markdown import Markdown
from plan_gates.documents.source import Source
from plan_gates.engine.registry import all_rules
from plan_gates.review.result import Review

_GATE_NAMES = {"leaks": "check-plan-safety", "paths": "check-plan-paths"}


class _Proposal(NamedTuple):
    source: str
    edits: tuple[Edit, ...]
    note: str  # left as a comment if there are no edits, or if they clash with earlier ones
    about: int | None  # the offset of the passage that the note is about


def enhanced_plan(review: Review) -> Source:
    subject = review.subject
    base = subject.editable
    places = _CommentPlaces(base, subject.is_html)
    edits: list[Edit] = []
    for proposal in (*_from_gates(review, base), *_from_personas(review, base)):
        if proposal.edits and all(_is_free(edits, edit) for edit in proposal.edits):
            for edit in proposal.edits:
                edits.insert(bisect_right(edits, edit), edit)
                places.add(edit.start, edit.end, f"[from: {proposal.source}]")
        else:
            places.add(proposal.about, proposal.about, f"[from: {proposal.source}] {proposal.note}")
    return base.edited([*edits, *places.insertions(edits)])


def _is_free(edits: list[Edit], edit: Edit) -> bool:
    position = bisect_right(edits, edit)
    return not any(
        other.start < edit.end and edit.start < other.end for other in edits[max(position - 1, 0) : position + 1]
    )


def _from_gates(review: Review, base: Source) -> Iterator[_Proposal]:
    rules = all_rules()
    for gate in review.gates:
        for finding in gate.findings:
            is_here = finding.file == base.name and review.subject.plan is review.subject.original
            where = "" if is_here else f" in {finding.file.rpartition('/')[2]}"
            # A leak's own message would leak it a second time.
            what = rules[finding.kind].summary if gate.gate == "leaks" else finding.message
            step = (finding.fix or "").partition("\n")[0].rstrip(":")
            about = base.line_span(finding.line)[0] + finding.column - 1 if is_here else None
            source = _GATE_NAMES.get(gate.gate, f"Gate {gate.gate}")
            yield _Proposal(source, finding.edits if is_here else (), f"{finding.kind}{where}: {what} {step}", about)


def _from_personas(review: Review, base: Source) -> Iterator[_Proposal]:
    spell = (lambda text: html.escape(text, quote=False)) if review.subject.is_html else str
    graded = [(each.persona, point) for each in review.opinions if each.answer for point in each.answer.points]
    for persona, point in sorted(graded, key=lambda pair: pair[1].priority or ""):
        if point.priority is None or not point.advice:
            continue
        passage = _only_place(base, spell(point.edit.quote)) if point.edit else None
        edits = []
        if point.edit and passage and point.priority != "P2":
            lines = Source("", spell(point.edit.replacement)).text.split("\n")
            edits.append(Edit(*passage, "\n".join(map(printable, lines))))
        about = passage or _only_place(base, spell(point.quote))
        yield _Proposal(
            persona.name, tuple(edits), f"{point.priority} {point.point.id}: {point.advice}", about and about[0]
        )


def _only_place(source: Source, quote: str) -> tuple[int, int] | None:
    """None unless the quote occurs exactly once, however its lines are wrapped."""
    places = re.finditer(r"\s+".join(map(re.escape, quote.split())), source.text) if quote.strip() else iter(())
    first, second = next(places, None), next(places, None)
    return first.span() if first and not second else None


class _CommentPlaces:
    """A comment goes after the block that it is about, where it breaks no code, table or heading."""

    def __init__(self, source: Source, is_html: bool) -> None:
        self._text = source.text
        self._is_html = is_html
        self._comments: dict[tuple[int, str], list[str]] = {}
        try:
            self._blocks = [] if is_html else Markdown(source).blocks
        except Unreadable:
            self._blocks = []

    def add(self, start: int | None, end: int | None, text: str) -> None:
        # Nothing in it may end the comment, split a table's cell, or silence a gate.
        safe = printable(" ".join(text.split())).replace("<!--", "<! --").replace("|", "¦")
        comment = "<!-- " + re.sub(r"(--!?)>", r"\1 >", safe) + " -->"
        self._comments.setdefault(self._place(start, end), []).append(comment)

    def _place(self, start: int | None, end: int | None) -> tuple[int, str]:
        """The offset, and what goes before each comment there."""
        last = max(end - 1, start) if end is not None and start is not None else -1
        if self._is_html and last >= 0 and (following_tag := self._text.find("<", last)) >= 0:
            return following_tag, ""
        found = bisect_right(self._blocks, last, key=lambda block: block.start)
        block = self._blocks[found - 1] if found else None
        if block is None or last > (block.fence or (0, block.end))[1] or (block.kind == "code" and not block.fence):
            return len(self._text), "\n"
        if block.kind in ("text", "cell"):
            return block.end, " "
        opening, closing = block.fence or (block.start, block.end)
        margin = re.match(r"[ \t>]*", self._text[self._text.rfind("\n", 0, opening) + 1 : opening])
        line_end = self._text.find("\n", closing - 1)
        return len(self._text) if line_end < 0 else line_end, f"\n{margin[0] if margin else ''}"

    def insertions(self, edits: list[Edit]) -> Iterator[Edit]:
        for (offset, gap), comments in self._comments.items():
            before = bisect_right(edits, Edit(offset, offset, ""))
            offset = max(offset, edits[before - 1].end) if before else offset  # never inside a replaced passage
            text = "".join(gap + comment for comment in dict.fromkeys(comments))
            yield Edit(offset, offset, text + "\n" * (offset == len(self._text) and gap == "\n"))

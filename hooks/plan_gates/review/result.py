"""Holds one review's result, and works out what follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.core.text import counted
from plan_gates.documents.passages import Passage, file_name, on_lines
from plan_gates.review.answers import Graded
from plan_gates.review.gate_results import GateResult, priority_of
from plan_gates.review.masking import Masks
from plan_gates.review.panel import Opinion
from plan_gates.review.personas import Persona
from plan_gates.review.scoring import BLOCKING_GATE, FAILED_REVIEWER, NOT_APPLICABLE, Score, caveat_for, standing_of
from plan_gates.review.subject import Subject

PRIORITIES = {"P0": "Must Fix", "P1": "Should Fix", "P2": "Nice to Have"}


class PersonaRemark(NamedTuple):
    """This is what a persona said on one point."""

    persona: Persona
    graded: Graded


class Recommendation(NamedTuple):
    priority: str
    id: str
    author: str
    title: str
    advice: str
    persona: Persona | None = None  # None for a gate
    graded: Graded | None = None  # None for a gate, and for a reviewer that failed
    findings: Sequence[Finding] = ()  # a gate's, with those that block first


@dataclass
class Review:
    """Everything that the gates and the personas found in one plan."""

    subject: Subject
    gates: list[GateResult]
    flagged_files: Mapping[str, Source]  # the files that have findings, as the gates read them
    opinions: list[Opinion]
    graded_by: str | None
    masks: Masks

    @cached_property
    def remarks(self) -> list[PersonaRemark]:
        remarks = []
        for opinion in self.opinions:
            if opinion.answer:
                remarks += [PersonaRemark(opinion.persona, graded) for graded in opinion.answer.findings]
        return remarks

    @property
    def not_applicable(self) -> list[PersonaRemark]:
        return [each for each in self.remarks if each.graded.grade == NOT_APPLICABLE]

    @property
    def unjudged(self) -> list[Persona]:
        """Return the personas that gave no answer, whether they failed or were never asked."""
        return [each.persona for each in self.opinions if each.answer is None]

    @cached_property
    def grades(self) -> dict[str, Any]:
        """Return the content of grades.json."""
        answered = [opinion for opinion in self.opinions if opinion.answer]
        grading = [opinion for opinion in answered if opinion.grade != NOT_APPLICABLE]
        grades: dict[str, Any] = {
            "personas": [{"name": opinion.persona.slug, "grade": opinion.grade} for opinion in grading],
            "findings": self._blocker_rows() + self._point_rows(),
        }
        # Shield reads only letters as grades, so what has no letter goes under keys of its own.
        if abstaining := [opinion for opinion in answered if opinion.grade == NOT_APPLICABLE]:
            grades["abstained"] = [{"name": opinion.persona.slug} for opinion in abstaining]
        if self.not_applicable:
            grades["not_applicable"] = [remark.graded.point.id for remark in self.not_applicable]
        if points_of_failed := [point.id for opinion in self._failed for point in opinion.persona.points]:
            grades["unjudged"] = points_of_failed  # Unlike `self.unjudged`, this leaves out those never asked.
        return grades

    @property
    def _failed(self) -> list[Opinion]:
        return [opinion for opinion in self.opinions if opinion.failure]

    def _blocker_rows(self) -> list[dict[str, str]]:
        """Return a Critical F for each blocking gate and failed reviewer, so that grades.json gives the verdict."""
        names = [f"{BLOCKING_GATE}{gate.gate}" for gate in self.gates if gate.blocks]
        names += [f"{FAILED_REVIEWER}{opinion.persona.slug}" for opinion in self._failed]
        return [{"id": name, "severity": "Critical", "grade": "F"} for name in names]

    def _point_rows(self) -> list[dict[str, str]]:
        points = (remark.graded for remark in self.remarks if remark.graded.grade != NOT_APPLICABLE)
        return [{"id": each.point.id, "severity": each.point.severity, "grade": each.grade} for each in points]

    @cached_property
    def score(self) -> Score | None:
        return standing_of(self.grades).score

    @property
    def passes(self) -> bool:
        """Return whether the score says "Ready" or, if no model was asked, whether no gate blocks."""
        if self.score:
            return self.score.label == "Ready"
        return self.graded_by is None and not any(gate.blocks for gate in self.gates)

    @property
    def why_ungraded(self) -> str:
        if kinds := stopping_kinds(self.gates):
            return f"Nobody graded the plan: gate 0a failed ({', '.join(kinds)}), which ends a review."
        if self.not_applicable:
            cause = "every point that was judged is N/A"
        elif self.graded_by:
            cause = "every reviewer failed"
        else:
            cause = "no model was given"
        blocking = [gate for gate in self.gates if gate.blocks]
        if not blocking:
            return f"Nobody graded the plan: {cause}. No gate blocks it."
        verb = "blocks" if len(blocking) == 1 else "block"
        return f"Nobody graded the plan: {cause}. {counted(len(blocking), 'gate')} {verb} it."

    @property
    def caveat(self) -> str | None:
        return caveat_for(self.score)

    @cached_property
    def recommendations(self) -> list[Recommendation]:
        """Return what to do about each gate with findings, failed reviewer and weak point, the most urgent first."""
        items = [_for_gate(gate) for gate in self.gates if gate.findings]
        for each in self._failed:
            persona = each.persona
            items.append(Recommendation("P0", persona.slug, persona.name, "Reviewer failed", each.key_finding, persona))
        for persona, graded in self.remarks:
            if graded.priority and graded.advice:
                point = graded.point
                items.append(
                    Recommendation(graded.priority, point.id, persona.name, point.title, graded.advice, persona, graded)
                )
        return sorted(items, key=lambda item: item.priority)

    def at(self, priority: str) -> list[Recommendation]:
        return [item for item in self.recommendations if item.priority == priority]

    def passage_of(self, finding: Finding) -> Passage | None:
        """Return the line that the finding is on, or None if its file could not be read."""
        source = self.flagged_files.get(finding.file)
        if source is None:
            return None
        last_character = max(len(source.text) - 1, 0)
        last_line, _ = source.position(last_character)
        line = min(finding.line, last_line)
        return on_lines(source, line, line)

    def name_of(self, source: Source) -> str:
        """Return the file name to show. The lines of a plan that was converted count in source-plan.md."""
        is_converted_plan = source is self.subject.plan and source is not self.subject.original
        return "source-plan.md" if is_converted_plan else file_name(source)

    def place(self, passage: Passage) -> str:
        """Return where the passage is, as `plan.md:3` or `plan.md:3–5`."""
        place = f"{self.name_of(passage.source)}:{passage.first_line}"
        if passage.last_line > passage.first_line:
            return f"{place}–{passage.last_line}"
        return place

    def place_of(self, finding: Finding) -> str:
        passage = self.passage_of(finding)
        return self.place(passage) if passage else f"{finding.file.rpartition('/')[2]}:{finding.line}"


def _for_gate(gate: GateResult) -> Recommendation:
    kinds = ", ".join(dict.fromkeys(finding.kind for finding in gate.findings))
    advice = f"Fix {counted(len(gate.findings), 'finding')}: {kinds}."
    priority = "P0" if gate.blocks else "P2"
    findings = sorted(gate.findings, key=priority_of)
    return Recommendation(priority, id=gate.gate, author=gate.name, title=gate.fault, advice=advice, findings=findings)


def stopping_kinds(gates: list[GateResult]) -> list[str]:
    """Return the kinds of gate 0a's findings if that gate blocks. With an unsound plan.json, nobody grades the plan."""
    failed = (gate for gate in gates if gate.gate == "0a" and gate.blocks)
    return list(dict.fromkeys(finding.kind for gate in failed for finding in gate.findings))

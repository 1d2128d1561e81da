"""Holds one review's result, and works out what follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.core.text import counted
from plan_gates.review.answers import Graded
from plan_gates.review.gate_results import GateResult
from plan_gates.review.masking import Masks
from plan_gates.review.panel import Opinion
from plan_gates.review.passages import Passage, file_name, on_lines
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


@dataclass
class Review:
    subject: Subject
    gates: list[GateResult]
    flagged_files: Mapping[str, Source]  # the files that have findings, as the gates read them
    opinions: list[Opinion]
    graded_by: str | None
    masks: Masks

    @cached_property
    def remarks(self) -> list[PersonaRemark]:
        return [
            PersonaRemark(each.persona, graded)
            for each in self.opinions
            if each.answer
            for graded in each.answer.findings
        ]

    @property
    def not_applicable(self) -> list[PersonaRemark]:
        return [each for each in self.remarks if each.graded.grade == NOT_APPLICABLE]

    @property
    def unjudged(self) -> list[Persona]:
        """Return the personas whose points nobody graded."""
        return [each.persona for each in self.opinions if each.answer is None]

    @cached_property
    def grades(self) -> dict[str, Any]:
        """Return grades.json. A blocking gate or failed reviewer is a Critical F, so it alone gives the verdict."""
        blockers = [f"{BLOCKING_GATE}{each.gate}" for each in self.gates if each.blocks]
        blockers += [f"{FAILED_REVIEWER}{each.persona.slug}" for each in self.opinions if each.failure]
        points = (each.graded for each in self.remarks if each.graded.grade != NOT_APPLICABLE)
        answered = [each for each in self.opinions if each.answer]
        # Shield reads only letters in `personas` and `findings`, so the rest has keys of its own.
        gaps = {
            "abstained": [{"name": each.persona.slug} for each in answered if each.grade == NOT_APPLICABLE],
            "not_applicable": [each.graded.point.id for each in self.not_applicable],
            "unjudged": [point.id for each in self.opinions if each.failure for point in each.persona.points],
        }
        return {
            "personas": [
                {"name": each.persona.slug, "grade": each.grade} for each in answered if each.grade != NOT_APPLICABLE
            ],
            "findings": [
                *({"id": name, "severity": "Critical", "grade": "F"} for name in blockers),
                *({"id": each.point.id, "severity": each.point.severity, "grade": each.grade} for each in points),
            ],
            **{key: rows for key, rows in gaps.items() if rows},
        }

    @cached_property
    def score(self) -> Score | None:
        return standing_of(self.grades).score

    @property
    def passes(self) -> bool:
        if self.score:
            return self.score.label == "Ready"
        return self.graded_by is None and not any(gate.blocks for gate in self.gates)

    @property
    def why_ungraded(self) -> str:
        if codes := stopping_codes(self.gates):
            return f"Nobody graded the plan: gate 0a failed ({', '.join(codes)}), which ends a review."
        if self.not_applicable:
            cause = "every point that was judged is N/A"
        else:
            cause = "every reviewer failed" if self.graded_by else "no model was given"
        blocking = sum(gate.blocks for gate in self.gates)
        gates = (
            f"{counted(blocking, 'gate')} {'blocks' if blocking == 1 else 'block'} it"
            if blocking
            else "No gate blocks it"
        )
        return f"Nobody graded the plan: {cause}. {gates}."

    @property
    def caveat(self) -> str | None:
        return caveat_for(self.score)

    @cached_property
    def recommendations(self) -> list[Recommendation]:
        items = []
        for gate in (gate for gate in self.gates if gate.findings):
            kinds = ", ".join(dict.fromkeys(finding.kind for finding in gate.findings))
            advice = f"Fix {counted(len(gate.findings), 'finding')}: {kinds}."
            items.append(Recommendation("P0" if gate.blocks else "P2", gate.gate, gate.name, gate.fault, advice))
        for each in (each for each in self.opinions if each.failure):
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
        line = min(finding.line, source.position(max(len(source.text) - 1, 0))[0])
        return on_lines(source, line, line)

    def name_of(self, source: Source) -> str:
        """Return the file name to show. The lines of a plan that was converted count in source-plan.md."""
        subject = self.subject
        return "source-plan.md" if source is subject.plan and source is not subject.original else file_name(source)

    def place(self, passage: Passage) -> str:
        first, last = passage.first_line, passage.last_line
        return f"{self.name_of(passage.source)}:{first}" + (f"–{last}" if last > first else "")

    def place_of(self, finding: Finding) -> str:
        passage = self.passage_of(finding)
        return self.place(passage) if passage else f"{finding.file.rpartition('/')[2]}:{finding.line}"


def stopping_codes(gates: list[GateResult]) -> list[str]:
    failed = (gate for gate in gates if gate.gate == "0a" and gate.blocks)
    return list(dict.fromkeys(finding.kind for gate in failed for finding in gate.findings))

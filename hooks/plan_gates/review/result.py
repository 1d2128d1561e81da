"""One review's result, and what follows from it."""

from functools import cached_property
from typing import Any, NamedTuple

from plan_gates.core.text import counted
from plan_gates.review.gate_results import GateResult
from plan_gates.review.panel import Opinion
from plan_gates.review.scoring import Score, score_of
from plan_gates.review.subject import Subject

PRIORITIES = {"P0": "Must Fix", "P1": "Should Fix", "P2": "Nice to Have"}


class Recommendation(NamedTuple):
    priority: str
    id: str
    source: str
    title: str
    advice: str


class Review:
    def __init__(
        self, subject: Subject, run: str, gates: list[GateResult], opinions: list[Opinion], graded_by: str | None
    ) -> None:
        self.subject = subject
        self.run = run
        self.gates = gates
        self.opinions = opinions
        self.graded_by = graded_by

    @cached_property
    def grades(self) -> dict[str, Any]:
        """grades.json. A blocking gate or failed reviewer is a Critical F, so the file alone gives the verdict."""
        blockers = [f"gate {each.gate}" for each in self.gates if each.blocks]
        blockers += [f"failed reviewer {each.persona.slug}" for each in self.opinions if each.failure]
        points = (graded for each in self.opinions if each.answer for graded in each.answer.points)
        return {
            "personas": [
                {"name": each.persona.slug, "grade": each.answer.grade} for each in self.opinions if each.answer
            ],
            "findings": [
                *({"id": name, "severity": "Critical", "grade": "F"} for name in blockers),
                *({"id": each.point.id, "severity": each.point.severity, "grade": each.grade} for each in points),
            ],
        }

    @cached_property
    def score(self) -> Score | None:
        return score_of(self.grades) if self.grades["personas"] else None

    @property
    def passes(self) -> bool:
        if self.score:
            return self.score.label == "Ready"
        return self.graded_by is None and not any(gate.blocks for gate in self.gates)

    @property
    def why_ungraded(self) -> str:
        if codes := stopping_codes(self.gates):
            return f"Nobody graded the plan: gate 0a failed ({', '.join(codes)}), which ends a review."
        cause = "every reviewer failed" if self.graded_by else "no model was given"
        blocking = sum(gate.blocks for gate in self.gates)
        gates = (
            f"{counted(blocking, 'gate')} {'blocks' if blocking == 1 else 'block'} it"
            if blocking
            else "No gate blocks it"
        )
        return f"Nobody graded the plan: {cause}. {gates}."

    @cached_property
    def recommendations(self) -> list[Recommendation]:
        items = []
        for gate in (gate for gate in self.gates if gate.findings):
            kinds = ", ".join(dict.fromkeys(finding.kind for finding in gate.findings))
            advice = f"Mend {counted(len(gate.findings), 'finding')}: {kinds}."
            items.append(Recommendation("P0" if gate.blocks else "P2", gate.gate, "Gates", gate.check, advice))
        for persona, _, answer, failure in self.opinions:
            if failure:
                items.append(
                    Recommendation("P0", persona.slug, persona.name, "Reviewer failed", f"Review again: {failure}.")
                )
            for each in answer.points if answer else ():
                if each.priority and each.advice:
                    items.append(
                        Recommendation(each.priority, each.point.id, persona.name, each.point.title, each.advice)
                    )
        return sorted(items, key=lambda item: item.priority)

    def at(self, priority: str) -> list[Recommendation]:
        return [item for item in self.recommendations if item.priority == priority]


def stopping_codes(gates: list[GateResult]) -> list[str]:
    failed = (gate for gate in gates if gate.gate == "0a" and gate.blocks)
    return list(dict.fromkeys(finding.kind for gate in failed for finding in gate.findings))

"""Answers for each path that a plan names, once, for all the rules."""

from collections.abc import Iterator

from plan_gates.facts.presence import Presence
from plan_gates.gates.paths.absence import AbsentPath
from plan_gates.gates.paths.answer import Answer, Status
from plan_gates.gates.paths.evidence import Evidence
from plan_gates.gates.paths.recognition import Recognition
from plan_gates.gates.paths.ticks import Ticks
from plan_gates.gates.paths.verdict import verdict_on
from plan_gates.project.paths import NamedPath
from plan_gates.project.plan import ProjectPlan


class Lookup:
    """Looks up the paths of one plan."""

    def __init__(self, plan: ProjectPlan, strict: bool) -> None:
        self._plan = plan
        self._strict = strict
        self._recognition = Recognition(plan)
        self._ticks = Ticks(plan, self._recognition)
        self._evidence = Evidence(plan)

    def answers(self) -> Iterator[tuple[NamedPath, Answer]]:
        for path in self._plan.paths:
            answer = self._answer(path)
            if answer.is_fault and (moved := path.as_removed()):
                yield moved, answer._replace(status=Status.REMOVED)
            else:
                yield path, answer

    def broken_ticks(self) -> Iterator[tuple[NamedPath, Answer]]:
        """Yield only the absent paths of the tasks that this commit ticks."""
        return ((path, answer) for path in self._plan.paths if (answer := self._broken_tick(path)))

    def _broken_tick(self, path: NamedPath) -> Answer | None:
        if path.place.presence in (Presence.TRACKED, Presence.REMOVED):
            return None
        claim = next(filter(self._ticks.is_new, self._ticks.promises(path)), None)
        if claim is None or path.as_removed():
            return None
        return Answer(Status.NOT_DELIVERED, "this commit ticks its task", claim, is_ticked_now=True)

    def _answer(self, path: NamedPath) -> Answer:
        place, first = path.place, path.claims[0]
        present = Answer(Status.PRESENT, f"{place.path} is {place.presence.value}", first, found=place.path)
        if place.presence in (Presence.TRACKED, Presence.REMOVED):
            return present
        if broken := self._broken_tick(path):
            return broken
        if place.presence is Presence.UNTRACKED:
            reason = self._plan.resolver.unreachable(first, place)
            return Answer(Status.NOT_CHECKABLE, reason.value, first) if reason else present
        answer = verdict_on(AbsentPath(path, self._recognition, self._evidence, self._strict))
        if self._strict and answer.is_fault:
            return answer
        promises = self._ticks.promises(path)
        # Work that was done before this commit is a record, so only an open step can block.
        is_over = all(self._plan.is_done(claim.block) and not self._ticks.is_new(claim) for claim in path.claims)
        if (promises and not answer.is_fault) or (answer.is_fault and is_over):
            return Answer(Status.NOT_DELIVERED, "its task is ticked", promises[0] if promises else answer.claim)
        return answer

"""Answers for each path that a plan names, once, for all the rules."""

from collections.abc import Iterator

from plan_gates.facts.presence import Presence
from plan_gates.project.paths import NamedPath, paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.verdict.absence import AbsentPath
from plan_gates.project.verdict.neighbours import Neighbours
from plan_gates.project.verdict.promises import Promise, Promises
from plan_gates.project.verdict.recognition import Recognition
from plan_gates.project.verdict.table import Answer, Status, verdict_on

_COMMITTED = (Presence.TRACKED, Presence.REMOVED)


class Lookup:
    """Looks up the paths of one plan."""

    def __init__(self, plan: ProjectPlan, strict: bool) -> None:
        self._plan = plan
        self._strict = strict
        self._recognition = Recognition(plan)
        self._promises = Promises(plan, self._recognition)
        self._neighbours = Neighbours(plan)

    def answers(self) -> Iterator[tuple[NamedPath, Answer]]:
        for path in paths_of(self._plan):
            answer = self._answer(path)
            if answer.is_fault and (moved := path.as_removed()):
                yield moved, answer._replace(status=Status.REMOVED)
            else:
                yield path, answer

    def broken_ticks(self) -> Iterator[tuple[NamedPath, Answer]]:
        """Yield only the absent paths of the tasks that this commit ticks."""
        absent = (path for path in paths_of(self._plan) if path.place.presence not in _COMMITTED)
        for path in absent:
            if answer := self._broken_tick(path, self._promises.of(path)):
                yield path, answer

    def _broken_tick(self, path: NamedPath, promise: Promise | None) -> Answer | None:
        """Return the answer for an absent file that a tick of this commit promises, and None for any other."""
        if not promise or not promise.is_new:
            return None
        # Between two refs, a later commit may have moved a file that was delivered.
        if path.as_removed() or self._plan.facts.change.has_had(path.place.path):
            return None
        return Answer(Status.NOT_DELIVERED, "this commit ticks its task", promise.claim, is_ticked_now=True)

    def _answer(self, path: NamedPath) -> Answer:
        place, first = path.place, path.claims[0]
        present = Answer(Status.PRESENT, f"{place.path} is {place.presence.value}", first, found=place.path)
        if place.presence in _COMMITTED:
            return present
        promise = self._promises.of(path)
        if broken := self._broken_tick(path, promise):
            return broken
        if place.presence is Presence.UNTRACKED:
            reason = self._plan.resolver.unreachable(first, place)
            return Answer(Status.NOT_CHECKABLE, reason.value, first) if reason else present
        answer = verdict_on(AbsentPath(path, self._recognition, self._neighbours, self._strict))
        if self._strict and answer.is_fault:
            return answer
        # Work that was done before this commit is a record, so only an open step can block.
        if answer.is_fault and not self._is_over(path):
            return answer
        if promise or answer.is_fault:
            return Answer(Status.NOT_DELIVERED, "its task is ticked", promise.claim if promise else answer.claim)
        return answer

    def _is_over(self, path: NamedPath) -> bool:
        """Whether only ticked tasks name the path, and they were ticked earlier or the file was there for a time."""
        if not all(self._plan.is_done(claim.block) for claim in path.claims):
            return False
        return all(map(self._promises.is_done_before, path.claims)) or self._plan.facts.change.has_had(path.place.path)

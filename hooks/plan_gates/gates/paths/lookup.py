"""Looks up each path that a plan names, once, for all the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.facts.facts import Facts
from plan_gates.facts.places import NamedPath, Place
from plan_gates.facts.presence import Presence
from plan_gates.gates.paths.absence import Absences
from plan_gates.gates.paths.answer import Answer, Status
from plan_gates.gates.paths.ticks import Ticks
from plan_gates.plan.claim import Claim
from plan_gates.plan.cue import Action
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import is_ticked


class CheckedPath(NamedTuple):
    plan: Plan
    claims: list[Claim]
    places: list[Place]  # where each claim led
    answer: Answer

    @property
    def place(self) -> Place:
        return self.places[0]

    @property
    def reported(self) -> Claim:
        """The claim that a finding points at."""
        return self.answer.claim or self.claims[0]

    @property
    def actions(self) -> set[Action]:
        return {self.plan.cue_of(claim).action for claim in self.claims}


class Lookup:
    """For one plan."""

    def __init__(self, plan: Plan, facts: Facts, strict: bool) -> None:
        self._plan = plan
        self._facts = facts
        self._strict = strict
        self._resolver = facts.resolver_for(plan)
        self._absences = Absences(plan, self._resolver, facts, strict)
        self._ticks = Ticks(plan, self._resolver, facts)

    def paths(self) -> Iterator[CheckedPath]:
        for named in self._resolver.named_paths(self._plan.claims, self._facts.config.ignored_paths):
            answer = self._answer(*named)
            if answer.is_fault and (moved := removed_by_tail(named, self._facts)):
                named, answer = moved, answer._replace(status=Status.REMOVED)
            yield CheckedPath(self._plan, *named, answer)

    def broken_ticks(self) -> Iterator[CheckedPath]:
        """Only the absent paths of the tasks that this commit ticks."""
        for named in self._resolver.named_paths(self._plan.claims, self._facts.config.ignored_paths):
            if answer := self._broken_tick(named.claims, named.places[0]):
                yield CheckedPath(self._plan, *named, answer)

    def _broken_tick(self, claims: list[Claim], place: Place) -> Answer | None:
        if place.presence in (Presence.TRACKED, Presence.REMOVED):
            return None
        claim = next(filter(self._ticks.is_new, self._ticks.promises(claims, place)), None)
        if claim is None or removed_by_tail(NamedPath(claims, [place]), self._facts):
            return None
        return Answer(Status.NOT_DELIVERED, "this commit ticks its task", claim, is_ticked_now=True)

    def _answer(self, claims: list[Claim], places: list[Place]) -> Answer:
        place = places[0]
        present = Answer(Status.PRESENT, f"{place.path} is {place.presence.value}", found=place.path)
        if place.presence in (Presence.TRACKED, Presence.REMOVED):
            return present
        if broken := self._broken_tick(claims, place):
            return broken
        if place.presence is Presence.UNTRACKED:
            reason = self._resolver.unreachable(claims[0], place)
            return Answer(Status.NOT_CHECKABLE, reason.value) if reason else present
        answer = self._absences.explain(claims, place)
        if self._strict and answer.is_fault:
            return answer
        promises = self._ticks.promises(claims, place)
        # Work that was done before this commit is a record, so only an open step can block.
        is_over = all(is_ticked(claim.block) and not self._ticks.is_new(claim) for claim in claims)
        if (promises and not answer.is_fault) or (answer.is_fault and is_over):
            return Answer(Status.NOT_DELIVERED, "its task is ticked", promises[0] if promises else answer.claim)
        return answer


def removed_by_tail(named: NamedPath, facts: Facts) -> NamedPath | None:
    """The path, placed at the one moved path that it is the tail of."""
    tail = f"/{named.claims[0].shape.path}"
    olds = [old for old in facts.moves if old.endswith(tail) and not facts.snapshot.holds(old)]
    if len(olds) != 1:
        return None
    return NamedPath(named.claims, [Place(olds[0], olds[0].removesuffix(tail), Presence.REMOVED)] * len(named.claims))

"""Looks up each path that a plan names, once, for all the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.facts.facts import Facts
from plan_gates.facts.places import NamedPath, Place, Resolver
from plan_gates.facts.presence import Presence
from plan_gates.gates.paths.absence import Absences, Answer, Status
from plan_gates.plan.claim import Claim
from plan_gates.plan.cue import Action
from plan_gates.plan.plan import Plan


class CheckedPath(NamedTuple):
    plan: Plan
    resolver: Resolver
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


def checked_paths(plan: Plan, facts: Facts, strict: bool) -> Iterator[CheckedPath]:
    resolver = facts.resolver_for(plan)
    absences = Absences(plan, resolver, facts, strict)
    for named in resolver.named_paths(plan.claims, facts.config.ignored_paths):
        place = named.places[0]
        if place.presence is Presence.ABSENT:
            answer = absences.explain(named.claims, place)
            if answer.is_fault and (moved := removed_by_tail(named, facts)):
                named, answer = moved, answer._replace(status=Status.REMOVED)
        elif place.presence is Presence.UNTRACKED and (reason := resolver.unreachable(named.claims[0], place)):
            answer = Answer(Status.NOT_CHECKABLE, reason.value)
        else:
            answer = Answer(Status.PRESENT, f"{place.path} is {place.presence.value}", found=place.path)
        yield CheckedPath(plan, resolver, *named, answer)


def removed_by_tail(named: NamedPath, facts: Facts) -> NamedPath | None:
    """The path, placed at the one moved path that it is the tail of."""
    tail = f"/{named.claims[0].shape.path}"
    olds = [old for old in facts.moves if old.endswith(tail) and not facts.snapshot.holds(old)]
    if len(olds) != 1:
        return None
    return NamedPath(named.claims, [Place(olds[0], olds[0].removesuffix(tail), Presence.REMOVED)] * len(named.claims))

"""Finds where a plan still relies on a path that a commit takes away."""

import posixpath
from collections.abc import Iterator

from plan_gates.core.findings import Finding, Severity
from plan_gates.gates.contract import Outcome
from plan_gates.gates.paths.hints import with_folder_moves
from plan_gates.gates.paths.intent import is_ticked
from plan_gates.gates.paths.judge import Judge, Probes, Reference, references
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.resolve import Place
from plan_gates.repo.history import Moves
from plan_gates.repo.repository import Presence


class Reliance:
    def __init__(self, moves: Moves) -> None:
        self._files = moves
        self._moves = with_folder_moves(moves)
        self._names = {posixpath.basename(path) for path in self._moves}

    def check(self, plan: Plan, probes: Probes) -> Outcome:
        return Outcome(
            plan.source.name, [each._replace(severity=Severity.MEDIUM) for each in self._broken(plan, probes)]
        )

    def _broken(self, plan: Plan, probes: Probes) -> Iterator[Finding]:
        judge = Judge(plan, probes, strict=False)
        for reference in references(plan, judge.resolver, probes):
            is_over = all(is_ticked(mention.block) for mention in reference.mentions)
            if not is_over and (moved := self._moved(reference, judge)):
                yield from judge.removal(moved, self._moves)

    def _moved(self, reference: Reference, judge: Judge) -> Reference | None:
        first, place = reference.mentions[0], reference.places[0]
        if posixpath.basename(first.shape.path) not in self._names:
            return None
        # Between two refs nothing is checked out, so a file that left may still be in the index.
        if place.presence is Presence.TRACKED and place.path not in self._files:
            return None
        places = []
        for mention in reference.mentions:
            candidates = judge.resolver.candidates(mention)
            places += [Place(path, base, Presence.REMOVED) for path, base in candidates if path in self._moves][:1]
        if len(places) == len(reference.mentions):
            return Reference(reference.mentions, places)
        return None if judge.resolver.by_tail(first) else judge.removed_by_tail(reference, self._moves)

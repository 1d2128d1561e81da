"""check-plan-moves: finds where a plan still relies on a path that the commit takes away."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from plan_gates.core.findings import Finding, Severity
from plan_gates.facts.facts import Facts
from plan_gates.facts.places import NamedPath
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import UNFETCHED, Context, Job, Outcome, each_file
from plan_gates.gates.design_links import DESIGN_FILE_MISSING, removed_design_jobs
from plan_gates.gates.paths.answer import Answer, Status
from plan_gates.gates.paths.lookup import CheckedPath, removed_by_tail
from plan_gates.gates.paths.records import is_a_record
from plan_gates.gates.paths.rules.uncommitted import removed
from plan_gates.plan.claim import Claim
from plan_gates.plan.cue import Action, Cue
from plan_gates.plan.declarations import Declarations
from plan_gates.plan.intent.instructions import STATEMENTS, is_an_edit, is_an_instruction
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import State, is_ticked

RULES = (removed.rule, DESIGN_FILE_MISSING)
_SPLITS = "verb.splits.object"


def check_plan(context: Context, name: str) -> Iterator[Outcome]:
    if context.workspace.is_unfetched(name):
        yield Outcome(name, skipped=UNFETCHED)
        return
    plan = context.plan(name)
    reason = context.why_skipped(plan)
    yield Outcome(name, skipped=reason) if reason else Outcome(name, list(_Needs(plan, context.facts).broken()))


def jobs(context: Context, names: Sequence[str]) -> list[Job]:
    return [*each_file(check_plan, context, names), *removed_design_jobs(context)]


class _Needs:
    """What one plan still needs of the files that go away."""

    def __init__(self, plan: Plan, facts: Facts) -> None:
        self._plan = plan
        self._facts = facts
        self._resolver = facts.resolver_for(plan)

    def broken(self) -> Iterator[Finding]:
        plan, facts = self._plan, self._facts
        claims = (claim for claim in plan.claims if posixpath.basename(claim.shape.path) in facts.moved_names)
        for named in self._resolver.named_paths(claims, facts.config.ignored_paths):
            moved = self._moved(named)
            if moved is None or all(is_ticked(claim.block) for claim in named.claims):
                continue
            if self._is_the_plans_own_doing(moved.places[0].path):
                continue
            need = next(filter(self._is_work_to_do, named.claims), None)
            path = CheckedPath(plan, *moved, Answer(Status.REMOVED, "this commit takes it away", need))
            for finding in removed.findings(path, facts):
                yield finding._replace(severity=Severity.MEDIUM) if need and not self._is_a_record else finding

    def _moved(self, named: NamedPath) -> NamedPath | None:
        presence = named.places[0].presence
        if presence is Presence.ABSENT:
            return None if self._resolver.by_tail(named.claims[0]) else removed_by_tail(named, self._facts)
        return named if presence is Presence.REMOVED else None

    def _is_the_plans_own_doing(self, path: str) -> bool:
        """Whether the plan, or a file of its feature, creates, moves, splits or deletes the path or its folder."""
        siblings = self._facts.siblings_for(self._plan)
        own = Declarations(self._plan)
        for declarations in (own, *siblings.naming(siblings.of(self._plan.name), path)):
            if any(_makes_or_ends(each.cue) for each in declarations.of(path)):
                return True
        while path := posixpath.dirname(path):
            if not self._facts.snapshot.holds(path) and any(each.cue.action is Action.REMOVE for each in own.of(path)):
                return True
        return False

    def _is_work_to_do(self, claim: Claim) -> bool:
        """An open task that uses the file, or a plain instruction. A passing mention is neither."""
        cue, task = self._plan.cue_of(claim), self._plan.task_of(claim.block)
        if cue.action is not Action.USE or self._is_a_guess(claim):
            return False
        if not (claim.shape.is_file or is_an_edit(cue)):  # a folder is mostly named only as the place of something
            return False
        if task:
            return task.state is State.OPEN
        return is_an_instruction(claim, cue) and cue.name not in STATEMENTS and not self._is_under_way

    def _is_a_guess(self, claim: Claim) -> bool:
        """A bare name that only ends a deleted path may be any file of that name."""
        return "/" not in claim.full_path and self._resolver.resolve(claim).presence is Presence.ABSENT

    @cached_property
    def _is_under_way(self) -> bool:
        """In a plan whose boxes are being ticked, the boxes tell what is left."""
        return State.DONE in self._plan.progress

    @cached_property
    def _is_a_record(self) -> bool:
        return is_a_record(self._plan, self._resolver, self._facts)


def _makes_or_ends(cue: Cue) -> bool:
    return cue.action in (Action.CREATE, Action.REMOVE) or cue.name == _SPLITS

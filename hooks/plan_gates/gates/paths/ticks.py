"""Holds a ticked task to its word: the file that it names must be there."""

import re
from collections.abc import Sequence
from functools import cached_property

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import decode_source
from plan_gates.facts.facts import Facts
from plan_gates.facts.places import Place, Resolver
from plan_gates.gates.paths.recognition import Recognition
from plan_gates.plan.claim import Claim
from plan_gates.plan.cue import Action
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import State, Task

_GOES_AWAY = r"\b(?:delet|remov|renam|mov|retir)(?:e|es|ed|ing)\b|\bdrop|\b(?:no|not|never|without)\b|n't\b"
_MAKES = r"\b(?:create|add|write):? $"
# "Teach init to create x" is about what the program does when it runs.
_AT_RUN_TIME = r"\b(?:to (?:create|generate|write|emit)|creates|generates|writes|emits|written to)\b[^,;]{0,30}$"
_NO_PROMISE = (Action.REMOVE, Action.ALLOW_ABSENCE, Action.ILLUSTRATE)


class Ticks:
    def __init__(self, plan: Plan, resolver: Resolver, facts: Facts) -> None:
        self._plan = plan
        self._resolver = resolver
        self._facts = facts

    def promises(self, claims: Sequence[Claim], place: Place) -> list[Claim]:
        """The claims in which a ticked task says, without reserve, that this file is there."""
        plan, resolver = self._plan, self._resolver
        promises = [claim for claim in claims if self._is_a_promise(claim, place)]
        if not promises or any(plan.cue_of(claim).action is Action.REMOVE for claim in claims):
            return []
        first, recognition = promises[0], Recognition(plan, resolver)
        is_elsewhere = resolver.by_tail(first) or (recognition.is_import(first) and resolver.as_import(first))
        return [] if recognition.doubt(first, place) or is_elsewhere or resolver.unreachable(first, place) else promises

    def _is_a_promise(self, claim: Claim, place: Place) -> bool:
        plan = self._plan
        task = plan.task_of(claim.block)
        if task is None or task.state is State.OPEN or task.block is not claim.block:
            return False
        if not claim.shape.is_file or "/" not in claim.shape.path or plan.cue_of(claim).action in _NO_PROMISE:
            return False
        before = plan.sentences.around(claim)[0]
        if not (place.anchored or re.search(_MAKES, before)) or re.search(f"{_GOES_AWAY}|{_AT_RUN_TIME}", before):
            return False
        is_struck = any(span.kind == "struck" for span in task.block.spans)
        is_waived = is_struck or plan.wording.phrases["waivers"].found_in(plan.sentences.prose_of(task.block))
        return not is_waived and not plan.is_hedged(claim)

    def is_new(self, claim: Claim) -> bool:
        """Whether this commit ticks the task that holds the claim."""
        task = self._plan.task_of(claim.block)
        if task is None or task.state is State.OPEN or self._done_before is None:
            return False
        # Without an id, a task that is reworded is known by its file.
        keys = {_wording(self._plan, task), task.id or claim.shape.path}
        return self._done_before.isdisjoint(keys)

    @cached_property
    def _done_before(self) -> set[str] | None:
        """The ids, texts and paths of the tasks that were ticked already. None if this commit ticks none."""
        plan, change = self._plan, self._facts.change
        if not self._facts.is_changed(plan):
            return None
        if change.earlier_id(plan.name) is None:
            return set()
        content = change.earlier_content(plan.name)
        if content is None:  # a partial clone lacks it
            return None
        try:
            earlier = Plan(decode_source(content, plan.name), plan.wording)
            done = [task for task in earlier.tasks if task.state is State.DONE]
            paths = {claim.shape.path for task in done for claim in earlier.claims_of(task)}
        except Unreadable:
            return None
        return paths | {key for task in done for key in (task.id, _wording(earlier, task)) if key}


def _wording(plan: Plan, task: Task) -> str:
    """Less its id, so that renumbering makes no new tick."""
    return " ".join(plan.source.text[slice(*task.span)].replace(task.id, "", 1).split())

"""Holds a ticked task to its word: the file that it names must be there."""

import re
from functools import cached_property

from plan_gates.gates.paths.recognition import Recognition
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
from plan_gates.plan.intent.grammar import words_of
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import VERBS, WORDS
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Place
from plan_gates.project.plan import ProjectPlan

_NO_PROMISE = (Action.REMOVE, Action.ALLOW_ABSENCE, Action.ILLUSTRATE)


class Ticks:
    """Tells which of one plan's ticks promise a file, and which of them this commit makes."""

    def __init__(self, plan: ProjectPlan, recognition: Recognition) -> None:
        self._plan = plan
        self._recognition = recognition

    def promises(self, path: NamedPath) -> list[PathClaim]:
        """The claims in which a ticked task says, without reserve, that this file is there."""
        resolver, place = self._plan.resolver, path.place
        promises = [claim for claim in path.claims if self._is_a_promise(claim, place)]
        if not promises or Action.REMOVE in path.actions:
            return []
        first, recognition = promises[0], self._recognition
        is_elsewhere = resolver.by_tail(first) or (recognition.is_import(first) and resolver.as_import(first))
        return [] if recognition.doubt(first, place) or is_elsewhere or resolver.unreachable(first, place) else promises

    def _is_a_promise(self, claim: PathClaim, place: Place) -> bool:
        plan, wording = self._plan, self._plan.wording
        task = plan.task_of(claim.block)
        if task is None or task.state is TaskState.OPEN or task.block is not claim.block:
            return False
        if not claim.shape.is_file or "/" not in claim.shape.path or plan.cue_of(claim).action in _NO_PROMISE:
            return False
        before = plan.sentences.around(claim)[0]
        words = [word for word in words_of(before) if word != ":"]
        is_made = bool(words) and (words[-1] in wording.making or VERBS.get(words[-1]) == "writes")
        goes_away = not (wording.removing | WORDS["negations"] | {"no"}).isdisjoint(words)
        at_run_time = wording.phrases["run_time"].found_in(re.split("[,;]", before)[-1][-42:])
        if not (place.anchored or is_made) or goes_away or at_run_time:
            return False
        is_struck = any(span.kind == "struck" for span in task.block.spans)
        is_waived = is_struck or wording.phrases["waivers"].found_in(plan.sentences.prose_of(task.block))
        return not is_waived and not plan.is_hedged(claim)

    def is_new(self, claim: PathClaim) -> bool:
        """Whether this commit ticks the task that holds the claim."""
        task = self._plan.task_of(claim.block)
        if task is None or task.state is TaskState.OPEN or self._done_before is None:
            return False
        # Without an id, a task that is reworded is known by its file.
        return self._done_before.isdisjoint({_wording(self._plan, task), task.id or claim.shape.path})

    @cached_property
    def _done_before(self) -> set[str] | None:
        """The ids, texts and paths of the tasks that were ticked already. None if this commit ticks none."""
        earlier = self._plan.earlier if self._plan.is_changed else None
        if earlier is None:
            return None
        done = [task for task in earlier.tasks if task.state is TaskState.DONE]
        paths = {claim.shape.path for task in done for claim in earlier.claims_of(task)}
        return paths | {key for task in done for key in (task.id, _wording(earlier, task)) if key}


def _wording(plan: Plan, task: Task) -> str:
    """The task's text less its id, so that renumbering makes no new tick."""
    return " ".join(plan.source.text[slice(*task.span)].replace(task.id, "", 1).split())

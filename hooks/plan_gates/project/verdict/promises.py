"""Holds a ticked task to its word: the file that it names must be there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action, Verb
from plan_gates.plan.intent.grammar import words_of
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import VERBS, WORDS
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Place
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.verdict.recognition import Recognition

_NO_PROMISE = (Action.REMOVE, Action.ALLOW_ABSENCE, Action.ILLUSTRATE)
_MAX_READ = 20  # mentions of one path in one task; any more are a generated list


class Promise(NamedTuple):
    claim: PathClaim
    is_new: bool  # this commit ticks it


class Promises:
    """Tells where one plan's ticks say, without reserve, that a file is there."""

    def __init__(self, plan: ProjectPlan, recognition: Recognition) -> None:
        self._plan = plan
        self._recognition = recognition

    def of(self, path: NamedPath) -> Promise | None:
        """The first promise of the path that this commit makes, or else the first."""
        promises = sorted(self._made_of(path), key=lambda promise: not promise.is_new)
        if not promises or Action.REMOVE in path.actions:
            return None
        resolver, place, first = self._plan.resolver, path.place, promises[0].claim
        is_elsewhere = resolver.by_tail(first) or (self._recognition.is_import(first) and resolver.as_import(first))
        is_unknown = self._recognition.doubt(first, place) or resolver.unreachable(first, place)
        return None if is_elsewhere or is_unknown else promises[0]

    def is_done_before(self, claim: PathClaim) -> bool:
        """Whether its task was ticked by an earlier commit."""
        return self._plan.is_done(claim.block) and self._plan.task_of(claim.block) not in self._new_ticks

    @cached_property
    def _new_ticks(self) -> set[Task]:
        return set(self._plan.new_ticks)

    def _made_of(self, path: NamedPath) -> Iterator[Promise]:
        plan, read = self._plan, Counter[Block]()
        for claim in path.claims if plan.tasks else ():
            read[claim.block] += 1
            if read[claim.block] > _MAX_READ or not claim.shape.is_file or "/" not in claim.shape.path:
                continue
            task = plan.task_of(claim.block)
            if task and task.block is claim.block:
                if self._is_carried_out(task) and self._says_it_is_there(claim, path.place):
                    yield Promise(claim, task in self._new_ticks)
            elif steps := self._steps_that_create(claim):
                # A plan that is first committed with all its steps ticked is a record of work done some time ago.
                was_committed = bool(plan.earlier and plan.earlier.source.text)
                yield Promise(claim, was_committed and not self._new_ticks.isdisjoint(steps))

    def _is_carried_out(self, task: Task) -> bool:
        return task.state is TaskState.DONE and not self._plan.says_of_itself(task, "waivers")

    def _says_it_is_there(self, claim: PathClaim, place: Place) -> bool:
        plan, wording = self._plan, self._plan.wording
        if plan.cue_of(claim).action in _NO_PROMISE:
            return False
        before = plan.sentences.around(claim)[0]
        words = [word for word in words_of(before) if word != ":"]
        is_made = bool(words) and (words[-1] in wording.making or VERBS.get(words[-1]) is Verb.WRITES)
        goes_away = not (wording.removing | WORDS["negations"] | {"no"}).isdisjoint(words)
        at_run_time = wording.phrases["run_time"].found_in(re.split("[,;]", before)[-1][-42:])
        return (place.anchored or is_made) and not (goes_away or at_run_time or plan.is_hedged(claim))

    def _steps_that_create(self, claim: PathClaim) -> list[Task]:
        """The steps below a `Files:` list that creates the file, once all are ticked. Superpowers writes tasks so."""
        plan, block = self._plan, claim.block
        label = block.parent or block.lead
        if block.heading not in self._finished_steps or label is None:
            return []
        is_listed = plan.sentences.last_of(label).strip(" :") in ("file", "files")
        is_created = plan.cue_of(claim).creates_outright and not plan.is_hedged(claim)
        return self._finished_steps[block.heading] if is_listed and is_created else []

    @cached_property
    def _finished_steps(self) -> dict[Block | None, list[Task]]:
        """The steps of each section in which all were carried out."""
        steps: dict[Block | None, list[Task]] = defaultdict(list)
        for task in self._plan.tasks:
            heading = task.block.heading
            while heading:
                steps[heading].append(task)
                heading = heading.heading
        return {heading: tasks for heading, tasks in steps.items() if all(map(self._is_carried_out, tasks))}

"""Finds where a ticked task promises that a file is there.

A plan makes such a promise in one of two ways. The ticked task may name the file itself:

    - [x] Create `src/tax.py`

Or a section may list the file and have all its steps ticked, as the plans of Superpowers do:

    **Files:**
    - Create: `src/tax.py`

    - [x] Step 1: Write the rates
"""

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
_MAX_READ = 20  # mentions of one path in one block, such as a list item; any more are a generated list
_RUN_TIME_REACH = 42  # the characters before a path in which words may say that a running program makes it


class Promise(NamedTuple):
    claim: PathClaim
    is_new: bool  # this commit ticks it


class Promises:
    """Tells where one plan's ticks say, without reserve, that a file is there."""

    def __init__(self, plan: ProjectPlan, recognition: Recognition) -> None:
        self._plan = plan
        self._recognition = recognition

    def of(self, path: NamedPath) -> Promise | None:
        """Return a promise that the path is there, preferring one that this commit ticks.

        Return None if there is no promise, if the plan also removes the file, or if the absence proves nothing.
        """
        promises = list(self._all_promises(path))
        if not promises or Action.REMOVE in path.actions:
            return None
        promise = next((each for each in promises if each.is_new), promises[0])
        if self._is_there_in_another_spelling(promise.claim) or self._cannot_be_checked(promise.claim, path.place):
            return None
        return promise

    def _is_there_in_another_spelling(self, claim: PathClaim) -> bool:
        resolver = self._plan.resolver
        if resolver.by_tail(claim):
            return True
        return self._recognition.is_import(claim) and bool(resolver.as_import(claim))

    def _cannot_be_checked(self, claim: PathClaim, place: Place) -> bool:
        return bool(self._recognition.doubt(claim, place) or self._plan.resolver.unreachable(claim, place))

    def is_done_before(self, claim: PathClaim) -> bool:
        """Whether the claim lies in a task that was ticked by an earlier commit."""
        return self._plan.is_done(claim.block) and self._plan.task_of(claim.block) not in self._new_ticks

    @cached_property
    def _new_ticks(self) -> set[Task]:
        return set(self._plan.new_ticks)

    def _all_promises(self, path: NamedPath) -> Iterator[Promise]:
        """Yield each promise of the path. Only a file that is named with its folder can be promised."""
        if not self._plan.tasks:
            return
        claims_read: Counter[Block] = Counter()
        for claim in path.claims:
            claims_read[claim.block] += 1
            if claims_read[claim.block] > _MAX_READ:
                continue
            if not claim.shape.is_file or "/" not in claim.shape.path:
                continue
            task = self._plan.task_of(claim.block)
            if task and task.block is claim.block:
                promise = self._promise_in_task(task, claim, path.place)
            else:
                promise = self._promise_in_file_list(claim)
            if promise:
                yield promise

    def _promise_in_task(self, task: Task, claim: PathClaim, place: Place) -> Promise | None:
        """Return the promise that a claim in a task's own text makes, if any."""
        if self._is_carried_out(task) and self._says_it_is_there(claim, place):
            return Promise(claim, is_new=task in self._new_ticks)
        return None

    def _is_carried_out(self, task: Task) -> bool:
        """Whether the task is ticked, and does not say that it was waived."""
        return task.state is TaskState.DONE and not self._plan.says_of_itself(task, "waivers")

    def _says_it_is_there(self, claim: PathClaim, place: Place) -> bool:
        """Whether the claim's sentence says without reserve that the file is there once the task is done."""
        if self._plan.cue_of(claim).action in _NO_PROMISE:
            return False
        before, _ = self._plan.sentences.around(claim)
        words = [word for word in words_of(before) if word != ":"]
        # A path whose top folder is absent may be another project's, unless the task itself makes the file.
        if not place.anchored and not self._ends_in_a_verb_that_makes(words):
            return False
        if self._removes_or_negates(words) or self._speaks_of_run_time(before):
            return False
        return not self._plan.is_hedged(claim)

    def _ends_in_a_verb_that_makes(self, words: list[str]) -> bool:
        """Whether the last word is a verb such as "create" or "write"."""
        if not words:
            return False
        return words[-1] in self._plan.wording.making or VERBS.get(words[-1]) is Verb.WRITES

    def _removes_or_negates(self, words: list[str]) -> bool:
        """Whether one of the words is such as "delete" or "not"."""
        denials = {*self._plan.wording.removing, *WORDS["negations"], "no"}
        return any(word in denials for word in words)

    def _speaks_of_run_time(self, before: str) -> bool:
        """Whether the clause that leads up to the path says that a running program makes the file."""
        clause = re.split("[,;]", before)[-1]
        return bool(self._plan.wording.phrases["run_time"].found_in(clause[-_RUN_TIME_REACH:]))

    def _promise_in_file_list(self, claim: PathClaim) -> Promise | None:
        """Return the promise that an entry of a `Files:` list makes, if it creates the file and its steps are done."""
        steps = self._finished_steps.get(claim.block.heading)
        if not steps or not self._is_under_a_files_label(claim.block):
            return None
        if not self._plan.cue_of(claim).creates_outright or self._plan.is_hedged(claim):
            return None
        # A plan that is first committed with all its steps ticked is a record of work done some time ago.
        earlier = self._plan.earlier
        was_committed = bool(earlier and earlier.source.text)
        return Promise(claim, is_new=was_committed and any(step in self._new_ticks for step in steps))

    def _is_under_a_files_label(self, block: Block) -> bool:
        label = block.parent or block.lead
        return label is not None and self._plan.sentences.last_of(label).strip(" :") in ("file", "files")

    @cached_property
    def _finished_steps(self) -> dict[Block | None, list[Task]]:
        """The tasks under each heading, at any depth, for those headings whose tasks were all carried out."""
        steps: dict[Block | None, list[Task]] = defaultdict(list)
        for task in self._plan.tasks:
            heading = task.block.heading
            while heading:
                steps[heading].append(task)
                heading = heading.heading
        return {heading: tasks for heading, tasks in steps.items() if all(map(self._is_carried_out, tasks))}

"""One plan: its tasks, its claims, and what its wording says of each. Every part is read when first asked for."""

import re
from functools import cached_property

from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.claim import PathClaim, claims_between
from plan_gates.plan.cue import Action, Cue, Kind, deciding_cue
from plan_gates.plan.extract.paths import path_claims
from plan_gates.plan.extract.symbols import SymbolClaim, symbol_claims
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.hedges import hedge_on
from plan_gates.plan.intent.instructions import is_a_statement, is_an_edit, is_an_instruction
from plan_gates.plan.intent.outcomes import remarks_on_a_task
from plan_gates.plan.intent.readers import Readers
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.status import progress, says_in_progress, stated_status
from plan_gates.plan.task import Task, TaskState, tasks_in
from plan_gates.plan.wording import Wording

_MARK = r"(?i)\[to[- ]be[- ]created"  # matches the start of "[to-be-created]" and of "[To be created]"
_DEFINITION = r"\b(?:def|func|fn|class|function) (\w+)"  # matches "def reset"; its group is the name


class Plan:
    """What the text of one plan says. Raises Unreadable."""

    def __init__(self, source: Source, wording: Wording) -> None:
        self.name = source.name
        self.source = source
        self.wording = wording
        self.document = source.parsed(Markdown)
        self._says_of_itself: dict[tuple[Block, str], bool] = {}
        self._deciding: dict[int, Cue] = {}

    @cached_property
    def claims(self) -> list[PathClaim]:
        """Every place that may name a path, in order."""
        return path_claims(self.document)

    @cached_property
    def symbols(self) -> list[SymbolClaim]:
        """The functions, classes, flags and variables that the plan treats as already there."""
        return symbol_claims(self.document, self.wording)

    @cached_property
    def _readers(self) -> Readers:
        return Readers(self.source.text, self.claims, self.wording, self.is_done)

    @property
    def sentences(self) -> Sentences:
        return self._readers.sentences

    def cues_of(self, claim: PathClaim) -> list[Cue]:
        """Return every cue of the claim, including those that `cue_of` passes over."""
        return [each.cue for each in self._readers.evidence(claim)]

    def calls_existing(self, claim: PathClaim) -> bool:
        """Whether the claim's own sentence calls the path existing."""
        return any(cue.is_own(Kind.EXISTING) for cue in self.cues_of(claim))

    def is_hedged(self, claim: PathClaim) -> bool:
        """Whether the author is unsure of the path, as "probably" or "a.py or b.py" shows."""
        before, after = self.sentences.around(claim)
        is_a_choice = before.endswith(f"{THING} or ") or after.startswith((" or ", ", or "))
        return is_a_choice or bool(hedge_on(self.source.text, claim.block, *claim.outer, self.wording))

    def cue_of(self, claim: PathClaim) -> Cue:
        """The cue that outweighs the claim's others."""
        if claim.start not in self._deciding:
            self._deciding[claim.start] = deciding_cue(list(self._readers.evidence(claim)))
        return self._deciding[claim.start]

    @cached_property
    def has_marks(self) -> bool:
        """Whether the plan marks any path as [to-be-created]."""
        return bool(re.search(_MARK, self.source.text))

    @cached_property
    def defined_names(self) -> set[str]:
        """The functions and classes of the plan's own code."""
        return set(re.findall(_DEFINITION, self.source.text))

    @cached_property
    def tasks(self) -> list[Task]:
        return list(tasks_in(self.document))

    @cached_property
    def _tasks_by_block(self) -> dict[Block, Task]:
        return {task.block: task for task in self.tasks}

    def task_of(self, block: Block | None) -> Task | None:
        """The nearest task that is the block, or holds it as a list item or a heading does."""
        while block is not None and block not in self._tasks_by_block:
            block = block.parent or block.heading
        return self._tasks_by_block[block] if block else None

    def is_done(self, block: Block) -> bool:
        """Whether the nearest task that holds the block is ticked."""
        task = self.task_of(block)
        return task is not None and task.state is TaskState.DONE

    def is_checked_off(self, claim: PathClaim) -> bool:
        """Whether the claim's task is ticked or, as in many plans without boxes, a check mark follows the path."""
        return self.is_done(claim.block) or self.source.text.startswith((" ✅", " ✓", " ✔"), claim.outer[1])

    def is_work_to_do(self, claim: PathClaim) -> bool:
        """Whether an open task uses the file, or a plain instruction does. A passing mention is neither."""
        cue, task = self.cue_of(claim), self.task_of(claim.block)
        if cue.action is not Action.USE or self.is_checked_off(claim):
            return False
        if not (claim.shape.is_file or is_an_edit(cue)):  # a folder is mostly named only as the place of something
            return False
        if task:
            return task.state is TaskState.OPEN
        # Outside a task, "Edit x" is work. "The existing x" only states that the file is there.
        if not is_an_instruction(claim, cue) or is_a_statement(cue):
            return False
        # In a plan whose boxes are being ticked, only the boxes tell what is left.
        return TaskState.DONE not in self.progress

    def is_put_off(self, block: Block) -> bool:
        """Whether the task that holds the block says of itself that it is deferred, skipped or dropped."""
        task = self.task_of(block)
        return task is not None and self.says_of_itself(task, "put_off")

    def says_of_itself(self, task: Task, group: str) -> bool:
        """Whether a phrase of the named group is said of the task, as "(skipped)" is and "skipped rows" is not.

        A task with text that is struck out counts for every group.
        """
        if (task.block, group) not in self._says_of_itself:
            found = remarks_on_a_task(self.sentences.prose_of(task.block), self.wording.phrases[group])
            self._says_of_itself[task.block, group] = found or any(span.kind == "struck" for span in task.block.spans)
        return self._says_of_itself[task.block, group]

    def claims_of(self, task: Task) -> list[PathClaim]:
        """Return the claims in the task's own text."""
        return claims_between(self.claims, *task.span)

    @cached_property
    def status(self) -> TaskState | None:
        """Whether the plan's status line says open or done; None if it has none."""
        return stated_status(self.document, self.wording)

    @cached_property
    def is_in_progress(self) -> bool:
        """Whether the plan's status says that the work is partly done."""
        return says_in_progress(self.document, self.wording)

    @cached_property
    def progress(self) -> list[TaskState]:
        """The state of each piece of work in the plan."""
        return progress(self.document, self.tasks, self.wording)

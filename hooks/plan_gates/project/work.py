"""Measures how much of a plan's work has been done. built.py and state.py decide from these measures.

There are three sources: the plan's ticks, the files that the repository has now, and history. A plan that says
"Create `a.py`" and "Modify `b.py`" has one *new file*, a.py, which is *made* once it exists. Only history can tell
whether b.py was changed.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Protocol

from plan_gates.core.locations import is_test
from plan_gates.core.text import counted
from plan_gates.plan.remaining import code_names, open_criteria, steps_that_build
from plan_gates.plan.task import TaskState
from plan_gates.project.feature import feature_of, files_of_feature, progress_of_feature
from plan_gates.project.files import PlannedFile, Role
from plan_gates.project.plan import ProjectPlan

WRITING_ROLES = (Role.CREATE, Role.WRITE, Role.EDIT)
# With this many new files, the edited ones are left out of the evidence, since other work changes those too.
_ENOUGH_NEW_FILES = 2


class Past(Protocol):
    """What history tells of the files, counted from the commit that added the plan."""

    @property
    def is_idle(self) -> bool:
        """Whether the repository has gone on for weeks since the plan was last edited."""

    def was_there_before(self, path: str) -> bool | None:
        """Whether the file is older than the plan, or None if both came in the repository's first commit."""

    def changed_with_the_plan(self, path: str) -> bool:
        """Whether the commit that added the plan also wrote the file."""

    def was_added_after_last_edit(self, path: str) -> bool:
        """Whether the file was added after the last commit that touched the plan."""

    def shows_work(self, path: str) -> bool:
        """Whether the file was made after the plan, or was edited within two weeks of it."""

    def has_gone_since(self, path: str) -> bool:
        """Whether the file was deleted or moved after the plan was added."""

    def was_reverted(self, path: str) -> bool:
        """Whether the commit that deleted the file undid all the code that came with it."""

    def arrivals(self, names: set[str], paths: Iterable[str]) -> list[bool]:
        """Return, for each of the names that the files lacked before the plan, whether they have it now."""


class Work:
    """The measures of a plan's whole feature. Each is taken when it is first needed, since a gate needs few."""

    def __init__(self, plan: ProjectPlan, past: Past | None, holds: Callable[[str], bool]) -> None:
        """`past` is None where history is not read. `holds` tells whether a file is there."""
        self.plan = plan
        self.past = past
        self.holds = holds

    @cached_property
    def _documents(self) -> list[ProjectPlan]:
        return feature_of(self.plan)

    @property
    def is_idle(self) -> bool:
        """Whether history shows that the plan has had no edit for weeks."""
        return self.past is not None and self.past.is_idle

    @cached_property
    def tasks(self) -> Sequence[TaskState]:
        return progress_of_feature(self.plan)

    @property
    def ticks(self) -> int:
        return self.tasks.count(TaskState.DONE)

    @cached_property
    def step_count(self) -> int:
        """The number of tasks, less the open boxes under a heading such as "Success criteria"."""
        criteria = sum(len(open_criteria(document)) for document in self._documents)
        return len(self.tasks) - criteria

    @cached_property
    def has_coding_steps_left(self) -> bool:
        """Whether an open task still has code to write.

        An open task that is not a checkbox, such as a to-do in front matter or a story in plan.json, always counts.
        """
        checkboxes = [task.state for document in self._documents for task in document.tasks]
        other_open_tasks = self.tasks.count(TaskState.OPEN) - checkboxes.count(TaskState.OPEN)
        if other_open_tasks > 0:
            return True
        return any(any(steps_that_build(document)) for document in self._documents)

    def files_of_coding_steps_left(self) -> set[str]:
        """Return the paths named by the open checkboxes that still have code to write."""
        paths = set()
        for document in self._documents:
            for step in steps_that_build(document):
                for claim in document.claims_of(step):
                    paths.add(document.resolver.resolve(claim).path)
        return paths

    @cached_property
    def files(self) -> list[PlannedFile]:
        return files_of_feature(self._documents)

    def is_new(self, file: PlannedFile) -> bool:
        """Whether the plan is to create the file. History decides where it can, and otherwise the plan's wording."""
        if file.role not in (Role.CREATE, Role.WRITE):
            return False
        if self.past:
            was_there = self.past.was_there_before(file.path)
            if was_there is not None:
                return not was_there
        return file.role is Role.CREATE

    @cached_property
    def new_files(self) -> dict[str, bool]:
        """The path of each new file, with whether that file was made.

        Once some code was made, the absent tests are left out, since they have mostly been written in another file.
        """
        new_files = {file.path: self._was_made(file.path) for file in self.files if self.is_new(file)}
        has_made_code = any(is_made and not is_test(path) for path, is_made in new_files.items())
        if not has_made_code:
            return new_files
        return {path: is_made for path, is_made in new_files.items() if is_made or not is_test(path)}

    def _was_made(self, path: str) -> bool:
        """Whether the file is there, or was there until later work moved or replaced it."""
        if self.holds(path):
            return True
        if self.past is None:
            return False
        return self.past.has_gone_since(path) and not self.past.was_reverted(path)

    @cached_property
    def evidence(self) -> dict[str, bool]:
        """The files by which the work is judged, each with whether it was made or changed as planned."""
        if self.past is None or len(self.new_files) >= _ENOUGH_NEW_FILES:
            return self.new_files
        changed = {path: self.past.shows_work(path) for path, role in self.files if role in WRITING_ROLES}
        return changed | self.new_files

    @property
    def is_judged_by_new_files(self) -> bool:
        """Whether the evidence consists of new files alone, which show more than edited ones do."""
        return self.evidence.keys() == self.new_files.keys()

    def evidence_in_words(self) -> str:
        """Return a summary such as "2 of 3 files made"."""
        share = f"{sum(self.evidence.values())} of {counted(len(self.evidence), 'file')}"
        if self.is_judged_by_new_files:
            return f"{share} made"
        return f"{share} changed soon after it was added"

    @cached_property
    def name_arrivals(self) -> list[bool]:
        """For each name, such as `total_price`, that the plan would add to its files: whether they have it now.

        The list is empty without history, which alone tells which names are new.
        """
        if self.past is None:
            return []
        names = {name for document in self._documents for name in code_names(document)}
        return self.past.arrivals(names, (file.path for file in self.files))

    @property
    def lacks_every_new_name(self) -> bool:
        """Whether the plan would add names to its files, and none of them has arrived."""
        return bool(self.name_arrivals) and not any(self.name_arrivals)

    @property
    def needed(self) -> list[str]:
        """The files that the plan edits or reads."""
        return [file.path for file in self.files if file.role in (Role.EDIT, Role.READ)]

    @cached_property
    def gone(self) -> list[str]:
        """The needed files that history shows to have gone since the plan was added."""
        if self.past is None:
            return []
        return [path for path in self.needed if not self.holds(path) and self.past.has_gone_since(path)]

"""A plan in its repository."""

import os
import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import Source
from plan_gates.plan.declarations import Declarations
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.ticks import ticked_since
from plan_gates.project.files import PlannedFile, planned_files
from plan_gates.project.paths import NamedPath, named_paths
from plan_gates.project.places import Resolver
from plan_gates.project.state import PlanState, Stage, is_left_behind, state_of, why_finished
from plan_gates.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from plan_gates.project.project import Project


class ProjectPlan(Plan):
    """Adds what needs the repository: where its paths lead, its siblings, its earlier version, and its state."""

    def __init__(self, source: Source, project: "Project") -> None:
        super().__init__(source, project.wording)
        self.project = project
        self.facts = project.facts

    def forget(self) -> None:
        """Drop the parts that point back at the plan, so that it is freed at once. They are read again if need be."""
        for part in ("paths", "declarations", "earlier", "_readers"):
            self.__dict__.pop(part, None)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.facts.files, self.name)

    @cached_property
    def paths(self) -> list[NamedPath]:
        """Each path that it names, once, less those that the settings ignore."""
        return named_paths(self, self.claims)

    @cached_property
    def files(self) -> list[PlannedFile]:
        """Each file that it names, with what is to happen to it."""
        return planned_files(self)

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations(self)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The state of the project that its siblings come from."""
        return self.project.workspace.snapshot_around(self.source)

    @cached_property
    def sibling_names(self) -> list[str]:
        return self.project.siblings.of(self.snapshot, nfc(self.name))

    def content_beside(self, name: str) -> bytes:
        """What a sibling holds; empty if there is no such file."""
        return self.project.siblings.content(self.snapshot, name)

    def siblings_holding(self, test: Callable[[bytes], object]) -> "Iterator[ProjectPlan]":
        """The siblings whose content passes the test. Only those are worth parsing."""
        contents = ((name, self.content_beside(name)) for name in self.sibling_names)
        return filter(None, (self.project.plan_with(name, content) for name, content in contents if test(content)))

    def others_in_folder(self, most: int) -> dict[str, bytes]:
        """The Markdown beside it that is no sibling, with its content; nothing if there are over `most` files."""
        folder = posixpath.dirname(nfc(self.name))
        contents = {} if is_outside(self.name) else self.project.siblings.folder(self.snapshot, folder, most)
        return {
            name: each for name, each in contents.items() if name != nfc(self.name) and name not in self.sibling_names
        }

    def siblings_naming(self, path: str) -> "Iterator[ProjectPlan]":
        needle = os.fsencode(posixpath.basename(path))
        return self.siblings_holding(lambda content: needle in content)

    @cached_property
    def is_changed(self) -> bool:
        """Whether it is new, or differs from what it was before this commit."""
        workspace = self.project.workspace
        return workspace.is_git and not is_outside(self.name) and not workspace.is_as_committed(self.source)

    @cached_property
    def earlier(self) -> Plan | None:
        """The plan before this commit, following a rename: empty if it is new, and None if that cannot be read."""
        if self.project.workspace.is_as_committed(self.source):
            return self
        is_new = is_outside(self.name) or self.facts.change.earlier_id(self.name) is None
        content = b"" if is_new else self.facts.change.earlier_content(self.name)
        return None if content is None else self.project.plan_with(self.name, content)

    @cached_property
    def _merged_contents(self) -> list[bytes]:
        return self.facts.change.merged_contents(self.name)

    @cached_property
    def new_ticks(self) -> list[Task]:
        """The tasks that this commit ticks. A tick is new only if no parent has it, so a merge ticks nothing."""
        if not self.is_changed or self.earlier is None or all(task.state is TaskState.OPEN for task in self.tasks):
            return []
        ticks = ticked_since(self.earlier, self)
        for content in self._merged_contents if ticks else ():
            merged = self.project.plan_with(self.name, content)
            new_there = set(ticked_since(merged, self) if merged else ())
            ticks = [task for task in ticks if task in new_there]
        return ticks

    @cached_property
    def is_left_alone(self) -> bool:
        """Whether an earlier commit holds it as it stands. Whatever has gone since is then no fault of this one."""
        is_committed = self.project.workspace.is_git and not is_outside(self.name)
        return is_committed and (not self.is_changed or self.is_only_merged)

    @cached_property
    def is_a_record(self) -> bool:
        """Whether it was built, and this commit leaves it alone."""
        # A plan with a tick is never built, and that costs far less to tell.
        return TaskState.DONE not in self.progress and self.is_left_alone and self.state.stage is Stage.BUILT

    @cached_property
    def is_left_behind(self) -> bool:
        return self.is_left_alone and is_left_behind(self, self.facts.snapshot.has_file)

    @property
    def is_only_merged(self) -> bool:
        """Whether it comes, as it stands, from a commit that is being merged in."""
        return self.source.to_bytes() in self._merged_contents

    def is_on_a_new_line(self, offset: int) -> bool:
        """A plan that has not changed at all is being checked on purpose, so all of it counts as new."""
        line = self.source.text[slice(*self.source.line_span(self.source.position(offset)[0]))]
        return self.earlier is self or (self.earlier is not None and line.strip() not in self._earlier_lines)

    @cached_property
    def _earlier_lines(self) -> set[str]:
        return set(map(str.strip, self.earlier.source.text.split("\n"))) if self.earlier else set()

    @cached_property
    def why_finished(self) -> str | None:
        """The first part of `state`, which is all that most checks need, and costs far less."""
        return why_finished(self)

    @cached_property
    def state(self) -> PlanState:
        return state_of(self)

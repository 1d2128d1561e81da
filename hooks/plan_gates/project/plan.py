"""A plan in its repository."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import Source
from plan_gates.facts.facts import Facts
from plan_gates.facts.suggestions import Suggestion
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.declarations import Declarations
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.ticks import ticked_since
from plan_gates.plan.wording import Wording
from plan_gates.project.places import Resolver
from plan_gates.project.siblings import Siblings
from plan_gates.repo.snapshot import Snapshot
from plan_gates.repo.workspace import Workspace

T = TypeVar("T")
_MOST_HINTS = 200  # whoever has more faults than that will not read hints


class ProjectPlan(Plan):
    """Adds what needs the repository: where its paths lead, its siblings, and its earlier version."""

    def __init__(
        self,
        source: Source,
        wording: Wording,
        workspace: Workspace,
        facts: Facts,
        siblings: Siblings,
        plan_of: "Callable[[Source], ProjectPlan]",
    ) -> None:
        super().__init__(source, wording)
        self.workspace = workspace
        self.facts = facts
        self.answers: dict[object, Any] = {}  # to slow questions, such as the functions that are `once_per_plan`
        self._hinted: set[str] = set()
        self._siblings = siblings
        self._plan_of = plan_of

    def forget(self) -> None:
        """Drop the parts that point back at the plan, so that it is freed at once. They are read again if need be."""
        self.answers.clear()
        for part in ("declarations", "earlier", "_paths_before", "_readers"):
            self.__dict__.pop(part, None)

    def may_search_for(self, token: str) -> bool:
        """A search for a hint is slow. Each plan has its own limit, so that no hint depends on the other plans."""
        if len(self._hinted) < _MOST_HINTS:
            self._hinted.add(token)
        return token in self._hinted

    def hint_for(self, path: str) -> Suggestion | None:
        return self.facts.suggestions.for_absent(path, may_search=self.may_search_for(path))

    def other(self, name: str, content: bytes | None = None) -> "ProjectPlan | None":
        """A file beside it, or another version. None if it cannot be read, since it then vouches for nothing."""
        try:
            plan = self._plan_of(self.workspace.source(name, self.content_beside(name) if content is None else content))
            plan.claims  # noqa: B018  A plan with too many is refused only here.
        except Unreadable:
            return None
        return plan

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.facts.files, self.name)

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations(self)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The state of the project that its siblings come from."""
        return self.workspace.snapshot_around(self.source)

    @cached_property
    def sibling_names(self) -> list[str]:
        return self._siblings.of(self.snapshot, nfc(self.name))

    def content_beside(self, name: str) -> bytes:
        """What a sibling holds; empty if there is no such file."""
        return self._siblings.content(self.snapshot, name)

    def siblings_holding(self, test: Callable[[bytes], object]) -> "Iterator[ProjectPlan]":
        """The siblings whose content passes the test. Only those are worth parsing."""
        contents = ((name, self.content_beside(name)) for name in self.sibling_names)
        return filter(None, (self.other(name, content) for name, content in contents if test(content)))

    def others_in_folder(self, most: int) -> dict[str, bytes]:
        """The Markdown beside it that is no sibling, with its content; nothing if there are over `most` files."""
        folder = posixpath.dirname(nfc(self.name))
        contents = {} if is_outside(self.name) else self._siblings.folder(self.snapshot, folder, most)
        return {
            name: each for name, each in contents.items() if name != nfc(self.name) and name not in self.sibling_names
        }

    def siblings_naming(self, path: str) -> "Iterator[ProjectPlan]":
        needle = os.fsencode(posixpath.basename(path))
        return self.siblings_holding(lambda content: needle in content)

    @cached_property
    def is_changed(self) -> bool:
        """Whether it is new, or differs from what it was before this commit."""
        return self.workspace.is_git and not is_outside(self.name) and not self.workspace.is_as_committed(self.source)

    @cached_property
    def earlier(self) -> "ProjectPlan | None":
        """The plan before this commit, following a rename: empty if it is new, and None if that cannot be read."""
        if self.workspace.is_as_committed(self.source):
            return self
        is_new = is_outside(self.name) or self.facts.change.earlier_id(self.name) is None
        content = b"" if is_new else self.facts.change.earlier_content(self.name)
        return None if content is None else self.other(self.name, content)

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
            merged = self.other(self.name, content)
            new_there = set(ticked_since(merged, self) if merged else ())
            ticks = [task for task in ticks if task in new_there]
        return ticks

    @cached_property
    def is_untouched(self) -> bool:
        """Whether an earlier commit holds it as it stands. Whatever has gone since is then no fault of this one."""
        is_committed = self.workspace.is_git and not is_outside(self.name)
        return is_committed and (not self.is_changed or self.is_only_merged)

    @property
    def is_only_merged(self) -> bool:
        """Whether it comes, as it stands, from a commit that is being merged in."""
        return self.source.to_bytes() in self._merged_contents

    def versions_naming(self, claims: Sequence[PathClaim]) -> "list[ProjectPlan]":
        """The committed versions of the plan that already named the path. This commit does not answer for it."""
        if self.is_untouched:
            return [self]
        return [version for version, paths in self._paths_before if any(each.full_path in paths for each in claims)]

    @cached_property
    def _paths_before(self) -> "list[tuple[ProjectPlan, set[str]]]":
        versions = self._versions_in_parents() if self.is_changed else []
        return [(version, {claim.full_path for claim in version.claims}) for version in versions]

    def _versions_in_parents(self) -> "list[ProjectPlan]":
        merged = (self.other(self.name, content) for content in self._merged_contents)
        return list(filter(None, (self.earlier, *merged)))

    def is_mostly_rewritten_from(self, version: "ProjectPlan") -> bool:
        """Whether most of the lines on which that version named a path have gone.

        Other lines tell little, since two plans from one template share them.
        """
        key = "rewritten from", version.source.text
        if key not in self.answers:
            old_lines = {version._line_at(claim.start) for claim in version.claims}
            gone = [line for line in old_lines if line not in self._lines]
            self.answers[key] = len(gone) > len(old_lines) / 2
        return bool(self.answers[key])

    def is_on_a_new_line(self, offset: int) -> bool:
        """Whether no parent of the commit has the line.

        A plan that has not changed at all is being checked on purpose, so all of it counts as new.
        """
        return self.earlier is self or (self.earlier is not None and self._line_at(offset) not in self._earlier_lines)

    def _line_at(self, offset: int) -> str:
        start, end = self.source.line_span(self.source.position(offset)[0])
        return self.source.text[start:end].strip()

    @cached_property
    def _lines(self) -> set[str]:
        return set(map(str.strip, self.source.text.split("\n")))

    @cached_property
    def _earlier_lines(self) -> set[str]:
        return {line for version in self._versions_in_parents() for line in version._lines}


def once_per_plan(question: Callable[[ProjectPlan], T]) -> Callable[[ProjectPlan], T]:
    """Keep a function's answer with the plan, as `cached_property` does for a method."""

    def answer(plan: ProjectPlan) -> T:
        if question not in plan.answers:
            plan.answers[question] = question(plan)
        return cast("T", plan.answers[question])

    return answer

"""A plan in its repository: where its paths lead, which files lie beside it, and how it has changed.

A *claim* is a place where the plan names a path. *Siblings* are the other documents of the plan's feature.

"This commit" is the one being checked. Its parents hold the plan's *committed versions*: the *earlier* one, from the
current branch, and during a merge a *merged* one from each branch that is coming in. If this commit ticks a task, for
example, the earlier version is the plan with that task still open.

    this commit                      earlier            is_untouched   is_only_merged
    leaves the plan alone            the plan itself    yes            no, outside a merge
    edits it                         the old text       no             no
    adds it                          an empty plan      no             no
    merges another branch's edit     the old text       yes            yes
"""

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
# The cached properties whose values may refer to their plan. `_readers` is defined in the base class.
_PARTS_THAT_POINT_BACK = ("declarations", "earlier", "_paths_before", "_readers")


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
        self.answers: dict[object, Any] = {}  # a cache for slow questions, such as those that are `once_per_plan`
        self._hinted: set[str] = set()
        self._siblings = siblings
        self._plan_of = plan_of

    def forget(self) -> None:
        """Drop the cached parts that point back at the plan, so that its memory is freed at once."""
        self.answers.clear()
        for name in _PARTS_THAT_POINT_BACK:
            self.__dict__.pop(name, None)  # That is where `cached_property` keeps a value, once it is computed.

    def spend_a_search_on(self, name: str) -> bool:
        """Spend one of the plan's slow searches for a hint on an absent name. Return False if none was left for it.

        A name is charged only once. Each plan has its own allowance, so that no hint depends on the other plans.
        """
        if len(self._hinted) < _MOST_HINTS:
            self._hinted.add(name)
        return name in self._hinted

    def hint_for(self, path: str) -> Suggestion | None:
        """Return what the author may have meant by an absent path."""
        return self.facts.suggestions.for_absent(path, may_search=self.spend_a_search_on(path))

    def other(self, name: str) -> "ProjectPlan | None":
        """Return another file of the plan's snapshot as a plan, or None if it cannot be read."""
        try:
            content = self.content_beside(name)
        except Unreadable:
            return None
        return self.plan_from(name, content)

    def plan_from(self, name: str, content: bytes) -> "ProjectPlan | None":
        """Return the content as a plan of that name, or None if it cannot be read."""
        try:
            plan = self._plan_of(self.workspace.source(name, content))
            plan.claims  # noqa: B018  Reading the claims raises Unreadable if there are too many.
        except Unreadable:
            return None
        return plan

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.facts.files, self.name)

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations(self)

    # The files beside the plan

    @cached_property
    def snapshot(self) -> Snapshot:
        """The state of the project that its siblings come from."""
        return self.workspace.snapshot_around(self.source)

    @cached_property
    def sibling_names(self) -> list[str]:
        return self._siblings.of(self.snapshot, nfc(self.name))

    def content_beside(self, name: str) -> bytes:
        """Return the content of another file in the plan's snapshot, or b"" if there is no such file."""
        return self._siblings.content(self.snapshot, name)

    def siblings_holding(self, test: Callable[[bytes], object]) -> "Iterator[ProjectPlan]":
        """Yield the siblings whose content passes the test. The others are not parsed."""
        for name in self.sibling_names:
            content = self.content_beside(name)
            if test(content) and (sibling := self.plan_from(name, content)):
                yield sibling

    def siblings_naming(self, path: str) -> "Iterator[ProjectPlan]":
        """Yield the siblings whose text holds the last part of the path."""
        file_name = os.fsencode(posixpath.basename(path))
        return self.siblings_holding(lambda content: file_name in content)

    def others_in_folder(self, most: int) -> dict[str, bytes]:
        """Return the content of each Markdown file in the plan's folder, less the plan and its siblings.

        Return nothing if the folder has more than `most` Markdown files.
        """
        if is_outside(self.name):
            return {}
        own_name = nfc(self.name)
        contents = self._siblings.contents_in(self.snapshot, posixpath.dirname(own_name), most)
        return {name: each for name, each in contents.items() if name != own_name and name not in self.sibling_names}

    # How this commit changes the plan

    def _version_with(self, content: bytes) -> "ProjectPlan | None":
        """Return this plan with another content, or None if that cannot be read."""
        return self.plan_from(self.name, content)

    @property
    def _is_in_a_repository(self) -> bool:
        return self.workspace.is_git and not is_outside(self.name)

    @cached_property
    def _differs_from_the_branch(self) -> bool:
        """Whether the plan is in a repository, and the current branch does not hold it as it stands."""
        return self._is_in_a_repository and not self.workspace.is_as_committed(self.source)

    @cached_property
    def is_untouched(self) -> bool:
        """Whether the plan equals one of its committed versions, so that nobody has edited it for this commit."""
        if not self._is_in_a_repository:
            return False
        return not self._differs_from_the_branch or self.is_only_merged

    @property
    def is_only_merged(self) -> bool:
        """Whether the plan comes, as it stands, from a commit that is being merged in."""
        return self.source.to_bytes() in self._merged_contents

    @cached_property
    def earlier(self) -> "ProjectPlan | None":
        """The plan before this commit, following a rename.

        That is the plan itself if it has not changed, an empty plan if it is new, and None if it cannot be read.
        """
        if self.workspace.is_as_committed(self.source):
            return self
        is_new = is_outside(self.name) or self.facts.change.earlier_id(self.name) is None
        if is_new:
            return self._version_with(b"")
        content = self.facts.change.earlier_content(self.name)
        if content is None:
            return None
        return self._version_with(content)

    @cached_property
    def _merged_contents(self) -> list[bytes]:
        return self.facts.change.merged_contents(self.name)

    @cached_property
    def new_ticks(self) -> list[Task]:
        """The tasks that this commit ticks. A tick is new only if no parent has it, so a merge ticks nothing."""
        if not self._differs_from_the_branch or self.earlier is None:
            return []
        if all(task.state is TaskState.OPEN for task in self.tasks):
            return []
        ticks = ticked_since(self.earlier, self)
        if not ticks:
            return []
        return self._without_merged_ticks(ticks)

    def _without_merged_ticks(self, ticks: list[Task]) -> list[Task]:
        """Return those of the ticked tasks that no merged version had ticked already."""
        for content in self._merged_contents:
            merged = self._version_with(content)
            if merged is None:  # An unreadable version may have had any of the ticks.
                return []
            ticked_since_merged = set(ticked_since(merged, self))
            ticks = [task for task in ticks if task in ticked_since_merged]
        return ticks

    def versions_naming(self, claims: Sequence[PathClaim]) -> "list[ProjectPlan]":
        """Return the committed versions of the plan that already named the path of one of these claims."""
        if self.is_untouched:
            return [self]
        versions = []
        for version, paths in self._paths_before:
            if any(claim.full_path in paths for claim in claims):
                versions.append(version)
        return versions

    @cached_property
    def _paths_before(self) -> "list[tuple[ProjectPlan, set[str]]]":
        """Each committed version of a plan that has changed, with the paths that the version names."""
        if not self._differs_from_the_branch:
            return []
        return [(version, {claim.full_path for claim in version.claims}) for version in self._versions_in_parents()]

    def _versions_in_parents(self) -> "list[ProjectPlan]":
        """Return the earlier version and the merged ones, less any that cannot be read."""
        merged = (self._version_with(content) for content in self._merged_contents)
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

    def is_due_for_checking(self, offset: int) -> bool:
        """Whether the line at this offset should be checked: of an edited plan, only the new lines are.

        An unchanged plan is looked at only on request, as when the user names it, so all its lines are due.
        """
        is_unchanged = self.earlier is self
        if is_unchanged:
            return True
        if self.earlier is None:  # The earlier version cannot be read, so no line is known to be new.
            return False
        return self._line_at(offset) not in self._earlier_lines

    def _line_at(self, offset: int) -> str:
        """Return the text of the line that holds the offset, stripped."""
        line_number, _ = self.source.position(offset)
        start, end = self.source.line_span(line_number)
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

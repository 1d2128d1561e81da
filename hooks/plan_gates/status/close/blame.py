"""Tells which closings may have caused a new finding."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from plan_gates.core.findings import Finding
from plan_gates.project.files import Role, planned_files
from plan_gates.project.project import Project
from plan_gates.status.close.closing import Closing
from plan_gates.status.close.drafting import ClosingDraft


class Blame:
    """Names the likeliest cause. If that was not the only one, the next rehearsal meets the finding again."""

    def __init__(self, project: Project, closings: Sequence[Closing], draft: ClosingDraft) -> None:
        self._project = project
        self._closings = closings
        self._draft = draft
        self._by_old_name = {name: each for each in closings for name in each.names}
        self._by_new_name = {each.moves.new_name(name): each for name, each in self._by_old_name.items()}

    def suspects(self, finding: Finding) -> list[Closing]:
        """Return the first of these groups that has a closing; the likeliest comes first."""
        return (
            self._of_the_file_itself(finding)
            or self._promising_its_path(finding)
            or self._of_its_siblings(finding)
            or [each for each in self._closings if self._rewrites(each, finding.file)]
            or [each for each in self._closings if _lies_near(each, finding.file)]
        )

    def _of_the_file_itself(self, finding: Finding) -> list[Closing]:
        own = self._by_new_name.get(finding.file)
        return [own] if own else []

    def _promising_its_path(self, finding: Finding) -> list[Closing]:
        promising = self._by_promised_file.get(posixpath.basename(finding.token), [])
        return [each for each in promising if _lies_near(each, finding.file)]

    def _of_its_siblings(self, finding: Finding) -> list[Closing]:
        siblings = self._project.siblings.of(self._project.workspace.working_tree, finding.file)
        return [self._by_old_name[name] for name in siblings if name in self._by_old_name]

    @cached_property
    def _by_promised_file(self) -> dict[str, list[Closing]]:
        """The closings, by the last name of each file that their plans create. An open plan excuses such a file."""
        index = defaultdict(list)
        for closing in self._closings:
            files = (file for name in closing.names for file in planned_files(self._project.plan(name)))
            for path, role in files:
                if role in (Role.CREATE, Role.WRITE):
                    index[posixpath.basename(path)].append(closing)
        return index

    def _rewrites(self, closing: Closing, file: str) -> bool:
        """Whether the draft edits the file, and the file names something that the closing moves."""
        revision = self._draft.revisions.get(file)
        return revision is not None and any(posixpath.basename(old) in revision.before.text for old in closing.moves)


def _lies_near(closing: Closing, file: str) -> bool:
    """Whether the file is in the plan's old folder or moves with it. A plan excuses absent files only there."""
    places = [posixpath.dirname(closing.name), *closing.moves.values()]
    return any(file == place or file.startswith(posixpath.join(place, "")) for place in places)

"""Tells which closings may have caused a new finding."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from plan_gates.core.findings import Finding
from plan_gates.project.files import Role, planned_files
from plan_gates.project.project import Project
from plan_gates.status.close.closing import Closing
from plan_gates.status.close.drafting import Draft


class Blame:
    """Names the likeliest cause. If that was not the only one, the next rehearsal meets the finding again."""

    def __init__(self, project: Project, closings: Sequence[Closing], draft: Draft) -> None:
        self._project = project
        self._closings = closings
        self._draft = draft
        self._by_new_name = {each.moves.new_name(name): each for each in closings for name in each.names}

    def suspects(self, finding: Finding) -> list[Closing]:
        """Return the closing of the finding's own file, or else those that promise its path, or else any near it."""
        if own := self._by_new_name.get(finding.file):
            return [own]
        promising = self._by_promised_file.get(posixpath.basename(finding.token), [])
        if promising_nearby := [each for each in promising if _lies_near(each, finding.file)]:
            return promising_nearby
        return [each for each in self._closings if _lies_near(each, finding.file) or self._rewrites(each, finding.file)]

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

"""What the rest of a plan, and the plans around it, show of one absent path."""

import os
import posixpath
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.facts.presence import Presence
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW, Action
from plan_gates.plan.declarations import Declaration
from plan_gates.plan.intent.grammar import THING
from plan_gates.project.paths import NamedPath, paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import current_state
from plan_gates.project.verdict.dependencies import Dependencies

_MAX_FOLDER = 300  # plans; of a larger folder, only the siblings are read

# Bounds on the text that is searched for one path.
_MAX_COLUMNS = 20
_TITLE_REACH = 200  # characters at the end of a heading or a label
_CREDIT_REACH = 60  # characters on each side of the path

_PLACED_IN_A_REPOSITORY = (
    r"(?i)\b(?:in|for|to|from) (?:the |a |our )?(?!the )\S+ repo(?:sitory)?\W*$"  # "Changes in the billing repo:"
    r"|\((?!the )\S+ repo(?:sitory)?\)"  # "Task 2 (billing repo)"
    r"|^\W*repo(?:sitory)?\W*:"  # "**Repository:** billing"
    r"|^\W*(?:\S+ )?\S+ repo\W*$"  # "Billing service repo"
)
_THIS_REPOSITORY = r"(?i)\b(?:this|same) repo"  # "in this repository"
_REPOSITORY_COLUMN = r"(?i)\W*repo(?:sitory)?\W*"  # "**Repo**"
_FROM_ANOTHER_PLAN = r"\b(?:from|by|in|after) (?:the )?(?:plan|phase|wave|milestone|pr|story) #?\w?\d"  # "by pr #12"


class SectionCounts(NamedTuple):
    """How many files of a section are there, are absent, and are absent along with their folder."""

    present: int = 0
    absent: int = 0
    without_folder: int = 0

    def plus(self, other: "SectionCounts") -> "SectionCounts":
        return SectionCounts(
            present=self.present + other.present,
            absent=self.absent + other.absent,
            without_folder=self.without_folder + other.without_folder,
        )


class Neighbours:
    """Answers for the absent paths of one plan."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self.dependencies = Dependencies(plan)

    def in_section(self, claim: PathClaim) -> SectionCounts:
        """Return the counts of the files that are named under the same heading as the claim."""
        return self._counts_by_heading[claim.block.heading]

    @cached_property
    def _counts_by_heading(self) -> dict[Block | None, SectionCounts]:
        counts: dict[Block | None, SectionCounts] = defaultdict(SectionCounts)
        for path in paths_of(self._plan):
            file_claims = [claim for claim in path.claims if claim.shape.is_file and not claim.shape.doubt]
            own_counts = self._counts_of(path, file_claims)
            for heading in {claim.block.heading for claim in file_claims}:
                counts[heading] = counts[heading].plus(own_counts)
        return counts

    def _counts_of(self, path: NamedPath, file_claims: list[PathClaim]) -> SectionCounts:
        """Return what one path adds to the counts of each section that names it."""
        if path.place.presence is not Presence.ABSENT:
            return SectionCounts(present=1)
        if not self._should_be_there(path, file_claims):
            return SectionCounts()
        if self._plan.facts.files.holds(posixpath.dirname(path.place.path)):
            return SectionCounts(absent=1)
        return SectionCounts(absent=1, without_folder=1)

    def _should_be_there(self, path: NamedPath, file_claims: list[PathClaim]) -> bool:
        """Whether an absent file has a relative path that no tracked path ends in, and the plan does not create it."""
        has_a_relative_path = any(_is_a_relative_path(claim) for claim in file_claims)
        if not has_a_relative_path:
            return False
        if self._plan.resolver.by_tail(file_claims[0]):
            return False
        return not any(action in NEW for action in path.actions)

    def names_another_repository(self, claim: PathClaim) -> bool:
        """Whether a column, a heading, a label or the path's own sentence may put the path in another repository."""
        if self._has_a_repository_column(claim.block):
            return True
        if any(self._titles_another_repository(title) for title in _titles_above(claim.block)):
            return True
        before, after = self._plan.sentences.around(claim)
        sentence = f"{before}{THING}{after}"  # THING stands in for the path.
        return bool(self._plan.wording.phrases["elsewhere"].found_in(sentence))

    def _has_a_repository_column(self, block: Block) -> bool:
        """Whether the block is a cell of a table that has a column headed "Repository"."""
        cells = block.row or []
        headers = (self._plan.document.text_of(cell.column) for cell in cells[:_MAX_COLUMNS] if cell.column)
        return any(re.fullmatch(_REPOSITORY_COLUMN, header) for header in headers)

    def _titles_another_repository(self, title: Block) -> bool:
        text = self._plan.document.text_of(title)[-_TITLE_REACH:]
        return bool(re.search(_PLACED_IN_A_REPOSITORY, text)) and not re.search(_THIS_REPOSITORY, text)

    def credits_another_plan(self, claim: PathClaim) -> bool:
        """Whether the claim's sentence says that other work makes the file, as "(from Plan 02)" does."""
        before, after = self._plan.sentences.around(claim)
        return bool(re.search(_FROM_ANOTHER_PLAN, f"{before[-_CREDIT_REACH:]} {after[:_CREDIT_REACH]}"))

    def open_plan_that_creates(self, path: str) -> Declaration | None:
        """Return where another plan of the folder, which is not over, says that it creates the file."""
        file_name = os.fsencode(posixpath.basename(path))
        for name, content in self._others.items():
            if file_name not in content:  # Searching the bytes saves parsing most plans.
                continue
            other = self._plan.plan_from(name, content)
            if other is None:
                continue
            creation = next((each for each in other.declarations.of(path) if each.cue.action is Action.CREATE), None)
            if creation and not current_state(other).is_over:
                return creation
        return None

    @cached_property
    def _others(self) -> dict[str, bytes]:
        return self._plan.others_in_folder(_MAX_FOLDER)


def _is_a_relative_path(claim: PathClaim) -> bool:
    """Whether the claim is written like src/a.py, and neither like a.py nor like /src/a.py."""
    return "/" in claim.full_path and not claim.shape.written.startswith("/")


def _titles_above(block: Block) -> list[Block]:
    """Return the block's lead-in, its parent item, its column's header, and its headings below the plan's title."""
    titles = [each for each in (block.lead, block.parent, block.column) if each]
    heading = block.heading
    while heading and heading.level > 1:
        titles.append(heading)
        heading = heading.heading
    return titles

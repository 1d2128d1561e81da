"""What the rest of a plan, and the plans around it, show of one absent path."""

import os
import posixpath
import re
from collections import Counter, defaultdict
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
_PLACED_IN_A_REPOSITORY = (
    r"(?i)\b(?:in|for|to|from) (?:the |a |our )?(?!the )\S+ repo(?:sitory)?\W*$"
    r"|\((?!the )\S+ repo(?:sitory)?\)|^\W*repo(?:sitory)?\W*:|^\W*(?:\S+ )?\S+ repo\W*$"
)
_FROM_ANOTHER_PLAN = r"\b(?:from|by|in|after) (?:the )?(?:plan|phase|wave|milestone|pr|story) #?\w?\d"


class SectionCounts(NamedTuple):
    """How many files of a section are there, are absent, and are absent along with their folder."""

    present: int = 0
    absent: int = 0
    without_folder: int = 0


class Neighbours:
    """Answers for the absent paths of one plan."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self.dependencies = Dependencies(plan)

    def in_section(self, claim: PathClaim) -> SectionCounts:
        return SectionCounts(**self._counts[claim.block.heading])

    @cached_property
    def _counts(self) -> dict[Block | None, Counter[str]]:
        """For each heading. The files that the plan makes tell nothing, and are left out."""
        counts: dict[Block | None, Counter[str]] = defaultdict(Counter)
        for path in paths_of(self._plan):
            claims = [each for each in path.claims if each.shape.is_file and not each.shape.doubt]
            if path.place.presence is not Presence.ABSENT:
                kinds = ["present"]
            elif self._is_simply_absent(path, claims):
                has_a_folder = self._plan.facts.files.holds(posixpath.dirname(path.place.path))
                kinds = ["absent"] if has_a_folder else ["absent", "without_folder"]
            else:
                continue
            for heading in {claim.block.heading for claim in claims}:
                counts[heading].update(kinds)
        return counts

    def _is_simply_absent(self, path: NamedPath, claims: list[PathClaim]) -> bool:
        is_relative = any("/" in each.full_path and not each.shape.written.startswith("/") for each in claims)
        return is_relative and not self._plan.resolver.by_tail(claims[0]) and path.actions.isdisjoint(NEW)

    def names_another_repository(self, claim: PathClaim) -> bool:
        """Whether a heading, a label, a column or the path's own sentence may put it in another repository."""
        text_of, block = self._plan.document.text_of, claim.block
        columns = (text_of(cell.column) for cell in (block.row or [])[:20] if cell.column)
        if any(re.fullmatch(r"(?i)\W*repo(?:sitory)?\W*", each) for each in columns):
            return True
        labels = [each for each in (block.lead, block.parent, block.column) if each]
        while block.heading and block.heading.level > 1:
            labels.append(block := block.heading)
        titles = (text_of(each)[-200:] for each in labels)
        if any(
            re.search(_PLACED_IN_A_REPOSITORY, each) and not re.search(r"(?i)\b(?:this|same) repo", each)
            for each in titles
        ):
            return True
        sentence = THING.join(self._plan.sentences.around(claim))
        return bool(self._plan.wording.phrases["elsewhere"].found_in(sentence))

    def credits_another_plan(self, claim: PathClaim) -> bool:
        """Whether its sentence says that other work makes it, as "(from Plan 02)" does."""
        before, after = self._plan.sentences.around(claim)
        return bool(re.search(_FROM_ANOTHER_PLAN, f"{before[-60:]} {after[:60]}"))

    def open_plan_that_creates(self, path: str) -> Declaration | None:
        """The word of another plan of the folder, which is yet to be carried out, that it creates the file."""
        plan, needle = self._plan, os.fsencode(posixpath.basename(path))
        for name, content in self._others.items():
            if needle in content and (other := plan.other(name, content)):
                makers = (each for each in other.declarations.of(path) if each.cue.action is Action.CREATE)
                if (maker := next(makers, None)) and not current_state(other).is_over:
                    return maker
        return None

    @cached_property
    def _others(self) -> dict[str, bytes]:
        return self._plan.others_in_folder(_MAX_FOLDER)

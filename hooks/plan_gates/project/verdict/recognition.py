"""Tells whether a claim says, clearly enough to be held to it, that the repository has such a path."""

import posixpath
import re
from collections import Counter
from functools import cached_property

from plan_gates.facts.presence import Presence
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import NEW, Action, Kind
from plan_gates.plan.extract.shape import BELOW_A_FILE, ROUTE_FOLDER, UNKNOWN_KIND, has_extension
from plan_gates.plan.intent.grammar import words_of
from plan_gates.plan.wording import VERBS, WORDS
from plan_gates.project.places import Place
from plan_gates.project.plan import ProjectPlan


class Recognition:
    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._resolver = plan.resolver

    def doubt(self, claim: PathClaim, place: Place) -> str:
        """Why the absence would prove nothing, unless the repository shows that the spelling is meant as it stands."""
        shape, files = claim.shape, self._resolver.files
        if shape.doubt == UNKNOWN_KIND:
            is_meant = place.anchored and posixpath.splitext(place.path)[1] in files.extensions
        elif shape.doubt == ROUTE_FOLDER:
            is_meant = files.holds(place.path[: place.path.rindex("]") + 1])
        elif shape.doubt == BELOW_A_FILE:  # and not "a.py/b.py" or "a.ts/tsx"
            folder, _, name = place.path.rpartition("/")
            is_a_choice = has_extension(folder) and (
                has_extension(name) or has_extension(f"a.{name}") or name.isupper()
            )
            is_below_a_file = any(
                files.snapshot.has_file(place.path[: slash.start()]) for slash in re.finditer("/", place.path)
            )
            is_meant = is_below_a_file and (
                claim.syntax is Syntax.LINK or (self._is_relied_on(claim) and not is_a_choice)
            )
        else:
            is_meant = False
        return "" if is_meant else shape.doubt

    def _is_relied_on(self, claim: PathClaim) -> bool:
        return self._plan.cue_of(claim).action is Action.USE

    def is_import(self, claim: PathClaim) -> bool:
        """A specifier counts from the file that imports it, and may name the compiled file."""
        is_relative = claim.shape.written.startswith(("./", "../")) or (
            claim.shape.sigil and claim.shape.written[0] == "/"
        )
        return claim.syntax is not Syntax.LINK and bool(is_relative or self._follows_an_import(claim))

    def _follows_an_import(self, claim: PathClaim) -> bool:
        clause = self._plan.sentences.around(claim)[0].rpartition(";")[2]
        return not WORDS["imports"].isdisjoint(words_of(clause[-70:]))

    def is_a_path(self, claim: PathClaim, place: Place, is_known_to_be_one: bool) -> bool:
        """Whether the mention is of a path. Under --strict, the plan's own "create" makes that known."""
        shape, cue = claim.shape, self._plan.cue_of(claim)
        relies = cue.action is Action.USE
        if cue.action is Action.ILLUSTRATE:
            return False
        if shape.doubt:  # which `doubt` has settled
            return True
        if (
            claim.syntax is not Syntax.LINK
            and shape.written.startswith(("./", "../"))
            and self._follows_an_import(claim)
        ):
            return False
        if claim.syntax is Syntax.LINK:
            return shape.is_file or (place.anchored and not shape.written.startswith("/"))
        if claim.is_drawn and claim.base:
            outright = (relies and cue.is_direct) or is_known_to_be_one
            return place.anchored and (outright or self._is_the_only_absent_entry(claim, place))
        if "/" not in shape.path:
            return shape.is_file and self._names_our_file(claim, is_known_to_be_one)
        if not place.anchored:
            return shape.is_file and (is_known_to_be_one or (relies and self._needs_no_anchor(claim)))
        return shape.is_file or shape.is_folder or self._is_path_without_extension(claim, place, relies)

    def _names_our_file(self, claim: PathClaim, is_known_to_be_one: bool) -> bool:
        """A bare name is often some other project's file, unless a step starts by editing it or a `cd` places it."""
        if claim.syntax is Syntax.COMMAND:
            return bool(claim.base) and self._resolver.files.holds(str(claim.base))
        label = self._plan.sentences.around(claim)[0].strip(" :")
        is_a_product = claim.syntax is Syntax.PROSE and re.fullmatch(r"[A-Z][a-z]+\.js", claim.shape.path)  # Node.js
        is_edited = label in self._plan.wording.editing and not is_a_product
        return is_edited or (claim.syntax is Syntax.CODE and is_known_to_be_one)

    def _needs_no_anchor(self, claim: PathClaim) -> bool:
        """Whether the wording is plain enough to count for a path whose top folder is absent."""
        cue, shape = self._plan.cue_of(claim), claim.shape
        if shape.written.startswith(("/", "../")) or "." in shape.path.partition("/")[0][1:] or claim.base != "":
            return False
        is_run = cue.kind is Kind.RUNS
        opens_step = self._plan.sentences.around(claim)[0].strip(" :") in VERBS
        return cue.is_direct or is_run or opens_step

    def _is_path_without_extension(self, claim: PathClaim, place: Place, relies: bool) -> bool:
        """It may be a branch, a route or a package, unless it stands deep in the repository's own folders."""
        shape = claim.shape
        if (
            shape.path.count("/") >= 2
            and claim.syntax is Syntax.CODE
            and self._resolver.files.holds(posixpath.dirname(place.path))
        ):
            return True
        if not relies or claim.syntax is Syntax.PROSE or shape.sigil or shape.written.startswith("/"):
            return False
        before, after = self._plan.sentences.around(claim)
        is_checked_out = self._plan.cue_of(claim).kind is Kind.SWITCHES_BRANCH
        return not is_checked_out and "branch" not in f"{before[-30:]} {after[:20]}"

    def _is_the_only_absent_entry(self, claim: PathClaim, place: Place) -> bool:
        """Most trees sketch the layout to come. In one that is otherwise accurate, a lone stray entry is a fault."""
        if self._resolver.folder and place.path.startswith(f"{self._resolver.folder}/"):
            return False  # the feature's own documents are still being written
        tree = claim.block.fence
        return claim.shape.is_file and self._tree_entries[tree, False] == 1 and self._tree_entries[tree, True] > 0

    @cached_property
    def _tree_entries(self) -> Counter[tuple[tuple[int, int] | None, bool]]:
        """How many files of each tree are accounted for, and how many are not."""

        def is_accounted_for(claim: PathClaim) -> bool:
            is_there = self._resolver.resolve(claim).presence is Presence.TRACKED
            return is_there or self._plan.cue_of(claim).action in NEW

        drawn = (each for each in self._plan.claims if each.is_drawn and each.shape.is_file)
        return Counter((each.block.fence, is_accounted_for(each)) for each in drawn)

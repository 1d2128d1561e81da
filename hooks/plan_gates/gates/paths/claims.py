"""Tells whether a mention says, clearly enough to be held to it, that the repository has such a path."""

import posixpath
from collections import Counter
from functools import cached_property

from plan_gates.gates.paths.declarations import NEW
from plan_gates.gates.paths.mention import Intent, Mention, Origin
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.resolve import Place, Resolver
from plan_gates.gates.paths.shell import RUNS
from plan_gates.gates.paths.wording import VERBS
from plan_gates.repo.repository import Presence


class Claims:
    def __init__(self, plan: Plan, resolver: Resolver) -> None:
        self._plan = plan
        self._resolver = resolver

    def is_claim(self, mention: Mention, place: Place, is_vouched_for: bool) -> bool:
        """`is_vouched_for`: something else, such as the plan's own "create", shows that it is a path."""
        shape, reading = mention.shape, self._plan.intents.read(mention)
        relies = reading.intent is Intent.EDITS
        if reading.intent is Intent.EXAMPLE:
            return False
        if mention.origin is Origin.LINK:
            return shape.is_file or (place.anchored and not shape.written.startswith("/"))
        if mention.is_drawn and mention.base:
            outright = (relies and reading.explicit) or is_vouched_for
            return place.anchored and (outright or self._is_lone_stray(mention, place))
        if "/" not in shape.path:
            return shape.is_file and self._names_our_file(mention, is_vouched_for)
        if not place.anchored:
            return shape.is_file and (is_vouched_for or (relies and self._needs_no_anchor(mention)))
        return shape.is_file or shape.is_folder or self._is_path_without_extension(mention, place, relies)

    def _names_our_file(self, mention: Mention, is_vouched_for: bool) -> bool:
        """A bare name is often some other project's file, unless a step starts by editing it or a `cd` places it."""
        if mention.origin is Origin.COMMAND:
            return bool(mention.base) and self._resolver.repository.holds(str(mention.base))
        label = self._plan.intents.sentences.around(mention)[0].strip(" :")
        return mention.origin is Origin.CODE and (is_vouched_for or label in ("modify", "edit", "update"))

    def _needs_no_anchor(self, mention: Mention) -> bool:
        """With no such top folder here, only the plainest wording counts, and never of a route or a host's path."""
        reading, shape = self._plan.intents.read(mention), mention.shape
        if shape.written.startswith(("/", "../")) or "." in shape.path.partition("/")[0] or mention.base != "":
            return False
        is_run = mention.origin is Origin.COMMAND and reading.cue in RUNS
        opens_step = (
            mention.origin is not Origin.PROSE and self._plan.intents.sentences.around(mention)[0].strip(" :") in VERBS
        )
        return reading.explicit or is_run or opens_step

    def _is_path_without_extension(self, mention: Mention, place: Place, relies: bool) -> bool:
        """It may be a branch, a route or a package, unless it stands deep in the repository's own folders."""
        shape = mention.shape
        if (
            shape.path.count("/") >= 2
            and mention.origin is Origin.CODE
            and self._resolver.repository.holds(posixpath.dirname(place.path))
        ):
            return True
        if not relies or mention.origin is Origin.PROSE or shape.sigil or shape.written.startswith("/"):
            return False
        before, after = self._plan.intents.sentences.around(mention)
        is_checked_out = self._plan.intents.read(mention).cue in ("checkout", "worktree", "rebase")
        return not is_checked_out and "branch" not in f"{before[-30:]} {after[:20]}"

    def _is_lone_stray(self, mention: Mention, place: Place) -> bool:
        """Most trees sketch the layout to come. In one that is otherwise accurate, a lone stray entry is a fault."""
        if self._resolver.folder and place.path.startswith(f"{self._resolver.folder}/"):
            return False  # the feature's own documents are still being written
        tree = mention.block.fence
        return mention.shape.is_file and self._tree_entries[tree, False] == 1 and self._tree_entries[tree, True] > 0

    @cached_property
    def _tree_entries(self) -> Counter[tuple[tuple[int, int] | None, bool]]:
        """How many files of each tree are accounted for, and how many are not."""

        def is_accounted_for(mention: Mention) -> bool:
            is_there = self._resolver.resolve(mention).presence is Presence.TRACKED
            return is_there or self._plan.intents.read(mention).intent in NEW

        drawn = (each for each in self._plan.mentions if each.is_drawn and each.shape.is_file)
        return Counter((each.block.fence, is_accounted_for(each)) for each in drawn)

"""Tells whether a token that leads to no file is meant as a path of this repository.

Much looks like a path and is not: `feature/tax` may be a branch, `Node.js` a product, and `./cart` an import. An absent
token is only reported if its spelling, its sentence or the repository's folders show that a path is meant.

A *claim* is one such token in the plan, and its *place* is where it would lie. A place is *anchored* if its first
folder exists. `claim.base` is the folder of a `cd` before the token or, if the token is *drawn* in a tree diagram, its
parents there. A *cue* is what the words around a claim say of the file: "Modify `a.py`" has the action USE. A cue is
*direct* if it is said of this very path, and not inferred from the sentence.

`claim.syntax` says where the token stands: in PROSE, a CODE span, a COMMAND or a LINK.

Callers ask two questions, and the second only if the first finds no doubt:

1. `doubt`: may the spelling not be meant literally, as with `src/*.py` or `src/<name>.py`?
2. `is_a_path`: does the token name a path, and not a branch, a product or the like?
"""

import posixpath
import re
from collections import Counter
from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

from plan_gates.facts.presence import Presence
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import NEW, Action, Kind
from plan_gates.plan.extract.shape import BELOW_A_FILE, ROUTE_FOLDER, UNKNOWN_KIND, has_extension
from plan_gates.plan.intent.grammar import words_of
from plan_gates.plan.wording import VERBS, WORDS
from plan_gates.project.places import Place
from plan_gates.project.plan import ProjectPlan

_PRODUCT = r"[A-Z][a-z]+\.js"  # matches "Node.js"
_FEWEST_FOLDERS = 2  # Without an extension, `docs/tax` may be a branch, but `src/shop/tax` is deep enough for a path.
# How many characters beside a token are searched for a word such as "import", or for "branch".
_IMPORT_REACH = 70
_BRANCH_REACH_BEFORE = 30
_BRANCH_REACH_AFTER = 20

_Tree = tuple[int, int] | None  # A tree diagram is known by the range of its code fence.


class _TreeCounts(NamedTuple):
    """The number of files in each tree diagram."""

    accounted_for: Counter[_Tree]  # They are tracked, or the plan creates them.
    stray: Counter[_Tree]


class Recognition:
    """Judges the claims of one plan."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._resolver = plan.resolver
        self._files = plan.resolver.files

    def doubt(self, claim: PathClaim, place: Place) -> str:
        """Return why the claim's spelling makes its absence prove nothing, or "" if there is no such doubt.

        Three kinds of doubt are dropped if the repository shows that the spelling is meant literally.
        """
        doubt = claim.shape.doubt
        if doubt == UNKNOWN_KIND and self._has_an_extension_in_use(place):
            return ""
        if doubt == ROUTE_FOLDER and self._has_a_real_route_folder(place):
            return ""
        if doubt == BELOW_A_FILE and self._takes_a_file_for_a_folder(claim, place):
            return ""
        return doubt

    def _has_an_extension_in_use(self, place: Place) -> bool:
        """Whether a token such as `src/cart.total` is a file, since other files have that extension."""
        extension = posixpath.splitext(place.path)[1]
        return place.anchored and extension in self._files.extensions

    def _has_a_real_route_folder(self, place: Place) -> bool:
        """Whether the brackets in `app/[id]/page.tsx` are no placeholder, since the folder app/[id] exists."""
        route_folder = place.path[: place.path.rindex("]") + 1]
        return self._files.holds(route_folder)

    def _takes_a_file_for_a_folder(self, claim: PathClaim, place: Place) -> bool:
        """Whether the plan links to, or relies on, a path that leads through a tracked file as if it were a folder.

        "Edit `a.py/util/b.py`" does: a path is meant, though a wrong one. "Edit `a.py/b.py`" means "a.py or b.py".
        """
        if not self._leads_through_a_file(place.path):
            return False
        if claim.syntax is Syntax.LINK:
            return True
        return self._is_relied_on(claim) and not _is_a_choice_of_names(place.path)

    def _leads_through_a_file(self, path: str) -> bool:
        parents = (path[: slash.start()] for slash in re.finditer("/", path))  # "a" and "a/b" for a/b/c
        return any(self._files.snapshot.has_file(parent) for parent in parents)

    def _is_relied_on(self, claim: PathClaim) -> bool:
        return self._plan.cue_of(claim).action is Action.USE

    def is_import(self, claim: PathClaim) -> bool:
        """Whether the claim may be what an import names: `./cart.js`, `@/cart.js`, or a path after "import"."""
        if claim.syntax is Syntax.LINK:
            return False
        is_an_alias = bool(claim.shape.sigil) and claim.shape.written.startswith("/")  # The sigil is the @ of `@/`.
        return _starts_with_dots(claim) or is_an_alias or self._follows_an_import(claim)

    def _follows_an_import(self, claim: PathClaim) -> bool:
        """Whether a word such as "import" stands shortly before the claim, in the same clause."""
        before, _ = self._plan.sentences.around(claim)
        clause = before.rpartition(";")[2]
        return any(word in WORDS["imports"] for word in words_of(clause[-_IMPORT_REACH:]))

    def is_a_path(self, claim: PathClaim, place: Place, is_lenient: bool) -> bool:
        """Whether the claim surely names a path.

        With `is_lenient`, three weak forms pass with no verb to back them: a file's bare name in a code span, a file
        whose top folder is absent, and an anchored entry of a tree.
        """
        if self._plan.cue_of(claim).action is Action.ILLUSTRATE:  # The path is only an example.
            return False
        if claim.shape.doubt:  # An odd spelling is for the method `doubt` alone to judge.
            return True
        if claim.syntax is Syntax.LINK:
            return _is_a_link_to_a_path(claim, place)
        if _starts_with_dots(claim) and self._follows_an_import(claim):  # It counts from the file that imports it.
            return False
        if claim.is_drawn and claim.base:
            return self._is_tree_entry_a_path(claim, place, is_lenient)
        if "/" not in claim.shape.path:
            return self._is_bare_name_a_path(claim, is_lenient)
        if not place.anchored:
            return self._is_unanchored_token_a_path(claim, is_lenient)
        if claim.shape.is_file or claim.shape.is_folder:
            return True
        return self._is_token_without_extension_a_path(claim, place)

    def _is_tree_entry_a_path(self, claim: PathClaim, place: Place, is_lenient: bool) -> bool:
        """Whether an entry of a tree diagram is meant to exist. Most trees only sketch the layout to come."""
        if not place.anchored:
            return False
        is_used_directly = self._is_relied_on(claim) and self._plan.cue_of(claim).is_direct
        return is_used_directly or is_lenient or self._is_the_only_stray_entry(claim, place)

    def _is_the_only_stray_entry(self, claim: PathClaim, place: Place) -> bool:
        """Whether the claim is the one absent file in a tree that is otherwise accurate."""
        if not claim.shape.is_file:
            return False
        if self._resolver.folder and place.path.startswith(f"{self._resolver.folder}/"):
            return False  # The feature's own documents are still being written.
        tree = claim.block.fence
        return self._tree_counts.stray[tree] == 1 and self._tree_counts.accounted_for[tree] > 0

    @cached_property
    def _tree_counts(self) -> _TreeCounts:
        counts = _TreeCounts(accounted_for=Counter(), stray=Counter())
        for claim in self._plan.claims:
            if not claim.is_drawn or not claim.shape.is_file:
                continue
            is_tracked = self._resolver.resolve(claim).presence is Presence.TRACKED
            if is_tracked or self._plan.cue_of(claim).action in NEW:
                counts.accounted_for[claim.block.fence] += 1
            else:
                counts.stray[claim.block.fence] += 1
        return counts

    def _is_bare_name_a_path(self, claim: PathClaim, is_lenient: bool) -> bool:
        """Whether a name without a folder is a file of this repository, and not of some other project.

        Any of three things shows that it is:
        - a command names it after a `cd` into an existing folder;
        - its sentence opens by editing it, as in "Modify: `a.py`";
        - it stands in a code span, and the caller is lenient.
        """
        if not claim.shape.is_file:
            return False
        if claim.syntax is Syntax.COMMAND:
            return bool(claim.base and self._files.holds(claim.base))
        # "Update Node.js" names a product. In a code span, such a name is more likely a file, as `Button.js` is.
        if claim.syntax is Syntax.PROSE and re.fullmatch(_PRODUCT, claim.shape.path):
            return False
        if self._follows_only(self._plan.wording.editing, claim):
            return True
        return claim.syntax is Syntax.CODE and is_lenient

    def _is_unanchored_token_a_path(self, claim: PathClaim, is_lenient: bool) -> bool:
        """Whether a token whose top folder is absent is a path even so, since a step plainly needs the file."""
        if not claim.shape.is_file:
            return False
        if is_lenient:
            return True
        return self._is_relied_on(claim) and _counts_from_the_root(claim) and self._is_the_object_of_a_step(claim)

    def _is_the_object_of_a_step(self, claim: PathClaim) -> bool:
        """Whether a step acts on this very token: by a direct cue, by running it, or by a lone verb before it."""
        cue = self._plan.cue_of(claim)
        if cue.is_direct or cue.kind is Kind.RUNS:  # "Edit `lib/a.py`", or `bash lib/a.sh`
            return True
        return self._follows_only(VERBS, claim)

    def _follows_only(self, verbs: Container[str], claim: PathClaim) -> bool:
        """Whether one of the verbs is all that the sentence has before the claim, as in "Modify: `a.py`"."""
        before, _ = self._plan.sentences.around(claim)
        return before.strip(" :") in verbs

    def _is_token_without_extension_a_path(self, claim: PathClaim, place: Place) -> bool:
        """Whether a token such as `src/tax` is a path, and not a branch, a route or a package."""
        if claim.syntax is Syntax.PROSE:  # In plain prose, a slash often just joins two words, as in "docs/tests".
            return False
        if claim.syntax is Syntax.CODE and self._lies_deep_in_an_existing_folder(claim, place):
            return True
        if not self._is_relied_on(claim):
            return False
        is_a_package = bool(claim.shape.sigil)  # @shop/tax
        is_a_route = claim.shape.written.startswith("/")  # /api/tax
        if is_a_package or is_a_route:
            return False
        return not self._is_a_branch(claim)

    def _lies_deep_in_an_existing_folder(self, claim: PathClaim, place: Place) -> bool:
        """Whether the token is like `src/shop/tax`, where src/shop exists."""
        is_deep = claim.shape.path.count("/") >= _FEWEST_FOLDERS
        return is_deep and self._files.holds(posixpath.dirname(place.path))

    def _is_a_branch(self, claim: PathClaim) -> bool:
        """Whether a command switches to the token, or the word "branch" stands near it."""
        if self._plan.cue_of(claim).kind is Kind.SWITCHES_BRANCH:
            return True
        before, after = self._plan.sentences.around(claim)
        return "branch" in before[-_BRANCH_REACH_BEFORE:] or "branch" in after[:_BRANCH_REACH_AFTER]


def _is_a_choice_of_names(path: str) -> bool:
    """Whether the last slash stands after a file's name, and means "or"."""
    first, _, second = path.rpartition("/")
    if not has_extension(first):
        return False
    if has_extension(second):  # a.py/b.py
        return True
    if second.isupper():  # README.md/LICENSE
        return True
    return _is_an_extension(second)  # a.ts/tsx


def _is_an_extension(word: str) -> bool:
    return has_extension(f"a.{word}")


def _starts_with_dots(claim: PathClaim) -> bool:
    return claim.shape.written.startswith(("./", "../"))


def _is_a_link_to_a_path(claim: PathClaim, place: Place) -> bool:
    """Whether a link leads to a file, or into an existing folder. One like /docs/tax may be a page of a website."""
    if claim.shape.is_file:
        return True
    return place.anchored and not claim.shape.written.startswith("/")


def _counts_from_the_root(claim: PathClaim) -> bool:
    """Whether the claim is a plain relative path: not absolute, after `../` or a `cd`, or under a host's name."""
    if claim.shape.written.startswith(("/", "../")):
        return False
    has_left_the_repository = claim.base is None  # as after `cd /tmp`
    if has_left_the_repository or claim.base:
        return False
    top_folder = claim.shape.path.partition("/")[0]
    is_a_host = "." in top_folder[1:]  # example.com, but not .github
    return not is_a_host

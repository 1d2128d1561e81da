"""Gathers what is known of one absent path. table.py decides from that.

Take a plan that says "Create `src/tax.py`", and later "Import `tax.py`". For the absent path src/tax.py:

- `claims` are the places in the plan that lead to this path: here only the first.
- `sure_claims` are the claims that surely name a path, and not a branch, say, or a package.
- `declarations` are all that the plan says of the path under any spelling, each with its cue: here both places.
- `exact_declarations` leave out the vague ones. The second is vague, since a bare `tax.py` may be another file.

A *cue* is what the words around a claim say of the file. Its action is CREATE, WRITE (create or overwrite), LIST (named
in a list of files, so perhaps new), USE, REMOVE or ALLOW_ABSENCE. It is *direct* if it is said of this very path, and
a direct CREATE creates the file *outright*.

An *excuse* is a declaration that explains the absence, and a *need* is one that makes it a fault. Order matters:

    the plan says                          excuse    need
    "Modify `a.py`"                        none      Modify
    "Write `a.py`", then "Modify `a.py`"   Write     none
    "Modify `a.py`", then "Write `a.py`"   none      Modify
    "Modify `a.py`", then "Create `a.py`"  Create    none

The *mark* is the explicit tag [to-be-created]. *Siblings* are the other documents of the plan's feature.

Most methods are the question of one row of the table. One that returns a declaration or a text gives its evidence,
which -v prints, or None for no. The rows after `is_no_path` can count on at least one sure claim.
"""

import posixpath
import re
from functools import cached_property
from itertools import takewhile

from plan_gates.core.locations import is_outside, is_test
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.conventions.names import is_feature_file, is_later_document, is_stock_path
from plan_gates.plan.cue import MARK, NEW, Action, Cue, Kind
from plan_gates.plan.declarations import Declaration
from plan_gates.plan.intent.instructions import (
    changes_the_file,
    is_a_split,
    is_an_instruction,
    only_draws_on,
)
from plan_gates.plan.intent.instructions import is_an_edit as edits_or_calls_existing
from plan_gates.plan.wording import SHAPES
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Unreachable
from plan_gates.project.state import is_left_from_past_work, versions_that_named
from plan_gates.project.verdict.neighbours import Neighbours
from plan_gates.project.verdict.recognition import Recognition

_MOST_MAKERS = 20  # `folder_makers` takes no more declarations than this for one folder from one document.
_FEWEST_WITHOUT_FOLDER = 2  # A single file in an absent folder does not yet point to another repository.
_IN_A_HOME_FOLDER = r"/(?:Users|home)/[^/]+/"  # matches the start of "/home/sam/notes.md"
_MAY_CREATE = (*NEW, Action.LIST)


class AbsentPath:
    """The questions about one absent path. Each is answered only when asked, since some search the repository."""

    def __init__(self, path: NamedPath, recognition: Recognition, neighbours: Neighbours, strict: bool) -> None:
        self.plan = path.plan
        self.place = path.place
        self.claims = path.claims
        self.strict = strict
        self.neighbours = neighbours
        self._recognition = recognition
        self._resolver = path.plan.resolver

    # What the plan and its siblings say of the path

    @cached_property
    def sure_claims(self) -> list[PathClaim]:
        """The claims that surely name a path. Those inside a tree come last, since they spell only a piece of it."""
        sure = [claim for claim in self.claims if self._is_a_path(claim)]
        whole = [claim for claim in sure if not _is_inside_a_tree(claim)]
        pieces = [claim for claim in sure if _is_inside_a_tree(claim)]
        return whole + pieces

    def _is_a_path(self, claim: PathClaim) -> bool:
        return self._recognition.is_a_path(claim, self.place, is_lenient=self._is_of_concern_to_strict)

    @cached_property
    def _is_of_concern_to_strict(self) -> bool:
        """Whether --strict is on, and the path has an excuse or is out of git's reach, as an ignored one is.

        --strict exists to report those, so they are taken for paths on less proof.
        """
        if not self.strict:
            return False
        return bool(self._excuse or self._resolver.unreachable(self.claims[0], self.place))

    @cached_property
    def declarations(self) -> list[Declaration]:
        """All that the plan says of the path under any spelling, in the order in which it is written."""
        return self.plan.declarations.of(self.place.path)

    @cached_property
    def exact_declarations(self) -> list[Declaration]:
        return [each for each in self.declarations if not self.is_vague(each)]

    @cached_property
    def sibling_declarations(self) -> list[Declaration]:
        """What the plan's siblings say of the path, less the vague declarations."""
        declarations = []
        for sibling in self.plan.siblings_naming(self.place.path):
            declarations += sibling.declarations.of(self.place.path)
        return [each for each in declarations if not self.is_vague(each)]

    def is_vague(self, declaration: Declaration) -> bool:
        """Whether the declaration gives only a bare name, such as README.md, for a path that lies in a folder.

        A declaration that creates the file outright is never vague.
        """
        if "/" not in self.place.path:
            return False
        return _is_a_bare_name(declaration.claim) and not declaration.cue.creates_outright

    @cached_property
    def _exact_actions(self) -> set[Action]:
        return {each.cue.action for each in self.exact_declarations}

    @cached_property
    def _excuse(self) -> Declaration | None:
        """The first declaration, vague or exact, that would explain the absence."""
        return _first_excuse(self.declarations)

    @cached_property
    def need(self) -> Declaration | None:
        """The first instruction that needs the file to be there, such as "Modify `a.py`".

        No step needs a file that the plan creates, or lets be absent. Nor does a step after one that writes the file.
        """
        if Action.CREATE in self._exact_actions or Action.ALLOW_ABSENCE in self._exact_actions:
            return None
        until_written = takewhile(lambda each: each.cue.action is not Action.WRITE, self.exact_declarations)
        return next(filter(self._needs_the_file, until_written), None)

    def _needs_the_file(self, declaration: Declaration) -> bool:
        """Whether this one step needs the file to be there already."""
        claim, cue = declaration.claim, declaration.cue
        if not is_an_instruction(claim, cue):  # The file is only mentioned.
            return False
        if edits_or_calls_existing(cue):  # "Modify `a.py`", or "the existing `a.py`"
            return True
        return not self._may_be_new_when_used(claim)  # a lesser use, such as "Run `bash a.sh`"

    def _may_be_new_when_used(self, claim: PathClaim) -> bool:
        """Whether the plan writes or lists the file elsewhere, or the file is a test that this command runs."""
        if Action.WRITE in self._exact_actions or Action.LIST in self._exact_actions:
            return True
        return is_test(self.place.path) and claim.syntax is Syntax.COMMAND

    @cached_property
    def _absent_levels(self) -> list[str]:
        """The path and its absent parents: src/tax/a.py and src/tax, if only src/ exists."""
        levels = []
        path = self.place.path
        while path and not is_outside(path) and not self.plan.facts.snapshot.holds(path):
            levels.append(path)
            path = posixpath.dirname(path)
        return levels

    @cached_property
    def folder_makers(self) -> list[Declaration]:
        """Where the plan or a sibling creates one of the path's absent folders, or another file inside one."""
        makers = []
        for folder in self._absent_levels:
            for document in (self.plan, *self.plan.siblings_naming(folder)):
                makers += document.declarations.creating_within(folder, besides=self.place.path)[:_MOST_MAKERS]
        return makers

    # Is it marked as [to-be-created]?

    def mark(self) -> Declaration | None:
        if not self.plan.has_marks:
            return None
        return next((each for each in self.declarations if each.cue == MARK), None)

    def mark_on_an_existing_file(self) -> Declaration | None:
        """Return the mark if its own sentence contradicts it, by calling the file existing."""
        mark = self.mark()
        if mark and self.plan.calls_existing(mark.claim):
            return mark
        return None

    def mark_on_its_folder(self) -> Declaration | None:
        """Return a mark that shows the path, or an absent folder above it, to be a new folder.

        If only src/ exists, a mark on `src/tax/a.py` covers the path src/tax. A mark on the folder `src/tax/` or
        `src/tax/rates/` covers src/tax/b.py, but a mark on the file `src/tax/a.py` does not.
        """
        if not self.plan.has_marks or not self._absent_levels:
            return None
        path, *parents = self._absent_levels
        if marks := self._marks_within(path):
            return marks[0]
        for parent in parents:
            for mark in self._marks_within(parent):
                if not mark.claim.shape.is_file:
                    return mark
        return None

    def _marks_within(self, folder: str) -> list[Declaration]:
        """Return the marks on the folder and on anything inside it, other than the absent path itself."""
        makers = self.plan.declarations.creating_within(folder, besides=self.place.path)
        return [each for each in makers if each.cue == MARK]

    # Can it be checked, and is it really absent?

    def doubt(self) -> str:
        """Return why the path's spelling proves nothing, as with a glob; or "" if it can be checked."""
        return self._recognition.doubt(self.claims[0], self.place)

    def is_no_path(self) -> bool:
        return not self.sure_claims

    def other_spelling(self) -> str | None:
        """Return the existing file that the path stands for, in words such as "short for src/cart.py"."""
        claim = self.sure_claims[0]
        if found := self._resolver.by_stem(claim, self.place):
            return f"short for {found}"
        if self._recognition.is_import(claim) and (found := self._resolver.as_import(claim)):
            return f"an import of {posixpath.basename(found)}"
        return None

    @cached_property
    def tails(self) -> list[str]:
        """The tracked paths that end in this path."""
        return self._resolver.by_tail(self.sure_claims[0])

    def why_out_of_reach(self) -> str | None:
        """Return why the repository cannot tell whether the path is there, or None if it can.

        Under --strict, a path that is ignored or outside the repository must at least be on this disk.
        """
        claim = self.sure_claims[0]
        if claim.syntax is Syntax.LINK and re.match(_IN_A_HOME_FOLDER, claim.shape.written):
            return "in a home folder, which is the leak gate's finding"
        reason = self._resolver.unreachable(claim, self.place)
        if reason is None:
            return None
        can_ask_the_disk = reason in (Unreachable.OUTSIDE, Unreachable.IGNORED) and claim.base is not None
        if self.strict and can_ask_the_disk and not self._is_on_disk(claim):
            return None  # The disk has told: the path is absent.
        return reason.value

    def _is_on_disk(self, claim: PathClaim) -> bool:
        return any(self._resolver.files.is_on_disk(each.path) for each in self._resolver.candidates(claim))

    def is_stock(self) -> bool:
        """Whether a planning tool's template names this path."""
        return is_stock_path(self.sure_claims[0].shape.path)

    # Does the plan, or other work, explain the absence?

    def projects_own_cue(self) -> Declaration | None:
        """Return where words from the setting `paths.cues` explain the absence."""
        if not self.plan.wording.projects_own:
            return None
        for each in self.declarations:
            if each.cue.is_the_projects and each.cue.action is not Action.USE:
                return each
        return None

    def is_created_outright(self) -> bool:
        """Whether the first declaration creates the file, and none calls the file existing."""
        if not self.declarations or not self.declarations[0].cue.creates_outright:
            return False
        return not any(each.cue.is_own(Kind.EXISTING) for each in self.declarations)

    def is_new_by_wording(self) -> bool:
        """Whether the plan explains the absence by creating, writing or listing the file."""
        return self._excuse is not None and self._excuse.cue.action in _MAY_CREATE

    def is_said_not_to_be_there(self) -> bool:
        """Whether a sentence says that the file does not exist, and no step such as "Modify `a.py`" changes it.

        In "change `x` to warn if the key does not exist", the words are about something else.
        """
        if not self._is_followed_by("never_there"):
            return False
        return not any(changes_the_file(each.cue) for each in self.exact_declarations)

    def _is_followed_by(self, phrase_group: str) -> bool:
        """Whether a phrase of that group in data/wording.py comes after the path, in one of its sentences."""
        for claim in self.sure_claims:
            _, after = self.plan.sentences.around(claim)
            if self.plan.wording.phrases[phrase_group].found_in(after):
                return True
        return False

    def removal_or_condition(self) -> Declaration | None:
        """Return where the plan deletes the file or, unless a step edits the file, says that it may be absent."""
        is_edited = any(edits_or_calls_existing(each.cue) for each in self.exact_declarations)
        for each in self.exact_declarations:
            if each.cue.action is Action.REMOVE:
                return each
            if each.cue.action is Action.ALLOW_ABSENCE and not is_edited:
                return each
        return None

    def creation_of_its_folder(self) -> Declaration | None:
        """Return where the plan itself creates an absent folder of the path, or a subfolder of that one.

        For src/tax/a.py, that may be "Create `src/tax/`" or "Create `src/tax/rates/`".
        """
        for maker in self.folder_makers:
            if maker.plan is not self.plan:
                continue
            if maker.cue.action is Action.CREATE and not maker.claim.shape.is_file:
                return maker
        return None

    def creation_by_a_sibling(self) -> Declaration | None:
        return next((each for each in self.sibling_declarations if each.cue.creates_outright), None)

    def dependency_that_writes_it(self) -> str | None:
        return self.neighbours.dependencies.writer_of(self.place.path)

    def creation_by_another_plan(self) -> Declaration | None:
        return self.neighbours.open_plan_that_creates(self.place.path)

    # Is there a reason to doubt that the absence is a fault?

    def is_a_guess(self) -> bool:
        """Whether the plan uses the file but hedges each time, as in "Edit `a.py`, or the nearest module"."""
        may_be_created = any(action in _MAY_CREATE for action in self._exact_actions)
        is_only_used = Action.USE in self._exact_actions and not may_be_created
        if not self.need and not is_only_used:
            return False
        # A command, such as the `git add` that ends a task, only repeats the name that the prose has guessed.
        in_prose = [claim for claim in self.sure_claims if claim.syntax is not Syntax.COMMAND]
        deciding_claims = in_prose or self.sure_claims
        return all(self.plan.is_hedged(claim) for claim in deciding_claims)

    def is_called_absent(self) -> bool:
        """Whether words after the path speak of an absence, though less plainly than `is_said_not_to_be_there` asks."""
        return self._is_followed_by("absent_later_in_sentence")

    def may_be_split_up(self) -> bool:
        """Whether a step such as "Split `a.py` into two modules" may have done away with the file."""
        return any(is_a_split(each.cue) for each in self.exact_declarations)

    def is_put_off(self) -> bool:
        """Whether the path is named only in work that the plan postpones."""
        return all(self.plan.is_put_off(claim.block) for claim in self.sure_claims)

    def is_a_feature_document(self) -> bool:
        """Whether the path lies in the folder of the plan's feature, or is one of GSD's summaries."""
        is_beside = is_feature_file(self.plan.name) and self.place.path.startswith(f"{self._resolver.folder}/")
        return is_beside or self.place.path.endswith("SUMMARY.md")

    def is_written_by_its_tool(self) -> bool:
        """Whether the planning tool writes this document later, as Spec Kit does research.md."""
        return self.is_a_feature_document() and is_later_document(self.place.path)

    def is_in_another_repository(self) -> bool:
        """Whether the path's section, its top folder or the plan's words suggest another repository."""
        claim = self.need.claim if self.need else self.sure_claims[0]
        if self._section_lacks_its_folders(claim) or self._has_a_foreign_top_folder():
            return True
        return self.neighbours.names_another_repository(claim)

    def _section_lacks_its_folders(self, claim: PathClaim) -> bool:
        """Whether most files of the claim's section are absent along with their folders."""
        section = self.neighbours.in_section(claim)
        file_count = section.present + section.absent
        return section.without_folder >= _FEWEST_WITHOUT_FOLDER and section.without_folder > file_count / 2

    def _has_a_foreign_top_folder(self) -> bool:
        """Whether the path's top folder is absent, and is not a usual one such as src/."""
        claim = self.sure_claims[0]
        top, slash, _ = claim.shape.path.partition("/")
        if not slash or self.place.anchored or claim.syntax is Syntax.LINK:
            return False
        if top in SHAPES["folders"]:
            return False
        own_tops = [name.lower() for name in self.plan.facts.snapshot.names_in("")]
        return top.lower() not in own_tops  # SRC/ for src/ is only a slip.

    def may_be_on_the_users_machine(self) -> bool:
        """Whether the path looks like one that a running program makes, and not like a slip for a tracked file."""
        return self._looks_local() and not self.plan.facts.suggestions.without_history(self.place.path)

    def _looks_local(self) -> bool:
        """Whether the path is absolute (`/tmp/out.log`), hidden (`.cache/a.json`) or a bare name (`out.json`).

        If a step edits the file, a relative path more likely means source code. Only a bare data file then counts.
        """
        shape = self.sure_claims[0].shape
        if shape.written.startswith("/") and not self.place.anchored:
            return True
        is_bare = all(_is_a_bare_name(claim) for claim in self.sure_claims)
        if self.need and edits_or_calls_existing(self.need.cue):
            extension = shape.path.rpartition(".")[2]
            return is_bare and extension in SHAPES["data_extensions"]
        is_hidden = self.place.path.startswith(".") and not self.place.path.startswith(".github/")
        return is_bare or is_hidden

    def may_be_made_by_other_work(self) -> bool:
        """Whether a sibling writes or removes the file, its folder is being made, or another plan gets the credit."""
        if any(each.cue.action in (*_MAY_CREATE, Action.REMOVE) for each in self.sibling_declarations):
            return True
        if self.folder_makers:
            return True
        return any(self.neighbours.credits_another_plan(claim) for claim in self.sure_claims)

    def is_unneeded_by_open_work(self) -> bool:
        """Whether the plan named the path before this commit, and none of the work that is left needs the file."""
        if not versions_that_named(self.plan, self.claims):
            return False
        # An order to edit the file is work that is left, even if it stands outside the plan's checkboxes.
        if any(self._is_an_open_edit(each) for each in self.exact_declarations):
            return False
        return not any(self.plan.is_work_to_do(each.claim) for each in self.exact_declarations)

    def _is_an_open_edit(self, declaration: Declaration) -> bool:
        """Whether an unticked step orders an edit."""
        return _orders_an_edit(declaration.cue) and not self.plan.is_checked_off(declaration.claim)

    def is_left_from_past_work(self) -> bool:
        return is_left_from_past_work(self.plan, self.claims)

    def has_no_extension(self) -> bool:
        """Whether the path lacks an extension, so that it may be a branch, a symbol or a package to come.

        A link, or a name that ends in a slash, is plainly a path even so.
        """
        for claim in self.sure_claims:
            if claim.shape.is_file or claim.shape.is_folder or claim.syntax is Syntax.LINK:
                return False
        return "." not in posixpath.basename(self.place.path)

    def is_only_a_sample_or_source(self) -> bool:
        """Whether each instruction only reads the file with a command such as `cat`, or makes something from it."""
        instructions = (each for each in self.exact_declarations if is_an_instruction(each.claim, each.cue))
        return all(only_draws_on(each.cue) for each in instructions)

    # Does the plan depend on it?

    def is_relied_on(self) -> bool:
        """Whether a sure claim uses or removes the file."""
        return any(self.plan.cue_of(claim).action in (Action.USE, Action.REMOVE) for claim in self.sure_claims)

    def is_needed_here(self) -> bool:
        """Whether a step directly needs the file, in a folder that is neither foreign nor being made.

        Such a path gets a warning whatever its score. Otherwise a plan whose files are all invented would pass in
        silence, as a plan for another repository does.
        """
        if self.need is None or not self.need.cue.is_direct:
            return False
        return not self.folder_makers and not self._has_a_foreign_top_folder()


def _first_excuse(declarations: list[Declaration]) -> Declaration | None:
    """Return the first declaration that explains why the file is absent.

    "Create `a.py`" and "Delete `a.py`" always do. "Write `a.py`" may mean an existing file, so it explains nothing
    after a step that has relied on the file, such as "Modify `a.py`".
    """
    is_relied_on = False
    for each in declarations:
        action = each.cue.action
        if action in (Action.CREATE, Action.REMOVE, Action.ALLOW_ABSENCE):
            return each
        if action in (Action.WRITE, Action.LIST) and not is_relied_on:
            return each
        if action is Action.USE and each.cue.is_direct:
            is_relied_on = True
    return None


def _orders_an_edit(cue: Cue) -> bool:
    """Whether the cue is like "Modify `a.py`", and not like "the existing `a.py`", which changes nothing."""
    return edits_or_calls_existing(cue) and changes_the_file(cue)


def _is_inside_a_tree(claim: PathClaim) -> bool:
    """Whether the claim is an entry of a tree or a listing, drawn below a parent folder."""
    return claim.is_drawn and bool(claim.base)


def _is_a_bare_name(claim: PathClaim) -> bool:
    """Whether nothing gives the claim a folder: no slash, no `cd` or tree above it, and no link to count from."""
    return "/" not in claim.full_path and not claim.base and claim.syntax is not Syntax.LINK

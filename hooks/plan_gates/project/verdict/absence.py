"""Gathers what is known of one absent path. table.py decides from that."""

import posixpath
import re
from functools import cached_property
from itertools import takewhile

from plan_gates.core.locations import is_outside, is_test
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.conventions.names import is_feature_file, is_later_document, is_stock_path
from plan_gates.plan.cue import MARK, NEW, Action, Kind
from plan_gates.plan.declarations import Declaration
from plan_gates.plan.intent.instructions import (
    changes_the_file,
    is_a_split,
    is_an_edit,
    is_an_instruction,
    only_draws_on,
)
from plan_gates.plan.wording import SHAPES
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Unreachable
from plan_gates.project.state import is_left_from_past_work, versions_that_named
from plan_gates.project.verdict.neighbours import Neighbours
from plan_gates.project.verdict.recognition import Recognition


class AbsentPath:
    """Each question is answered when it is first asked, so that a clean plan seldom searches the repository."""

    def __init__(self, path: NamedPath, recognition: Recognition, neighbours: Neighbours, strict: bool) -> None:
        self.plan, self.place, self.strict = path.plan, path.place, strict
        self.claims = path.claims
        self.neighbours = neighbours
        self._recognition = recognition
        self._resolver = path.plan.resolver

    @cached_property
    def declarations(self) -> list[Declaration]:
        """All that the plan says of the path, however it spells it."""
        return self.plan.declarations.of(self.place.path)

    @cached_property
    def sure_claims(self) -> list[PathClaim]:
        """The mentions that are surely of a path. A tree's leaf is only a piece of one, so those come last."""
        is_known = self.strict and bool(self.excuse or self._resolver.unreachable(self.claims[0], self.place))
        claims = (each for each in self.claims if self._recognition.is_a_path(each, self.place, is_known))
        return sorted(claims, key=lambda claim: bool(claim.base) and claim.is_drawn)

    @cached_property
    def excuse(self) -> Declaration | None:
        """The first thing that is said which would explain the absence."""
        is_relied_on = False
        for each in self.declarations:
            action = each.cue.action
            is_relied_on = is_relied_on or (action is Action.USE and each.cue.is_direct)
            if action in (Action.CREATE, Action.REMOVE, Action.ALLOW_ABSENCE) or (
                action in (Action.WRITE, Action.LIST) and not is_relied_on
            ):
                return each
        return None

    @cached_property
    def exact_declarations(self) -> list[Declaration]:
        """What the plan says of this very path. A bare name, such as README.md, may be another file."""
        return [each for each in self.declarations if not self.is_vague(each)]

    @cached_property
    def sibling_declarations(self) -> list[Declaration]:
        said = (
            each
            for sibling in self.plan.siblings_naming(self.place.path)
            for each in sibling.declarations.of(self.place.path)
        )
        return [each for each in said if not self.is_vague(each)]

    def is_vague(self, declaration: Declaration) -> bool:
        claim = declaration.claim
        is_placed = "/" in claim.full_path or bool(claim.base) or claim.syntax is Syntax.LINK
        return "/" in self.place.path and not is_placed and not declaration.cue.creates_outright

    @cached_property
    def absent_folders(self) -> list[str]:
        """The path itself, and each folder above it that is absent too."""
        folders, path = [], self.place.path
        while path and not is_outside(path) and not self.plan.facts.snapshot.holds(path):
            folders.append(path)
            path = posixpath.dirname(path)
        return folders

    @cached_property
    def folder_makers(self) -> list[Declaration]:
        """Where the plan, or a sibling, makes one of those folders or writes another file into it."""
        return [
            maker
            for folder in self.absent_folders
            for document in (self.plan, *self.plan.siblings_naming(folder))
            for maker in document.declarations.creating_within(folder, besides=self.place.path)[:20]
        ]

    def doubt(self) -> str:
        return self._recognition.doubt(self.claims[0], self.place)

    def mark(self) -> Declaration | None:
        return next((each for each in self.declarations if each.cue == MARK), None) if self.plan.has_marks else None

    def mark_on_an_existing_file(self) -> Declaration | None:
        mark = self.mark()
        return mark if mark and self.plan.calls_existing(mark.claim) else None

    def mark_on_its_folder(self) -> Declaration | None:
        path = self.place.path
        for folder in self.absent_folders if self.plan.has_marks else ():
            for maker in self.plan.declarations.creating_within(folder, besides=path):
                if maker.cue == MARK and (folder == path or not maker.claim.shape.is_file):
                    return maker
        return None

    def projects_own_cue(self) -> Declaration | None:
        own = (each for each in self.declarations if each.cue.is_the_projects) if self.plan.wording.projects_own else ()
        return next((each for each in own if each.cue.action is not Action.USE), None)

    def is_no_path(self) -> bool:
        return not self.sure_claims

    def is_created_outright(self) -> bool:
        is_created = any(each.cue.creates_outright for each in self.declarations[:1])
        return is_created and not any(each.cue.is_own(Kind.EXISTING) for each in self.declarations)

    def is_new_by_wording(self) -> bool:
        return self.excuse is not None and self.excuse.cue.action in (*NEW, Action.LIST)

    def is_relied_on(self) -> bool:
        return any(self.plan.cue_of(claim).action in (Action.USE, Action.REMOVE) for claim in self.sure_claims)

    def other_spelling(self) -> str | None:
        """How the path is a short way to write one that is there."""
        claim = self.sure_claims[0]
        if found := self._resolver.by_stem(claim, self.place):
            return f"short for {found}"
        if self._recognition.is_import(claim) and (found := self._resolver.as_import(claim)):
            return f"an import of {posixpath.basename(found)}"
        return None

    @cached_property
    def tails(self) -> list[str]:
        """The tracked paths that end in it."""
        return self._resolver.by_tail(self.sure_claims[0])

    def why_out_of_reach(self) -> str | None:
        """Under --strict, a path that is ignored or outside the repository must at least be on this disk."""
        claim = self.sure_claims[0]
        if claim.syntax is Syntax.LINK and re.match(r"/(?:Users|home)/[^/]+/", claim.shape.written):
            return "in a home folder, which is the leak gate's finding"
        reason = self._resolver.unreachable(claim, self.place)
        if self.strict and reason in (Unreachable.OUTSIDE, Unreachable.IGNORED) and claim.base is not None:
            candidates = (path for path, _ in self._resolver.candidates(claim))
            reason = reason if any(map(self._resolver.files.is_on_disk, candidates)) else None
        return reason.value if reason else None

    def is_stock(self) -> bool:
        return is_stock_path(self.sure_claims[0].shape.path)

    def removal_or_condition(self) -> Declaration | None:
        """Where the plan deletes it, or says that it may be absent. A step that edits it outweighs the second."""
        is_edited = any(is_an_edit(each.cue) for each in self.exact_declarations)
        excusing = (Action.REMOVE,) if is_edited else (Action.REMOVE, Action.ALLOW_ABSENCE)
        return next((each for each in self.exact_declarations if each.cue.action in excusing), None)

    def creation_by_a_sibling(self) -> Declaration | None:
        return next((each for each in self.sibling_declarations if each.cue.creates_outright), None)

    def dependency_that_writes_it(self) -> str | None:
        return self.neighbours.dependencies.writer_of(self.place.path)

    def creation_of_its_folder(self) -> Declaration | None:
        own = (each for each in self.folder_makers if each.plan is self.plan)
        return next((each for each in own if each.cue.action is Action.CREATE and not each.claim.shape.is_file), None)

    @cached_property
    def need(self) -> Declaration | None:
        """The first plain statement that the file is there, unless an earlier step may write it."""
        if any(each.cue.action in (Action.CREATE, Action.ALLOW_ABSENCE) for each in self.exact_declarations):
            return None
        is_written = any(each.cue.action is Action.WRITE for each in self.exact_declarations)
        is_listed = any(each.cue.action is Action.LIST for each in self.exact_declarations)
        for each in takewhile(lambda each: each.cue.action is not Action.WRITE, self.exact_declarations):
            # A file that the plan writes, or a test, is often new though a step runs or cites it.
            may_be_new = is_written or is_listed or (is_test(self.place.path) and each.claim.syntax is Syntax.COMMAND)
            if is_an_instruction(each.claim, each.cue) and (not may_be_new or is_an_edit(each.cue)):
                return each
        return None

    def is_a_guess(self) -> bool:
        """ "Edit `a.py`, or the nearest module" guesses at a file that is there, and is nearly always wrong."""
        actions = {each.cue.action for each in self.exact_declarations}
        is_used = self.need or (Action.USE in actions and actions.isdisjoint((*NEW, Action.LIST)))
        # A command, such as the `git add` that ends a task, only repeats the name that the prose has guessed.
        worded = [claim for claim in self.sure_claims if claim.syntax is not Syntax.COMMAND]
        return bool(is_used) and all(map(self.plan.is_hedged, worded or self.sure_claims))

    def has_no_extension(self) -> bool:
        """Such a token is as often a branch, a package to come or a symbol, unless it is a link or ends in a slash."""
        is_plain = any(
            each.shape.is_file or each.shape.is_folder or each.syntax is Syntax.LINK for each in self.sure_claims
        )
        return not is_plain and "." not in posixpath.basename(self.place.path)

    def is_only_drawn_on(self) -> bool:
        needs = (each for each in self.exact_declarations if is_an_instruction(each.claim, each.cue))
        return all(only_draws_on(each.cue) for each in needs)

    def is_said_not_to_be_there(self) -> bool:
        """In "change `x` to warn if the key does not exist", the words are about something else."""
        sentences = (self.plan.sentences.around(claim)[1] for claim in self.sure_claims)
        is_said = any(map(self.plan.wording.phrases["never_there"].found_in, sentences))
        return is_said and not any(changes_the_file(each.cue) for each in self.exact_declarations)

    def is_called_absent(self) -> bool:
        sentences = (self.plan.sentences.around(claim)[1] for claim in self.sure_claims)
        return any(map(self.plan.wording.phrases["not_there"].found_in, sentences))

    def may_be_split_up(self) -> bool:
        return any(is_a_split(each.cue) for each in self.exact_declarations)

    def is_put_off(self) -> bool:
        return all(self.plan.is_put_off(claim.block) for claim in self.sure_claims)

    def may_be_made_by_other_work(self) -> bool:
        by_siblings = any(each.cue.action in (*NEW, Action.LIST, Action.REMOVE) for each in self.sibling_declarations)
        return (
            by_siblings or bool(self.folder_makers) or any(map(self.neighbours.credits_another_plan, self.sure_claims))
        )

    def creation_by_another_plan(self) -> Declaration | None:
        return self.neighbours.open_plan_that_creates(self.place.path)

    def is_unneeded_by_open_work(self) -> bool:
        """An order to edit the file counts even outside the tasks of a plan whose boxes are being ticked."""
        if not versions_that_named(self.plan, self.claims):
            return False
        edits = (each for each in self.exact_declarations if is_an_edit(each.cue) and changes_the_file(each.cue))
        is_edited = any(not self.plan.is_checked_off(each.claim) for each in edits)
        return not is_edited and not any(self.plan.is_work_to_do(each.claim) for each in self.exact_declarations)

    def is_left_from_past_work(self) -> bool:
        return is_left_from_past_work(self.plan, self.claims)

    def is_a_feature_document(self) -> bool:
        is_beside = is_feature_file(self.plan.name) and self.place.path.startswith(f"{self._resolver.folder}/")
        return is_beside or self.place.path.endswith("SUMMARY.md")

    def is_written_by_its_tool(self) -> bool:
        return self.is_a_feature_document() and is_later_document(self.place.path)

    def has_a_foreign_top_folder(self) -> bool:
        """Whether its top folder is absent, and is none that any project may have. SRC/ for src/ is only a slip."""
        claim = self.sure_claims[0]
        top, slash, _ = claim.shape.path.partition("/")
        is_anchored = not slash or self.place.anchored or claim.syntax is Syntax.LINK
        tops = map(str.lower, self.plan.facts.snapshot.names_in(""))
        return not is_anchored and top not in SHAPES["folders"] and top.lower() not in tops

    def is_needed_here(self) -> bool:
        """A plan whose files are all invented looks like one for another repository. It must not pass in silence."""
        is_needed = self.need is not None and self.need.cue.is_direct
        return is_needed and not self.folder_makers and not self.has_a_foreign_top_folder()

    def is_in_another_repository(self) -> bool:
        """Whether the plan says so, or most files of its section are absent along with their folders."""
        claim = self.need.claim if self.need else self.sure_claims[0]
        section = self.neighbours.in_section(claim)
        is_unresolved = section.without_folder >= 2 and 2 * section.without_folder > section.present + section.absent
        return is_unresolved or self.has_a_foreign_top_folder() or self.neighbours.names_another_repository(claim)

    def may_be_on_the_users_machine(self) -> bool:
        """An absolute path, a tool's hidden file or a bare name of data is as often made when a program runs."""
        shape, is_edited = self.sure_claims[0].shape, bool(self.need and is_an_edit(self.need.cue))
        is_bare = all(
            "/" not in claim.full_path and not claim.base and claim.syntax is not Syntax.LINK
            for claim in self.sure_claims
        )
        is_bare = is_bare and (not is_edited or shape.path.rpartition(".")[2] in SHAPES["data_extensions"])
        is_hidden = self.place.path.startswith(".") and not self.place.path.startswith(".github/") and not is_edited
        is_absolute = shape.written.startswith("/") and not self.place.anchored
        may_be_local = is_bare or is_hidden or is_absolute
        return may_be_local and not self.plan.facts.suggestions.near_miss(self.place.path)

"""Compares a branch with the plans that it works on: what they ask for, what they forbid, and what it changed.

`documents` are always the documents of one feature, with its main plan first.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.locations import is_test, nfc
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.conventions.names import LEAK_PATTERN, SPEC_PATTERN
from plan_gates.plan.cue import Action
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.plan.intent.orders import is_forbidden, is_to_be_written, may_be_written
from plan_gates.plan.wording import SHAPES
from plan_gates.project.files import Role
from plan_gates.project.paths import paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import Stage, current_state, state_of, why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.fields import BranchWork, ForbiddenChange, PlanStatus
from plan_gates.status.history import History
from plan_gates.status.rows import task_rows

# A branch works on a plan that it leaves untouched if they share this much of all their files together.
_LEAST_OVERLAP = 0.25
_ROLES_OF_WORK = (Role.CREATE, Role.WRITE, Role.EDIT, Role.REMOVE)
_NO_FORK_POINT = "This clone lacks the commit where the branch began, so the other side's changes count as its own."
_LONGEST_QUOTE = 300  # characters of the line that forbids a change
_LOCK_FILE = (
    r"[.-]lock(b|\.json|\.yaml)?$"  # uv.lock, bun.lockb, package-lock.json
    r"|(^|/)(go\.sum|npm-shrinkwrap\.json)$"
)
_PATH_OR_WORD = r"[\w./-]+"  # src/cart.py


class _Mention(NamedTuple):
    """A claim in one of the documents, with the path that it means."""

    path: str
    document: ProjectPlan
    claim: PathClaim


class Branch:
    """Collects the rows of the features that a branch works on. Pass every feature to `rows_of`, then read the rest."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._change = workspace.change
        is_planning = re.compile(f"{LEAK_PATTERN}|{SPEC_PATTERN}").search
        # The branch's work is every file that it changes, other than plans and specifications.
        self._work = {path for path in self._change.differences if not is_planning(path)}
        # These three grow with each feature that gets a row.
        self._named: set[str] = set()  # the changed files that the features name
        self._allowed: set[str] = set()  # the files that any of the features may write
        self._reports: list[BranchWork] = []  # the "branch" field of each row

    def changes(self, name: str) -> bool:
        return nfc(name) in self._change.differences

    def rows_of(self, documents: list[ProjectPlan], history: History) -> list[PlanStatus]:
        """Return a list with the feature's row, or an empty list if the branch does not work on the feature.

        One plan may ask for a change that another forbids. Such a change is not reported, so this call may also take
        it out of the rows that were returned earlier.
        """
        relation = self._relation(documents)
        if not relation:
            return []
        row = history.row_of(documents)
        report = self._report(documents, relation)
        row["branch"] = report
        self._reports.append(report)
        self._named.update(report["changed"])
        self._named.update(nfc(document.name) for document in documents)
        self._withdraw_what_is_allowed_by(documents)
        return [row]

    def _report(self, documents: list[ProjectPlan], relation: str) -> BranchWork:
        """Return what the branch has done, and has not done, of the feature's work."""
        plan = documents[0]
        changed = self._changed_files_named_in(documents)
        planned = _planned(documents)
        untouched = planned.difference(self._change.differences)
        not_changed = untouched - self._made_elsewhere(planned)
        # A branch that only tidies or archives a plan is not bound by what the plan forbids.
        only_tidies = relation == "edits" and not plan.new_ticks and planned.isdisjoint(self._work)
        return BranchWork(
            forbidden=[] if only_tidies else self._forbidden_changes(documents),
            relation=relation,
            ticked=task_rows(plan, plan.new_ticks),
            changed=sorted(changed),
            not_changed=sorted(not_changed),
            ticked_but_untouched=sorted(_ticked_edits(plan) & not_changed),
        )

    @property
    def unnamed_files(self) -> list[str]:
        """The changed files that no feature with a row names, other than tests and lock files.

        A renamed file is listed under its new name, and only if the plans have neither of its names.
        """
        unnamed = self._work - self._named
        for old, new in self._change.moves.items():
            if not new:  # a deletion
                continue
            unnamed.discard(old)
            if old in self._named:
                unnamed.discard(new)
        return sorted(path for path in unnamed if not is_test(path) and not re.search(_LOCK_FILE, path))

    @property
    def notes(self) -> list[str]:
        return [] if self._change.fork_point else [_NO_FORK_POINT]

    def _made_elsewhere(self, planned: set[str]) -> set[str]:
        """Return the absent files that the branch made after all, in another folder or with another ending."""
        added = {_loose_name(path) for path in self._work - planned if self._change.earlier_id(path) is None}
        absent = (path for path in planned if not self._workspace.snapshot.has_file(path))
        return {path for path in absent if _loose_name(path) in added}

    def _forbidden_changes(self, documents: list[ProjectPlan]) -> list[ForbiddenChange]:
        """Return each changed file that the documents say to leave alone, with the first line that says so."""
        found: dict[str, ForbiddenChange] = {}
        mentions = list(_mentions(documents))
        for mention in mentions:
            if not is_forbidden(mention.document, mention.claim):
                continue
            changed_files = [path for path in self._work if _is_within(path, mention.path)]
            if not changed_files or _allows_writing_in(mention.path, mentions):
                continue
            for path in changed_files:
                if path not in found:
                    found[path] = self._forbidden_change(path, mention)
        return [found[path] for path in sorted(found)]

    def _forbidden_change(self, path: str, ban: _Mention) -> ForbiddenChange:
        source = ban.document.source
        line, _ = source.position(ban.claim.start)
        start, end = source.line_span(line)
        quote = source.text[start:end].strip().removeprefix("- ")
        file = self._workspace.shown(ban.document.name)
        return ForbiddenChange(path=path, file=file, line=line, text=quote[:_LONGEST_QUOTE])

    def _withdraw_what_is_allowed_by(self, documents: list[ProjectPlan]) -> None:
        """Take out of every report so far the forbidden changes that this feature, or an earlier one, allows."""
        for mention in _mentions(documents):
            if may_be_written(mention.document, mention.claim):
                self._allowed.add(mention.path)
        for report in self._reports:
            report["forbidden"] = [change for change in report["forbidden"] if change["path"] not in self._allowed]

    def _relation(self, documents: list[ProjectPlan]) -> str | None:
        """Return the word for how the branch is tied to the feature, or None if it is not."""
        if all(self._change.earlier_id(each.name) is None for each in documents):
            return "adds"
        if any(self.changes(each.name) for each in documents):
            return "edits"
        if any(self._workspace.was_named(each.name) for each in documents):
            return "named"
        return "overlaps" if self._overlaps(documents) else None

    def _overlaps(self, documents: list[ProjectPlan]) -> bool:
        """Return whether the branch changes enough of an open plan's files to be working on that plan."""
        plan = documents[0]
        if why_finished(plan) or self._work.isdisjoint(_files_of_work(plan)):
            return False
        planned = _planned(documents)
        shared_count = len(planned & self._work)
        total_count = len(planned) + len(self._work) - shared_count
        if not shared_count or shared_count < _LEAST_OVERLAP * total_count:
            return False
        # A plan that was built before the branch began shares files with it only by chance.
        state_before = state_of(plan, holds=lambda path: self._change.earlier_id(path) is not None)
        return state_before.stage is not Stage.BUILT

    def _changed_files_named_in(self, documents: list[ProjectPlan]) -> set[str]:
        """Return the changed files that the documents mention in any way: by path, or by a last name that is unique."""
        words = {file.path for file in current_state(documents[0]).files}
        for document in documents:
            words.update(word.rstrip(".") for word in re.findall(_PATH_OR_WORD, document.source.text))
        last_names = set(map(posixpath.basename, words))

        def is_named(path: str) -> bool:
            if path in words:
                return True
            return posixpath.basename(path) in last_names and self._is_unique(path)

        return set(filter(is_named, self._work))

    def _is_unique(self, path: str) -> bool:
        return len(self._workspace.snapshot.by_name.get(posixpath.basename(path), ())) <= 1


def _mentions(documents: list[ProjectPlan]) -> Iterator[_Mention]:
    """Yield each claim with the path that it means, unless it could mean several."""
    for document in documents:
        for named in paths_of(document):
            for claim in named.claims:
                meanings = document.resolver.meanings(claim) or [named.place.path]
                if len(meanings) == 1:
                    yield _Mention(meanings[0], document, claim)


def _allows_writing_in(file_or_folder: str, mentions: list[_Mention]) -> bool:
    """Return whether any mention lets that file, or a file in that folder, be written."""
    inside = (mention for mention in mentions if _is_within(mention.path, file_or_folder))
    return any(may_be_written(mention.document, mention.claim) for mention in inside)


def _files_of_work(plan: ProjectPlan) -> set[str]:
    return {each.path for each in current_state(plan).files if each.role in _ROLES_OF_WORK}


def _planned(documents: list[ProjectPlan]) -> set[str]:
    """Return the files that a step is to make, edit or remove, and whose change git could show."""
    plan = documents[0]
    files = _files_of_work(plan)
    actions: dict[str, set[Action]] = {}
    for path, document, claim in _mentions(documents):
        if path in files and is_to_be_written(document, claim):
            actions.setdefault(path, set()).add(document.cue_of(claim).action)
    return {path for path in actions if _would_show_in_git(plan, path, actions[path])}


def _would_show_in_git(plan: ProjectPlan, path: str, actions: set[Action]) -> bool:
    """Return whether the plan's actions on the file would leave a change for git to show."""
    facts = plan.facts
    if facts.snapshot.has_file(path) or facts.change.earlier_id(path):
        return True
    is_scratch_file = Action.REMOVE in actions  # The plan removes a file that it has yet to make.
    return not is_scratch_file and not facts.files.is_ignored(path)


def _loose_name(path: str) -> tuple[str, bool]:
    """Return what `src/Cart.js` and `lib/cart.ts` have in common: the stem, and whether the file is a test."""
    *folders, name = path.lower().split("/")
    stem = name.partition(".")[0] or name
    if folders and stem in SHAPES["common_names"]:  # A name such as index.ts tells nothing without its folder.
        stem = f"{folders[-1]}/{stem}"
    return stem, is_test(path)


def _is_within(path: str, file_or_folder: str) -> bool:
    return f"{path}/".startswith(f"{file_or_folder}/")


def _ticked_edits(plan: ProjectPlan) -> set[str]:
    """Return the files that the newly ticked tasks say they edit."""
    files: set[str] = set()
    for task in plan.new_ticks:
        for claim in plan.claims_of(task):
            if changes_the_file(plan.cue_of(claim)) and is_to_be_written(plan, claim):
                files.update(plan.resolver.meanings(claim))
    return files

"""Sets a branch beside the plans that it works on."""

import posixpath
import re
from collections.abc import Iterator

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

_LEAST_OVERLAP = 0.25
_WORK = (Role.CREATE, Role.WRITE, Role.EDIT, Role.REMOVE)
_NO_FORK_POINT = "This clone lacks the commit where the branch began, so the other side's changes count as its own."
_LONGEST_QUOTE = 300
_LOCK = r"[.-]lock(b|\.json|\.yaml)?$|(^|/)(go\.sum|npm-shrinkwrap\.json)$"


class Branch:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._change = workspace.change
        is_planning = re.compile(f"{LEAK_PATTERN}|{SPEC_PATTERN}").search
        self._work = {path for path in self._change.differences if not is_planning(path)}
        self._named: set[str] = set()
        self._allowed: set[str] = set()  # what any of those plans may write
        self._shown: list[BranchWork] = []

    def changes(self, name: str) -> bool:
        return nfc(name) in self._change.differences

    def rows_of(self, documents: list[ProjectPlan], history: History) -> list[PlanStatus]:
        """Return the feature's row, or none if the branch does not work on it."""
        if not (relation := self._relation(documents)):
            return []
        row = history.row_of(documents)
        changed = self._changed_files_named_in(documents)
        planned = _planned(documents)
        not_changed = planned - self._change.differences.keys() - self._made_elsewhere(planned)
        self._named |= changed | {nfc(each.name) for each in documents}
        # A branch that only tidies or archives a plan is not bound by it.
        is_bound = relation != "edits" or documents[0].new_ticks or planned & self._work
        row["branch"] = BranchWork(
            forbidden=self._forbidden_changes(documents) if is_bound else [],
            relation=relation,
            ticked=task_rows(documents[0], documents[0].new_ticks),
            changed=sorted(changed),
            not_changed=sorted(not_changed),
            ticked_but_untouched=sorted(_ticked_edits(documents[0]) & not_changed),
        )
        self._shown.append(row["branch"])
        self._allow(documents)
        return [row]

    @property
    def unnamed_files(self) -> list[str]:
        """Return the changed files that none of those plans names, less tests and lock files. A rename is one file."""
        moves = {old: new for old, new in self._change.moves.items() if new}
        named = self._named | {new for old, new in moves.items() if old in self._named}
        unnamed = self._work - named - moves.keys()
        return sorted(path for path in unnamed if not is_test(path) and not re.search(_LOCK, path))

    @property
    def notes(self) -> list[str]:
        return [] if self._change.fork_point else [_NO_FORK_POINT]

    def _made_elsewhere(self, planned: set[str]) -> set[str]:
        """Return the absent files that the branch made after all, in another folder or with another ending."""
        added = {_likeness(path) for path in self._work - planned if self._change.earlier_id(path) is None}
        absent = (path for path in planned if not self._workspace.snapshot.has_file(path))
        return {path for path in absent if _likeness(path) in added}

    def _forbidden_changes(self, documents: list[ProjectPlan]) -> list[ForbiddenChange]:
        found: dict[str, ForbiddenChange] = {}
        mentions = list(_mentions(documents))
        for place, document, claim in mentions:
            paths = [path for path in self._work if _is_within(path, place)] if is_forbidden(document, claim) else []
            if paths and not any(
                _is_within(path, place) and may_be_written(plan, each) for path, plan, each in mentions
            ):
                line = document.source.position(claim.start)[0]
                text = document.source.text[slice(*document.source.line_span(line))].strip().removeprefix("- ")
                file = self._workspace.shown(document.name)
                for path in paths:
                    found.setdefault(path, ForbiddenChange(path=path, file=file, line=line, text=text[:_LONGEST_QUOTE]))
        return [found[path] for path in sorted(found)]

    def _allow(self, documents: list[ProjectPlan]) -> None:
        """What one plan of the branch forbids, another may ask for, whichever is read first."""
        self._allowed |= {path for path, document, claim in _mentions(documents) if may_be_written(document, claim)}
        for work in self._shown:
            work["forbidden"] = [each for each in work["forbidden"] if each["path"] not in self._allowed]

    def _relation(self, documents: list[ProjectPlan]) -> str | None:
        if all(self._change.earlier_id(each.name) is None for each in documents):
            return "adds"
        if any(self.changes(each.name) for each in documents):
            return "edits"
        if any(self._workspace.was_named(each.name) for each in documents):
            return "named"
        return "overlaps" if self._overlaps(documents) else None

    def _overlaps(self, documents: list[ProjectPlan]) -> bool:
        """A plan that was over before the branch began shares files with it only by chance."""
        plan = documents[0]
        if why_finished(plan) or self._work.isdisjoint(_files_of_work(plan)):
            return False
        planned = _planned(documents)
        shared = len(planned & self._work)
        if not shared or shared < _LEAST_OVERLAP * (len(planned) + len(self._work) - shared):
            return False
        return state_of(plan, holds=lambda path: self._change.earlier_id(path) is not None).stage is not Stage.BUILT

    def _changed_files_named_in(self, documents: list[ProjectPlan]) -> set[str]:
        """Any mention will do here, and a plan often gives only a file's last name."""
        words = {word.rstrip(".") for each in documents for word in re.findall(r"[\w./-]+", each.source.text)}
        words |= {each.path for each in current_state(documents[0]).files}
        names = set(map(posixpath.basename, words))
        return {
            path
            for path in self._work
            if path in words or (posixpath.basename(path) in names and self._is_unique(path))
        }

    def _is_unique(self, path: str) -> bool:
        return len(self._workspace.snapshot.by_name.get(posixpath.basename(path), ())) <= 1


def _mentions(documents: list[ProjectPlan]) -> Iterator[tuple[str, ProjectPlan, PathClaim]]:
    """Yield each claim with the path that it means, unless it could mean several."""
    for document in documents:
        for named in paths_of(document):
            for claim in named.claims:
                if len(meanings := document.resolver.meanings(claim) or [named.place.path]) == 1:
                    yield meanings[0], document, claim


def _files_of_work(plan: ProjectPlan) -> set[str]:
    return {each.path for each in current_state(plan).files if each.role in _WORK}


def _planned(documents: list[ProjectPlan]) -> set[str]:
    """Return the files that a step is to make, edit or remove. Git shows no change to a scratch or ignored file."""
    files, facts = _files_of_work(documents[0]), documents[0].facts
    actions: dict[str, set[Action]] = {}
    for path, document, claim in _mentions(documents):
        if path in files and is_to_be_written(document, claim):
            actions.setdefault(path, set()).add(document.cue_of(claim).action)
    return {
        path
        for path, each in actions.items()
        if facts.snapshot.has_file(path)
        or facts.change.earlier_id(path)
        or not (Action.REMOVE in each or facts.files.is_ignored(path))
    }


def _likeness(path: str) -> tuple[str, bool]:
    """Return what two spellings of one file share. A name such as index.ts tells nothing without its folder."""
    *folders, name = path.lower().split("/")
    stem = name.partition(".")[0] or name
    return "/".join([*folders[-1:], stem]) if stem in SHAPES["common_names"] else stem, is_test(path)


def _is_within(path: str, file_or_folder: str) -> bool:
    return f"{path}/".startswith(f"{file_or_folder}/")


def _ticked_edits(plan: ProjectPlan) -> set[str]:
    """Return the files that the newly ticked tasks say they edit."""
    claims = (claim for task in plan.new_ticks for claim in plan.claims_of(task))
    edits = (claim for claim in claims if changes_the_file(plan.cue_of(claim)) and is_to_be_written(plan, claim))
    return {path for claim in edits for path in plan.resolver.meanings(claim)}

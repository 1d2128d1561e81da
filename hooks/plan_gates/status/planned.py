"""Lists the files that a feature's documents ask to have changed. The main plan is always the first document."""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.plan.intent.orders import is_to_be_written
from plan_gates.project.files import Role
from plan_gates.project.paths import paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import current_state

_ROLES_OF_WORK = (Role.CREATE, Role.WRITE, Role.EDIT, Role.REMOVE)


class PathMention(NamedTuple):
    """A claim in one of the documents, with the path that it means."""

    path: str
    document: ProjectPlan
    claim: PathClaim


def path_mentions(documents: list[ProjectPlan]) -> Iterator[PathMention]:
    """Yield each claim with the path that it means, unless it could mean several."""
    for document in documents:
        for named in paths_of(document):
            for claim in named.claims:
                meanings = document.resolver.meanings(claim) or [named.place.path]
                if len(meanings) == 1:
                    yield PathMention(meanings[0], document, claim)


def possibly_planned_files(plan: ProjectPlan) -> set[str]:
    """Return the files that the plan's state lists as made, edited or removed. `planned_files` narrows them down."""
    return {each.path for each in current_state(plan).files if each.role in _ROLES_OF_WORK}


def planned_files(documents: list[ProjectPlan]) -> set[str]:
    """Return the files that a step is to make, edit or remove, and whose change git could show."""
    plan = documents[0]
    files = possibly_planned_files(plan)
    actions: dict[str, set[Action]] = {}
    for path, document, claim in path_mentions(documents):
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


def ticked_edits(plan: ProjectPlan) -> set[str]:
    """Return the files that the newly ticked tasks say they edit."""
    files: set[str] = set()
    for task in plan.new_ticks:
        for claim in plan.claims_of(task):
            if changes_the_file(plan.cue_of(claim)) and is_to_be_written(plan, claim):
                files.update(plan.resolver.meanings(claim))
    return files

"""A plan's files, with what is to happen to each."""

from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.facts.presence import Presence
from plan_gates.plan.cue import Action

if TYPE_CHECKING:
    from plan_gates.project.plan import ProjectPlan


class Role(Enum):
    CREATED = "create"
    NEEDED = "need"
    OTHER = "name"


class PlannedFile(NamedTuple):
    path: str
    role: Role
    is_there: bool  # before this commit, or in it


def planned_files(plan: "ProjectPlan") -> list[PlannedFile]:
    """A bare name that is absent may be any project's file, so it is left out."""
    files = []
    for path in plan.paths:
        place, shape = path.place, path.claims[0].shape
        is_placed = place.presence is not Presence.ABSENT or any("/" in claim.full_path for claim in path.claims)
        if shape.is_file and not shape.doubt and is_placed:
            is_there = place.presence in (Presence.TRACKED, Presence.REMOVED)
            files.append(PlannedFile(place.path, _role(path.actions), is_there))
    return files


def _role(actions: set[Action]) -> Role:
    if Action.CREATE in actions:
        return Role.CREATED
    return Role.NEEDED if Action.USE in actions and actions <= {Action.USE, Action.MENTION} else Role.OTHER

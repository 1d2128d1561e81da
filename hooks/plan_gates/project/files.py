"""A plan's files, with what is to happen to each."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from plan_gates.core.locations import is_outside
from plan_gates.facts.presence import Presence
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.project.paths import NamedPath, paths_of
from plan_gates.project.plan import ProjectPlan, once_per_plan


class Role(Enum):
    """What is to happen to a file."""

    CREATE = "create"
    WRITE = "write"  # it may be new, as a file in GSD's `files_modified` may
    EDIT = "edit"
    READ = "read"
    REMOVE = "remove"
    MENTION = "mention"


class PlannedFile(NamedTuple):
    path: str
    role: Role


@once_per_plan
def planned_files(plan: ProjectPlan) -> list[PlannedFile]:
    """Return the files that are surely this repository's. A short name counts only if it can mean just one."""
    roles: dict[str, Role] = {}
    for named in paths_of(plan):
        shape = named.claims[0].shape
        if not shape.is_file or shape.doubt:
            continue
        path = _path_of(named)
        if path and named.actions != {Action.ILLUSTRATE}:
            roles[path] = strongest([_role(named), roles.get(path, Role.MENTION)])
    return [PlannedFile(path, role) for path, role in roles.items()]


def strongest(roles: Iterable[Role]) -> Role:
    """Return the role that tells most, of several that one file has."""
    order = (Role.CREATE, Role.REMOVE, Role.EDIT, Role.WRITE, Role.READ, Role.MENTION)
    return min(roles, key=order.index)


def _path_of(named: NamedPath) -> str | None:
    """Return the one file of this repository that is meant, or None if that is not sure."""
    claim, place = named.claims[0], named.place
    if place.presence in (Presence.TRACKED, Presence.REMOVED):
        return place.path
    is_a_bare_name = not any("/" in each.full_path for each in named.claims)
    follows_a_cd_to_outside = claim.base is None
    if is_a_bare_name or is_outside(place.path) or follows_a_cd_to_outside:
        return None
    if tails := named.plan.resolver.by_tail(claim):
        return tails[0] if len(tails) == 1 else None
    if place.anchored:
        return place.path
    is_relative = not claim.shape.written.startswith("/")
    if is_relative and Action.CREATE in named.actions:  # The plan creates the top folder along with the file.
        return place.path
    return None


def _role(named: NamedPath) -> Role:
    """Return the strongest role that the path's claims give it. "Do not modify `a.py`" does not count as an edit."""
    # Imported late, since compiling that module's patterns would add a thirtieth to the time of every commit.
    from plan_gates.plan.intent.orders import may_be_written

    by_action = {
        Action.CREATE: Role.CREATE,
        Action.WRITE: Role.WRITE,
        Action.LIST: Role.WRITE,
        Action.REMOVE: Role.REMOVE,
        Action.USE: Role.READ,
    }

    def role_in(claim: PathClaim) -> Role:
        cue = named.plan.cue_of(claim)
        if changes_the_file(cue) and may_be_written(named.plan, claim):
            return Role.EDIT  # Editing and reading are both the action USE, so the table cannot tell them apart.
        return by_action.get(cue.action, Role.MENTION)

    return strongest(map(role_in, named.claims))

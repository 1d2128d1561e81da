"""The paths that a plan names, each with every mention of it."""

from collections.abc import Iterable

from plan_gates.facts.presence import Presence
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
from plan_gates.project.places import Place
from plan_gates.project.plan import ProjectPlan, once_per_plan


class NamedPath:
    """One path, with all the claims of a plan that lead to it."""

    def __init__(self, plan: ProjectPlan, claims: list[PathClaim], places: list[Place]) -> None:
        self.plan = plan
        self.claims = claims
        self.places = places  # where each claim led

    @property
    def place(self) -> Place:
        return self.places[0]

    @property
    def actions(self) -> set[Action]:
        return {self.plan.cue_of(claim).action for claim in self.claims}

    def as_removed(self) -> "NamedPath | None":
        """Return the path placed at the removed file that it is short for, as `cart.py` may be for src/cart.py.

        Return None unless exactly one of the paths that this commit takes away ends in it.
        """
        facts, tail = self.plan.facts, f"/{self.claims[0].shape.path}"
        olds = [old for old in facts.change.moves_with_folders if old.endswith(tail) and not facts.snapshot.holds(old)]
        if len(olds) != 1:
            return None
        place = Place(olds[0], olds[0].removesuffix(tail), Presence.REMOVED)
        return NamedPath(self.plan, self.claims, [place] * len(self.claims))


def named_paths(plan: ProjectPlan, claims: Iterable[PathClaim]) -> list[NamedPath]:
    """Groups the claims by where they lead, less the paths that the settings ignore."""
    ignored = plan.workspace.config.ignored_paths
    by_path: dict[str, NamedPath] = {}
    for claim in map(plan.resolver.from_the_root, claims):
        place = plan.resolver.resolve(claim)
        if not (ignored.patterns and (place.path in ignored or claim.shape.path in ignored)):
            named = by_path.setdefault(place.path, NamedPath(plan, [], []))
            named.claims.append(claim)
            named.places.append(place)
    return list(by_path.values())


@once_per_plan
def paths_of(plan: ProjectPlan) -> list[NamedPath]:
    return named_paths(plan, plan.claims)

"""What the claims rules ask of the repository during one run. A plan with no claim loads none of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.locations import nfc
from plan_gates.facts.places import Resolver
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import Context
from plan_gates.plan.claim import Claim
from plan_gates.plan.plan import Plan

if TYPE_CHECKING:
    from plan_gates.facts.contents import Contents
    from plan_gates.facts.scripts import Scripts
    from plan_gates.facts.symbols import Symbols

_MAX_NAMESAKES = 20


class Inquiry:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.wanted: dict[str, tuple[str, ...]] = {}  # each plan's symbols, until the one search has run
        self._scripts: dict[str, Scripts] = {}

    @cached_property
    def contents(self) -> "Contents":
        from plan_gates.facts.contents import Contents

        return Contents(self.context.workspace)

    @cached_property
    def symbols(self) -> "Symbols":
        from plan_gates.facts.symbols import Symbols

        return Symbols(self.contents)

    def scripts(self, runner: str) -> "Scripts":
        from plan_gates.facts.scripts import KINDS, Scripts

        kind = KINDS[runner]
        if kind.noun not in self._scripts:
            self._scripts[kind.noun] = Scripts(self.contents, kind)
        return self._scripts[kind.noun]

    def documents_of(self, plan: Plan) -> list[str]:
        """The plan and its siblings."""
        return [nfc(plan.name), *self.context.facts.siblings_for(plan).of(nfc(plan.name))]

    def siblings_naming(self, plan: Plan, names: Iterable[str]) -> Iterator[Plan]:
        """Only a sibling that has one of the names is worth parsing."""
        from plan_gates.facts.needles import Needles

        siblings = self.context.facts.siblings_for(plan)
        needles = Needles(name.lower().replace(".", ":").partition(":")[0].encode() for name in names)
        for name in siblings.of(nfc(plan.name)):
            if needles.found_in(siblings.content(name)) and (sibling := siblings.plan(name)):
                yield sibling

    def earlier_text(self, plan: Plan) -> str | None:
        """The plan before this commit: empty if it is new, and None if a partial clone lacks it."""
        from plan_gates.facts.contents import text_of

        if self.contents.is_unchanged(plan.name, plan.source.to_bytes()):
            return plan.source.text
        data = self.contents.before(plan.name)
        return None if data is None else text_of(data) or ""

    def is_on_a_new_line(self, plan: Plan) -> Callable[[int], bool]:
        """A test for offsets. A plan that has not changed at all is being checked on purpose, so all of it counts."""
        earlier, source = self.earlier_text(plan), plan.source
        if earlier is None:
            return lambda offset: False
        old = set() if earlier == source.text else {line.strip() for line in earlier.split("\n")}
        new = {number for number, line in enumerate(source.text.split("\n"), 1) if line.strip() not in old}
        return lambda offset: source.position(offset)[0] in new


def places_of(claim: Claim, resolver: Resolver) -> list[str]:
    """The files or folders that a path may mean, in this commit or the one before."""
    place = resolver.resolve(claim)
    if place.presence in (Presence.TRACKED, Presence.REMOVED):
        return [place.path]
    return [] if claim.shape.doubt else resolver.by_tail(claim)[:_MAX_NAMESAKES]

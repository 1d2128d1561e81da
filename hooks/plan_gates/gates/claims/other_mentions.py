"""What a file says of a name, apart from using it."""

import re
from collections.abc import Container, Iterator

from plan_gates.documents.markdown import Block
from plan_gates.plan.intent.names import Names
from plan_gates.plan.plan import Plan


class OtherMentions(Names):
    """Passes over the uses at the given offsets, since a line of an import list looks like a definition."""

    def __init__(self, plan: Plan, uses: Container[int]) -> None:
        super().__init__(plan)
        self._uses = uses

    def _places_of(self, name: str) -> Iterator[tuple[int, Block]]:
        """Code comes first, so that a definition counts wherever it stands."""
        places = [(start, block) for start, block in super()._places_of(name) if start not in self._uses]
        return iter(sorted(places, key=lambda place: place[1].kind != "code"))

    def makes(self, name: str) -> bool:
        return any(self._is_exported(name, start) for start, _ in self._places_of(name)) or super().makes(name)

    def _is_exported(self, name: str, start: int) -> bool:
        """By `export`, or as a commented member of an enumeration. A stray fence may have made prose of either."""
        before = self._text[max(start - 200, 0) : start].rpartition("\n")[2].lstrip("+ \t")
        if not before:
            return bool(re.compile(r",?[ \t]*//").match(self._text, start + len(name)))
        return bool(re.fullmatch(r"(?:export (?:\w+ )*|module\.exports = )(?:\{[^}]*)?", before))

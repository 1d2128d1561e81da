"""The texts that one plan's quotations are compared with, all without white space."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from plan_gates.core.locations import nfc
from plan_gates.facts.contents import text_of
from plan_gates.plan.extract.quotes import Quote, places_named_above, squeezed
from plan_gates.project.plan import ProjectPlan

_MAX_CANDIDATES = 32


class QuotedFiles:
    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self.now = lru_cache(_MAX_CANDIDATES)(partial(_squeezed_file, plan.facts.contents.now))
        self._before = lru_cache(_MAX_CANDIDATES)(partial(_squeezed_file, plan.facts.contents.before))
        self._above = ""  # the plan, as far as `_reached`
        self._reached = 0

    def candidates(self, quote: Quote) -> list[str]:
        """The files that the quote may come from, the last one named first."""
        for claims in places_named_above(self._plan, quote):
            places = (path for claim in reversed(claims) for path in self._plan.resolver.meanings(claim))
            if paths := list(filter(self._is_a_file, dict.fromkeys(places))):
                return paths[:_MAX_CANDIDATES]
        return []

    def _is_a_file(self, path: str) -> bool:
        facts = self._plan.facts
        return path != nfc(self._plan.name) and (facts.snapshot.has_file(path) or path in facts.change.differences)

    def hold(self, quote: Quote, paths: list[str]) -> bool:
        """Whether one file has every line, in this commit or the one before."""
        lines = list(map(squeezed, quote.old))
        texts = (read(path) for read in (self.now, self._before) for path in paths)
        return any(text and all(line in text for line in lines) for text in texts)

    def first_unreadable(self, paths: list[str]) -> str | None:
        if self._earlier_plan is None:
            return "the plan's last version"
        return next((path for path in paths if self.now(path) is None or self._before(path) is None), None)

    @cached_property
    def _earlier_plan(self) -> str | None:
        return squeezed(self._plan.earlier.source.text) if self._plan.earlier else None

    def was_quoted_before(self, quote: Quote) -> bool:
        """Whether the plan had this block before. The change that it describes may well have been made by now."""
        return squeezed(self._plan.document.text_of(quote.block)) in (self._earlier_plan or "")

    def is_written_earlier(self, line: str, quote: Quote) -> bool:
        """Quotes must be asked about in their order."""
        self._above += squeezed(self._plan.source.text[self._reached : quote.start])
        self._reached = quote.start
        return squeezed(line) in self._above


def _squeezed_file(read: Callable[[str], bytes | None], path: str) -> str | None:
    text = text_of(read(path))
    return None if text is None else squeezed(text)

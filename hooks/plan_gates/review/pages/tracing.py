"""Follows each character of a plan through the edits, so that the pages can mark exactly what was changed.

Every character has an origin, which is its offset in the plan as it was graded. So the "Deploy" of one step is never
taken for the "Deploy" of another, however alike the two steps are.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.review.masking import Masks

_LINE = r".+"
_WORD_OR_SIGN = r"\w+|\S"  # "Go on!" has "Go", "on" and "!".
_MAX_COMPARED = 4000  # lines or words of one edit; comparing is quadratic, so a longer edit is marked whole


class Origin(NamedTuple):
    offset: int  # in the plan as it was graded; for a new character, the end of the text that it replaced
    is_new: bool = False


class TracedText(NamedTuple):
    """One version of the plan, with the origin of each character."""

    source: Source
    origins: list[Origin]  # one for each character, and one more for the end of the text

    @classmethod
    def as_graded(cls, source: Source) -> "TracedText":
        return cls(source, [Origin(offset) for offset in range(len(source.text) + 1)])

    def edited(self, edits: Sequence[Edit]) -> "TracedText":
        """Return the text with the edits made. They must be in order, and must not overlap."""
        return self._replaced(edits, self._origins_of_replacement)

    def masked(self, masks: Masks) -> "TracedText":
        """Return the text with its leaks masked. A mask takes the origin of what it hides, so it is no change."""
        return self._replaced(masks.edits_for(self.source), lambda mask: [self.origins[mask.start]] * len(mask.text))

    def _replaced(self, edits: Sequence[Edit], origins_of: Callable[[Edit], list[Origin]]) -> "TracedText":
        origins: list[Origin] = []
        copied_to = 0
        for edit in edits:
            origins += self.origins[copied_to : edit.start]
            origins += origins_of(edit)
            copied_to = edit.end
        origins += self.origins[copied_to:]
        return TracedText(self.source.edited(edits), origins)

    def _origins_of_replacement(self, edit: Edit) -> list[Origin]:
        """Return the origins of the edit's text. Reviewers quote more than they change, and that part is not new."""
        quote = self.source.text[edit.start : edit.end]
        origins: list[Origin] = []
        for stretch in _stretches(quote, edit.text):
            old_start, old_end = edit.start + stretch.old.start, edit.start + stretch.old.stop
            if stretch.is_repeated:
                origins += self.origins[old_start:old_end]
            else:
                origins += [Origin(self.origins[old_end].offset, is_new=True)] * len(stretch.new)
        return origins


class _Stretch(NamedTuple):
    """A part of an edit's quote, and the part of its replacement that stands for it."""

    old: range
    new: range
    is_repeated: bool


def _stretches(quote: str, replacement: str) -> Iterator[_Stretch]:
    """Cut one edit into stretches: first the whole lines that it repeats, and then the repeated words between them."""
    whole_edit = _Stretch(range(len(quote)), range(len(replacement)), is_repeated=False)
    for stretch in _cut(whole_edit, _LINE, quote, replacement):
        if stretch.is_repeated:
            yield stretch
        else:
            yield from _cut(stretch, _WORD_OR_SIGN, quote, replacement)


def _cut(stretch: _Stretch, unit: str, quote: str, replacement: str) -> Iterator[_Stretch]:
    """Yield the stretch in parts: each repeated unit, and what lies between. `unit` matches a line or a word."""
    old = list(re.compile(unit).finditer(quote, stretch.old.start, stretch.old.stop))
    new = list(re.compile(unit).finditer(replacement, stretch.new.start, stretch.new.stop))
    if max(len(old), len(new)) > _MAX_COMPARED:
        yield stretch
        return
    old_from, new_from = stretch.old.start, stretch.new.start
    for old_index, new_index in equal_pairs([found[0] for found in old], [found[0] for found in new]):
        old_unit, new_unit = range(*old[old_index].span()), range(*new[new_index].span())
        yield _Stretch(range(old_from, old_unit.start), range(new_from, new_unit.start), is_repeated=False)
        yield _Stretch(old_unit, new_unit, is_repeated=True)
        old_from, new_from = old_unit.stop, new_unit.stop
    yield _Stretch(range(old_from, stretch.old.stop), range(new_from, stretch.new.stop), is_repeated=False)


def equal_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Yield the old and the new index of each item that both sequences have, in order."""
    for old_start, new_start, size in SequenceMatcher(None, old, new).get_matching_blocks():
        for step in range(size):
            yield old_start + step, new_start + step

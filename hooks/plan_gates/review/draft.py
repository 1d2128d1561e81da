"""Keeps the edits that a review has made to a plan so far.

An edit is a start, an end and the text that replaces what lies between them. Its offsets always count in the unedited
plan, however many edits came before it.
"""

from bisect import bisect_left, bisect_right, insort

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout, growth


class Draft:
    """A plan and its edits, of which no two overlap."""

    def __init__(self, unedited: Source) -> None:
        self.unedited = unedited
        self.edits: list[Edit] = []  # in the order of the text
        self.authors: dict[Edit, str] = {}
        self._last_parsed: Layout | None = None

    def edited(self) -> Source:
        return self.unedited.edited(self.edits)

    def add(self, edit: Edit, author: str) -> None:
        insort(self.edits, edit)
        self.authors[edit] = author

    def has_room_for(self, edit: Edit) -> bool:
        """Return whether the edit overlaps none that was made."""
        position = bisect_right(self.edits, edit)
        neighbours = self.edits[max(position - 1, 0) : position + 1]
        return not any(other.start < edit.end and edit.start < other.end for other in neighbours)

    def set_apart(self, edit: Edit, current: Source) -> Edit | None:
        """Return the edit in a form that leaves the Markdown around it as it was, or None if there is no such form.

        `current` is the result of `edited()`. A replacement that ends in a list's item would swallow the next line
        of text, so it is tried as it is, then with one more line end, and then with two.
        """
        before = self._parsed(current)
        earlier_edits = self.edits[: bisect_left(self.edits, edit)]
        shift = sum(map(growth, earlier_edits))  # how far those edits moved this one
        for line_ends in ("", "\n", "\n\n"):
            trial = Edit(edit.start + shift, edit.end + shift, edit.text + line_ends)
            after = Layout(current.edited([trial]))
            if before.is_kept_in(after, [trial]):
                self._last_parsed = after  # If the caller adds this edit, the next call need not parse the plan again.
                return edit._replace(text=trial.text)
        return None

    def _parsed(self, plan: Source) -> Layout:
        """Return the plan's Markdown structure, which is reused if the same text was parsed last."""
        if self._last_parsed is None or self._last_parsed.text != plan.text:
            self._last_parsed = Layout(plan)
        return self._last_parsed

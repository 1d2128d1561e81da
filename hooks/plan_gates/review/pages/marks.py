"""Marks the words that a review added to the plan, and those that it deleted.

Marks go on after parsing, since in the source they could break the Markdown around them. A marked token gets its HTML
as `meta["marked"]`, such as `retry <del>forever</del><ins>twice</ins>`.

A word that no edit changed is in both the old plan and the new, with one origin. Each of the two is the other's twin.
A block is a paragraph, a heading, a code block or a table's cell. The `row` of a cell is all the cells of its table
row. Any other block is a row by itself, and stands in column 0.
"""

from itertools import groupby
from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup, escape

from plan_gates.review.pages.plan_words import TextBlock, Word
from plan_gates.review.pages.tracing import equal_pairs


class _Place(NamedTuple):
    """A place in the new plan: just before one word of a block, or else at the block's end."""

    block: TextBlock
    words_before: int


def mark_words(old: list[TextBlock], new: list[TextBlock]) -> None:
    """Give each kept word its twin, and mark the others.

    Words that went from a row are shown in the new row. A row that went whole is marked in its own tokens, and
    deleted_blocks.py then puts it among the new ones.
    """
    _pair_twins(old, new)
    for block in old:
        row_kept_a_word = _first_twin(block.row) is not None
        if row_kept_a_word:
            _hand_over_deleted_words(block)
        else:
            _mark_block(block, "del")
    for block in new:
        _mark_block(block, "ins")
        if block.deleted_at_end:
            _show_deleted_at_end(block)


def _pair_twins(old: list[TextBlock], new: list[TextBlock]) -> None:
    old_words = [word for block in old for word in block.words]
    new_words = [word for block in new for word in block.words]
    pairs = equal_pairs([word.identity for word in old_words], [word.identity for word in new_words])
    for old_index, new_index in pairs:
        old_word, new_word = old_words[old_index], new_words[new_index]
        if _may_be_twins(old_word.block, new_word.block):
            old_word.twin, new_word.twin = new_word, old_word


def _may_be_twins(old: TextBlock, new: TextBlock) -> bool:
    """Return whether equal words of the two blocks count as kept. Between two blocks outside tables, they do."""
    if len(new.row) < len(old.row):  # The lost cell has no column to be shown in, so the whole row is struck out.
        return False
    if len(new.row) > len(old.row):  # A new column has pushed the others aside.
        return True
    return new.column == old.column


def _first_twin(blocks: list[TextBlock]) -> Word | None:
    """Return the twin of the first word that the blocks kept, or None if they kept none."""
    return next((word.twin for block in blocks for word in block.words if word.twin), None)


def _hand_over_deleted_words(old: TextBlock) -> None:
    """Have the new plan show each word that the old block lost, just after the last kept word before it."""
    place = _place_of_start(old)
    for is_kept, run in groupby(old.words, key=lambda word: word.twin is not None):
        words = list(run)
        if is_kept:
            place = _place_after_twin(words[-1])
        else:
            _show_at(place, words)


def _place_of_start(old: TextBlock) -> _Place:
    """Return where the old block starts in the new plan. Its row must have kept a word."""
    if twin := _first_twin([old]):
        words = twin.block.words
        index = words.index(twin)
        while index > 0 and words[index - 1].twin is None:  # What was deleted is shown ahead of what was added.
            index -= 1
        return _Place(twin.block, index)
    neighbour = _first_twin(old.row)  # This cell kept no word, so it goes by another cell of its row.
    assert neighbour
    return _Place(neighbour.block.row[old.column], 0)


def _place_after_twin(kept: Word) -> _Place:
    twin = kept.twin
    assert twin
    return _Place(twin.block, twin.block.words.index(twin) + 1)


def _show_at(place: _Place, deleted: list[Word]) -> None:
    """Give the deleted words to the new word at the place, or else to the end of its block."""
    block = place.block
    if place.words_before < len(block.words):
        block.words[place.words_before].deleted_before += deleted
    else:
        block.deleted_at_end += deleted


def _mark_block(block: TextBlock, tag: str) -> None:
    """Mark the block's tokens. `tag` is for the words that have no twin: "ins" in the new plan, "del" in the old."""
    for run in _runs(block.words):
        first = run[0]
        text = "".join(word.text for word in run)
        html = _tagged("del", _plain_text(first.deleted_before))
        if first.twin is None:
            html += _tagged(tag, text)
        elif first.token.type not in ("link_close", "image"):  # A link's target is spelt out only if it has changed.
            html += escape(text)
        _add(first.token, html)


def _runs(words: list[Word]) -> list[list[Word]]:
    """Group the words that can share one mark."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _continues(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _continues(previous: Word, word: Word) -> bool:
    if word.deleted_before or word.token is not previous.token:
        return False
    return bool(word.twin) == bool(previous.twin)


def _show_deleted_at_end(block: TextBlock) -> None:
    """Show the deleted words after the block's last word, and so ahead of any note that follows that word."""
    html = _tagged("del", _plain_text(block.deleted_at_end))
    if block.is_code:
        _add(block.token, html)
        return
    children = block.token.children or []
    index = len(children)
    while index > 0 and _is_note_or_space(children[index - 1]):
        index -= 1
    block.set_children([*children[:index], Token("text", "", 0, meta={"marked": html}), *children[index:]])


def _is_note_or_space(token: Token) -> bool:
    return token.type == "note" or (token.type == "text" and token.content.isspace())


def _add(token: Token, html: Markup) -> None:
    token.meta["marked"] = token.meta.get("marked", Markup()) + html


def _tagged(tag: str, text: str) -> Markup:
    """Return the text in the tag, with its trailing spaces outside."""
    words = text.rstrip()
    if not words:
        return escape(text)
    return Markup(f"<{tag}>%s</{tag}>%s") % (words, text.removeprefix(words))


def _plain_text(words: list[Word]) -> str:
    """Return the words as text. Tokens are set apart by a space, since a line may have ended between them."""
    by_token = groupby(words, key=lambda word: id(word.token))
    return " ".join("".join(word.text for word in run) for _, run in by_token)

"""Marks the words that a review added to the plan, and those that it deleted.

Marks go on after parsing, since in the source they could break the Markdown around them. A marked token gets its HTML
as `meta["marked"]`, such as `retry <del>forever</del><ins>twice</ins>`.

A word that no edit changed is in both the old plan and the new, with one origin. Each of the two is the other's twin.
"""

from itertools import groupby

from markdown_it.token import Token
from markupsafe import Markup, escape

from plan_gates.review.pages.plan_words import TextBlock, Word
from plan_gates.review.pages.tracing import equal_pairs


def mark_words(old: list[TextBlock], new: list[TextBlock]) -> None:
    """Give each kept word its twin, and mark the others.

    Words that went from a block are shown in the new block. A block that went whole is marked in its own tokens, and
    deleted_blocks.py then puts it among the new ones.
    """
    _pair_twins(old, new)
    for block in old:
        is_partly_kept = _first_twin(block.row) is not None
        if is_partly_kept:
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
        if _keeps_its_column(old_word.block, new_word.block):
            old_word.twin, new_word.twin = new_word, old_word


def _keeps_its_column(old: TextBlock, new: TextBlock) -> bool:
    """Return whether a word counts as kept when it goes from the old block to the new. Outside tables, it does."""
    if len(new.row) < len(old.row):  # The lost cell has no column to be shown in, so the whole row is struck out.
        return False
    if len(new.row) > len(old.row):  # A new column has pushed the others aside.
        return True
    return new.column == old.column


def _first_twin(blocks: list[TextBlock]) -> Word | None:
    """Return the twin of the first word that the blocks kept, or None if they kept none."""
    return next((word.twin for block in blocks for word in block.words if word.twin), None)


def _hand_over_deleted_words(old: TextBlock) -> None:
    """Give each run of deleted words to the new word that follows its place, or else to the end of the new block."""
    block, index = _place_of_start(old)  # the place in the new plan that has been reached
    for _, run in groupby(old.words, key=lambda word: word.twin is None):
        words = list(run)
        if twin := words[-1].twin:  # These words were kept, so the place moves past them.
            block, index = twin.block, twin.block.words.index(twin) + 1
        elif index < len(block.words):
            block.words[index].deleted_before += words
        else:
            block.deleted_at_end += words


def _place_of_start(old: TextBlock) -> tuple[TextBlock, int]:
    """Return the new block in which the old one starts, and the index of the word there. Its row must have a twin."""
    if twin := _first_twin([old]):
        words = twin.block.words
        index = words.index(twin)
        while index > 0 and words[index - 1].twin is None:  # What was deleted is shown ahead of what was added.
            index -= 1
        return twin.block, index
    neighbour = _first_twin(old.row)  # This cell kept no word, so it goes by another cell of its row.
    assert neighbour
    return neighbour.block.row[old.column], 0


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

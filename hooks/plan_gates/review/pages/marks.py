"""Marks what was added and what was deleted in the parsed improved plan.

Marks go on after parsing, since in the source they could break the Markdown around them.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup, escape

from plan_gates.review.pages.changes import MAX_WORDS
from plan_gates.review.pages.direction import direction

_WORD = r"(?:\w+|\S)\s*|\s+"
_MAX_CANDIDATES = 20
_WRAPPERS = {
    "list_item_open": ('<li class="deleted">', "</li>"),
    **dict.fromkeys(("tr_open", "tbody_open"), ('<tr><td colspan="100">', "</td></tr>")),
}


class _PlanWord(NamedTuple):
    token: Token
    text: str  # This includes the spaces that follow it.
    key: str  # Two words are the same if their keys are.


class _TextBlock(NamedTuple):
    """This is the text of a paragraph, a heading, a table's row or a code block."""

    first_token: int
    cells: list[list[_PlanWord]]  # Only a row has more than one.
    kind: Literal["text", "code", "header", "row"]

    @property
    def words(self) -> list[_PlanWord]:
        return [word for cell in self.cells for word in cell]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words)


def with_marks(old: list[Token], new: list[Token]) -> list[Token]:
    """Return the new tokens with the deleted blocks among them. A changed token gets its HTML as `meta["marked"]`."""
    before, after = _text_blocks(old), _text_blocks(new)
    deleted: dict[int, list[_TextBlock]] = {}
    matcher = SequenceMatcher(None, [block.keys for block in before], [block.keys for block in after])
    for step, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if step == "equal":
            continue
        position = new_start
        for block in before[old_start:old_end]:
            candidates = after[position : min(new_end, position + _MAX_CANDIDATES)]
            is_only_pair = old_end - old_start == new_end - new_start == 1
            skipped = 0 if is_only_pair else _most_alike(block, candidates)
            # A row that lost a cell has no column in which to show that cell's text.
            if skipped is None or len(candidates[skipped].cells) < len(block.cells):
                deleted.setdefault(position, []).append(block)
                continue
            for added in candidates[:skipped]:
                _mark_words([], added.words)
            _mark_block(block, candidates[skipped])
            position += skipped + 1
        for added in after[position:new_end]:
            _mark_words([], added.words)
    tokens = list(new)
    for position in sorted(deleted, reverse=True):
        _insert_deleted(tokens, deleted[position], after, position)
    return tokens


def _text_blocks(tokens: list[Token]) -> list[_TextBlock]:
    blocks: list[_TextBlock] = []
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            lines = [_PlanWord(token, line, line) for line in token.content.splitlines(True)]
            blocks.append(_TextBlock(index, [lines], "code"))
        elif token.type == "tr_open":
            blocks.append(_TextBlock(index, [], "header" if tokens[index - 1].type == "thead_open" else "row"))
        elif token.type == "inline" and tokens[index - 1].type in ("th_open", "td_open"):
            # An empty word ends the cell, and holds what was deleted there.
            end = Token("text", "", 0)
            token.children = [*(token.children or []), end]
            blocks[-1].cells.append([*_words(token.children), _PlanWord(end, "", "")])
        elif token.type == "inline":
            blocks.append(_TextBlock(index, [list(_words(token.children or []))], "text"))
    return [block for block in blocks if block.words]


def _words(tokens: Sequence[Token]) -> Iterator[_PlanWord]:
    """Yield the words of a line. A task's box counts as one, and so does the target of a link."""
    target = ""
    for token in tokens:
        if token.type in ("text", "code_inline"):
            yield from (_PlanWord(token, word, word.strip()) for word in re.findall(_WORD, token.content))
        elif token.type == "task_box":
            yield _PlanWord(token, token.content, token.content)
        elif token.type in ("link_open", "image"):
            target = f" ({unquote(str(token.attrs.get('href') or token.attrs.get('src') or ''))})"
        if token.type in ("link_close", "image"):
            yield _PlanWord(token, target, token.content + target)


def _most_alike(block: _TextBlock, candidates: Sequence[_TextBlock]) -> int | None:
    """Return the position of the candidate that the block became, or None if none shares half of its words."""

    def likeness(other: _TextBlock) -> float:
        ours, theirs = ({key for key in each.keys if re.search(r"\w", key)} for each in (block, other))
        return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)

    shares = list(map(likeness, candidates))
    return shares.index(max(shares)) if max(shares, default=0) >= 0.5 else None


def _mark_block(old: _TextBlock, new: _TextBlock) -> None:
    has_same_columns = len(old.cells) == len(new.cells)
    for before, after in zip(old.cells, new.cells, strict=True) if has_same_columns else [(old.words, new.words)]:
        _mark_words(before, after)


def _mark_words(old: list[_PlanWord], new: list[_PlanWord]) -> None:
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if max(len(old), len(new)) <= MAX_WORDS:
        steps = SequenceMatcher(None, [word.key for word in old], [word.key for word in new]).get_opcodes()
    for step, old_start, old_end, new_start, new_end in steps:
        if step != "equal" and old_start < old_end:
            # What went is shown in the token of the word that follows it, or else in the last one.
            _add(new[min(new_start, len(new) - 1)].token, _tagged("del", _joined(old[old_start:old_end])))
        for _, run in groupby(new[new_start:new_end], key=lambda word: id(word.token)):
            words = list(run)
            token, text = words[0].token, "".join(word.text for word in words)
            if step != "equal":
                _add(token, _tagged("ins", text))
            else:
                _add(token, escape("" if token.type in ("link_close", "image") else text))


def _add(token: Token, html: Markup) -> None:
    token.meta["marked"] = token.meta.get("marked", Markup()) + html


def _tagged(tag: str, text: str) -> Markup:
    words = text.rstrip()
    return Markup(f"<{tag}>%s</{tag}>%s") % (words, text[len(words) :]) if words else escape(text)


def _joined(words: Sequence[_PlanWord]) -> str:
    """Return the words as plain text, with a space where a line ended."""
    runs = ("".join(word.text for word in run) for _, run in groupby(words, key=lambda word: id(word.token)))
    return " ".join(filter(None, runs))


def _start_of_block(tokens: list[Token], index: int) -> int:
    """Return the position before the tokens that open the block, such as those of its list item."""
    while 0 < index < len(tokens) and tokens[index - 1].nesting == 1:
        index -= 1
    return index


def _insert_deleted(tokens: list[Token], gone: list[_TextBlock], kept: list[_TextBlock], position: int) -> None:
    """Show the blocks as deleted, before the kept block at that position."""
    previous = kept[position - 1] if position else None
    follows_a_row = previous and previous.kind in ("header", "row")
    rows = list(takewhile(lambda block: block.kind == "row", gone)) if follows_a_row else []
    if others := gone[len(rows) :]:
        index = _start_of_block(tokens, kept[position].first_token if position < len(kept) else len(tokens))
        gap = slice(previous.first_token if previous else 0, index)
        # In the Markdown, a deletion's tag stands below the block before it. Here the deleted text can bear it.
        tags = [token.copy(block=False) for token in tokens[gap] if token.meta.get("is_in_gap")]
        shown = _deleted_blocks(others, tags, tokens[index].type if index < len(tokens) else "")
        tokens[gap] = [*(token for token in tokens[gap] if not token.meta.get("is_in_gap")), *shown]
    if previous and rows:
        closing = "thead_close" if previous.kind == "header" else "tr_close"
        row_end = next(n for n in range(previous.first_token, len(tokens)) if tokens[n].type == closing)
        tokens.insert(row_end + 1, _html(Markup().join(map(_deleted_row, rows))))


def _deleted_blocks(blocks: list[_TextBlock], tags: list[Token], following: str) -> list[Token]:
    """Return tokens that show the blocks as deleted, in a form that may stand before a token of that type."""
    html = Markup()
    for is_table, run in groupby(blocks, key=lambda block: block.kind in ("header", "row")):
        if is_table:
            html += Markup("<table>%s</table>") % Markup().join(map(_deleted_row, run))
        else:
            html += Markup().join(map(_deleted_text, run))
    opening, closing = _WRAPPERS.get(following, ("", ""))
    last_end = "</p>" if blocks[-1].kind == "text" else ""
    return [_html(f"{opening}{html.removesuffix(last_end)} "), *tags, _html(last_end + closing)]


def _deleted_text(block: _TextBlock) -> Markup:
    text = _joined(block.words).strip("\n")
    if block.kind == "code":
        return Markup("<pre><del>%s</del></pre>") % text
    return Markup('<p dir="%s"><del>%s</del></p>') % (direction(text), text)


def _deleted_row(row: _TextBlock) -> Markup:
    texts = map(_joined, row.cells)
    cells = (Markup('<td dir="%s">%s</td>') % (direction(text), _tagged("del", text)) for text in texts)
    return Markup("<tr>%s</tr>") % Markup().join(cells)


def _html(content: str) -> Token:
    return Token("html_block", "", 0, content=str(content))

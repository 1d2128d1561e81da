"""Marks what was added and what was deleted in the parsed improved plan.

Marks go on after parsing, since in the source they could break the Markdown around them.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup, escape

from plan_gates.review.pages.changes import MAX_WORDS
from plan_gates.review.pages.direction import direction

_WORD = r"(?:\w+|\S)\s*|\s+"
_MAX_CANDIDATES = 20


class _PlanWord(NamedTuple):
    token: Token
    text: str  # This includes the spaces that follow it.
    key: str  # Two words are the same if their keys are.


class _TextBlock(NamedTuple):
    """This is the text of a paragraph, a heading, a table's row or a code block."""

    first_token: int
    words: list[_PlanWord]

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
            is_only_pair = old_end - old_start == new_end - new_start == 1
            skipped = 0 if is_only_pair else _most_alike(block, after[position:new_end][:_MAX_CANDIDATES])
            if skipped is None:
                index = after[position].first_token if position < len(after) else len(new)
                deleted.setdefault(_start_of_block(new, index), []).append(block)
                continue
            for added in after[position : position + skipped]:
                _mark_words([], added.words)
            _mark_words(block.words, after[position + skipped].words)
            position += skipped + 1
        for added in after[position:new_end]:
            _mark_words([], added.words)
    tokens = list(new)
    for index in sorted(deleted, reverse=True):
        following = new[index].type if index < len(new) else ""
        tokens[index:index] = [_deleted_block(block, following) for block in deleted[index]]
    return tokens


def _text_blocks(tokens: list[Token]) -> list[_TextBlock]:
    blocks: list[_TextBlock] = []
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            blocks.append(_TextBlock(index, [_PlanWord(token, line, line) for line in token.content.splitlines(True)]))
        elif token.type == "tr_open":
            blocks.append(_TextBlock(index, []))
        elif token.type == "inline":
            if tokens[index - 1].type not in ("th_open", "td_open"):
                blocks.append(_TextBlock(index, []))
            blocks[-1].words.extend(_words(token.children or []))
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
    """Return the words as plain text, with a space where a cell or a line ended."""
    runs = ("".join(word.text for word in run) for _, run in groupby(words, key=lambda word: id(word.token)))
    return " ".join(runs)


def _start_of_block(tokens: list[Token], index: int) -> int:
    """Return the position before the tokens that open the block, such as those of its list item."""
    while 0 < index < len(tokens) and tokens[index - 1].nesting == 1:
        index -= 1
    return index


def _deleted_block(block: _TextBlock, following: str) -> Token:
    """Return a token that shows the block as deleted, in a form that may stand before a token of that type."""
    text = _joined(block.words)
    is_code = block.words[0].token.type in ("fence", "code_block")
    shape = "<pre><del>%s</del></pre>" if is_code else f'<p dir="{direction(text)}"><del>%s</del></p>'
    if following == "list_item_open":
        shape = f'<li class="deleted">{shape}</li>'
    elif following in ("tr_open", "tbody_open"):
        shape = f'<tr><td colspan="100">{shape}</td></tr>'
    return Token("html_block", "", 0, content=Markup(shape) % text.strip("\n"))

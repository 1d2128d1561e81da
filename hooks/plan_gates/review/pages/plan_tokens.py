"""Parses a reviewed plan into markdown-it's tokens, with two kinds of token added.

    note       an HTML comment in which a review names an author, and may give advice
    task_box   the `[ ]` in `- [ ] Write tests`, whose content is ☐, or ☑ if it is ticked

All other HTML is read as text, so that a plan cannot put markup of its own on a page.
"""

import re
from collections.abc import Mapping
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.review.comments import COMMENT, unescaped
from plan_gates.review.notes import Note

TICKED = "☑"
_BOXES = {"[ ] ": "☐", "[x] ": TICKED, "[X] ": TICKED}


def parser_with_notes(notes: Mapping[str, Note]) -> MarkdownIt:
    """Return the parser. `notes` gives the note for each comment of this run, by the comment's whole text."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("autolink", "note", partial(_inline_note, notes))
    may_interrupt = ["paragraph", "blockquote"]
    parser.block.ruler.before("lheading", "note", partial(_note_on_its_own_line, notes), {"alt": may_interrupt})
    parser.core.ruler.push("task_box", _task_boxes)
    return parser


def plan_tokens(parser: MarkdownIt, source: Source) -> list[Token]:
    """Return the plan's tokens. Front matter becomes code, since as Markdown its comments would be headings."""
    document = readable_markdown(source)
    front = document.front_matter if document else None
    if front is None:
        return parser.parse(source.text)
    start, end = front
    closing_line, _ = source.position(end)  # the `---` that ends the front matter
    front_matter = Token("fence", "code", 0, content=source.text[start:end], map=[0, closing_line])
    body = source.text[end:].partition("\n")[2]
    blank_lines = "\n" * closing_line  # With these, the parser's line numbers are those of the plan.
    return [front_matter, *parser.parse(blank_lines + body)]


def note_token(note: Note) -> Token:
    """Return a token for a note of this run, to stand within a line."""
    return Token("note", "", 0, meta={"note": note, "is_earlier": False})


def _push_note(notes: Mapping[str, Note], state: StateInline | StateBlock, comment: re.Match[str]) -> None:
    """Add a token for the comment. A comment that is not among `notes` was left by an earlier review."""
    token = state.push("note", "", 0)
    token.markup = comment[0]
    if token.markup in notes:
        token.meta = {"note": notes[token.markup], "is_earlier": False}
    else:
        author, text = comment.groups()
        token.meta = {"note": Note(author, unescaped(text.strip())), "is_earlier": True}


def _inline_note(notes: Mapping[str, Note], state: StateInline, silent: bool) -> bool:
    """Parse a comment within a line, as a rule of markdown-it. With `silent`, the parser is only looking ahead."""
    found = COMMENT.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            _push_note(notes, state, found)
        state.pos = found.end()
    return bool(found)


def _note_on_its_own_line(notes: Mapping[str, Note], state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Parse a comment that fills its line, as a rule of markdown-it."""
    start = state.bMarks[line] + state.tShift[line]  # after the line's indent
    found = COMMENT.fullmatch(state.src, start, state.eMarks[line])
    if found and not silent:
        _push_note(notes, state, found)
        state.line = line + 1
    return bool(found)


def _task_boxes(state: StateCore) -> None:
    """Turn the `[ ]` or `[x]` at the start of a list's item into a token of its own."""
    # An item's text comes two tokens after its opening, since the opening of a paragraph lies between.
    for item, inline in zip(state.tokens, state.tokens[2:], strict=False):
        box = _BOXES.get(inline.content[: len("[ ] ")])
        if item.type != "list_item_open" or not box or not inline.children:
            continue
        first = inline.children[0]
        if first.type == "text":
            first.content = first.content[len("[ ]") :]
            inline.children.insert(0, Token("task_box", "", 0, content=box))
            item.attrSet("class", "task")

"""Renders the improved plan, with its changed words marked and the review's notes set apart."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from plan_gates.core.plain_text import legible
from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.review.comments import COMMENT, unescaped
from plan_gates.review.notes import Note
from plan_gates.review.pages.direction import direction
from plan_gates.review.pages.marks import with_marks

_CODE_BLOCK = "<pre><code>%s</code></pre>"
# The HTML around each kind of token that holds words.
_SHAPES = {"text": "%s", "code_inline": "<code>%s</code>", "fence": _CODE_BLOCK, "code_block": _CODE_BLOCK}
_BOXES = {"[ ] ": "☐", "[x] ": "☑", "[X] ": "☑"}
_PRINTED_WIDTH = 75  # About this many characters fit across a page.
_CELL_PADDING = 2  # in characters
# These elements are told whether their text runs from left to right or from right to left.
_WITH_DIRECTION = (
    "paragraph",
    "heading",
    "bullet_list",
    "ordered_list",
    "list_item",
    "blockquote",
    "table",
    "th",
    "td",
)
_ID_PREFIX = "plan-"  # so that no heading takes the id of a part of the page


def plan_html(
    before: Source,
    after: Source,
    notes: Mapping[str, Note],
    locate: Callable[[str], str | None],
    show_note: Callable[[Note, bool], Markup],
) -> Markup:
    """Return the improved plan as HTML.

    `notes` holds this run's comments, and `show_note` is told if a note is an earlier run's.
    `locate` turns a link of the plan into one from the page, or None.
    """
    parser = _parser_with_notes(notes)
    tokens = with_marks(_parse(parser, before), _parse(parser, after))
    tree = SyntaxTreeNode(tokens)  # The steps below change the tokens through this view of them.
    _set_directions(tree)
    _label_wide_tables(tree)
    anchors = _name_headings(tree)
    _relink(tree, anchors, locate)

    def render_token(_renderer: object, siblings: Sequence[Token], index: int, *_: object) -> str:
        token = siblings[index]
        return str(_note_html(token, show_note) if token.type == "note" else _html_of(token))

    for kind in (*_SHAPES, "link_close", "image", "task_box", "note"):
        parser.add_render_rule(kind, render_token)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _parser_with_notes(notes: Mapping[str, Note]) -> MarkdownIt:
    """Return a parser that makes tokens of a review's comments and of task boxes, and reads other HTML as text."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("autolink", "note", partial(_inline_note, notes))
    may_interrupt = ["paragraph", "blockquote"]
    parser.block.ruler.before("lheading", "note", partial(_note_on_its_own_line, notes), {"alt": may_interrupt})
    parser.core.ruler.push("task_box", _task_boxes)
    return parser


def _parse(parser: MarkdownIt, source: Source) -> list[Token]:
    """Return the plan's tokens. Front matter becomes code, since as Markdown its comments would be headings."""
    document = readable_markdown(source)
    front = document.front_matter if document else None
    if front is None:
        return parser.parse(legible(source.text))
    start, end = front
    body = source.text[end:].partition("\n")[2]
    return [Token("fence", "code", 0, content=legible(source.text[start:end])), *parser.parse(legible(body))]


def _push_note(notes: Mapping[str, Note], state: StateInline | StateBlock, comment: re.Match[str]) -> None:
    """Add a token for the comment. A comment that is not among `notes` was left by an earlier review."""
    markup = comment[0]
    is_earlier = markup not in notes
    if is_earlier:
        author, text = comment.groups()
        note = Note(author, unescaped(text.strip()))
    else:
        note = notes[markup]
    token = state.push("note", "", 0)
    token.meta = {"shown": (note, is_earlier), "is_in_gap": note.is_in_gap}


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


def _note_html(token: Token, show_note: Callable[[Note, bool], Markup]) -> Markup:
    """Return the note's HTML. One on a line of its own stays there, or it would seem to be about the text before."""
    note, is_earlier = token.meta["shown"]
    shape = "<div>%s</div>" if token.block else "%s"
    return Markup(shape) % show_note(note, is_earlier)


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


def _html_of(token: Token) -> Markup:
    """Return a token's HTML, with its changes marked. The target of a link is shown only if it has changed."""
    marked: Markup | None = token.meta.get("marked")  # what `with_marks` made of the token, if anything
    if token.type == "link_close":
        return Markup("</a>%s") % (marked or "")
    if token.type == "image":  # A page loads nothing, so that opening it tells no server.
        attributes = Markup(RendererHTML.renderAttrs(token))
        return Markup("<a%s>[image: %s]</a>%s") % (attributes, token.content, marked or "")
    if token.type == "task_box":
        if marked and marked != token.content:
            return marked
        return Markup('<input type="checkbox" disabled%s>') % (" checked" if token.content == "☑" else "")
    return Markup(_SHAPES[token.type]) % (token.content if marked is None else marked)


def _label_wide_tables(tree: SyntaxTreeNode) -> None:
    """Name the column in each cell of a table that cannot fit across a page. Print shows such a table row by row."""
    for table in tree.walk():
        if table.type != "table":
            continue
        rows = [node.children for node in table.walk() if node.type == "tr"]
        if _least_width(rows) <= _PRINTED_WIDTH:
            continue
        table.attrs["class"] = "wide"
        header, *body = rows
        titles = [_text_of(cell)[:_PRINTED_WIDTH] for cell in header]
        for row in body:
            for cell, title in zip(row, titles, strict=True):
                cell.attrs["data-column"] = title


def _least_width(rows: list[list[SyntaxTreeNode]]) -> int:
    """Return a table's width in characters, with each column as narrow as its longest word allows."""
    width = 0
    for column in zip(*rows, strict=True):
        words = " ".join(map(_text_of, column)).split()
        width += max(map(len, words), default=0) + _CELL_PADDING
    return width


def _text_of(cell: SyntaxTreeNode) -> str:
    return " ".join(_words_in(cell, list(_SHAPES)))


def _words_in(node: SyntaxTreeNode, kinds: Sequence[str]) -> list[str]:
    return [each.content for each in node.walk() if each.type in kinds]


def _set_directions(tree: SyntaxTreeNode) -> None:
    for node in tree.walk():
        if node.type in _WITH_DIRECTION and (words := _words_in(node, ["text"])):
            node.attrs["dir"] = direction(" ".join(words))


def _name_headings(tree: SyntaxTreeNode) -> set[str]:
    """Give each heading the anchor that GitHub would, and return them, so that a table of contents works."""
    seen: Counter[str] = Counter()
    anchors = set()
    for node in tree.walk():
        if node.type == "heading":
            title = "".join(_words_in(node, list(_SHAPES)))
            slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")  # "Step 1: Go" gives "step-1-go".
            anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            node.attrs["id"] = _ID_PREFIX + anchor
            anchors.add(anchor)
    return anchors


def _relink(tree: SyntaxTreeNode, anchors: set[str], locate: Callable[[str], str | None]) -> None:
    """Make each link work from the page. One that would be dead keeps its text, and shows its target as a hint."""
    for node in tree.walk():
        if node.type not in ("link", "image"):
            continue
        url = str(node.attrs.pop("href" if node.type == "link" else "src"))
        if url.startswith(("https://", "http://")):
            target: str | None = url
        elif url.startswith("#"):
            target = f"#{_ID_PREFIX}{url[1:]}" if unquote(url[1:]) in anchors else None
        else:
            target = locate(url)
        node.attrs.pop("alt", None)
        node.attrs.update({"href": target} if target else {"title": unquote(url)})

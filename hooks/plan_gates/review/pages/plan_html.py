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

from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.review.comments import COMMENT, unescaped
from plan_gates.review.notes import Note
from plan_gates.review.pages.direction import direction
from plan_gates.review.pages.marks import with_marks
from plan_gates.review.plain_text import legible

_CODE_BLOCK = "<pre><code>%s</code></pre>"
_SHAPES = {"text": "%s", "code_inline": "<code>%s</code>", "fence": _CODE_BLOCK, "code_block": _CODE_BLOCK}
_BOXES = {"[ ] ": "☐", "[x] ": "☑", "[X] ": "☑"}
_PRINTED_WIDTH = 75  # About this many characters fit across a page.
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
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("autolink", "note", partial(_inline_note, notes))
    own_line = partial(_note_on_its_own_line, notes)
    parser.block.ruler.before("lheading", "note", own_line, {"alt": ["paragraph", "blockquote"]})
    parser.core.ruler.push("task_box", _task_boxes)
    old, new = (_parse(parser, source) for source in (before, after))
    new = with_marks(old, new)
    tree = SyntaxTreeNode(new)
    _set_directions(tree)
    _label_wide_tables(tree)
    _relink(tree, _name_headings(tree), locate)
    for kind in (*_SHAPES, "link_close", "image", "task_box"):
        parser.add_render_rule(kind, lambda _, tokens, index, *__: str(_html_of(tokens[index])))
    parser.add_render_rule("note", lambda _, tokens, index, *__: str(_note_html(tokens[index], show_note)))
    return Markup(parser.renderer.render(new, parser.options, {}))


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
    note = notes.get(comment[0]) or Note(comment[1], unescaped(comment[2].strip()))
    state.push("note", "", 0).meta = {"shown": (note, comment[0] not in notes), "is_in_gap": note.is_in_gap}


def _inline_note(notes: Mapping[str, Note], state: StateInline, silent: bool) -> bool:
    found = COMMENT.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            _push_note(notes, state, found)
        state.pos = found.end()
    return bool(found)


def _note_on_its_own_line(notes: Mapping[str, Note], state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    found = COMMENT.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if found and not silent:
        _push_note(notes, state, found)
        state.line = line + 1
    return bool(found)


def _note_html(token: Token, show_note: Callable[[Note, bool], Markup]) -> Markup:
    """Return the note's HTML. One on a line of its own stays there, or it would seem to be about the text before."""
    return Markup("<div>%s</div>" if token.block else "%s") % show_note(*token.meta["shown"])


def _task_boxes(state: StateCore) -> None:
    for item, inline in zip(state.tokens, state.tokens[2:], strict=False):
        box = _BOXES.get(inline.content[:4])
        if item.type == "list_item_open" and box and inline.children and inline.children[0].type == "text":
            inline.children[0].content = inline.children[0].content[3:]
            inline.children.insert(0, Token("task_box", "", 0, content=box))
            item.attrSet("class", "task")


def _html_of(token: Token) -> Markup:
    """Return a token's HTML, with its changes marked. The target of a link is shown only if it has changed."""
    marked: Markup | None = token.meta.get("marked")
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
    """Name the column in each cell of a table whose words cannot fit across a page. Print shows it row by row."""
    for table in (node for node in tree.walk() if node.type == "table"):
        rows = [node.children for node in table.walk() if node.type == "tr"]
        texts = [[" ".join(_words_in(cell, list(_SHAPES))) for cell in row] for row in rows]
        longest_words = (max(map(len, " ".join(column).split()), default=0) for column in zip(*texts, strict=True))
        if sum(length + 2 for length in longest_words) > _PRINTED_WIDTH:
            table.attrs["class"] = "wide"
            for row in rows[1:]:
                for cell, header in zip(row, texts[0], strict=True):
                    cell.attrs["data-column"] = header[:_PRINTED_WIDTH]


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
            slug = re.sub(r"[^\w\- ]", "", "".join(_words_in(node, list(_SHAPES))).lower()).replace(" ", "-")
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

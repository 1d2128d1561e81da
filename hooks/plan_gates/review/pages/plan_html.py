"""Renders the improved plan, with its changed words marked and the review's notes set apart."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.review.pages.changes import compare
from plan_gates.review.pages.direction import direction
from plan_gates.review.plain_text import legible

_NOTE = re.compile(r"<!-- \[from: ([^\]\n]{1,60})\] ((?:(?!<!--|-->).)*)-->")
_WITH_TEXT = ("text", "code_inline", "fence", "code_block")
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


class Note(NamedTuple):
    author: str
    text: str  # empty where it only tags a change


def plan_html(
    before: Source, after: Source, locate: Callable[[str], str | None], show_note: Callable[[Note], Markup]
) -> Markup:
    """Return the improved plan as HTML. `locate` turns a link of the plan into one from the page, or None."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("autolink", "note", _inline_note)
    parser.block.ruler.before("lheading", "note", _note_on_its_own_line, {"alt": ["paragraph"]})
    old, new = (_parse(parser, source) for source in (before, after))
    _mark_changes(old, new)
    tree = SyntaxTreeNode(new)
    _set_directions(tree)
    _relink(tree, _name_headings(tree), locate)
    for kind in _WITH_TEXT:
        parser.add_render_rule(kind, lambda _, tokens, index, *__: str(_with_changes(tokens[index])))
    parser.add_render_rule("note", lambda _, tokens, index, *__: str(show_note(tokens[index].meta["note"])))
    parser.add_render_rule("image", _image_as_link)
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


def _inline_note(state: StateInline, silent: bool) -> bool:
    found = _NOTE.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("note", "", 0).meta["note"] = Note(found[1], found[2].strip())
        state.pos = found.end()
    return bool(found)


def _note_on_its_own_line(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    found = _NOTE.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if found and not silent:
        state.push("note", "", 0).meta["note"] = Note(found[1], found[2].strip())
        state.line = line + 1
    return bool(found)


def _texts(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type in _WITH_TEXT:
            yield token
        yield from _texts(token.children or ())


def _mark_changes(old: list[Token], new: list[Token]) -> None:
    """Marks go on after parsing, since in the source they could break the Markdown around them."""
    before, after = list(_texts(old)), list(_texts(new))
    compared = compare([token.content for token in before], [token.content for token in after])
    for token, pieces in zip(after, compared.after, strict=True):
        token.meta["pieces"] = pieces


def _with_changes(token: Token) -> Markup:
    text = Markup().join(
        Markup("<ins>%s</ins>") % piece.text if piece.is_changed and piece.text.strip() else escape(piece.text)
        for piece in token.meta["pieces"]
    )
    if token.type == "text":
        return text
    return Markup("<code>%s</code>" if token.type == "code_inline" else "<pre><code>%s</code></pre>") % text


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
            slug = re.sub(r"[^\w\- ]", "", "".join(_words_in(node, _WITH_TEXT)).lower()).replace(" ", "-")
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


def _image_as_link(renderer: Any, tokens: Sequence[Token], index: int, *_: object) -> str:
    """Return a link in place of an image. A page loads nothing, so that opening it tells no server."""
    return f"<a{renderer.renderAttrs(tokens[index])}>[image: {escape(tokens[index].content)}]</a>"

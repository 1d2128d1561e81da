"""Sets the HTML attributes of a parsed plan's elements: text direction, labels for print, anchors and links."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from plan_gates.review.pages.direction import direction

_TEXT_AND_CODE = ("text", "code_inline", "fence", "code_block")  # the kinds of token that hold words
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


def set_attributes(tokens: list[Token], locate: Callable[[str], str | None]) -> None:
    """Change the tokens in place. `locate` turns a link to a file into one that works from the page, or None."""
    tree = SyntaxTreeNode(tokens)  # Its nodes share their attributes with the tokens.
    _set_directions(tree)
    _make_room_for_notes(tree)
    _label_wide_tables(tree)
    anchors = _name_headings(tree)
    _relink(tree, anchors, locate)


def _set_directions(tree: SyntaxTreeNode) -> None:
    for node in tree.walk():
        if node.type in _WITH_DIRECTION and (words := _texts_in(node, ["text"])):
            node.attrs["dir"] = direction(" ".join(words))


def _make_room_for_notes(tree: SyntaxTreeNode) -> None:
    """Turn each paragraph that has a note into a `div`, since a `p` cannot hold the note's lists and code blocks."""
    for node in tree.walk():
        if node.type == "paragraph" and any(each.type == "note" for each in node.walk()):
            opening, *_, closing = node.to_tokens()
            opening.tag = closing.tag = "div"
            opening.attrJoin("class", "paragraph")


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
            for cell, title in zip(row, titles, strict=False):  # A deleted row may have other columns.
                cell.attrs["data-column"] = title


def _least_width(rows: list[list[SyntaxTreeNode]]) -> int:
    """Return a table's width in characters, with each column as narrow as its longest word allows."""
    width = 0
    for column in zip(*rows, strict=False):
        words = " ".join(map(_text_of, column)).split()
        width += max(map(len, words), default=0) + _CELL_PADDING
    return width


def _text_of(cell: SyntaxTreeNode) -> str:
    return " ".join(_texts_in(cell, _TEXT_AND_CODE))


def _texts_in(node: SyntaxTreeNode, kinds: Sequence[str]) -> list[str]:
    return [each.content for each in node.walk() if each.type in kinds]


def _name_headings(tree: SyntaxTreeNode) -> set[str]:
    """Give each heading the anchor that GitHub would, and return them, so that a table of contents works."""
    seen: Counter[str] = Counter()
    anchors = set()
    for node in tree.walk():
        if node.type == "heading":
            title = "".join(_texts_in(node, _TEXT_AND_CODE))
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
        node.attrs.pop("alt", None)  # plan_html.py renders an image as a link.
        if target := _working_url(url, anchors, locate):
            node.attrs["href"] = target
        else:
            node.attrs["title"] = unquote(url)


def _working_url(url: str, anchors: set[str], locate: Callable[[str], str | None]) -> str | None:
    """Return the URL as the page needs it, or None if it leads nowhere. `#steps` becomes `#plan-steps`."""
    if url.startswith(("https://", "http://")):
        return url
    if url.startswith("#"):
        anchor = url.removeprefix("#")
        return f"#{_ID_PREFIX}{anchor}" if unquote(anchor) in anchors else None
    return locate(url)

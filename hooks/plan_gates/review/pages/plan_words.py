"""Cuts a parsed plan into words, and finds the origin of each.

The parser gives the lines of a block, but not the offsets of its words. So the words are looked up in those lines, one
after the other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from plan_gates.review.pages.tracing import Origin, TracedText

_WORD_WITH_SPACES = r"\s*(?:\w+|\S)\s*"  # "Go on!" has "Go ", "on" and "!".
_LINE_WITH_END = r".*\n|.+"
_TASK_BOX = r"\[.\]"  # [x]
_END_OF_LINK = r"""(?x)
      \]\( [^)]* \)       # ](a.md)
    | \]\[ [^\]]* \]      # ][label]
    | \]                  # the end of [label]
    | >                   # the end of <https://a.test>
"""


@dataclass(eq=False)
class Word:
    """A word or a sign. A line of a code block counts as one, and so do a task's box and a link's target."""

    token: Token  # the token that shows it
    text: str  # as shown, with the spaces around it
    origin: Origin
    block: "TextBlock"
    twin: "Word | None" = None  # the same word in the other version of the plan; None if it was added or deleted
    deleted_before: list["Word"] = field(default_factory=list)  # words of the old plan that are shown ahead of it

    @property
    def identity(self) -> tuple[Origin, str]:
        """Return what the word shares with its twin. Spaces count only in code."""
        return self.origin, self.text if self.block.is_code else self.text.strip()


class TextBlock:
    """The words of a paragraph, a heading, a code block or one cell of a table."""

    def __init__(self, node: SyntaxTreeNode, token: Token, row: list["TextBlock"]) -> None:
        """`row` holds the cells to the left of this one so far."""
        self.node = node
        self.token = token
        self.is_code = node.type != "inline"
        self.words: list[Word] = []
        self.row = row  # all the cells of its row; outside a table, the block alone
        self.column = len(row)
        self.deleted_at_end: list[Word] = []  # words of the old plan that are shown after its last word

    def set_children(self, tokens: list[Token]) -> None:
        """Replace the tokens within the block. Some releases of markdown-it read the node's, and others the token's."""
        self.token.children = tokens
        self.node.children = SyntaxTreeNode(tokens).children


def text_blocks(tree: SyntaxTreeNode, plan: TracedText) -> list[TextBlock]:
    """Return the blocks of the tree, which must have been parsed from `plan`."""
    finder = _Finder(plan)
    blocks = []
    row: list[TextBlock] = []
    for node in tree.walk():
        if node.type == "tr":
            row = []
        elif node.token and node.type in ("inline", "fence", "code_block"):
            is_cell = node.parent is not None and node.parent.type in ("th", "td")
            block = TextBlock(node, node.token, row if is_cell else [])
            block.row.append(block)
            read_words = _lines_of_code if block.is_code else _words_of_text
            for found in read_words(node.token, finder):
                block.words.append(Word(found.token, found.text, found.origin, block))
            blocks.append(block)
    return blocks


class _Found(NamedTuple):
    token: Token
    text: str
    origin: Origin


class _Finder:
    """Moves forward through the plan's text, and gives the origin of each thing that it is asked to find."""

    def __init__(self, plan: TracedText) -> None:
        self._plan = plan
        self._position = 0
        self._end = 0  # where the lines that are searched end
        self._last_origin = Origin(0)

    def enter_lines(self, first: int, stop: int) -> None:
        """Search only in these lines from now on. They count from 0, and `stop` is the first one after them."""
        start, _ = self._plan.source.line_span(first + 1)
        _, self._end = self._plan.source.line_span(stop)
        self._position = max(self._position, start)  # The cells of a row share one line.

    def skip_to(self, text: str) -> None:
        """Move to the start of the text, if the lines have it."""
        start = self._plan.source.text.find(text, self._position, self._end)
        if start >= 0:
            self._position = start

    def find(self, text: str) -> Origin:
        """Move past the text and return its origin.

        The plan may spell the text otherwise, as `&copy;` for ©. The origin of the previous text is then returned.
        """
        start = self._plan.source.text.find(text, self._position, self._end)
        if start >= 0:
            self._position = start + len(text)
            self._last_origin = self._plan.origins[start]
        return self._last_origin

    def find_pattern(self, pattern: str) -> Origin:
        found = re.compile(pattern).search(self._plan.source.text, self._position, self._end)
        return self.find(found[0]) if found else self._last_origin


def _lines_of_code(code: Token, finder: _Finder) -> Iterator[_Found]:
    assert code.map
    first_line, _ = code.map
    if code.type == "fence":
        first_line += 1  # The first line holds the fence itself.
    for number, line in enumerate(re.findall(_LINE_WITH_END, code.content), first_line):
        finder.enter_lines(number, number + 1)
        yield _Found(code, line, finder.find(line.strip()))


def _words_of_text(inline: Token, finder: _Finder) -> Iterator[_Found]:
    """Yield the words of a paragraph, a heading or a cell."""
    assert inline.map
    finder.enter_lines(*inline.map)
    finder.skip_to(inline.content.partition("\n")[0])  # past markers such as `1.`
    target = ""
    for token in inline.children or []:
        if token.type in ("text", "code_inline") and token.content.strip():
            for word in re.findall(_WORD_WITH_SPACES, token.content):
                yield _Found(token, word, finder.find(word.strip()))
        elif token.type == "note":
            finder.find(token.markup)  # The words of a note must not be taken for those of the plan.
        elif token.type == "task_box":
            yield _Found(token, token.content, finder.find_pattern(_TASK_BOX))
        elif token.type == "link_open":
            target = unquote(str(token.attrs["href"]))
        elif token.type == "link_close":
            yield _Found(token, f" ({target})", finder.find_pattern(_END_OF_LINK))
        elif token.type == "image":
            # With this empty word, an image counts as kept when only its description or its target changes.
            yield _Found(token, "", finder.find("!["))
            file = unquote(str(token.attrs["src"]))
            yield _Found(token, f" ({token.content}: {file})", finder.find_pattern(_END_OF_LINK))

"""Blanks the XML-like tags in a plan, keeping each word at its offset.

Plans put Markdown inside XML-like tags, indented at will, where CommonMark would see only HTML or code:

    <task>
        - Modify `src/cart.py`
    </task>

The copy made here is *unwrapped*: such tags and comments are blanked, and the list item starts its line.
The indentation that an element's content shares is called its *margin*.

Every change keeps the text's length, so that a word has the same offset in the copy as in the original. The number of
lines may change, which is harmless, as only offsets are taken from the parser. With · for a space and ¶ for a line end:

    what            original        copy            effect
    a leading tag   <task>Run       ····¶¶Run       "Run" starts a new block
    a closing tag   Run</task>      Run······¶      the block ends there
    a comment       <!--x-->Run     ·······¶Run     "Run" starts a line
    a margin        Do:¶····Run     Do:····¶Run     the spaces move to the line above, so "Run" is not indented code
"""

import re
from typing import NamedTuple

from plan_gates.documents.elements import TAG, Elements
from plan_gates.documents.fences import FenceTracker

_BLOCK_BREAK = "\n\n"
_LONGEST_GAP = 100  # how much white space after a tag is searched, so that the work stays in proportion to the text


class Unwrapped(NamedTuple):
    """A text without its tags, comments and margins, and the ranges at which the comments stood."""

    text: str
    comments: list[tuple[int, int]]
    ends_in_a_fence: bool  # whether a code fence was never closed


class _Line(NamedTuple):
    """A line of the simplified text, without its line end."""

    text: str
    start: int  # its offset in the whole text
    end: int
    indent: int  # how many spaces and tabs open it


def unwrap(original: str, plain: str, *, allows_nesting: bool) -> Unwrapped:
    """Return `plain` unwrapped. It is the original in ASCII, at the same length, with letters for `_` and `**`.

    `allows_nesting` says whether a code fence may open inside another.
    """
    return _Unwrapper(original, plain, FenceTracker(allows_nesting=allows_nesting)).run()


class _Unwrapper:
    """Copies a text line by line, without its tags, its comments and its margins. Tags in a code fence stay."""

    def __init__(self, original: str, plain: str, fences: FenceTracker) -> None:
        self._original = original  # Tags are read here, since `plain` has lost the underscores of their names.
        self._plain = plain  # the simplified text, which is what gets copied
        self._fences = fences
        self._elements = Elements(original)
        self._last_comment_end = plain.rfind("-->")
        self._copied: list[str] = []  # Each piece ends in a line end.
        self._comments: list[tuple[int, int]] = []

    def run(self) -> Unwrapped:
        start = 0
        while start < len(self._plain):
            start = self._copy_next(start)
        # The last line was given a line end, which it may not have had.
        text = "".join(self._copied)[: len(self._plain)]
        return Unwrapped(text, self._comments, ends_in_a_fence=bool(self._fences.open_marks))

    def _copy_next(self, start: int) -> int:
        """Copy the line that starts at the offset, or blank the comment that opens it. Return where to go on."""
        line = self._line_at(start)
        content = line.text[line.indent :]
        is_in_fence = bool(self._fences.open_marks)

        if content.startswith("<!--") and not is_in_fence:
            comment_start = start + line.indent
            comment_end = self._end_of_comment(comment_start)
            if comment_end is not None:
                self._comments.append((comment_start, comment_end))
                self._copied.append(_blank(comment_end - start, ending="\n"))
                return comment_end  # What follows the comment on its line is copied as a line of its own.

        if not content:
            self._append(line.text, self._elements.margin_within(line.indent))
        elif content.startswith("<") and not is_in_fence:
            self._copy_tag_line(line)
        else:
            self._copy_content_line(line)
        return line.end + 1

    def _line_at(self, start: int) -> _Line:
        end = self._plain.find("\n", start)
        if end < 0:
            end = len(self._plain)
        text = self._plain[start:end]
        indent = len(text) - len(text.lstrip(" \t"))
        return _Line(text, start, end, indent)

    def _end_of_comment(self, opening: int) -> int | None:
        """Return the offset just after the comment that opens at `opening`; None if that comment is never closed."""
        dashes = opening + len("<!")  # `<!-->` is a whole comment.
        if self._last_comment_end < dashes:
            return None
        return self._plain.index("-->", dashes) + len("-->")

    def _copy_tag_line(self, line: _Line) -> None:
        """Copy a line that starts with `<`. All of its indentation is margin.

        Each step keeps the length:

            Do:¶··<b>Run</b>    the line above, and this one
            Do:¶···¶¶Run</b>    the leading tag is blanked
            Do:¶···¶¶Run···¶    the closing tag is blanked
            Do:··¶·¶¶Run···¶    the margin moves to the line above
        """
        tags_start = line.start + line.indent
        tags_end = self._follow_tags(tags_start, line.end)
        if tags_end > tags_start:
            copy = _blank(tags_end - line.start, ending=_BLOCK_BREAK) + self._plain[tags_end : line.end]
        else:  # The `<` is a placeholder's, or a stray one, and must not open an HTML block.
            copy = line.text.replace("<", "?", 1)
        copy = self._blank_closing_tag(copy, line)
        self._append(copy, margin=line.indent)

    def _follow_tags(self, offset: int, line_end: int) -> int:
        """Open or close an element for each tag in the row that starts at the offset. Return where that row ends."""
        while True:
            tag = re.compile(TAG).match(self._original, offset, line_end)
            if tag is None or not self._elements.is_markup(tag):
                return offset
            self._elements.follow(tag)
            ahead = self._plain[tag.end() : min(tag.end() + _LONGEST_GAP, line_end)]
            white_space = len(ahead) - len(ahead.lstrip())
            offset = tag.end() + white_space

    def _copy_content_line(self, line: _Line) -> None:
        """Copy a line of Markdown, or one in a code fence."""
        copy = self._fences.follow(line.text)
        self._elements.follow_content(line.indent)
        margin = self._elements.margin_within(line.indent)
        if not self._fences.open_marks:
            copy = self._blank_closing_tag(copy, line)
        self._append(copy, margin)

    def _blank_closing_tag(self, copy: str, line: _Line) -> str:
        """Return the line's copy with its last tag blanked, if that closes an open element: `Run tests</verify>`."""
        if not copy.endswith(">"):
            return copy
        before, opener, _ = copy.rpartition("</")
        if not opener or not self._elements.open_names:
            return copy
        tag_start = line.start + len(before)
        tag = re.compile(TAG).fullmatch(self._original, tag_start, line.end)
        if tag is None or not self._elements.is_open(tag["name"]):
            return copy
        self._elements.follow(tag)
        return before + _blank(len(tag.group()), ending="\n")

    def _append(self, copy: str, margin: int) -> None:
        """Add a line to the result, and move its first `margin` characters, all blank, to the end of the line above."""
        if margin and self._copied:
            above = self._copied[-1].removesuffix("\n")
            self._copied[-1] = above + " " * margin + "\n"
            copy = copy[margin:]
        self._copied.append(f"{copy}\n")


def _blank(length: int, ending: str) -> str:
    """Return spaces and then the ending, `length` characters in all."""
    return ending.rjust(length)

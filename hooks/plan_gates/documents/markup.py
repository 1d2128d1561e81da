"""Prepares a plan for the Markdown parser, keeping each word at its offset.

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

from plan_gates.documents.fences import FenceTracker, may_nest_fences, without_outer_fence

# Matches "---\ntitle: Cart\n---".
_FRONT_MATTER = r"""(?mx)
    \s*---[ \t]*\n
    (?P<yaml>
        (?:\#.*\n|[ \t]*\n)*      # comments and blank lines
        [\w"'-][^\n:]*:.*\n       # the first key, which tells front matter from a horizontal rule
        (?:.*\n)*?
    )
    (?:---|\.\.\.)[ \t]*$
"""
# Matches the start of a line such as "  <task>", "</task>" or "<!-- note -->", with the line end before it.
_OPENS_WITH_A_TAG = re.compile(r"\n[ \t]*+<[A-Za-z/!?]")
# Matches `<task id="1">`, `</task>` and `<img src="a.png" />`.
_TAG = r"<(?P<slash>/?)(?P<name>[A-Za-z][\w-]*)(?:\s[^<>\n]*)?>"
# Matches `</task>`.
_CLOSING_TAG = r"</(?P<name>[A-Za-z][\w-]*)>"
_VOID_TAGS = frozenset({"br", "hr", "img", "input", "meta", "link", "source"})  # HTML never closes these.
_BLOCK_BREAK = "\n\n"

# These bound how far each search looks, so that the work stays in proportion to the text.
_FRONT_MATTER_REACH = 100  # characters, for the opening `---`
_LONGEST_GAP = 100  # characters of white space after a tag
_INNERMOST_ELEMENTS = 20  # open elements, for the one that a closing tag ends


class Prepared(NamedTuple):
    """The parser's copy of a plan, and the ranges of what was blanked in it."""

    text: str  # ASCII, so that the parser's byte offsets count characters
    front_matter: tuple[int, int] | None  # without its `---` lines
    comments: list[tuple[int, int]]


class _Unwrapped(NamedTuple):
    """A text without its tags, comments and margins, and the ranges at which the comments stood."""

    text: str
    comments: list[tuple[int, int]]


class _Line(NamedTuple):
    """A line of the simplified text, without its line end."""

    text: str
    start: int  # its offset in the whole text
    end: int
    indent: int  # how many spaces and tabs open it


def prepare(text: str) -> Prepared:
    """Return the copy of the text that the parser should read."""
    text = without_outer_fence(text)
    plain = _simplified(text)
    front_matter = None
    if "---" in text[:_FRONT_MATTER_REACH] and (found := re.match(_FRONT_MATTER, text)):
        front_matter = found.span("yaml")
        plain = " " * found.end() + plain[found.end() :]
    unwrapped = _unwrap_with_nested_fences(text, plain) or _unwrap(text, plain)
    return Prepared(unwrapped.text, front_matter, unwrapped.comments)


def _unwrap_with_nested_fences(original: str, plain: str) -> _Unwrapped | None:
    """Unwrap the text on the guess that it has a code fence inside another; None if that guess is wrong."""
    if not may_nest_fences(plain):
        return None
    fences = FenceTracker(allows_nesting=True)
    unwrapped = _Unwrapper(original, plain, fences).run()
    if fences.open_marks:  # A fence is open at the end, so the author had only forgotten to close one.
        return None
    return unwrapped


def _unwrap(original: str, plain: str) -> _Unwrapped:
    """Unwrap a text whose code fences are not nested."""
    if not _OPENS_WITH_A_TAG.search(f"\n{plain}"):
        return _Unwrapped(plain, comments=[])
    return _Unwrapper(original, plain, FenceTracker(allows_nesting=False)).run()


def _simplified(text: str) -> str:
    """Return the text in ASCII and at the same length, with letters in place of `_` and `**`.

    The parser then sees no bold or underscored text, which saves it work. The gates still see those marks, since they
    read the original text at the offsets that the parser reports.
    """
    in_ascii = text.replace("\xa0", " ").encode("ascii", "replace").decode()
    return in_ascii.replace("_", "x").replace("**", "xx")


class _Elements:
    """Knows which of a document's elements are open, and the margin of the current one."""

    def __init__(self, text: str) -> None:
        self.open_names: list[str] = []  # the outermost first
        self._ever_closed = set(re.findall(_CLOSING_TAG, text))
        self._margin: int | None = 0  # None from a tag until the next line of content

    def is_markup(self, tag: re.Match[str]) -> bool:
        """Whether the tag is a real one, and no placeholder such as `<name>`, which nothing closes."""
        name = tag["name"]
        return name in self._ever_closed or name.lower() in _VOID_TAGS or tag.group().endswith("/>")

    def is_open(self, name: str) -> bool:
        return name in self.open_names[-_INNERMOST_ELEMENTS:]

    def follow(self, tag: re.Match[str]) -> None:
        """Open or close the tag's element, and start a new margin."""
        name = tag["name"]
        if tag["slash"]:
            self._close(name)
        elif name in self._ever_closed and not tag.group().endswith("/>"):
            self.open_names.append(name)
        if self.open_names:
            self._margin = None
        else:  # Outside all elements, indentation is Markdown's own.
            self._margin = 0

    def _close(self, name: str) -> None:
        """Close the element, and any that were left open inside it."""
        if not self.is_open(name):
            return
        while self.open_names[-1] != name:
            self.open_names.pop()
        self.open_names.pop()

    def margin_of_line(self, indent: int) -> int:
        """Return how much of a line's indentation is margin. The first line after a tag sets the margin."""
        if self._margin is None:
            self._margin = indent
        return min(indent, self._margin)

    def margin_of_blank_line(self, length: int) -> int:
        return min(length, self._margin or 0)


class _Unwrapper:
    """Copies a text line by line, without its tags, its comments and its margins. Tags in a code fence stay."""

    def __init__(self, original: str, plain: str, fences: FenceTracker) -> None:
        self._original = original  # Tags are read here, since `plain` has lost the underscores of their names.
        self._plain = plain  # the simplified text, which is what gets copied
        self._fences = fences
        self._elements = _Elements(original)
        self._last_comment_end = plain.rfind("-->")
        self._copied: list[str] = []  # Each piece ends in a line end.
        self._comments: list[tuple[int, int]] = []

    def run(self) -> _Unwrapped:
        start = 0
        while start < len(self._plain):
            start = self._copy_next(start)
        # The last line was given a line end, which it may not have had.
        text = "".join(self._copied)[: len(self._plain)]
        return _Unwrapped(text, self._comments)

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
            self._append(line.text, self._elements.margin_of_blank_line(line.indent))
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
        """Copy a line such as `  <verify>Run the tests</verify>`. All of its indentation is margin."""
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
            tag = re.compile(_TAG).match(self._original, offset, line_end)
            if tag is None or not self._elements.is_markup(tag):
                return offset
            self._elements.follow(tag)
            ahead = self._plain[tag.end() : min(tag.end() + _LONGEST_GAP, line_end)]
            white_space = len(ahead) - len(ahead.lstrip())
            offset = tag.end() + white_space

    def _copy_content_line(self, line: _Line) -> None:
        """Copy a line of Markdown, or one in a code fence."""
        copy = self._fences.follow(line.text)
        margin = self._elements.margin_of_line(line.indent)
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
        tag = re.compile(_TAG).fullmatch(self._original, tag_start, line.end)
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

"""Prepares a plan for the Markdown parser, keeping each word at its offset.

Plans put Markdown inside XML-like tags, indented at will, where CommonMark would see only HTML or code:

    <task>
        - Modify `src/cart.py`
    </task>

The copy made here is *unwrapped*: such tags and comments are blanked, and the list item starts its line.
The indentation that an element's content shares is called its *margin*. A margin is not deleted but moved to the end
of the line above, so the copy is as long as the original, and a word has the same offset in both.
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
    """Return the text in ASCII and at the same length. `_` and `**` become letters, which are quicker to parse."""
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
        end = self._plain.find("\n", start)
        if end < 0:
            end = len(self._plain)
        line = self._plain[start:end]
        content = line.lstrip(" \t")
        indent = len(line) - len(content)

        if content.startswith("<!--") and not self._fences.open_marks:
            comment_end = self._end_of_comment(start + indent)
            if comment_end is not None:
                self._comments.append((start + indent, comment_end))
                self._copied.append(_blank_line(comment_end - start))
                return comment_end

        if not content:
            self._append(line, self._elements.margin_of_blank_line(indent))
        elif content.startswith("<") and not self._fences.open_marks:
            self._copy_tag_line(line, start, indent)
        else:
            self._copy_content_line(line, start, indent)
        return end + 1

    def _copy_tag_line(self, line: str, start: int, indent: int) -> None:
        """Copy a line such as `  <verify>Run the tests</verify>`. All of its indentation is margin."""
        line = self._blank_leading_tags(line, start, indent)
        line = self._blank_closing_tag(line, start)
        self._append(line, margin=indent)

    def _copy_content_line(self, line: str, start: int, indent: int) -> None:
        """Copy a line of Markdown, or one in a code fence."""
        line = self._fences.follow(line)
        margin = self._elements.margin_of_line(indent)
        if not self._fences.open_marks:
            line = self._blank_closing_tag(line, start)
        self._append(line, margin)

    def _end_of_comment(self, opening: int) -> int | None:
        """Return the offset just after the comment that opens at `opening`; None if that comment is never closed."""
        dashes = opening + len("<!")  # `<!-->` is a whole comment.
        if self._last_comment_end < dashes:
            return None
        return self._plain.index("-->", dashes) + len("-->")

    def _append(self, line: str, margin: int) -> None:
        """Add the line to the copy. Its margin moves to the end of the line above, so that no word's offset changes."""
        if margin and self._copied:
            above = self._copied[-1].removesuffix("\n")
            self._copied[-1] = above + " " * margin + "\n"
            line = line[margin:]
        self._copied.append(f"{line}\n")

    def _blank_leading_tags(self, line: str, start: int, indent: int) -> str:
        r"""Return the line with its opening tags blanked, so that what follows them starts a new block.

        The blank is as long as the tags, and ends in two line ends: "<task>Run" becomes "    \n\nRun".
        """
        column = indent
        while True:
            tag = re.compile(_TAG).match(self._original, start + column, start + len(line))
            if tag is None or not self._elements.is_markup(tag):
                break
            self._elements.follow(tag)
            column = _after_gap(line, tag.end() - start)
        if column == indent:  # The `<` is a placeholder's, or a stray one, and must not open an HTML block.
            return line.replace("<", "?", 1)
        blank = " " * (column - len(_BLOCK_BREAK)) + _BLOCK_BREAK
        return blank + line[column:]

    def _blank_closing_tag(self, line: str, start: int) -> str:
        """Return the line with its last tag blanked, if that closes an open element, as in `Run the tests</verify>`."""
        if not line.endswith(">"):
            return line
        column = line.rfind("</")
        if column < 0 or not self._elements.open_names:
            return line
        tag = re.compile(_TAG).fullmatch(self._original, start + column, start + len(line))
        if tag is None or not self._elements.is_open(tag["name"]):
            return line
        self._elements.follow(tag)
        return line[:column] + _blank_line(len(tag.group()))


def _after_gap(line: str, column: int) -> int:
    """Return the column at which the white space that starts at `column` ends."""
    ahead = line[column : column + _LONGEST_GAP]
    gap = len(ahead) - len(ahead.lstrip())
    return column + gap


def _blank_line(length: int) -> str:
    """Return spaces and a line end, that many characters in all."""
    return "\n".rjust(length)

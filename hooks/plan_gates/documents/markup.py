"""Prepares a plan for the Markdown parser, keeping each word at its offset.

The parser is given a copy of the same length, in which:

- the text is ASCII, so that the parser's byte offsets count characters;
- the front matter is blank;
- XML-like tags such as `<task>` are blank, so that the Markdown between them is read. This is called *unwrapping*.
"""

import re
from typing import NamedTuple

from plan_gates.documents.fences import may_nest_fences, without_outer_fence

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
_FRONT_MATTER_REACH = 100  # how many characters are searched for the opening `---`


class Prepared(NamedTuple):
    """The parser's copy of a plan, and the ranges of what was blanked in it."""

    text: str  # ASCII, so that the parser's byte offsets count characters
    front_matter: tuple[int, int] | None  # without its `---` lines
    comments: list[tuple[int, int]]


def prepare(text: str) -> Prepared:
    """Return the copy of the text that the parser should read."""
    text = without_outer_fence(text)
    plain = _simplified(text)
    front_matter = None
    if "---" in text[:_FRONT_MATTER_REACH] and (found := re.match(_FRONT_MATTER, text)):
        front_matter = found.span("yaml")
        plain = " " * found.end() + plain[found.end() :]
    has_tags = _OPENS_WITH_A_TAG.search(f"\n{plain}") is not None
    may_nest = may_nest_fences(plain)  # whether one code fence seems to lie inside another
    if not has_tags and not may_nest:  # Most plans need no more, and are spared the import.
        return Prepared(plain, front_matter, comments=[])
    from plan_gates.documents.unwrapping import unwrap

    if may_nest:
        nested = unwrap(text, plain, allows_nesting=True)
        if not nested.ends_in_a_fence:
            return Prepared(nested.text, front_matter, nested.comments)
        # The fences were not nested after all: the author had only forgotten to close one.
    if not has_tags:
        return Prepared(plain, front_matter, comments=[])
    flat = unwrap(text, plain, allows_nesting=False)
    return Prepared(flat.text, front_matter, flat.comments)


def _simplified(text: str) -> str:
    """Return the text in ASCII and at the same length, with letters in place of `_` and `**`.

    The parser then sees no bold or underscored text, which saves it work. The gates still see those marks, since they
    read the original text at the offsets that the parser reports.
    """
    in_ascii = text.replace("\xa0", " ").encode("ascii", "replace").decode()
    return in_ascii.replace("_", "x").replace("**", "xx")

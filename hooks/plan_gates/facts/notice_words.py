"""The words, and the first steps of reading, that all notices of deprecation share.

The line `> **Note:** old.sh is retired; use [this](new.sh)` is read in three steps:

1. `has_any` finds "retired" in it. Lines without such a word are spared the patterns, which are slow to compile.
2. `without_markup` leaves "old.sh is retired; use new.sh".
3. The caller's patterns find the subject, old.sh, and `replacement_in` finds new.sh.
"""

import re
from typing import NamedTuple

HEAD_LINES = 15  # What a file says of itself is looked for in these first lines.
RETIRING_WORDS = ("deprecated", "retired", "obsolete", "superseded", "not use", "n't use", "never use")
REPLACING_WORDS = ("replaces", "supersedes")

RETIRED = r"(?:deprecated|retired|obsolete|superseded)"
DO_NOT_USE = r"(?:do not|don't|never) use"
IS = r"(?:is|are|was|has been|have been)(?: now)?"
NAME = (
    r"(?:[\w.@-]{1,100}/){1,20}[\w.@-]{0,100}"  # a path, such as bin/old,
    r"|[\w@-][\w.@-]{0,100}\.[A-Za-z]\w{0,9}"  # or a name with an extension, such as old.sh
)
# What must follow a word such as "deprecated", so that "deprecated flags" is no statement.
ENDS_OR_EXPLAINS = (
    r"(?=\s*(?:$|[.!,;:()\]|—–→-])"  # the end of the clause, as in "deprecated.",
    r"| (?:by|in favou?r|since|as of|use|and|on \d|in v?\d)\b)"  # or an explanation, as in "deprecated since May"
)


class Statement(NamedTuple):
    """One place where a text says that a file is deprecated."""

    line: int
    subject: str  # the name as written; "" for the text's own file
    replacement: str | None


def has_any(words: tuple[str, ...], text: str) -> bool:
    """Return whether the text holds one of the words, in any case."""
    folded = text.lower()
    return any(word in folded for word in words)


_LONGEST_LINE = 500  # Only so much of a line is read, which bounds the patterns' work.
_LINK = r"\[[^\[\]]{1,200}\]\((?P<target>[^()\s]{1,200})\)"  # [the script](old.sh)
_MARKS = (
    r"[*`~]"
    r"|(?<!\w)_+(?=\w+_*(?:\s|:|$))"  # underscores before a word; those after it stay, so `_old_` becomes `old_`
    r"|\"\"\"|'''|-->|\*/"  # the ends of a docstring or a comment
)
_LEADER = r"(?i)^[^\w.]*(?:(?:warning|note|caution|important|notice)\b[^\w.]*)?"  # "// " or "> Warning: "


def without_markup(line: str) -> str:
    """Return the line without its markup: `> **Note:** see [this](a.sh)` becomes `see a.sh`."""
    line = re.sub(_LINK, r"\g<target>", line[:_LONGEST_LINE])
    line = re.sub(_MARKS, "", line)
    return re.sub(_LEADER, "", line).rstrip()


# Matches "use new.sh" and "→ bin/new".
_POINTS_TO_A_FILE = (
    r"(?i)(?:\b(?<!not )(?:use|by|with|favou?r of|see|prefer|to)\b:?|_by:|→|->)"
    rf" +(?:the )?[\"']?(?P<name>{NAME})"
)
# Matches "use deploy instead". The name need not look like a file's, so fewer words may introduce it.
_POINTS_TO_A_WORD = r"(?i)\b(?<!not )(?:use|superseded by|favou?r of) (?:the )?(?P<name>[\w./-]+)(?= instead|[.\s]*$)"


def replacement_in(text: str) -> str | None:
    """Return the name that the text tells its reader to use instead."""
    found = re.search(_POINTS_TO_A_FILE, text) or re.search(_POINTS_TO_A_WORD, text)
    return found["name"].rstrip(".") if found else None

"""Finds where a text calls another file deprecated.

It may say so outright ("old.sh is retired; use new.sh"), or say that its own file takes the other's place ("Replaces
old.sh"). The file that is spoken of, here old.sh, is the statement's *subject*.
"""

import re
from collections.abc import Iterator

from plan_gates.facts.notice_words import (
    DO_NOT_USE,
    ENDS_OR_EXPLAINS,
    HEAD_LINES,
    IS,
    NAME,
    REPLACING_WORDS,
    RETIRED,
    RETIRING_WORDS,
    Statement,
    has_any,
    replacement_in,
    without_markup,
)

_SIGN_OF_A_NAME = r"/|\w\.[A-Za-z]"  # the "d.s" of old.sh
_NAMES = rf"(?:{NAME})(?:(?:,| and|, and| or) (?:{NAME})){{0,10}}"  # a.sh, b.sh and bin/c

# Matches "old.sh is retired" and "old.sh | deprecated".
_SUBJECT_FIRST = (
    r"(?<![\w./@-])"  # The subject does not start in the middle of a path.
    rf"(?P<first>{_NAMES})(?: \w+)?"  # "old.sh", or "old.sh script"
    rf"(?: {IS} |\s*[—–:|(\[-]+\s*)"  # "is", or a dash
    rf"(?:{RETIRED}|{DO_NOT_USE}){ENDS_OR_EXPLAINS}"  # "retired", but not "retired flags"
)
# Matches "Deprecated: old.sh" and "Do not use old.sh".
_SUBJECT_LAST = (
    rf"(?:^{RETIRED}: |\b{DO_NOT_USE} )(?P<last>{_NAMES})"
    r"(?![\w/@-]|\.\w)"  # What follows is not more of the name, as in "old.sh.bak",
    r"(?! (?:for|to|in|when|with|without|directly|unless|on)\b)"  # nor a condition, as in "Do not use old.sh on CI".
)


def about_others(text: str) -> Iterator[Statement]:
    """Yield the statements on other files, such as "old.sh is retired; use new.sh" and "Do not use old.sh"."""
    for number, line in enumerate(text.split("\n"), 1):
        if not has_any(RETIRING_WORDS, line) or not re.search(_SIGN_OF_A_NAME, line):
            continue
        bare = without_markup(line)
        for found in re.finditer(f"(?i){_SUBJECT_FIRST}|{_SUBJECT_LAST}", bare):
            group = "first" if found["first"] else "last"  # whichever of the two patterns has matched
            rest_of_line = bare[found.end(group) :]
            for name in re.findall(NAME, found[group]):
                yield Statement(number, name.rstrip("."), replacement_in(rest_of_line))


# Matches "Replaces old.sh" and "This script supersedes the legacy bin/old".
_REPLACES = (
    r"(?i)(?:^|[.;—–(-] ?)"  # the start of a clause
    rf"(?:this(?: [\w-]+){{0,2}} |it )?(?:replaces|supersedes):? +"  # "This build script replaces"
    rf"(?:the )?(?:old |legacy )?[\[\"']*(?P<name>{NAME})"
    r"(?![\w/]"  # What follows is not more of the name,
    r"|'s"  # nor a part of the file, as in "Replaces old.sh's parser",
    r"| (?:with|by|in)\b"  # nor what the code does, as in "Replaces a.txt with b.txt",
    r"|\.\w)"  # nor another extension.
)


def about_predecessors(text: str) -> Iterator[Statement]:
    """Yield the statements, near the top, on files that this one replaces, such as "supersedes: 0003-queue.md"."""
    for number, line in enumerate(text.split("\n", HEAD_LINES)[:HEAD_LINES], 1):
        if not has_any(REPLACING_WORDS, line):
            continue
        if found := re.search(_REPLACES, without_markup(line)):
            yield Statement(number, found["name"].rstrip("."), None)

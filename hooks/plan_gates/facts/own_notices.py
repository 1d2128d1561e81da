"""Finds where a file calls itself deprecated, as in "This script is obsolete; use new.sh".

Such a *notice* must stand in the file's first lines. The words alone are not enough, since they may be said of a
section, a function or an option. So each line is first tested alone, and then against the lines around it.
"""

import re

from plan_gates.facts.notice_words import (
    DO_NOT_USE,
    ENDS_OR_EXPLAINS,
    HEAD_LINES,
    IS,
    RETIRED,
    RETIRING_WORDS,
    Statement,
    has_any,
    replacement_in,
    without_markup,
)

_CONTEXT_LINES = 5  # The lines after the head are read only to tell what a notice in the head is about.
_INDENTS = ("  ", "\t")


def about_itself(text: str, is_prose: bool) -> Statement | None:
    """Return the first statement, near the top of the text, that the text's own file is deprecated."""
    line_count = HEAD_LINES + _CONTEXT_LINES
    lines = text.split("\n", line_count)[:line_count]
    for index, line in enumerate(lines[:HEAD_LINES]):
        if not _reads_as_a_notice(line, is_prose):
            continue
        if is_prose and _is_about_a_section(lines, index):
            continue
        if not is_prose and _is_about_nearby_code(lines, index):
            continue
        if _continues_a_sentence(lines, index):
            continue
        with_next_line = " ".join(map(without_markup, lines[index : index + 2]))
        return Statement(line=index + 1, subject="", replacement=replacement_in(with_next_line))
    return None


# The five ways in which a line may open, if it calls its own file deprecated.
_ABOUT_ITSELF = (
    # "Status: retired"
    rf"(?i)(?:status|state)\W{{1,4}}{RETIRED}"
    # "superseded_by:"
    rf"|{RETIRED}[_-]by:"
    # "Deprecated since May",
    rf"|{RETIRED}"
    r"(?!: *(?:false|no|null|\[|\{))"  # but not "deprecated: false",
    r"(?!-\w)"  # nor "deprecated-api",
    rf"{ENDS_OR_EXPLAINS}"  # nor "deprecated flags"
    # "Do not use this script.",
    rf"|{DO_NOT_USE}(?: this(?: \w+)?| any ?more)?"
    r"(?=\s*(?:$|[.!,;:(—–-]))"  # but not "Do not use tabs"
    # "This script is obsolete"
    rf"|this(?: [\w-]+)? {IS} {RETIRED}"
)
_RETIRED_TITLE = rf"(?i)[(\[—–:-] ?{RETIRED}[)\]]?$"  # the end of "Deploying (deprecated)"
_ABOUT_A_PART = (  # This function is deprecated
    r"(?i)this (?:function|method|option|flag|field|parameter|argument|section|setting|endpoint|property|key)\b"
)


def _reads_as_a_notice(line: str, is_prose: bool) -> bool:
    """Return whether the line, taken alone, says that its own file is deprecated."""
    if not has_any(RETIRING_WORDS, line):
        return False
    bare = without_markup(line)
    if re.match(_ABOUT_A_PART, bare):
        return False
    is_title = is_prose and line.startswith("# ")
    if is_title and re.search(_RETIRED_TITLE, bare):
        return True
    return bool(re.match(_ABOUT_ITSELF, bare))


_SECTION_ITEM_OR_ROW = r"##|\s*[-*+|] "  # the start of "## Old", "- Old" or "| Old |"
# Even in a list, "Status: retired", "State: retired" and "This guide is retired" speak of the whole document.
_OPENINGS_ABOUT_THE_DOCUMENT = ("stat", "this")


def _is_about_a_section(lines: list[str], index: int) -> bool:
    """Return whether a notice in prose covers only a part of the document, as a changelog's "## Deprecated" does."""
    line = lines[index]
    has_front_matter = lines[0].strip() == "---"
    if has_front_matter and line.startswith(_INDENTS):  # a nested key
        return True
    if not re.match(_SECTION_ITEM_OR_ROW, line):
        return False
    return not without_markup(line).lower().startswith(_OPENINGS_ABOUT_THE_DOCUMENT)


_ABOUT_THE_WHOLE = r"(?i)this (?:file|module|script|package)\b"  # This module
_IMPORT = r"import |from \S+ import |#include|#ifn?def|use \w+::"  # the start of "from os import path"
# Matches the start of "export function run()".
_DECLARATION = (
    r"(?:export |pub |public )?(?:async )?(?:func|def|fn|class|type|function|const|var|let|interface|struct)\b"
)
_COMMENT_OR_ANNOTATION = ("#", "//", "*", "/*", "@")


def _is_about_nearby_code(lines: list[str], index: int) -> bool:
    """Return whether a notice in code covers only the code next to it.

    That is so if the notice is indented, follows an import, or is a comment right above a declaration.
    """
    line = lines[index]
    if re.match(_ABOUT_THE_WHOLE, without_markup(line)):
        return False
    if line.startswith(_INDENTS):
        return True
    if any(re.match(_IMPORT, earlier) for earlier in lines[:index]):
        return True
    if not _is_a_comment(line):
        return False
    next_code = next((later for later in lines[index:] if not _is_a_comment(later)), "")
    return bool(re.match(_DECLARATION, next_code))


def _is_a_comment(line: str) -> bool:
    """Return whether the line is in a `#`, `//` or `/* */` comment, or is an annotation such as `@Deprecated`."""
    return line.lstrip().startswith(_COMMENT_OR_ANNOTATION)


_LONGEST_KEY = 16  # A colon within so many characters makes a line a field, such as `deprecated: true`.


def _continues_a_sentence(lines: list[str], index: int) -> bool:
    """Return whether the line only ends a wrapped sentence, as "deprecated." does below "The old flags are"."""
    if index == 0:
        return False
    bare, previous = without_markup(lines[index]), lines[index - 1]
    starts_in_lower_case = bare[:1].islower()
    is_a_field = ":" in bare[:_LONGEST_KEY]
    if not starts_in_lower_case or is_a_field:
        return False
    previous_ends_in_a_letter = without_markup(previous)[-1:].isalpha()
    return previous_ends_in_a_letter and not previous.startswith("#!")

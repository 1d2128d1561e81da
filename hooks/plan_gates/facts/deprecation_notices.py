"""Reads the statements in a text that call a file deprecated.

A text may say so of its own file ("This script is deprecated"), of another ("old.sh is retired; use new.sh"), or of the
one that it replaces ("Replaces old.sh"). The word alone is not enough, since it may be said of a function or an option.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

HEAD_LINES = 15  # What a file says of itself is looked for in these first lines.
_CONTEXT_LINES = 5  # The lines after the head are read only to tell what a notice in the head is about.
_LONGEST_LINE = 500  # Only so much of a line is read, which bounds the patterns' work.
_LONGEST_KEY = 16  # A colon within so many characters makes a line a field, such as `deprecated: true`.
_INDENTS = ("  ", "\t")
_COMMENT_OR_ANNOTATION = ("//", "*", "/*", "@")

# A line with none of these words is spared the patterns, which are slow to compile.
RETIRING_WORDS = ("deprecated", "retired", "obsolete", "superseded", "not use", "n't use", "never use")
REPLACING_WORDS = ("replaces", "supersedes")

# The parts of a statement. Each comment gives a sample.
_RETIRED = r"(?:deprecated|retired|obsolete|superseded)"
_DO_NOT_USE = r"(?:do not|don't|never) use"
_IS = r"(?:is|are|was|has been|have been)(?: now)?"
_THIS = r"this(?: [\w-]+){0,2}"  # this build script
_PATH = r"(?:[\w.@-]{1,100}/){1,20}[\w.@-]{0,100}"  # bin/old
_FILE_NAME = r"[\w@-][\w.@-]{0,100}\.[A-Za-z]\w{0,9}"  # old.sh
_NAME = rf"{_PATH}|{_FILE_NAME}"
_NAMES = rf"(?:{_NAME})(?:(?:,| and|, and| or) (?:{_NAME})){{0,10}}"  # a.sh, b.sh and bin/c
_END_OF_CLAUSE = r"\s*(?:$|[.!,;:()\]|—–→-])"  # the full stop of "deprecated."
_EXPLANATION = r" (?:by|in favou?r|since|as of|use|and|on \d|in v?\d)\b"  # " since", in "deprecated since May"
_ENDS_OR_EXPLAINS = rf"(?={_END_OF_CLAUSE}|{_EXPLANATION})"  # so "deprecated flags" is no statement
_NO_DENIAL = r"(?!: *(?:false|no|null|\[|\{))"  # so "deprecated: false" is no statement
_NO_COMPOUND = r"(?!-\w)"  # so "deprecated-api" is no statement
_ENDS_THE_WARNING = r"(?=\s*(?:$|[.!,;:(—–-]))"  # so "do not use tabs" is no statement
_STARTS_THE_NAME = r"(?<![\w./@-])"  # so "old.sh" is not cut out of "bin/old.sh"
_ENDS_THE_NAME = r"(?![\w/@-]|\.\w)"  # so "old.sh" is not cut out of "old.sh.bak"
_NO_CONDITION = r"(?! (?:for|to|in|when|with|without|directly|unless|on)\b)"  # so "... old.sh on CI" is no statement

# The five ways in which a line calls its own file deprecated.
_STATUS_FIELD = rf"(?:status|state)\W{{1,4}}{_RETIRED}"  # Status: retired
_SUCCESSOR_FIELD = rf"{_RETIRED}[_-]by:"  # superseded_by:
_THE_WORD_ALONE = rf"{_RETIRED}{_NO_DENIAL}{_NO_COMPOUND}{_ENDS_OR_EXPLAINS}"  # Deprecated since May
_WARNING = rf"{_DO_NOT_USE}(?: this(?: \w+)?| any ?more)?{_ENDS_THE_WARNING}"  # Do not use this script.
_SENTENCE = rf"this(?: [\w-]+)? {_IS} {_RETIRED}"  # This script is obsolete
_ABOUT_ITSELF = rf"(?i){_STATUS_FIELD}|{_SUCCESSOR_FIELD}|{_THE_WORD_ALONE}|{_WARNING}|{_SENTENCE}"

_RETIRED_TITLE = rf"(?i)[(\[—–:-] ?{_RETIRED}[)\]]?$"  # the end of "Deploying (deprecated)"
_ABOUT_A_PART = (  # This function is deprecated
    r"(?i)this (?:function|method|option|flag|field|parameter|argument|section|setting|endpoint|property|key)\b"
)
_ABOUT_THE_WHOLE = r"(?i)this (?:file|module|script|package)\b"

# Matches "old.sh is retired" and "old.sh | deprecated".
_SUBJECT_FIRST = (
    rf"{_STARTS_THE_NAME}(?P<first>{_NAMES})(?: \w+)?"  # old.sh script
    rf"(?: {_IS} |\s*[—–:|(\[-]+\s*)"  # "is", or a dash
    rf"(?:{_RETIRED}|{_DO_NOT_USE}){_ENDS_OR_EXPLAINS}"
)
# Matches "Deprecated: old.sh" and "Do not use old.sh".
_SUBJECT_LAST = rf"(?:^{_RETIRED}: |\b{_DO_NOT_USE} )(?P<last>{_NAMES}){_ENDS_THE_NAME}{_NO_CONDITION}"
# Matches "Replaces old.sh" and "This script supersedes the legacy bin/old".
_REPLACES = (
    r"(?i)(?:^|[.;—–(-] ?)"  # the start of a clause
    rf"(?:{_THIS} |it )?(?:replaces|supersedes):? +"
    rf"(?:the )?(?:old |legacy )?[\[\"']*(?P<name>{_NAME})"
    r"(?![\w/]"  # What follows is not more of the name,
    r"|'s"  # nor a part of the file, as in "Replaces old.sh's parser",
    r"| (?:with|by|in)\b"  # nor what the code does, as in "Replaces a.txt with b.txt",
    r"|\.\w)"  # nor another extension.
)

# Matches "use new.sh" and "→ bin/new".
_POINTS_TO_A_FILE = (
    r"(?i)(?:\b(?<!not )(?:use|by|with|favou?r of|see|prefer|to)\b:?|_by:|→|->)"
    rf" +(?:the )?[\"']?(?P<name>{_NAME})"
)
# Matches "use deploy instead". The name need not look like a file's, so fewer words may introduce it.
_POINTS_TO_A_WORD = r"(?i)\b(?<!not )(?:use|superseded by|favou?r of) (?:the )?(?P<name>[\w./-]+)(?= instead|[.\s]*$)"

_SIGN_OF_A_NAME = r"/|\w\.[A-Za-z]"  # the "d.s" of old.sh
_LINK = r"\[[^\[\]]{1,200}\]\((?P<target>[^()\s]{1,200})\)"  # [the script](old.sh)
_MARKS = (
    r"[*`~]"
    r"|(?<!\w)_+(?=\w+_*(?:\s|:|$))"  # the first mark of _deprecated_
    r"|\"\"\"|'''|-->|\*/"  # the ends of a docstring or a comment
)
_LEADER = r"(?i)^[^\w.]*(?:(?:warning|note|caution|important|notice)\b[^\w.]*)?"  # "// " or "> Warning: "
_SECTION_ITEM_OR_ROW = r"##|\s*[-*+|] "  # the start of "## Old", "- Old" or "| Old |"
_IMPORT = r"import |from \S+ import |#include|#ifn?def|use \w+::"  # the start of "from os import path"
# Matches the start of "export function run()".
_DECLARATION = r"(?:export |pub |public )?(?:func|def|fn|class|type|function|const|var|let|interface|struct)\b"


class Statement(NamedTuple):
    """One place where a text says that a file is deprecated."""

    line: int
    subject: str  # the name as written; "" for the text's own file
    replacement: str | None


def _has(words: tuple[str, ...], text: str) -> bool:
    folded = text.lower()
    return any(word in folded for word in words)


def _bare(line: str) -> str:
    """Return the line without its markup: `> **Note:** see [this](a.sh)` becomes `see a.sh`."""
    line = re.sub(_LINK, r"\g<target>", line[:_LONGEST_LINE])
    line = re.sub(_MARKS, "", line)
    return re.sub(_LEADER, "", line).rstrip()


def _replacement(text: str) -> str | None:
    """Return the name that the text tells its reader to use instead."""
    found = re.search(_POINTS_TO_A_FILE, text) or re.search(_POINTS_TO_A_WORD, text)
    return found["name"].rstrip(".") if found else None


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
        with_next_line = " ".join(map(_bare, lines[index : index + 2]))
        return Statement(line=index + 1, subject="", replacement=_replacement(with_next_line))
    return None


def _reads_as_a_notice(line: str, is_prose: bool) -> bool:
    """Return whether the line, taken alone, says that its own file is deprecated."""
    if not _has(RETIRING_WORDS, line):
        return False
    bare = _bare(line)
    if re.match(_ABOUT_A_PART, bare):
        return False
    is_title = is_prose and line.startswith("# ")
    if is_title and re.search(_RETIRED_TITLE, bare):
        return True
    return bool(re.match(_ABOUT_ITSELF, bare))


def _is_about_a_section(lines: list[str], index: int) -> bool:
    """Return whether a notice in prose covers only a part of the document, as a changelog's "## Deprecated" does."""
    line = lines[index]
    has_front_matter = lines[0].strip() == "---"
    if has_front_matter and line.startswith(_INDENTS):  # a nested key
        return True
    if not re.match(_SECTION_ITEM_OR_ROW, line):
        return False
    # Even in a list, "Status: retired", "State: retired" and "This guide is retired" speak of the whole document.
    return not _bare(line).lower().startswith(("stat", "this"))


def _is_about_nearby_code(lines: list[str], index: int) -> bool:
    """Return whether a notice in code covers only the code next to it.

    That is so if the notice is indented, follows an import, or is a C-style comment on a declaration.
    """
    line = lines[index]
    if re.match(_ABOUT_THE_WHOLE, _bare(line)):
        return False
    if line.startswith(_INDENTS):
        return True
    if any(re.match(_IMPORT, earlier) for earlier in lines[:index]):
        return True
    if not _is_c_style_comment(line):
        return False
    next_code = next((later for later in lines[index:] if not _is_c_style_comment(later)), "")
    return bool(re.match(_DECLARATION, next_code))


def _is_c_style_comment(line: str) -> bool:
    """Return whether the line is in a `//` or `/* */` comment, or is an annotation such as `@Deprecated`."""
    return line.lstrip().startswith(_COMMENT_OR_ANNOTATION)


def _continues_a_sentence(lines: list[str], index: int) -> bool:
    """Return whether the line only ends a wrapped sentence, as "deprecated." does below "The old flags are"."""
    if index == 0:
        return False
    bare, previous = _bare(lines[index]), lines[index - 1]
    starts_in_lower_case = bare[:1].islower()
    is_a_field = ":" in bare[:_LONGEST_KEY]
    if not starts_in_lower_case or is_a_field:
        return False
    previous_ends_in_a_letter = _bare(previous)[-1:].isalpha()
    return previous_ends_in_a_letter and not previous.startswith("#!")


def about_others(text: str) -> Iterator[Statement]:
    """Yield the statements on other files, such as "old.sh is retired; use new.sh" and "Do not use old.sh"."""
    for number, line in enumerate(text.split("\n"), 1):
        if not _has(RETIRING_WORDS, line) or not re.search(_SIGN_OF_A_NAME, line):
            continue
        bare = _bare(line)
        for found in re.finditer(f"(?i){_SUBJECT_FIRST}|{_SUBJECT_LAST}", bare):
            group = "first" if found["first"] else "last"  # whichever of the two patterns has matched
            rest_of_line = bare[found.end(group) :]
            for name in re.findall(_NAME, found[group]):
                yield Statement(number, name.rstrip("."), _replacement(rest_of_line))


def about_predecessors(text: str) -> Iterator[Statement]:
    """Yield the statements, near the top, on files that this one replaces, such as "supersedes: 0003-queue.md"."""
    for number, line in enumerate(text.split("\n", HEAD_LINES)[:HEAD_LINES], 1):
        if not _has(REPLACING_WORDS, line):
            continue
        if found := re.search(_REPLACES, _bare(line)):
            yield Statement(number, found["name"].rstrip("."), None)

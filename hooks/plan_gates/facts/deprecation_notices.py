"""Reads a text's statements that a file is deprecated. The word alone proves nothing: it must be said of the file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

HEAD_LINES = 15
# A line with none of these words is spared the patterns, which are slow to compile.
RETIRING_WORDS = ("deprecated", "retired", "obsolete", "superseded", "not use", "n't use", "never use")
REPLACING_WORDS = ("replaces", "supersedes")
_RETIRED = r"(?:deprecated|retired|obsolete|superseded)"
_DO_NOT_USE = r"(?:do not|don't|never) use"
_NAME = r"(?:[\w.@-]{1,100}/){1,20}[\w.@-]{0,100}|[\w@-][\w.@-]{0,100}\.[A-Za-z]\w{0,9}"
_THIS = r"this(?: [\w-]+){0,2}"
_IS = r"(?:is|are|was|has been|have been)(?: now)?"
_ENDS_OR_EXPLAINS = r"(?=\s*(?:$|[.!,;:()\]|—–→-])| (?:by|in favou?r|since|as of|use|and|on \d|in v?\d)\b)"
_ABOUT_ITSELF = (
    rf"(?:status|state)\W{{1,4}}{_RETIRED}"
    rf"|{_RETIRED}(?:[_-]by:|(?!: *(?:false|no|null|\[|\{{))(?!-\w){_ENDS_OR_EXPLAINS})"
    rf"|{_DO_NOT_USE}(?: this(?: \w+)?| any ?more)?(?=\s*(?:$|[.!,;:(—–-]))"
    rf"|this(?: [\w-]+)? {_IS} {_RETIRED}"
)
_NAMES = rf"((?:{_NAME})(?:(?:,| and|, and| or) (?:{_NAME})){{0,10}})"
_SUBJECT_FIRST = (
    rf"(?<![\w./@-]){_NAMES}(?: \w+)?(?: {_IS} |\s*[—–:|(\[-]+\s*)(?:{_RETIRED}|{_DO_NOT_USE}){_ENDS_OR_EXPLAINS}"
)
_SUBJECT_LAST = (
    rf"(?:^{_RETIRED}: |\b{_DO_NOT_USE} ){_NAMES}(?![\w/@-]|\.\w)"
    r"(?! (?:for|to|in|when|with|without|directly|unless|on)\b)"  # a limit on its use is no retirement
)
_REPLACES = (
    rf"(?i)(?:^|[.;—–(-] ?)(?:{_THIS} |it )?(?:replaces|supersedes):? +(?:the )?(?:old |legacy )?[\[\"']*({_NAME})"
    r"(?![\w/]|'s| (?:with|by|in)\b|\.\w)"  # "replaces x with y" tells what the code does
)
_ABOUT_A_PART = r"this (?:function|method|option|flag|field|parameter|argument|section|setting|endpoint|property|key)\b"
_IMPORT = r"import |from \S+ import |#include|#ifn?def|use \w+::"
_DECLARATION = r"(?:export |pub |public )?(?:func|def|fn|class|type|function|const|var|let|interface|struct)\b"


class Statement(NamedTuple):
    line: int
    subject: str  # the name as written; "" for the text's own file
    replacement: str | None


def _has(words: tuple[str, ...], text: str) -> bool:
    folded = text.lower()
    return any(word in folded for word in words)


def _bare(line: str) -> str:
    """The line less its emphasis, code marks, link targets and comment leader."""
    line = re.sub(r"\[([^\[\]]{1,200})\]\(([^()\s]{1,200})\)", r"\2", line[:500])
    line = re.sub(r"[*`~]|(?<!\w)_+(?=\w+_*(?:\s|:|$))|\"\"\"|'''|-->|\*/", "", line)
    return re.sub(r"(?i)^[^\w.]*(?:(?:warning|note|caution|important|notice)\b[^\w.]*)?", "", line).rstrip()


def _replacement(text: str) -> str | None:
    found = re.search(
        rf"(?i)(?:\b(?<!not )(?:use|by|with|favou?r of|see|prefer|to)\b:?|_by:|→|->) +(?:the )?[\"']?({_NAME})", text
    )
    found = found or re.search(
        r"(?i)\b(?<!not )(?:use|superseded by|favou?r of) (?:the )?([\w./-]+)(?= instead|[.\s]*$)", text
    )
    return found[1].rstrip(".") if found else None


def about_itself(text: str, is_prose: bool) -> Statement | None:
    lines = text.split("\n", HEAD_LINES + 5)[: HEAD_LINES + 5]
    for number, line in enumerate(lines[:HEAD_LINES]):
        if not _has(RETIRING_WORDS, line):
            continue
        bare = _bare(line)
        is_title = is_prose and line.startswith("# ") and re.search(rf"(?i)[(\[—–:-] ?{_RETIRED}[)\]]?$", bare)
        if not (is_title or re.match(f"(?i){_ABOUT_ITSELF}", bare)) or re.match(f"(?i){_ABOUT_A_PART}", bare):
            continue
        is_about_a_part = _is_about_a_section if is_prose else _is_about_code
        if not (is_about_a_part(lines, number) or _continues_a_sentence(lines, number)):
            return Statement(number + 1, "", _replacement(" ".join(map(_bare, lines[number : number + 2]))))
    return None


def _is_about_a_section(lines: list[str], number: int) -> bool:
    """A changelog's "## Deprecated", a list's item, or a nested key of the front matter."""
    line = lines[number]
    if line.startswith(("  ", "\t")) and lines[0].strip() == "---":
        return True
    return bool(re.match(r"##|\s*[-*+|] ", line)) and not _bare(line).lower().startswith(("stat", "this"))


def _is_about_code(lines: list[str], number: int) -> bool:
    """What is indented, follows the imports or touches a declaration describes that code, not the file."""
    line, leaders = lines[number], ("//", "*", "/*", "@")
    if re.match(r"(?i)this (?:file|module|script|package)\b", _bare(line)):
        return False
    if line.startswith(("  ", "\t")) or any(re.match(_IMPORT, earlier) for earlier in lines[:number]):
        return True
    following = next((each for each in lines[number:] if not each.lstrip().startswith(leaders)), "")
    return line.lstrip().startswith(leaders) and bool(re.match(_DECLARATION, following))


def _continues_a_sentence(lines: list[str], number: int) -> bool:
    bare, previous = _bare(lines[number]), lines[number - 1] if number else ""
    return bare[:1].islower() and ":" not in bare[:16] and _bare(previous)[-1:].isalpha() and previous[:2] != "#!"


def about_others(text: str) -> Iterator[Statement]:
    """Lines such as "old.sh is retired; use new.sh", "| old.sh | deprecated |" and "Do not use old.sh"."""
    for number, line in enumerate(text.split("\n"), 1):
        if not _has(RETIRING_WORDS, line) or not re.search(r"/|\w\.[A-Za-z]", line):
            continue
        bare = _bare(line)
        for found in re.finditer(f"(?i){_SUBJECT_FIRST}|{_SUBJECT_LAST}", bare):
            for name in re.findall(_NAME, found[1] or found[2]):
                yield Statement(number, name.rstrip("."), _replacement(bare[found.end(found.lastindex or 0) :]))


def about_predecessors(text: str) -> Iterator[Statement]:
    """Lines at the top such as "Replaces old.sh" and "supersedes: 0003-queue.md"."""
    for number, line in enumerate(text.split("\n", HEAD_LINES)[:HEAD_LINES], 1):
        if _has(REPLACING_WORDS, line) and (found := re.search(_REPLACES, _bare(line))):
            yield Statement(number, found[1].rstrip("."), None)

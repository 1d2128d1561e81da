"""Finds each `grep` of one file whose count the plan states. Nothing is run."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.documents.shell import commands_in
from plan_gates.plan.mentions import is_withdrawn
from plan_gates.plan.wording import SHAPES

_LONGEST = 500  # of a command, and of what is said of it
# A grep after a pipe reads no file, and one after `if` asks a question.
_GREP = r"(?m)(?:^|[`;]|&&|\$\(|<automated>|CDATA\[)[ \t]{0,40}(?:\$ )?(?P<negated>! +)?(?P<grep>grep) "
_FLAGS = r"-[cnqiwsrRHhEFP]*e?|--"
_NOUN = r"(?:match(?:es|ing)?|lines?|hits?|results?|occurrences?|output)"
_STATED = (
    r"(?i)[\s#*(:,—–-]*(?:expect(?:ed|s)?(?: output| result)?"
    r"|(?:should |must )?(?:returns?|prints?|outputs?|shows?|finds?)|(?:should|must) be|==?|→|->)"
    r"[\s*:`]*(?:exactly[ *`]+)?"
    rf"(?:(?P<none>nothing|empty|(?:no|zero) {_NOUN})|(?P<count>\d{{1,4}}|zero)[*`]*(?P<noun> {_NOUN})?)"
    r"(?![\w+/–-]|\.\d)(?P<remark>.*)"
)
_HEDGE = r"(?i)\b(?:or|if|unless|except|only|outside|other|besides|apart|before|until|more|least|minimum|then)\b"


class Grep(NamedTuple):
    start: int
    block: Block
    pattern: str  # as grep receives it
    matcher: re.Pattern[str]  # it matches no line that grep would not
    path: str
    expected: int


def greps_in(document: Markdown) -> Iterator[Grep]:
    text = document.source.text
    for found in re.finditer(_GREP, text):
        start = found.start("grep")
        block = document.block_at(start)
        if block is None or is_withdrawn(block, start) or block.language not in {"", *SHAPES["shells"]}:
            continue
        span = block.span_at(start)
        line = text[start : min(span.end if span else block.end, start + _LONGEST)].partition("\n")[0]
        words = next(commands_in(line.rstrip("`") if span else line, 0, len(line.partition("</automated>")[0]))).words
        end = start + words[-1].start + len(words[-1].text)
        try:
            arguments = shlex.split(text[start:end])[1:]
        except ValueError:
            continue
        flags = [each for each in arguments if each.startswith("-")]
        operands = [each for each in arguments if not each.startswith("-")]
        if len(operands) != 2 or "$" in text[start:end] or not all(re.fullmatch(_FLAGS, each) for each in flags):
            continue
        (pattern, path), letters = operands, "".join(flags)
        if found["negated"]:
            expected = None if text[end : end + 9].lstrip().startswith("|") else 0
        else:
            expected = _stated_count(_what_follows(document, block, end), "c" in letters)
        if expected is not None and (matcher := _matcher(pattern, letters)):
            yield Grep(start, block, pattern, matcher, posixpath.normpath(path), expected)


def _what_follows(document: Markdown, block: Block, end: int) -> str:
    """The text after a command, less what closes its code. What follows a block is about its only command."""
    after = document.source.text[end : end + _LONGEST]
    is_alone = (
        block.kind == "code" and block.end - block.start < _LONGEST and "\n" not in document.text_of(block).strip()
    )
    if is_alone:
        return re.sub(r"^\s*(?:```+|~~~+)", "", after)
    return after[: block.end - end] if block.kind == "code" else after.lstrip("`")


def _stated_count(after: str, counts: bool) -> int | None:
    if compared := re.match(r"""\)"? +(?:-eq|==?) +"?(\d{1,4})"?(?: +\]+)? *(?:$|[\n`<;&])""", after):
        return int(compared[1]) if counts else None
    stated = re.match(_STATED, after)
    if stated is None or re.search(_HEDGE, stated["remark"]):
        return None
    if not (stated["none"] or stated["noun"] or counts):  # "returns 0" is then the exit status, and means a match
        return None
    return int(stated["count"]) if (stated["count"] or "").isdecimal() else 0


def _matcher(pattern: str, flags: str) -> re.Pattern[str] | None:
    """Only fixed strings, `\\b` and alternation are taken, since none of them can backtrack. A dot is just a dot."""
    if "F" in flags:
        pieces = [re.escape(pattern)]
    else:
        is_extended = "E" in flags or "P" in flags
        either = "|" if is_extended else r"\|"
        operators = {*"*[^", *("(){+?" if is_extended else (r"\(", r"\)", r"\{", r"\+", r"\?")), r"\<", r"\>"}
        pieces = []
        for token in re.findall(r"\\?.", pattern):
            if token in operators or re.fullmatch(r"\\[^\Wb]", token):
                return None
            pieces.append({either: "|", r"\b": r"\b"}.get(token) or re.escape(token[-1]))
    body = "".join(pieces)
    return re.compile(rf"(?<!\w)(?:{body})(?!\w)" if "w" in flags else body, re.IGNORECASE if "i" in flags else 0)

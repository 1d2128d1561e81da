"""Finds lines and definitions by their look and their indentation, in any language. Lines count from 1."""

import re
from collections.abc import Iterator

from plan_gates.core.source import Source
from plan_gates.review.passages import lines_of

_MODIFIER = r"(?:pub(?:\(\w+\))?|export|default|declare|public|private|protected|internal|static|final|abstract|async)"
_KEYWORD = r"def|defp|fn|func|fun|function\*?|class|struct|enum|trait|interface|type|record|module|macro_rules!"
_DEFINITIONS = [
    re.compile(pattern)
    for pattern in (
        rf"\s*+(?:(?:{_MODIFIER}|const|unsafe|data|override) )*(?:{_KEYWORD}) (?:\([^)]*\) |self\.)?(\w+)",
        rf"(?:(?:\s*+{_MODIFIER} )*(?:const|let|var|val|static) |#define )(\w+)\b(?! \w+\s*\()",
        r"(?i)\s*+create (?:table|view|type)(?: if not exists)? \W?(\w+)",
        # A method, or a function of the C family or the shell, has no keyword.
        rf"\s*+(?:{_MODIFIER} )++(?:[\w<>\[\],?]++ ){{0,3}}(\w+)\s?[(<:=]",
        r"\s*+(?!(?:if|for|while|switch|catch|return|else|match|go|defer|await)\b)"
        r"(?:[\w<>\[\],:]++[ *&]++){0,4}(\w++)\s?\([^()\"']*+\)[^;=()]*\{$",
        r"(\w++)\s*+(?::[^=]++)?=(?!=)",
        r"\t([A-Z]\w*+) ++[\w*\[=]",  # a field or a constant in Go
    )
]
_LONGEST_HEAD = 240
_LONGEST_BODY = 250
_LONGEST_PREAMBLE = 12
_MOST_MATCHES = 200


def lines_with(source: Source, text: str) -> list[int]:
    """Return the first lines that hold the text, other than as a part of a longer word."""
    lines: dict[int, None] = {}
    start = source.text.find(text)
    while start >= 0 and len(lines) < _MOST_MATCHES:
        end = start + len(text)
        edges = (source.text[start - 1 : start] + text[0], text[-1] + source.text[end : end + 1])
        if not any(len(edge) == 2 and edge.isascii() and edge.replace("_", "a").isalnum() for edge in edges):
            lines[source.position(start)[0]] = None
        start = source.text.find(text, end)
    return list(lines)


def defined_on(line: str) -> str | None:
    """Return the name that the line defines, if it looks like a definition."""
    head = line[:_LONGEST_HEAD]
    return next((found[1] for pattern in _DEFINITIONS if (found := pattern.match(head))), None)


def outline(source: Source) -> list[tuple[int, str]]:
    """Return the line and the name of each definition."""
    return [(number, name) for number, line in enumerate(source.parsed(lines_of), 1) if (name := defined_on(line))]


def extent(source: Source, head: int) -> range:
    """Return the lines of the definition that starts on that one, with the comments and decorators above it."""
    lines = source.parsed(lines_of)
    first = last = head
    while first > max(1, head - _LONGEST_PREAMBLE) and lines[first - 2].lstrip().startswith(("/", "#", "*", "@")):
        first -= 1
    for number, line in enumerate(lines[head : head + _LONGEST_BODY], head + 1):
        if line.strip():
            is_inside = _indent(line) > _indent(lines[head - 1])
            if not (is_inside or re.match(r"\s*(?:[)\]{}]|(?:end|where)\b)", line)):
                break
            last = number
    return range(first, last + 1)


def enclosing(source: Source, number: int) -> Iterator[int]:
    """Yield the first line of each definition that the line is inside."""
    lines = source.parsed(lines_of)
    depth = _indent(lines[number - 1])
    for above in range(number - 1, max(number - 2 * _LONGEST_BODY, 0), -1):
        line = lines[above - 1]
        if depth == 0:
            return
        if _indent(line) < depth and line.lstrip()[:1] not in ("", ")", "{", "#", "/"):
            depth = _indent(line)
            if defined_on(line):
                yield above


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

"""Serves a reviewer's requests to search, read and list the code."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.core.source import Source
from plan_gates.core.text import counted, printable
from plan_gates.documents.passages import lines_of
from plan_gates.fact_check.code import Code, Withheld
from plan_gates.fact_check.matcher import Matcher
from plan_gates.fact_check.patterns import glob_expression, search_pattern
from plan_gates.fact_check.requests import List, Read, Refused, Search, members_of, read_request
from plan_gates.fact_check.results import Result, ResultLine, line_of

_MOST_MATCHES = 200  # for one search
_FILES_AT_ONCE = 16  # that are handed to the matcher
_LONGEST_ECHO = 400  # characters of a request that are repeated above its result
_MOST_NAMESAKES = 5  # in the hint for a name that is no file's
# Matches `vendor/a.go`, `app.min.js` and `package-lock.json`, which would crowd out the project's own code.
_SEARCHED_LAST = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|dist)/"
    r"|(?:\.(?:min\.\w+|map|lock|sum|svg|[ct]sv|jsonl|log)|-lock\.\w+)$"
)


def serve(code: Code, requests: Sequence[object]) -> list[Result]:
    """Return each request's whole result, or the reason why it has none."""
    with closing(Matcher()) as matcher:
        server = _Server(code, matcher)
        return [Result(_echo(request), server.rows_for(request)) for request in requests]


def _echo(request: object) -> str:
    text = printable(json.dumps(members_of(request), ensure_ascii=False))
    return text if len(text) <= _LONGEST_ECHO else f"{text[:_LONGEST_ECHO]}…"


class _Server:
    def __init__(self, code: Code, matcher: Matcher) -> None:
        self._code = code
        self._matcher = matcher
        self._scopes: dict[str | None, list[str]] = {}

    def rows_for(self, request: object) -> list[ResultLine]:
        self._matcher.start_request()
        try:
            match read_request(request):
                case Search() as search:
                    return self._search(search)
                case Read() as read:
                    return self._read(read)
                case List(glob):
                    return [ResultLine(name) for name in self._named_by(glob)]
        except Refused as reason:
            return [ResultLine(f"(Not served. {printable(str(reason))})")]

    def _named_by(self, glob: str) -> list[str]:
        """Return the files that match the glob. Their names are searched as the lines of one text."""
        names = self._code.names
        [numbers] = self._matcher.matching_lines(glob_expression(nfc(glob)), ["\n".join(names)])
        if not (names and numbers):
            raise Refused("No tracked file matches the glob.")
        return [names[number - 1] for number in numbers]

    def _read(self, request: Read) -> list[ResultLine]:
        name = posixpath.normpath(nfc(request.file).replace("\\", "/"))
        try:
            lines = lines_of(self._code.source(name))
        except Withheld as reason:
            raise Refused(f"That {reason}.{self._other_meaning(name)}") from reason
        if request.first > len(lines):
            raise Refused(f"The file has only {counted(len(lines), 'line')}.")
        last = min(request.last or len(lines), len(lines))
        numbers = range(request.first, last + 1)
        heading = ResultLine(f"=== {name} ({counted(len(lines), 'line')})")
        return [heading, *(line_of(name, number, lines[number - 1]) for number in numbers)]

    def _other_meaning(self, name: str) -> str:
        """Return a hint at what the reviewer may have meant by a name that is no file's."""
        names = self._code.names
        if name in names:
            return ""
        if any(each.startswith(f"{name}/") for each in names):
            return ' It is a folder, so use "list".'
        ending = f"/{posixpath.basename(name)}"
        namesakes = [each for each in names if f"/{each}".endswith(ending)][:_MOST_NAMESAKES]
        return f" Git does track {', '.join(namesakes)}." if namesakes else ""

    def _search(self, request: Search) -> list[ResultLine]:
        """Return the matching lines with their context, up to the limit on matches."""
        rows, matches_left = [], _MOST_MATCHES
        for source, numbers in self._matches(request):
            if matches_left > 0:  # The files before may have used up the limit exactly.
                rows += _excerpt(source, numbers[:matches_left], request.context)
            if len(numbers) > matches_left:
                return [*rows, ResultLine(f"(Cut at {_MOST_MATCHES} matches. There are more, so narrow the search.)")]
            matches_left -= len(numbers)
        left_out = "Withheld files" if request.glob else "Markdown and withheld files"
        return rows or [ResultLine(f"(No match. {left_out} are not searched.)")]

    def _matches(self, request: Search) -> Iterator[tuple[Source, list[int]]]:
        """Yield each file that has matches, with the numbers of their lines."""
        pattern = search_pattern(request.pattern)
        sources = self._code.sources_with(self._scope(request.glob), pattern.words, pattern.any_case)
        while batch := list(islice(sources, _FILES_AT_ONCE)):
            texts = [source.text.removesuffix("\n") for source in batch]
            for source, numbers in zip(batch, self._matcher.matching_lines(pattern.expression, texts), strict=True):
                if numbers:
                    yield source, numbers

    def _scope(self, glob: str | None) -> list[str]:
        """Return the files to search, in order."""
        if glob not in self._scopes:
            names = self._named_by(glob) if glob else [name for name in self._code.names if not is_markdown(name)]
            self._scopes[glob] = sorted(names, key=lambda name: bool(_SEARCHED_LAST.search(name)))
        return self._scopes[glob]


def _excerpt(source: Source, matches: Sequence[int], context: int) -> list[ResultLine]:
    """Return the matching lines, each with `context` lines on both sides. No line is shown twice."""
    lines = lines_of(source)
    rows = [ResultLine(f"=== {source.name}")]
    last_shown = 0
    for match in matches:
        first = max(match - context, last_shown + 1)
        skips_lines = last_shown > 0 and first > last_shown + 1
        if context and skips_lines:
            rows.append(ResultLine("..."))
        last_shown = min(match + context, len(lines))
        rows += (line_of(source.name, number, lines[number - 1]) for number in range(first, last_shown + 1))
    return rows

"""Reads the comments that silence a finding.

    <!-- plan-gates: ignore path_missing -- the build writes this file -->

A comment names kinds of finding, and gives its reason after `--`. `ignore` covers the comment's own lines and the
next line, or the whole code block that starts there. `ignore-file` covers the whole file.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.findings import Finding, fault_of
from plan_gates.core.invocation import command
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.core.text import nearest
from plan_gates.engine.registry import all_rules, find_rule
from plan_gates.engine.rules import IGNORE_INVALID
from plan_gates.gates.contract import Problem

if TYPE_CHECKING:
    from plan_gates.documents.markdown import Markdown

# Matches the comment shown above. Its repeats are bounded, so that a search stays quick on any text.
_COMMENT = r"""(?xs)
    (?<!`)  # After a backtick, a comment is only being quoted, in any kind of file.
    <!-- \s{0,20} plan-gates: \s{0,20}
    (?P<verb> ignore-file | ignore ) \s
    (?P<body> (?: (?!-->|<!--) . ){1,1000} )
    -->
"""
# Matches the `--` in `path_missing -- why`, or the long dash that an editor has made of it.
# A dash needs a space before it (the first alternative); for `--`, a space after it will do too (the second).
_BEFORE_REASON = r"(?:^|\s)(?:--|[—–])|--(?:\s|$)"
# Matches each kind in `path_missing, path_doubtful`.
_KIND = r"[^\s,]+"


class Ignore(NamedTuple):
    """One kind in one comment."""

    file: str
    offset: int
    line: int
    kind: str  # as written
    reason: str
    lines: range | None  # None for the whole file


def ignores_in(source: Source) -> list[Ignore]:
    """Return an Ignore for each kind in each comment of the file. A comment in Markdown code is only an example."""
    if "<" not in source.text or "plan-gates:" not in source.text:  # One character is found far more quickly.
        return []
    comments = list(re.finditer(_COMMENT, source.text))
    if not comments:
        return []
    document = _markdown(source)
    fence_ends = _fence_ends(source, document)
    ignores = []
    for comment in comments:
        if document and document.code_around(comment.start()):
            continue
        kinds, *after_dashes = re.split(_BEFORE_REASON, comment["body"], maxsplit=1)
        reason = " ".join("".join(after_dashes).split())
        line = _line_at(source, comment.start())
        covered = _covered_lines(source, comment, fence_ends)
        for kind in re.findall(_KIND, kinds):
            ignores.append(Ignore(source.name, comment.start(), line, kind, reason, covered))
    return ignores


def _covered_lines(source: Source, comment: re.Match[str], fence_ends: dict[int, int]) -> range | None:
    """Return the lines on which the comment silences findings, or None for the whole file.

    `fence_ends` gives the last line of each fenced code block, by its first line.
    """
    if comment["verb"] == "ignore-file":
        return None
    below = _line_at(source, comment.end()) + 1
    if below + 1 in fence_ends and _is_blank(source, below):  # Formatters put a blank line before a code block.
        below += 1
    last = fence_ends.get(below, below)
    return range(_line_at(source, comment.start()), last + 1)


def _fence_ends(source: Source, document: "Markdown | None") -> dict[int, int]:
    """Return the last line of each fenced code block, by its first line."""
    if document is None:
        return {}
    fences = [block.fence for block in document.blocks if block.fence]
    return {_line_at(source, start): _line_at(source, end - 1) for start, end in fences}


def _line_at(source: Source, offset: int) -> int:
    line, _ = source.position(offset)
    return line


def _is_blank(source: Source, line: int) -> bool:
    start, end = source.line_span(line)
    return not source.text[start:end].strip()


def _markdown(source: Source) -> "Markdown | None":
    if not is_markdown(source.name):
        return None
    from plan_gates.documents.markdown import readable_markdown

    return readable_markdown(source)


class Silencer:
    """Looks up the ignore comments of one file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.ignores = ignores_in(source)
        # The key is a kind and a line. The line is None for a comment that covers the whole file.
        self._by_place: dict[tuple[str, int | None], list[Ignore]] = {}
        for ignore in self.ignores:
            if rule := find_rule(ignore.kind):
                for line in ignore.lines or [None]:  # None stands for the whole file.
                    self._by_place.setdefault((fault_of(rule.kind), line), []).append(ignore)

    def covering(self, finding: Finding) -> Ignore | None:
        """Return the comment that is meant for the finding. One with a reason is preferred, as only that silences."""
        if not self._by_place:
            return None
        found: list[Ignore] = []
        for spelling in finding.spellings():
            kind = fault_of(spelling.kind)
            found += self._by_place.get((kind, spelling.line), [])
            found += self._by_place.get((kind, None), [])
        for ignore in found:
            if ignore.reason:
                return ignore
        return found[0] if found else None

    def unknown_kinds(self) -> Iterator[Problem]:
        """Yield a problem for each kind that a comment names, and that no rule has."""
        previous_offset = None
        for ignore in self.ignores:
            is_first_in_comment = ignore.offset != previous_offset
            previous_offset = ignore.offset
            # Without its `--`, a reason reads as more kinds. So only the first word is sure to be meant as one.
            if find_rule(ignore.kind) is None and (ignore.reason or is_first_in_comment):
                yield self._unknown_kind(ignore)

    def _unknown_kind(self, ignore: Ignore) -> Problem:
        message = f"The ignore comment names `{ignore.kind}`, which is no kind of finding, so it silences nothing."
        if guess := nearest(ignore.kind, all_rules()):
            fix = f"Did you mean `{guess}`?"
        else:
            fix = f"`{command('explain')}` lists the kinds."
        return Problem(IGNORE_INVALID, self._source, ignore.offset, ignore.kind, message, fix)

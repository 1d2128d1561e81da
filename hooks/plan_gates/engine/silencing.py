"""The comments that silence a finding."""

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

# A comment that opens a code span is being quoted, in any kind of file. Editors turn `--` into a dash.
_COMMENT = r"(?<!`)<!--\s{0,20}plan-gates:\s{0,20}(ignore-file|ignore)\s((?:(?!-->|<!--).){1,1000})-->"
_BEFORE_REASON = r"(?:^|\s)(?:--|[—–])|--(?:\s|$)"


class Ignore(NamedTuple):
    """One kind in one comment."""

    file: str
    offset: int
    line: int
    kind: str  # as written
    reason: str
    lines: range | None  # None for the whole file


def ignores_in(source: Source) -> list[Ignore]:
    may_have_one = "<" in source.text and "plan-gates:" in source.text  # one character is found far more quickly
    comments = list(re.finditer(_COMMENT, source.text, re.DOTALL)) if may_have_one else []
    document = _markdown(source) if comments else None
    fences = (block.fence for block in document.blocks if block.fence) if document else ()
    fence_ends = {source.position(start)[0]: source.position(end - 1)[0] for start, end in fences}
    ignores: list[Ignore] = []
    for comment in comments:
        if document and document.code_around(comment.start()):
            continue
        kinds, *reason = re.split(_BEFORE_REASON, comment[2], maxsplit=1)
        first, last = source.position(comment.start())[0], source.position(comment.end())[0]
        below = last + 1
        if below + 1 in fence_ends and not source.text[slice(*source.line_span(below))].strip():
            below += 1  # formatters put a blank line before a fence
        lines = None if comment[1] == "ignore-file" else range(first, fence_ends.get(below, below) + 1)
        why = " ".join("".join(reason).split())
        ignores += (
            Ignore(source.name, comment.start(), first, kind, why, lines) for kind in re.findall(r"[^\s,]+", kinds)
        )
    return ignores


def _markdown(source: Source) -> "Markdown | None":
    if not is_markdown(source.name):
        return None
    from plan_gates.documents.markdown import readable_markdown

    return readable_markdown(source)


class Silencer:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.ignores = ignores_in(source)
        self._by_place: dict[tuple[str, int | None], list[Ignore]] = {}
        for ignore in self.ignores:
            if rule := find_rule(ignore.kind):
                for line in ignore.lines or [None]:
                    self._by_place.setdefault((fault_of(rule.kind), line), []).append(ignore)

    def covering(self, finding: Finding) -> Ignore | None:
        """The comment that is meant for the finding. It silences it only if it gives a reason."""
        places = ((fault_of(each.kind), line) for each in finding.spellings() for line in (each.line, None))
        found = (ignore for place in places for ignore in self._by_place.get(place, ())) if self._by_place else ()
        return min(found, key=lambda ignore: not ignore.reason, default=None)

    def unknown_kinds(self) -> Iterator[Problem]:
        for number, ignore in enumerate(self.ignores):
            # Without its `--`, a reason reads as more kinds.
            is_first = not number or self.ignores[number - 1].offset != ignore.offset
            if find_rule(ignore.kind) is None and (ignore.reason or is_first):
                guess = nearest(ignore.kind, all_rules())
                message = (
                    f"The ignore comment names `{ignore.kind}`, which is no kind of finding, so it silences nothing."
                )
                fix = f"Did you mean `{guess}`?" if guess else f"`{command('explain')}` lists the kinds."
                yield Problem(IGNORE_INVALID, self._source, ignore.offset, ignore.kind, message, fix)

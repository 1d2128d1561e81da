"""Reads a model's faults, and keeps those whose quote is really in the file that they cite."""

import posixpath
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from plan_gates.core.source import Source
from plan_gates.engine.rules import FACT_CONTRADICTED
from plan_gates.fact_check.prompt import ACCEPTED_ANSWER, Prompt
from plan_gates.gates.contract import Problem
from plan_gates.review.passages import Passage, lines_of, occurrences, without_line_numbers
from plan_gates.review.plain_text import one_line
from plan_gates.reviewers.asking import json_in
from plan_gates.reviewers.contract import BadAnswer

_MOST_FAULTS = 100
_LONGEST_REMARK, _LONGEST_QUOTE = 1000, 200


class Faults(NamedTuple):
    verified: list[Problem]
    dropped: int


def read_faults(reply: str, prompt: Prompt) -> Faults:
    """Raises BadAnswer."""
    faults = json_in(reply, ACCEPTED_ANSWER)["faults"]
    if len(faults) > _MOST_FAULTS:
        raise BadAnswer(f"it lists {len(faults)} faults")
    files = {prompt.name_of(source): source for source in (*prompt.excerpts, prompt.plan)}
    files.setdefault(posixpath.basename(prompt.name_of(prompt.plan)), prompt.plan)
    problems = [_verified(fault, prompt, files.get) for fault in faults]
    distinct = {(each.offset, each.message): each for each in problems if each}
    return Faults(list(distinct.values()), problems.count(None))


def _verified(fault: dict[str, Any], prompt: Prompt, file_named: Callable[[str], Source | None]) -> Problem | None:
    plan, line, cited = prompt.plan, int(fault["line"]), fault["evidence"]
    source = file_named(cited["file"].removeprefix("./"))
    if source is None or not 1 <= line <= len(lines_of(plan)) or not fault["fault"].strip():
        return None
    # A line of the plan is no evidence against itself.
    passages = [
        each for each in _passages(prompt.shown(source), cited["quote"]) if (source, each.first_line) != (plan, line)
    ]
    if not passages:
        return None
    passage = min(passages, key=lambda each: abs(each.first_line - cited["line"]))
    file, quote = prompt.name_of(source), _cut(passage.text, _LONGEST_QUOTE)
    correction = _cut(fault["correction"], _LONGEST_REMARK) or "Correct the plan."
    fix = f"{file}:{passage.first_line}: {quote}\n{correction}"
    message = _cut(fault["fault"], _LONGEST_REMARK)
    return Problem(FACT_CONTRADICTED, plan, plan.line_span(line)[0], file, message, fix, identity=quote)


def _passages(source: Source, quote: str) -> list[Passage]:
    """Return where the quote stands. One with no word in it, such as a bracket, would be found anywhere."""
    bare = without_line_numbers(quote).removesuffix("…")
    if not re.search(r"\w\w", bare):
        return []
    return list(occurrences([source], quote)) or list(occurrences([source], bare))


def _cut(text: str, most: int) -> str:
    line = one_line(text)
    return line if len(line) <= most else f"{line[:most]}…"

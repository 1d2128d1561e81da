"""Keeps the faults whose quote is really in the file that they cite."""

import posixpath
import re
from typing import Any, NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.core.plain_text import one_line
from plan_gates.core.source import Source
from plan_gates.documents.passages import Passage, lines_of, occurrences, without_line_numbers
from plan_gates.engine.rules import FACT_CONTRADICTED
from plan_gates.fact_check.answers import Verdict
from plan_gates.fact_check.code import Code, Withheld
from plan_gates.gates.contract import Problem

# Both count characters.
_LONGEST_REMARK = 1000
_LONGEST_QUOTE = 200


class PlanAndCode(NamedTuple):
    """A plan, and the code that it is checked against."""

    plan: Source
    masked_plan: Source  # under the name that the reviewer sees
    code: Code
    named_files: list[str]


class Faults(NamedTuple):
    verified: list[Problem]  # in the reviewer's order, which is the gravest first
    dropped: list[str]  # a description of each, with the reason


class _Unverified(Exception):
    """A fault's evidence does not hold. The message says why."""


def verify(verdict: Verdict, subject: PlanAndCode) -> Faults:
    """Sort the verdict's faults into those whose evidence holds and those that are dropped. A repeat counts once."""
    problems, dropped = {}, []
    for fault in verdict.faults:
        try:
            problem = _problem(fault, subject)
            problems[problem.offset, problem.message] = problem
        except _Unverified as reason:
            dropped.append(f"line {fault['line']}, as {reason}. It said: {_cut(fault['fault'], _LONGEST_REMARK)}")
    return Faults(list(problems.values()), dropped)


def _problem(fault: dict[str, Any], subject: PlanAndCode) -> Problem:
    """Return the fault as a problem on its line of the plan. Raises _Unverified."""
    plan, line = subject.plan, int(fault["line"])
    if not 1 <= line <= len(lines_of(plan)):
        raise _Unverified("the plan has no such line")
    message = _cut(fault["fault"], _LONGEST_REMARK)
    if not message:
        raise _Unverified("it names no fault")
    passage = _quoted_passage(fault["evidence"], line, subject)
    file, quote = passage.source.name, _cut(passage.text, _LONGEST_QUOTE)
    correction = _cut(fault["correction"], _LONGEST_REMARK) or "Correct the plan."
    fix = f"{file}:{passage.first_line}: {quote}\n{correction}"
    return Problem(FACT_CONTRADICTED, plan, plan.line_span(line)[0], file, message, fix, identity=quote)


def _quoted_passage(evidence: dict[str, Any], line_of_fault: int, subject: PlanAndCode) -> Passage:
    """Return the passage with the quote that is nearest to the cited line.

    The file is searched with its secrets masked, so that no finding can reveal one. An agent with its own tools reads
    the unmasked file, so a quote that is not found as given is masked too and looked for again.
    """
    source = _cited_file(evidence["file"], subject)
    masked_quote = subject.code.masked(Source(source.name, evidence["quote"])).text
    passages = _passages(source, evidence["quote"]) or _passages(source, masked_quote)
    if not passages:
        raise _Unverified(f"{source.name} does not have the quote `{_cut(masked_quote, _LONGEST_QUOTE)}`")
    if source is subject.masked_plan:
        passages = [each for each in passages if each.first_line != line_of_fault]
    if not passages:
        raise _Unverified("a line is no evidence against itself")
    return min(passages, key=lambda each: abs(each.first_line - evidence["line"]))


def _cited_file(cited: str, subject: PlanAndCode) -> Source:
    """Return the masked file that a fault cites, which may be the plan itself. Raises _Unverified."""
    name = posixpath.normpath(nfc(cited).replace("\\", "/"))
    plan = subject.masked_plan
    if name in (plan.name, subject.plan.name):
        return plan
    try:
        return subject.code.source(name)
    except Withheld as reason:
        # No such file can be read. If it has the plan's file name, it is taken for the plan under a wrong folder.
        if posixpath.basename(name) == posixpath.basename(plan.name):
            return plan
        raise _Unverified(f"{_cut(cited, _LONGEST_QUOTE)} {reason}") from reason


def _passages(source: Source, quote: str) -> list[Passage]:
    """Return where the quote stands. One with no word in it, such as a bracket, would be found anywhere."""
    bare = without_line_numbers(quote).removesuffix("…")
    if not re.search(r"\w\w", bare):
        return []
    return list(occurrences([source], quote)) or list(occurrences([source], bare))


def _cut(text: str, most: int) -> str:
    line = one_line(text)
    return line if len(line) <= most else f"{line[:most]}…"

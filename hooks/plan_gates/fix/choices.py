"""Finds the ways in which a finding can be mended, for `plan-gates fix` and for editors.

A remark is a few words after a path, which say that the plan creates the file: "(new)", or the formal mark
"[to-be-created] (reason)". It may follow any mention of the path, which is any place where the plan names it.

A remark, or an ignore comment for one line, is offered only if it works: the plan is checked with the edit in place.
Where an edit needs the user's reason, it is tried with a stand-in for that reason.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property, partial
from typing import NamedTuple

from plan_gates.adoption.old_plans import accounts_in
from plan_gates.api import Edit, Finding, Report
from plan_gates.core.config import CONFIG_FILE
from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import fault_of
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.core.text import printable
from plan_gates.documents.markdown import Markdown
from plan_gates.engine.rules import ENGINE_RULES
from plan_gates.fix.ignoring import comments_near, ignore_everywhere
from plan_gates.fix.settings import setting_edit
from plan_gates.fix.structure import keeps_structure
from plan_gates.gates.paths.rules.absent import PATH_DOUBTFUL, PATH_MISSING, PATH_UNDECLARED
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import MARK
from plan_gates.plan.extract.paths import path_claims
from plan_gates.plan.intent.marks import is_a_reason

_STAND_IN_REASON = "say why here"
_LONGEST_TEXT_IN_A_TITLE = 100  # characters
_MAX_MENTIONS = 3  # each costs a check of the plan
# Matches what carries a word on after a path: the `s` of "`job`s", and the `'s` of "`cart.py`'s".
_REST_OF_A_WORD = r"[A-Za-z0-9/]|['’-]\w"

EditForReason = Callable[[str], Edit | None]  # It gives None for a reason with which the edit would not work.


class Remedy(Enum):
    SAFE_FIX = auto()
    CORRECTION = auto()
    IGNORE = auto()
    SETTING = auto()


class Choice(NamedTuple):
    """One way to mend a finding."""

    title: str
    remedy: Remedy
    source: Source  # of the plan, or of the settings
    edits: tuple[Edit, ...]  # with a stand-in, where they need a reason
    question: str = ""  # which asks for that reason
    with_reason: EditForReason | None = None  # which makes the real edit from the user's answer


class Mender:
    """Finds the choices for the findings in one version of one file."""

    def __init__(self, report: Report, source: Source, findings_with: Callable[[str], list[Finding]]) -> None:
        """`findings_with` checks the file with another text, and names files as the engine does."""
        run, workspace = report.run, report.run.workspace
        self._source = source
        self._findings_with = findings_with
        self._is_forbidden = run.filter.is_forbidden
        self._is_strict = run.options.strict or workspace.config.strict
        self._choices: dict[Finding, list[Choice]] = {}
        files = workspace.config.files
        self.settings = workspace.read(files[0]) if files else Source(CONFIG_FILE, "")
        self.settings_path = workspace.path(self.settings.name)
        self._can_change_settings = not workspace.links_out(self.settings.name)

    def choices(self, finding: Finding) -> list[Choice]:
        """Return the ways to mend the finding, best first."""
        if finding not in self._choices:
            found: list[Choice] = []
            self._choices[finding] = found  # The choices that come before a failure are kept.
            with suppress(Unreadable):  # too deep to parse, which is a finding of its own
                found.extend(self._in_order(finding))
        return self._choices[finding]

    def _in_order(self, finding: Finding) -> Iterator[Choice]:
        if finding.edits:
            title = f"Fix {finding.kind}{_new_text(finding.edits)}"
            yield Choice(title, Remedy.SAFE_FIX, self._source, finding.edits)
        # A doubtful path is more often new than mistaken, so here this choice comes before the suggestions.
        if finding.kind == PATH_DOUBTFUL.kind:
            yield from self._new_file(finding)
        if finding.suggestion:
            yield self._correction("Take the suggestion", finding.suggestion)
        if finding.other_suggestion:
            yield self._correction("Take the other suggestion", finding.other_suggestion)
        if finding.kind in (PATH_MISSING.kind, PATH_UNDECLARED.kind):
            yield from self._new_file(finding)
        if all(finding.kind != rule.kind for rule in ENGINE_RULES):
            yield from self._ignore_comments(finding)
            yield from self._setting_changes(finding)

    def _correction(self, title: str, edits: tuple[Edit, ...]) -> Choice:
        return Choice(title + _new_text(edits), Remedy.CORRECTION, self._source, edits)

    def _new_file(self, finding: Finding) -> Iterator[Choice]:
        """Yield the choice to say that the plan creates the file: with "(new)" if that works, or else with the mark."""
        if not self._is_strict and (edit := self._remark_that_works(finding, " (new)")):
            yield Choice(self._title_of_remark("(new)", edit, finding), Remedy.CORRECTION, self._source, (edit,))
        elif edit := self._mark_that_works(finding, _STAND_IN_REASON):
            yield Choice(
                self._title_of_remark(MARK.words, edit, finding),
                Remedy.CORRECTION,
                self._source,
                (edit,),
                question="What is the file for?",
                with_reason=partial(self._mark_that_works, finding),
            )

    def _title_of_remark(self, remark: str, edit: Edit, finding: Finding) -> str:
        title = f"Say that the file is new: add {remark}"
        line, _ = self._source.position(edit.start)
        if line != finding.line:
            title += f" on line {line}"
        return title

    def _mark_that_works(self, finding: Finding, reason: str) -> Edit | None:
        """Return the edit that adds the mark `[to-be-created]` with this reason, if the gates accept that."""
        if not is_a_reason(reason):
            return None
        # The brackets keep the reason apart from the rest of a sentence.
        return self._remark_that_works(finding, f" {MARK.words} ({reason})")

    def _remark_that_works(self, finding: Finding, remark: str) -> Edit | None:
        """Return the first edit that adds the remark, takes the finding away, and brings no other."""
        other_faults = _faults(self._findings_before_edits) - _faults([finding])
        for edit in _insertions_of(remark, self._source, finding):
            unwanted_faults = _faults(self._findings_after(edit)) - other_faults
            if not unwanted_faults:
                return edit
        return None

    @cached_property
    def _findings_before_edits(self) -> list[Finding]:
        """Return the findings with which those after an edit are compared.

        Some rules run only for a plan that has changed, such as those for Shield's designs. Any edit would wake them,
        and be blamed for their findings. So this check makes a harmless change too: it adds a blank line.
        """
        end = len(self._source.text)
        return self._findings_after(Edit(end, end, "\n"))

    def _findings_after(self, edit: Edit) -> list[Finding]:
        found = self._findings_with(self._source.edited([edit]).text)
        return [each for each in found if each.file == self._source.name]

    def _ignore_comments(self, finding: Finding) -> Iterator[Choice]:
        """Yield the choices to ignore the finding on its line, and to ignore its kind in the whole file."""
        if self._is_forbidden(finding.kind) or not is_markdown(self._source.name):
            return
        alike = [each for each in self._findings_before_edits if fault_of(each.kind) == fault_of(finding.kind)]
        on_the_line = [each for each in alike if _is_on_line(each, finding.line)]
        edit_for_line: EditForReason = partial(self._comment_that_silences, on_the_line, finding)
        edit_for_file: EditForReason = partial(ignore_everywhere, self._source, finding)
        question = "Why is it right as it is?"
        if edit := edit_for_line(_STAND_IN_REASON):
            title = f"Ignore {finding.kind} here{_how_many(on_the_line, ' on this line')}"
            yield Choice(title, Remedy.IGNORE, self._source, (edit,), question, with_reason=edit_for_line)
        if edit := edit_for_file(_STAND_IN_REASON):
            title = f"Ignore {finding.kind} in this file{_how_many(alike)}"
            yield Choice(title, Remedy.IGNORE, self._source, (edit,), question, with_reason=edit_for_file)

    def _comment_that_silences(self, meant: list[Finding], finding: Finding, reason: str) -> Edit | None:
        """Return the first comment near the finding that silences those in `meant`, and leaves every other as it is."""
        others = [each for each in self._findings_before_edits if each not in meant]
        for edit in comments_near(self._source, finding, reason):
            expected = [self._shifted(each, edit) for each in others]
            if _places(self._findings_after(edit)) == _places(expected):
                return edit
        return None

    def _shifted(self, finding: Finding, insertion: Edit) -> Finding:
        """Return the finding on the line to which the insertion moves it."""
        line_of_insertion, _ = self._source.position(insertion.start)
        if finding.line < line_of_insertion:
            return finding
        return finding._replace(line=finding.line + insertion.text.count("\n"))

    def _setting_changes(self, finding: Finding) -> Iterator[Choice]:
        """Yield the choices that change the settings: to allow a leaked account, and to turn the rule off."""
        changes = {
            f"Allow the account `{account}`": setting_edit(self.settings, "safety", "allowed_accounts", [account])
            for account in accounts_in(finding)
        }
        if not self._is_forbidden(finding.kind):  # what may not be ignored once is not to be turned off in passing
            changes[f"Turn {finding.kind} off"] = setting_edit(self.settings, "rules", finding.kind, "off")
        for change, edit in changes.items():
            if edit and self._can_change_settings:
                title = printable(f"{change} for every plan, in {self.settings.name}")
                yield Choice(title, Remedy.SETTING, self.settings, (edit,))


def _is_on_line(finding: Finding, line: int) -> bool:
    return any(spelling.line == line for spelling in finding.spellings())


def _faults(findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
    """Count the findings by what is wrong and with which text, wherever they stand."""
    return Counter((fault_of(each.kind), each.token) for each in findings)


def _places(findings: Iterable[Finding]) -> Counter[tuple[int, str, str]]:
    """Count the findings by their line, what is wrong, and with which text."""
    return Counter((each.line, fault_of(each.kind), each.token) for each in findings)


def _how_many(findings: list[Finding], where: str = "") -> str:
    """Return an ending for a title, such as " (all 3 on this line)". A single finding needs none."""
    count = len({(each.line, each.column, each.token) for each in findings})  # two gates report a removed path
    return f" (all {count}{where})" if count > 1 else ""


def _new_text(edits: tuple[Edit, ...]) -> str:
    """Return an ending for a title, such as ": write src/cart.py", if the new text is one short line."""
    text = edits[0].text
    if not text or len(text) > _LONGEST_TEXT_IN_A_TITLE or "\n" in text:
        return ""
    return f": write {printable(text)}"


def _insertions_of(remark: str, source: Source, finding: Finding) -> list[Edit]:
    """Return an edit for each mention of the finding's path that can be followed by the remark."""
    document = source.parsed(Markdown)
    mentions = [claim for claim in _mentions(source, finding) if _takes_a_remark(document, claim)]
    edits = []
    for mention in mentions[:_MAX_MENTIONS]:
        _, end = mention.outer
        edit = Edit(end, end, remark)
        if keeps_structure(source, edit):
            edits.append(edit)
    return edits


def _mentions(source: Source, finding: Finding) -> list[PathClaim]:
    """Return the claim that the finding is about, and then the plan's other claims on the same path."""
    claims = source.parsed(_claims)
    line_start, _ = source.line_span(finding.line)
    offset = line_start + finding.column - 1
    reported = next((claim for claim in claims if claim.start == offset), None)
    if reported is None:
        return []
    others = [claim for claim in claims if claim != reported and claim.full_path == reported.full_path]
    return [reported, *others]


def _claims(source: Source) -> list[PathClaim]:
    return path_claims(source.parsed(Markdown))


def _takes_a_remark(document: Markdown, claim: PathClaim) -> bool:
    """Whether words can follow the claim. They would spoil front matter, a link's definition, a heading or code."""
    block = document.block_at(claim.start)
    if block is None or block.kind == "heading" or claim.syntax is Syntax.FRONT_MATTER:
        return False
    if block.kind == "code":
        return claim.is_drawn  # A drawn tree of files has room for remarks.
    _, end = claim.outer
    return not re.compile(_REST_OF_A_WORD).match(document.source.text, end)

"""What can be offered for a finding."""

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
_LONGEST_TITLE = 100
_MAX_MENTIONS = 3  # each costs a check of the plan


class Remedy(Enum):
    SAFE_FIX = auto()
    CORRECTION = auto()
    IGNORE = auto()
    SETTING = auto()


class Choice(NamedTuple):
    title: str
    remedy: Remedy
    source: Source  # of the plan, or of the settings
    edits: tuple[Edit, ...]  # with a stand-in, where they need a reason
    question: str = ""  # which asks for that reason
    with_reason: Callable[[str], Edit | None] | None = None  # it gives None for a reason that would not work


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
        if finding not in self._choices:
            found = self._choices[finding] = []
            with suppress(Unreadable):  # too deep to parse, which is a finding of its own
                found.extend(self._in_order(finding))
        return self._choices[finding]

    def _in_order(self, finding: Finding) -> Iterator[Choice]:
        if finding.edits:
            yield Choice(f"Fix {finding.kind}{_new_text(finding.edits)}", Remedy.SAFE_FIX, self._source, finding.edits)
        # A doubtful path is more often new than mistaken.
        if finding.kind == PATH_DOUBTFUL.kind:
            yield from self._new_file(finding)
        for which, edits in (("the", finding.suggestion), ("the other", finding.other_suggestion)):
            if edits:
                yield Choice(f"Take {which} suggestion{_new_text(edits)}", Remedy.CORRECTION, self._source, edits)
        if finding.kind in (PATH_MISSING.kind, PATH_UNDECLARED.kind):
            yield from self._new_file(finding)
        if all(finding.kind != rule.kind for rule in ENGINE_RULES):
            yield from self._ignore_comments(finding)
            yield from self._setting_changes(finding)

    def _new_file(self, finding: Finding) -> Iterator[Choice]:
        def title(remark: str, edit: Edit) -> str:
            line = self._source.position(edit.start)[0]
            return f"Say that the file is new: add {remark}" + (f" on line {line}" if line != finding.line else "")

        say_so = partial(self._remark_that_works, finding)
        if not self._is_strict and (edit := say_so(None)):
            yield Choice(title("(new)", edit), Remedy.CORRECTION, self._source, (edit,))
        elif edit := say_so(_STAND_IN_REASON):
            question = "What is the file for?"
            yield Choice(title(MARK.words, edit), Remedy.CORRECTION, self._source, (edit,), question, say_so)

    def _remark_that_works(self, finding: Finding, reason: str | None) -> Edit | None:
        """Only the gates can tell whether a remark takes the finding away, and brings no other."""
        others = _faults(self._findings) - Counter([(fault_of(finding.kind), finding.token)])
        for edit in remarks_that_it_is_new(self._source, finding, reason):
            if _faults(self._findings_after(edit)) <= others:
                return edit
        return None

    @cached_property
    def _findings(self) -> list[Finding]:
        """What an edit is compared with. A plan is judged a little differently once it is changed in any way."""
        end = len(self._source.text)
        return self._findings_after(Edit(end, end, "\n"))

    def _findings_after(self, edit: Edit) -> list[Finding]:
        found = self._findings_with(self._source.edited([edit]).text)
        return [each for each in found if each.file == self._source.name]

    def _ignore_comments(self, finding: Finding) -> Iterator[Choice]:
        if self._is_forbidden(finding.kind) or not is_markdown(self._source.name):
            return
        alike = [each for each in self._findings if fault_of(each.kind) == fault_of(finding.kind)]
        on_the_line = [each for each in alike if any(spelled.line == finding.line for spelled in each.spellings())]
        here = partial(self._comment_that_silences, on_the_line, finding)
        everywhere = partial(ignore_everywhere, self._source, finding)
        for where, with_reason in (
            (f"here{_how_many(on_the_line, ' on this line')}", here),
            (f"in this file{_how_many(alike, '')}", everywhere),
        ):
            if edit := with_reason(_STAND_IN_REASON):
                title = f"Ignore {finding.kind} {where}"
                yield Choice(title, Remedy.IGNORE, self._source, (edit,), "Why is it right as it is?", with_reason)

    def _comment_that_silences(self, meant: list[Finding], finding: Finding, reason: str) -> Edit | None:
        """Only the gates can tell whether a comment takes these findings away, and leaves every other as it is."""
        for edit in comments_near(self._source, finding, reason):
            first, added = self._source.position(edit.start)[0], edit.text.count("\n")
            others = (each for each in self._findings if each not in meant)
            shifted = (each._replace(line=each.line + added * (each.line >= first)) for each in others)
            if _places(self._findings_after(edit)) == _places(shifted):
                return edit
        return None

    def _setting_changes(self, finding: Finding) -> Iterator[Choice]:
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


def _faults(findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
    return Counter((fault_of(each.kind), each.token) for each in findings)


def _places(findings: Iterable[Finding]) -> Counter[tuple[int, str, str]]:
    return Counter((each.line, fault_of(each.kind), each.token) for each in findings)


def _how_many(findings: list[Finding], where: str) -> str:
    count = len({(each.line, each.column, each.token) for each in findings})  # two gates report a removed path
    return f" (all {count}{where})" if count > 1 else ""


def _new_text(edits: tuple[Edit, ...]) -> str:
    text = edits[0].text
    return f": write {printable(text)}" if 0 < len(text) <= _LONGEST_TITLE and "\n" not in text else ""


def remarks_that_it_is_new(source: Source, finding: Finding, reason: str | None) -> list[Edit]:
    """Return an edit for each mention that can take one, the reported mention first. With a reason, it is the mark."""
    if reason is not None and not is_a_reason(reason):
        return []
    document = source.parsed(Markdown)
    claims = source.parsed(_claims)
    offset = source.line_span(finding.line)[0] + finding.column - 1
    reported = [claim for claim in claims if claim.start == offset][:1]
    same = [claim for first in reported for claim in claims if claim != first and claim.full_path == first.full_path]
    ends = [claim.outer[1] for claim in (*reported, *same) if _takes_a_remark(document, claim)]
    # The brackets keep the reason apart from the rest of a sentence.
    remark = " (new)" if reason is None else f" {MARK.words} ({reason})"
    edits = (Edit(end, end, remark) for end in ends[:_MAX_MENTIONS])
    return [edit for edit in edits if keeps_structure(source, edit)]


def _claims(source: Source) -> list[PathClaim]:
    return path_claims(source.parsed(Markdown))


def _takes_a_remark(document: Markdown, claim: PathClaim) -> bool:
    """Words would spoil front matter, a link's definition, a heading's anchor, and a command."""
    block, text = document.block_at(claim.start), document.source.text
    if block is None or block.kind == "heading" or claim.syntax is Syntax.FRONT_MATTER:
        return False
    if block.kind == "code":
        return claim.is_drawn
    return not re.compile(r"[A-Za-z0-9/]|['’-]\w").match(text, claim.outer[1])  # or else the word goes on

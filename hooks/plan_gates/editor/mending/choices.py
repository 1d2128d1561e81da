"""What can be offered for a finding, the likeliest first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from plan_gates.adoption.old_plans import accounts_in
from plan_gates.api import Edit, Finding, Report
from plan_gates.core.config import CONFIG_FILE
from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import fault_of
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.core.text import printable
from plan_gates.editor.mending.ignoring import ignore_everywhere, ignore_here
from plan_gates.editor.mending.new_files import remarks_that_it_is_new
from plan_gates.editor.mending.settings import setting_edit
from plan_gates.engine.rules import ENGINE_RULES
from plan_gates.gates.paths.rules.absent import PATH_DOUBTFUL, PATH_MISSING, PATH_UNDECLARED
from plan_gates.plan.cue import MARK

_STAND_IN_REASON = "say why here"
_LONGEST_TITLE = 100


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
        self._faults = self._faults_among(run.findings)
        self._forbidden = set(filter(run.filter.is_forbidden, {finding.kind for finding in run.findings}))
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
        others = self._faults - Counter([(fault_of(finding.kind), finding.token)])
        for edit in remarks_that_it_is_new(self._source, finding, reason):
            if self._faults_among(self._findings_with(self._source.edited([edit]).text)) <= others:
                return edit
        return None

    def _faults_among(self, findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
        return Counter((fault_of(each.kind), each.token) for each in findings if each.file == self._source.name)

    def _ignore_comments(self, finding: Finding) -> Iterator[Choice]:
        if finding.kind in self._forbidden or not is_markdown(self._source.name):
            return
        for where, comment in (("here", ignore_here), ("in this file", ignore_everywhere)):
            with_reason = partial(comment, self._source, finding)
            if edit := with_reason(_STAND_IN_REASON):
                title = f"Ignore {finding.kind} {where}"
                yield Choice(title, Remedy.IGNORE, self._source, (edit,), "Why is it right as it is?", with_reason)

    def _setting_changes(self, finding: Finding) -> Iterator[Choice]:
        changes = {
            f"Allow the account `{account}`": setting_edit(self.settings, "safety", "allowed_accounts", [account])
            for account in accounts_in(finding)
        }
        if finding.kind not in self._forbidden:  # what may not be ignored once is not to be turned off in passing
            changes[f"Turn {finding.kind} off"] = setting_edit(self.settings, "rules", finding.kind, "off")
        for change, edit in changes.items():
            if edit and self._can_change_settings:
                title = printable(f"{change} for every plan, in {self.settings.name}")
                yield Choice(title, Remedy.SETTING, self.settings, (edit,))


def _new_text(edits: tuple[Edit, ...]) -> str:
    text = edits[0].text
    return f": write {printable(text)}" if 0 < len(text) <= _LONGEST_TITLE and "\n" not in text else ""

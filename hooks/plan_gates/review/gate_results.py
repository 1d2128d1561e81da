"""Runs every gate on the subject, and sorts the findings into the rows of the summary."""

from collections import defaultdict
from typing import NamedTuple

from plan_gates import api
from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding, Severity
from plan_gates.engine.registry import CLAIMS, LLD, PATHS, SAFETY, SIDECAR, STRUCTURE, TRD, Gate, all_rules
from plan_gates.engine.rules import FACT_CHECK, UNREADABLE
from plan_gates.gates.shield.soundness import sound_sidecar
from plan_gates.project.shield_feature import Feature
from plan_gates.repo.workspace import Workspace
from plan_gates.review.subject import Subject

_READING = "reading"  # the row of every finding that belongs to no other


class _Row(NamedTuple):
    check: str  # what the row checks
    fault: str  # the title of its findings


# The rows of the summary, in order. The keys 0a to 0i are the numbers of Shield's gates.
_ROWS = {
    "0a": _Row("plan.json is sound", "plan.json has faults"),
    "0b": _Row("TRD sections", "The TRD's sections have faults"),
    "0c": _Row("Links into the TRD", "plan.json and the TRD disagree"),
    "0d": _Row("PRD and TRD overlap", "The TRD repeats the PRD"),
    "0e": _Row("Code in the design", "The design holds too much code"),
    "0f": _Row("touches_lld", "touches_lld disagrees with the stories"),
    "0g": _Row("Component registry", "The component registry has faults"),
    "0h": _Row("Links into LLDs", "Links into LLDs have faults"),
    "0i": _Row("Draft LLDs", "Draft LLDs have faults"),
    "leaks": _Row("Machine-local references", "The plan has machine-local references"),
    "paths": _Row("Paths that the plan names", "Paths that the plan names do not match the repository"),
    "structure": _Row("The plan agrees with itself", "The plan's structure has faults"),
    "claims": _Row("Symbols, commands and quoted code", "Symbols, commands or quotes do not match the code"),
    _READING: _Row("Every file could be read", "A file or an ignore comment could not be read"),
}
# A finding on a leak gets this advice in place of the gate's own, which quotes the end of the leaked path.
# That end may hold a user's name, as `ann/notes` from `/home/CORP/ann/notes` does, and no mask would find it there.
_LEAK_ADVICE = "Run check-plan-safety on the file, which says how to mend it."
_FACTS = "facts"  # the key of the row that `--with-code` adds to those above
# Each of these rows has all the findings of one hook.
_HOOK_OF_ROW = {"leaks": SAFETY, "paths": PATHS, "structure": STRUCTURE, "claims": CLAIMS}
_ALWAYS_SHOWN = ("leaks", "paths")
_SHOWN_ONLY_WITH_FINDINGS = ("structure", "claims", _READING)


class GateResult(NamedTuple):
    """One row of the summary."""

    gate: str  # the row's key, such as "0a" or "leaks"
    check: str
    fault: str
    findings: list[Finding]
    not_run: str | None  # the reason, if the gate had nothing to check

    @property
    def name(self) -> str:
        """Return the id of the gate's hook or, for one of Shield's nine gates, "Gate" and its number."""
        if self.gate == _READING:
            return "plan-gates"
        if self.gate == _FACTS:
            return FACT_CHECK
        if self.gate in _HOOK_OF_ROW:
            return _HOOK_OF_ROW[self.gate].name
        return f"Gate {self.gate}"

    @property
    def blocks(self) -> bool:
        return "P0" in map(priority_of, self.findings)


def priority_of(finding: Finding) -> str:
    return "P0" if finding.severity.reaches(Severity.MEDIUM) else "P2"


def run_every_gate(workspace: Workspace, subject: Subject) -> list[GateResult]:
    """Run the gates on the subject, and return the rows that the summary shows."""
    findings = _findings_by_row(_all_findings(workspace, subject))
    why_not_run = _why_not_run(workspace, subject)
    results = []
    for key, row in _ROWS.items():
        if findings[key]:
            results.append(GateResult(key, row.check, row.fault, findings[key], not_run=None))
        elif _is_shown_without_findings(key, subject):
            results.append(GateResult(key, row.check, row.fault, [], not_run=why_not_run.get(key)))
    return results


def _is_shown_without_findings(row: str, subject: Subject) -> bool:
    if row in _ALWAYS_SHOWN:
        return True
    if row in _SHOWN_ONLY_WITH_FINDINGS:
        return False
    # The other rows are Shield's gates, 0a to 0i, which apply only to a feature.
    return subject.feature is not None


def _all_findings(workspace: Workspace, subject: Subject) -> list[Finding]:
    texts = {}
    if subject.is_html:  # The gates are given its Markdown, so their lines count in source-plan.md.
        texts[subject.plan.name] = subject.plan.to_bytes()
    findings: set[Finding] = set()
    for gate, files in _files_by_gate(subject).items():
        report = api.check(workspace.root, files, texts=texts, gates=[gate.name], include_finished=True)
        findings.update(report.run.findings)
    return sorted(findings)


def _files_by_gate(subject: Subject) -> dict[Gate, list[str]]:
    shield_files = []
    if feature := subject.feature:
        names = (feature.plan_json, feature.trd, feature.prd, *feature.drafts.values())
        shield_files = [name for name in names if name]
    documents = [source.name for source in subject.documents]
    markdown_plan = [] if _is_json(subject) else [subject.plan.name]
    return {
        SAFETY: list(dict.fromkeys(documents + shield_files)),
        PATHS: markdown_plan,
        STRUCTURE: markdown_plan,
        CLAIMS: markdown_plan,
        SIDECAR: shield_files,
        TRD: shield_files,
        LLD: shield_files,
    }


def _is_json(subject: Subject) -> bool:
    return subject.plan.name.endswith(".json")


def _findings_by_row(findings: list[Finding]) -> dict[str, list[Finding]]:
    row_of_kind = {kind: rule.shield_gate or _READING for kind, rule in all_rules().items()}
    row_of_kind[UNREADABLE.kind] = _READING
    for row, hook in _HOOK_OF_ROW.items():
        for rule in hook.rules():
            row_of_kind[rule.kind] = row

    by_row: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_row[row_of_kind[finding.kind]].append(finding)
    by_row["leaks"] = [finding._replace(fix=_LEAK_ADVICE) for finding in by_row["leaks"]]
    return by_row


def facts_result(findings: list[Finding]) -> GateResult:
    """Return the row of `--with-code`."""
    is_unchecked = any(finding.kind == UNREADABLE.kind for finding in findings)
    fault = "The plan could not be checked against the code" if is_unchecked else "The code contradicts the plan"
    return GateResult(_FACTS, "What the plan says of the code", fault, findings, None)


def _why_not_run(workspace: Workspace, subject: Subject) -> dict[str, str]:
    """Return each row whose gate had nothing to check, with the reason."""
    reasons = _why_shield_gates_not_run(subject.feature) if subject.feature else {}
    if subject.plan.name in workspace.config.excluded_files:
        reasons["leaks"] = reasons["paths"] = "the plan is under plans.exclude"
    elif _is_json(subject):
        reasons["paths"] = "no Markdown plan"
    return reasons


def _why_shield_gates_not_run(feature: Feature) -> dict[str, str]:
    """Return each of Shield's gates that lacks its input. A gate with several reasons gets the first one below."""
    try:
        sidecar = sound_sidecar(feature)
    except Unreadable:
        sidecar = None
    reasons: dict[str, str] = {}

    def skip(gates: list[str], reason: str) -> None:
        for gate in gates:
            reasons.setdefault(gate, reason)

    if not feature.trd:
        skip(["0b", "0c", "0d", "0e"], "no trd.md")
    if not feature.plan_json:
        skip(["0a", "0c", "0f", "0g", "0h"], "no plan.json")
    if sidecar is None:
        skip(["0c", "0f", "0g", "0h"], "plan.json fails gate 0a")
    elif sidecar.version < (1, 5):
        skip(["0f", "0g"], "plan.json is older than 1.5")
    if not feature.drafts:
        skip(["0i"], "no drafts")
    if not feature.prd:
        skip(["0d"], "no prd.md")
    return reasons

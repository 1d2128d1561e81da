"""Runs every gate on the subject, and sorts the findings into the rows of the summary."""

from typing import NamedTuple

from plan_gates import api
from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding, Severity
from plan_gates.engine.registry import CLAIMS, LLD, PATHS, SAFETY, SIDECAR, STRUCTURE, TRD, all_rules
from plan_gates.engine.rules import FACT_CHECK, UNREADABLE
from plan_gates.gates.shield.soundness import sound_sidecar
from plan_gates.project.shield_feature import Feature
from plan_gates.repo.workspace import Workspace
from plan_gates.review.subject import Subject

# For each row, this gives what it checks, and the title of its findings.
_CHECKS = {
    "0a": ("plan.json is sound", "plan.json has faults"),
    "0b": ("TRD sections", "The TRD's sections have faults"),
    "0c": ("Links into the TRD", "plan.json and the TRD disagree"),
    "0d": ("PRD and TRD overlap", "The TRD repeats the PRD"),
    "0e": ("Code in the design", "The design holds too much code"),
    "0f": ("touches_lld", "touches_lld disagrees with the stories"),
    "0g": ("Component registry", "The component registry has faults"),
    "0h": ("Links into LLDs", "Links into LLDs have faults"),
    "0i": ("Draft LLDs", "Draft LLDs have faults"),
    "leaks": ("Machine-local references", "The plan has machine-local references"),
    "paths": ("Paths that the plan names", "Paths that the plan names do not match the repository"),
    "structure": ("The plan agrees with itself", "The plan's structure has faults"),
    "claims": ("Symbols, commands and quoted code", "Symbols, commands or quotes do not match the code"),
    "reading": ("Every file could be read", "A file or an ignore comment could not be read"),
}
# The gate's own advice quotes the end of the path, which in `/home/CORP/ann/notes` has a name that no mask would find.
_LEAK_ADVICE = "Run check-plan-safety on the file, which says how to mend it."
_ROWS = {"leaks": SAFETY, "paths": PATHS, "structure": STRUCTURE, "claims": CLAIMS}
_ONLY_WITH_FINDINGS = ("structure", "claims", "reading")


class GateResult(NamedTuple):
    gate: str
    check: str
    fault: str
    findings: list[Finding]
    not_run: str | None

    @property
    def name(self) -> str:
        """Return the id of the gate's hook or, for one of Shield's nine gates, "Gate" and its number."""
        if self.gate == "reading":
            return "plan-gates"
        if self.gate == "facts":
            return FACT_CHECK
        return _ROWS[self.gate].name if self.gate in _ROWS else f"Gate {self.gate}"

    @property
    def blocks(self) -> bool:
        return "P0" in map(priority_of, self.findings)


def priority_of(finding: Finding) -> str:
    return "P0" if finding.severity.reaches(Severity.MEDIUM) else "P2"


def run_every_gate(workspace: Workspace, subject: Subject) -> list[GateResult]:
    plan, feature = subject.plan.name, subject.feature
    own = (
        [name for name in (feature.plan_json, feature.trd, feature.prd, *feature.drafts.values()) if name]
        if feature
        else []
    )
    texts = {plan: subject.plan.to_bytes()} if subject.is_html else {}  # lines then count in source-plan.md
    names = list(dict.fromkeys([*(source.name for source in subject.documents), *own]))
    markdown = [] if plan.endswith(".json") else [plan]
    files = {SAFETY: names, PATHS: markdown, STRUCTURE: markdown, CLAIMS: markdown, SIDECAR: own, TRD: own, LLD: own}
    reports = (
        api.check(workspace.root, names, texts=texts, gates=[gate.name], include_finished=True)
        for gate, names in files.items()
    )
    findings = sorted({finding for report in reports for finding in report.run.findings})
    gate_of = {kind: rule.shield_gate for kind, rule in all_rules().items()} | {UNREADABLE.kind: "reading"}
    gate_of |= {rule.kind: row for row, gate in _ROWS.items() for rule in gate.rules()}
    not_run = _not_run(feature) if feature else {}
    if plan in workspace.config.excluded_files:
        not_run |= dict.fromkeys(("leaks", "paths"), "the plan is under plans.exclude")
    elif not markdown:
        not_run["paths"] = "no Markdown plan"
    results = []
    for gate, (check, fault) in _CHECKS.items():
        found = [finding for finding in findings if (gate_of[finding.kind] or "reading") == gate]
        if gate == "leaks":
            found = [finding._replace(fix=_LEAK_ADVICE) for finding in found]
        if found or gate in ("leaks", "paths") or (feature and gate not in _ONLY_WITH_FINDINGS):
            results.append(GateResult(gate, check, fault, found, None if found else not_run.get(gate)))
    return results


def facts_result(findings: list[Finding]) -> GateResult:
    """Return the row of `--with-code`."""
    is_unchecked = any(finding.kind == UNREADABLE.kind for finding in findings)
    fault = "The plan could not be checked against the code" if is_unchecked else "The code contradicts the plan"
    return GateResult("facts", "What the plan says of the code", fault, findings, None)


def _not_run(feature: Feature) -> dict[str, str]:
    try:
        sidecar = sound_sidecar(feature)
    except Unreadable:
        sidecar = None
    lacks = (
        ("0d", not feature.prd, "no prd.md"),
        ("0i", not feature.drafts, "no drafts"),
        ("0f 0g", sidecar is not None and sidecar.version < (1, 5), "plan.json is older than 1.5"),
        ("0c 0f 0g 0h", sidecar is None, "plan.json fails gate 0a"),
        ("0a 0c 0f 0g 0h", not feature.plan_json, "no plan.json"),
        ("0b 0c 0d 0e", not feature.trd, "no trd.md"),
    )
    return {gate: why for gates, applies, why in lacks if applies for gate in gates.split()}

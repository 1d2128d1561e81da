"""The report as SARIF 2.1.0, for GitHub code scanning."""

import json
import os
from collections import Counter
from typing import Any
from urllib.parse import quote

from plan_gates import __version__
from plan_gates.core.findings import Finding, Severity
from plan_gates.core.locations import is_outside
from plan_gates.engine.baseline import Key, key_of
from plan_gates.engine.registry import all_rules
from plan_gates.engine.run import Run
from plan_gates.gates.contract import Rule
from plan_gates.report.explanation import explanation


def render(run: Run, fail_on: Severity) -> str:
    rules = all_rules()
    kinds = sorted({finding.kind for finding in run.findings})
    seen: Counter[Key] = Counter()
    results = []
    for finding in run.findings:
        key = key_of(finding)
        seen[key] += 1
        results.append(
            {
                "ruleId": finding.kind,
                "ruleIndex": kinds.index(finding.kind),
                "level": _level(finding.severity, fail_on),
                "message": {"text": _plain(f"{finding.message} {finding.fix or ''}".strip())},
                "locations": [{"physicalLocation": _location(run, finding)}],
                # Not primaryLocationLineHash: GitHub's upload computes that one, and warns if ours differs.
                "partialFingerprints": {"planGatesFinding/v1": f"{key[2]}:{seen[key]}"},
            }
        )
    driver = {"name": "plan-gates", "version": __version__, "rules": [_rule(rules[kind], fail_on) for kind in kinds]}
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }
    return json.dumps(log, indent=2) + "\n"


def _level(severity: Severity, fail_on: Severity) -> str:
    return "error" if severity.reaches(fail_on) else "note" if severity is Severity.REVIEW else "warning"


def _plain(text: str) -> str:
    """SARIF reads `[text](target)` in a message as a link, and `{0}` as a placeholder."""
    return text.translate({ord("\\"): "\\\\", ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"})


def _rule(rule: Rule, fail_on: Severity) -> dict[str, Any]:
    return {
        "id": rule.kind,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.reason},
        "help": {"text": f"{rule.summary} {rule.reason}", "markdown": explanation(rule)},
        "defaultConfiguration": {"level": _level(rule.severity, fail_on)},
    }


def _location(run: Run, finding: Finding) -> dict[str, Any]:
    workspace = run.workspace
    name = workspace.name_of(os.path.realpath(workspace.path(finding.file)))
    return {
        "artifactLocation": {"uri": quote(os.fsencode(finding.file if is_outside(name) else name))},
        "region": {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": finding.line,
            "endColumn": finding.column + finding.width,
        },
    }

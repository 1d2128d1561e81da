"""Tells a new user how many of the plans that are already there would fail, and why."""

import json
from collections import Counter

from plan_gates import api
from plan_gates.core.config import CONFIG_FILE
from plan_gates.core.text import counted
from plan_gates.gates.leaks.rules import ENV_HOME, HOME_ABS_PATH
from plan_gates.gates.leaks.scan import scan


def account_of(report: api.Report) -> list[str]:
    """Return the lines that count the findings by kind, and name a setting that would settle most of them."""
    if not (blocking := report.blocking):
        return []
    kinds = Counter(finding.kind for finding in blocking)
    files = counted(len({finding.file for finding in blocking}), "file")
    counts = ", ".join(f"{kind} ({count})" for kind, count in kinds.most_common())
    lines = [f"{files} would fail, with {counted(len(blocking), 'finding')}: {counts}."]
    if warnings := len(report.findings) - len(blocking):
        lines.append(f"A baseline also takes in {counted(warnings, 'warning')}, so it counts {len(report.findings)}.")
    if kinds[ENV_HOME.kind] > len(blocking) / 2:
        lines.append(f"Most are $HOME or the like. If your plans may use it, add this to {CONFIG_FILE}:")
        lines += ["  rules:", f"    {ENV_HOME.kind}: warn"]
    accounts = Counter(account for finding in blocking for account in accounts_in(finding))
    for account, count in accounts.items():
        if count > len(blocking) / 2:
            lines.append(f"Most name the account `{account}`. If it is no person's, add this to {CONFIG_FILE}:")
            lines += ["  safety:", f"    allowed_accounts: {json.dumps([account], ensure_ascii=False)}"]
    return lines


def accounts_in(finding: api.Finding) -> list[str]:
    """Return the accounts whose home folder the finding is about."""
    return [leak.account for leak in scan(finding.token) if leak.account] if finding.kind == HOME_ABS_PATH.kind else []

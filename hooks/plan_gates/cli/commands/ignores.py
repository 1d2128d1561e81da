"""plan-gates ignores"""

import json
from argparse import ArgumentParser
from typing import Any

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, emit_lines, say
from plan_gates.cli.progress import progress_line
from plan_gates.core.text import counted
from plan_gates.engine.filtering import Filter
from plan_gates.engine.registry import find_rule
from plan_gates.engine.rules import FACT_CONTRADICTED, UNREADABLE
from plan_gates.engine.silencing import Ignore


def run(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="plan-gates ignores",
        description="List every ignore comment with its reason, and mark those that silence nothing.",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="files, or folders to search (default: all)")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--config", metavar="FILE", help="as the hook is given it")
    parser.add_argument("--strict", action="store_true", help="as the hook is given it")
    flags = parser.parse_args(argv)
    with progress_line() as progress:
        options = {"config": flags.config, "strict": flags.strict, "progress": progress}
        report = api.check(".", flags.files or None, baseline=False, include_finished=True, **options)
    comments = report.run.filter
    rows = [
        {
            "file": report.run.workspace.shown(ignore.file),
            "line": ignore.line,
            "kind": ignore.kind,
            "scope": "line" if ignore.lines else "file",
            "reason": ignore.reason or None,
            "silenced": count,
            "problem": None if count else _why_idle(ignore, comments),
        }
        for ignore, count in sorted(
            comments.ignores.items(), key=lambda each: (each[0].file, each[0].offset, each[0].kind)
        )
    ]
    if flags.format == "json":
        emit(json.dumps(rows, indent=2) + "\n")
    else:
        emit_lines(map(_line, rows))
    say(f"{counted(len(rows), 'ignore comment')}, {sum(bool(row['problem']) for row in rows)} with no effect.")
    unread = [finding for finding in report.findings if finding.kind == UNREADABLE.kind]
    for finding in unread:
        say(f"{finding.file}: {finding.message} {finding.fix}")
    return BLOCKED if unread else PASSED


def _line(row: dict[str, Any]) -> str:
    comment = f"ignore{'-file' * (row['scope'] == 'file')} {row['kind']} -- {row['reason'] or ''}"
    effect = f"nothing: {row['problem']}" if row["problem"] else row["silenced"] or "only what fact-check finds"
    return f"{row['file']}:{row['line']}: {comment} [silences {effect}]"


def _why_idle(ignore: Ignore, comments: Filter) -> str | None:
    rule = find_rule(ignore.kind)
    if rule is None:
        return "there is no such kind"
    if comments.is_forbidden(rule.kind):
        return "the settings forbid it"
    if rule is FACT_CONTRADICTED and ignore.reason:
        return None  # Only a model could tell.
    return "there is no such finding, so it can go" if ignore.reason else "it gives no reason"

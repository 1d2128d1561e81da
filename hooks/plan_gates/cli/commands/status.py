"""plan-gates status"""

import json
import os
import shutil
import sys
from argparse import ArgumentParser

from plan_gates import api
from plan_gates.cli.boundary import PASSED, emit, processes, wants_colour
from plan_gates.cli.progress import progress_line
from plan_gates.report import status_markdown
from plan_gates.report.status_text import StatusText


def run(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args(argv)
    with progress_line() as progress:
        report = api.status(
            flags.root,
            flags.plans or None,
            config=flags.config,
            from_ref=flags.from_ref,
            to_ref=flags.to_ref,
            include_finished=flags.all or flags.format == "json",
            processes=processes(),
            progress=progress,
        )
    in_full = bool(flags.plans) and not any(os.path.isdir(os.path.join(flags.root, each)) for each in flags.plans)
    if flags.format == "json":
        emit(json.dumps(report, indent=2) + "\n")
    elif flags.format == "markdown":
        emit(status_markdown.render(report, in_full))
    else:
        width = shutil.get_terminal_size().columns if sys.stdout and sys.stdout.isatty() else None
        emit(StatusText(wants_colour(), width, whole_lists=flags.all).render(report, in_full))
    return PASSED


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates status",
        description="Tell which plans are open, under way, built, stale or finished, from their ticks and from git.",
        epilog="It is a report: the exit status is 0, or 2 for bad usage or configuration.",
        allow_abbrev=False,
    )
    parser.add_argument("plans", nargs="*", metavar="PLAN", help="plans to show in full, or folders to list")
    parser.add_argument(
        "--all", action="store_true", help="leave out no finished plan, and cut no list; JSON never does"
    )
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text")
    parser.add_argument(
        "--from-ref", metavar="REF", help="set the commits since REF beside the plans that they work on"
    )
    parser.add_argument("--to-ref", metavar="REF", help="with --from-ref: the branch's last commit (default: HEAD)")
    parser.add_argument("--root", metavar="DIR", default=".", help="work in this folder; PLAN is then relative to it")
    parser.add_argument("--config", metavar="FILE", help="read the settings from this file (default: .plan-gates.yaml)")
    return parser

"""plan-gates fact-check"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import closing

from plan_gates.api import Report
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, say
from plan_gates.cli.flags import COMMON_FLAGS, FROM_RUNNER
from plan_gates.cli.gate_command import rendered
from plan_gates.cli.reviewer_flags import add_reviewer_flags, asker_for
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Severity
from plan_gates.core.text import counted
from plan_gates.engine.settings import open_workspace
from plan_gates.fact_check.prompt import Prompt
from plan_gates.fact_check.run import DEFAULT_BUDGET, FactCheck, plans_to_check
from plan_gates.repo.workspace import View
from plan_gates.report.notes import skip_notes


def run(argv: list[str]) -> int:
    # pre-commit puts no `--` before file names, so `-draft.plan.md` looks like a flag.
    words = [f"./{each}" if each.startswith("-") and os.path.isfile(each) else each for each in argv]
    flags = _parser().parse_intermixed_args(words)
    asker = None if flags.print_prompt else asker_for(flags)
    if asker is None and not flags.print_prompt:
        raise UsageError("name a model with --reviewer-command, or --model and --base-url. --print-prompt needs none.")
    with closing(open_workspace(".", flags.files, _view(flags), config=flags.config)) as workspace:
        check = FactCheck(workspace, flags.max_prompt_chars, say)
        names = plans_to_check(workspace, flags.files)
        prompts = check.prompts(names, [name for name in names if flags.from_runner or not workspace.was_named(name)])
        for note in skip_notes(check.run, verbose=False):
            say(note)
        if not names:
            say(f"Nothing was checked: no {'' if flags.files else 'changed '}plans were found. Name a file.")
        if asker is None:
            return _print(check, prompts)
        check.ask(asker, prompts)
        report = Report(check.run, Severity(flags.fail_on))
        emit(rendered(report, flags.format))
        if names:
            say(_summary(check, report))
        return BLOCKED if report.blocking else PASSED


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates fact-check",
        description="Have a model read each plan beside excerpts of the code, and report the faults that it can quote.",
        epilog="Exit status: 0 if nothing blocks; 1 if something does, or a plan was not checked; 2 for bad usage. "
        "A server's key comes from PLAN_GATES_API_KEY.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="plans, or folders to search (default: staged, edited and new plans)")
    add("--print-prompt", action="store_true", help="print what would be sent, and send nothing")
    add("--from-ref", metavar="REF", help="check the branch's plans against the code where it left this ref")
    add_reviewer_flags(parser)
    add(
        "--max-prompt-chars", type=int, default=DEFAULT_BUDGET, metavar="N", help="for each plan (default: %(default)s)"
    )
    for name in ("--format", "--fail-on", "--config"):
        add(name, **COMMON_FLAGS[name])
    add(FROM_RUNNER, action="store_true", help="a hook runner chose the files: skip the built and the finished")
    parser.set_defaults(fail_on="medium")
    return parser


def _view(flags: Namespace) -> View:
    """Return the commits that the flag names, or else those that pre-commit is judging."""
    if flags.from_ref:
        return View(from_ref=flags.from_ref, to_ref="HEAD", reads_git=True)
    from_ref, to_ref = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
    return View(from_ref=from_ref, to_ref=to_ref, reads_git=True) if from_ref and to_ref else View()


def _print(check: FactCheck, prompts: list[Prompt]) -> int:
    for prompt in prompts:
        emit(prompt.text)
        check.list_contents("The prompt holds", prompt)
    unread = Report(check.run, Severity.CRITICAL).findings
    for finding in unread:
        say(f"{finding.file}:{finding.line}:{finding.column}: {finding.message} {finding.fix}")
    return BLOCKED if unread else PASSED


def _summary(check: FactCheck, report: Report) -> str:
    blocking = len(report.blocking)
    return (
        f"{counted(len(report.checked), 'plan')} checked, {len(report.skipped)} skipped; "
        f"{counted(blocking, 'blocking finding')}, {counted(len(report.findings) - blocking, 'warning')}, "
        f"{check.run.filter.silenced} silenced, {check.dropped} dropped for want of a true quote."
    )

"""The command `plan-gates fact-check` has a model compare plans with the code, and reports what it can prove."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from plan_gates.api import Report
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, say
from plan_gates.cli.flags import COMMON_FLAGS, FROM_RUNNER
from plan_gates.cli.gate_command import rendered
from plan_gates.cli.reviewer_flags import add_reviewer_flags, asker_for
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Severity
from plan_gates.core.source import MAX_BYTES, decode_source, read_source
from plan_gates.core.text import counted
from plan_gates.engine.settings import open_workspace
from plan_gates.fact_check.prompt import task_for_an_agent
from plan_gates.fact_check.run import DEFAULT_BUDGET, FactCheck, plans_to_check
from plan_gates.repo.workspace import View
from plan_gates.report.notes import skip_notes
from plan_gates.reviewers.asking import Asker


def run(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args([_not_like_a_flag(word) for word in argv])
    asker = _reviewer(flags)
    with closing(open_workspace(".", flags.files, _view(flags), config=flags.config)) as workspace:
        check = FactCheck(workspace, flags.max_prompt_chars, say)
        names = plans_to_check(workspace, flags.files)
        if flags.answer is not None and len(names) != 1:
            raise UsageError("--answer is about one plan. Name that plan's file.")
        # A plan that the user did not name is skipped if it is built or finished.
        not_named_by_user = [name for name in names if flags.from_runner or not workspace.was_named(name)]
        subjects = check.subjects(names, not_named_by_user)
        for note in skip_notes(check.run, verbose=False):
            say(note)
        if not names:
            sought = "plans" if flags.files else "changed plans"
            say(f"Nothing was checked: no {sought} were found. Name a file.")

        if flags.print_prompt:
            return _print(check, [turns.prompt for turns in check.start(subjects)])
        if flags.print_task:
            commit = workspace.change.fork_point if workspace.view.from_ref else None
            return _print(check, [task_for_an_agent(workspace.shown(each.plan.name), commit) for each in subjects])
        if asker:
            check.ask(asker, subjects)
        elif subjects:  # With no reviewer, --answer was given.
            check.take_answer(subjects[0], _answer_in(flags.answer))

        if flags.format not in (None, "text"):  # Only text keeps the reviewer's order, which is the gravest first.
            check.run.findings.sort()
        report = Report(check.run, Severity(flags.fail_on))
        emit(rendered(report, flags.format))
        if names:
            say(_summary(check, report, was_asked=asker is not None))
        return BLOCKED if report.blocking else PASSED


def _not_like_a_flag(word: str) -> str:
    """Return a file's name such as `-draft.plan.md` with `./` before it. pre-commit puts no `--` before file names."""
    if word.startswith("-") and os.path.isfile(word):
        return f"./{word}"
    return word


def _reviewer(flags: Namespace) -> Asker | None:
    """Return the reviewer that the flags name, or None if they ask for something that needs none."""
    if flags.print_prompt or flags.print_task or flags.answer is not None:
        return None
    asker = asker_for(flags)
    if asker is None:
        raise UsageError(
            "name a reviewer with --agent, --reviewer-command, or --model and --base-url. "
            "--print-prompt, --print-task and --answer need none."
        )
    return asker


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates fact-check",
        description="Have a model check each plan against the code that it asks for, and report what it can prove.",
        epilog="Exit status: 0 if nothing blocks; 1 if something does, or a plan was not checked; 2 for bad usage. "
        "A server's key comes from PLAN_GATES_API_KEY.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="plans, or folders to search (default: staged, edited and new plans)")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--print-prompt", action="store_true", help="print the first prompt, and send nothing")
    instead("--print-task", action="store_true", help="print the task for an agent that has its own tools")
    instead("--answer", metavar="FILE", help="verify and report that agent's answer; - reads it from stdin")
    add("--from-ref", metavar="REF", help="check the branch's plans against the code where it left this ref")
    add_reviewer_flags(parser)
    add(
        "--max-prompt-chars",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="N",
        help="for each prompt (default: %(default)s)",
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
    from_ref = os.environ.get("PRE_COMMIT_FROM_REF")
    to_ref = os.environ.get("PRE_COMMIT_TO_REF")
    if from_ref and to_ref:
        return View(from_ref=from_ref, to_ref=to_ref, reads_git=True)
    return View()


def _answer_in(file: str) -> str:
    if file == "-":
        return decode_source(sys.stdin.buffer.read(MAX_BYTES + 1), "stdin").text
    return read_source(file, file).text


def _print(check: FactCheck, texts: list[str]) -> int:
    """Print the texts, and say on stderr which plans have none."""
    emit("\n".join(texts))
    # No reviewer was asked, so each finding is of an unread plan. Report only spells the names; any severity does.
    unread = Report(check.run, Severity.CRITICAL).findings
    for finding in unread:
        say(f"{finding.file}:{finding.line}:{finding.column}: {finding.message} {finding.fix}")
    return BLOCKED if unread else PASSED


def _summary(check: FactCheck, report: Report, was_asked: bool) -> str:
    blocking = len(report.blocking)
    seen = f" The reviewer saw {counted(len(check.files_seen), 'file')}." if was_asked else ""
    return (
        f"{counted(len(report.checked), 'plan')} checked, {len(report.skipped)} skipped; "
        f"{counted(blocking, 'blocking finding')}, {counted(len(report.findings) - blocking, 'warning')}, "
        f"{check.run.filter.silenced} silenced, {check.dropped} dropped for want of a true quote.{seen}"
    )

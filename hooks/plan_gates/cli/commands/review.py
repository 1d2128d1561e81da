"""plan-gates review"""

import os
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from plan_gates.cli.boundary import BLOCKED, PASSED, ask, emit_lines, say
from plan_gates.core.errors import UsageError
from plan_gates.engine.settings import open_workspace
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import ReviewRun
from plan_gates.review.panel import Panel
from plan_gates.review.personas import Seat
from plan_gates.review.result import PRIORITIES, Review
from plan_gates.review.subject import find_subject
from plan_gates.reviewers.command import CommandReviewer
from plan_gates.reviewers.server import ServerReviewer

_LIBRARIES = ("jinja2", "markdown_it", "markdownify", "openai", "rich")
_SHOWN_FINDINGS = 10


def run(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    if absent := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise UsageError(f"review needs {', '.join(absent)}. Install plan-gates again with its extra: '.[review]'.")
    from plan_gates.review.run import run_review
    from plan_gates.review.saving import save_review

    panel = _panel(flags)
    workspace = open_workspace(arguments=[flags.target] if flags.target and os.path.exists(flags.target) else [])
    subject = find_subject(workspace, flags.target, _choose)

    def announce(seats: list[Seat]) -> None:
        lines = [f"  {seat.persona.name}: {seat.why}" for seat in seats]
        heading = [f"Personas, played by {panel.reviewer.label}:" if panel else "Personas that a model would play:"]
        emit_lines([f"Reviewing {workspace.shown(subject.original.name)}", *(heading if seats else []), *lines])

    review = run_review(workspace, subject, panel, flags.max_prompt_chars, announce)
    saved = save_review(workspace, review)
    emit_lines(_closing_lines(workspace, review, saved.run))
    for name in saved.left_alone:
        say(
            f"{workspace.shown(name)} was left alone, as neither plan-gates nor Shield wrote it. "
            "To have it written, remove it, or choose another `output_dir` in .shield.json."
        )
    return PASSED if review.passes else BLOCKED


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates review",
        description="Run every gate on a plan, have a model grade it as several personas, and write the review.",
        epilog="Exit status: 0 if it is Ready or, with no model, if no gate blocks; otherwise 1; 2 for bad usage. "
        "A server's key comes from PLAN_GATES_API_KEY.",
    )
    add = parser.add_argument
    add("target", nargs="?", metavar="FEATURE|PATH", help="a Shield feature, or any Markdown plan")
    add("--reviewer-command", metavar="CMD", help="reads a prompt on stdin, prints JSON (PLAN_GATES_REVIEWER_COMMAND)")
    add("--model", metavar="NAME", help="a model on an OpenAI-compatible server (PLAN_GATES_MODEL)")
    add("--base-url", metavar="URL", help="that server; there is no default (PLAN_GATES_BASE_URL)")
    add("--jobs", type=int, default=4, metavar="N", help="personas to run at once (default: 4)")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="for each answer (default: 600)")
    add("--max-prompt-chars", type=int, default=400_000, metavar="N", help="refuse a longer prompt (default: 400000)")
    return parser


def _panel(flags: Namespace) -> Panel | None:
    """Return the reviewer that flags or the environment name, or None. A cloned file must not choose what runs."""
    if not (flags.jobs > 0 and flags.timeout > 0):
        raise UsageError("--jobs and --timeout must be above 0.")
    command, model, url = flags.reviewer_command, flags.model, flags.base_url
    if command is None:
        command = None if model or url else os.environ.get("PLAN_GATES_REVIEWER_COMMAND") or None
        model, url = model or os.environ.get("PLAN_GATES_MODEL"), url or os.environ.get("PLAN_GATES_BASE_URL")
    if command is not None and (model or url):
        raise UsageError("give either --reviewer-command, or --model with --base-url.")
    if command is not None:
        return Panel(CommandReviewer(command), flags.jobs, flags.timeout)
    if model and url:
        return Panel(ServerReviewer(model, url, os.environ.get("PLAN_GATES_API_KEY")), flags.jobs, flags.timeout)
    if model or url:
        raise UsageError("--model and --base-url go together; there is no default for either.")
    return None


def _choose(features: list[str]) -> str:
    if not sys.stdin.isatty():
        raise UsageError(f"name one of the features: {', '.join(features)}.")
    numbered = {str(number): name for number, name in enumerate(features, 1)}
    for number, name in numbered.items():
        say(f"  {number}. {name}")
    reply = ask("Which feature? ")
    if reply not in numbered and reply not in features:
        raise UsageError("no feature was chosen.")
    return numbered.get(reply, reply)


def _closing_lines(workspace: Workspace, review: Review, run: ReviewRun) -> list[str]:
    lines = []
    for gate in (gate for gate in review.gates if gate.findings):
        shown = gate.findings[:_SHOWN_FINDINGS]
        lines += ["", f"{gate.name}{' blocks' if gate.blocks else ''}:"]
        lines += (
            f"  {workspace.shown(each.file)}:{each.line}:{each.column}: {each.kind} {each.message}" for each in shown
        )
        lines += [f"  and {len(gate.findings) - len(shown)} more"] if len(gate.findings) > len(shown) else []
    asked = [each for each in review.opinions if each.was_asked]
    lines += ["", *(f"{each.persona.name}: {each.grade} — {each.key_finding}" for each in asked)]
    lines += (
        f"Not judged ({each.persona.name}): {', '.join(point.id for point in each.persona.points)}"
        for each in asked
        if each.failure
    )
    if review.not_applicable:
        lines.append(f"Not applicable: {', '.join(each.graded.point.id for each in review.not_applicable)}")
    lines += review.score.lines() if review.score else [review.why_ungraded]
    counts = ", ".join(f"{priority}: {len(review.at(priority))}" for priority in PRIORITIES)
    folder = workspace.shown(run.folder)
    return [
        *lines,
        counts if review.score else f"{counts} (with no grades)",
        f"Review: {folder}/summary.md",
        f"Page:   {workspace.shown(run.pages)}/summary.html",
        f"The plan is unchanged. To see the proposed changes: plan-gates apply {folder}",
    ]

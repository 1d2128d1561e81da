"""The command `plan-gates review` runs the gates on a plan, has a model grade it, and saves the review."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from importlib.util import find_spec

from plan_gates.cli.boundary import BLOCKED, PASSED, ask, emit_lines, say
from plan_gates.cli.reviewer_flags import add_reviewer_flags, asker_for
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Finding
from plan_gates.core.locations import is_markdown
from plan_gates.engine.rules import IGNORE_INVALID
from plan_gates.engine.settings import open_workspace
from plan_gates.fact_check.run import FactCheck
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import ReviewRun
from plan_gates.review.personas import Seat
from plan_gates.review.result import PRIORITIES, Review
from plan_gates.review.subject import find_subject

_LIBRARIES = ("jinja2", "markdown_it", "markdownify", "openai", "rich")
_SHOWN_FINDINGS = 10


def run(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    if absent := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise UsageError(f"review needs {', '.join(absent)}. Install plan-gates again with its extra: '.[review]'.")
    from plan_gates.review.run import run_review
    from plan_gates.review.saving import save_review

    asker = asker_for(flags)
    if flags.with_code and asker is None:
        raise UsageError("--with-code needs a model. Give --agent, --reviewer-command, or --model with --base-url.")
    target_is_a_path = flags.target and os.path.exists(flags.target)  # Otherwise it is a feature's name, or absent.
    workspace = open_workspace(arguments=[flags.target] if target_is_a_path else [])
    subject = find_subject(workspace, flags.target, _choose)

    def announce(seats: list[Seat]) -> None:
        lines = [f"Reviewing {workspace.shown(subject.original.name)}"]
        if seats and asker:
            lines.append(f"Personas, played by {asker.reviewer.label}:")
        elif seats:
            lines.append("Personas that a model would play:")
        lines += (f"  {seat.persona.name}: {seat.why}" for seat in seats)
        emit_lines(lines)

    def check_facts() -> list[Finding]:
        assert asker
        check = FactCheck(workspace, flags.max_prompt_chars, say)
        check.ask(asker, check.subjects([subject.plan.name]))
        return [each for each in check.run.findings if each.kind != IGNORE_INVALID.kind]  # The gates report those.

    if flags.with_code and not (workspace.is_git and is_markdown(subject.original.name)):
        raise UsageError("--with-code needs a Markdown plan and a git repository.")
    with_code = check_facts if flags.with_code else None
    review = run_review(workspace, subject, asker, flags.max_prompt_chars, announce, with_code)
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
    add("--with-code", action="store_true", help="also run fact-check, which sends the model the code it asks for")
    add_reviewer_flags(parser)
    add("--max-prompt-chars", type=int, default=400_000, metavar="N", help="refuse a longer prompt (default: 400000)")
    return parser


def _choose(features: list[str]) -> str:
    """Ask the user which feature to review. The reply may be its number or its name."""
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
    """Return the review in short, and where the whole of it was saved."""
    folder = workspace.shown(run.folder)
    return [
        *_gate_lines(workspace, review),
        "",
        *_persona_lines(review),
        *_score_lines(review),
        f"Review: {folder}/summary.md",
        f"Page:   {workspace.shown(run.pages)}/summary.html",
        f"The plan is unchanged. To see the proposed changes: plan-gates apply {folder}",
    ]


def _gate_lines(workspace: Workspace, review: Review) -> Iterator[str]:
    for gate in review.gates:
        if not gate.findings:
            continue
        yield ""
        yield f"{gate.name} blocks:" if gate.blocks else f"{gate.name}:"
        for each in gate.findings[:_SHOWN_FINDINGS]:
            yield f"  {workspace.shown(each.file)}:{each.line}:{each.column}: {each.kind} {each.message}"
        if len(gate.findings) > _SHOWN_FINDINGS:
            yield f"  and {len(gate.findings) - _SHOWN_FINDINGS} more"


def _persona_lines(review: Review) -> Iterator[str]:
    opinions = [opinion for opinion in review.opinions if opinion.was_asked]
    for opinion in opinions:
        yield f"{opinion.persona.name}: {opinion.grade} — {opinion.key_finding}"
    for opinion in opinions:
        if opinion.failure:
            points = ", ".join(point.id for point in opinion.persona.points)
            yield f"Not judged ({opinion.persona.name}): {points}"
    if review.not_applicable:
        points = ", ".join(each.graded.point.id for each in review.not_applicable)
        yield f"Not applicable: {points}"


def _score_lines(review: Review) -> list[str]:
    counts = ", ".join(f"{priority}: {len(review.at(priority))}" for priority in PRIORITIES)
    if review.score:
        return [*review.score.lines(), counts]
    return [review.why_ungraded, f"{counts} (with no grades)"]

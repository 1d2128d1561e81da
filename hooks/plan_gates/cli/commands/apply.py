"""plan-gates apply"""

import sys
from argparse import ArgumentParser

from plan_gates.cli.boundary import BLOCKED, PASSED, ask, emit_patch, say
from plan_gates.core.errors import UsageError
from plan_gates.engine.fixing import diff_lines
from plan_gates.engine.settings import open_workspace
from plan_gates.fix.launching import open_in_editor
from plan_gates.repo.workspace import Workspace
from plan_gates.review.applying import PlanChanged, find_review, pending_change
from plan_gates.review.folder import ENHANCED
from plan_gates.review.history import past_standing
from plan_gates.review.scoring import caveat_for


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates apply", description="Show a review's changes to the plan, and offer them.")
    parser.add_argument(
        "review", nargs="?", metavar="REVIEW", help="a review's folder, a feature or a plan (default: the latest)"
    )
    parser.add_argument("-y", "--yes", action="store_true", help="apply without asking; needed without a terminal")
    parser.add_argument("--plan", metavar="PATH", help="the plan, if it has moved or lies outside the repository")
    flags = parser.parse_args(argv)
    workspace = open_workspace()
    try:
        folder = find_review(workspace, flags.review)
        standing = past_standing(workspace, folder)
        if standing and (caveat := caveat_for(standing.score)):
            say(f"{workspace.shown(folder)}: {caveat}")
        return _offer(workspace, folder, flags.plan, flags.yes)
    except PlanChanged as refusal:
        say(f"Not applied: {refusal} Review it again.")
        return BLOCKED


def _offer(workspace: Workspace, folder: str, plan: str | None, is_agreed: bool) -> int:
    while True:
        change = pending_change(workspace, folder, plan)
        name = workspace.shown(change.before.name)
        if change.before.text == change.after.text:
            say(f"{workspace.shown(folder)} has no changes that {name} lacks.")
            return PASSED
        emit_patch(diff_lines(change))
        if not is_agreed and not sys.stdin.isatty():
            raise UsageError("there is no terminal to ask on. Give --yes to apply these changes.")
        choice = (
            "a" if is_agreed else ask(f"From {workspace.shown(folder)}: [a]pply, [e]dit first, or [s]kip? ").lower()
        )
        if choice in ("e", "edit"):
            open_in_editor(workspace.path(f"{folder}/{ENHANCED}"), if_it_fails="nothing was applied")
        elif choice not in ("a", "apply"):
            say(f"Skipped; {name} is unchanged.")
            return PASSED
        elif pending_change(workspace, folder, plan).after.text == change.after.text:  # still what was shown
            workspace.write(change.before.name, change.after.to_bytes(), was=change.before.to_bytes())
            say(f"Applied {workspace.shown(folder)} to {name}.")
            return PASSED

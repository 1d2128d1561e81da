"""check-plan-safety"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside
from plan_gates.core.source import Source
from plan_gates.gates.contract import Context, Outcome, Problem, each_file
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_ABS_PATH, HOME_PLAN_LINK
from plan_gates.gates.leaks.scan import Leak, scan
from plan_gates.repo.workspace import Workspace

_TOKEN_LENGTH = 80
_MAX_LEAKS = 10_000
_COMPLAINTS = {
    HOME_ABS_PATH.kind: "is in a home folder: it names an account, and resolves on one machine only",
    ENV_HOME.kind: "depends on the reader's home folder",
    ENV_USER.kind: "depends on the reader's account name",
    HOME_PLAN_LINK.kind: "is a private plan that nobody else can open",
}
RULES = (HOME_ABS_PATH, ENV_HOME, ENV_USER, HOME_PLAN_LINK)


def check_file(context: Context, name: str) -> Iterator[Outcome]:
    workspace = context.workspace
    target = workspace.link_text(name)
    if beside_the_text := list(_in_name_and_target(workspace, name, target)):
        yield Outcome(name, beside_the_text)
    if target is not None and not workspace.was_named(name):
        return  # git holds only the link, and a search finds the file itself if the repository has it
    source = workspace.read(name)
    leaks = _leaks_in(workspace, source.text)
    yield Outcome(name, list(_findings(context, source, list(islice(leaks, _MAX_LEAKS)))))
    if next(leaks, None):
        raise Unreadable(name, f"the scan stopped after {_MAX_LEAKS:,} leaks", "Fix these, and check it again.")


jobs = partial(each_file, check_file)


def _leaks_in(workspace: Workspace, text: str) -> Iterator[Leak]:
    config = workspace.config
    found = scan(text, plan_links=config.severities.get(HOME_PLAN_LINK.kind) is not None)
    return (leak for leak in found if leak.account.casefold() not in config.allowed_accounts)


def _in_name_and_target(workspace: Workspace, name: str, target: str | None) -> Iterator[Problem]:
    """A commit publishes a file's name, and a link's target, as it does the text."""
    if is_outside(name) or (target is None and "home" not in name.lower() and "users" not in name.lower()):
        return
    if target and is_outside(posixpath.normpath(posixpath.join(posixpath.dirname(name), target))):
        target = re.sub(r"^(?:\.\./)+", "/", target)
    places = {
        "The file's own name": (name, "Rename the file, or its folder."),
        "This link's target": (target or "", "Put the file itself in place of the link."),
    }
    for what, (text, fix) in places.items():
        if leak := next((each for each in _leaks_in(workspace, text) if each.account), None):
            token = text[leak.start : leak.end][:_TOKEN_LENGTH]
            yield Problem(leak.rule, Source(name, ""), 0, token, f"{what} has a home folder in it: `{token}`.", fix)


def _findings(context: Context, source: Source, leaks: list[Leak]) -> Iterator[Problem]:
    if not leaks:
        return
    from plan_gates.gates.leaks.advice import next_step
    from plan_gates.gates.leaks.machine import Machine
    from plan_gates.gates.leaks.rewrite import Rewriter

    rewriter = Rewriter(Machine(context.workspace, context.options.checkouts), source, leaks)
    rewrites = rewriter.rewrites()
    vouching_command = cache(partial(_vouching_command, context, source.name))
    for leak in leaks:
        written, rewrite = source.text[leak.start : leak.end], rewrites.get(leak)
        token = written[:_TOKEN_LENGTH]
        shown = token if token == written else f"{token}…"
        message = f"`{shown}` {_COMPLAINTS[leak.rule.kind]}."
        fix = next_step(source.text, leak, rewriter, rewrite, vouching_command)
        problem = Problem(leak.rule, source, leak.start, token, message, fix, identity=_wording(source, leak))
        if rewrite is None:
            yield problem
        elif rewrite.is_sure:
            yield problem._replace(edits=(rewrite.edit,))
        else:
            yield problem._replace(suggestion=(rewrite.edit,))


def _vouching_command(context: Context, name: str, folder: str) -> str:
    """Return the command that fixes the file with this folder, and those given already, taken for checkouts."""
    from plan_gates.core.invocation import command

    flags = [word for each in (*context.options.checkouts, folder) for word in ("--checkout", each)]
    return command("check", "--fix", *flags, context.workspace.shown(name))


def _wording(source: Source, leak: Leak) -> str:
    """The words around the leak, so that a baseline tells a new use of `$HOME` from an old one."""
    start, end = source.line_span(source.position(leak.start)[0])
    words = source.text[max(start, leak.start - 200) : min(end, leak.end + 200)]
    # Renumbering a list or ticking a box makes no new leak.
    return " ".join(words.replace("[x]", "[ ]").replace("[X]", "[ ]").lstrip(" \t-*+0123456789.)").split())

"""check-plan-safety: finds leaks, which are references to the author's home folder or account, such as `/Users/sam`."""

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

_TOKEN_LENGTH = 80  # how many characters of a leak are shown
_MAX_LEAKS = 10_000  # in one file; the scan then stops, and says so
_WORDING_REACH = 200  # how many characters on each side of a leak are part of its identity
# Matches the `../../` of `../../Users/sam`.
_STEPS_UP = r"^(?:\.\./)+"
_COMPLAINTS = {
    HOME_ABS_PATH.kind: "is in a home folder: it names an account, and resolves on one machine only",
    ENV_HOME.kind: "depends on the reader's home folder",
    ENV_USER.kind: "depends on the reader's account name",
    HOME_PLAN_LINK.kind: "is a private plan that nobody else can open",
}
RULES = (HOME_ABS_PATH, ENV_HOME, ENV_USER, HOME_PLAN_LINK)


def check_file(context: Context, name: str) -> Iterator[Outcome]:
    """Report the leaks in a file's name, in its target if it is a symbolic link, and in its text."""
    workspace = context.workspace
    target = workspace.link_text(name)
    if beside_the_text := list(_in_name_and_target(workspace, name, target)):
        yield Outcome(name, beside_the_text)
    if target is not None and not workspace.was_named(name):
        # git holds only the link. Its target is read only if the user asked for this file by name.
        return
    source = workspace.read(name)
    leaks = _leaks_in(workspace, source.text)
    first_leaks = list(islice(leaks, _MAX_LEAKS))
    yield Outcome(name, list(_problems(context, source, first_leaks)))
    if next(leaks, None):
        raise Unreadable(name, f"the scan stopped after {_MAX_LEAKS:,} leaks", "Fix these, and check it again.")


jobs = partial(each_file, check_file)


def _leaks_in(workspace: Workspace, text: str) -> Iterator[Leak]:
    config = workspace.config
    reports_plan_links = config.severities.get(HOME_PLAN_LINK.kind) is not None  # Without a severity, it is off.
    found = scan(text, plan_links=reports_plan_links)
    return (leak for leak in found if leak.account.casefold() not in config.allowed_accounts)


def _in_name_and_target(workspace: Workspace, name: str, target: str | None) -> Iterator[Problem]:
    """Report a home folder in the file's name or in a link's target, since a commit publishes those too."""
    if is_outside(name):
        return
    name_may_leak = "home" in name.lower() or "users" in name.lower()
    if target is None and not name_may_leak:
        return
    if target and is_outside(posixpath.normpath(posixpath.join(posixpath.dirname(name), target))):
        target = re.sub(_STEPS_UP, "/", target)  # A link that climbs out of the repository is read as absolute.
    places = {
        "The file's own name": (name, "Rename the file, or its folder."),
        "This link's target": (target or "", "Put the file itself in place of the link."),
    }
    for what, (text, fix) in places.items():
        if leak := next((each for each in _leaks_in(workspace, text) if each.account), None):
            token = text[leak.start : leak.end][:_TOKEN_LENGTH]
            yield Problem(leak.rule, Source(name, ""), 0, token, f"{what} has a home folder in it: `{token}`.", fix)


def _problems(context: Context, source: Source, leaks: list[Leak]) -> Iterator[Problem]:
    """Yield a problem for each leak, with a sure rewrite as its edit and a doubtful one as its suggestion."""
    if not leaks:
        return
    from plan_gates.gates.leaks.advice import next_step
    from plan_gates.gates.leaks.machine import Machine
    from plan_gates.gates.leaks.rewrite import Rewriter

    rewriter = Rewriter(Machine(context.workspace, context.options.checkouts), source, leaks)
    rewrites = rewriter.rewrites()
    command_with_checkout = cache(partial(_command_with_checkout, context, source.name))
    for leak in leaks:
        written, rewrite = source.text[leak.start : leak.end], rewrites.get(leak)
        token = written[:_TOKEN_LENGTH]
        shown = token if token == written else f"{token}…"
        message = f"`{shown}` {_COMPLAINTS[leak.rule.kind]}."
        fix = next_step(source.text, leak, rewriter, rewrite, command_with_checkout)
        problem = Problem(leak.rule, source, leak.start, token, message, fix, identity=_wording(source, leak))
        if rewrite is None:
            yield problem
        elif rewrite.is_sure:
            yield problem._replace(edits=(rewrite.edit,))
        else:
            yield problem._replace(suggestion=(rewrite.edit,))


def _command_with_checkout(context: Context, name: str, folder: str) -> str:
    """Return the command that fixes the file. It adds `--checkout FOLDER` to the run's own `--checkout` flags."""
    from plan_gates.core.invocation import command

    flags = [word for each in (*context.options.checkouts, folder) for word in ("--checkout", each)]
    return command("check", "--fix", *flags, context.workspace.shown(name))


def _wording(source: Source, leak: Leak) -> str:
    """The words around the leak, so that a baseline tells a new use of `$HOME` from an old one."""
    line, _column = source.position(leak.start)
    line_start, line_end = source.line_span(line)
    words = source.text[max(line_start, leak.start - _WORDING_REACH) : min(line_end, leak.end + _WORDING_REACH)]
    # Ticking a box or renumbering a list makes no new leak.
    unticked = words.replace("[x]", "[ ]").replace("[X]", "[ ]")
    without_list_marker = unticked.lstrip(" \t-*+0123456789.)")
    return " ".join(without_list_marker.split())

"""check-plan-safety"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.contract import Context, Outcome, each_file
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_ABS_PATH, HOME_PLAN_LINK
from plan_gates.gates.leaks.scan import Leak, scan

if TYPE_CHECKING:
    from plan_gates.gates.leaks.rewrite import Rewrite

_TOKEN_LENGTH = 80
_MAX_LEAKS = 10_000
_COMPLAINTS = {
    HOME_ABS_PATH.kind: "is in a home folder: it names an account, and resolves on one machine only",
    ENV_HOME.kind: "depends on the reader's home folder",
    ENV_USER.kind: "depends on the reader's account name",
    HOME_PLAN_LINK.kind: "is a private plan that nobody else can open",
}
_NEXT_STEP = "Bring the content into the repository and name it by a relative path."
_SHARED_ACCOUNT = " If the account is a container's, list it under `safety.allowed_accounts`."
RULES = (HOME_ABS_PATH, ENV_HOME, ENV_USER, HOME_PLAN_LINK)


def check_file(context: Context, name: str) -> Iterator[Outcome]:
    workspace = context.workspace
    source, config = workspace.read(name), workspace.config
    found = scan(source.text, plan_links=config.severities.get(HOME_PLAN_LINK.kind) is not None)
    leaks = (leak for leak in found if leak.account.casefold() not in config.allowed_accounts)
    yield Outcome(name, _findings(workspace, source, list(islice(leaks, _MAX_LEAKS))))
    if next(leaks, None):
        raise Unreadable(name, f"the scan stopped after {_MAX_LEAKS:,} leaks", "Fix these, and check it again.")


jobs = partial(each_file, check_file)


def _findings(workspace: Workspace, source: Source, leaks: list[Leak]) -> list[Finding]:
    if not leaks:
        return []
    from plan_gates.gates.leaks.rewrite import Rewriter

    rewriter = Rewriter(workspace, source, leaks)
    return [_finding(source, leak, rewriter.rewrite(leak)) for leak in leaks]


def _finding(source: Source, leak: Leak, rewrite: "Rewrite | None") -> Finding:
    written = source.text[leak.start : leak.end]
    token = written[:_TOKEN_LENGTH]
    message = f"`{token}{'…' * (token != written)}` {_COMPLAINTS[leak.rule.kind]}."
    if rewrite and rewrite.is_sure:
        fix, edits = f"Write `{rewrite.edit.text}` instead; --fix does that.", [rewrite.edit]
    else:
        guess = f"If it means `{rewrite.edit.text}` in this repository, write that. " if rewrite else ""
        fix, edits = guess + _NEXT_STEP + (_SHARED_ACCOUNT if leak.account else ""), []
    finding = source.finding(leak.rule, leak.start, token, message, fix, edits, _wording(source, leak))
    return finding._replace(suggestion=(rewrite.edit,)) if rewrite and not edits else finding


def _wording(source: Source, leak: Leak) -> str:
    """The words around the leak, so that a baseline tells a new use of `$HOME` from an old one."""
    start, end = source.line_span(source.position(leak.start)[0])
    words = source.text[max(start, leak.start - 200) : min(end, leak.end + 200)]
    # Renumbering a list or ticking a box makes no new leak.
    return " ".join(words.replace("[x]", "[ ]").replace("[X]", "[ ]").lstrip(" \t-*+0123456789.)").split())

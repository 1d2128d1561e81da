"""check-plan-safety"""

from collections.abc import Iterator, Sequence
from itertools import islice

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding, unreadable_finding
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.contract import Options, Outcome
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_ABS_PATH, HOME_PLAN_LINK
from plan_gates.gates.leaks.scan import Leak, scan

_TOKEN_LENGTH = 80
_MAX_LEAKS = 10_000
_COMPLAINTS = {
    HOME_ABS_PATH.kind: "is in a home folder: it names an account, and resolves on one machine only",
    ENV_HOME.kind: "depends on the reader's home folder",
    ENV_USER.kind: "depends on the reader's account name",
    HOME_PLAN_LINK.kind: "is a private plan that nobody else can open",
}
_NEXT_STEP = "Bring the content into the repository and name it by a relative path."


def check(workspace: Workspace, names: Sequence[str], options: Options) -> Iterator[Outcome]:
    config = workspace.config
    plan_links = config.severities.get(HOME_PLAN_LINK.kind) is not None
    for name in names:
        try:
            source = workspace.read(name)
        except Unreadable as error:
            yield Outcome(name, [unreadable_finding(error)])
            continue
        leaks = (
            leak for leak in scan(source.text, plan_links) if leak.account.casefold() not in config.allowed_accounts
        )
        findings = [_finding(workspace, source, leak) for leak in islice(leaks, _MAX_LEAKS)]
        if next(leaks, None):
            cause = f"the scan stopped after {_MAX_LEAKS:,} leaks"
            findings.append(unreadable_finding(Unreadable(name, cause, "Mend these, and check it again.")))
        yield Outcome(name, findings)


def _finding(workspace: Workspace, source: Source, leak: Leak) -> Finding:
    from plan_gates.gates.leaks.rewrite import rewrite

    token = source.text[leak.start : leak.end][:_TOKEN_LENGTH]
    edit = rewrite(workspace, source, leak) if leak.rule.fixable else None
    fix = f"Write `{edit.text}` instead; --fix does that." if edit else _NEXT_STEP
    message = f"`{token}` {_COMPLAINTS[leak.rule.kind]}."
    return source.finding(leak.rule, leak.start, token, message, fix, [edit] if edit else [], _wording(source, leak))


def _wording(source: Source, leak: Leak) -> str:
    """The words around the leak, so that a baseline tells a new use of `$HOME` from an old one."""
    start, end = source.line_span(source.position(leak.start)[0])
    words = source.text[max(start, leak.start - 200) : min(end, leak.end + 200)]
    # Renumbering a list or ticking a box makes no new leak.
    return " ".join(words.replace("[x]", "[ ]").replace("[X]", "[ ]").lstrip(" \t-*+0123456789.)").split())

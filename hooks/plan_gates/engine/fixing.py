"""Makes the edits that findings offer: first in memory, then on disk or as a diff."""

import difflib
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.engine.run import Run
from plan_gates.repo.workspace import Workspace

# One fix can call for another: a fixed `touches_lld` changes the milestone block.
_MAX_PASSES = 5


class Revision(NamedTuple):
    before: Source
    after: Source


class Fixes(NamedTuple):
    changes: list[Revision]
    refused: list[str]  # links that leave the repository
    remaining: Run  # the findings that the changes leave


def draft_fixes(first: Run, run_again: Callable[[dict[str, bytes]], Run]) -> Fixes:
    """Fix in memory until nothing more can be fixed. `run_again` checks with these texts in place of the files."""
    run = first
    changes: dict[str, Revision] = {}
    refused: set[str] = set()
    for _ in range(_MAX_PASSES):
        fixable = {finding.file for finding in run.findings if finding.edits}
        refused.update(filter(first.workspace.links_out, fixable))
        edits: dict[str, list[Edit]] = {name: [] for name in fixable - refused}
        if not edits:
            break
        for finding in run.findings:
            edits.get(finding.file, []).extend(finding.edits)
        for name, source in ((name, run.sources[name]) for name in edits):
            changes[name] = Revision(changes[name].before if name in changes else source, source.edited(edits[name]))
        run = run_again({name: change.after.to_bytes() for name, change in changes.items()})
    real = [change for _, change in sorted(changes.items()) if change.before.text != change.after.text]
    return Fixes(real, sorted(refused), run)


def at_its_target(workspace: Workspace, change: Revision) -> Revision:
    """A patch must name the file that a link leads to."""
    name = workspace.name_of(os.path.realpath(workspace.path(change.before.name)))
    return Revision(*(Source(name, source.saved_text, source.has_bom) for source in change))


def diff_lines(change: Revision) -> Iterator[str]:
    """A unified diff that `git apply` takes, less each line's LF."""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", source.to_bytes().decode()) for source in change)
    old, new = _quoted(f"a/{change.before.name}"), _quoted(f"b/{change.after.name}")
    yield f"diff --git {old} {new}"  # so that git counts the name from the root, in any folder
    if change.before.name != change.after.name:
        yield from (f"rename from {_quoted(change.before.name)}", f"rename to {_quoted(change.after.name)}")
    for line in difflib.unified_diff(before, after, old, new):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _quoted(name: str) -> str:
    """Return the name as git writes it, which is in quotes unless it is plain."""
    if name.isprintable() and not {" ", '"', "\\"} & set(name):
        return name
    spelled = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(spelled)}"'

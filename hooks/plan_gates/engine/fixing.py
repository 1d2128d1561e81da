"""Makes the edits that findings offer: first in memory, then on disk or as a diff."""

import difflib
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.engine.run import Run

# One fix can call for another: a mended `touches_lld` changes the milestone block.
_MAX_PASSES = 5


class Change(NamedTuple):
    before: Source
    after: Source


class Draft(NamedTuple):
    changes: list[Change]
    refused: list[str]  # links that leave the repository
    remaining: Run  # the findings that the changes leave


def draft_fixes(first: Run, run_again: Callable[[], Run]) -> Draft:
    """Fix in memory until nothing more can be fixed. The workspace then reads the fixed text."""
    workspace, run = first.workspace, first
    originals: dict[str, Source] = {}
    refused: set[str] = set()
    for _ in range(_MAX_PASSES):
        edits: dict[str, list[Edit]] = {}
        for finding in run.findings:
            if finding.edits:
                edits.setdefault(finding.file, []).extend(finding.edits)
        refused.update(name for name in edits if workspace.links_out(name))
        if not edits.keys() - refused:
            break
        for name in edits.keys() - refused:
            source = workspace.read(name)
            originals.setdefault(name, source)
            workspace.drafts[name] = source.edited(edits[name])
        run = run_again()
    changes = (Change(originals[name], workspace.drafts[name]) for name in sorted(originals))
    return Draft([change for change in changes if change.before.text != change.after.text], sorted(refused), run)


def at_its_target(workspace: Workspace, change: Change) -> Change:
    """A patch must name the file that a link leads to."""
    name = workspace.name_of(os.path.realpath(workspace.path(change.before.name)))
    return Change(*(Source(name, source.saved_text, source.has_bom) for source in change))


def diff_lines(change: Change) -> Iterator[str]:
    """A unified diff that `git apply` takes, less each line's LF."""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", source.to_bytes().decode()) for source in change)
    old, new = (_quoted(f"{side}/{change.before.name}") for side in "ab")
    yield f"diff --git {old} {new}"  # so that git counts the name from the root, in any folder
    for line in difflib.unified_diff(before, after, old, new):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _quoted(name: str) -> str:
    """As git writes a name that is not plain."""
    if name.isprintable() and not {" ", '"', "\\"} & set(name):
        return name
    spelled = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(spelled)}"'

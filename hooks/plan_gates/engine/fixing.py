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

# One fix can call for another: a fix in plan.json can outdate the text that is generated from that file.
_MAX_PASSES = 5
_LINE = r"[^\n]*\n|[^\n]+"  # Matches a line with its LF, or a last line that has none.
_CONTEXT = 60  # how many characters are shown on each side of what changes in a line


class Revision(NamedTuple):
    before: Source
    after: Source


class ChangedLine(NamedTuple):
    number: int
    text: str  # the new text or, if the line is deleted, the old
    is_deleted: bool = False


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
        edits = _edits_by_file(run, fixable - refused)
        if not edits:
            break
        for name in edits:
            source = run.sources[name]
            original = changes[name].before if name in changes else source
            changes[name] = Revision(original, source.edited(edits[name]))
        run = run_again({name: change.after.to_bytes() for name, change in changes.items()})
    net_changes = [change for _, change in sorted(changes.items()) if change.before.text != change.after.text]
    return Fixes(net_changes, sorted(refused), run)


def _edits_by_file(run: Run, files: set[str]) -> dict[str, list[Edit]]:
    edits: dict[str, list[Edit]] = {name: [] for name in files}
    for finding in run.findings:
        if finding.file in files:
            edits[finding.file] += finding.edits
    return edits


def changed_lines(change: Revision) -> Iterator[ChangedLine]:
    """Yield each line that is new or changed, and each that goes with nothing in its place. Long lines are cut."""
    old, new = (source.text.replace("\t", " ").split("\n") for source in change)
    if len(old) == len(new):  # The commonest case needs no matching, which is slow on a long file.
        yield from _rewritten_lines(old, new, first_number=1)
        return
    for step, old_start, old_end, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if step == "delete":
            yield from (ChangedLine(index + 1, old[index], is_deleted=True) for index in range(old_start, old_end))
        elif step != "equal":
            were = old[old_start:old_end]
            if len(were) != end - start:  # The lines cannot be paired, so each counts as wholly new.
                were = [""] * (end - start)
            yield from _rewritten_lines(were, new[start:end], first_number=start + 1)


def _rewritten_lines(old: list[str], new: list[str], first_number: int) -> Iterator[ChangedLine]:
    for number, (was, now) in enumerate(zip(old, new, strict=True), first_number):
        if now and now != was:
            yield ChangedLine(number, _around_the_change(was, now))


def _around_the_change(old: str, new: str) -> str:
    """Return the new line, with an ellipsis for a long unchanged start or end."""
    same_start = _shared_length(old, new)
    same_end = _shared_length(old[same_start:][::-1], new[same_start:][::-1])
    if same_end > _CONTEXT:
        surplus = same_end - _CONTEXT
        new = f"{new[:-surplus]}…"
    if same_start > _CONTEXT:
        new = f"…{new[same_start - _CONTEXT :]}"
    return new


def _shared_length(one: str, other: str) -> int:
    """Return how many characters two texts share at their start."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071  These are no paths.


def at_its_target(workspace: Workspace, change: Revision) -> Revision:
    """Return the change under the name of the file that its link leads to, since a patch must name that file."""
    name = workspace.name_of(os.path.realpath(workspace.path(change.before.name)))
    return Revision(*(Source(name, source.saved_text, source.has_bom) for source in change))


def diff_lines(change: Revision) -> Iterator[str]:
    """Yield the lines of a unified diff that `git apply` takes, each without its LF."""
    before, after = (re.findall(_LINE, source.to_bytes().decode()) for source in change)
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
    if name.isprintable() and not any(character in name for character in ' "\\'):
        return name
    escaped = "".join(map(_escaped, os.fsencode(name)))
    return f'"{escaped}"'


def _escaped(byte: int) -> str:
    """Return the byte as a character if it is plain ASCII, and otherwise as a backslash and three octal digits."""
    character = chr(byte)
    if " " <= character <= "~" and character not in '"\\':
        return character
    return f"\\{byte:03o}"

"""Checks the repository as a draft would leave it, so that closing plans brings no new finding."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Finding, fault_of
from plan_gates.core.source import MAX_BYTES
from plan_gates.engine.baseline import Accepted, Baseline, entries_of, parse_baseline, render_baseline
from plan_gates.engine.discovery import files_below, is_text
from plan_gates.engine.fixing import Revision
from plan_gates.engine.jobs import Progress
from plan_gates.engine.moved_plans import sketch_of
from plan_gates.engine.registry import FILE_GATES
from plan_gates.engine.run import Run, run_gates
from plan_gates.engine.selection import Scope, select_files
from plan_gates.gates.contract import Context, Options
from plan_gates.project.project import Project
from plan_gates.project.state import why_finished
from plan_gates.repo.change import Change
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.drafting import Closing, Draft, draft_of, moved_files, refuse_unless_writable
from plan_gates.status.close.links import Moves


class Rehearsed(NamedTuple):
    closings: list[Closing]  # those that are safe
    draft: Draft  # of those, with the baseline's revision
    refused: dict[str, str]  # the plans that stay open, or only stay in place, each with the reason


def rehearse(project: Project, closings: Sequence[Closing], progress: Progress | None) -> Rehearsed:
    """Hold back whatever would do harm. Raises UsageError if the harm is no one plan's."""
    workspace = project.workspace
    refused = dict(_clashes(workspace, closings))
    safe = _held_back(closings, refused)
    before = None
    while safe:
        draft = draft_of(project, safe)
        before = before or _check(_with_texts(workspace, {}), Moves(), progress)
        with closing(_as_drafted(workspace, draft)) as drafted:
            after = _check(drafted, draft.moves, progress)
            faults = dict(_left_open(Project(drafted), safe, draft))
        new, baseline = _compare(before, after, draft)
        for finding in {each.file: each for each in reversed(new)}.values():  # a file's others mostly share the cause
            faults = dict.fromkeys(_to_blame(project, safe, draft, finding), _harm(workspace, finding)) | faults
        if not faults:
            if baseline:
                refuse_unless_writable(workspace, BASELINE_FILE)
                draft.revisions[BASELINE_FILE] = baseline
            return Rehearsed(safe, draft, refused)
        refused |= faults
        safe = _held_back(safe, faults)
    return Rehearsed([], Draft({}, Moves(), []), refused)


def _held_back(closings: Sequence[Closing], names: Container[str]) -> list[Closing]:
    """Of the named plans, one that was to move is closed where it is, and any other stays open."""
    kept = (each for each in closings if each.names[0] not in names or (each.moves and each.closed))
    return [each._replace(moves=Moves()) if each.names[0] in names else each for each in kept]


def _clashes(workspace: Workspace, closings: Sequence[Closing]) -> Iterator[tuple[str, str]]:
    """Yield the plans whose move would take another's place, or break a symbolic link."""
    names = files_below(workspace, "") if any(each.moves for each in closings) else []
    links = {name: os.path.realpath(path) for name in names if os.path.islink(path := workspace.path(name))}
    taken: set[str] = set()
    for each in closings:
        for new in each.moves.values():
            if new.casefold() in taken:
                yield each.names[0], f"another plan moves to {workspace.shown(new)} too. Rename one of the two."
            taken.add(new.casefold())
        for link, target in links.items():
            if any(each.moves.new_name(end) != end for end in (link, workspace.name_of(target))):
                yield each.names[0], f"the move could break the symbolic link {workspace.shown(link)}. Move it by hand."


class _ChangeWithMoves(Change):
    """A moved plan keeps its past, as it will once git has been told."""

    def __init__(self, workspace: Workspace, moves: Moves) -> None:
        super().__init__(workspace.repository, workspace.snapshot)
        self._back = Moves((new, old) for old, new in moves.items())

    def earlier_id(self, path: str) -> str | None:
        return super().earlier_id(self._back.new_name(path))


def _with_texts(workspace: Workspace, texts: dict[str, bytes]) -> Workspace:
    copy = Workspace(workspace.root)
    copy.config, copy.texts, copy.repository = workspace.config, texts, workspace.repository
    return copy


def _as_drafted(workspace: Workspace, draft: Draft) -> Workspace:
    """An unsaved text cannot take a file away, but an empty one vouches for as little."""
    moved = moved_files(workspace, draft.moves)
    texts = {draft.moves.new_name(name): workspace.disk.read(name, MAX_BYTES + 1) or b"" for name in moved}
    texts |= {each.after.name: each.after.to_bytes() for each in draft.revisions.values()}
    drafted = _with_texts(workspace, texts | dict.fromkeys(moved, b""))
    drafted.change = _ChangeWithMoves(drafted, draft.moves)
    return drafted


def _check(workspace: Workspace, moves: Moves, progress: Progress | None, only: Sequence[str] = ()) -> Run:
    gates = [gate for gate in FILE_GATES if gate.has_work(workspace)]
    chosen = select_files(workspace, gates, only, Scope.NAMED_OR_ALL)
    files = {gate: [name for name in names if _stays(workspace, name, moves)] for gate, names in chosen.items()}
    return run_gates(Context(workspace, Options()), files, use_baseline=False, progress=progress)


def _stays(workspace: Workspace, name: str, moves: Moves) -> bool:
    return moves.new_name(name) == name and is_text(name, workspace.texts.get(name, b""))


def _left_open(project: Project, closings: Sequence[Closing], draft: Draft) -> Iterator[tuple[str, str]]:
    for each in closings:
        if not all(why_finished(project.plan(draft.moves.new_name(name))) for name in each.names):
            yield each.names[0], f"it would not read as finished. Put `Status: {each.word}` under its title by hand."


def _compare(before: Run, after: Run, draft: Draft) -> tuple[list[Finding], Revision | None]:
    """Return the new findings, and a baseline that accepts the old ones under their new names and wordings."""
    workspace = before.workspace
    source = workspace.read(BASELINE_FILE) if workspace.exists(BASELINE_FILE) else None
    old = source.parsed(parse_baseline) if source else Baseline(entries_of([]))
    accepted = Accepted(workspace, old)
    earlier: defaultdict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for finding in before.findings:
        earlier[_likeness(finding._replace(file=draft.moves.new_name(finding.file)))].append(finding)
    new, carried = [], []
    for finding in after.findings:
        was = alike.pop(0) if (alike := earlier[_likeness(finding)]) else None
        if was and accepted.take(was):
            carried.append(finding)
        elif was is None or not was.severity.reaches(finding.severity):
            new.append(finding)
    entries = accepted.left + entries_of(carried)
    if source is None or entries == old.entries:
        return new, None
    sketches = {file: sketch_of(after.sources[file].text) for file in {each.file for each in carried}}
    text = render_baseline(Baseline(entries, {**old.sketches, **sketches})).decode()
    return new, Revision(source, source.rewritten(text))


def _likeness(finding: Finding) -> tuple[str, str, str]:
    """Return what stays of a finding when its line is reworded, or its link is redirected."""
    return finding.file, fault_of(finding.kind), posixpath.basename(finding.token)


def _to_blame(project: Project, closings: Sequence[Closing], draft: Draft, finding: Finding) -> list[str]:
    """Return the one plan without which the finding goes, or else all that could have a part in it."""
    workspace, revision = project.workspace, draft.revisions.get(finding.file)

    def has_a_part(each: Closing) -> bool:
        """A plan vouches only for those in its folder, and changes only the files that name it."""
        places = [*map(posixpath.dirname, each.names), *each.moves.values()]
        is_near = any(finding.file == place or finding.file.startswith(posixpath.join(place, "")) for place in places)
        return is_near or any(revision and posixpath.basename(old) in revision.before.text for old in each.moves)

    def unlikeliness(each: Closing) -> tuple[bool, bool]:
        names_it = any(posixpath.basename(finding.token) in workspace.read(name).text for name in each.names)
        return finding.file not in map(each.moves.new_name, each.names), not names_it

    suspects = sorted(filter(has_a_part, closings), key=unlikeliness)
    if not suspects:
        raise UsageError(f"nothing was closed, since {_harm(workspace, finding)}")
    for suspect in suspects if len(suspects) > 1 else ():
        if not _arises(project, [each for each in closings if each is not suspect], finding):
            return [suspect.names[0]]
    return [each.names[0] for each in suspects]


def _arises(project: Project, closings: Sequence[Closing], finding: Finding) -> bool:
    draft = draft_of(project, closings)
    with closing(_as_drafted(project.workspace, draft)) as drafted:
        found = _check(drafted, draft.moves, None, [finding.file]).findings
    return any(_likeness(each) == _likeness(finding) and each.severity is finding.severity for each in found)


def _harm(workspace: Workspace, finding: Finding) -> str:
    place = f"{workspace.shown(finding.file)}:{finding.line}"
    return f"{place} would get a new finding: {finding.message} Mend or close that plan first."

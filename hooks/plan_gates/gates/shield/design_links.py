"""A plan.json whose links lead to a TRD or an LLD that is not there. check-plan-json and check-plan-moves share it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial

from plan_gates.core.findings import Severity
from plan_gates.core.locations import is_outside, nfc, percent_decoded
from plan_gates.core.text import counted
from plan_gates.documents.json_document import Path
from plan_gates.gates.contract import FINISHED, UNFETCHED, Context, Escalation, Job, Outcome, Problem, Rule
from plan_gates.gates.shield.examples import feature, plan_json
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature, project_of

_LINK = ', "design_refs": [{"doc": "trd", "label": "Design", "anchor_url": "trd.md#milestones"}]'
_DESIGN = r"(?i)(?:^|/)(?:trd|lld-[^/]+|docs/lld/[^/]+)\.md$"

DESIGN_FILE_MISSING = Rule(
    "design_file_missing",
    Severity.WARN,
    "A story links to a TRD or an LLD that is not there.",
    "Whoever takes the story finds no design.",
    escalation=Escalation(Severity.MEDIUM, "if this commit removes the file, in check-plan-moves too"),
    shield_gate="0a",
    failing=feature({"plan.json": plan_json(story=_LINK)}),
    passing=feature({"plan.json": plan_json(story=_LINK), "trd.md": ""}),
)


def absent_designs(owner: Feature, sidecar: Sidecar, is_there: Callable[[str], bool]) -> Iterator[Problem]:
    """One finding for each file, at the first link to it. git is asked only once a file is missed."""
    for target, links in _links(owner, sidecar).items():
        if is_there(target):
            continue
        places = [target]
        if draft := re.fullmatch(r"lld-(.+)\.md", posixpath.basename(target)):
            places.append(owner.canonical(draft[1]))  # links keep the draft's name after it is promoted
        if not any(map(is_there, places[1:])):
            yield _finding(owner, sidecar, places, links)


def _links(owner: Feature, sidecar: Sidecar) -> dict[str, list[Path]]:
    """The links to each file of the repository."""
    links: dict[str, list[Path]] = {}
    for _, path, ref in sidecar.refs():
        url = ref.get("anchor_url")
        if ref.get("doc") in ("trd", "lld") and isinstance(url, str) and not re.match(r"[A-Za-z][\w+.-]*:|/", url):
            target = posixpath.normpath(posixpath.join(owner.folder, percent_decoded(url.partition("#")[0])))
            is_beyond = is_outside(target) and not is_outside(owner.folder)
            if re.search(_DESIGN, target) and target.isprintable() and not is_beyond:
                links.setdefault(target, []).append((*path, "anchor_url"))
    return links


def _finding(owner: Feature, sidecar: Sidecar, places: list[str], links: list[Path]) -> Problem:
    moves, target = owner.workspace.change.moves, places[0]
    removed = next((place for place in map(nfc, places) if place in moves), None)
    leading = f"{counted(len(links), 'link')} in this plan {'leads' if len(links) == 1 else 'lead'}"
    if removed is None:
        message = f"{leading} to {target}, which does not exist."
        fix = 'Add the file, or set each "anchor_url" to null until it is written.'
    elif renamed := moves[removed]:
        message = f"{leading} to {removed}, which this commit renames to {renamed}."
        fix = 'Point each "anchor_url" at the new name, or keep the old one.'
    else:
        message = f"{leading} to {removed}, which this commit deletes."
        fix = 'Keep the file, or point each "anchor_url" at another design.'
    token = posixpath.relpath(f"/{target}", f"/{owner.folder}")  # so that a baseline outlives a move of the folder
    finding = Problem(DESIGN_FILE_MISSING, sidecar.source, sidecar.node(links[0]).start, token, message, fix)
    return finding._replace(is_escalated=bool(removed))


def removed_design_jobs(context: Context) -> Iterator[Job]:
    """For check-plan-moves: a job for each plan.json that may link to a design which this commit takes away."""
    workspace = context.workspace
    folders = {posixpath.dirname(path) for path in workspace.change.moves if re.search(_DESIGN, path)}
    homes = {project_of(workspace, folder).output_dir for folder in folders}
    for name in workspace.snapshot.files if folders else ():
        folder, _, own_name = name.rpartition("/")
        if own_name == "plan.json" and (folder in folders or posixpath.dirname(folder) in homes):
            yield Job(name, partial(_check_removals, context, name))


def _check_removals(context: Context, name: str) -> Iterator[Outcome]:
    workspace = context.workspace
    if workspace.is_unfetched(name):
        yield Outcome(name, skipped=UNFETCHED)
        return
    owner = Feature(workspace, posixpath.dirname(name))
    owner.plan_json = name  # even if a sparse checkout leaves it off the disk
    sidecar = owner.sidecar()
    if sidecar is None:
        yield Outcome(name, skipped="it is not JSON, so its links were not checked", is_a_gap=True)
    elif sidecar.is_finished and not context.options.include_finished:
        yield Outcome(name, skipped=FINISHED)
    else:
        found = absent_designs(owner, sidecar, lambda path: workspace.snapshot.has_file(nfc(path)))
        yield Outcome(name, [finding for finding in found if finding.is_escalated])

"""Finds the links of a plan.json that lead to a design which is not there.

A design is a feature's TRD, a draft LLD beside it such as `lld-exporter.md`, or the canonical `docs/lld/exporter.md`
to which a draft is promoted. check-plan-json and check-plan-moves share this rule.
"""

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

# Matches `export/trd.md`, `export/lld-exporter.md` and `docs/lld/exporter.md`.
_DESIGN = r"(?i)(?:^|/)(?:trd|lld-[^/]+|docs/lld/[^/]+)\.md$"
# Matches `lld-exporter.md`.
_DRAFT = r"lld-(?P<component>.+)\.md"
# Matches the start of `https://example.com` and of `/docs`.
_ABSOLUTE_URL = r"[A-Za-z][\w+.-]*:|/"
# For the rule's examples.
_LINK = ', "design_refs": [{"doc": "trd", "label": "Design", "anchor_url": "trd.md#milestones"}]'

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
    """Yield one problem for each absent design, at the first link to that file."""
    for target, links in _links(owner, sidecar).items():
        if is_there(target):
            continue
        places = [target]
        if draft := re.fullmatch(_DRAFT, posixpath.basename(target)):
            canonical = owner.canonical(draft["component"])
            if is_there(canonical):
                continue  # Links keep the draft's name after the draft is promoted.
            places.append(canonical)
        yield _problem(owner, sidecar, places, links)


def _links(owner: Feature, sidecar: Sidecar) -> dict[str, list[Path]]:
    """Return, for each design that plan.json links to, where in the JSON those links are."""
    links: dict[str, list[Path]] = {}
    for _story, path, ref in sidecar.refs():
        url = ref.get("anchor_url")
        if ref.get("doc") not in ("trd", "lld") or not isinstance(url, str):
            continue
        if target := _design_at(url, owner.folder):
            links.setdefault(target, []).append((*path, "anchor_url"))
    return links


def _design_at(url: str, folder: str) -> str | None:
    """Return the design file that a link leads to from the folder, or None if the link leads anywhere else."""
    if re.match(_ABSOLUTE_URL, url):
        return None
    file = percent_decoded(url.partition("#")[0])
    target = posixpath.normpath(posixpath.join(folder, file))
    # A document that was given from outside the repository may link to the designs beside it.
    leaves_the_repository = is_outside(target) and not is_outside(folder)
    if leaves_the_repository or not target.isprintable():
        return None
    return target if re.search(_DESIGN, target) else None


def _problem(owner: Feature, sidecar: Sidecar, places: list[str], links: list[Path]) -> Problem:
    """Word the problem. `places` are the link's target and, for a draft, its canonical file."""
    target = places[0]
    moves = owner.workspace.change.moves  # each removed path, with its new name if it is renamed
    removed_path = next((place for place in map(nfc, places) if place in moves), None)
    verb = "leads" if len(links) == 1 else "lead"
    links_lead = f"{counted(len(links), 'link')} in this plan {verb}"
    if removed_path is None:
        message = f"{links_lead} to {target}, which does not exist."
        fix = 'Add the file, or set each "anchor_url" to null until it is written.'
    elif new_path := moves[removed_path]:
        message = f"{links_lead} to {removed_path}, which this commit renames to {new_path}."
        fix = 'Point each "anchor_url" at the new name, or keep the old one.'
    else:
        message = f"{links_lead} to {removed_path}, which this commit deletes."
        fix = 'Keep the file, or point each "anchor_url" at another design.'
    token = posixpath.relpath(f"/{target}", f"/{owner.folder}")  # so that a baseline outlives a move of the folder
    finding = Problem(DESIGN_FILE_MISSING, sidecar.source, sidecar.node(links[0]).start, token, message, fix)
    return finding._replace(is_escalated=bool(removed_path))


def removed_design_jobs(context: Context) -> Iterator[Job]:
    """For check-plan-moves: a job for each plan.json that may link to a design which this commit takes away."""
    workspace = context.workspace
    losing_folders = {posixpath.dirname(path) for path in workspace.change.moves if re.search(_DESIGN, path)}
    if not losing_folders:
        return
    # Any feature in a project's output folder may link to that project's designs.
    output_folders = {project_of(workspace, folder).output_dir for folder in losing_folders}
    for name in workspace.snapshot.files:
        folder, _, own_name = name.rpartition("/")
        if own_name != "plan.json":
            continue
        if folder in losing_folders or posixpath.dirname(folder) in output_folders:
            yield Job(name, partial(_check_removals, context, name))


def _check_removals(context: Context, name: str) -> Iterator[Outcome]:
    """Report the links of one plan.json to designs that this commit removes. Those are the escalated problems."""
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
        # `_problem` escalates exactly the problems whose design this commit removes.
        removed_now = [problem for problem in found if problem.is_escalated]
        yield Outcome(name, removed_now)

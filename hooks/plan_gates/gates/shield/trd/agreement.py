"""Checks the TRD against plan.json: the milestone block (gate 0b) and the stories' links (gate 0c).

The milestone block is the part of the TRD's §10 that is rendered from plan.json. Two comments mark its ends.
"""

import posixpath
import re
from collections.abc import Iterator

from plan_gates.core.findings import Edit, Severity
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import (
    BLOCK_BEGIN,
    BLOCK_END,
    LINKED_PLAN,
    NO_MILESTONES,
    PROBLEM_HEADING,
    REFERENCES_HEADING,
    plan_json,
    trd_with,
)
from plan_gates.gates.shield.soundness import sound_sidecar
from plan_gates.gates.shield.trd.line_diff import common_start_length, differing_lines
from plan_gates.gates.shield.trd.structure import Trd
from plan_gates.plan.shield import milestones
from plan_gates.plan.shield.design_document import template
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature

# These match `<!-- BEGIN rendered:milestones -->` and `<!-- END rendered:milestones -->`.
_BEGIN = r"<!--\s*BEGIN rendered:milestones\b[^<>]*-->"
_END = r"<!--\s*END rendered:milestones\s*-->"
# Matches what would end the block or the section early, such as `## Risks`.
_EARLY_END = rf"(?m){_END}|^##\s"
# Matches what a text file cannot hold: a NUL, or half of a surrogate pair.
_NOT_TEXT = r"[\0\ud800-\udfff]"
# Matches `trd.md#milestones` and `./trd.md#milestones`.
_LINK_TO_A_SECTION = r"(?s)(?:\./)?trd\.md#(?P<slug>.+)"
_SLUG = "milestones"


UNBOUNDED_MARKERS = Rule(
    "unbounded_markers",
    Severity.CRITICAL,
    "The rendered milestone block begins and never ends.",
    "Nothing can tell which text to compare or to regenerate.",
    shield_gate="0b",
    failing=trd_with(BLOCK_BEGIN),
    passing=trd_with(BLOCK_BEGIN + BLOCK_END),
)
MISSING_SIDECAR = Rule(
    "missing_sidecar",
    Severity.CRITICAL,
    "The TRD has a rendered milestone block, and plan.json is absent or not JSON.",
    "The block cannot be compared with its source.",
    shield_gate="0b",
    failing=trd_with(BLOCK_BEGIN + BLOCK_END),
    passing=trd_with(BLOCK_BEGIN + BLOCK_END, {"plan.json": plan_json()}),
)


def check_block(trd: Trd, feature: Feature) -> Iterator[Problem]:
    """Check that the milestone block, if there is one, has an end and agrees with plan.json."""
    start, stop = trd.span(_SLUG)
    begin = re.compile(_BEGIN).search(trd.text, start, stop)
    if begin is None:
        return
    end = re.compile(_END).search(trd.text, begin.end(), stop)
    if end is None:
        message, fix = "The rendered milestone block never ends.", f"Add `{milestones.END}` after it, inside §10."
        yield Problem(UNBOUNDED_MARKERS, trd.source, begin.start(), _SLUG, message, fix)
    elif feature.sidecar() is None:  # There is no plan.json that can be parsed.
        yield _missing_sidecar(trd, feature, begin.start())
    elif sidecar := sound_sidecar(feature):  # An unsound plan.json is left to the sidecar gate.
        yield from _drift(trd, sidecar, begin.end(), end.start())


def _missing_sidecar(trd: Trd, feature: Feature, offset: int) -> Problem:
    if feature.plan_json:
        name, state, verb = feature.plan_json, "not JSON", "Fix"
    else:
        name, state, verb = posixpath.join(feature.folder, "plan.json"), "absent", "Add"
    message = f"The milestone block is rendered from {name}, which is {state}."
    return Problem(MISSING_SIDECAR, trd.source, offset, name, message, f"{verb} {name}, or remove the block.")


MILESTONE_DRIFT = Rule(
    "milestone_drift",
    Severity.CRITICAL,
    "The rendered milestone block differs from plan.json.",
    "plan.json is the source; `plan-gates render milestones` prints the block.",
    shield_gate="0b",
    failing=trd_with(f"{BLOCK_BEGIN}### M1 — CSV\n{BLOCK_END}", {"plan.json": plan_json()}),
    passing=trd_with(BLOCK_BEGIN + NO_MILESTONES + BLOCK_END, {"plan.json": plan_json()}),
    fixable=True,
)


def _drift(trd: Trd, sidecar: Sidecar, start: int, end: int) -> Iterator[Problem]:
    """Report the first character at which the block, between these offsets, differs from a fresh rendering."""
    between_markers = trd.text[start:end]
    written = between_markers.strip()
    fresh = milestones.rendered([milestone for _, milestone in sidecar.milestones]).strip()
    if written == fresh:
        return
    leading_space = len(between_markers) - len(between_markers.lstrip())
    offset = start + leading_space + common_start_length(written, fresh)

    message = "From here on, the milestone block differs from plan.json"
    if written.split() == fresh.split():
        message += ", in spacing only"
    if re.search(_EARLY_END, fresh) or re.search(_NOT_TEXT, fresh):
        advice = "Take headings and markers out of the milestones. Then --fix can bring the block into line."
        edits = []
    else:
        advice = "If plan.json is right, --fix brings the block into line with it."
        edits = [Edit(start, end, f"\n\n{fresh}\n\n")]
    fix = "\n".join([advice, *differing_lines(written, fresh)])
    yield Problem(MILESTONE_DRIFT, trd.source, offset, _SLUG, f"{message}.", fix, edits, identity=f"{written}\0{fresh}")


STALE_ANCHOR = Rule(
    "stale_anchor",
    Severity.CRITICAL,
    "A story links to a section that the TRD lacks, or its ref is marked stale.",
    "Whoever takes the story follows that link to nothing.",
    shield_gate="0c",
    failing=trd_with(PROBLEM_HEADING, {"plan.json": LINKED_PLAN}),
    passing=trd_with(REFERENCES_HEADING, {"plan.json": LINKED_PLAN}),
)


def check_anchors(trd: Trd, sidecar: Sidecar) -> Iterator[Problem]:
    """Report each design ref of a story that links to a section which the TRD lacks, or that is marked stale."""
    for story, path, ref in sidecar.refs():
        url = ref.get("anchor_url") or ""
        link = re.fullmatch(_LINK_TO_A_SECTION, url)
        if link and link["slug"] not in trd.sections:
            slug, field = link["slug"], "anchor_url"
            lack = "a section that the TRD lacks" if slug in template("trd") else "none of the TRD's 14 sections"
            complaint = f"links to {url}, which is {lack}"
            remedy = "restore the anchor, or point the ref at another"
        elif ref.get("stale"):
            slug, field = ref.get("section_id") or "unknown", "stale"
            complaint = "has a ref that is marked stale"
            remedy = 'restore the anchor or repoint the ref; then drop "stale"'
        else:
            continue
        fix = f"In design_refs[{path[-1]}] of {story['id']} ({url or 'no URL'}), {remedy}."
        offset = sidecar.node((*path, field)).start
        message = f"Story {story['id']} {complaint}."
        yield Problem(STALE_ANCHOR, sidecar.source, offset, f"{story['id']}:{slug}", message, fix)

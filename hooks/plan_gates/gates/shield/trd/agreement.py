"""The TRD against plan.json: the milestone block (gate 0b) and the stories' links (gate 0c)."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile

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
from plan_gates.gates.shield.trd.structure import Trd
from plan_gates.plan.shield import milestones
from plan_gates.plan.shield.design_document import template
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature

_BEGIN = r"<!--\s*BEGIN rendered:milestones\b[^<>]*-->"
_END = r"<!--\s*END rendered:milestones\s*-->"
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
_MAX_COMPARED = 400  # lines; difflib's work grows with their square
_MAX_SHOWN = 40


def check_block(trd: Trd, feature: Feature) -> Iterator[Problem]:
    start, stop = trd.span(_SLUG)
    begin = re.compile(_BEGIN).search(trd.text, start, stop)
    if begin is None:
        return
    end = re.compile(_END).search(trd.text, begin.end(), stop)
    if end is None:
        message, fix = "The rendered milestone block never ends.", f"Add `{milestones.END}` after it, inside §10."
        yield Problem(UNBOUNDED_MARKERS, trd.source, begin.start(), _SLUG, message, fix)
    elif feature.sidecar() is None:
        name = feature.plan_json or posixpath.join(feature.folder, "plan.json")
        message = (
            f"The milestone block is rendered from {name}, which is {'not JSON' if feature.plan_json else 'absent'}."
        )
        fix = f"{'Fix' if feature.plan_json else 'Add'} {name}, or remove the block."
        yield Problem(MISSING_SIDECAR, trd.source, begin.start(), name, message, fix)
    elif sidecar := sound_sidecar(feature):
        yield from _drift(trd, sidecar, begin.end(), end.start())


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
    listed = [milestone for _, milestone in sidecar.milestones]
    fresh, between = milestones.rendered(listed).strip(), trd.text[start:end]
    if between.strip() == fresh:
        return
    agreeing = sum(1 for _ in takewhile(bool, map(str.__eq__, between.strip(), fresh)))
    offset = start + len(between) - len(between.lstrip()) + agreeing
    is_spacing = between.split() == fresh.split()  # which the eye does not find
    # Text that would end the block or the section early, or that UTF-8 cannot hold, must not be written.
    is_writable = not re.search(rf"(?m){_END}|^##\s|[\0\ud800-\udfff]", fresh)
    how = (
        "If plan.json is right, --fix brings the block into line with it."
        if is_writable
        else "Take headings and markers out of the milestones. Then --fix can bring the block into line."
    )
    yield Problem(
        MILESTONE_DRIFT,
        trd.source,
        offset,
        _SLUG,
        f"From here on, the milestone block differs from plan.json{', in spacing only' * is_spacing}.",
        "\n".join([how, *differing_lines(between.strip(), fresh)]),
        [Edit(start, end, f"\n\n{fresh}\n\n")] if is_writable else [],
        identity=f"{between.strip()}\0{fresh}",
    )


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
    for story, path, ref in sidecar.refs():
        url = ref.get("anchor_url") or ""
        link = re.fullmatch(r"(?s)(?:\./)?trd\.md#(.+)", url)
        if link and link[1] not in trd.sections:
            slug, field = link[1], "anchor_url"
            lack = "a section that the TRD lacks" if slug in template("trd") else "none of the TRD's 14 sections"
            complaint, remedy = f"links to {url}, which is {lack}", "restore the anchor, or point the ref at another"
        elif ref.get("stale"):
            slug, field = ref.get("section_id") or "unknown", "stale"
            complaint = "has a ref that is marked stale"
            remedy = 'restore the anchor or repoint the ref; then drop "stale"'
        else:
            continue
        fix = f"In design_refs[{path[-1]}] of {story['id']} ({url or 'no URL'}), {remedy}."
        offset, message = sidecar.node((*path, field)).start, f"Story {story['id']} {complaint}."
        yield Problem(STALE_ANCHOR, sidecar.source, offset, f"{story['id']}:{slug}", message, fix)


def differing_lines(old_text: str, new_text: str) -> list[str]:
    """`- ` before each line to take out, and `+ ` before each to put in."""
    from difflib import SequenceMatcher

    old, new = old_text.split("\n"), new_text.split("\n")
    same = sum(takewhile(bool, map(str.__eq__, old, new)))
    old, new = old[same:], new[same:]
    is_cut = max(len(old), len(new)) > _MAX_COMPARED
    steps = SequenceMatcher(None, old[:_MAX_COMPARED], new[:_MAX_COMPARED], autojunk=False).get_opcodes()
    if is_cut and len(steps) > 1:
        steps.pop()  # it may differ only by where the two were cut
    lines = []
    for step, old_start, old_end, new_start, new_end in steps:
        if step != "equal":
            lines += [f"- {line}" for line in old[old_start:old_end]]
            lines += [f"+ {line}" for line in new[new_start:new_end]]
    # Blank lines go with the paragraphs around them, and are worth showing only if nothing else differs.
    lines = [line for line in lines if line[2:].strip()] or [f"{line[0]} (a blank line)" for line in lines]
    if len(lines) > _MAX_SHOWN or (is_cut and old[steps[-1][2] :] != new[steps[-1][4] :]):
        return [*lines[:_MAX_SHOWN], "… and more; --diff shows it all."]
    return lines

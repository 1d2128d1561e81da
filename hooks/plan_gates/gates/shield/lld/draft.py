"""Gate 0i: checks a draft low-level design (LLD) against its template.

A template has required sections, and optional ones (`on_demand`). An optional section is kept in a collapsed
`<details>` block. The author "lifts" such a section, to say that it matters here, by opening the block:

    <details open>
    <summary>§9 Configuration {#configuration}</summary>
    ...
    </details>

`{#configuration}` is the section's "anchor", and `configuration` its "slug".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import LIFTED_SETTINGS, OVERVIEW, anchors_of, draft_with
from plan_gates.plan.shield.design_document import DesignDocument, Heading, TemplateSection, template

# Matches `TBD`, `to do` and `[fill in]`.
_PLACEHOLDER = r"(?i:tbd|todo|to be determined|to do|\[fill in\])"
# Matches a line with only a placeholder on it.
_PLACEHOLDER_LINE = rf"(?m)^[^\S\n]*(?P<placeholder>{_PLACEHOLDER})[^\S\n]*$"
# Matches a placeholder, or `n/a —` with no reason.
_SAYS_NOTHING = rf"{_PLACEHOLDER}|(?i:n/a)\W*"
# Matches `{#data-model}`.
_ANCHOR = r"\{#(?P<slug>[a-z0-9-]+)\}"
# Matches `<details>`, `<details open>` and `</details>`.
_DETAILS_TAG = r"(?i)<(?P<closes>/?)details\b(?P<attributes>[^<>]{0,200})>"
# Matches `<summary>§9 Configuration</summary>`.
_SUMMARY = r"(?is)\s*<summary\b(?P<text>.{0,500}?)</summary>"
# Matches the `open` of `<details open>`.
_OPEN_ATTRIBUTE = r"(?i)\bopen\b"
_TOP_LEVEL = 2  # a top section has a `##` heading
_MAX_COMPARED_BLOCKS = 100  # each placeholder is compared with each block, so this bounds the work
# The template's only subsections are in §12. If the last of them is absent, it belongs before §13, which has this slug.
_SECTION_AFTER_THE_SUBSECTIONS = "open-questions"
_WRITE_OR_OPT_OUT = "write its content, or opt out with `n/a — <reason>`"

_Sections = dict[str, TemplateSection]  # by slug, in the template's order
_Bodies = dict[str, tuple[int, int]]  # by slug: where the text under a section's heading starts and ends


class _Details(NamedTuple):
    """A `<details>` block."""

    start: int
    content_start: int  # after the summary
    end: int
    is_open: bool
    slug: str | None  # the anchor in the summary


def likeliest_type(outline: DesignDocument) -> str:
    """Return "backend" or "infra", whichever template has more of the document's anchors."""
    anchors = {match["slug"] for match in outline.find(_ANCHOR)}
    return max(("backend", "infra"), key=lambda name: len(anchors.intersection(template(name))))


LLD_MISSING_SECTION = Rule(
    "lld_missing_section",
    Severity.HIGH,
    "A draft LLD lacks a section that its template always has.",
    "A section that does not apply says so, as `n/a — <reason>`.",
    shield_gate="0i",
    failing=draft_with(OVERVIEW),
    passing=draft_with(
        anchors_of(
            "overview scope-and-non-goals module-layout data-model api-contracts sequence-flows "
            "error-handling concurrency-and-state observability performance-and-scaling open-questions "
            "changelog"
        )
    ),
    fixable=True,
)
LLD_MISSING_SUBSECTION = Rule(
    "lld_missing_subsection",
    Severity.MEDIUM,
    "A draft LLD lacks one of the subsections of §12.",
    "They make the author face load, or validation, point by point.",
    shield_gate="0i",
    failing=draft_with("#### §12.1 Load {#load}\n"),
    passing=draft_with(
        anchors_of("load slo bottleneck latency-breakdown capacity scale-out-lever caches degradation", "####")
    ),
    fixable=True,
)
LLD_LIFTED_VAGUE = Rule(
    "lld_lifted_vague",
    Severity.REVIEW,
    "An optional section was opened, and holds nothing.",
    "`<details open>` says that the section matters here.",
    shield_gate="0i",
    failing=draft_with(f"<details open>\n{LIFTED_SETTINGS}"),
    passing=draft_with(f"<details>\n{LIFTED_SETTINGS}"),
)


def check_draft(outline: DesignDocument, kind: str) -> Iterator[Problem]:
    """Check that a draft has the sections of this kind of template, and that they say something."""
    sections = template(kind)
    yield from _absent(outline, LLD_MISSING_SECTION, sections)
    yield from _absent(outline, LLD_MISSING_SUBSECTION, template(f"{kind} subsections"))

    blocks = list(_details_blocks(outline))
    bodies = _bodies_by_slug(outline, sections)
    # A block with a section's slug stands for that section, so its placeholders are not those of the one around it.
    naming_a_section = [block for block in blocks if block.slug in sections]
    for slug, (start, end) in bodies.items():
        if not sections[slug].on_demand:
            yield from _first_placeholder(outline, sections[slug], start, end, ignored=naming_a_section)
    for slug, block in _blocks_of_optional_sections(sections, blocks, bodies).items():
        if block.is_open:
            yield from _lifted_and_empty(outline, sections[slug], block)


def _bodies_by_slug(outline: DesignDocument, sections: _Sections) -> _Bodies:
    """Return the range of text under each section's heading. If two headings have one anchor, the first counts."""
    dividers = [heading for heading in outline.headings if heading.level == _TOP_LEVEL or heading.slug in sections]
    bodies = {}
    # Going backwards lets an earlier heading overwrite a later one.
    for heading, body in reversed(outline.bodies(dividers).items()):
        if heading.slug in sections:
            bodies[heading.slug] = body
    return bodies


def _blocks_of_optional_sections(sections: _Sections, blocks: list[_Details], bodies: _Bodies) -> dict[str, _Details]:
    """Return the `<details>` block of each optional section, by slug.

    Such a block either has the section's anchor in its summary, or has no anchor and comes first under its heading.
    """
    optional_slugs = {slug for slug, section in sections.items() if section.on_demand}
    found = {}
    for block in blocks:
        if block.slug and block.slug in optional_slugs:
            found[block.slug] = block
    for slug, (start, end) in bodies.items():
        if slug not in optional_slugs:
            continue
        first_block = next((block for block in blocks if start <= block.start < end), None)
        if first_block and not first_block.slug:
            found[slug] = first_block
    return found


def _lifted_and_empty(outline: DesignDocument, section: TemplateSection, block: _Details) -> Iterator[Problem]:
    """Report the open block of an optional section, if no line of the block says anything."""
    lines = [line.strip() for line in outline.text[block.content_start : block.end].split("\n")]
    if all(re.fullmatch(_SAYS_NOTHING, line) for line in lines if line):
        message = f"{section.label} is lifted, and says nothing."
        fix = f"In {section.label} of {outline.source.name}, {_WRITE_OR_OPT_OUT}; or collapse it."
        yield Problem(LLD_LIFTED_VAGUE, outline.source, block.start, section.slug, message, fix)


def _absent(outline: DesignDocument, rule: Rule, sections: _Sections) -> Iterator[Problem]:
    """Report each required section whose anchor the draft lacks. A heading that lacks only the anchor can be fixed."""
    anchors = {heading.slug for heading in outline.headings}
    for slug, section in sections.items():
        if slug in anchors or section.on_demand:
            continue
        headings = _headings_without_anchor(outline, section)
        if len(headings) == 1:
            heading = headings[0]
            message = f"The heading of {section.label} has no anchor."
            fix = f"In {outline.source.name}, add ` {{#{slug}}}` to {section.label}; --fix does that."
            yield Problem(rule, outline.source, heading.start, slug, message, fix, [heading.anchoring(section)])
        else:
            fix = f"Add `{section.heading}` to {outline.source.name}; {_WRITE_OR_OPT_OUT}."
            offset = _place_for(outline, section, sections)
            yield Problem(rule, outline.source, offset, slug, f"{section.label} is missing.", fix)


def _headings_without_anchor(outline: DesignDocument, section: TemplateSection) -> list[Heading]:
    """Return the headings that have the section's title and level, but no anchor."""
    titled = [heading for heading in outline.headings if heading.is_bare and heading.is_titled(section)]
    if _is_a_subsection(section):
        return [heading for heading in titled if heading.level != _TOP_LEVEL]
    return [heading for heading in titled if heading.level == _TOP_LEVEL]


def _place_for(outline: DesignDocument, section: TemplateSection, sections: _Sections) -> int:
    """Return the offset at which an absent section belongs, which is at the next section that is there."""
    slugs_in_order = list(sections)
    if _is_a_subsection(section):
        # If no later subsection is there, the place is at the next top section.
        slugs_in_order.append(_SECTION_AFTER_THE_SUBSECTIONS)
    return outline.place_for(section.slug, slugs_in_order)


def _is_a_subsection(section: TemplateSection) -> bool:
    return "." in section.number


LLD_VAGUE_SECTION = Rule(
    "lld_vague_section",
    Severity.REVIEW,
    "A section of a draft LLD has a placeholder line.",
    "That part of the design is still open.",
    shield_gate="0i",
    failing=draft_with(f"{OVERVIEW}TBD\n"),
    passing=draft_with(f"{OVERVIEW}Orders whose status is TBD are left out.\n"),
)


def _first_placeholder(
    outline: DesignDocument, section: TemplateSection, start: int, end: int, ignored: list[_Details]
) -> Iterator[Problem]:
    """Report the first placeholder line of a required section. One inside an `ignored` block does not count."""
    for line in outline.find(_PLACEHOLDER_LINE, start, end):
        if any(block.start <= line.start() < block.end for block in ignored[:_MAX_COMPARED_BLOCKS]):
            continue
        message = f"{section.label} has the placeholder `{line['placeholder']}`."
        fix = f"In {section.label} of {outline.source.name}, {_WRITE_OR_OPT_OUT}."
        yield Problem(LLD_VAGUE_SECTION, outline.source, line.start("placeholder"), section.slug, message, fix)
        return


def _details_blocks(outline: DesignDocument) -> Iterator[_Details]:
    """Yield the outermost `<details>` blocks. One that is never closed runs to the end of the file."""
    unclosed: list[re.Match[str]] = []
    for tag in outline.find(_DETAILS_TAG):
        if not tag["closes"]:
            unclosed.append(tag)
        elif unclosed:
            opening = unclosed.pop()
            if not unclosed:
                yield _read_block(outline.text, opening, end=tag.start())
    if unclosed:
        yield _read_block(outline.text, unclosed[0], end=len(outline.text))


def _read_block(text: str, opening: re.Match[str], end: int) -> _Details:
    is_open = bool(re.search(_OPEN_ATTRIBUTE, opening["attributes"]))
    summary = re.compile(_SUMMARY).match(text, opening.end(), end)
    if summary is None:
        return _Details(opening.start(), opening.end(), end, is_open, slug=None)
    anchor = re.search(_ANCHOR, summary["text"])
    return _Details(opening.start(), summary.end(), end, is_open, slug=anchor["slug"] if anchor else None)

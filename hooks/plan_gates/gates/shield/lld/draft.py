"""Gate 0i: a draft LLD against its template."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import LIFTED_SETTINGS, OVERVIEW, anchors_of, draft_with
from plan_gates.plan.shield.design_document import DesignDocument, TemplateSection, template

_PLACEHOLDER = r"(?i:tbd|todo|to be determined|to do|\[fill in\])"
_WRITE_OR_OPT_OUT = "write its content, or opt out with `n/a — <reason>`"


class _Details(NamedTuple):
    start: int
    content: tuple[int, int]
    is_open: bool
    slug: str | None  # from its summary


def likeliest_type(outline: DesignDocument) -> str:
    anchors = {match[1] for match in outline.find(r"\{#([a-z0-9-]+)\}")}
    return max(("backend", "infra"), key=lambda name: len(anchors & template(name).keys()))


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
    sections = template(kind)
    yield from _absent(outline, LLD_MISSING_SECTION, sections)
    yield from _absent(outline, LLD_MISSING_SUBSECTION, template(f"{kind} subsections"))
    blocks = list(_details(outline))
    own_blocks = [block for block in blocks if block.slug in sections]
    bodies = outline.bodies([each for each in outline.headings if each.level == 2 or each.slug in sections])
    lifted = {block.slug: block for block in own_blocks}
    for heading, (start, end) in {each.slug: (each, span) for each, span in reversed(bodies.items())}.values():
        section = sections.get(heading.slug or "")
        if section and not section.on_demand:
            yield from _placeholder(outline, section, start, end, own_blocks)
        elif (
            section and (block := next((each for each in blocks if start <= each.start < end), None)) and not block.slug
        ):
            lifted[section.slug] = block
    for slug, block in lifted.items():
        section, content = sections[str(slug)], outline.text[slice(*block.content)]
        lines = filter(None, map(str.strip, content.split("\n")))
        if (
            section.on_demand
            and block.is_open
            and all(re.fullmatch(rf"{_PLACEHOLDER}|(?i:n/a)\W*", each) for each in lines)
        ):
            fix = f"In {section.label} of {outline.source.name}, {_WRITE_OR_OPT_OUT}; or collapse it."
            message = f"{section.label} is lifted, and says nothing."
            yield Problem(LLD_LIFTED_VAGUE, outline.source, block.start, section.slug, message, fix)


def _absent(outline: DesignDocument, rule: Rule, sections: dict[str, TemplateSection]) -> Iterator[Problem]:
    anchors = {heading.slug for heading in outline.headings}
    for slug, section in sections.items():
        if slug in anchors or section.on_demand:
            continue
        is_top = "." not in section.number
        bare = [
            each
            for each in outline.headings
            if each.is_bare and each.is_titled(section) and (each.level == 2) == is_top
        ]
        if len(bare) == 1:
            message = f"The heading of {section.label} has no anchor."
            fix = f"In {outline.source.name}, add ` {{#{slug}}}` to {section.label}; --fix does that."
            yield Problem(rule, outline.source, bare[0].start, slug, message, fix, [bare[0].anchoring(section)])
        else:
            fix = f"Add `{section.heading}` to {outline.source.name}; {_WRITE_OR_OPT_OUT}."
            after = {} if is_top else {"open-questions": section}
            offset = outline.place_for(slug, sections | after)
            yield Problem(rule, outline.source, offset, slug, f"{section.label} is missing.", fix)


LLD_VAGUE_SECTION = Rule(
    "lld_vague_section",
    Severity.REVIEW,
    "A section of a draft LLD has a placeholder line.",
    "That part of the design is still open.",
    shield_gate="0i",
    failing=draft_with(f"{OVERVIEW}TBD\n"),
    passing=draft_with(f"{OVERVIEW}Orders whose status is TBD are left out.\n"),
)


def _placeholder(
    outline: DesignDocument, section: TemplateSection, start: int, end: int, others: list[_Details]
) -> Iterator[Problem]:
    for line in outline.find(rf"(?m)^[^\S\n]*({_PLACEHOLDER})[^\S\n]*$", start, end):
        if not any(block.start <= line.start() < block.content[1] for block in others[:100]):
            fix = f"In {section.label} of {outline.source.name}, {_WRITE_OR_OPT_OUT}."
            message = f"{section.label} has the placeholder `{line[1]}`."
            yield Problem(LLD_VAGUE_SECTION, outline.source, line.start(1), section.slug, message, fix)
            return


def _details(outline: DesignDocument) -> Iterator[_Details]:
    """The outermost <details> blocks. One that is never closed runs to the end of the file."""
    depth, opening = 0, None
    for tag in (*outline.find(r"(?i)<(/?)details\b([^<>]{0,200})>"), None):
        if tag and not tag[1]:
            depth, opening = depth + 1, opening or tag
        elif opening and not (depth := depth - 1 if tag else 0):
            end = tag.start() if tag else len(outline.text)
            summary = re.compile(r"(?is)\s*<summary\b(.{0,500}?)</summary>").match(outline.text, opening.end(), end)
            anchor = re.search(r"\{#([a-z0-9-]+)\}", summary[1]) if summary else None
            content = ((summary or opening).end(), end)
            yield _Details(opening.start(), content, bool(re.search(r"(?i)\bopen\b", opening[2])), anchor and anchor[1])
            opening = None

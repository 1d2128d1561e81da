"""Gate 0i: a draft LLD against its template."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Finding, Rule
from plan_gates.gates.shield.lld import rules
from plan_gates.plan.shield.outline import Outline, Section, template

_PLACEHOLDER = r"(?i:tbd|todo|to be determined|to do|\[fill in\])"
_WRITE_OR_OPT_OUT = "write its content, or opt out with `n/a — <reason>`"


class _Details(NamedTuple):
    start: int
    content: tuple[int, int]
    is_open: bool
    slug: str | None  # from its summary


def likeliest_type(outline: Outline) -> str:
    anchors = {match[1] for match in outline.find(r"\{#([a-z0-9-]+)\}")}
    return max(("backend", "infra"), key=lambda name: len(anchors & template(name).keys()))


def check_draft(outline: Outline, kind: str) -> Iterator[Finding]:
    sections = template(kind)
    yield from _absent(outline, rules.LLD_MISSING_SECTION, sections)
    yield from _absent(outline, rules.LLD_MISSING_SUBSECTION, template(f"{kind} subsections"))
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
            yield outline.source.finding(rules.LLD_LIFTED_VAGUE, block.start, section.slug, message, fix)


def _absent(outline: Outline, rule: Rule, sections: dict[str, Section]) -> Iterator[Finding]:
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
            yield outline.source.finding(rule, bare[0].start, slug, message, fix, [bare[0].anchoring(section)])
        else:
            fix = f"Add `{section.heading}` to {outline.source.name}; {_WRITE_OR_OPT_OUT}."
            after = {} if is_top else {"open-questions": section}
            offset = outline.place_for(slug, sections | after)
            yield outline.source.finding(rule, offset, slug, f"{section.label} is missing.", fix)


def _placeholder(outline: Outline, section: Section, start: int, end: int, others: list[_Details]) -> Iterator[Finding]:
    for line in outline.find(rf"(?m)^[^\S\n]*({_PLACEHOLDER})[^\S\n]*$", start, end):
        if not any(block.start <= line.start() < block.content[1] for block in others[:100]):
            fix = f"In {section.label} of {outline.source.name}, {_WRITE_OR_OPT_OUT}."
            message = f"{section.label} has the placeholder `{line[1]}`."
            yield outline.source.finding(rules.LLD_VAGUE_SECTION, line.start(1), section.slug, message, fix)
            return


def _details(outline: Outline) -> Iterator[_Details]:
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

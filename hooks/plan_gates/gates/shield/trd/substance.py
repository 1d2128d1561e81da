"""Gates 0d and 0e: the TRD neither repeats the PRD nor stands in for an LLD."""

import re
from collections.abc import Iterator

from plan_gates.core.findings import Finding
from plan_gates.gates.shield.trd import rules
from plan_gates.gates.shield.trd.overlap import longest_shared
from plan_gates.gates.shield.trd.structure import DESIGN, Trd
from plan_gates.plan.shield.outline import Outline, template

_PRD_TITLES = {"problem-statement": "problem", "functional-requirements": "functional requirements"}
_MAX_SHARED = 80
_MAX_CODE_LINES = 20


def check_duplication(trd: Trd, prd: Outline) -> Iterator[Finding]:
    bodies = prd.bodies([heading for heading in prd.headings if heading.level <= 2])
    for slug, title in _PRD_TITLES.items():
        titled = (each for each in bodies if re.sub(r"^[\d\s.):*—–-]+", "", _flat(each.title)).startswith(title))
        heading = next((each for each in titled if each.level == 2), None)
        if heading is None:
            continue
        shared = longest_shared(_flat(trd.body(slug)), _flat(prd.text[slice(*bodies[heading])]), _MAX_SHARED + 1)
        if shared:
            label, where = template("trd")[slug].label, f"{prd.source.name}:{prd.source.position(heading.start)[0]}"
            yield trd.source.finding(
                rules.PRD_TRD_DUPLICATION,
                trd.sections[slug].start,
                f"{slug}:{len(shared)}",
                f'{label} repeats {len(shared)} characters of the PRD: "{shared.strip()[:60]}…".',
                f'Reword the {len(shared)} characters that {label} shares with "{heading.title}" ({where}).',
            )


def _flat(text: str) -> str:
    return " ".join(text.lower().split())


def check_code(trd: Trd) -> Iterator[Finding]:
    paragraphs = filter(None, map(str.strip, re.split(r"\n[^\S\n]*\n", trd.body("alternatives-considered"))))
    if any(not paragraph.lower().startswith("n/a") for paragraph in paragraphs):
        return
    start, end = trd.span(DESIGN)
    for block in trd.fences:
        lines = trd.text.count("\n", block.start, block.end)
        if block.fence and start <= block.fence[0] < end and block.language != "mermaid" and lines > _MAX_CODE_LINES:
            message = f"§7 holds {lines} lines of code, and §8 weighs no alternative."
            fix = f"Move the {lines} lines to an LLD, or say in §8 why this design beat the others."
            yield trd.source.finding(rules.IMPLEMENTATION_MANUAL, block.fence[0], str(lines), message, fix)

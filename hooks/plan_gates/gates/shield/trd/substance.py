"""Gates 0d and 0e: the TRD neither repeats the PRD nor stands in for an LLD."""

import re
from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import DESIGN_HEADING, LONG_CODE, PAIN, PROBLEM_HEADING, trd_with
from plan_gates.gates.shield.trd.overlap import longest_shared
from plan_gates.gates.shield.trd.structure import DESIGN, Trd
from plan_gates.plan.shield.design_document import DesignDocument, template

_PRD_TITLES = {"problem-statement": "problem", "functional-requirements": "functional requirements"}
# Matches the `1. ` or `2.1) ` before a title.
_NUMBERING = r"^[\d\s.):*—–-]+"
# Matches a blank line.
_PARAGRAPH_BREAK = r"\n[^\S\n]*\n"
_MAX_SHARED = 80
_MAX_CODE_LINES = 20


PRD_TRD_DUPLICATION = Rule(
    "prd_trd_duplication",
    Severity.CRITICAL,
    "§2 or §5 repeats over 80 characters of the PRD.",
    "Two copies drift apart; the TRD gives the technical view and links to the rest.",
    shield_gate="0d",
    failing=trd_with(PROBLEM_HEADING + PAIN, {"prd.md": f"## 1. Problem\n{PAIN}"}),
    passing=trd_with(f"{PROBLEM_HEADING}Orders have no bulk read path.\n", {"prd.md": f"## 1. Problem\n{PAIN}"}),
)


def check_duplication(trd: Trd, prd: DesignDocument) -> Iterator[Problem]:
    bodies = prd.bodies([heading for heading in prd.headings if heading.level <= 2])
    for slug, title in _PRD_TITLES.items():
        titled = (each for each in bodies if re.sub(_NUMBERING, "", _flat(each.title)).startswith(title))
        heading = next((each for each in titled if each.level == 2), None)
        if heading is None:
            continue
        shared = longest_shared(_flat(trd.body(slug)), _flat(prd.text[slice(*bodies[heading])]), _MAX_SHARED + 1)
        if shared:
            label, where = template("trd")[slug].label, f"{prd.source.name}:{prd.source.position(heading.start)[0]}"
            yield Problem(
                PRD_TRD_DUPLICATION,
                trd.source,
                trd.sections[slug].start,
                f"{slug}:{len(shared)}",
                f'{label} repeats {len(shared)} characters of the PRD: "{shared.strip()[:60]}…".',
                f'Reword the {len(shared)} characters that {label} shares with "{heading.title}" ({where}).',
            )


def _flat(text: str) -> str:
    return " ".join(text.lower().split())


IMPLEMENTATION_MANUAL = Rule(
    "implementation_manual",
    Severity.CRITICAL,
    "§7 has over 20 lines of code in one fence, and §8 weighs no alternative.",
    "The TRD then says how, and not why.",
    shield_gate="0e",
    failing=trd_with(DESIGN_HEADING + LONG_CODE),
    passing=trd_with(
        f"{DESIGN_HEADING}{LONG_CODE}## §8 Alternatives {{#alternatives-considered}}\nA view was too slow.\n"
    ),
)


def check_code(trd: Trd) -> Iterator[Problem]:
    paragraphs = filter(None, map(str.strip, re.split(_PARAGRAPH_BREAK, trd.body("alternatives-considered"))))
    if any(not paragraph.lower().startswith("n/a") for paragraph in paragraphs):
        return
    start, end = trd.span(DESIGN)
    for block in trd.fences:
        lines = trd.text.count("\n", block.start, block.end)
        if block.fence and start <= block.fence[0] < end and block.language != "mermaid" and lines > _MAX_CODE_LINES:
            message = f"§7 holds {lines} lines of code, and §8 weighs no alternative."
            fix = f"Move the {lines} lines to an LLD, or say in §8 why this design beat the others."
            yield Problem(IMPLEMENTATION_MANUAL, trd.source, block.fence[0], str(lines), message, fix)

"""Gates 0d and 0e: the technical requirements (TRD) neither repeat the product requirements (PRD) nor list the code.

Long code belongs in a low-level design (LLD). A section of the TRD is known by its slug, such as `problem-statement`.
"""

import re
from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import DESIGN_HEADING, LONG_CODE, PAIN, PROBLEM_HEADING, trd_with
from plan_gates.gates.shield.trd.overlap import longest_shared
from plan_gates.gates.shield.trd.structure import DESIGN, Trd
from plan_gates.plan.shield.design_document import DesignDocument, Heading, template

# For each section of the TRD that is compared, how the title of its counterpart in the PRD starts.
_PRD_TITLES = {"problem-statement": "problem", "functional-requirements": "functional requirements"}
# Matches the `1. ` or `2.1) ` before a title.
_NUMBERING = r"^[\d\s.):*—–-]+"
# Matches a blank line.
_PARAGRAPH_BREAK = r"\n[^\S\n]*\n"
_SECTION_LEVEL = 2  # a section has a `##` heading
_MAX_SHARED = 80  # characters
_MAX_QUOTED = 60  # how many of the shared characters a message shows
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
    """Report each compared section of the TRD that shares a long passage with its counterpart in the PRD."""
    dividers = [heading for heading in prd.headings if heading.level <= _SECTION_LEVEL]  # `#` ends a section too
    prd_bodies = prd.bodies(dividers)
    for slug, title in _PRD_TITLES.items():
        heading = _section_titled(title, dividers)
        if heading is None:
            continue
        start, end = prd_bodies[heading]
        shared = longest_shared(_flat(trd.body(slug)), _flat(prd.text[start:end]), at_least=_MAX_SHARED + 1)
        if shared:
            yield _duplication(trd, slug, prd, heading, shared)


def _section_titled(title: str, headings: list[Heading]) -> Heading | None:
    """Return the first `##` heading that starts with the title. `## 1. Problem and goals` starts with "problem"."""
    for heading in headings:
        unnumbered = re.sub(_NUMBERING, "", _flat(heading.title))
        if heading.level == _SECTION_LEVEL and unnumbered.startswith(title):
            return heading
    return None


def _duplication(trd: Trd, slug: str, prd: DesignDocument, prd_heading: Heading, shared: str) -> Problem:
    label = template("trd")[slug].label
    line, _column = prd.source.position(prd_heading.start)
    count = len(shared)
    message = f'{label} repeats {count} characters of the PRD: "{shared.strip()[:_MAX_QUOTED]}…".'
    fix = f'Reword the {count} characters that {label} shares with "{prd_heading.title}" ({prd.source.name}:{line}).'
    return Problem(PRD_TRD_DUPLICATION, trd.source, trd.sections[slug].start, f"{slug}:{count}", message, fix)


def _flat(text: str) -> str:
    """Return the text in lower case, with single spaces between its words."""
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
    """Report each long code block in the design (§7), unless §8 weighs an alternative. A diagram is not code."""
    if _weighs_an_alternative(trd):
        return
    design_start, design_end = trd.span(DESIGN)
    for block in trd.fences:
        if block.language == "mermaid":
            continue
        if block.fence is None:  # `fence` is a block's range with its markers, which only fenced code has.
            continue
        fence_start, _fence_end = block.fence
        is_in_the_design = design_start <= fence_start < design_end
        lines = trd.text.count("\n", block.start, block.end)
        if is_in_the_design and lines > _MAX_CODE_LINES:
            message = f"§7 holds {lines} lines of code, and §8 weighs no alternative."
            fix = f"Move the {lines} lines to an LLD, or say in §8 why this design beat the others."
            yield Problem(IMPLEMENTATION_MANUAL, trd.source, fence_start, str(lines), message, fix)


def _weighs_an_alternative(trd: Trd) -> bool:
    """Whether §8 has a paragraph that does not start with `n/a`."""
    for paragraph in re.split(_PARAGRAPH_BREAK, trd.body("alternatives-considered")):
        text = paragraph.strip().lower()
        if text and not text.startswith("n/a"):
            return True
    return False

"""Checks an OpenSpec main spec, and the requirements of any spec."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.problems import problem_at
from plan_gates.gates.structure.rules.duplicates import requirement_duplicate
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.openspec import PURPOSE, REQUIREMENTS, Requirement, Spec
from plan_gates.plan.outline import Label

# For the rules' examples.
MAIN = "openspec/specs/cart/spec.md"
HEAD = "## Purpose\nWhat a shopper means to buy.\n## Requirements\n"
NAME, TEXT = "### Requirement: Expiry\n", "A cart SHALL expire.\n"
SCENARIO = "#### Scenario: Idle\nAfter a week it is empty.\n"
EXPIRY = NAME + TEXT + SCENARIO
_SOUND = Example({MAIN: HEAD + EXPIRY})

REQUIREMENT_NO_SCENARIO = Rule(
    "requirement_no_scenario",
    Severity.MEDIUM,
    "An OpenSpec requirement has no scenario with anything written under it.",
    "Nothing says how to tell that it is met, and OpenSpec rejects it.",
    failing=Example({MAIN: f"{HEAD}{NAME}{TEXT}**Scenario: Idle**\nAfter a week it is empty.\n"}),
    passing=_SOUND,
)


def no_scenario(requirements: list[Requirement]) -> Iterator[Problem]:
    for each in requirements:
        if not each.has_scenario:
            lack = "only empty scenarios" if each.scenarios else "no scenario"
            fix = "Start a line with `#### Scenario: NAME`, and write its steps below that heading."
            yield problem_at(REQUIREMENT_NO_SCENARIO, each.name, f"The requirement `{each.name.text}` has {lack}.", fix)


REQUIREMENT_NO_TEXT = Rule(
    "requirement_no_text",
    Severity.MEDIUM,
    "An OpenSpec requirement has no text above its scenarios.",
    "Its name alone does not say what is required, and OpenSpec rejects it.",
    failing=Example({MAIN: HEAD + NAME + SCENARIO}),
    passing=_SOUND,
)


def no_text(requirements: list[Requirement]) -> Iterator[Problem]:
    for each in requirements:
        if not each.has_text:
            fix = "Say what the system must do, in a sentence directly below the heading."
            yield problem_at(REQUIREMENT_NO_TEXT, each.name, f"The requirement `{each.name.text}` has no text.", fix)


SPEC_MALFORMED = Rule(
    "spec_malformed",
    Severity.MEDIUM,
    "An OpenSpec main spec is not a `## Purpose` and a `## Requirements` that holds its requirements.",
    "OpenSpec does not see a requirement that stands anywhere else, so no change can modify it.",
    failing=Example({MAIN: f"## ADDED Requirements\n{EXPIRY}"}),
    passing=_SOUND,
)


def malformed(spec: Spec) -> Iterator[Problem]:
    """Report the first fault in the spec's outline, since the others mostly follow from that one."""
    present = {section.key for section in spec.sections}
    absent = [f"## {key.title()}" for key in (PURPOSE, REQUIREMENTS) if key not in present]
    strays = [each.name for each in spec.requirements if each.section != REQUIREMENTS]
    if spec.delta_sections:
        title = spec.delta_sections[0].title
        fix = "Put its requirements under `## Requirements`, and remove this heading."
        yield problem_at(
            SPEC_MALFORMED, title, f"`## {title.text}` belongs in a change's delta, not in a main spec.", fix
        )
    elif absent:
        headings = " and no ".join(f"`{each}`" for each in absent)
        message = f"The spec has no {headings} section."
        fix = "Say what the capability is for under `## Purpose`, and list its requirements under `## Requirements`."
        yield problem_at(SPEC_MALFORMED, Label(spec.source, 0, absent[0]), message, fix)
    elif strays:
        message = f"The requirement `{strays[0].text}` stands outside `## Requirements`."
        yield problem_at(
            SPEC_MALFORMED, strays[0], message, "Move it there, or remove the `##` heading that cuts it off."
        )
    elif not spec.requirements:
        fix = "Add one under `## Requirements`, headed `### Requirement: NAME`."
        yield problem_at(SPEC_MALFORMED, Label(spec.source, 0, "### Requirement:"), "The spec has no requirement.", fix)


PURPOSE_PLACEHOLDER = Rule(
    "purpose_placeholder",
    Severity.WARN,
    "An OpenSpec main spec still has the purpose that archiving wrote for it.",
    "Readers, and agents, choose a spec by its purpose.",
    failing=Example({MAIN: f"## Purpose\nTBD - created by archiving change add-cart.\n## Requirements\n{EXPIRY}"}),
    passing=_SOUND,
)


def purpose_placeholder(spec: Spec) -> Iterator[Problem]:
    if stub := spec.purpose_stub:
        yield problem_at(
            PURPOSE_PLACEHOLDER,
            stub,
            "The purpose is still a placeholder.",
            "Replace it with what the capability is for.",
        )


RULES = (REQUIREMENT_NO_SCENARIO, REQUIREMENT_NO_TEXT, SPEC_MALFORMED, PURPOSE_PLACEHOLDER)


def check_unit(unit: Unit) -> Iterator[Problem]:
    if spec := unit.read(unit.path, Spec):
        requirements = spec.under(REQUIREMENTS)
        yield from malformed(spec)
        yield from purpose_placeholder(spec)
        yield from no_scenario(requirements)
        yield from no_text(requirements)
        yield from requirement_duplicate((each.name.text, each.name) for each in requirements)

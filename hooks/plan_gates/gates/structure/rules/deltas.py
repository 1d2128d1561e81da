"""An OpenSpec change, and the form of its deltas."""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.change import Delta, capability_of, marker, spec_files
from plan_gates.gates.structure.problems import problem_at
from plan_gates.gates.structure.rules import targets
from plan_gates.gates.structure.rules.duplicates import requirement_duplicate, task_id_duplicate
from plan_gates.gates.structure.rules.specs import EXPIRY, no_scenario, no_text
from plan_gates.gates.structure.rules.targets import DELTA
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.openspec import ADDED, DELTA_SECTIONS, MODIFIED, Spec
from plan_gates.plan.outline import Label, Outline
from plan_gates.plan.task_ids import dotted_ids

_SOUND = {DELTA: f"## ADDED Requirements\n{EXPIRY}"}
_TASKS = {"openspec/changes/keep-carts/tasks.md": "- [ ] 1.1 Expire idle carts\n"}


class _File(NamedTuple):
    """A file that is meant as a delta."""

    spec: Spec
    capability: str | None


DELTA_MALFORMED = Rule(
    "delta_malformed",
    Severity.MEDIUM,
    "A delta is empty or misplaced, has half of a rename, or does what its .openspec.yaml does not allow.",
    "What it says would never reach the main spec.",
    failing=Example({DELTA: f"## Requirements\n{EXPIRY}"}),
    passing=Example(_SOUND),
)


def malformed(file: _File) -> Iterator[Problem]:
    spec = file.spec
    top = Label(spec.source, 0, spec.source.name.rpartition("/")[2])
    if file.capability is None:
        message = "This file has delta sections, but OpenSpec reads only `specs/CAPABILITY/spec.md`."
        yield problem_at(
            DELTA_MALFORMED, top, message, "Move it to a folder named after its capability, as `spec.md`.", "place"
        )
    elif not spec.has_entries:
        fix = "Put each `### Requirement: NAME` under `## ADDED Requirements`, or under MODIFIED or REMOVED likewise."
        yield problem_at(
            DELTA_MALFORMED, top, "This delta has no entry in an ADDED, MODIFIED, REMOVED or RENAMED section.", fix
        )
    else:
        for old, new in spec.renames:
            if not (old and new) and (lone := old or new):
                side, partner, place = ("FROM", "TO", "after") if old else ("TO", "FROM", "before")
                fix = f"Add the line `- {partner}: ### Requirement: NAME` {place} it."
                yield problem_at(DELTA_MALFORMED, lone, f"{side} `{lone.text}` has no {partner}.", fix, side)


def skipped_specs(skip: Label, file: str) -> Iterator[Problem]:
    fix = "Take `skip_specs` out if behaviour changes. Otherwise, delete the change's specs/ folder."
    yield problem_at(DELTA_MALFORMED, skip, f"`skip_specs` is true, but the change has {file}.", fix)


def empties_spec(delta: Delta) -> Iterator[Problem]:
    if delta.main and delta.spec.removals and delta.merge.leaves_nothing and not delta.may_retire:
        message = f"This removes the last requirement of {delta.main_name}, and OpenSpec keeps no empty spec."
        fix = "To delete that spec, put `retire_capabilities: true` in the change's .openspec.yaml."
        yield problem_at(DELTA_MALFORMED, delta.spec.removals[0], message, fix, "last")


def cramped_heading(delta: Delta) -> Iterator[Problem]:
    """OpenSpec merges `###Requirement:`, and then sees no heading there. It minds only if no other stands above."""
    first = delta.merge.first
    if first and not first.has_space and first.name.source is delta.spec.source:
        message = f"The heading of `{first.name.text}` has no space after `###`, so archiving will fail."
        yield problem_at(DELTA_MALFORMED, first.name, message, "Write `### Requirement:`.", "space")


REQUIREMENT_OUTSIDE_DELTA = Rule(
    "requirement_outside_delta",
    Severity.WARN,
    "A delta has a requirement outside its ADDED, MODIFIED, REMOVED and RENAMED sections.",
    "Archiving leaves that requirement behind.",
    failing=Example({DELTA: f"{_SOUND[DELTA]}## Limits\n### Requirement: Size\n"}),
    passing=Example(_SOUND),
)


def outside_delta(spec: Spec) -> Iterator[Problem]:
    for each in spec.requirements:
        if each.section not in DELTA_SECTIONS:
            message = f"The requirement `{each.name.text}` is in no delta section, so it will not be merged."
            yield problem_at(
                REQUIREMENT_OUTSIDE_DELTA,
                each.name,
                message,
                "Move it under `## ADDED Requirements` or `## MODIFIED Requirements`.",
            )


CHANGE_NO_DELTA = Rule(
    "change_no_delta",
    Severity.WARN,
    "An OpenSpec change has tasks and no delta.",
    "The specs will not show what it changed, and `openspec validate` fails it.",
    failing=Example(_TASKS),
    passing=Example({**_TASKS, "openspec/changes/keep-carts/.openspec.yaml": "skip_specs: true\n"}),
)


def no_delta(tasks: Source) -> Iterator[Problem]:
    change = tasks.name.split("/")[-2]
    fix = "Add `specs/CAPABILITY/spec.md` to it. If no behaviour changes, put `skip_specs: true` in its .openspec.yaml."
    yield problem_at(CHANGE_NO_DELTA, Label(tasks, 0, change), f"The change `{change}` has tasks, but no delta.", fix)


RULES = (DELTA_MALFORMED, *targets.RULES, REQUIREMENT_OUTSIDE_DELTA, CHANGE_NO_DELTA)


def check_unit(unit: Unit) -> Iterator[Problem]:
    files, skip = sorted(spec_files(unit, unit.path)), marker(unit, "skip_specs")
    knows_settings = not any(error.file.endswith("/.openspec.yaml") for error in unit.unreadable)
    if skip and files:
        yield from skipped_specs(skip, files[0].removeprefix(f"{unit.path}/"))
    has_delta = False
    for name in filter(is_markdown, files):
        spec, capability = unit.read(name, Spec), capability_of(unit.path, name)
        has_delta = has_delta or bool(capability or (spec and spec.delta_sections))
        if spec and (capability or spec.delta_sections):
            yield from malformed(_File(spec, capability))
        if spec and capability and spec.has_entries:
            yield from _check_delta(Delta(unit, spec, capability))
    if tasks := unit.read(unit.file("tasks"), Outline):
        yield from task_id_duplicate(dotted_ids(tasks))
        if knows_settings and not (has_delta or skip):
            yield from no_delta(tasks.source)


def _check_delta(delta: Delta) -> Iterator[Problem]:
    stated = delta.spec.under(ADDED, MODIFIED)
    names = [*(each.name for each in stated), *delta.spec.removals]
    yield from requirement_duplicate((name.text, name) for name in names)
    yield from no_scenario(stated)
    yield from no_text(stated)
    yield from outside_delta(delta.spec)
    if not delta.is_main_unreadable:
        yield from targets.check_targets(delta)
        yield from empties_spec(delta)
        yield from cramped_heading(delta)

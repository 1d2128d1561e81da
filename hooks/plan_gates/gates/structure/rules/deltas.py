"""Checks an OpenSpec change, and the form of its deltas.

A delta is a file such as `specs/cart/spec.md` in the change's folder. It lists the requirements that the change adds,
modifies, removes or renames in one capability, here `cart`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.change import Delta, capability_of, enabled_setting, spec_files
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
    capability: str | None  # None if the file is not where a delta must be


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
        fix = "Move it to a folder named after its capability, as `spec.md`."
        yield problem_at(DELTA_MALFORMED, top, message, fix, identity="place")
    elif not spec.has_entries:
        message = "This delta has no entry in an ADDED, MODIFIED, REMOVED or RENAMED section."
        fix = "Put each `### Requirement: NAME` under `## ADDED Requirements`, or under MODIFIED or REMOVED likewise."
        yield problem_at(DELTA_MALFORMED, top, message, fix)
    else:
        yield from _half_renames(spec)


def _half_renames(spec: Spec) -> Iterator[Problem]:
    for old, new in spec.renames:
        if old and not new:
            fix = "Add the line `- TO: ### Requirement: NAME` after it."
            yield problem_at(DELTA_MALFORMED, old, f"FROM `{old.text}` has no TO.", fix, identity="FROM")
        elif new and not old:
            fix = "Add the line `- FROM: ### Requirement: NAME` before it."
            yield problem_at(DELTA_MALFORMED, new, f"TO `{new.text}` has no FROM.", fix, identity="TO")


def skipped_specs(skip: Label, file: str) -> Iterator[Problem]:
    fix = "Take `skip_specs` out if behaviour changes. Otherwise, delete the change's specs/ folder."
    yield problem_at(DELTA_MALFORMED, skip, f"`skip_specs` is true, but the change has {file}.", fix)


def empties_spec(delta: Delta) -> Iterator[Problem]:
    removes_the_last = delta.main and delta.spec.removals and delta.merge.leaves_nothing
    if removes_the_last and not delta.may_retire:
        message = f"This removes the last requirement of {delta.main_name}, and OpenSpec keeps no empty spec."
        fix = "To delete that spec, put `retire_capabilities: true` in the change's .openspec.yaml."
        yield problem_at(DELTA_MALFORMED, delta.spec.removals[0], message, fix, identity="last")


def cramped_heading(delta: Delta) -> Iterator[Problem]:
    """Report a delta's `###Requirement:`, with no space, if it would be the first heading in the merged spec.

    OpenSpec merges such a requirement, but overlooks its heading when it checks the result. Further down, the text
    passes as part of the requirement above. In first place there is none above, and archiving fails.
    """
    first = delta.merge.first
    if first and not first.has_space and first.name.source is delta.spec.source:
        message = f"The heading of `{first.name.text}` has no space after `###`, so archiving will fail."
        yield problem_at(DELTA_MALFORMED, first.name, message, "Write `### Requirement:`.", identity="space")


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
    """Check a change: each file under its specs/, and then its tasks."""
    files = sorted(spec_files(unit, unit.path))
    skip_setting = enabled_setting(unit, "skip_specs")  # where it is turned on, or None
    # Unreadable settings may have `skip_specs` in them.
    may_skip_specs = skip_setting or any(error.file.endswith("/.openspec.yaml") for error in unit.unreadable)
    if skip_setting and files:
        yield from skipped_specs(skip_setting, files[0].removeprefix(f"{unit.path}/"))

    has_delta = False
    for name in filter(is_markdown, files):
        spec = unit.read(name, Spec)
        capability = capability_of(unit.path, name)
        has_delta_sections = bool(spec and spec.delta_sections)
        if not capability and not has_delta_sections:
            continue
        has_delta = True
        if spec:
            yield from malformed(_File(spec, capability))
            if capability and spec.has_entries:
                yield from _check_delta(Delta(unit, spec, capability))

    if tasks := unit.read(unit.file("tasks"), Outline):
        yield from task_id_duplicate(dotted_ids(tasks))
        if not has_delta and not may_skip_specs:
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

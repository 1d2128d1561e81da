"""An OpenSpec delta against its main spec: whether the change can be archived."""

from collections import Counter
from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.core.text import counted
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.change import Delta, Rival
from plan_gates.gates.structure.merge import Target
from plan_gates.gates.structure.problems import listed, problem_at
from plan_gates.gates.structure.rules.duplicates import REQUIREMENT_DUPLICATE
from plan_gates.gates.structure.rules.specs import EXPIRY, HEAD, MAIN, NAME, SCENARIO, TEXT
from plan_gates.plan.conventions.openspec import ADDED, MODIFIED, REMOVED, RENAMED, REQUIREMENTS, Requirement

# For the rules' examples.
DELTA = "openspec/changes/keep-carts/specs/cart/spec.md"
_OTHER_DELTA = DELTA.replace("keep-carts", "drop-carts")
_ADDED, _MODIFIED = "## ADDED Requirements\n", "## MODIFIED Requirements\n"
_CURRENT = {MAIN: HEAD + EXPIRY}
_REWORDED = f"{NAME}A cart SHALL expire after a week.\n{SCENARIO}"
_SOUND = Example({DELTA: _MODIFIED + _REWORDED, **_CURRENT})


def _absent(delta: Delta) -> Iterator[Target]:
    return (target for target in delta.merge.targets if target.found is None)


def _is_removed_early(delta: Delta, target: Target) -> bool:
    """Archiving passes over such a removal, unless it would then have to write an empty spec."""
    if target.section != REMOVED or target.respelled or target.renamed_to:
        return False
    return delta.main is not None or not delta.merge.leaves_nothing or delta.may_retire


def _adder(delta: Delta, target: Target) -> str | None:
    return None if target.renamed_to else delta.added_by(target.name.text)


DELTA_TARGET_MISSING = Rule(
    "delta_target_missing",
    Severity.MEDIUM,
    "A delta modifies, renames or removes a requirement by a name that the main spec does not have.",
    "`openspec validate` passes such a change, and archiving it fails once the work is done.",
    failing=Example({DELTA: f"{_MODIFIED}### Requirement: Cart expiry\n{TEXT}{SCENARIO}", **_CURRENT}),
    passing=_SOUND,
)


def target_missing(delta: Delta) -> Iterator[Problem]:
    for target in _absent(delta):
        name, verb = target.name.text, target.section.split()[0]
        if _is_removed_early(delta, target) or _adder(delta, target):
            continue
        lack, fix = _lack_and_fix(delta, target)
        yield problem_at(DELTA_TARGET_MISSING, target.name, f"`{name}` is {verb}, but {lack}.", fix, verb)


def _lack_and_fix(delta: Delta, target: Target) -> tuple[str, str]:
    if_new = "If the requirement is new, put it under `## ADDED Requirements`."
    if delta.main is None:
        fix = "If the capability is already gone, delete this delta." if target.section == REMOVED else if_new
        return (
            f"there is no {delta.main_name}",
            f"{fix} If not, correct the capability's folder, or stage its main spec.",
        )
    if target.renamed_to:
        fix = f"Use the new name, `{target.renamed_to}`: renames are applied first."
        return (
            "this delta has already renamed it",
            fix if target.section == MODIFIED else "Keep one of the two entries.",
        )
    lack = f"{delta.main_name} has no such requirement"
    if target.respelled:
        return lack, f"Write `{target.respelled}`: letter case and spacing count."
    if f"{target.name.text}`" in delta.main.by_name:
        return lack, "Put the whole heading in backticks. Otherwise OpenSpec drops the name's last one."
    nearest = delta.nearest(target.name.text)
    return lack, f"The nearest is `{nearest}`: if you mean that one, use its name. {if_new}" if nearest else if_new


DELTA_TARGET_PENDING = Rule(
    "delta_target_pending",
    Severity.WARN,
    "A delta names a requirement that only another open change adds, or removes one that is not there.",
    "The changes must then be archived in order, or the removal does nothing.",
    failing=Example({DELTA: _MODIFIED + _REWORDED, "openspec/changes/add-cart/specs/cart/spec.md": _ADDED + EXPIRY}),
    passing=_SOUND,
)


def target_pending(delta: Delta) -> Iterator[Problem]:
    for target in _absent(delta):
        name = target.name.text
        if other := _adder(delta, target):
            message = f"`{name}` is not in {delta.main_name} yet: the change `{other}` adds it."
            yield problem_at(DELTA_TARGET_PENDING, target.name, message, f"Archive `{other}` before this change.")
        elif _is_removed_early(delta, target):
            nearest = delta.nearest(name)
            fix = "If it is already gone, delete this entry." + (f" The nearest is `{nearest}`." if nearest else "")
            yield problem_at(
                DELTA_TARGET_PENDING, target.name, f"`{name}` is removed, but it is not in {delta.main_name}.", fix
            )


DELTA_DROPS_SCENARIO = Rule(
    "delta_drops_scenario",
    Severity.MEDIUM,
    "A MODIFIED requirement lacks a scenario that the main spec has.",
    "MODIFIED replaces the whole requirement, so the scenario would be lost. OpenSpec rejects this.",
    failing=Example({DELTA: f"{_MODIFIED}{NAME}{TEXT}#### Scenario: Paid\nIt is emptied at once.\n", **_CURRENT}),
    passing=Example({DELTA: f"{_MODIFIED}{EXPIRY}#### Scenario: Paid\nIt is emptied at once.\n", **_CURRENT}),
)


def drops_scenario(delta: Delta) -> Iterator[Problem]:
    current = {target.name.text: target.found for target in delta.merge.targets if target.section == MODIFIED}
    for each in delta.spec.under(MODIFIED):
        before = current.pop(each.name.text, None)
        if before is None or before.section != REQUIREMENTS:
            continue
        if dropped := list((Counter(before.scenarios) - Counter(each.scenarios)).elements()):
            message = f"`{each.name.text}` drops {counted(len(dropped), 'scenario')}: {listed(dropped)}."
            fix = f"Restate every scenario of {delta.main_name}:{before.name.line}, under the name that it has there."
            yield problem_at(DELTA_DROPS_SCENARIO, each.name, message, fix, "\n".join(sorted(dropped)))


DELTA_ALREADY_EXISTS = Rule(
    "delta_already_exists",
    Severity.WARN,
    "An ADDED requirement is already in the main spec, with other wording.",
    "Archiving refuses to add it again. Often it was merged by hand, and one copy was edited afterwards.",
    failing=Example({DELTA: _ADDED + _REWORDED, **_CURRENT}),
    passing=_SOUND,
)


def already_exists(delta: Delta) -> Iterator[Problem]:
    for each, before in delta.merge.added_again:
        name = each.name.text
        if before.body != each.body:
            message = f"`{name}` is added, but {delta.main_name}:{before.name.line} has it already, in other words."
            yield problem_at(
                DELTA_ALREADY_EXISTS,
                each.name,
                message,
                "Move it under `## MODIFIED Requirements`, or give it another name.",
            )


def name_taken(delta: Delta) -> Iterator[Problem]:
    for name, taken in delta.merge.clashes:
        place = f"line {taken.line}" if taken.source is name.source else f"{delta.main_name}:{taken.line}"
        message = f"The name `{name.text}` is taken: {place} has `{taken.text}`."
        fix = (
            "Choose a name that differs in more than letter case and spacing. To change that requirement, use MODIFIED."
        )
        yield problem_at(REQUIREMENT_DUPLICATE, name, message, fix)


DELTA_CONFLICT = Rule(
    "delta_conflict",
    Severity.WARN,
    "Two open changes modify or remove one requirement, and neither holds the other's text.",
    "MODIFIED replaces the whole requirement, so the change that is archived second would undo the first.",
    failing=Example({**_SOUND.files, _OTHER_DELTA: f"{_MODIFIED}{NAME}A cart SHALL expire after an hour.\n{SCENARIO}"}),
    passing=Example({**_SOUND.files, _OTHER_DELTA: f"{_MODIFIED}{_REWORDED}#### Scenario: Paid\nIt is emptied.\n"}),
)


def conflict(delta: Delta) -> Iterator[Problem]:
    bodies = {each.name.text: each.body for each in delta.spec.under(MODIFIED)}
    for target in delta.merge.targets:
        name = target.name.text
        if target.found is None or target.section == RENAMED:
            continue
        own = Rival("", target.section, bodies.get(name, ()))
        if rival := next((each for each in delta.rivals(name) if _collide(own, each, target.found)), None):
            verb = rival.section.split()[0]
            message = f"`{name}` is also {verb} by the change `{rival.change}`; archiving both would lose one."
            fix = "Take the other change's edits into this one, and archive that one first."
            yield problem_at(DELTA_CONFLICT, target.name, message, fix, rival.change)


def _collide(one: Rival, other: Rival, current: Requirement) -> bool:
    """Whether each brings something that the other lacks. Two removals agree."""
    if other.section == ADDED:
        return False
    if one.section != other.section:
        return True
    new_in_one, new_in_other = (set(each.body) - set(current.body) for each in (one, other))
    return not (new_in_one <= new_in_other or new_in_other <= new_in_one)


RULES = (DELTA_TARGET_MISSING, DELTA_TARGET_PENDING, DELTA_DROPS_SCENARIO, DELTA_ALREADY_EXISTS, DELTA_CONFLICT)


def check_targets(delta: Delta) -> Iterator[Problem]:
    for check in (target_missing, target_pending, drops_scenario, already_exists, name_taken, conflict):
        yield from check(delta)

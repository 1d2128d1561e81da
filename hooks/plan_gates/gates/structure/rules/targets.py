"""Checks an OpenSpec delta against its main spec, to tell whether the change can be archived.

A target is a requirement that the delta modifies, removes or renames, and so expects to find in the main spec.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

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


class _Explanation(NamedTuple):
    cause: str  # the end of a sentence, after "but"
    fix: str


def _absent_targets(delta: Delta) -> Iterator[Target]:
    return (target for target in delta.merge.targets if target.found is None)


def _is_a_harmless_removal(delta: Delta, target: Target) -> bool:
    """Whether the absent target is a REMOVED entry that archiving will simply pass over."""
    if target.section != REMOVED:
        return False
    if target.alike_name or target.renamed_to:
        return False  # The requirement is there, under another name.
    would_create_an_empty_spec = delta.main is None and delta.merge.leaves_nothing
    if would_create_an_empty_spec:
        return delta.may_retire  # Archiving refuses an empty spec, unless the change may retire the capability.
    return True


def _change_that_adds(delta: Delta, target: Target) -> str | None:
    """Return another open change that adds the absent target, unless this delta has itself renamed the target."""
    if target.renamed_to:
        return None
    return delta.added_by(target.name.text)


def _verb_of(section: str) -> str:
    """Return the first word of a delta section's title, such as "modified"."""
    return section.split()[0]


DELTA_TARGET_MISSING = Rule(
    "delta_target_missing",
    Severity.MEDIUM,
    "A delta modifies, renames or removes a requirement by a name that the main spec does not have.",
    "`openspec validate` passes such a change, and archiving it fails once the work is done.",
    failing=Example({DELTA: f"{_MODIFIED}### Requirement: Cart expiry\n{TEXT}{SCENARIO}", **_CURRENT}),
    passing=_SOUND,
)


def target_missing(delta: Delta) -> Iterator[Problem]:
    for target in _absent_targets(delta):
        if _is_a_harmless_removal(delta, target) or _change_that_adds(delta, target):
            continue  # `target_pending` warns of these.
        verb = _verb_of(target.section)
        cause, fix = _explain_absence(delta, target)
        message = f"`{target.name.text}` is {verb}, but {cause}."
        yield problem_at(DELTA_TARGET_MISSING, target.name, message, fix, identity=verb)


def _explain_absence(delta: Delta, target: Target) -> _Explanation:
    """Return why the target was not found, and what to do about that."""
    if_new = "If the requirement is new, put it under `## ADDED Requirements`."
    if delta.main is None:
        cause = f"there is no {delta.main_name}"
        if_not = "If not, correct the capability's folder, or stage its main spec."
        if target.section == REMOVED:
            return _Explanation(cause, f"If the capability is already gone, delete this delta. {if_not}")
        return _Explanation(cause, f"{if_new} {if_not}")

    if target.renamed_to:
        cause = "this delta has already renamed it"
        if target.section == MODIFIED:
            return _Explanation(cause, f"Use the new name, `{target.renamed_to}`: renames are applied first.")
        return _Explanation(cause, "Keep one of the two entries.")

    cause = f"{delta.main_name} has no such requirement"
    if target.alike_name:
        return _Explanation(cause, f"Write `{target.alike_name}`: letter case and spacing count.")
    # OpenSpec strips an entry's closing backtick, even one that belongs to a name which ends in a code span.
    # So it reads "Support `--all`" as "Support `--all".
    with_closing_backtick = target.name.text + "`"
    if with_closing_backtick in delta.main.by_name:
        return _Explanation(cause, "Put the whole heading in backticks. Otherwise OpenSpec drops the name's last one.")
    if nearest := delta.nearest(target.name.text):
        return _Explanation(cause, f"The nearest is `{nearest}`: if you mean that one, use its name. {if_new}")
    return _Explanation(cause, if_new)


DELTA_TARGET_PENDING = Rule(
    "delta_target_pending",
    Severity.WARN,
    "A delta names a requirement that only another open change adds, or removes one that is not there.",
    "The changes must then be archived in order, or the removal does nothing.",
    failing=Example({DELTA: _MODIFIED + _REWORDED, "openspec/changes/add-cart/specs/cart/spec.md": _ADDED + EXPIRY}),
    passing=_SOUND,
)


def target_pending(delta: Delta) -> Iterator[Problem]:
    for target in _absent_targets(delta):
        name = target.name.text
        if other := _change_that_adds(delta, target):
            message = f"`{name}` is not in {delta.main_name} yet: the change `{other}` adds it."
            yield problem_at(DELTA_TARGET_PENDING, target.name, message, f"Archive `{other}` before this change.")
        elif _is_a_harmless_removal(delta, target):
            message = f"`{name}` is removed, but it is not in {delta.main_name}."
            fix = "If it is already gone, delete this entry."
            if nearest := delta.nearest(name):
                fix += f" The nearest is `{nearest}`."
            yield problem_at(DELTA_TARGET_PENDING, target.name, message, fix)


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
        # The name is popped so that only its first entry is judged. A repeat has a rule of its own.
        before = current.pop(each.name.text, None)
        if before is None:
            continue
        if before.section != REQUIREMENTS:
            continue  # OpenSpec does not see a requirement outside the main spec's `## Requirements`.
        not_restated = Counter(before.scenarios) - Counter(each.scenarios)
        if dropped := list(not_restated.elements()):
            message = f"`{each.name.text}` drops {counted(len(dropped), 'scenario')}: {listed(dropped)}."
            fix = f"Restate every scenario of {delta.main_name}:{before.name.line}, under the name that it has there."
            yield problem_at(DELTA_DROPS_SCENARIO, each.name, message, fix, identity="\n".join(sorted(dropped)))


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
    """Report each new name, from a rename or an addition, that another requirement has already."""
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
        # The delta's own entry takes the same form as a rival's, to be compared. Its change needs no name.
        own = Rival(change="", section=target.section, body=bodies.get(name, ()))
        for rival in delta.rivals(name):
            if _collide(own, rival, target.found):
                verb = _verb_of(rival.section)
                message = f"`{name}` is also {verb} by the change `{rival.change}`; archiving both would lose one."
                fix = "Take the other change's edits into this one, and archive that one first."
                yield problem_at(DELTA_CONFLICT, target.name, message, fix, identity=rival.change)
                break


def _collide(own: Rival, other: Rival, current: Requirement) -> bool:
    """Whether two changes' entries for the current requirement cannot both be kept."""
    if other.section == ADDED:
        return False
    if own.section != other.section:
        return True  # One modifies what the other removes.
    # Two edits agree if one has all the new lines of the other. Two removals have no lines, and so agree too.
    own_lines = set(own.body) - set(current.body)
    other_lines = set(other.body) - set(current.body)
    return not own_lines.issubset(other_lines) and not other_lines.issubset(own_lines)


RULES = (DELTA_TARGET_MISSING, DELTA_TARGET_PENDING, DELTA_DROPS_SCENARIO, DELTA_ALREADY_EXISTS, DELTA_CONFLICT)


def check_targets(delta: Delta) -> Iterator[Problem]:
    for check in (target_missing, target_pending, drops_scenario, already_exists, name_taken, conflict):
        yield from check(delta)

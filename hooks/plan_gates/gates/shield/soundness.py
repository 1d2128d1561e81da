"""Gate 0a: tells whether a plan.json, the "sidecar", is sound enough for the other gates to rely on.

A path is a place in the JSON, such as `("milestones", 0, "id")`. A value that breaks the schema is reported once, and
the later checks pass over its path.
"""

import re
from collections.abc import Collection, Iterator

from plan_gates.core.findings import Severity
from plan_gates.core.source import Source
from plan_gates.documents.json_document import Path, dotted
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import IN_M1, plan_with
from plan_gates.gates.shield.shape import problem_in, shape_problems
from plan_gates.plan.shield.milestones import BOX_ART, first_cycle
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature

FAILS_0A = "plan.json fails gate 0a (check-plan-json tells why)"
_MAX_LISTED = 20
_LISTED_FROM_THE_END = 2
_FIRST_VERSION_WITH_DIAGRAMS = (1, 6)


def unsound_parts(sidecar: Sidecar) -> list[Problem]:
    """Return the problems of gate 0a. They are worked out once for each text."""
    return sidecar.source.parsed(_problems_in)  # `parsed` keeps the result of any function of the source.


def sound_sidecar(feature: Feature) -> Sidecar | None:
    """The feature's plan.json, if it has one that passes gate 0a. Raises Unreadable."""
    sidecar = feature.sidecar()
    return sidecar if sidecar and not unsound_parts(sidecar) else None


def _problems_in(source: Source) -> list[Problem]:
    sidecar = source.parsed(Sidecar)
    malformed = shape_problems(sidecar)
    malformed.update(_diagram_problems(sidecar))  # These say more than the schema does about the same value.
    problems = [*_repeated_keys(sidecar), *malformed.values(), *_repeated_ids(sidecar, malformed)]
    # These checks need every milestone's id. Without one, each reference to that milestone would look unknown.
    if not any(_hides_a_milestone_id(path) for path in malformed):
        problems += _unknown_dependencies(sidecar, malformed)
        problems += _unknown_milestones(sidecar, malformed)
        problems += _cycle(sidecar)
    # Baselines hash the identity, so the wording of these messages must not change.
    return [each._replace(identity=each.message) for each in problems]


def _hides_a_milestone_id(malformed: Path) -> bool:
    """Whether the malformed value is the list of milestones, a whole milestone, or a milestone's id."""
    match malformed:
        case ("milestones",) | ("milestones", _) | ("milestones", _, "id"):
            return True
    return False


def abridged(items: list[str], separator: str = ", ") -> str:
    """Join the items, with "…" for the middle of a long list."""
    if len(items) > _MAX_LISTED:
        items = [*items[: _MAX_LISTED - _LISTED_FROM_THE_END], "…", *items[-_LISTED_FROM_THE_END:]]
    return separator.join(items)


DUPLICATE_KEY = Rule(
    "duplicate_key",
    Severity.CRITICAL,
    "An object has one key twice.",
    "Parsers keep the last value and drop the first without a word.",
    shield_gate="0a",
    failing=plan_with(story=', "status": "done"'),
    passing=plan_with(story=', "priority": "high"'),
)


def _repeated_keys(sidecar: Sidecar) -> Iterator[Problem]:
    for path, first_offset, second_offset in sidecar.repeated_keys:
        key = str(path[-1])
        first_line, _ = sidecar.source.position(first_offset)
        second_line, _ = sidecar.source.position(second_offset)
        message = f"{dotted(path)} is given twice, and only the last counts."
        fix = f'Keep one "{key}": see lines {first_line} and {second_line}.'
        yield problem_in(sidecar, DUPLICATE_KEY, path, key, message, fix)._replace(offset=second_offset)


DUPLICATE_ID = Rule(
    "duplicate_id",
    Severity.CRITICAL,
    "Two milestones, epics or stories have the same id.",
    "Whatever refers to that id could mean either.",
    shield_gate="0a",
    failing=plan_with(milestone='},\n  {"id": "M1", "name": "PDF", "outcome": "Ships", "exit_criteria": ["Prints"]'),
    passing=plan_with(milestone='},\n  {"id": "M2", "name": "PDF", "outcome": "Ships", "exit_criteria": ["Prints"]'),
)


def _repeated_ids(sidecar: Sidecar, malformed: dict[Path, Problem]) -> Iterator[Problem]:
    seen: dict[str, Path] = {}
    for owner, entry in (*sidecar.milestones, *sidecar.epics, *sidecar.stories):
        path = (*owner, "id")
        if path in malformed:
            continue
        first = seen.setdefault(entry["id"], path)
        if first != path:
            fix = f"Give one of them another id: see lines {sidecar.line(first)} and {sidecar.line(path)}."
            yield problem_in(sidecar, DUPLICATE_ID, path, entry["id"], f"The id {entry['id']} is used twice.", fix)


MILESTONE_NO_DIAGRAM = Rule(
    "milestone_no_diagram",
    Severity.CRITICAL,
    "A milestone has no diagram.",
    "From version 1.6, each milestone shows the architecture that it leaves behind.",
    shield_gate="0a",
    failing=plan_with(milestone="", version="1.6"),
    passing=plan_with(milestone="", version="1.5"),
)
MILESTONE_ASCII_DIAGRAM = Rule(
    "milestone_ascii_diagram",
    Severity.CRITICAL,
    "A milestone's diagram is box art.",
    "The TRD renders it as Mermaid.",
    shield_gate="0a",
    failing=plan_with(milestone=', "diagram": "+-- shop --+"', version="1.6"),
    passing=plan_with(milestone=', "diagram": "flowchart LR; a --> b"', version="1.6"),
)


def _diagram_problems(sidecar: Sidecar) -> dict[Path, Problem]:
    """Return a problem for each milestone whose diagram is absent, blank or box art."""
    if sidecar.version < _FIRST_VERSION_WITH_DIAGRAMS:
        return {}
    problems = {}
    for owner, milestone in sidecar.milestones:
        diagram = milestone.get("diagram", "")
        if not isinstance(diagram, str):
            continue  # The schema reports that.
        name = str(milestone.get("id", dotted(owner)))
        path = (*owner, "diagram")
        if not diagram.strip():
            message = f"Milestone {name} has no diagram, which version 1.6 requires."
            fix = f'Give {name} a "diagram" in Mermaid, unfenced.'
            problems[path] = problem_in(sidecar, MILESTONE_NO_DIAGRAM, path, name, message, fix)
        elif re.search(BOX_ART, diagram):
            message = f"The diagram of milestone {name} is drawn in box art."
            fix = f"Redraw the diagram of {name} in Mermaid."
            problems[path] = problem_in(sidecar, MILESTONE_ASCII_DIAGRAM, path, name, message, fix)
    return problems


DEPENDENCY_UNKNOWN = Rule(
    "dependency_unknown",
    Severity.CRITICAL,
    "`depends_on` names no milestone.",
    "The order of the work would ignore that dependency.",
    shield_gate="0a",
    failing=plan_with(milestone=', "depends_on": ["M7"]'),
    passing=plan_with(milestone=', "depends_on": []'),
)
MILESTONE_ID_UNKNOWN = Rule(
    "milestone_id_unknown",
    Severity.CRITICAL,
    "A story's `milestone_id` names no milestone.",
    "The story would ship with none of them.",
    shield_gate="0a",
    failing=plan_with(story=IN_M1),
    passing=plan_with(story=IN_M1, milestone=""),
)


def _unknown_dependencies(sidecar: Sidecar, malformed: dict[Path, Problem]) -> Iterator[Problem]:
    known = _milestone_ids(sidecar)
    choices = _choices_among(known)
    for owner, milestone in sidecar.milestones:
        if (*owner, "depends_on") in malformed:
            continue
        for index, needed in enumerate(milestone.get("depends_on", ())):
            path = (*owner, "depends_on", index)
            if path not in malformed and needed not in known:
                message = f"{milestone['id']} depends on {needed}, which is no milestone."
                fix = f"Remove {needed}, or make it {choices}."
                yield problem_in(sidecar, DEPENDENCY_UNKNOWN, path, needed, message, fix)


def _unknown_milestones(sidecar: Sidecar, malformed: dict[Path, Problem]) -> Iterator[Problem]:
    known = _milestone_ids(sidecar)
    choices = _choices_among(known)
    for owner, story in sidecar.stories:
        path = (*owner, "milestone_id")
        milestone_id = story.get("milestone_id")
        if path in malformed or milestone_id is None:
            continue
        if milestone_id not in known:
            name = story.get("id", dotted(owner))
            message = f"Story {name} belongs to {milestone_id}, which is no milestone."
            fix = f"In {name}, change {milestone_id} to {choices}."
            yield problem_in(sidecar, MILESTONE_ID_UNKNOWN, path, milestone_id, message, fix)


def _milestone_ids(sidecar: Sidecar) -> Collection[str]:
    """Return each id once, in the file's order."""
    return dict.fromkeys(milestone["id"] for _, milestone in sidecar.milestones)


def _choices_among(ids: Collection[str]) -> str:
    if not ids:
        return "a milestone that you add"
    return f"one of {abridged(list(ids))}"


CYCLE_IN_MILESTONES = Rule(
    "cycle_in_milestones",
    Severity.CRITICAL,
    "Milestones depend on each other in a loop.",
    "None of them can start.",
    shield_gate="0a",
    failing=plan_with(milestone=', "depends_on": ["M1"]'),
    passing=plan_with(milestone=', "depends_on": []'),
)


def _cycle(sidecar: Sidecar) -> Iterator[Problem]:
    if cycle := first_cycle([milestone for _, milestone in sidecar.milestones]):
        owner = next(path for path, milestone in sidecar.milestones if milestone["id"] == cycle[0])
        loop = abridged(cycle, " -> ")
        message = f"The milestones wait for each other: {loop}."
        yield problem_in(
            sidecar, CYCLE_IN_MILESTONES, (*owner, "depends_on"), cycle[0], message, f"Remove one link of {loop}."
        )

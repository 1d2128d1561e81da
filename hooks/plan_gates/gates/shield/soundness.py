"""Gate 0a: whether a plan.json is sound enough for the other gates to rely on."""

import re
from collections.abc import Iterator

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
_LISTED = 20


def unsound_parts(sidecar: Sidecar) -> list[Problem]:
    return sidecar.source.parsed(_problems_in)


def sound_sidecar(feature: Feature) -> Sidecar | None:
    """The feature's plan.json, if it has one that passes gate 0a. Raises Unreadable."""
    sidecar = feature.sidecar()
    return sidecar if sidecar and not unsound_parts(sidecar) else None


def _problems_in(source: Source) -> list[Problem]:
    """One cause gives one problem: a value that breaks the schema is not judged again."""
    sidecar = source.parsed(Sidecar)
    shape = shape_problems(sidecar) | dict(_diagram_problems(sidecar))
    problems = [*_repeated_keys(sidecar), *shape.values(), *_repeated_ids(sidecar, shape)]
    knows_every_id = not any(path[:1] == ("milestones",) and path[2:] in ((), ("id",)) for path in shape)
    problems += [*_broken_links(sidecar, shape), *_cycle(sidecar)] if knows_every_id else []
    return [each._replace(identity=each.message) for each in problems]  # baselines hash it, so the wording is frozen


def abridged(items: list[str], separator: str = ", ") -> str:
    return separator.join(items if len(items) <= _LISTED else [*items[: _LISTED - 2], "…", *items[-2:]])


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
    for path, first, again in sidecar.repeated_keys:
        lines = " and ".join(str(sidecar.source.position(offset)[0]) for offset in (first, again))
        message = f"{dotted(path)} is given twice, and only the last counts."
        yield problem_in(
            sidecar, DUPLICATE_KEY, path, str(path[-1]), message, f'Keep one "{path[-1]}": see lines {lines}.'
        )._replace(offset=again)


DUPLICATE_ID = Rule(
    "duplicate_id",
    Severity.CRITICAL,
    "Two milestones, epics or stories have the same id.",
    "Whatever refers to that id could mean either.",
    shield_gate="0a",
    failing=plan_with(milestone='},\n  {"id": "M1", "name": "PDF", "outcome": "Ships", "exit_criteria": ["Prints"]'),
    passing=plan_with(milestone='},\n  {"id": "M2", "name": "PDF", "outcome": "Ships", "exit_criteria": ["Prints"]'),
)


def _repeated_ids(sidecar: Sidecar, shape: dict[Path, Problem]) -> Iterator[Problem]:
    seen: dict[str, Path] = {}
    for owner, entry in (*sidecar.milestones, *sidecar.epics, *sidecar.stories):
        path = (*owner, "id")
        if path not in shape and (first := seen.setdefault(entry["id"], path)) != path:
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


def _diagram_problems(sidecar: Sidecar) -> Iterator[tuple[Path, Problem]]:
    for owner, milestone in sidecar.milestones if sidecar.version >= (1, 6) else ():
        name, diagram, path = str(milestone.get("id", dotted(owner))), milestone.get("diagram", ""), (*owner, "diagram")
        if isinstance(diagram, str) and not diagram.strip():
            message = f"Milestone {name} has no diagram, which version 1.6 requires."
            yield (
                path,
                problem_in(
                    sidecar, MILESTONE_NO_DIAGRAM, path, name, message, f'Give {name} a "diagram" in Mermaid, unfenced.'
                ),
            )
        elif isinstance(diagram, str) and re.search(BOX_ART, diagram):
            message = f"The diagram of milestone {name} is drawn in box art."
            yield (
                path,
                problem_in(
                    sidecar, MILESTONE_ASCII_DIAGRAM, path, name, message, f"Redraw the diagram of {name} in Mermaid."
                ),
            )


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


def _broken_links(sidecar: Sidecar, shape: dict[Path, Problem]) -> Iterator[Problem]:
    known = dict.fromkeys(milestone["id"] for _, milestone in sidecar.milestones)
    choices = f"one of {abridged(list(known))}" if known else "a milestone that you add"
    for owner, milestone in sidecar.milestones:
        needs = () if (*owner, "depends_on") in shape else milestone.get("depends_on", ())
        for number, need in enumerate(needs):
            if (path := (*owner, "depends_on", number)) not in shape and need not in known:
                message = f"{milestone['id']} depends on {need}, which is no milestone."
                yield problem_in(
                    sidecar, DEPENDENCY_UNKNOWN, path, need, message, f"Remove {need}, or make it {choices}."
                )
    for owner, story in sidecar.stories:
        name, target = story.get("id", dotted(owner)), story.get("milestone_id")
        if (path := (*owner, "milestone_id")) not in shape and target is not None and target not in known:
            message = f"Story {name} belongs to {target}, which is no milestone."
            yield problem_in(
                sidecar, MILESTONE_ID_UNKNOWN, path, target, message, f"In {name}, change {target} to {choices}."
            )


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

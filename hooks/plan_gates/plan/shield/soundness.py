"""Gate 0a: whether a plan.json is sound enough for the other gates to rely on."""

import re
from collections.abc import Iterator

from plan_gates.core.source import Source
from plan_gates.documents.json_document import Path, dotted
from plan_gates.plan.shield.milestones import BOX_ART, first_cycle
from plan_gates.plan.shield.shape_faults import Fault, shape_faults
from plan_gates.plan.shield.sidecar import Sidecar

FAILS_0A = "plan.json fails gate 0a (check-plan-json tells why)"
_LISTED = 20


def faults_of(sidecar: Sidecar) -> list[Fault]:
    return sidecar.source.parsed(_faults_in)


def _faults_in(source: Source) -> list[Fault]:
    """One cause gives one fault: a value that breaks the schema is not judged again."""
    sidecar = source.parsed(Sidecar)
    shape = {fault.path: fault for fault in shape_faults(sidecar)}
    diagrams = list(_diagram_faults(sidecar))
    for fault in diagrams:
        shape.pop(fault.path, None)
    faults = [*_repeated_keys(sidecar), *shape.values(), *diagrams, *_repeated_ids(sidecar, shape)]
    knows_every_id = not any(path[:1] == ("milestones",) and path[2:] in ((), ("id",)) for path in shape)
    return [*faults, *_broken_links(sidecar, shape), *_cycle(sidecar)] if knows_every_id else faults


def abridged(items: list[str], separator: str = ", ") -> str:
    return separator.join(items if len(items) <= _LISTED else [*items[: _LISTED - 2], "…", *items[-2:]])


def _repeated_keys(sidecar: Sidecar) -> Iterator[Fault]:
    for path, first, again in sidecar.repeated_keys:
        lines = " and ".join(str(sidecar.source.position(offset)[0]) for offset in (first, again))
        message = f"{dotted(path)} is given twice, and only the last counts."
        yield Fault("duplicate_key", path, str(path[-1]), message, f'Keep one "{path[-1]}": see lines {lines}.', again)


def _repeated_ids(sidecar: Sidecar, shape: dict[Path, Fault]) -> Iterator[Fault]:
    seen: dict[str, Path] = {}
    for owner, entry in (*sidecar.milestones, *sidecar.epics, *sidecar.stories):
        path = (*owner, "id")
        if path not in shape and (first := seen.setdefault(entry["id"], path)) != path:
            fix = f"Give one of them another id: see lines {sidecar.line(first)} and {sidecar.line(path)}."
            yield Fault("duplicate_id", path, entry["id"], f"The id {entry['id']} is used twice.", fix)


def _diagram_faults(sidecar: Sidecar) -> Iterator[Fault]:
    for owner, milestone in sidecar.milestones if sidecar.version >= (1, 6) else ():
        name, diagram, path = str(milestone.get("id", dotted(owner))), milestone.get("diagram", ""), (*owner, "diagram")
        if isinstance(diagram, str) and not diagram.strip():
            message = f"Milestone {name} has no diagram, which version 1.6 requires."
            yield Fault("milestone_no_diagram", path, name, message, f'Give {name} a "diagram" in Mermaid, unfenced.')
        elif isinstance(diagram, str) and re.search(BOX_ART, diagram):
            message = f"The diagram of milestone {name} is drawn in box art."
            yield Fault("milestone_ascii_diagram", path, name, message, f"Redraw the diagram of {name} in Mermaid.")


def _broken_links(sidecar: Sidecar, shape: dict[Path, Fault]) -> Iterator[Fault]:
    known = dict.fromkeys(milestone["id"] for _, milestone in sidecar.milestones)
    choices = f"one of {abridged(list(known))}" if known else "a milestone that you add"
    for owner, milestone in sidecar.milestones:
        needs = () if (*owner, "depends_on") in shape else milestone.get("depends_on", ())
        for number, need in enumerate(needs):
            if (path := (*owner, "depends_on", number)) not in shape and need not in known:
                message = f"{milestone['id']} depends on {need}, which is no milestone."
                yield Fault("dependency_unknown", path, need, message, f"Remove {need}, or make it {choices}.")
    for owner, story in sidecar.stories:
        name, target = story.get("id", dotted(owner)), story.get("milestone_id")
        if (path := (*owner, "milestone_id")) not in shape and target is not None and target not in known:
            message = f"Story {name} belongs to {target}, which is no milestone."
            yield Fault("milestone_id_unknown", path, target, message, f"In {name}, change {target} to {choices}.")


def _cycle(sidecar: Sidecar) -> Iterator[Fault]:
    if cycle := first_cycle([milestone for _, milestone in sidecar.milestones]):
        owner = next(path for path, milestone in sidecar.milestones if milestone["id"] == cycle[0])
        loop = abridged(cycle, " -> ")
        message = f"The milestones wait for each other: {loop}."
        yield Fault("cycle_in_milestones", (*owner, "depends_on"), cycle[0], message, f"Remove one link of {loop}.")

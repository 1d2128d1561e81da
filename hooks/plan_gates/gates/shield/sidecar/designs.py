"""Gates 0f and 0g: check plan.json against the low-level designs (LLDs) that it names.

`lld_components` registers each component that has an LLD. A feature works on a draft, which is forked from the
component's canonical LLD. The component's `fork_blob_sha` is git's id of the canonical text at that time.
"""

import json
from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.documents.json_document import Path
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import IN_M1, LLD_REF, REGISTRY, forked_at, plan_with
from plan_gates.gates.shield.shape import problem_in
from plan_gates.gates.shield.soundness import abridged
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature
from plan_gates.repo.snapshot import blob_ids

_MAX_SHOWN = 60  # characters of a value, in a message

TOUCHES_LLD_DRIFT = Rule(
    "touches_lld_drift",
    Severity.HIGH,
    "A milestone's `touches_lld` differs from the components that its stories refer to.",
    "That list decides which designs the milestone links to and promotes.",
    shield_gate="0f",
    failing=plan_with(root=REGISTRY, story=IN_M1 + LLD_REF, milestone=""),
    passing=plan_with(root=REGISTRY, story=IN_M1 + LLD_REF, milestone=', "touches_lld": ["exporter"]'),
    fixable=True,
)


def touches_drift(sidecar: Sidecar) -> Iterator[Problem]:
    components_by_milestone: dict[str | None, set[str]] = {}
    for story, _path, ref in sidecar.refs("lld"):
        components_by_milestone.setdefault(story.get("milestone_id"), set()).add(ref["component"])
    for path, milestone in sidecar.milestones:
        name = milestone["id"]
        stored = sorted(set(milestone.get("touches_lld", ())))
        wanted = sorted(components_by_milestone.get(name, ()))
        if stored == wanted:
            continue
        stored_json, wanted_json = json.dumps(stored), json.dumps(wanted)
        message = f"{name} says that it touches {stored_json}, but its stories refer to {wanted_json}."
        fix = f'In {name}, replace {stored_json} with "touches_lld": {wanted_json}; --fix does that.'
        problem = problem_in(sidecar, TOUCHES_LLD_DRIFT, (*path, "touches_lld"), name, message, fix)
        edit = sidecar.edit_to_set(path, milestone, "touches_lld", wanted)
        yield problem._replace(edits=[edit], identity=stored_json + wanted_json)


LLD_COMPONENT_TYPE_INVALID = Rule(
    "lld_component_type_invalid",
    Severity.HIGH,
    "A component's type is not backend or infra.",
    "There is no template for it. It is always a `schema_violation` as well.",
    shield_gate="0g",
    failing=plan_with(REGISTRY.replace("backend", "frontend")),
    passing=plan_with(REGISTRY.replace("backend", "infra")),
)


def invalid_types(sidecar: Sidecar) -> Iterator[Problem]:
    for path, entry in sidecar.components:
        if entry.get("type", "backend") not in ("backend", "infra"):
            name, given = str(entry.get("name")), json.dumps(entry["type"])[:_MAX_SHOWN]
            message = f"Component {name} has the type {given}, for which there is no template."
            fix = f'In lld_components[{path[-1]}] ({name}), change {given} to "backend" or "infra".'
            yield problem_in(sidecar, LLD_COMPONENT_TYPE_INVALID, (*path, "type"), name, message, fix)


LLD_COMPONENT_DUPLICATE = Rule(
    "lld_component_duplicate",
    Severity.HIGH,
    "A component is registered twice.",
    "The entries can disagree on its type and on where its draft was forked.",
    shield_gate="0g",
    failing=plan_with(REGISTRY.replace("}", '}, {"name": "exporter", "type": "infra"}')),
    passing=plan_with(REGISTRY.replace("}", '}, {"name": "bucket", "type": "infra"}')),
)
LLD_COMPONENT_MISSING = Rule(
    "lld_component_missing",
    Severity.HIGH,
    "A story refers to a component that `lld_components` lacks.",
    "The entry tells which template the design follows.",
    shield_gate="0g",
    failing=plan_with(story=LLD_REF),
    passing=plan_with(REGISTRY, LLD_REF),
)


def registry_faults(sidecar: Sidecar) -> Iterator[Problem]:
    yield from _registered_twice(sidecar)
    yield from _unregistered(sidecar)


def _registered_twice(sidecar: Sidecar) -> Iterator[Problem]:
    seen: dict[str, Path] = {}
    for path, entry in sidecar.components:
        name = entry["name"]
        first = seen.setdefault(name, path)
        if first != path:
            message = f"{name} is registered twice."
            fix = f"Compare the fork_blob_sha of lld_components[{first[-1]}] and [{path[-1]}], and drop one {name}."
            yield problem_in(sidecar, LLD_COMPONENT_DUPLICATE, (*path, "name"), name, message, fix)


def _unregistered(sidecar: Sidecar) -> Iterator[Problem]:
    """Report each component that `lld_components` lacks, at the first ref, with every story that refers to it."""
    registered = {entry["name"] for _path, entry in sidecar.components}
    first_refs: dict[str, Path] = {}
    story_ids: dict[str, list[str]] = {}
    for story, path, ref in sidecar.refs("lld"):
        name = ref["component"]
        if name not in registered:
            first_refs.setdefault(name, path)
            story_ids.setdefault(name, []).append(story["id"])
    for name, path in first_refs.items():
        stories = abridged(list(dict.fromkeys(story_ids[name])))
        entry_text = json.dumps({"name": name, "type": "backend", "fork_blob_sha": None})
        message = f"Component {name} is not in lld_components."
        fix = f'For {stories}, add {entry_text} to lld_components (or with the type "infra").'
        yield problem_in(sidecar, LLD_COMPONENT_MISSING, (*path, "component"), name, message, fix)


LLD_FORK_DRIFT_UNCAUGHT = Rule(
    "lld_fork_drift_uncaught",
    Severity.MEDIUM,
    "The canonical LLD has changed since the feature's draft was forked from it.",
    "Promoting the draft would undo that change.",
    shield_gate="0g",
    failing=forked_at("0" * 40),
    passing=forked_at("a522da481f3a6b8fb0391730b69f452ea13b1c5b"),
)


def fork_drift(feature: Feature, sidecar: Sidecar) -> Iterator[Problem]:
    for path, entry in sidecar.components:
        name = entry["name"]
        canonical = feature.canonical(name)
        if not entry.get("fork_blob_sha") or not feature.has(canonical):
            continue
        # A file with CRLF has two ids. The first is that of its LF form, and the second that of its bytes as they are.
        possible_ids = blob_ids(feature.workspace.read_contained(canonical).to_bytes())
        if entry["fork_blob_sha"] in possible_ids:
            continue
        current_id = possible_ids[0]
        message = f"{canonical} has changed since this feature's draft was forked from it."
        fix = f"Re-run /plan to merge the change into the draft and refresh the hash, which is now {current_id}."
        problem = problem_in(sidecar, LLD_FORK_DRIFT_UNCAUGHT, (*path, "fork_blob_sha"), name, message, fix)
        yield problem._replace(identity=current_id)

"""Gates 0f and 0g: plan.json against the low-level designs that it names."""

import json
from collections.abc import Iterator

from plan_gates.core.findings import Finding
from plan_gates.documents.json_document import Path
from plan_gates.gates.shield.sidecar import rules
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.plan.shield.soundness import abridged
from plan_gates.project.shield_feature import Feature


def touches_drift(sidecar: Sidecar) -> Iterator[Finding]:
    referred: dict[str | None, set[str]] = {}
    for story, _, ref in sidecar.refs("lld"):
        referred.setdefault(story.get("milestone_id"), set()).add(ref["component"])
    for path, milestone in sidecar.milestones:
        name = milestone["id"]
        stored, wanted = sorted(set(milestone.get("touches_lld", ()))), sorted(referred.get(name, ()))
        if stored != wanted:
            was, should = json.dumps(stored), json.dumps(wanted)
            yield sidecar.source.finding(
                rules.TOUCHES_LLD_DRIFT,
                sidecar.node((*path, "touches_lld")).start,
                name,
                f"{name} says that it touches {was}, but its stories refer to {should}.",
                f'In {name}, replace {was} with "touches_lld": {should}; --fix does that.',
                [sidecar.setting(path, milestone, "touches_lld", wanted)],
                identity=was + should,
            )


def invalid_types(sidecar: Sidecar) -> Iterator[Finding]:
    for path, entry in sidecar.components:
        if entry.get("type", "backend") not in ("backend", "infra"):
            name, given = str(entry.get("name")), json.dumps(entry["type"])[:60]
            message = f"Component {name} has the type {given}, for which there is no template."
            fix = f'In lld_components[{path[-1]}] ({name}), change {given} to "backend" or "infra".'
            offset = sidecar.node((*path, "type")).start
            yield sidecar.source.finding(rules.LLD_COMPONENT_TYPE_INVALID, offset, name, message, fix)


def registry_faults(sidecar: Sidecar) -> Iterator[Finding]:
    registered: dict[str, Path] = {}
    for path, entry in sidecar.components:
        name = entry["name"]
        if (first := registered.setdefault(name, path)) != path:
            fix = f"Compare the fork_blob_sha of lld_components[{first[-1]}] and [{path[-1]}], and drop one {name}."
            offset = sidecar.node((*path, "name")).start
            yield sidecar.source.finding(
                rules.LLD_COMPONENT_DUPLICATE, offset, name, f"{name} is registered twice.", fix
            )
    strays: dict[str, dict[str, Path]] = {}
    for story, path, ref in sidecar.refs("lld"):
        if ref["component"] not in registered:
            strays.setdefault(ref["component"], {}).setdefault(story["id"], (*path, "component"))
    for name, stories in strays.items():
        entry_text = json.dumps({"name": name, "type": "backend", "fork_blob_sha": None})
        yield sidecar.source.finding(
            rules.LLD_COMPONENT_MISSING,
            sidecar.node(next(iter(stories.values()))).start,
            name,
            f"Component {name} is not in lld_components.",
            f'For {abridged(list(stories))}, add {entry_text} to lld_components (or with the type "infra").',
        )


def fork_drift(feature: Feature, sidecar: Sidecar) -> Iterator[Finding]:
    for path, entry in sidecar.components:
        name, canonical = entry["name"], feature.canonical(entry["name"])
        if entry.get("fork_blob_sha") and feature.has(canonical):
            ids = _blob_ids(feature.workspace.read_committed(canonical).to_bytes())
            if entry["fork_blob_sha"] not in ids:
                yield sidecar.source.finding(
                    rules.LLD_FORK_DRIFT_UNCAUGHT,
                    sidecar.node((*path, "fork_blob_sha")).start,
                    name,
                    f"{canonical} has changed since this feature's draft was forked from it.",
                    f"Re-run /plan to merge the change into the draft and refresh the hash, which is now {ids[0]}.",
                    identity=ids[0],
                )


def _blob_ids(content: bytes) -> list[str]:
    """With and without git's line-end filter, so that every checkout agrees. Always SHA-1, as Shield stores it."""
    import hashlib

    forms = (content.replace(b"\r\n", b"\n"), content)
    return [hashlib.sha1(b"blob %d\0%s" % (len(form), form), usedforsecurity=False).hexdigest() for form in forms]

"""check-plan-json: runs Shield's gates 0a, 0f and 0g on a feature's plan.json, the "sidecar" of its designs."""

from collections.abc import Iterator, Sequence

from plan_gates.core.findings import Severity
from plan_gates.core.source import Source
from plan_gates.documents.json_document import InvalidJson, dotted
from plan_gates.gates.contract import Context, Escalation, Job, Options, Outcome, Problem, Rule
from plan_gates.gates.shield.design_links import DESIGN_FILE_MISSING, absent_designs
from plan_gates.gates.shield.examples import IN_M1, TRD_REF, feature, plan_json, plan_with
from plan_gates.gates.shield.features import each_feature
from plan_gates.gates.shield.shape import SCHEMA_VIOLATION, UNKNOWN_DOC_ENUM, problem_in
from plan_gates.gates.shield.sidecar import designs
from plan_gates.gates.shield.sidecar.designs import (
    LLD_COMPONENT_DUPLICATE,
    LLD_COMPONENT_MISSING,
    LLD_COMPONENT_TYPE_INVALID,
    LLD_FORK_DRIFT_UNCAUGHT,
    TOUCHES_LLD_DRIFT,
)
from plan_gates.gates.shield.soundness import (
    CYCLE_IN_MILESTONES,
    DEPENDENCY_UNKNOWN,
    DUPLICATE_ID,
    DUPLICATE_KEY,
    FAILS_0A,
    MILESTONE_ASCII_DIAGRAM,
    MILESTONE_ID_UNKNOWN,
    MILESTONE_NO_DIAGRAM,
    sound_sidecar,
    unsound_parts,
)
from plan_gates.plan.shield.sidecar import NEWEST_VERSION, Sidecar
from plan_gates.project.shield_feature import Feature

_FIRST_VERSION_WITH_LLDS = (1, 5)


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    return each_feature(context, names, lambda feature: _gate_0a(feature, context.options), _gates_0f_0g)


def _gate_0a(feature: Feature, options: Options) -> Iterator[Outcome]:
    """Check that plan.json is valid in itself, and that its stories link to designs which are there."""
    if feature.plan_json is None or not feature.is_touched:
        return
    source = feature.workspace.read(feature.plan_json)
    try:
        sidecar = source.parsed(Sidecar)
    except InvalidJson as error:
        yield Outcome(source.name, [_invalid_json(source, error)])
        return
    findings = [*_newer_version(sidecar), *_orphans(sidecar), *designs.invalid_types(sidecar)]
    findings += absent_designs(feature, sidecar, feature.has)
    findings += unsound_parts(sidecar)
    if feature.trd:
        findings += (problem._replace(is_escalated=options.strict_design_refs) for problem in _without_refs(sidecar))
    yield Outcome(source.name, findings)


def _gates_0f_0g(feature: Feature) -> Iterator[Outcome]:
    """Check a sound plan.json against the low-level designs (LLDs) that it names."""
    if feature.plan_json is None:
        return
    sidecar = sound_sidecar(feature)
    if sidecar is None:
        yield Outcome(feature.plan_json, skipped=f"gates 0f and 0g did not run, as {FAILS_0A}", is_a_gap=True)
    elif sidecar.version >= _FIRST_VERSION_WITH_LLDS:
        drift = designs.touches_drift(sidecar) if feature.is_touched else ()
        yield Outcome(feature.plan_json, [*drift, *designs.registry_faults(sidecar)])
        # This check reads other files. Its outcome is separate, so an unreadable file cannot lose the problems above.
        yield Outcome(feature.plan_json, list(designs.fork_drift(feature, sidecar)))


INVALID_JSON = Rule(
    "invalid_json",
    Severity.CRITICAL,
    "plan.json is not JSON.",
    "Nothing that reads the plan can open it.",
    shield_gate="0a",
    failing=feature({"plan.json": '{"version": "1.5",}\n'}),
    passing=plan_with(),
)


def _invalid_json(source: Source, error: InvalidJson) -> Problem:
    line, column = source.position(error.offset)
    fix = f"Fix the JSON at line {line}, column {column}."
    return Problem(INVALID_JSON, source, error.offset, "", f"Not valid JSON: {error}.", fix, identity=source.text)


FORWARD_COMPAT = Rule(
    "forward_compat",
    Severity.WARN,
    "The version is newer than 1.6.",
    "The file is checked as 1.6, so rules of its own version are not applied.",
    shield_gate="0a",
    failing=plan_with(version="1.10"),
    passing=plan_with(version="1.6"),
)


def _newer_version(sidecar: Sidecar) -> Iterator[Problem]:
    if sidecar.version > NEWEST_VERSION:
        version, newest = sidecar.value["version"], ".".join(map(str, NEWEST_VERSION))
        message = f"Version {version} is newer than this release knows, so it was checked as {newest}."
        fix = f"Upgrade plan-gates; its newest known version is {newest}."
        yield Problem(FORWARD_COMPAT, sidecar.source, sidecar.node(("version",)).start, version, message, fix)


MILESTONE_ID_ORPHAN = Rule(
    "milestone_id_orphan",
    Severity.WARN,
    "The plan has milestones, and a story is in none.",
    "Every milestone can be met with that story undone.",
    shield_gate="0a",
    failing=plan_with(milestone=""),
    passing=plan_with(story=IN_M1, milestone=""),
)


def _orphans(sidecar: Sidecar) -> Iterator[Problem]:
    if not sidecar.milestones:
        return
    for path, story in sidecar.stories:
        if story.get("milestone_id") is None:
            name = str(story.get("id", dotted(path)))
            key_to_point_at = "milestone_id" if "milestone_id" in story else "id"
            message = f"Story {name} is in no milestone."
            fix = f'Give {name} the "milestone_id" of the milestone that needs it.'
            yield problem_in(sidecar, MILESTONE_ID_ORPHAN, (*path, key_to_point_at), name, message, fix)


MISSING_DESIGN_REFS = Rule(
    "missing_design_refs",
    Severity.WARN,
    "There is a TRD, and a story points at no design.",
    "Whoever takes the story must search for it.",
    escalation=Escalation(Severity.CRITICAL, "with `--strict-design-refs`"),
    shield_gate="0a",
    failing=feature({"plan.json": plan_json(), "trd.md": ""}),
    passing=feature({"plan.json": plan_json(story=TRD_REF), "trd.md": ""}),
)


def _without_refs(sidecar: Sidecar) -> Iterator[Problem]:
    for path, story in sidecar.stories:
        if story.get("design_refs", []) == []:
            name = str(story.get("id", dotted(path)))
            key_to_point_at = "design_refs" if "design_refs" in story else "id"
            message = f"Story {name} points at no design."
            fix = f'Give {name} "design_refs" that point at the sections of trd.md which it builds.'
            yield problem_in(sidecar, MISSING_DESIGN_REFS, (*path, key_to_point_at), name, message, fix)


RULES = (
    INVALID_JSON,
    DUPLICATE_KEY,
    DUPLICATE_ID,
    DEPENDENCY_UNKNOWN,
    SCHEMA_VIOLATION,
    UNKNOWN_DOC_ENUM,
    FORWARD_COMPAT,
    CYCLE_IN_MILESTONES,
    MILESTONE_NO_DIAGRAM,
    MILESTONE_ASCII_DIAGRAM,
    MILESTONE_ID_UNKNOWN,
    MILESTONE_ID_ORPHAN,
    MISSING_DESIGN_REFS,
    TOUCHES_LLD_DRIFT,
    LLD_COMPONENT_MISSING,
    LLD_COMPONENT_TYPE_INVALID,
    LLD_COMPONENT_DUPLICATE,
    LLD_FORK_DRIFT_UNCAUGHT,
    DESIGN_FILE_MISSING,
)

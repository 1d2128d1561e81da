"""check-plan-json"""

from collections.abc import Iterator, Sequence

from plan_gates.core.findings import Finding, Severity
from plan_gates.core.source import Source
from plan_gates.documents.json_document import InvalidJson, dotted
from plan_gates.gates.contract import Context, Job, Options, Outcome
from plan_gates.gates.design_links import DESIGN_FILE_MISSING, absent_designs
from plan_gates.gates.shield.features import each_feature
from plan_gates.gates.shield.sidecar import designs, rules
from plan_gates.plan.shield.sidecar import NEWEST_VERSION, Sidecar
from plan_gates.plan.shield.soundness import FAILS_0A, faults_of
from plan_gates.project.shield_feature import Feature

_RULES = {rule.kind: rule for rule in rules.RULES}
RULES = (*rules.RULES, DESIGN_FILE_MISSING)


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    return each_feature(context, names, lambda feature: _gate_0a(feature, context.options), _gates_0f_0g)


def _gate_0a(feature: Feature, options: Options) -> Iterator[Outcome]:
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
    for fault in faults_of(sidecar):
        offset = sidecar.node(fault.path).start if fault.offset is None else fault.offset
        message = fault.message or fault.identity
        findings.append(source.finding(_RULES[fault.kind], offset, fault.token, message, fault.fix, (), fault.identity))
    if feature.trd:
        severity = Severity.CRITICAL if options.strict_design_refs else rules.MISSING_DESIGN_REFS.severity
        findings += (finding._replace(severity=severity) for finding in _without_refs(sidecar))
    yield Outcome(source.name, findings)


def _gates_0f_0g(feature: Feature) -> Iterator[Outcome]:
    if feature.plan_json is None:
        return
    sidecar = feature.sound_sidecar()
    if sidecar is None:
        yield Outcome(feature.plan_json, skipped=f"gates 0f and 0g did not run, as {FAILS_0A}")
    elif sidecar.version >= (1, 5):
        drift = designs.touches_drift(sidecar) if feature.is_touched else ()
        yield Outcome(feature.plan_json, [*drift, *designs.registry_faults(sidecar)])
        yield Outcome(feature.plan_json, list(designs.fork_drift(feature, sidecar)))


def _invalid_json(source: Source, error: InvalidJson) -> Finding:
    line, column = source.position(error.offset)
    fix = f"Fix the JSON at line {line}, column {column}."
    return source.finding(rules.INVALID_JSON, error.offset, "", f"Not valid JSON: {error}.", fix, identity=source.text)


def _newer_version(sidecar: Sidecar) -> Iterator[Finding]:
    if sidecar.version > NEWEST_VERSION:
        version, newest = sidecar.value["version"], ".".join(map(str, NEWEST_VERSION))
        message = f"Version {version} is newer than this release knows, so it was checked as {newest}."
        fix = f"Upgrade plan-gates; its newest known version is {newest}."
        yield sidecar.source.finding(rules.FORWARD_COMPAT, sidecar.node(("version",)).start, version, message, fix)


def _orphans(sidecar: Sidecar) -> Iterator[Finding]:
    for path, story in sidecar.stories if sidecar.milestones else ():
        if story.get("milestone_id") is None:
            name = str(story.get("id", dotted(path)))
            offset = sidecar.node((*path, "milestone_id" if "milestone_id" in story else "id")).start
            fix = f'Give {name} the "milestone_id" of the milestone that needs it.'
            yield sidecar.source.finding(
                rules.MILESTONE_ID_ORPHAN, offset, name, f"Story {name} is in no milestone.", fix
            )


def _without_refs(sidecar: Sidecar) -> Iterator[Finding]:
    for path, story in sidecar.stories:
        if story.get("design_refs", []) == []:
            name = str(story.get("id", dotted(path)))
            offset = sidecar.node((*path, "design_refs" if "design_refs" in story else "id")).start
            fix = f'Give {name} "design_refs" that point at the sections of trd.md which it builds.'
            yield sidecar.source.finding(
                rules.MISSING_DESIGN_REFS, offset, name, f"Story {name} points at no design.", fix
            )

"""A script or target that the plan runs, and that no manifest defines."""

from collections.abc import Iterator

from plan_gates.core.findings import Edit, Finding, Rule, Severity, plan_example
from plan_gates.core.locations import is_outside
from plan_gates.gates.claims.inquiry import Inquiry
from plan_gates.gates.contract import Outcome
from plan_gates.plan.extract.scripts import ScriptClaim, is_named_outside_commands, script_claims
from plan_gates.plan.intent.hedges import hedge_on
from plan_gates.plan.plan import Plan

_PACKAGE = {"package.json": '{"scripts": {"test:unit": "vitest"}}\n'}

COMMAND_MISSING = Rule(
    "command_missing",
    Severity.WARN,
    "The plan runs a script or target that no package.json, Makefile or justfile defines.",
    "The step fails when it is reached, and it is often the step that was to prove the work.",
    failing=plan_example("Run `npm run test:units`.\n", _PACKAGE),
    passing=plan_example("Run `npm run test:unit`.\n", _PACKAGE),
)


def command_missing(plan: Plan, inquiry: Inquiry) -> Iterator[Outcome]:
    claims = [claim for claim in script_claims(plan.document) if _is_undefined(claim, inquiry)]
    if not claims:
        return
    first: dict[tuple[str, str], ScriptClaim] = {}
    if claims := _unexplained(plan, claims, inquiry):
        is_new = inquiry.is_on_a_new_line(plan)
        for claim in filter(lambda each: is_new(each.start), claims):
            first.setdefault((inquiry.scripts(claim.runner).kind.noun, claim.name), claim)
    findings, unreadable = [], set()
    for claim in first.values():
        if manifest := inquiry.scripts(claim.runner).unreadable:
            unreadable.add(manifest)
        else:
            findings.append(_finding(plan, claim, inquiry))
    yield Outcome(plan.name, findings)
    for manifest in sorted(unreadable):
        yield Outcome(plan.name, skipped=f"some commands were not checked, as {manifest} could not be read")


def _is_undefined(claim: ScriptClaim, inquiry: Inquiry) -> bool:
    name = claim.name.partition("::")[0] if claim.runner == "just" else claim.name  # a module's recipes are its own
    if is_outside(claim.folder) or not inquiry.scripts(claim.runner).lacks(name, claim.may_be_program):
        return False
    snapshot = inquiry.contents.snapshot
    if claim.runner == "make" and (snapshot.holds(name) or snapshot.first_starting(f"{name}.c")):
        return False  # make has rules of its own for files
    # A folder that the repository lacks is a clone, or something that a step generates.
    return snapshot.holds(claim.folder) or bool(snapshot.ending_in(claim.folder))


def _unexplained(plan: Plan, claims: list[ScriptClaim], inquiry: Inquiry) -> list[ScriptClaim]:
    """Less those that the plan is unsure of, or may be about to add."""
    from plan_gates.plan.intent.names import Names

    own, text = Names(plan), plan.source.text
    runners = {claim.runner for claim in claims}
    edited = {runner for runner in runners if any(map(own.may_edit, inquiry.scripts(runner).kind.file_names))}
    claims = [
        claim
        for claim in claims
        if claim.runner not in edited
        and (claim.block.kind == "code" or not hedge_on(text, claim.block, *claim.outer, plan.wording))
    ]
    names = {claim.name for claim in claims}
    for document in (each.document for each in (plan, *inquiry.siblings_naming(plan, names))):
        runs = {claim.start for claim in script_claims(document)}
        names = {name for name in names if not is_named_outside_commands(document, name, runs)}
    return [claim for claim in claims if claim.name in names]


def _finding(plan: Plan, claim: ScriptClaim, inquiry: Inquiry) -> Finding:
    scripts, name = inquiry.scripts(claim.runner), claim.name
    noun, manifest, nearest = scripts.kind.noun, scripts.kind.file_names[0], scripts.nearest(name)
    message = f"The plan runs the {noun} `{name}`, which no {manifest} defines."
    advice = f"Did you mean `{nearest}`?" if nearest else f"Use a {noun} that the {manifest} has."
    fix = f"{advice} If it is new, add a step that defines it."
    finding = plan.source.finding(COMMAND_MISSING, claim.start, name, message, fix, identity=noun)
    return finding._replace(suggestion=(Edit(claim.start, claim.start + len(name), nearest),) if nearest else ())

"""A script or target that the plan runs, and that no manifest defines."""

from collections.abc import Iterator

from plan_gates.core.findings import Edit, Severity
from plan_gates.core.locations import is_outside
from plan_gates.facts.needles import holds_any
from plan_gates.gates.contract import Problem, Rule, Unchecked, plan_example
from plan_gates.plan.extract.scripts import ScriptClaim, is_named_outside_commands, script_claims
from plan_gates.plan.intent.excuses import hedge_on
from plan_gates.plan.intent.names import Names
from plan_gates.plan.intent.working_folder import is_run_at_the_root
from plan_gates.project.plan import ProjectPlan

_PACKAGE = {"package.json": '{"scripts": {"test:unit": "vitest"}}\n'}
# bun also runs a file that is named without its extension.
_BUN_ENDINGS = [
    f"{index}.{each}" for index in ("", "/index") for each in ("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs")
]

COMMAND_MISSING = Rule(
    "command_missing",
    Severity.WARN,
    "The plan runs a script or target that no package.json, Makefile or justfile defines.",
    "The step fails when it is reached, and it is often the step that was to prove the work.",
    failing=plan_example("Run `npm run test:units`.\n", _PACKAGE),
    passing=plan_example("Run `npm run test:unit`.\n", _PACKAGE),
)


def command_missing(plan: ProjectPlan) -> Iterator[Problem | Unchecked]:
    claims = [claim for claim in script_claims(plan.document) if _is_undefined(claim, plan)]
    first: dict[tuple[str, str], ScriptClaim] = {}
    for claim in _unexplained(plan, claims) if claims else ():
        if plan.is_on_a_new_line(claim.start):
            first.setdefault((plan.facts.scripts(claim.runner).kind.noun, claim.name), claim)
    for claim in first.values():
        manifest = plan.facts.scripts(claim.runner).unreadable
        yield (
            Unchecked(f"some commands were not checked, as {manifest} could not be read")
            if manifest
            else _problem(plan, claim)
        )


def _is_undefined(claim: ScriptClaim, plan: ProjectPlan) -> bool:
    if is_outside(claim.folder) or not (_is_nowhere(claim, plan) or _is_only_below_the_root(claim, plan)):
        return False
    snapshot, name = plan.facts.snapshot, claim.name
    if claim.runner == "make" and (snapshot.holds(name) or snapshot.first_starting(f"{name}.c")):
        return False  # make has rules of its own for files
    if claim.runner == "bun" and any(
        snapshot.has_file(name + end) or snapshot.ending_in(name + end) for end in _BUN_ENDINGS
    ):
        return False
    # A folder that the repository lacks is a clone, or something that a step generates.
    return snapshot.holds(claim.folder) or bool(snapshot.ending_in(claim.folder))


def _is_nowhere(claim: ScriptClaim, plan: ProjectPlan) -> bool:
    return plan.facts.scripts(claim.runner).lacks(_defined_name(claim), claim.may_be_program)


def _is_only_below_the_root(claim: ScriptClaim, plan: ProjectPlan) -> bool:
    """The root that is meant may be that of the package in which the plan lies, so each folder above it counts."""
    if claim.runner == "yarn" and ":" in claim.name:  # yarn finds such a script in any package
        return False
    if not is_run_at_the_root(plan, claim):
        return False
    parts = plan.name.split("/")
    above = frozenset("/".join(parts[:depth]) for depth in range(len(parts)))
    name, anywhere = _defined_name(claim), plan.facts.scripts(claim.runner)
    return plan.facts.scripts(claim.runner, above).lacks(name, claim.may_be_program) and not anywhere.lacks(name, False)


def _defined_name(claim: ScriptClaim) -> str:
    return claim.name.partition("::")[0] if claim.runner == "just" else claim.name  # a module's recipes are its own


def _unexplained(plan: ProjectPlan, claims: list[ScriptClaim]) -> list[ScriptClaim]:
    """The claims, less those that the plan is unsure of, or may be about to add."""
    own, text = Names(plan), plan.source.text
    runners = {claim.runner for claim in claims}
    edited = {runner for runner in runners if any(map(own.may_edit, plan.facts.scripts(runner).kind.file_names))}
    claims = [
        claim
        for claim in claims
        if claim.runner not in edited
        and (claim.block.kind == "code" or not hedge_on(text, claim.block, *claim.outer, plan.wording))
    ]
    names = {claim.name for claim in claims}
    for each in (plan, *plan.siblings_holding(holds_any(names))):
        runs = {claim.start for claim in script_claims(each.document)}
        named = {name for name in names if is_named_outside_commands(each.document, name, runs)}
        names -= named if each is plan else _added_by(each, named, runs)
    return [claim for claim in claims if claim.name in names]


def _added_by(sibling: ProjectPlan, names: set[str], runs: set[int]) -> set[str]:
    """Research notes mention many scripts that nobody is going to write, so a mention is not enough."""
    from plan_gates.gates.claims.other_mentions import OtherMentions

    return set(filter(OtherMentions(sibling, runs).makes, names))


def _problem(plan: ProjectPlan, claim: ScriptClaim) -> Problem:
    scripts, name = plan.facts.scripts(claim.runner), claim.name
    noun, manifest = scripts.kind.noun, scripts.kind.file_names[0]
    if not _is_nowhere(claim, plan):
        message = f"The plan runs the {noun} `{name}` at the root, whose {manifest} does not define it."
        fix = f"Run it in the folder whose {manifest} does, or add a step that defines it at the root."
        return Problem(COMMAND_MISSING, plan.source, claim.start, name, message, fix, identity=noun)
    nearest = plan.may_search_for(name) and scripts.nearest(name)
    message = f"The plan runs the {noun} `{name}`, which no {manifest} defines."
    advice = f"Did you mean `{nearest}`?" if nearest else f"Use a {noun} that the {manifest} has."
    fix = f"{advice} If it is new, add a step that defines it."
    finding = Problem(COMMAND_MISSING, plan.source, claim.start, name, message, fix, identity=noun)
    return finding._replace(suggestion=(Edit(claim.start, claim.start + len(name), nearest),) if nearest else ())

"""A name that the plan calls existing, and that no file has."""

from collections.abc import Iterator
from functools import cache

from plan_gates.core.findings import Edit, Finding, Rule, Severity, plan_example
from plan_gates.gates.claims.inquiry import Inquiry, places_of
from plan_gates.gates.contract import Outcome
from plan_gates.plan.claim import Origin, claims_between
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.symbols import SymbolClaim
from plan_gates.plan.intent.hedges import hedge_on
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import is_ticked

_CODE = {"src/cart.py": "def total_price(cart): ...\n"}
_MAX_LIKELY = 50
_INCOMPLETE = "some symbols were not checked, as some files of the repository could not be read"

SYMBOL_MISSING = Rule(
    "symbol_missing",
    Severity.WARN,
    "The plan calls a function, class, flag or variable existing, and no file has it.",
    "The name is most often invented, for code that goes by another. Whoever follows the plan writes it a second time.",
    failing=plan_example("Call the existing `total_prices()`.\n", _CODE),
    passing=plan_example("Call the existing `total_price()`.\n", _CODE),
)


def gather_symbols(plan: Plan, inquiry: Inquiry) -> None:
    """Notes the plan's names for the run's one search."""
    if names := tuple({claim.written for claim in _binding_claims(plan, inquiry)}):
        resolver = inquiry.context.facts.resolver_for(plan)
        named = dict.fromkeys(resolver.resolve(claim).path for claim in plan.claims if claim.shape.is_file)
        likely = list(filter(inquiry.contents.snapshot.has_file, named))[:_MAX_LIKELY]
        inquiry.symbols.want(names, inquiry.documents_of(plan), likely)
        inquiry.wanted[plan.name] = names


def symbol_missing(name: str, inquiry: Inquiry) -> Iterator[Outcome]:
    """After every plan's names are gathered. Only a plan with a miss is read again."""
    wanted = inquiry.wanted.pop(name, ())
    if all(inquiry.symbols.has(each) for each in wanted):
        return
    plan, symbols = inquiry.context.plan(name), inquiry.symbols
    documents = set(inquiry.documents_of(plan))
    missing = {each for each in wanted if not symbols.has(each, besides=documents)}
    if missing and not symbols.is_complete:
        yield Outcome(name, skipped=_INCOMPLETE)
    elif missing:
        is_new = inquiry.is_on_a_new_line(plan)
        claims = (each for each in _binding_claims(plan, inquiry) if each.written in missing and is_new(each.start))
        first = {claim.written: claim for claim in reversed(list(claims))}
        yield Outcome(name, [_finding(plan, claim, symbols.nearest(claim.written)) for claim in first.values()])


def _binding_claims(plan: Plan, inquiry: Inquiry) -> list[SymbolClaim]:
    """Those that the plan can be held to."""
    text = plan.source.text
    claims = [
        claim
        for claim in plan.symbols
        if not is_ticked(claim.block) and not hedge_on(text, claim.block, *claim.outer, plan.wording)
    ]
    if not claims:
        return []
    from plan_gates.plan.intent.names import Names

    resolver = inquiry.context.facts.resolver_for(plan)

    @cache
    def names_another_repository(line: int) -> bool:
        # In prose, "and/or" and "Node.js" are no paths.
        paths = (
            path
            for path in claims_between(plan.claims, *plan.source.line_span(line))
            if not path.shape.doubt
            and (path.origin is not Origin.PROSE or (path.shape.is_file and "/" in path.shape.path))
        )
        return any(not places_of(path, resolver) and plan.cue_of(path).action is not Action.CREATE for path in paths)

    own = Names(plan)
    names = {name for name in {claim.name for claim in claims} if not own.makes(name)}
    for sibling in map(Names, inquiry.siblings_naming(plan, names) if names else ()):
        names = {name for name in names if not sibling.makes(name)}
    left = (claim for claim in claims if claim.name in names)
    return [claim for claim in left if not names_another_repository(plan.source.position(claim.start)[0])]


def _finding(plan: Plan, claim: SymbolClaim, nearest: str | None) -> Finding:
    name, end = claim.written, claim.start + len(claim.name)
    message = f"`{name}` is treated as existing, but no file of the repository has it."
    otherwise = f'If it is new, say so: "Add `{name}`".'
    fix = f"Did you mean `{nearest}`? {otherwise}" if nearest else f"Look up its real name in the code. {otherwise}"
    finding = plan.source.finding(SYMBOL_MISSING, end - len(name), name, message, fix)
    return finding._replace(suggestion=(Edit(end - len(name), end, nearest),) if nearest else ())

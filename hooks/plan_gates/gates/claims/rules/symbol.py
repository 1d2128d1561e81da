"""A name that the plan calls existing, and that no file has."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from plan_gates.core.findings import Edit, Severity
from plan_gates.core.locations import nfc
from plan_gates.facts.needles import holds_any
from plan_gates.gates.contract import Problem, Rule, Unchecked, plan_example
from plan_gates.plan.claim import Syntax, claims_between
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.symbols import SymbolClaim
from plan_gates.plan.intent.excuses import hedge_on
from plan_gates.plan.intent.names import Names
from plan_gates.plan.plan import Plan
from plan_gates.project.paths import paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.project import Project

if TYPE_CHECKING:
    from plan_gates.facts.symbols import Symbols

_CODE = {"src/cart.py": "def total_price(cart): ...\n"}
_MAX_LIKELY = 50

SYMBOL_MISSING = Rule(
    "symbol_missing",
    Severity.WARN,
    "The plan treats a name as existing, and no file has it; or its code imports a name that the module lacks.",
    "The name is most often invented, for code that goes by another. Whoever follows the plan writes it a second time.",
    failing=plan_example("Call the existing `total_prices()`.\n", _CODE),
    passing=plan_example("Call the existing `total_price()`.\n", _CODE),
)


class SymbolSearch:
    """Gathers the names of every plan, for the run's one search of the repository."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.wanted: dict[str, list[SymbolClaim]] = {}  # by the plan's name

    @cached_property
    def symbols(self) -> "Symbols":
        from plan_gates.facts.symbols import Symbols

        return Symbols(self.project.facts.contents, self.project.is_plan)

    def add(self, plan: ProjectPlan, reported: set[str]) -> None:
        """`reported` are the names that already have a finding, in a code block."""
        if claims := [claim for claim in _binding_claims(plan) if claim.written not in reported]:
            names = {claim.written for claim in claims}
            self.symbols.want(names, [nfc(plan.name), *plan.sibling_names], _likely_files(plan))
            self.wanted[plan.name] = claims


def symbol_missing(name: str, search: SymbolSearch) -> Iterator[Problem | Unchecked]:
    """Call this once every plan's names are gathered. Only a plan with a miss is read again."""
    binding = search.wanted.pop(name, ())
    wanted = {claim.written for claim in binding}
    if all(search.symbols.has(each) for each in wanted):
        return
    plan, symbols = search.project.plan(name), search.symbols
    missing = {each for each in wanted if not symbols.has(each, besides={nfc(name), *plan.sibling_names})}
    if missing and not symbols.is_complete:
        yield Unchecked("some symbols were not checked, as some files of the repository could not be read")
    elif missing:
        claims = [each for each in binding if each.written in missing and plan.is_on_a_new_line(each.start)]
        first = {claim.written: claim for claim in reversed(claims)}
        likely = _likely_files(plan)
        for written, claim in first.items():
            yield _problem(plan, claim, symbols.nearest(written, likely) if plan.may_search_for(written) else None)


def _likely_files(plan: ProjectPlan) -> list[str]:
    return [each.place.path for each in paths_of(plan) if plan.facts.snapshot.has_file(each.place.path)][:_MAX_LIKELY]


def _binding_claims(plan: ProjectPlan) -> list[SymbolClaim]:
    """The claims that the plan can be held to."""
    text = plan.source.text
    claims = [
        claim
        for claim in plan.symbols
        if not plan.is_done(claim.block)
        and not hedge_on(text, claim.block, *claim.outer, plan.wording)
        and _has_its_file(plan, claim)
    ]
    if not claims:
        return []

    @cache
    def names_another_repository(line: int) -> bool:
        # In prose, "and/or" and "Node.js" are no paths.
        paths = (
            path
            for path in claims_between(plan.claims, *plan.source.line_span(line))
            if not path.shape.doubt
            and (path.syntax is not Syntax.PROSE or (path.shape.is_file and "/" in path.shape.path))
        )
        return any(not plan.resolver.meanings(path) and plan.cue_of(path).action is not Action.CREATE for path in paths)

    own = Names(plan)
    names = {name for name in {claim.name for claim in claims} if not own.makes(name)}
    for sibling in map(Names, plan.siblings_holding(holds_any(names)) if names else ()):
        names = {name for name in names if not sibling.makes(name)}
    left = (claim for claim in claims if claim.name in names)
    return [claim for claim in left if not names_another_repository(plan.source.position(claim.start)[0])]


def _has_its_file(plan: ProjectPlan, claim: SymbolClaim) -> bool:
    """ "`X` in `path`" calls X existing only if that file is."""
    if claim.file is None:
        return True
    paths = claims_between(plan.claims, *claim.file)
    return any(path.shape.is_file and plan.resolver.meanings(path) for path in paths)


def _problem(plan: Plan, claim: SymbolClaim, nearest: str | None) -> Problem:
    name, end = claim.written, claim.start + len(claim.name)
    message = f"`{name}` is treated as existing, but no file of the repository has it."
    otherwise = f'If it is new, say so: "Add `{name}`".'
    fix = f"Did you mean `{nearest}`? {otherwise}" if nearest else f"Look up its real name in the code. {otherwise}"
    finding = Problem(SYMBOL_MISSING, plan.source, end - len(name), name, message, fix)
    return finding._replace(suggestion=(Edit(end - len(name), end, nearest),) if nearest else ())

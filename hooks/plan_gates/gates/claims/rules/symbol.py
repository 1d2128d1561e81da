"""Finds a name that the plan calls existing, as in "Call the existing `total_prices()`", and that no file has.

This takes two passes, so that the repository is searched only once. `SymbolSearch.add` first gathers the names of
every plan. `symbol_missing` then judges each plan.

A "claim" is one place where a plan calls a name existing. For the flag `--dry-run`, `claim.written` is
`--dry-run`, which is searched for and reported. `claim.name` is the bare `dry-run`, and `claim.start` is where that
starts. For any other name, `written` and `name` are the same.

A plan's "siblings" are the documents that belong with it, such as the `spec.md` beside a `tasks.md`.
A plan and its siblings are its "own documents". They are no proof that a name exists, but any other file is.
"""

from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from plan_gates.core.findings import Edit, Severity
from plan_gates.core.locations import nfc
from plan_gates.facts.needles import holds_any
from plan_gates.gates.contract import Problem, Rule, Unchecked, plan_example
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.symbols import SymbolClaim
from plan_gates.plan.intent.hedges import hedge_on
from plan_gates.plan.intent.names import Names
from plan_gates.plan.plan import Plan
from plan_gates.project.paths import paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.project import Project

if TYPE_CHECKING:
    from plan_gates.facts.symbols import Symbols

_CODE = {"src/cart.py": "def total_price(cart): ...\n"}
_MAX_LIKELY = 50  # how many of the plan's files are used as likely homes of a name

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
        """Add the plan's names to the search, less those `reported` already for a code block."""
        claims = [claim for claim in _claims_to_check(plan) if claim.written not in reported]
        if claims:
            names = {claim.written for claim in claims}
            self.symbols.want(names, documents=_own_documents(plan), likely_files=_likely_files(plan))
            self.wanted[plan.name] = claims

    def is_in_the_code(self, name: str) -> bool:
        """Whether a file has the name, leaving out the own documents of every gathered plan."""
        return self.symbols.has(name)

    def is_in_another_file(self, name: str, own_documents: set[str]) -> bool:
        """Whether a file has the name, leaving out only one plan's own documents. So another plan counts here."""
        return self.symbols.has_outside(name, own_documents)


def _own_documents(plan: ProjectPlan) -> list[str]:
    return [nfc(plan.name), *plan.sibling_names]


def _likely_files(plan: ProjectPlan) -> list[str]:
    """Return the existing files that the plan names, since its symbols are most likely there."""
    paths = [each.place.path for each in paths_of(plan)]
    return [path for path in paths if plan.facts.snapshot.has_file(path)][:_MAX_LIKELY]


def _claims_to_check(plan: ProjectPlan) -> list[SymbolClaim]:
    """Return the plan's firm claims, less those on names that it will create, or that may be another repository's."""
    claims = [claim for claim in plan.symbols if _is_firm(plan, claim)]
    if not claims:
        return []
    not_created = _not_created(plan, {claim.name for claim in claims})
    has_a_foreign_path = cache(partial(_has_a_foreign_path, plan))  # Many claims may share a line.
    kept = []
    for claim in claims:
        line, _column = plan.source.position(claim.start)
        if claim.name in not_created and not has_a_foreign_path(line):
            kept.append(claim)
    return kept


def _is_firm(plan: ProjectPlan, claim: SymbolClaim) -> bool:
    """Whether an open part of the plan says, with no hedge such as "if present", that the name exists."""
    if plan.is_done(claim.block):
        return False
    if hedge_on(plan.source.text, claim.block, *claim.outer, plan.wording):
        return False
    if claim.file is None:
        return True
    # The plan says where the name is, as in "`total` in `src/cart.py`". If that file is absent, both may be new.
    file_name_start, file_name_end = claim.file
    return _names_an_existing_file(plan, file_name_start, file_name_end)


def _names_an_existing_file(plan: ProjectPlan, start: int, end: int) -> bool:
    """Whether that range of the plan's text has the path of a file that the repository holds."""
    paths = claims_between(plan.claims, start, end)
    return any(path.shape.is_file and plan.resolver.meanings(path) for path in paths)


def _not_created(plan: ProjectPlan, names: set[str]) -> set[str]:
    """Return the names that neither the plan nor a sibling is going to create."""
    intentions = Names(plan)
    names = {name for name in names if not intentions.makes(name)}
    if not names:
        return names
    for sibling in plan.siblings_holding(holds_any(names)):
        theirs = Names(sibling)
        names = {name for name in names if not theirs.makes(name)}
    return names


def _has_a_foreign_path(plan: ProjectPlan, line: int) -> bool:
    """Whether the line names a path that the repository lacks and that the plan does not create.

    Such a line is probably about another repository, so its names need not be in this one.
    """
    for path in claims_between(plan.claims, *plan.source.line_span(line)):
        if not _is_surely_a_path(path):
            continue
        if not plan.resolver.meanings(path) and plan.cue_of(path).action is not Action.CREATE:
            return True
    return False


def _is_surely_a_path(claim: PathClaim) -> bool:
    """Whether a word that looks like a path can be nothing else."""
    if claim.shape.doubt:
        return False
    if claim.syntax is Syntax.PROSE:  # where "and/or" and "Node.js" are no paths
        return claim.shape.is_file and "/" in claim.shape.path
    return True


def symbol_missing(plan_name: str, search: SymbolSearch) -> Iterator[Problem | Unchecked]:
    """Report each name of the plan that no other file has. Call this once every plan's names are gathered."""
    claims = search.wanted.pop(plan_name, [])
    wanted = {claim.written for claim in claims}
    # A shortcut: usually the code has every name, and then the plan need not be read a second time.
    if all(search.is_in_the_code(name) for name in wanted):
        return

    plan = search.project.plan(plan_name)
    own_documents = set(_own_documents(plan))
    missing = {name for name in wanted if not search.is_in_another_file(name, own_documents)}
    if not missing:
        return
    if not search.symbols.is_complete:
        yield Unchecked("some symbols were not checked, as some files of the repository could not be read")
        return

    new_claims = [claim for claim in claims if claim.written in missing and plan.is_due_for_checking(claim.start)]
    # Going backwards leaves the first claim on each name.
    first_claims = {claim.written: claim for claim in reversed(new_claims)}
    likely = _likely_files(plan)
    for name, claim in first_claims.items():
        nearest = search.symbols.nearest(name, likely) if plan.spend_a_search_on(name) else None
        yield _problem(plan, claim, nearest)


def _start_as_written(claim: SymbolClaim) -> int:
    """Return where `claim.written` starts, which for a flag is at its dashes."""
    if claim.is_flag:
        return claim.start - len("--")
    return claim.start


def _problem(plan: Plan, claim: SymbolClaim, nearest: str | None) -> Problem:
    name = claim.written
    start = _start_as_written(claim)
    end = start + len(name)
    message = f"`{name}` is treated as existing, but no file of the repository has it."
    advice = f"Did you mean `{nearest}`?" if nearest else "Look up its real name in the code."
    fix = f'{advice} If it is new, say so: "Add `{name}`".'
    problem = Problem(SYMBOL_MISSING, plan.source, start, name, message, fix)
    if nearest:
        return problem._replace(suggestion=(Edit(start, end, nearest),))
    return problem

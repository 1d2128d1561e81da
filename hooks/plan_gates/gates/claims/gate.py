"""check-plan-claims"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from plan_gates.gates.claims.rules.command import COMMAND_MISSING, command_missing
from plan_gates.gates.claims.rules.quote import QUOTE_NOT_FOUND, quote_not_found
from plan_gates.gates.claims.rules.symbol import SYMBOL_MISSING, SymbolSearch, symbol_missing
from plan_gates.gates.claims.rules.verify import VERIFY_CONTRADICTED, verify_contradicted
from plan_gates.gates.contract import Context, Job, Outcome, Problem, Unchecked
from plan_gates.project.plan import ProjectPlan

RULES = (SYMBOL_MISSING, COMMAND_MISSING, QUOTE_NOT_FOUND, VERIFY_CONTRADICTED)
_IMPORTING = ("go", "golang", "ts", "tsx", "typescript", "js", "jsx", "javascript", "mjs", "cjs")


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    """Symbols are judged once every plan has been read, so that the repository is searched once."""
    search = SymbolSearch(context.project)
    yield from (Job(name, partial(_check_plan, context, name, search)) for name in names)
    yield from (Job(name, partial(_check_symbols, name, search), runs_last=True) for name in names)


def _check_plan(context: Context, name: str, search: SymbolSearch) -> Iterator[Outcome]:
    plan = context.project.plan(name)
    if reason := context.why_skipped(plan):
        yield Outcome(name, skipped=reason)
        return
    imports = _missing_imports(plan)
    search.add(plan, reported={each.token for each in imports if isinstance(each, Problem)})
    yield Outcome(name)
    yield from _outcomes(name, command_missing(plan))
    yield from _outcomes(name, quote_not_found(plan))
    yield from _outcomes(name, verify_contradicted(plan))
    yield from _outcomes(name, imports)


def _missing_imports(plan: ProjectPlan) -> list[Problem | Unchecked]:
    if not any(block.language in _IMPORTING for block in plan.document.blocks):
        return []
    from plan_gates.gates.claims.rules.imported import import_missing

    return list(import_missing(plan))


def _check_symbols(name: str, search: SymbolSearch) -> Iterator[Outcome]:
    return _outcomes(name, symbol_missing(name, search))


def _outcomes(name: str, results: Iterable[Problem | Unchecked]) -> Iterator[Outcome]:
    for each in results:
        if isinstance(each, Unchecked):
            yield Outcome(name, skipped=each.why, is_a_gap=True)
        else:
            yield Outcome(name, [each])

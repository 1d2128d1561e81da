"""check-plan-claims"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from plan_gates.gates.claims.rules.command import COMMAND_MISSING, command_missing
from plan_gates.gates.claims.rules.quote import QUOTE_NOT_FOUND, quote_not_found
from plan_gates.gates.claims.rules.symbol import SYMBOL_MISSING, SymbolSearch, symbol_missing
from plan_gates.gates.contract import Context, Job, Outcome, Problem, Unchecked

RULES = (SYMBOL_MISSING, COMMAND_MISSING, QUOTE_NOT_FOUND)
_LAST = "\U0010ffff"  # jobs run in the order of their subjects


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    """Symbols are judged once every plan has been read, so that the repository is searched once."""
    search = SymbolSearch(context.project)
    yield from (Job(name, partial(_check_plan, context, name, search)) for name in names)
    yield from (Job(_LAST + name, partial(_check_symbols, name, search)) for name in names)


def _check_plan(context: Context, name: str, search: SymbolSearch) -> Iterator[Outcome]:
    plan = context.project.plan(name)
    if reason := context.why_skipped(plan):
        yield Outcome(name, skipped=reason)
        return
    search.add(plan)
    yield Outcome(name)
    yield from _outcomes(name, command_missing(plan))
    yield from _outcomes(name, quote_not_found(plan))


def _check_symbols(name: str, search: SymbolSearch) -> Iterator[Outcome]:
    return _outcomes(name, symbol_missing(name, search))


def _outcomes(name: str, results: Iterable[Problem | Unchecked]) -> Iterator[Outcome]:
    for each in results:
        yield Outcome(name, skipped=each.why) if isinstance(each, Unchecked) else Outcome(name, [each])

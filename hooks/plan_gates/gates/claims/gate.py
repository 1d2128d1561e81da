"""check-plan-claims"""

from collections.abc import Iterator, Sequence
from functools import partial

from plan_gates.gates.claims.inquiry import Inquiry
from plan_gates.gates.claims.rules.command import COMMAND_MISSING, command_missing
from plan_gates.gates.claims.rules.quote import QUOTE_NOT_FOUND, quote_not_found
from plan_gates.gates.claims.rules.symbol import SYMBOL_MISSING, gather_symbols, symbol_missing
from plan_gates.gates.contract import Context, Job, Outcome

RULES = (SYMBOL_MISSING, COMMAND_MISSING, QUOTE_NOT_FOUND)
_LAST = "\U0010ffff"  # jobs run in the order of their subjects


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    """Symbols are judged once every plan has been read, so that the repository is searched once."""
    inquiry = Inquiry(context)
    yield from (Job(name, partial(_check_plan, name, inquiry)) for name in names)
    yield from (Job(_LAST + name, partial(symbol_missing, name, inquiry)) for name in names)


def _check_plan(name: str, inquiry: Inquiry) -> Iterator[Outcome]:
    plan = inquiry.context.plan(name)
    if reason := inquiry.context.why_skipped(plan):
        yield Outcome(name, skipped=reason)
        return
    gather_symbols(plan, inquiry)
    yield Outcome(name)
    yield from command_missing(plan, inquiry)
    yield from quote_not_found(plan, inquiry)

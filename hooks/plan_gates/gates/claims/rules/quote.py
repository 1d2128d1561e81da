"""Code that the plan would replace, and that the file does not hold."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.claims.quoted_files import QuotedFiles
from plan_gates.gates.contract import Problem, Rule, Unchecked, plan_example
from plan_gates.plan.extract.quotes import Quote, quotes_in, squeezed
from plan_gates.plan.plan import Plan
from plan_gates.project.plan import ProjectPlan

_CODE = {"src/cart.py": "MAX_ITEMS = 20\n"}
_STEP = "In `src/cart.py`:\n\n```diff\n-MAX_ITEMS = {}\n+MAX_ITEMS = 50\n```\n"
# Only a block that the last commit's plan lacks is checked.
_AS_A_DRAFT = ("git rm -q --cached docs/plans/example.md", "git commit -qm 'Before the plan'")
_MAX_LINES = 2000  # each is a search of whole files
_SHOWN = 120

QUOTE_NOT_FOUND = Rule(
    "quote_not_found",
    Severity.WARN,
    "The plan replaces code that the file does not hold.",
    "The quotation is wrong, or the step has been done. Either way, the edit cannot be applied as it is written.",
    failing=plan_example(_STEP.format(25), _CODE, *_AS_A_DRAFT),
    passing=plan_example(_STEP.format(20), _CODE, *_AS_A_DRAFT),
)


def quote_not_found(plan: ProjectPlan) -> Iterator[Problem | Unchecked]:
    quotes = [quote for quote in quotes_in(plan.document) if quote.old and not plan.is_done(quote.block)]
    if not quotes or plan.earlier is plan:
        return
    files, lines = QuotedFiles(plan), 0
    for quote in quotes:
        lines += len(quote.old) + len(quote.new)
        if lines > _MAX_LINES:
            yield Unchecked(f"quoted code was checked only as far as its first {_MAX_LINES:,} lines")
            break
        paths = files.candidates(quote)
        if not paths or files.hold(quote, paths) or files.was_quoted_before(quote):
            continue
        if unreadable := files.first_unreadable(paths):
            yield Unchecked(f"some quoted code was not checked, as {unreadable} could not be read")
        elif problem := _problem(plan, quote, paths, files):
            yield problem


def _problem(plan: Plan, quote: Quote, paths: list[str], files: QuotedFiles) -> Problem | None:
    """Report the first quoted line that the likeliest file lacks, unless an earlier step writes all that one lacks."""
    lacking = {path: _lacking(quote.old, files.now(path)) for path in paths}
    if any(all(files.is_written_earlier(line, quote) for line in lines) for lines in lacking.values()):
        return None
    added = [line for line in quote.new if line not in quote.old]
    done = next((path for path in paths if added and not _lacking(quote.new, files.now(path))), None)
    path = done or min(paths, key=lambda each: len(lacking[each]))
    line = next(line for line in lacking[path] if not files.is_written_earlier(line, quote))
    shown = line if len(line) <= _SHOWN else f"{line[:_SHOWN]}…"
    message = f"{path} does not hold the code that this step replaces. The first missing line is `{shown}`."
    fix = "Open the file, and quote the code as it is now."
    if done:
        message += " The file already holds the replacement, so the step seems to be done."
        fix = "Tick the step, or take it out of the plan."
    return Problem(QUOTE_NOT_FOUND, plan.source, quote.start, line[:_SHOWN], message, fix)


def _lacking(lines: list[str], text: str | None) -> list[str]:
    return [line for line in lines if squeezed(line) not in (text or "")]

"""The status report for a pull request, or a job's summary. Nothing from a plan becomes markup in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from plan_gates.core.text import printable
from plan_gates.report import status_words as words
from plan_gates.status.fields import ForbiddenChange, PlanStatus, StatusReport, TaskStatus

# Matches a word, up to white space. The spaces within a code span do not end it: "(`git add`)," is one word.
_WORD = r"(?:`[^`]*`|\S)+"
# Matches a word that is one code span with its punctuation, such as "(`git add`),".
_CODE_WORD = r"(?P<before>[(\"']*)`(?P<code>[^`]+)`(?P<after>[)\"'.,:;!?]*)"
# Matches in `@sam`, `https://a.b`, `#12` and `:tada:`. GitHub links or draws these even when they are escaped.
_WOULD_LINK = r"(?i)@|://|www\.|#\d|gh-\d|:\w+:"
# Matches the `-` or `1.` with which a line would start a list.
_LIST_MARK = r"^(?P<number>\d*)(?P<mark>[-+.)])"
# Matches one character that Markdown may read as markup, such as `*` or `<`.
_MARKUP = r"[\\`*_\[\]<>|&~#$]"


def render(report: StatusReport, in_full: bool) -> str:
    is_of_a_branch = "unnamed_files" in report  # Only the report of a branch has this field.
    if is_of_a_branch:
        blocks = _branch_report(report)
    elif in_full:
        blocks = [block for plan in report["plans"] for block in _in_full(plan)]
    else:
        blocks = _overview(report)
    blocks += map(_text, report["notes"])
    return "\n\n".join(blocks) + "\n"


def _branch_report(report: StatusReport) -> list[str]:
    blocks = []
    if forbidden := words.forbidden(report):
        blocks.append(f"### {words.FORBIDDEN} ({len(forbidden)})")
        blocks.append("\n".join(map(_forbidden, forbidden)))
    for plan in report["plans"]:
        blocks += _branch(plan)
    if not report["plans"]:
        blocks.append(words.NO_PLAN)
    if unnamed := report["unnamed_files"]:
        blocks += ["### Other files", _paths(words.UNNAMED, unnamed)]
    return blocks


def _overview(report: StatusReport) -> list[str]:
    rows = []
    for plan in report["plans"]:
        state, file, *other_cells = words.cells(plan)
        rows.append([state, _code(file), *other_cells])
    blocks = []
    if rows:
        blocks.append(_table(words.HEADER, rows))
    blocks += map(_text, words.closing_lines(report))
    return blocks


def _heading(plan: PlanStatus) -> str:
    return f"### {_code(plan['file'])}: {words.state_name(plan)}"


def _in_full(plan: PlanStatus) -> Iterator[str]:
    yield _heading(plan)
    yield _text(words.about(plan))
    if plan["tasks"]:
        yield _list(f"Tasks ({plan['tasks_done']}/{plan['tasks_total']})", _task_lines(plan["tasks"]))
    yield from words.unlisted_tasks(plan)
    if plan["files"]:
        rows = ([role, outcome, _code(path)] for role, outcome, path in map(words.file_cells, plan["files"]))
        yield _table(("Planned", "Now", "File"), rows)
    if plan["next_step"]:
        yield f"**Next:** {_text(plan['next_step'])}"


def _forbidden(change: ForbiddenChange) -> str:
    return f"- {_code(change['path'])}, against {_code(change['file'])}, line {change['line']}: {_text(change['text'])}"


def _branch(plan: PlanStatus) -> Iterator[str]:
    """Yield the blocks that tell what the branch does about one plan."""
    yield _heading(plan)
    if not (work := plan.get("branch")):
        yield _text(words.about(plan))
        return
    yield words.relation(plan, work)
    yield from (_paths(title, paths) for title, paths in words.gaps(work))
    if work["ticked"]:
        yield _list(f"{words.TICKED} ({len(work['ticked'])})", _task_lines(work["ticked"]))
    if work["changed"]:
        yield _paths(words.NAMED, work["changed"])


def _task_lines(tasks: list[TaskStatus]) -> list[str]:
    lines = []
    for heading, group in words.under_headings(tasks):
        if heading:
            lines.append(f"- {_text(heading)}")
        indent = "  " if heading else ""
        lines += (f"{indent}- {words.box(task)} {_text(task['text'])}" for task in group)
    return lines


def _paths(title: str, paths: list[str]) -> str:
    return _list(f"{title} ({len(paths)})", [f"- {_code(path)}" for path in paths])


def _list(title: str, lines: list[str]) -> str:
    """Return the lines under their title. A long list is folded away."""
    if len(lines) > words.SHORT_LIST:
        return "\n".join([f"<details><summary>{title}</summary>", "", *lines, "", "</details>"])
    return "\n".join([f"**{title}**", "", *lines])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] * len(header)
    return "\n".join(map(_row, [header, rule, *rows]))


def _row(cells: Sequence[str]) -> str:
    escaped = [cell.replace("|", r"\|") for cell in cells]
    return f"| {' | '.join(escaped)} |"


def _code(text: str) -> str:
    """Return the text as a code span. If it holds backticks, a longer run of them encloses it."""
    runs = re.findall("`+", text)
    if not runs:
        return f"`{printable(text)}`"
    marks = max(runs, key=len) + "`"
    return f"{marks} {printable(text)} {marks}"


def _text(text: str) -> str:
    """Return one line that shows as it is written. Its code spans stay, since nothing in them is markup."""
    line = " ".join(map(_word, re.findall(_WORD, printable(text))))
    return re.sub(_LIST_MARK, r"\g<number>\\\g<mark>", line)  # `1.` becomes `1\.`


def _word(word: str) -> str:
    if found := re.fullmatch(_CODE_WORD, word):
        return found["before"] + _code(found["code"]) + found["after"]
    if re.search(_WOULD_LINK, word):
        return _code(word)
    return re.sub(_MARKUP, r"\\\g<0>", word)  # `*` becomes `\*`

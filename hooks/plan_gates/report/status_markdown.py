"""The status report for a pull request, or a job's summary. Nothing from a plan becomes markup in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from plan_gates.core.text import printable
from plan_gates.report import status_words as words
from plan_gates.status.fields import ForbiddenChange, PlanStatus, StatusReport, TaskStatus

_CODE_WORD = r"([(\"']*)`([^`]+)`([)\"'.,:;!?]*)"
_WOULD_LINK = r"(?i)@|://|www\.|#\d|gh-\d|:\w+:"  # GitHub links, mentions or draws these even when they are escaped


def render(report: StatusReport, in_full: bool) -> str:
    if "unnamed_files" in report:
        blocks = [block for plan in report["plans"] for block in _branch(plan)] or [words.NO_PLAN]
        if forbidden := words.forbidden(report):
            blocks[:0] = [f"### {words.FORBIDDEN} ({len(forbidden)})", "\n".join(map(_forbidden, forbidden))]
        if unnamed := report["unnamed_files"]:
            blocks += ["### Other files", _paths(words.UNNAMED, unnamed)]
    elif in_full:
        blocks = [block for plan in report["plans"] for block in _in_full(plan)]
    else:
        rows = [[state, _code(file), *rest] for state, file, *rest in map(words.cells, report["plans"])]
        blocks = [_table(words.HEADER, rows)] if rows else []
        blocks += map(_text, words.closing_lines(report))
    return "\n\n".join([*blocks, *map(_text, report["notes"])]) + "\n"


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
        lines += (f"{indent}- [{'x' if task['done'] else ' '}] {_text(task['text'])}" for task in group)
    return lines


def _paths(title: str, paths: list[str]) -> str:
    return _list(f"{title} ({len(paths)})", [f"- {_code(path)}" for path in paths])


def _list(title: str, lines: list[str]) -> str:
    """A long list is folded."""
    if len(lines) > words.SHORT_LIST:
        return "\n".join([f"<details><summary>{title}</summary>", "", *lines, "", "</details>"])
    return "\n".join([f"**{title}**", "", *lines])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in (header, ["---"] * len(header), *rows))
    return "\n".join(f"| {line} |" for line in lines)


def _code(text: str) -> str:
    marks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{marks} {printable(text)} {marks}" if "`" in text else f"`{printable(text)}`"


def _text(text: str) -> str:
    """Return one line that shows as it is written. Its code spans stay, since nothing in them is markup."""
    line = " ".join(map(_word, re.findall(r"(?:`[^`]*`|\S)+", printable(text))))
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", line)  # it would start a list


def _word(word: str) -> str:
    if found := re.fullmatch(_CODE_WORD, word):
        return found[1] + _code(found[2]) + found[3]
    if re.search(_WOULD_LINK, word):
        return _code(word)
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", word)

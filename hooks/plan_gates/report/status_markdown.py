"""The status report for a pull request, or a job's summary. Nothing from a plan becomes markup in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from plan_gates.core.text import printable
from plan_gates.report import status_words as words
from plan_gates.status.fields import PlanStatus, StatusReport, TaskStatus

_LONGEST_OPEN_LIST = 10
_CODE_WORD = r"([(\"']*)`([^`]+)`([)\"'.,:;!?]*)"
_WOULD_LINK = r"(?i)@|://|www\.|#\d|gh-\d|:\w+:"  # GitHub links, mentions or draws these even when they are escaped


def render(report: StatusReport, in_full: bool) -> str:
    if "unnamed_files" in report:
        blocks = [block for plan in report["plans"] for block in _branch(plan)] or [words.NO_PLAN]
        if unnamed := report["unnamed_files"]:
            blocks += ["### Other files", _list(f"{words.UNNAMED} ({len(unnamed)})", list(map(_code, unnamed)))]
    elif in_full:
        blocks = [block for plan in report["plans"] for block in _in_full(plan)]
    else:
        rows = [[state, _code(file), *rest] for state, file, *rest in map(words.cells, report["plans"])]
        blocks = [_table(words.HEADER, rows)] if rows else []
        blocks += map(_text, words.closing_lines(report))
    return "\n\n".join([*blocks, *map(_text, report["notes"])]) + "\n"


def _heading(plan: PlanStatus) -> Iterator[str]:
    yield f"### {_code(plan['file'])}: {words.state_name(plan)}"
    yield _text(words.about(plan))


def _in_full(plan: PlanStatus) -> Iterator[str]:
    yield from _heading(plan)
    if plan["tasks"]:
        yield _list(f"Tasks ({plan['tasks_done']}/{plan['tasks_total']})", list(map(_task, plan["tasks"])))
    yield from words.unlisted_tasks(plan)
    if plan["files"]:
        rows = ([role, outcome, _code(path)] for role, outcome, path in map(words.file_cells, plan["files"]))
        yield _table(("Planned", "Now", "File"), rows)
    if plan["next_step"]:
        yield f"**Next:** {_text(plan['next_step'])}"


def _branch(plan: PlanStatus) -> Iterator[str]:
    yield from _heading(plan)
    if work := plan.get("branch"):
        yield words.relation(work)
        if work["ticked"]:
            yield _list(f"Ticked ({len(work['ticked'])})", list(map(_task, work["ticked"])))
        for title, paths in words.branch_lists(work):
            yield _list(title, list(map(_code, paths)))


def _task(task: TaskStatus) -> str:
    return f"[{'x' if task['done'] else ' '}] {_text(task['text'])}"


def _list(title: str, items: list[str]) -> str:
    """A long list is folded."""
    lines = "\n".join(f"- {item}" for item in items)
    if len(items) > _LONGEST_OPEN_LIST:
        return f"<details><summary>{title}</summary>\n\n{lines}\n\n</details>"
    return f"**{title}**\n\n{lines}"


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

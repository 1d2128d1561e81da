"""The status report for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from plan_gates.core.text import printable
from plan_gates.report import status_words as words
from plan_gates.report.columns import GAP, column_widths, cut_end, cut_start, padded
from plan_gates.status.fields import PlanStatus, StatusReport, TaskStatus

_BOLD, _DIM = "1", "2"
_STYLES = {"under way": "36", "built": "32", "stale": "33", "unreadable": "1;31", "finished": _DIM, "unknown": _DIM}
_BAR = 8
_PLAN_COLUMN = 1
_SHORTEST_NAME = 36  # before a name is cut shorter than this, the last columns go
_UNLIMITED = 1_000_000


class StatusText:
    def __init__(self, colour: bool, width: int | None) -> None:
        """`width` is the terminal's. A pipe has none, and gets whole lines and no bars."""
        self._colour = colour
        self._has_bars = width is not None
        self._width = width or _UNLIMITED

    def render(self, report: StatusReport, in_full: bool) -> str:
        if "unnamed_files" in report:
            parts = [list(self._branch(plan)) for plan in report["plans"]] or [[words.NO_PLAN]]
            if unnamed := report["unnamed_files"]:
                parts.append(list(self._paths(f"{words.UNNAMED} ({len(unnamed)})", unnamed)))
        elif in_full:
            parts = [list(self._in_full(plan)) for plan in report["plans"]]
        else:
            parts = [self._table(report["plans"]), self._wrapped(*words.closing_lines(report))]
        parts.append(self._wrapped(*report["notes"]))
        return "\n".join("".join(f"{line}\n" for line in part) for part in parts if part)

    def _paint(self, style: str | None, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style else text

    def _wrapped(self, *paragraphs: str) -> list[str]:
        return [
            line for each in paragraphs for line in textwrap.wrap(printable(each), self._width, break_on_hyphens=False)
        ]

    def _table(self, plans: list[PlanStatus]) -> list[str]:
        if not plans:
            return []
        rows = [[title.upper() for title in words.HEADER]]
        rows += ([printable(cell).expandtabs(1) for cell in words.cells(plan)] for plan in plans)
        widths = column_widths(rows)
        if self._has_bars and self._spare(widths) > _BAR:
            for row, plan in zip(rows[1:], plans, strict=True):
                row[2] = f"{_bar(plan)} {row[2]}" if row[2] else ""
            widths = column_widths(rows)
        whole_name = widths[_PLAN_COLUMN]
        while len(widths) > _PLAN_COLUMN + 1 and whole_name + self._spare(widths) < min(whole_name, _SHORTEST_NAME):
            widths.pop()
        widths[_PLAN_COLUMN] = max(whole_name + min(self._spare(widths), 0), 1)
        lines = []
        for row in rows:
            cells = [padded(cut_start(cell, width), width) for cell, width in zip(row, widths, strict=False)]
            lines.append(GAP.join([self._paint(_STYLES.get(row[0]), cells[0]), *cells[1:]]).rstrip())
        return [self._paint(_BOLD, lines[0]), *lines[1:]]

    def _spare(self, widths: Sequence[int]) -> int:
        return self._width - sum(widths) - len(GAP) * (len(widths) - 1)

    def _heading(self, plan: PlanStatus) -> Iterator[str]:
        state = words.state_name(plan)
        yield f"{self._paint(_BOLD, printable(plan['file']))}: {self._paint(_STYLES.get(state), state)}"
        yield from self._wrapped(words.about(plan))

    def _in_full(self, plan: PlanStatus) -> Iterator[str]:
        yield from self._heading(plan)
        if plan["tasks_total"]:
            bar = f" {_bar(plan)}" if self._has_bars else ""
            yield from ("", self._paint(_BOLD, f"Tasks ({plan['tasks_done']}/{plan['tasks_total']})") + bar)
            yield from map(self._task, plan["tasks"])
            yield from (f"  {line}" for line in words.unlisted_tasks(plan))
        if rows := list(map(words.file_cells, plan["files"])):
            yield from ("", self._paint(_BOLD, f"Files ({len(rows)})"))
            widths = column_widths(rows)
            for (role, outcome, path), file in zip(rows, plan["files"], strict=True):
                style = {True: _STYLES["built"], False: _STYLES["stale"], None: None}[file["evidence"]]
                yield GAP.join(
                    ["", padded(role, widths[0]), self._paint(style, padded(outcome, widths[1])), printable(path)]
                )
        if plan["next_step"]:
            yield from ("", *self._wrapped(f"Next: {plan['next_step']}"))

    def _branch(self, plan: PlanStatus) -> Iterator[str]:
        yield from self._heading(plan)
        if not (work := plan.get("branch")):
            return
        yield from self._wrapped(words.relation(work))
        if work["ticked"]:
            yield from ("", self._paint(_BOLD, f"Ticked ({len(work['ticked'])})"), *map(self._task, work["ticked"]))
        for title, paths in words.branch_lists(work):
            yield from ("", *self._paths(title, paths))

    def _task(self, task: TaskStatus) -> str:
        line = cut_end(f"  [{'x' if task['done'] else ' '}] {printable(task['text'])}", self._width)
        return self._paint(_DIM if task["done"] else None, line)

    def _paths(self, title: str, paths: list[str]) -> Iterator[str]:
        yield self._paint(_BOLD, title)
        yield from (f"  {printable(path)}" for path in paths)


def _bar(plan: PlanStatus) -> str:
    """It is empty only if no task is done, and full only if all are."""
    filled = max(_BAR * plan["tasks_done"] // plan["tasks_total"], min(plan["tasks_done"], 1))
    return "█" * filled + "░" * (_BAR - filled)

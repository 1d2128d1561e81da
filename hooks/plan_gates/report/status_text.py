"""The status report for a terminal."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence, Sized
from itertools import accumulate

from plan_gates.core.text import printable
from plan_gates.report import status_words as words
from plan_gates.status.fields import ForbiddenChange, PlanStatus, StatusReport, TaskStatus

_BOLD, _DIM = "1", "2"
_STYLES = {"under way": "36", "built": "32", "stale": "33", "unreadable": "1;31", "finished": _DIM, "unknown": _DIM}
_BAR = 8
_PLAN_COLUMN = 1
_SHORTEST_NAME = 36  # before a name is cut shorter than this, the last columns go
_UNLIMITED = 1_000_000
GAP = "  "


class StatusText:
    def __init__(self, colour: bool, width: int | None, whole_lists: bool) -> None:
        """`width` is the terminal's. A pipe has none, and gets whole lines and no bars."""
        self._colour = colour
        self._has_bars = width is not None
        self._width = width or _UNLIMITED
        self._most = _UNLIMITED if whole_lists else words.SHORT_LIST

    def render(self, report: StatusReport, in_full: bool) -> str:
        if "unnamed_files" in report:
            parts = [list(self._branch(plan)) for plan in report["plans"]] or [[words.NO_PLAN]]
            if forbidden := words.forbidden(report):
                parts.insert(0, list(self._forbidden(forbidden)))
            if unnamed := report["unnamed_files"]:
                parts.append([self._title(words.UNNAMED, unnamed), *_indented(unnamed)])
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

    def _heading(self, plan: PlanStatus) -> str:
        state = words.state_name(plan)
        return f"{self._paint(_BOLD, printable(plan['file']))}: {self._paint(_STYLES.get(state), state)}"

    def _in_full(self, plan: PlanStatus) -> Iterator[str]:
        yield self._heading(plan)
        yield from self._wrapped(words.about(plan))
        if plan["tasks_total"]:
            bar = f" {_bar(plan)}" if self._has_bars else ""
            yield from ("", self._paint(_BOLD, f"Tasks ({plan['tasks_done']}/{plan['tasks_total']})") + bar)
            yield from self._tasks(plan["tasks"])
            yield from (f"  {line}" for line in words.unlisted_tasks(plan))
        if rows := list(map(words.file_cells, plan["files"])):
            yield from ("", self._title("Files", rows))
            widths = column_widths(rows)
            for (role, outcome, path), file in zip(rows, plan["files"], strict=True):
                style = {True: _STYLES["built"], False: _STYLES["stale"], None: None}[file["evidence"]]
                yield GAP.join(
                    ["", padded(role, widths[0]), self._paint(style, padded(outcome, widths[1])), printable(path)]
                )
        if plan["next_step"]:
            yield from ("", *self._wrapped(f"Next: {plan['next_step']}"))

    def _forbidden(self, changes: list[ForbiddenChange]) -> Iterator[str]:
        yield self._title(words.FORBIDDEN, changes)
        for each in changes:
            yield f"  {printable(each['path'])}"
            yield cut_end(printable(f"    {each['file']}:{each['line']}: {each['text']}"), self._width)

    def _branch(self, plan: PlanStatus) -> Iterator[str]:
        yield self._heading(plan)
        if not (work := plan.get("branch")):
            yield from self._wrapped(words.about(plan))
            return
        yield from self._wrapped(words.relation(plan, work))
        for title, paths in words.gaps(work):
            yield from ("", self._title(title, paths), *_indented(paths))
        # These two lists mostly repeat the diff, so they must not bury the gaps.
        if ticked := work["ticked"]:
            yield from ("", self._title(words.TICKED, ticked), *self._tasks(ticked[: self._most]), *self._more(ticked))
        if named := work["changed"]:
            yield from ("", self._title(words.NAMED, named), *_indented(named[: self._most]), *self._more(named))

    def _title(self, title: str, items: Sized) -> str:
        return self._paint(_BOLD, f"{title} ({len(items)})")

    def _more(self, items: Sized) -> list[str]:
        return [f"  and {len(items) - self._most} more; --all shows them"] if len(items) > self._most else []

    def _tasks(self, tasks: list[TaskStatus]) -> Iterator[str]:
        for heading, group in words.under_headings(tasks):
            if heading:
                yield cut_end(f"  {printable(heading)}", self._width)
            indent = "    " if heading else "  "
            for task in group:
                line = f"{indent}[{'x' if task['done'] else ' '}] {printable(task['text'])}"
                yield self._paint(_DIM if task["done"] else None, cut_end(line, self._width))


def _indented(paths: list[str]) -> list[str]:
    return [f"  {printable(path)}" for path in paths]


def _bar(plan: PlanStatus) -> str:
    """It is empty only if no task is done, and full only if all are."""
    filled = max(_BAR * plan["tasks_done"] // plan["tasks_total"], min(plan["tasks_done"], 1))
    return "█" * filled + "░" * (_BAR - filled)


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def cut_end(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return text[: sum(used < width for used in accumulate(map(_cells, text)))] + "…"


def cut_start(text: str, width: int) -> str:
    """A path's end tells most."""
    return cut_end(text[::-1], width)[::-1]


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width_of, column)) for column in zip(*rows, strict=True)]


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))

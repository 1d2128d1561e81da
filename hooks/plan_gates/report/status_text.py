"""The status report for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence, Sized

from plan_gates.core.text import printable
from plan_gates.report import status_words as words
from plan_gates.report.columns import column_widths, cut_end, cut_start, padded
from plan_gates.status.fields import FileStatus, ForbiddenChange, PlanStatus, StatusReport, TaskStatus

# These are a terminal's codes for styles.
_BOLD, _DIM, _CYAN, _GREEN, _YELLOW, _BOLD_RED = "1", "2", "36", "32", "33", "1;31"
_STYLE_OF_STATE = {
    "under way": _CYAN,
    "built": _GREEN,
    "stale": _YELLOW,
    "unreadable": _BOLD_RED,
    "finished": _DIM,
    "unknown": _DIM,
}
_STYLE_OF_EVIDENCE = {True: _GREEN, False: _YELLOW, None: None}
_STATE_COLUMN, _PLAN_COLUMN, _TASKS_COLUMN = 0, 1, 2  # places in `words.HEADER`
_BAR_WIDTH = 8
_SHORTEST_NAME = 36  # The last columns are dropped before a plan's name is cut shorter than this.
_UNLIMITED = 1_000_000
_GAP = "  "


class StatusText:
    def __init__(self, colour: bool, width: int | None, whole_lists: bool) -> None:
        """`width` is the terminal's. A pipe has none, and gets whole lines and no bars."""
        self._colour = colour
        self._has_bars = width is not None
        self._width = width or _UNLIMITED
        self._longest_list = _UNLIMITED if whole_lists else words.SHORT_LIST

    def render(self, report: StatusReport, in_full: bool) -> str:
        """Return the report as sections of lines, with a blank line between two sections."""
        is_of_a_branch = "unnamed_files" in report
        if is_of_a_branch:
            sections = self._branch_sections(report)
        elif in_full:
            sections = [list(self._in_full(plan)) for plan in report["plans"]]
        else:
            sections = [self._table(report["plans"]), self._wrapped(*words.closing_lines(report))]
        sections.append(self._wrapped(*report["notes"]))
        texts = ["\n".join(lines) + "\n" for lines in sections if lines]
        return "\n".join(texts)

    def _branch_sections(self, report: StatusReport) -> list[list[str]]:
        sections = []
        if forbidden := words.forbidden(report):
            sections.append(list(self._forbidden(forbidden)))
        for plan in report["plans"]:
            sections.append(list(self._branch(plan)))
        if not report["plans"]:
            sections.append([words.NO_PLAN])
        if unnamed := report["unnamed_files"]:
            sections.append([self._title(words.UNNAMED, unnamed), *_indented(unnamed)])
        return sections

    def _paint(self, style: str | None, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style else text

    def _wrapped(self, *paragraphs: str) -> list[str]:
        lines = []
        for paragraph in paragraphs:
            lines += textwrap.wrap(printable(paragraph), self._width, break_on_hyphens=False)
        return lines

    def _table(self, plans: list[PlanStatus]) -> list[str]:
        """Return a header and a row for each plan. The tasks get bars if the terminal has room for them."""
        if not plans:
            return []
        header = [title.upper() for title in words.HEADER]
        rows = [_printable_cells(plan) for plan in plans]
        if self._has_bars and self._spare(column_widths([header, *rows])) > _BAR_WIDTH:
            for row, plan in zip(rows, plans, strict=True):
                if row[_TASKS_COLUMN]:
                    row[_TASKS_COLUMN] = f"{_bar(plan)} {row[_TASKS_COLUMN]}"
        widths = self._fitted(column_widths([header, *rows]))
        lines = [self._row(row, widths) for row in rows]
        return [self._paint(_BOLD, self._row(header, widths)), *lines]

    def _fitted(self, widths: list[int]) -> list[int]:
        """Return widths that fit the terminal. The last columns are dropped only if cut names would be too short."""
        widths = list(widths)
        whole_name = widths[_PLAN_COLUMN]
        shortest_name = min(whole_name, _SHORTEST_NAME)
        while True:
            room_for_name = whole_name + self._spare(widths)
            can_drop_a_column = len(widths) > _PLAN_COLUMN + 1
            if room_for_name >= shortest_name or not can_drop_a_column:
                break
            widths.pop()
        if room_for_name < whole_name:
            widths[_PLAN_COLUMN] = max(room_for_name, 1)
        return widths

    def _row(self, row: list[str], widths: list[int]) -> str:
        """Return one line of the table. A cell that has no width is left out."""
        cells = [padded(cut_start(cell, width), width) for cell, width in zip(row, widths, strict=False)]
        style = _STYLE_OF_STATE.get(row[_STATE_COLUMN])
        cells[_STATE_COLUMN] = self._paint(style, cells[_STATE_COLUMN])
        return _GAP.join(cells).rstrip()

    def _spare(self, widths: Sequence[int]) -> int:
        """Return how much of the terminal's width these columns leave free. It is negative if they are too wide."""
        return self._width - sum(widths) - len(_GAP) * (len(widths) - 1)

    def _heading(self, plan: PlanStatus) -> str:
        state = words.state_name(plan)
        return f"{self._paint(_BOLD, printable(plan['file']))}: {self._paint(_STYLE_OF_STATE.get(state), state)}"

    def _in_full(self, plan: PlanStatus) -> Iterator[str]:
        yield self._heading(plan)
        yield from self._wrapped(words.about(plan))
        if plan["tasks_total"]:
            title = self._paint(_BOLD, f"Tasks ({plan['tasks_done']}/{plan['tasks_total']})")
            if self._has_bars:
                title += f" {_bar(plan)}"
            yield ""
            yield title
            yield from self._tasks(plan["tasks"])
            yield from (f"  {line}" for line in words.unlisted_tasks(plan))
        if plan["files"]:
            yield ""
            yield self._title("Files", plan["files"])
            yield from self._files(plan["files"])
        if plan["next_step"]:
            yield ""
            yield from self._wrapped(f"Next: {plan['next_step']}")

    def _files(self, files: list[FileStatus]) -> Iterator[str]:
        rows = [words.file_cells(file) for file in files]
        role_width, outcome_width, _ = column_widths(rows)
        for file, (role, outcome, path) in zip(files, rows, strict=True):
            painted_outcome = self._paint(_STYLE_OF_EVIDENCE[file["evidence"]], padded(outcome, outcome_width))
            yield _GAP + _GAP.join([padded(role, role_width), painted_outcome, printable(path)])

    def _forbidden(self, changes: list[ForbiddenChange]) -> Iterator[str]:
        yield self._title(words.FORBIDDEN, changes)
        for each in changes:
            yield f"  {printable(each['path'])}"
            yield cut_end(printable(f"    {each['file']}:{each['line']}: {each['text']}"), self._width)

    def _branch(self, plan: PlanStatus) -> Iterator[str]:
        """Yield the lines that tell what the branch does about one plan."""
        yield self._heading(plan)
        if not (work := plan.get("branch")):
            yield from self._wrapped(words.about(plan))
            return
        yield from self._wrapped(words.relation(plan, work))
        for title, paths in words.gaps(work):
            yield ""
            yield self._title(title, paths)
            yield from _indented(paths)
        # These two lists mostly repeat the diff. They are cut short, so that they do not bury the lists above.
        if ticked := work["ticked"]:
            yield ""
            yield self._title(words.TICKED, ticked)
            yield from self._tasks(ticked[: self._longest_list])
            yield from self._more(ticked)
        if named := work["changed"]:
            yield ""
            yield self._title(words.NAMED, named)
            yield from _indented(named[: self._longest_list])
            yield from self._more(named)

    def _title(self, title: str, items: Sized) -> str:
        return self._paint(_BOLD, f"{title} ({len(items)})")

    def _more(self, items: Sized) -> Iterator[str]:
        """Yield a line that counts the items which were cut from a list, if any were."""
        left_out = len(items) - self._longest_list
        if left_out > 0:
            yield f"  and {left_out} more; --all shows them"

    def _tasks(self, tasks: list[TaskStatus]) -> Iterator[str]:
        for heading, group in words.under_headings(tasks):
            if heading:
                yield cut_end(f"  {printable(heading)}", self._width)
            indent = "    " if heading else "  "
            for task in group:
                line = f"{indent}{words.box(task)} {printable(task['text'])}"
                yield self._paint(_DIM if task["done"] else None, cut_end(line, self._width))


def _indented(paths: list[str]) -> list[str]:
    return [f"  {printable(path)}" for path in paths]


def _printable_cells(plan: PlanStatus) -> list[str]:
    return [printable(cell).expandtabs(1) for cell in words.cells(plan)]


def _bar(plan: PlanStatus) -> str:
    """Return a bar of the plan's progress. The bar is empty only if no task is done, and full only if all are."""
    filled = _BAR_WIDTH * plan["tasks_done"] // plan["tasks_total"]
    if plan["tasks_done"]:
        filled = max(filled, 1)
    return "█" * filled + "░" * (_BAR_WIDTH - filled)

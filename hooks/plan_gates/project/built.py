"""Decides whether a plan is built: its main work is in the code, though the plan does not say that it is finished.

The rules form a table, at the end of this file, whose first row that applies decides. While its author keeps a plan up,
its status and its ticks are believed. Once the plan is *idle*, which means unedited for weeks, the code tells more.

Each row asks a question of the plan's `Work`. Take a plan that says "Create `a.py` with `total_price`" and
"Modify `b.py`", where a.py now exists and has that function, while b.py is unchanged:

    work.new_files       {"a.py": True}                  Was each file to create made?
    work.evidence        {"a.py": True, "b.py": False}   Was each file made, or edited soon after the plan?
    work.name_arrivals   [True]                          Is each name that the plan brings, `total_price`, in the code?
    work.past                                            git's history, or None if that is not at hand

New files show more than edits do. So with two new files or more, or with no history, `evidence` has only the new ones.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from plan_gates.core.locations import is_markdown, is_test
from plan_gates.plan.task import TaskState
from plan_gates.project.work import WRITING_ROLES, Work

# The shares from which a row applies. docs/status.md gives them to users.
_HALF_TICKED = 1 / 2
_NEARLY_ALL_TICKED = 4 / 5
_HALF_MADE = 1 / 2
_MOST = 2 / 3

# A share of very few things shows little, so the rows also ask for a least number.
_FEWEST_TICKS = 2
_FEWEST_FILES = 2
_FEWEST_UNMADE_FILES = 2
_FEWEST_LATE_FILES = 2
_FEWEST_ARRIVED_NAMES = 3
_FEWEST_ABSENT_NAMES = 2  # A lone name in a code span is often an example, or one that the work spelt otherwise.


def _are_most_true(answers: Collection[bool], at_least: int) -> bool:
    """Whether most of the answers are true, and no fewer than `at_least` of them."""
    count = sum(answers)
    return count >= at_least and count / len(answers) >= _MOST


# Questions about the status and the ticks


def _is_actively_in_progress(work: Work) -> bool:
    return work.plan.is_in_progress and not work.is_idle


def _is_actively_open(work: Work) -> bool:
    return work.plan.status is TaskState.OPEN and not work.is_idle


def _has_ticked_its_coding_steps(work: Work) -> bool:
    """Whether half the steps are ticked, and the rest only test, check or ship the work."""
    is_half_ticked = work.ticks >= _FEWEST_TICKS and work.ticks >= work.step_count * _HALF_TICKED
    return is_half_ticked and not work.has_coding_steps_left


def _has_ticks_but_no_new_code(work: Work) -> bool:
    """Whether the coding steps look done, yet no new file of code was made.

    The ticks then mislead: a step that is written as prose has no checkbox, and so never looks open.
    """
    if not _has_ticked_its_coding_steps(work):
        return False
    code_files = [path for path in work.new_files if not is_test(path)]
    return len(code_files) >= _FEWEST_UNMADE_FILES and not any(work.new_files[path] for path in code_files)


def _was_finished_after_its_last_edit(work: Work) -> bool:
    """Whether new files went on arriving after the author left the plan, until all its files were written."""
    if work.past is None:
        return False
    late_files = [path for path in work.new_files if work.past.was_added_after_last_edit(path)]
    if len(late_files) < _FEWEST_LATE_FILES:
        return False
    is_every_new_file_made = all(work.new_files.values())
    return is_every_new_file_made and all(map(work.past.shows_work, _files_to_edit(work)))


def _files_to_edit(work: Work) -> Iterator[str]:
    """Yield the files that the plan is to write, other than the new ones."""
    for file in work.files:
        if file.role in WRITING_ROLES and not work.is_new(file):
            yield file.path


def _has_an_open_step_with_an_unwritten_file(work: Work) -> bool:
    """Whether an unticked step, such as "[ ] Create `a.py`", names a file that the evidence shows unwritten."""
    paths = (path for path in work.files_of_coding_steps_left() if path in work.evidence)
    return any(not work.evidence[path] for path in paths)


def _is_nearly_all_ticked(work: Work) -> bool:
    """Whether four fifths of the tasks are ticked. This is asked only of a plan with a tick, and so with a task."""
    return work.ticks / len(work.tasks) >= _NEARLY_ALL_TICKED


# Questions about the code


def _has_made_most_new_files(work: Work) -> bool:
    """Whether the evidence is new files alone, and most were made: "Create a.py, b.py and c.py", with two there."""
    return work.is_judged_by_new_files and _are_most_true(work.new_files.values(), at_least=_FEWEST_FILES)


def _has_made_under_half_its_new_files(work: Work) -> bool:
    made = sum(work.new_files.values())
    return made < len(work.new_files) * _HALF_MADE


def _came_with_its_work(work: Work) -> bool:
    """Whether the commit that added the plan also changed most of the plan's files."""
    if work.past is None:
        return False
    if work.evidence:
        paths = list(work.evidence)
        is_surely_code = not any(map(is_markdown, paths))
    else:  # The plan names no file to write, so any existing file that it names may be its work.
        paths = [file.path for file in work.files if work.holds(file.path)]
        is_surely_code = False
    changed = [work.past.changed_with_the_plan(path) for path in paths]
    # One file is enough only if it is code, since a commit that adds a plan often just lists it in a README too.
    fewest = 1 if is_surely_code else _FEWEST_FILES
    return _are_most_true(changed, at_least=fewest)


def _has_most_new_names(work: Work) -> bool:
    return _are_most_true(work.name_arrivals, at_least=_FEWEST_ARRIVED_NAMES)


def _new_names_in_words(work: Work) -> str:
    return f"{sum(work.name_arrivals)} of its {len(work.name_arrivals)} new names are in the code"


def _only_edits_and_lacks_its_names(work: Work) -> bool:
    """Whether the plan has no new file, and none of its new names has arrived. Any edits were then other work."""
    if work.new_files:
        return False
    return work.lacks_every_new_name and len(work.name_arrivals) >= _FEWEST_ABSENT_NAMES


def _has_written_most_files(work: Work) -> bool:
    """Whether most files were made or edited: "Modify a.py, b.py and c.py", with two edited soon after the plan."""
    return _are_most_true(work.evidence.values(), at_least=_FEWEST_FILES)


def _is_idle_with_its_one_file_made(work: Work) -> bool:
    """Whether the evidence of an idle plan is a single file, which is new and was made."""
    if not work.new_files or not work.is_idle:
        return False
    return len(work.evidence) == 1 and all(work.new_files.values())


# The table


class Row(NamedTuple):
    """One case of the table, with its answer to whether the plan is built."""

    name: str
    applies: Callable[[Work], bool]
    is_built: bool
    in_words: Callable[[Work], str] | None = None  # words the reason for users; without it, they are shown the name


_IN_PROGRESS = Row("its status says that it is in progress", _is_actively_in_progress, is_built=False)
_BY_TICKS = (
    Row("its status says that it is open", _is_actively_open, is_built=False),
    Row("it is ticked, but made none of its new files", _has_ticks_but_no_new_code, is_built=False),
    Row("no step that writes code is left", _has_ticked_its_coding_steps, is_built=True),
    Row("its ticks stopped, but all its files were written", _was_finished_after_its_last_edit, is_built=True),
    Row("its author may still be ticking it", lambda work: not work.is_idle, is_built=False),
    # Only an idle plan gets this far.
    Row("an open step's file was never written", _has_an_open_step_with_an_unwritten_file, is_built=False),
    Row("it has lain nearly finished for weeks", _is_nearly_all_ticked, is_built=True),
)
_BY_CODE = (
    Row("most of its new files were made", _has_made_most_new_files, is_built=True, in_words=Work.evidence_in_words),
    Row("only history could tell more", lambda work: work.past is None, is_built=False),
    Row("under half of its new files were made", _has_made_under_half_its_new_files, is_built=False),
    # Edits come last, since other work may have made them.
    Row("it was committed along with its work", _came_with_its_work, is_built=True),
    Row("most of its new names are in the code", _has_most_new_names, is_built=True, in_words=_new_names_in_words),
    Row("none of its new names is in the code", _only_edits_and_lacks_its_names, is_built=False),
    Row("most of its files were written", _has_written_most_files, is_built=True, in_words=Work.evidence_in_words),
    Row("its one file was made", _is_idle_with_its_one_file_made, is_built=True, in_words=Work.evidence_in_words),
)
# The two whole tables
_FOR_A_PLAN_WITH_TICKS = (_IN_PROGRESS, *_BY_TICKS, *_BY_CODE)
_FOR_A_PLAN_WITHOUT_TICKS = (_IN_PROGRESS, *_BY_CODE)


def why_built(work: Work) -> str | None:
    """Return the reason why the plan counts as built, or None if it is not built."""
    table = _FOR_A_PLAN_WITH_TICKS if work.ticks else _FOR_A_PLAN_WITHOUT_TICKS
    row = next((row for row in table if row.applies(work)), None)
    if row is None or not row.is_built:
        return None
    if row.in_words:
        return row.in_words(work)
    return row.name

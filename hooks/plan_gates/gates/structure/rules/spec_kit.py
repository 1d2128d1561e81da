"""Checks a Spec Kit feature: its spec.md, plan.md and tasks.md.

In the task `- [ ] T002 [P] [US1] Save the cart`, `[P]` allows it to run in parallel, and `[US1]` names its user story.
"""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.problems import listed, problem_at
from plan_gates.gates.structure.rules.duplicates import requirement_duplicate, task_id_duplicate
from plan_gates.gates.structure.rules.gsd import TASK_DEPENDENCY_UNKNOWN
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions import spec_kit
from plan_gates.plan.conventions.spec_kit_blanks import first_placeholder, open_clarifications
from plan_gates.plan.conventions.spec_kit_dependencies import unknown_dependencies
from plan_gates.plan.outline import Label, Outline
from plan_gates.plan.task import TaskState

_SPEC, _TASKS = "specs/001-cart/spec.md", "specs/001-cart/tasks.md"
# A task that starts with one of these verbs writes no file.
_ONLY_READS = frozenset({"run", "verify", "review", "read", "check", "confirm", "audit"})
_GROUNDWORK = 0  # US0 marks a task that serves no one story


class _TaskList(NamedTuple):
    outline: Outline
    tasks: list[spec_kit.FeatureTask]
    stories: set[int]  # those of spec.md


_ONE_TASK = {_TASKS: "- [ ] T001 Expire idle carts\n"}
CLARIFICATION_OPEN = Rule(
    "clarification_open",
    Severity.MEDIUM,
    "A Spec Kit feature has tasks, and still has a question marked NEEDS CLARIFICATION.",
    "Whoever does the tasks will have to guess the answer.",
    failing=Example({_SPEC: "A cart expires after [NEEDS CLARIFICATION: how long?]\n", **_ONE_TASK}),
    passing=Example({_SPEC: "A cart expires after a week.\n", **_ONE_TASK}),
)


def clarification_open(outline: Outline) -> Iterator[Problem]:
    for label in open_clarifications(outline):
        message = f"The feature has tasks, but this is still open: {label.text}"
        yield problem_at(
            CLARIFICATION_OPEN,
            label,
            message,
            "Put the answer in place of the marker, and check that the tasks still fit.",
        )


TEMPLATE_PLACEHOLDER = Rule(
    "template_placeholder",
    Severity.WARN,
    "A Spec Kit file still has text from its template.",
    "That part was never filled in, and an agent may take the sample for a decision.",
    failing=Example({_SPEC: "# [FEATURE NAME]\n"}),
    passing=Example({_SPEC: "# Cart expiry\n"}),
)


def template_placeholder(outline: Outline) -> Iterator[Problem]:
    if label := first_placeholder(outline):
        fix = "Fill it in or delete it. Only the first in a file is reported, so look for others."
        yield problem_at(TEMPLATE_PLACEHOLDER, label, f"`{label.text}` is left from the template.", fix)


_STORY = {_SPEC: "### User Story 1 - Keep a cart\n"}
STORY_UNKNOWN = Rule(
    "story_unknown",
    Severity.WARN,
    "A Spec Kit task is labelled with a story that the spec does not have.",
    "The story was dropped or renumbered, or the task builds something that nobody asked for.",
    failing=Example({_TASKS: "- [ ] T001 [US2] Save the cart\n", **_STORY}),
    passing=Example({_TASKS: "- [ ] T001 [US1] Save the cart\n", **_STORY}),
)


def story_unknown(task_list: _TaskList) -> Iterator[Problem]:
    if not task_list.stories:
        return
    choices = listed([f"US{number}" for number in sorted(task_list.stories)])
    fix = f"Add the story, or use one of {choices}."
    known = {_GROUNDWORK, *task_list.stories}
    reported: set[int] = set()
    for task in task_list.tasks:
        for story in task.stories:
            number = int(story.text.removeprefix("US"))
            if number not in known and number not in reported:
                reported.add(number)
                message = f"spec.md has no story {number}, which `[{story.text}]` names."
                yield problem_at(STORY_UNKNOWN, story, message, fix)


_FIRST = "- [ ] T001 [P] Add totals to src/cart.py\n"
PARALLEL_SAME_FILE = Rule(
    "parallel_same_file",
    Severity.WARN,
    "Two Spec Kit tasks that may run together work on one file.",
    "Two agents that edit it at once overwrite each other.",
    failing=Example({_TASKS: f"{_FIRST}- [ ] T002 [P] Add expiry to src/cart.py\n"}),
    passing=Example({_TASKS: f"{_FIRST}- [ ] T002 Add expiry to src/cart.py\n"}),
)


def parallel_same_file(task_list: _TaskList) -> Iterator[Problem]:
    groups = [group for group in _parallel_groups(task_list.tasks) if len(group) > 1]
    if not groups:
        return
    files_by_task = spec_kit.files_named(task_list.outline, task_list.tasks)
    for group in groups:
        writers: dict[str, list[Label]] = {}
        for task in group:
            files = files_by_task[task.id]
            if len(files) == 1:  # Of several files, it is not known which the task writes.
                (path,) = files
                writers.setdefault(path, []).append(task.id)
        for path, ids in writers.items():
            if len(ids) > 1:
                message = f"{listed([each.text for each in ids])} are marked [P], and each works on `{path}`."
                fix = "Drop [P] from all but one, or give each a file of its own."
                yield problem_at(PARALLEL_SAME_FILE, ids[1], message, fix, identity=path)


def _parallel_groups(tasks: list[spec_kit.FeatureTask]) -> list[list[spec_kit.FeatureTask]]:
    """Return the groups of open tasks that may write at the same time. A heading or a serial task ends a group."""
    groups: list[list[spec_kit.FeatureTask]] = [[]]
    heading = None
    for feature_task in tasks:
        checkbox = feature_task.task  # the list item, without what Spec Kit adds to it
        if not feature_task.is_parallel or checkbox.block.heading is not heading:
            groups.append([])
        heading = checkbox.block.heading
        will_write = checkbox.state is not TaskState.DONE and feature_task.verb not in _ONLY_READS
        if feature_task.is_parallel and will_write:
            groups[-1].append(feature_task)
    return groups


def dependency_unknown(task_list: _TaskList) -> Iterator[Problem]:
    for label in unknown_dependencies(task_list.outline, task_list.tasks):
        message = f"A task depends on `{label.text}`, but this file has no such task."
        yield problem_at(TASK_DEPENDENCY_UNKNOWN, label, message, "Correct the id, or drop the dependency.")


RULES = (CLARIFICATION_OPEN, TEMPLATE_PLACEHOLDER, STORY_UNKNOWN, PARALLEL_SAME_FILE)


def check_unit(unit: Unit) -> Iterator[Problem]:
    spec, plan, tasks = (unit.read(unit.file(stem), Outline) for stem in ("spec", "plan", "tasks"))
    for outline in filter(None, (spec, plan, tasks)):
        yield from template_placeholder(outline)
        if unit.file("tasks"):  # The file counts even if it could not be read, which leaves `tasks` None.
            yield from clarification_open(outline)
    if spec:
        yield from requirement_duplicate(spec_kit.definitions(spec))
    if tasks:
        stories = spec_kit.story_numbers(spec) if spec else set()
        task_list = _TaskList(tasks, list(spec_kit.feature_tasks(tasks)), stories)
        yield from task_id_duplicate(spec_kit.task_ids(task_list.tasks))
        yield from story_unknown(task_list)
        yield from dependency_unknown(task_list)
        yield from parallel_same_file(task_list)

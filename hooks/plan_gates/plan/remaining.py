"""What a plan has yet to put into the code: its open steps, and its names.

Of these open tasks, only the first *builds*, which means that it has code to write:

    - [ ] Add retries to `client.py`
    - [ ] Run the tests                  *wraps up*: it only tests, documents, checks or ships the work
    ## Success criteria
    - [ ] A failed call is retried       a *criterion*: it describes the result

A task's *opening* is its first few words, in lower case.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.locations import is_markdown, is_test
from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import NEW, Cue
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import WORDS

_LEADING_WORDS = 3  # "Run the tests" wraps up, and "Add a cache with tests" does not
_LONGEST_HEADING = 200
_BEFORE_THE_WORDS = r"^[\W\d_]+"  # matches the start of "4.2 Exit criteria" and of "✅ **Exit criteria**"
_TAG_OR_NUMBER = r"\[[^\]]*\]|\(p\)|\bstep \d+|\bt?\d[\w.*]*"  # matches "[us1]", "(p)", "step 2", "t012" and "4.2"
_AND_BEFORE_ANY_PATH = rf"[^{THING}]* and "  # matches the start of "implement retries and test them in x"
_IDENTIFIER = r"[A-Za-z_]\w+"
_JOINT_IN_A_NAME = "[A-Za-z]_[A-Za-z]|[a-z][A-Z]"  # matches within `fetch_all` and `fetchAll`


class _Files(NamedTuple):
    """The paths of the files in one task."""

    named: list[str]  # all of them
    written: list[str]  # those that the task creates or changes


def steps_that_build(plan: Plan) -> Iterator[Task]:
    """Yield the open tasks that still have code to write.

    Left out are criteria, and tasks that only group others, are put off, or test, check or ship the work.
    """
    criteria = {task.block for task in open_criteria(plan)}
    with_subtasks = {task.block.parent for task in plan.tasks}
    with_a_done_subtask = {task.block.parent for task in plan.tasks if task.state is TaskState.DONE}
    for task in plan.tasks:
        if task.state is not TaskState.OPEN or task.block in criteria:
            continue
        if task.block in with_a_done_subtask:  # The subtasks track this work.
            continue
        only_groups_subtasks = task.block in with_subtasks and not _makes_something(_opening(plan, task))
        if only_groups_subtasks:  # "Caching" above its subtasks, as against "Add a cache"
            continue
        if _is_a_legend(plan, task) or plan.is_put_off(task.block) or _wraps_up(plan, task):
            continue
        yield task


def _is_a_legend(plan: Plan, task: Task) -> bool:
    """Return whether the item only explains Spec Kit's mark, as "[P] tasks can run in parallel" does."""
    return not task.id and plan.source.text.startswith("[P]", task.block.start)


def open_criteria(plan: Plan) -> list[Task]:
    """Return the open boxes under a heading such as "Success criteria", which describe the result and are no steps.

    A plan with no other steps tracks its work by its criteria, so there they are steps, and none is returned.
    The boxes of a checklist, such as "Prerequisites", do not count as other steps.
    """
    criteria = []
    others = []
    for task in plan.tasks:
        if _is_under(plan, task.block, "criteria"):
            criteria.append(task)
        else:
            others.append(task)
    has_other_steps = any(not _is_under(plan, task.block, "checklists") for task in others)
    if not has_other_steps:
        return []
    return [task for task in criteria if task.state is TaskState.OPEN]


def _is_under(plan: Plan, block: Block, group: str) -> bool:
    """Return whether a heading above the block, at any level, opens with a phrase of the named group of wording."""
    heading = block.heading
    while heading and heading.level > 1:  # The title names the work, whatever its words.
        label = re.sub(_BEFORE_THE_WORDS, "", plan.document.text_of(heading)[:_LONGEST_HEADING].lower())
        phrase = plan.wording.phrases[group].found_in(label)
        if phrase and label.startswith(phrase):
            return True
        heading = heading.heading
    return False


def _wraps_up(plan: Plan, task: Task) -> bool:
    """Return whether the task only tests, documents, checks or ships the work."""
    opening = _opening(plan, task)
    files = _files_of(plan, task)
    if _opens_as_wrap_up(plan, opening):  # "Run the tests", unless the task goes on to write code
        return _are_only_tests_and_docs(files.written)
    if opening.startswith("implement "):
        return _implements_only_tests(plan, task, files)
    if files.written:  # "Describe the flag in README.md"
        return _are_only_tests_and_docs(files.written)
    return _are_all_tests(files.named)  # "Retries: `test_client.py`"


def _files_of(plan: Plan, task: Task) -> _Files:
    claims = [claim for claim in plan.claims_of(task) if claim.shape.is_file]
    return _Files(
        named=[claim.shape.path for claim in claims],
        written=[claim.shape.path for claim in claims if _writes(plan.cue_of(claim))],
    )


def _implements_only_tests(plan: Plan, task: Task, files: _Files) -> bool:
    """Return whether a task that opens with "implement" works on tests alone.

    Documents are no wrap-up here: in "Implement the skill in skill.md", the document is the product.
    """
    if _has_two_parts(plan, task):
        return False
    return _are_all_tests(files.written or files.named)


def _has_two_parts(plan: Plan, task: Task) -> bool:
    """Return whether the task is like "implement retries and test them in x", where x is only the second part's."""
    return bool(re.match(_AND_BEFORE_ANY_PATH, plan.sentences.start_of(task.block)))


def _are_only_tests_and_docs(paths: list[str]) -> bool:
    """Return whether no path is other than a test's or a document's. This holds for an empty list too."""
    return all(is_test(path) or is_markdown(path) for path in paths)


def _are_all_tests(paths: list[str]) -> bool:
    """Return whether there are paths, and each is a test's."""
    return bool(paths) and all(is_test(path) for path in paths)


def _opens_as_wrap_up(plan: Plan, opening: str) -> bool:
    """Return whether the opening is like "run the linter" or "add tests"."""
    phrases = plan.wording.phrases["wrap_up"]  # such as "run" and "push"
    if _makes_something(opening):
        # "Add push alerts" is new work, so after such a verb only phrases like "tests" and "docs" wrap up.
        phrases = plan.wording.phrases["wrap_up_after_add"]
    return bool(phrases.found_in(opening))


def _writes(cue: Cue) -> bool:
    return cue.action in NEW or changes_the_file(cue)


def _makes_something(opening: str) -> bool:
    """Return whether the first word is a verb such as "add" or "implement"."""
    return opening.partition(" ")[0] in WORDS["starts_making_task"]


def _opening(plan: Plan, task: Task) -> str:
    """Return the task's first words, less tags and articles: "add retry tests" for "T012 [P] Add the retry tests"."""
    untagged = re.sub(_TAG_OR_NUMBER, " ", plan.sentences.start_of(task.block))
    words = [word for word in re.findall(r"[\w-]+", untagged) if word not in WORDS["articles"]]
    return " ".join(words[:_LEADING_WORDS])


def code_names(plan: Plan) -> set[str]:
    """Return the names that the plan's code defines or its code spans hold, where they cannot be plain words."""
    names = set(plan.defined_names)
    for block in plan.document.blocks:
        for span in block.spans:
            text = plan.source.text[span.start : span.end]
            if span.kind == "code" and "/" not in text:  # With a slash, the span holds a path.
                names.update(re.findall(_IDENTIFIER, text, re.ASCII))
    return {name for name in names if re.search(_JOINT_IN_A_NAME, name)}

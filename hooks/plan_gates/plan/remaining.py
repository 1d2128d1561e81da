"""What a plan has yet to put into the code: its open steps, and its names."""

import re
from collections.abc import Iterator

from plan_gates.core.locations import is_markdown, is_test
from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import NEW
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import WORDS

_LEADING_WORDS = 3  # "Run the tests" wraps up, and "Add a cache with tests" does not
_LONGEST_HEADING = 200
_BEFORE_THE_WORDS = r"^[\W\d_]+"  # matches the start of "4.2 Exit criteria" and of "✅ **Exit criteria**"


def steps_that_build(plan: Plan) -> Iterator[Task]:
    """Yield the open tasks that still have code to write.

    Left out are criteria, and tasks that only group others, are put off, or test, check or ship the work.
    """
    criteria = {task.block for task in open_criteria(plan)}
    groups = {task.block.parent for task in plan.tasks}
    begun = {task.block.parent for task in plan.tasks if task.state is TaskState.DONE}
    for task in plan.tasks:
        only_groups = task.block in begun or (task.block in groups and not _makes_something(_opening(plan, task)))
        is_open = task.state is TaskState.OPEN and not only_groups and task.block not in criteria
        is_a_legend = not task.id and plan.source.text.startswith("[P]", task.block.start)  # Spec Kit explains its mark
        if is_open and not is_a_legend and not plan.is_put_off(task.block) and not _wraps_up(plan, task):
            yield task


def open_criteria(plan: Plan) -> list[Task]:
    """Return the open boxes under a heading such as "Success criteria", which describe the result and are no steps.

    A plan whose only boxes are criteria tracks its work by them, so there they are steps, and none is returned.
    """
    is_criterion = {task: _is_under(plan, task.block, "criteria") for task in plan.tasks}
    others = (task for task in plan.tasks if not is_criterion[task])
    has_own_steps = any(not _is_under(plan, task.block, "checklists") for task in others)
    if not has_own_steps:
        return []
    return [task for task in plan.tasks if is_criterion[task] and task.state is TaskState.OPEN]


def _is_under(plan: Plan, block: Block, group: str) -> bool:
    """Return whether the heading of the block's section, or of the section around that, opens with such a phrase."""
    heading = block.heading
    while heading and heading.level > 1:  # The title names the work, whatever its words.
        label = re.sub(_BEFORE_THE_WORDS, "", plan.document.text_of(heading)[:_LONGEST_HEADING].lower())
        phrase = plan.wording.phrases[group].found_in(label)
        if phrase and label.startswith(phrase):
            return True
        heading = heading.heading
    return False


def _wraps_up(plan: Plan, task: Task) -> bool:
    opening = _opening(plan, task)
    says_so = bool(plan.wording.phrases["by_products" if _makes_something(opening) else "wrap_up"].found_in(opening))
    implements = opening.startswith("implement ") and not says_so  # It does more than update a document.
    cues = [(claim.shape.path, plan.cue_of(claim)) for claim in plan.claims_of(task) if claim.shape.is_file]
    if implements and re.match(rf"[^{THING}]* and ", plan.sentences.start_of(task.block)):  # and then tests it
        return False
    if written := [path for path, cue in cues if cue.action in NEW or changes_the_file(cue)]:
        return all(is_test(path) or (is_markdown(path) and not implements) for path in written)
    return says_so or (bool(cues) and all(is_test(path) for path, _ in cues))


def _makes_something(opening: str) -> bool:
    return opening.partition(" ")[0] in WORDS["builds"]


def _opening(plan: Plan, task: Task) -> str:
    untagged = re.sub(r"\[[^\]]*\]|\(p\)|\bstep \d+|\bt?\d[\w.*]*", " ", plan.sentences.start_of(task.block))
    words = [word for word in re.findall(r"[\w-]+", untagged) if word not in WORDS["articles"]]
    return " ".join(words[:_LEADING_WORDS])


def code_names(plan: Plan) -> set[str]:
    """Return the names that its code defines or its code spans hold, where they cannot be plain words."""
    spans = (span for block in plan.document.blocks for span in block.spans if span.kind == "code")
    texts = (plan.source.text[span.start : span.end] for span in spans)
    words = {word for text in texts if "/" not in text for word in re.findall(r"[A-Za-z_]\w+", text, re.ASCII)}
    return {name for name in words | plan.defined_names if re.search("[A-Za-z]_[A-Za-z]|[a-z][A-Z]", name)}

"""Tells whether a plan orders a file to be written, allows that, or forbids it.

A cue alone cannot tell, since it reads "do not modify x" and "modify x if needed" as edits like any other.
Throughout, `before` and `after` are the path's sentence on either side of the path, in lower case, with `THING` (`¤`)
in place of other paths and code.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action, Cue, Kind, Origin, Relation
from plan_gates.plan.intent.bans import has_a_ban
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.plan.intent.left_alone import is_left_alone
from plan_gates.plan.intent.surroundings import heading_of, label_of, rest_of_row
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import WORDS

_WRITING = (Action.CREATE, Action.WRITE, Action.LIST, Action.REMOVE)
_PASSES = r" (?:\w+ )?pass"  # matches the start of " passes" and of " still passes"
_CHOICE_BEFORE = rf"^\W*if\b|{THING} or $"  # matches the start of "if it helps, edit ", and the end of "edit ¤ or "
_CHOICE_AFTER = r"\W*(?:or|if)\b"  # matches " or" and ", if"
_OPTIONAL_TAG = r"\boptional[),:\]]"  # matches in "(optional)" and "optional:", but not in "an optional field"
# Matches the start of a title such as "phase 2" or "3.1 storage".
_STAGE = re.compile(rf"\W*(?:(?:{'|'.join(sorted(WORDS['stages']))})[ -]?\d|\d+[a-z]?\.\d)")


def may_be_written(plan: Plan, claim: PathClaim) -> bool:
    """Whether any reading of the words could mean that the file is made, edited or removed."""
    cues = (plan.cue_of(claim), *plan.cues_of(claim))
    return any(map(_writes, cues)) and not is_left_alone(plan, claim)


def is_to_be_written(plan: Plan, claim: PathClaim) -> bool:
    """Whether a step plainly makes, edits or removes the file."""
    cue = plan.cue_of(claim)
    if not _writes(cue) or is_left_alone(plan, claim):
        return False
    before, after = plan.sentences.around(claim)
    if cue.kind is Kind.TEST and _only_runs_a_test(before, after):
        return False
    if not _is_an_order(cue, before):
        return False
    return not _is_optional(plan, claim) and not _is_background(plan, claim.block)


def is_forbidden(plan: Plan, claim: PathClaim) -> bool:
    """Whether the plan forbids any change to the whole file or folder, for the whole of the work."""
    if claim.shape.suffix:  # `a.py:12` is only a part of the file.
        return False
    if not has_a_ban(plan, claim) or _is_in_one_task(plan, claim):
        return False
    texts = [plan.sentences.prose_of(claim.block), *rest_of_row(plan, claim), label_of(plan, claim.block)]
    limit = plan.wording.phrases["limits"].found_in(" | ".join(texts))  # such as "yet" or "by hand"
    return not limit


def _writes(cue: Cue) -> bool:
    return cue.action in _WRITING or changes_the_file(cue)


def _only_runs_a_test(before: str, after: str) -> bool:
    """Whether the words tell of a test that is there, as "Existing tests in x" and "Test: x still passes" do."""
    return "existing" in before or bool(re.match(_PASSES, after))


def _is_an_order(cue: Cue, before: str) -> bool:
    """Whether the cue tells the reader to do something, as "Update x" does. "The updated x" only describes."""
    if cue.origin is Origin.SECTION:  # "Files to create", above a sentence that holds x
        return False
    if cue.origin is Origin.LABEL:  # "Files to create", above x alone
        return cue.is_direct or cue.kind in (Kind.FILE_LIST, Kind.TWO_VERBS)
    if cue.kind is Kind.ADJECTIVE:  # "A new file x" is direct, and an order. "The new cache x" is neither.
        return cue.is_direct
    if cue.kind is Kind.VERB and cue.verb:
        return _verb_gives_an_order(cue, words_of(before))
    return cue.kind is not Kind.ARROW  # Any other cue, such as "x (new)", is an order, but "a → x" only describes.


def _verb_gives_an_order(cue: Cue, words: list[str]) -> bool:
    """Whether the cue's verb is a label or an imperative. In "the server stores it in x", it is neither."""
    if cue.relation is Relation.LOOSE:  # "Add the tests (x)"
        return False
    if words[:2] == [cue.verb, ":"]:  # A label, as in "Modified: x", is an order whatever words follow it.
        return True
    if cue.relation is Relation.SOURCE:  # "Remove the rule from x"
        return False
    if cue.verb.endswith("new"):  # "New" and "net-new" are listed among the verbs, but give no order.
        return False
    is_plain_form = not cue.verb.endswith(("s", "ed", "ing"))
    return is_plain_form and _opens_a_clause(cue.verb, words)


def _opens_a_clause(verb: str, words: list[str]) -> bool:
    """Whether the verb comes first, or follows a mark, a number or a word such as "then"."""
    for previous, word in pairwise(["", *words]):
        if word == verb and (not previous.isalpha() or previous in WORDS["before_order"]):
            return True
    return False


def _is_optional(plan: Plan, claim: PathClaim) -> bool:
    """Whether the step is one of several choices, depends on a condition, or is put off."""
    before, after = plan.sentences.around(claim)
    if re.search(_CHOICE_BEFORE, before) or re.match(_CHOICE_AFTER, after):
        return True
    context = " | ".join([before + THING + after, *rest_of_row(plan, claim), label_of(plan, claim.block)])
    if re.search(_OPTIONAL_TAG, f"{context} | {heading_of(plan, claim.block)}"):
        return True
    if plan.wording.phrases["optional_step"].found_in(context):
        return True
    return plan.is_put_off(claim.block)


def _is_background(plan: Plan, block: Block) -> bool:
    """Whether the block is in no task, and stands under a title such as "References" or "Risks"."""
    if plan.task_of(block):
        return False
    titles = (label_of(plan, block), heading_of(plan, block))
    return any(title.startswith(tuple(WORDS["background"])) for title in titles)


def _is_in_one_task(plan: Plan, claim: PathClaim) -> bool:
    """Whether the claim is in one part of the work: a checkbox, a `<task>` element, or a section such as "Phase 2"."""
    if plan.task_of(claim.block):
        return True
    last_opened = plan.source.text.rfind("<task", 0, claim.start)
    last_closed = plan.source.text.rfind("</task", 0, claim.start)
    if last_opened > last_closed:
        return True
    for above in _blocks_above(claim.block):
        is_the_plans_title = above.level == 1
        if not is_the_plans_title and _STAGE.match(plan.sentences.start_of(above)):
            return True
    return False


def _blocks_above(block: Block) -> Iterator[Block]:
    """Yield the list items and the headings that hold the block, the nearest first."""
    above = block.parent or block.heading
    while above:
        yield above
        above = above.parent or above.heading

"""Tells whether a mention of a path means the file, whatever it is called today, or may mean the name itself.

Say that `src/a.py` has become `src/b.py`. "Modify `src/a.py`" means the file, so --fix may rewrite it.
"Check that `src/a.py` is gone" means the old name, and must stay. In doubt, the answer is the name.

A "claim" is one mention of a path. A "cue" is a sign of what the plan does with the path, such as a verb, a link or a
label. `cues_of` gives all the cues of a claim, and `cue_of` the strongest. A verb's cue has the verb's family (`group`)
and what the path is to the verb (`relation`):

    sentence                       group    relation
    Read `a.py`                    USES     OBJECT
    Update the totals in `a.py`    EDITS    PLACE, where something else is acted on
    Add a method of `a.py`         ADDS     PART, as something else is a part of the file

A cue's `action` sums up what happens to the path, such as CREATE or REMOVE. `cue.is_own(kind)` holds if the cue is of
that kind and stands in the path's own sentence, and not in a label or a heading above.

`plan.sentences.around(claim)` gives the sentence before and after the path, with the sign `THING` (¤) in place of any
other path or code span.
"""

import re

from plan_gates.documents.shell import commands_in
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import NO_CUE, Action, Cue, Kind, Relation, Verb
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.instructions import is_an_edit
from plan_gates.plan.wording import VERBS, WORDS
from plan_gates.project.plan import ProjectPlan

# Matches `cat ` and `git add `, at the start of a command.
# These programs want the file as it is today. `ls`, `test` and most of git may ask after a name, or an old version.
_WORKS_ON_THE_FILE = (
    r"(?:git add|cat|head|tail|wc|sed|awk|grep|rg|diff|(?:ba)?sh|source|python3?|node|pytest|ruff|mypy|eslint|prettier"
    r"|jest|vitest|tsc|tsx|go|cargo|npx|npm|pnpm|yarn|bun|uv|poetry) "
)
# A path that is to be removed, may be absent, or is only an example.
_NEEDS_NO_FILE = (Action.REMOVE, Action.ALLOW_ABSENCE, Action.ILLUSTRATE)
# Matches a word about a file's presence or its past, a version such as `v1.2`, or a commit's id.
_OF_ANOTHER_TIME = (
    r"\b(?:gone|absent|exists?|deleted|removed|longer|restor\w+|revert\w*|recover\w*|histor\w+|original\w*|previous"
    r"|earlier|as of|revision|commit|tag|branch|release|v\d[\d.]*|[\da-f]{7,40})\b"
)
# Matches " to ¤", which is what follows the first path in "Change `src/a.py` to `src/b.py`".
_BECOMES_ANOTHER = rf" ?(?:to|into|with|for|→|->|=>) (?:\w+ )?{THING}"
# Matches the end of the text, or the mark before a remark, as in "`src/a.py`: the totals".
_ENDS_AN_ITEM = r"\s*(?:$|[-—–:,.(#\]])"
# The last word of a label that a list of files follows, as in "Key files:".
_LABELS_OF_FILES = ("file", "files", "code")


def means_todays_file(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the mention plainly edits, reads, runs or lists today's file, whatever that is called."""
    cue = plan.cue_of(claim)
    if _may_mean_the_old_name(plan, claim):
        return False
    if claim.syntax is Syntax.COMMAND:
        return cue.action is not Action.CREATE and _is_worked_on(plan, claim, cue)
    if claim.syntax is Syntax.LINK:
        return True
    return _text_means_the_file(plan, claim, cue)


def _may_mean_the_old_name(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether anything around the mention, even a weak cue, hints that the name matters and not the file."""
    if any(cue.action in _NEEDS_NO_FILE for cue in plan.cues_of(claim)):
        return True
    before, after = plan.sentences.around(claim)
    return _speaks_of_a_change(f"{before} {after}") or bool(re.match(_BECOMES_ANOTHER, after))


def _text_means_the_file(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether a mention in a sentence or a list, as opposed to a command or a link, is about the file's content."""
    if cue.action is Action.CREATE:
        return plan.is_done(claim.block)  # Only a step that is done has made the file that was renamed.
    if cue.is_own(Kind.VERB) and cue.group == Verb.EDITS and cue.relation == Relation.PLACE:
        # "Update the totals in x" is about the file, but "Update the references to x" is about its name.
        return cue.words.endswith((" in", " inside", " within"))
    if is_an_edit(cue):  # "Modify x"
        return True
    if cue.is_own(Kind.LINK, Kind.CITATION):
        return True
    if cue.is_own(Kind.VERB, Kind.REMARK) and _draws_on_the_content(cue):
        return True
    return _is_a_bare_item(plan, claim, cue) and not _is_listed_as_past(plan, claim)


def _draws_on_the_content(cue: Cue) -> bool:
    """Whether the sentence reads the file, adds to it, or names a part of it."""
    if cue.group == Verb.USES:
        return cue.relation == Relation.OBJECT  # "Read x"
    if cue.group == Verb.ADDS:
        return cue.relation in (Relation.PLACE, Relation.PART)  # "Add a test to x", "Add a method of x"
    has_no_verb = cue.group is None
    return has_no_verb and cue.relation == Relation.PART  # "the totals of x"


def _speaks_of_a_change(sentence: str) -> bool:
    """Whether the sentence tells of a move, a split, something that is gone, or another time."""
    words = words_of(sentence)
    if any(VERBS.get(word) in (Verb.MOVES, Verb.SPLITS) for word in words):
        return True
    if any(word in WORDS["gone"] for word in words):
        return True
    return bool(re.search(_OF_ANOTHER_TIME, sentence))


def _is_worked_on(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether the command that holds the path runs the file, or works on its content."""
    if claim.block.kind == "code":
        start, end = claim.block.start, claim.block.end
    else:
        start, end = claim.outer  # the code span that holds the path
    script = plan.source.text[start:end].replace("`", " ")
    offset = claim.start - start
    for command in commands_in(script, 0, len(script)):
        holds_the_path = any(word.start <= offset < word.start + len(word.text) for word in command.run)
        if holds_the_path:
            line = " ".join(word.text for word in command.run)
            return cue.kind is Kind.RUNS or bool(re.match(_WORKS_ON_THE_FILE, line))
    return False


def _is_a_bare_item(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether the path is an item of a list, and in no sentence: "- `a.py`: the totals", or "Files: `a.py`"."""
    is_in_a_table = bool(claim.block.row)
    if is_in_a_table and cue is NO_CUE:
        return False  # Nothing tells what the table lists, so it may be a table of old names.
    before, after = plan.sentences.around(claim)
    if not re.match(_ENDS_AN_ITEM, after):
        return False
    return _only_a_list_precedes(before, cue)


def _only_a_list_precedes(before: str, cue: Cue) -> bool:
    """Whether the text before a path has only earlier items of its list, or a label that announces files."""
    words = [word for word in words_of(before) if word.isalpha() and word != "and"]
    if not words:  # "¤, ¤ and "
        return True
    if ":" not in before:  # "The totals come from "
        return False
    if cue.action is Action.LIST:  # "Files changed: ", a label that the cues know
        return True
    return words[-1] in _LABELS_OF_FILES  # "Key files: "


def _is_listed_as_past(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the item's row, or the words that lead up to its list, tell of a removal or of how things were."""
    block = claim.block
    # The item itself, its table row and column header, the item above it, the list's introduction, and the heading
    around = [block, *(block.row or ()), block.column, block.parent, block.lead, block.heading]
    text = " ".join(plan.sentences.start_of(each) for each in around if each)
    if any(word == "before" or VERBS.get(word) is Verb.REMOVES for word in words_of(text)):
        return True
    return _speaks_of_a_change(text)

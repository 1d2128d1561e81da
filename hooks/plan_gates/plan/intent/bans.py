"""Recognises the wordings by which a plan says that a file is not to be changed.

A *ban* plainly forbids changing the whole file. It has one of four forms:

    before the path     Do not modify `a.py`.
    around the path     Leave `a.py` alone.
    after the path      `a.py` - must not be changed
    in a label          Files not to touch:
                        - `a.py`

A file is *left alone* if it is banned, or if any looser words near it, such as "no changes", say that it stays.

The patterns read lower-case text in which `THING` (`¤`) stands for a path or a code span.
"""

import re

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.surroundings import label_of, rest_of_row
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import WORDS

# Loose words count only this near to the path.
_CHARACTERS_BEFORE = 40
_WORDS_AFTER = 3

# The parts of the patterns below, each with a sample.
_ONE_TOUCH = f"(?:{'|'.join(sorted(WORDS['touches']))})"  # "modify"
_TOUCH = rf"{_ONE_TOUCH}(?:(?:,? or |, |/)\w+)*"  # "modify", "edit, move or delete"
_DO_NOT = r"(?:(?:do|does|must|should|shall|will|may) not|don['’]t|never)"  # "must not"
_OTHER_PATHS = rf"(?:{THING}|[,/ ]|\b(?:and|or|nor)\b)*"  # the rest of a list: ", ¤ or ¤", or nothing
_ANYTHING_IN = r"(?:the |(?:anything|any files?|files) (?:in|under) )?"  # "the ", "any file under ", or nothing
_CLAUSE_END = (
    r"(?: (?:files?|folder|directory|at all|in any way|in this (?:plan|change|pr)))*"  # " folder at all", or nothing
    r" ?(?:$|[.;:(—–]|- )"
)

# The three wordings of a ban before the path.
_COMMAND = rf"(?:^\W*|[:;—–] )(?:do not|don['’]t|never) {_TOUCH}"  # "do not modify"
# No other subject makes a promise: "the command must not modify x" is about a program.
_PROMISE = rf"\b(?:we|you|this plan|this change) {_DO_NOT} {_TOUCH}"  # "we will not touch"
_RULE = rf"^\W*(?:must not {_TOUCH}|(?:make )?no (?:changes|edits) to)"  # "must not edit", "no changes to"
_BAN_BEFORE = re.compile(rf"(?:{_COMMAND}|{_PROMISE}|{_RULE}):? {_ANYTHING_IN}{_OTHER_PATHS}$")
_BAN_AROUND = re.compile(rf"\W*leave {_OTHER_PATHS} (?:alone|untouched|unchanged){_CLAUSE_END}")  # "leave ¤ alone"
_NOT_TO_BE_TOUCHED = rf"{_DO_NOT} (?:be )?{_TOUCH}(?: it)?"  # "must not be changed", "do not edit it"
_MUST_STAY = r"must (?:stay|remain) un(?:changed|touched)"  # "must stay unchanged"
_BAN_AFTER = re.compile(rf"{_OTHER_PATHS}[(:#—–-]* ?(?:{_NOT_TO_BE_TOUCHED}|{_MUST_STAY})\)?{_CLAUSE_END}")
_BAN_LABEL = re.compile(
    r"\W*(?:(?:files?|paths|what) (?:that |we |you )?)?"  # "files that ", or nothing
    rf"(?:(?:{_DO_NOT}|not to) (?:be )?{_TOUCH}|off.limits)"  # "must not be changed", "not to touch", "off limits"
    r"(?: (?:these|the following)(?: files)?)?\W*"  # " these files:", or nothing
)

# Three kinds of remark after a path narrow a ban to a part of the file.
_REMARK_START = rf"{_OTHER_PATHS}[(:—–-]+ ?"  # " (" or " - "
_ON_A_NAME = rf"(?:the )?{THING}"  # "the ¤"
_ON_LINES = r"lines? "  # the start of "lines 4-9"
_ON_ANOTHER_ACT = rf"{_DO_NOT} (?!{_TOUCH}\W*$)"  # the start of "never log tokens", but not of "never edit."
_NARROWING_REMARK = re.compile(rf"{_REMARK_START}(?:{_ON_A_NAME}|{_ON_LINES}|{_ON_ANOTHER_ACT})")

# Matches "not modify", "n't need to change" and "without breaking".
_NEGATED = re.compile(rf"(?:\b(?:not|never|nor|without|avoid)|n['’]t) (?:to |be |need to )?(?:{_ONE_TOUCH}|\w+ing\b)")
# Matches a mark that follows a word, such as the comma in "unchanged, but read".
_END_OF_FIRST_CLAUSE = r"(?<=\w)[;,:(—–]"


def has_a_ban(plan: Plan, claim: PathClaim) -> bool:
    """Whether the path is banned in one of the four forms."""
    before, after = plan.sentences.around(claim)
    if _is_banned_before(before, after):
        return True
    opens_its_sentence = re.fullmatch(rf"\W*{_ANYTHING_IN}{_OTHER_PATHS}", before)
    if opens_its_sentence:  # Only then is a label or a remark surely about this path.
        return _is_banned_by_label(plan, claim, after) or _is_banned_after(plan, claim, after)
    return _is_banned_around(before, after)


def _is_banned_before(before: str, after: str) -> bool:
    return _is_about_the_whole_file(after) and bool(_BAN_BEFORE.search(before))


def _is_banned_by_label(plan: Plan, claim: PathClaim, after: str) -> bool:
    return _is_about_the_whole_file(after) and bool(_BAN_LABEL.fullmatch(label_of(plan, claim.block)))


def _is_banned_after(plan: Plan, claim: PathClaim, after: str) -> bool:
    """Whether a ban follows the path, in its sentence or in a later cell of its table row."""
    return any(_BAN_AFTER.match(remark) for remark in (after, *rest_of_row(plan, claim)))


def _is_banned_around(before: str, after: str) -> bool:
    return bool(_BAN_AROUND.match(before + THING + after))


def _is_about_the_whole_file(after: str) -> bool:
    """Whether the clause ends with the path or its list, and nothing narrows it to a part of the file."""
    ends_the_clause = re.match(_OTHER_PATHS + _CLAUSE_END, after)
    if not ends_the_clause:
        return False
    if after.startswith(f" {THING}"):  # "Do not modify `a.py` `total()`"
        return False
    return not _NARROWING_REMARK.match(after)


def is_left_alone(plan: Plan, claim: PathClaim) -> bool:
    """Whether the path is banned, or words near it say that it stays, as in "x (unchanged)" or "without editing x"."""
    before, after = plan.sentences.around(claim)
    remarks = [after, *rest_of_row(plan, claim)]
    nearby = [_last_words(before), *map(_first_words, remarks), label_of(plan, claim.block)]
    for text in nearby:
        if _NEGATED.search(text) or plan.wording.phrases["left_alone"].found_in(text):
            return True
    return has_a_ban(plan, claim)


def _last_words(before: str) -> str:
    """Return the end of the clause that leads to the path, or to the list that the path is in."""
    before_list = re.sub(rf":? {_OTHER_PATHS}$", "", before)
    clause = re.split("[;:—–]", before_list)[-1]
    return clause[-_CHARACTERS_BEFORE:]


def _first_words(remark: str) -> str:
    """Return the start of a remark's first clause: "no changes needed" for " - no changes needed here; see below"."""
    clause = re.split(_END_OF_FIRST_CLAUSE, remark)[0]
    words = clause.strip(f" (:—–-#{THING}").split()
    return " ".join(words[:_WORDS_AFTER])

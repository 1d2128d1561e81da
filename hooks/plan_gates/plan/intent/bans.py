"""Recognises the wordings by which a plan says that a file is not to be changed.

A *ban* plainly forbids changing the whole file. It has one of four forms:

    before the path     Do not modify `a.py`.
    around the path     Leave `a.py` alone.
    after the path      `a.py` - must not be changed
    in a label          Files not to touch:
                        - `a.py`

The patterns read lower-case text in which `THING` (`¤`) stands for a path or a code span.
"""

import re

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.surroundings import label_of, rest_of_row
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import WORDS

# The parts of the patterns below, each with a sample.
ONE_TOUCH = f"(?:{'|'.join(sorted(WORDS['touches']))})"  # "modify"
_TOUCH = rf"{ONE_TOUCH}(?:(?:,? or |, |/)\w+)*"  # "modify", "edit, move or delete"
_DO_NOT = r"(?:(?:do|does|must|should|shall|will|may) not|don['’]t|never)"  # "must not"
OTHER_PATHS = rf"(?:{THING}|[,/ ]|\b(?:and|or|nor)\b)*"  # the rest of a list: ", ¤ or ¤", or nothing
_ANYTHING_IN = r"(?:the |(?:anything|any files?|files) (?:in|under) )?"  # "the ", "any file under ", or nothing
_CLAUSE_END = (
    r"(?: (?:files?|folder|directory|at all|in any way|in this (?:plan|change|pr)))*"  # " folder at all", or nothing
    r" ?(?:$|[.;:(—–]|- )"
)

# Each of these ends where the path starts.
_UP_TO_THE_PATH = rf":? {_ANYTHING_IN}{OTHER_PATHS}$"  # " ", ": the " or " any file under ¤ or "
_BANS_BEFORE = (
    # "do not modify ", at the start of a clause
    re.compile(rf"(?:^\W*|[:;—–] )(?:do not|don['’]t|never) {_TOUCH}{_UP_TO_THE_PATH}"),
    # "we will not touch ". No other subject makes a promise: "the command must not modify x" is about a program.
    re.compile(rf"\b(?:we|you|this plan|this change) {_DO_NOT} {_TOUCH}{_UP_TO_THE_PATH}"),
    # "must not edit "
    re.compile(rf"^\W*must not {_TOUCH}{_UP_TO_THE_PATH}"),
    # "make no changes to "
    re.compile(rf"^\W*(?:make )?no (?:changes|edits) to{_UP_TO_THE_PATH}"),
)
# Matches "leave ¤ and ¤ alone."
_BAN_AROUND = re.compile(rf"\W*leave {OTHER_PATHS} (?:alone|untouched|unchanged){_CLAUSE_END}")
# Matches " - must not be changed." and " (must stay unchanged)".
_BAN_AFTER = re.compile(
    rf"{OTHER_PATHS}[(:#—–-]* ?"  # the rest of the list, then " (" or " - "
    rf"(?:{_DO_NOT} (?:be )?{_TOUCH}(?: it)?"  # either "must not be changed" or "do not edit it",
    r"|must (?:stay|remain) un(?:changed|touched))"  # or "must stay unchanged"
    rf"\)?{_CLAUSE_END}"
)
# Matches "files not to touch:" and "do not edit these files".
_BAN_LABEL = re.compile(
    r"\W*(?:(?:files?|paths|what) (?:that |we |you )?)?"  # "files that ", or nothing
    rf"(?:(?:{_DO_NOT}|not to) (?:be )?{_TOUCH}|off.limits)"  # "must not be changed", "not to touch", "off limits"
    r"(?: (?:these|the following)(?: files)?)?\W*"  # " these files:", or nothing
)


def has_a_ban(plan: Plan, claim: PathClaim) -> bool:
    """Whether the path is banned in one of the four forms."""
    before, after = plan.sentences.around(claim)
    if _is_banned_before(before, after):
        return True
    opens_its_sentence = re.fullmatch(rf"\W*{_ANYTHING_IN}{OTHER_PATHS}", before)
    if opens_its_sentence:  # With no words before the path, a label or a remark is surely about this path.
        return _is_banned_by_label(plan, claim, after) or _is_banned_after(plan, claim, after)
    # Some words come before the path. The only form left that has such words is "leave x alone".
    return bool(_BAN_AROUND.match(before + THING + after))


def _is_banned_before(before: str, after: str) -> bool:
    return _is_about_the_whole_file(after) and any(ban.search(before) for ban in _BANS_BEFORE)


def _is_banned_by_label(plan: Plan, claim: PathClaim, after: str) -> bool:
    return _is_about_the_whole_file(after) and bool(_BAN_LABEL.fullmatch(label_of(plan, claim.block)))


def _is_banned_after(plan: Plan, claim: PathClaim, after: str) -> bool:
    """Whether a ban follows the path, in its sentence or in a later cell of its table row."""
    return any(_BAN_AFTER.match(remark) for remark in (after, *rest_of_row(plan, claim)))


def _is_about_the_whole_file(after: str) -> bool:
    """Whether the clause ends with the path or its list, and nothing narrows it to a part of the file."""
    ends_the_clause = re.match(OTHER_PATHS + _CLAUSE_END, after)
    if not ends_the_clause:
        return False
    if after.startswith(f" {THING}"):  # "Do not modify `a.py` `total()`"
        return False
    return not _is_narrowed(after)


def _is_narrowed(after: str) -> bool:
    """Whether a remark after the path limits a ban to a part of the file, as "(lines 4-9)" does."""
    opening = re.match(rf"{OTHER_PATHS}[(:—–-]+ ?", after)  # the rest of the list, then " (" or " - "
    if not opening:
        return False
    remark = after[opening.end() :]
    if remark.startswith((THING, f"the {THING}")):  # "(the `total` function)"
        return True
    if remark.startswith(("line ", "lines ")):
        return True
    prohibition = re.match(f"{_DO_NOT} ", remark)
    if not prohibition:
        return False
    # "- never edit." only repeats the ban. "- never log tokens" says what the ban is really about.
    repeats_the_ban = re.match(rf"{_TOUCH}\W*$", remark[prohibition.end() :])
    return not repeats_the_ban

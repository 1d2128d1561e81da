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

# Words and phrases that several forms share.
ONE_TOUCH = f"(?:{'|'.join(sorted(WORDS['touches']))})"  # one verb of changing: "modify"
_TOUCH = rf"{ONE_TOUCH}(?:(?:,? or |, |/)\w+)*"  # one or several: "modify", "edit, move or delete"
_DO_NOT = r"(?:(?:do|does|must|should|shall|will|may) not|don['’]t|never)"  # "must not"
OTHER_PATHS = rf"(?:{THING}|[,/ ]|\b(?:and|or|nor)\b)*"  # the rest of a list: ", ¤ or ¤", or nothing
_ANYTHING_IN = r"(?:the |(?:anything|any files?|files) (?:in|under) )?"  # "the ", "any file under ", or nothing
_CLAUSE_END = (
    r"(?: (?:files?|folder|directory|at all|in any way|in this (?:plan|change|pr)))*"  # " folder at all", or nothing
    r" ?(?:$|[.;:(—–]|- )"  # then the end of the text, or a mark such as "."
)


def has_a_ban(plan: Plan, claim: PathClaim) -> bool:
    """Whether the path is banned in one of the four forms."""
    before, after = plan.sentences.around(claim)  # the path's sentence, on each side of the path
    if _is_about_the_whole_file(after) and _ends_with_a_ban(before):
        return True
    opens_its_sentence = re.fullmatch(rf"\W*{_ANYTHING_IN}{OTHER_PATHS}", before)
    if not opens_its_sentence:
        return _says_leave_alone(before + THING + after)

    # With no words before the path, a label above it or a remark after it is surely about this path.
    if _is_about_the_whole_file(after) and _is_a_ban_label(label_of(plan, claim.block)):
        return True
    remarks = [after, *rest_of_row(plan, claim)]  # In a table, each later cell of the row is a remark too.
    return any(_opens_with_a_ban(remark) for remark in remarks)


def _ends_with_a_ban(before: str) -> bool:
    """Whether the words before a path forbid changing that path."""
    bans = (
        rf"(?:^\W*|[:;—–] )(?:do not|don['’]t|never) {_TOUCH}",  # "do not modify", at the start of a clause
        # No other subject makes a promise: "the command must not modify x" is about a program.
        rf"\b(?:we|you|this plan|this change) {_DO_NOT} {_TOUCH}",  # "we will not touch"
        rf"^\W*must not {_TOUCH}",  # "must not edit"
        r"^\W*(?:make )?no (?:changes|edits) to",  # "make no changes to"
    )
    up_to_the_path = rf":? {_ANYTHING_IN}{OTHER_PATHS}$"  # " ", ": the " or " any file under ¤ or "
    return any(re.search(ban + up_to_the_path, before) for ban in bans)


def _says_leave_alone(sentence: str) -> bool:
    """Whether the sentence is like "leave ¤ and ¤ alone"."""
    return bool(re.match(rf"\W*leave {OTHER_PATHS} (?:alone|untouched|unchanged){_CLAUSE_END}", sentence))


def _is_a_ban_label(label: str) -> bool:
    """Whether the label is like "files not to touch:" or "do not edit these files"."""
    subject = r"(?:(?:files?|paths|what) (?:that |we |you )?)?"  # "files that ", or nothing
    ban = rf"(?:(?:{_DO_NOT}|not to) (?:be )?{_TOUCH}|off.limits)"  # "must not be changed", "off limits"
    these_files = r"(?: (?:these|the following)(?: files)?)?"  # " these files", or nothing
    return bool(re.fullmatch(rf"\W*{subject}{ban}{these_files}\W*", label))


def _opens_with_a_ban(remark: str) -> bool:
    """Whether the words after a path are like " - must not be changed." or " (must stay unchanged)"."""
    marks = r"[(:#—–-]* ?"  # "(" or "- ", or nothing
    do_not_touch = rf"{_DO_NOT} (?:be )?{_TOUCH}(?: it)?"  # "must not be changed", "do not edit it"
    must_stay = r"must (?:stay|remain) un(?:changed|touched)"  # "must stay unchanged"
    return bool(re.match(rf"{OTHER_PATHS}{marks}(?:{do_not_touch}|{must_stay})\)?{_CLAUSE_END}", remark))


def _is_about_the_whole_file(after: str) -> bool:
    """Whether the clause ends with the path or its list, and nothing narrows it to a part of the file."""
    ends_the_clause = re.match(OTHER_PATHS + _CLAUSE_END, after)
    if not ends_the_clause:
        return False
    if after.startswith(f" {THING}"):  # In "Do not modify `a.py` `total()`", the second span is a part of the file.
        return False
    remark = _remark_in(after)
    return not (_names_a_part(remark) or _forbids_something_else(remark))


def _remark_in(after: str) -> str:
    """Return what follows the bracket, colon or dash after a path: "lines 4-9)" for " (lines 4-9)". It may be empty."""
    opening = re.match(rf"{OTHER_PATHS}[(:—–-]+ ?", after)
    if not opening:
        return ""
    return after[opening.end() :]


def _names_a_part(remark: str) -> bool:
    """Whether the remark is like "the `total` function" or "lines 4-9"."""
    return remark.startswith((THING, f"the {THING}", "line ", "lines "))


def _forbids_something_else(remark: str) -> bool:
    """Whether the remark has a rule of its own, as "never log tokens" has. "Never edit." only repeats the ban."""
    repeats_the_ban = re.match(rf"{_DO_NOT} {_TOUCH}\W*$", remark)
    if repeats_the_ban:
        return False
    return bool(re.match(f"{_DO_NOT} ", remark))

"""Reads the cue that a path's own sentence gives.

A *keyword* counts wherever it stands in the sentence. Keywords are words of other languages, such as 作成 (create), and
words that the project adds in its settings. A sentence without one is read as English, by the position of its words.

`before` and `after` are the sentence on either side of the path, in lower case, with `THING` in place of other paths
and code. A cue is *direct* if it is surely said of the path itself.
"""

from plan_gates.plan.cue import Action, Cue, Kind, Relation, Verb
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.lead_in import read_before
from plan_gates.plan.intent.remarks import read_after
from plan_gates.plan.wording import ANYWHERE, WORDS, Wording

_LONGEST_REMARK = 200  # characters; this keeps the work on one path small in a plan of any size


def read_sentence(before: str, after: str, wording: Wording) -> Cue | None:
    """Return the cue of the sentence's keyword, or else of its English grammar."""
    for group, action in ANYWHERE.items():
        if keyword := wording.anywhere[group].found_in(f"{before}{THING}{after}"):
            return _by_keyword(keyword, action, after, wording)
    return _by_grammar(before, after)


def _by_keyword(keyword: str, action: Action, after: str, wording: Wording) -> Cue:
    """Return the cue of a keyword that stands for the action."""
    # A Japanese particle after the path, such as に (in) or から (from), makes the path the place of the action.
    is_a_place = after.lstrip().startswith(tuple(WORDS["particles"]))
    if is_a_place and action is Action.CREATE:  # "x に関数を作成": create a function in x
        return Cue(Kind.KEYWORD, Action.WRITE, keyword, relation=Relation.PLACE)
    if is_a_place and action is Action.REMOVE:  # "x から関数を削除": remove a function from x
        return Cue(Kind.KEYWORD, Action.USE, keyword, relation=Relation.PLACE)

    if keyword in wording.projects_own:
        return Cue(Kind.KEYWORD, action, keyword, is_direct=True, is_the_projects=True)
    if action is Action.CREATE:  # With no grammar to go by, "create" may be about anything in the sentence.
        return Cue(Kind.KEYWORD, action, keyword, is_direct=False)
    return Cue(Kind.KEYWORD, action, keyword, is_direct=True)


def _by_grammar(before: str, after: str) -> Cue | None:
    """Return the cue of an English sentence, from the words before the path or from those after it."""
    lead_in = read_before(words_of(before))
    if _names_a_part(after):
        if lead_in is None:
            return None
        return Cue(Kind.VERB, Action.USE, lead_in.words, relation=Relation.PART)

    remark = read_after(words_of(after[:_LONGEST_REMARK]))
    if lead_in is None:
        return remark
    if _migrates_in_place(lead_in, after):
        return lead_in._replace(action=Action.USE, group=Verb.EDITS)
    return _weightier(lead_in, remark)


def _migrates_in_place(lead_in: Cue, after: str) -> bool:
    """Whether the sentence is like "migrate x to the new API", which is an edit, as it names no path to move to."""
    migrates_the_path = lead_in.verb == "migrate" and lead_in.relation is Relation.OBJECT
    return migrates_the_path and THING not in after


def _weightier(lead_in: Cue, remark: Cue | None) -> Cue:
    """Choose between the cue of the words before a path and that of the words after it."""
    if lead_in.is_direct and lead_in.action is not Action.USE:  # "Create x - update it later" creates x.
        return lead_in
    if remark and remark.is_direct:  # "Update x (new)" creates x too.
        return remark
    return lead_in


def _names_a_part(after: str) -> bool:
    """Whether the words after the path make it a part of the file, as in "replace x's header" and "add x entries"."""
    next_word = after[1:].partition(" ")[0]
    return after.startswith(("'s ", "’s ")) or next_word in WORDS["parts"]

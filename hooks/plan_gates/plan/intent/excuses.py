"""The words by which a plan says that a path may be absent, is only an example, or is a guess."""

import re
from collections.abc import Iterator

from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import Action, Cue, Kind, Reading, Strength
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.wording import VERBS, WORDS, Phrases, Wording

_ADJACENT = 2  # words between a condition and its path
_MADE_IF_ABSENT = r"^\W*(?:and )?creat\w+ (?:it|one|(?:the |this )?file)\b.{0,30}\bif\b"
_BEFORE, _AFTER = 60, 25


def excuses_in(before: str, after: str, wording: Wording) -> Iterator[Reading]:
    # A condition belongs to the nearest path, or to a whole list of them.
    behind = re.split(f";|{THING}", before)[-1][-80:]
    ahead = re.split(rf";|(?<=\w )(?<!and )(?<!or ){THING}", after, maxsplit=1)[0][:80]
    yield from _conditions(behind, ahead, wording)
    if found := wording.phrases["alternatives"].found_in(f"{behind}{THING}{ahead}"):
        yield _either_way(found, behind, ahead)
    introduction = re.sub(rf"(?:{THING}(?:[,/ ]|and|or)*)+$", "", before[-120:])
    yield from _illustrations(re.split(rf"[);{THING}]", introduction)[-1][-60:], wording)


def _conditions(behind: str, ahead: str, wording: Wording) -> Iterator[Reading]:
    """ "Update x if it exists" is about x; "Update x to warn if missing" is about something else."""
    near = f"{behind}{THING}{ahead}"
    if re.search(rf"\b(?:if|unless|whether|when) (?:an? |the )?{THING} (?:already )?(?:exists|is present)", near):
        yield Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, "if … exists"), Strength.EXCUSE)
    elif "creat" in ahead and re.search(_MADE_IF_ABSENT, ahead):
        yield Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, "create it if"), Strength.EXCUSE)
    elif found := wording.phrases["absences"].found_in(" ".join(words_of(ahead.lstrip(" ,(")[:30])[:2])):
        yield Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, found), Strength.EXCUSE)
    elif found := wording.phrases["excuses"].found_in(near):
        between = behind.rpartition(found)[2] if found in behind else ahead.partition(found)[0]
        is_a_remark = found not in behind and between.endswith("(")  # "x - add a tab (if it exists)"
        if _is_adjacent(between) or is_a_remark or (found in behind and "exist" in found):
            yield Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, found), Strength.EXCUSE)
        else:
            yield Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, found), Strength.SETTING)


def _either_way(found: str, behind: str, ahead: str) -> Reading:
    between = behind.rpartition(found)[2] if found in behind else ahead.partition(found)[0]
    if _is_adjacent(between) or (found not in behind and between.lstrip().startswith("(")):
        return Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, found), Strength.EXCUSE)
    return Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, found), Strength.SETTING)


def _is_adjacent(between: str) -> bool:
    words = [word for word in words_of(between) if word.isalpha() and word not in ("and", "or", "a", "the", "file")]
    return len(words) <= _ADJACENT and words[:1] != ["to"]


def _illustrations(introduction: str, wording: Wording) -> Iterator[Reading]:
    """ "An optional x" may be absent, but "add an optional id to x" needs x."""
    if found := wording.phrases["examples"].found_in(introduction):
        yield Reading(Cue(Kind.EXAMPLE, Action.ILLUSTRATE, found), Strength.EXCUSE)
    elif found := wording.phrases["samples"].found_in(introduction):
        between = words_of(introduction.rpartition(found)[2])
        if (
            WORDS["places"].isdisjoint(between)
            and WORDS["sources"].isdisjoint(between)
            and VERBS.keys().isdisjoint(between)
        ):
            yield Reading(Cue(Kind.EXAMPLE, Action.ILLUSTRATE, found), Strength.EXCUSE)
        else:
            yield Reading(Cue(Kind.EXAMPLE, Action.ILLUSTRATE, found), Strength.SETTING, (Action.MENTION,))


def hedge_on(text: str, block: Block, start: int, end: int, wording: Wording) -> str | None:
    """The hedging words near `text[start:end]`, if there are any."""
    before = " ".join(text[max(block.start, start - 300) : start].lower().split())
    after = " ".join(text[end : min(block.end, end + 100)].lower().split())
    near = f"{before[-_BEFORE:]} … {after[:_AFTER]}"
    if re.search(r"\(or\b", near):
        return "(or"
    if re.search(r"(?:^|[.;:(—\]] ?|^\w*\d )[*_]*if\b(?:[^.;]|\.\S)*$", before):
        return "if"
    return wording.phrases["hedges"].found_in(near)


def remarks_on_a_task(lower_case_text: str, phrases: Phrases) -> bool:
    """Whether one of the phrases is a remark: a clause of its own, or the start of one that gives a reason."""
    for clause in re.split(r"[()\[\]:;,.—–]| - ", lower_case_text):
        if found := phrases.found_in(clause):
            before, _, after = clause.partition(found)
            opens = all(word in WORDS["remark_leads"] or not word.isalpha() for word in before.split())
            follows = next(iter(after.split()), "")
            closes = not follows.isalpha() or follows in WORDS["remark_links"]
            if (opens and closes) or found in WORDS["always_remarks"]:
                return True
    return False

"""The words by which a plan says that a path may be absent, or is only an example."""

import re
from collections.abc import Iterator

from plan_gates.plan.cue import Action, Cue, Kind
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.weighing import Reading, Strength
from plan_gates.plan.wording import VERBS, WORDS, Wording

_ADJACENT = 2  # words between a condition and its path
_MADE_IF_ABSENT = r"^\W*(?:and )?creat\w+ (?:it|one|(?:the |this )?file)\b.{0,30}\bif\b"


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

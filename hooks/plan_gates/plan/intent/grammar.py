"""Reads what an English sentence does to the path in it. In its words, `¤` stands for any path or code."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from plan_gates.plan.cue import Action, Cue, Kind, Relation, Verb
from plan_gates.plan.wording import VERBS, WORDS

THING = "¤"
_TOKEN = re.compile(
    r"--[a-z][\w-]*|set up|instead of|rather than|[^\W_]+(?:['’.-][^\W_]+)*|¤|[-=]>|[-→⇒←:,;()\[\]—–+|#/（）]"
)
_JOINERS = frozenset({THING, ",", "and", "or", "+", "/"})
_PAUSES = frozenset(":,;()[]—–-+|#/←（）")
_NOUN_PHRASE = 4  # words
_CLAUSE = 12

# What a group of verbs does to a path that is its object, and to one that is its place.
_EFFECTS = {
    Verb.CREATES: (Action.CREATE, Action.WRITE),
    Verb.WRITES: (Action.WRITE, Action.WRITE),
    Verb.ADDS: (Action.CREATE, Action.USE),
    Verb.COPIES: (Action.USE, Action.WRITE),
    Verb.SPLITS: (Action.USE, Action.WRITE),
    Verb.MOVES: (Action.REMOVE, Action.WRITE),
    Verb.REMOVES: (Action.REMOVE, Action.USE),
    Verb.EDITS: (Action.USE, Action.USE),
    Verb.USES: (Action.USE, Action.USE),
}


def words_of(lower_case_text: str) -> list[str]:
    return _TOKEN.findall(lower_case_text.replace("’", "'"))


def read_before(words: Sequence[str]) -> Cue | None:
    """Return the cue of the verb that governs the path, which is its object, its place or its source."""
    words = _without_earlier_items(_without_asides(words))
    if words[-1:] == [","] and "new" in words[-4:]:  # "a new file, x, holds it"
        words.pop()
    phrase = _noun_phrase(words)
    if described := _by_adjective(phrase):
        return described
    link = words[-len(phrase) - 1] if len(words) > len(phrase) else ""
    verb_at = _governing_verb(words)
    if verb_at is None:
        return _without_a_verb(words, link)
    cue = _by_verb(words, verb_at, link)
    return cue and cue._replace(verb=words[verb_at])


def _without_a_verb(words: list[str], link: str) -> Cue | None:
    is_a_task = link == "in" and WORDS["passives"].isdisjoint(words[-2:])
    if not {"test", "tests"}.isdisjoint(words[:5]) and (is_a_task or words == ["test", ":"]):
        return Cue(Kind.TEST, Action.LIST, "test")  # "Test: x" and "Unit test for the cache in x"
    is_a_label = words[-1:] == [":"] and 2 <= len(words) <= 4 and words[-2] in WORDS["citations"]
    if is_a_label or words == ["from"] or words[-1:] == ["per"]:
        return Cue(Kind.CITATION, Action.USE, words[-2 if is_a_label else -1])
    if link in WORDS["arrows"] and THING in words:
        return Cue(Kind.ARROW, Action.WRITE, link)
    return Cue(Kind.NEGATION, Action.ILLUSTRATE, link) if not WORDS["negations"].isdisjoint(words[-2:]) else None


def _by_verb(words: list[str], verb_at: int, link: str) -> Cue | None:
    verb, between = words[verb_at], words[verb_at + 1 :]
    group = VERBS[verb]
    on_object, on_place = _EFFECTS[group]
    if on_object is not Action.USE and not WORDS["negations"].isdisjoint(words[max(verb_at - 2, 0) : verb_at]):
        return Cue(Kind.NEGATION, Action.ILLUSTRATE, f"not {verb}")
    other_verb = words[verb_at - 2] if verb_at >= 2 and words[verb_at - 1] in ("/", "or") else ""
    if other_verb in VERBS and on_object is not _EFFECTS[VERBS[other_verb]][0]:  # "create or update x"
        return Cue(Kind.TWO_VERBS, Action.WRITE, f"{other_verb} or {verb}")

    def as_its(relation: Relation, action: Action, shown: str) -> Cue:
        return Cue(Kind.VERB, action, shown, group=group, relation=relation)

    links = [word for word in between if word in WORDS["places"] or word in WORDS["sources"]]
    if not links and len([word for word in between if word not in _PAUSES]) <= _NOUN_PHRASE and THING not in between:
        if between and between[-1] == "(" and on_object is not Action.USE:  # "Add the tests (x)" names their place
            action = Action.WRITE if on_object is Action.CREATE else on_place
            return as_its(Relation.LOOSE, action, f"{verb} … (")._replace(is_into=True)
        is_loose = group is Verb.USES and not {"the", ":"}.issuperset(between)  # "the inventory check (x)"
        cue = as_its(Relation.LOOSE if is_loose else Relation.OBJECT, on_object, verb)
        return cue._replace(is_direct=len(between) <= 1 and group is not Verb.USES)
    if link == "of" and group is Verb.EDITS:  # "update the header of x"
        return as_its(Relation.PLACE, Action.USE, f"{verb} … of")
    if link in WORDS["sources"] and not (link == "with" and verb.startswith("replac")):
        return as_its(Relation.SOURCE, Action.USE, f"{verb} … {link}")
    if link == "with" or link in WORDS["arrows"] or (link in ("as", "at") and on_object is Action.CREATE):
        return as_its(Relation.RESULT, Action.WRITE, f"{verb} … {link}")
    relation = Relation.PLACE if link in WORDS["places"] and len(between) <= _CLAUSE else Relation.LOOSE
    cue = as_its(relation, on_place, f"{verb} … {link}" if link in WORDS["places"] else verb)
    cue = cue._replace(is_worked_in=link == "in" and not verb.startswith("creat"))
    # "Write a test in x" and "add a module under x" make a file; "add tests to x" does not.
    if on_object in (Action.CREATE, Action.WRITE) and not WORDS["files"].isdisjoint(between[:5]):
        is_added_to = group is Verb.ADDS and link == "to"
        return cue if is_added_to else cue._replace(relation=Relation.RESULT, action=Action.WRITE)
    if on_place is Action.WRITE and len(between) > _CLAUSE:  # too far to be about the path
        return None
    is_destination = group is Verb.CREATES or (link != "in" and len(between) <= _NOUN_PHRASE + 1)
    return cue._replace(is_direct=group is Verb.EDITS and not verb_at, is_into=not is_destination)


def _without_asides(words: Sequence[str]) -> list[str]:
    """Drops closed brackets, as in "T012 [P] Create (if need be) x"."""
    kept: list[str] = []
    opened: list[int] = []
    for word in words:
        if word in "([（":
            opened.append(len(kept))
        if word in ")]）" and opened:
            start = opened.pop()
            inside = kept[start + 1 :]
            kept[start:] = inside if len(inside) == 1 and inside[0] in VERBS and not start else []
        else:
            kept.append(word)
    return kept


def _without_earlier_items(words: list[str]) -> list[str]:
    """Return the words before the whole list, since in "edit a, b and c", c is read as a is."""
    end = len(words)
    while end and words[end - 1] in _JOINERS:
        end -= 1
    return words[:end] if THING in words[end:] else words


def _noun_phrase(words: Sequence[str]) -> Sequence[str]:
    """The words between the path and the preposition before it."""
    for length, word in enumerate(reversed(words[-_NOUN_PHRASE - 1 :])):
        if word in WORDS["places"] or word in WORDS["sources"]:
            return words[len(words) - length :]
    return words[-_NOUN_PHRASE:]


def _by_adjective(phrase: Sequence[str]) -> Cue | None:
    for distance, word in enumerate(reversed([word for word in phrase if word not in ":(—-"])):
        if word in _JOINERS or word == ";":
            break
        if word == "new":
            names_a_file = distance == 0 or not WORDS["files"].isdisjoint(phrase)
            return Cue(Kind.ADJECTIVE, Action.CREATE if names_a_file else Action.WRITE, word, is_direct=names_a_file)
        if word in WORDS["existing"] and ("no", word) in pairwise(phrase):
            return Cue(Kind.ADJECTIVE, Action.ALLOW_ABSENCE, f"no {word}")
        if word in WORDS["existing"]:
            return Cue(Kind.EXISTING, Action.USE, word, is_direct=True)
        if (
            word in WORDS["gone"]
            and distance == 0
            and not (word in WORDS["aged"] and VERBS.get(phrase[0]) is Verb.EDITS)
        ):
            return Cue(Kind.ADJECTIVE, Action.ALLOW_ABSENCE, word)
    return None


def _governing_verb(words: Sequence[str]) -> int | None:
    """The last cue that starts a clause, or stands just before the path. Elsewhere "update" may be a noun."""
    found = None
    for position, word in enumerate(words):
        if word not in VERBS or (word == "new" and found is not None and found >= position - 3):
            continue
        previous = words[position - 1] if position else ":"
        rest = words[position + 1 :]
        starts_clause = (
            previous in _PAUSES or previous in WORDS["openers"] or (position <= 2 and any(map(str.isdigit, previous)))
        )
        is_inflected = word.endswith(("s", "ed")) and (previous == THING or previous in WORDS["passives"])
        touches_path = all(each in _PAUSES or each in WORDS["places"] for each in rest) and len(rest) <= 1
        if found is not None and previous in ("to", "that", "which", ",", "and", "or", "+", "/") and len(rest) > 3:
            continue  # "Write a test that reads the config in x" is still about writing
        if starts_clause or (found is None and (is_inflected or touches_path)) or (touches_path and not rest):
            found = position
    return found


def read_after(words: Sequence[str]) -> Cue | None:
    """Return the cue of a remark after the path, such as "(new)", "- add metadata" or "is deleted"."""
    start = next((number for number, word in enumerate(words) if word not in _JOINERS), len(words))
    in_a_list = THING in words[:start]
    words = words[start if in_a_list else 0 :][:12]
    if in_a_list and words and words[0] in "([（":  # in "a, b (new)", only b is new
        return None
    if words and words[0] in WORDS["passives"]:
        verb = next((word for word in words[:4] if word not in WORDS["passives"] and word != "a"), "")
        verb = "" if verb == "new" and words[0] in ("has", "have", "get", "gets") else verb
        action = _EFFECTS[VERBS[verb]][0] if verb in VERBS and verb.endswith(("ed", "en", "new")) else None
        return Cue(Kind.PASSIVE, action, f"{words[0]} {verb}", is_direct=True) if action else None
    if words and words[0] in (",", ";", ")", "]", "+", "/"):
        return None
    remark = list(dropwhile(lambda word: word in _PAUSES or word in ("a", "to", "be", "will"), words))
    if not remark:
        return None
    first, rest = remark[0], remark[1:]
    alone = not rest or rest[0] in _PAUSES or rest[0] in ("file", "it", "this", "entirely")
    if first in WORDS["existing"]:
        return Cue(Kind.EXISTING, Action.USE, first, is_direct=True)
    if rest[:1] in (["/"], ["or"]) and not WORDS["tags"].isdisjoint(remark[:3]):  # "modify/new"
        return Cue(Kind.TWO_VERBS, Action.WRITE, " ".join(remark[:3]), is_direct=True)
    if first not in VERBS or (words[0] not in _PAUSES and not alone and first != "new"):
        return Cue(Kind.TAG, Action.CREATE, "new", is_direct=True) if _says_new_later(words) else None
    group = VERBS[first]
    on_object, on_place = _EFFECTS[group]
    if alone or (first == "new" and not WORDS["files"].isdisjoint(rest[:2])):
        if group in (Verb.REMOVES, Verb.MOVES, Verb.EDITS) or first in WORDS["tags"]:
            return Cue(Kind.TAG, on_object, first, is_direct=True, group=group, relation=Relation.OBJECT)
        return Cue(Kind.REMARK, on_place, first, is_into=not first.endswith("ed"), verb=first)
    if first.endswith("ed") and on_object is not Action.USE and rest[0] in WORDS["places"] | WORDS["sources"]:
        return Cue(Kind.PASSIVE, on_object, first)  # "(created in step 2)"
    names_a_file = not WORDS["files"].isdisjoint(rest[:4])
    if group is Verb.CREATES or (group is Verb.WRITES and (names_a_file or first.startswith("implement"))):
        return Cue(Kind.REMARK, on_place, first, is_into=not names_a_file)
    return Cue(Kind.REMARK, Action.USE, first, group is Verb.EDITS, verb=first, group=group, relation=Relation.PART)


def _says_new_later(words: Sequence[str]) -> bool:
    """Whether "new" closes the remark, as in "x - the lookup cache (new)"."""
    text = " ".join(words).partition(THING)[0]
    return bool(re.search(r"[(\[,—-] new(?: file| folder| directory| dir| module| package)?(?: [)\],]|$)", text))

"""The vocabulary in data/wording.py, with a project's additions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from plan_gates.data import wording
from plan_gates.plan.cue import Action, Verb

_FIRST_UNSPACED = "\u2e80"  # Chinese, Japanese and Korean characters start here.


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


SHAPES = {name: frozenset(text.split()) for name, text in wording.SHAPES.items()}
VERBS = {verb: Verb(group) for group, text in wording.VERBS.items() for verb in _entries(text)}
WORDS = {name: frozenset(_entries(text)) for name, text in wording.WORDS.items()}
# What each group of cues of wording.ANYWHERE means, in the order in which they are tried.
ANYWHERE = {"excuses": Action.ALLOW_ABSENCE, "creates": Action.CREATE, "removes": Action.REMOVE, "edits": Action.USE}


def verbs_of(*groups: Verb) -> set[str]:
    return {verb for verb, group in VERBS.items() if group in groups}


class Phrases:
    """Matches whole words, except in scripts that do not set words apart."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [phrase.lower() for phrase in phrases]
        self.found_in = lru_cache(maxsize=1024)(self._found_in)

    def _found_in(self, lower_case_text: str) -> str | None:
        """Return the first of the phrases that the text holds."""
        for phrase in self._phrases:
            if phrase in lower_case_text and _stands_whole(phrase, lower_case_text):
                return phrase
        return None


def _stands_whole(phrase: str, text: str) -> bool:
    if max(phrase) >= _FIRST_UNSPACED:
        return True
    return bool(re.search(rf"(?<![\w-]){re.escape(phrase)}(?![\w-])", text))


class Wording:
    """Every rule reads its words here, so that those which a project adds reach them all."""

    def __init__(self, added: Mapping[str, Sequence[str]]) -> None:
        self.projects_own = {phrase.lower() for phrases in added.values() for phrase in phrases}
        self.anywhere = {
            name: Phrases([*_entries(text), *added.get(name, ())]) for name, text in wording.ANYWHERE.items()
        }
        self.phrases = {name: Phrases(_entries(text)) for name, text in wording.PHRASES.items()}
        # "Updates `x`" tells what new code will do, so only the plain forms say that `x` is there.
        plain = {verb for verb in verbs_of(Verb.EDITS) if not verb.endswith(("s", "ed", "ing", "ion"))}
        self.editing = (plain - WORDS["edits_that_may_add"]) | {phrase.lower() for phrase in added.get("edits", ())}
        self.making = verbs_of(Verb.CREATES, Verb.ADDS) | {phrase.lower() for phrase in added.get("creates", ())}
        self.removing = verbs_of(Verb.REMOVES, Verb.MOVES) - WORDS["removals_that_may_keep"]
        self.phrases["finished"] = Phrases([*_entries(wording.PHRASES["finished"]), *added.get("finished", ())])

"""Reads what a plan says of a name that is no path, such as a function or a script.

A name that the repository lacks is no fault if the plan makes it, in a sample of code or in words:

    def reset():                makes reset
    Add `reset()`               makes reset
    Add a field to `Cart`       does not make Cart

A *mention* is any place where the name stands. A *claim* is a mention that treats the name as already there, as
"after `reset`" does. A mention's *cue* is what its sentence would say of a path in the name's place.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Shape, Syntax, claims_between
from plan_gates.plan.cue import Action, Cue, Kind, Verb
from plan_gates.plan.extract.symbols import SymbolClaim
from plan_gates.plan.intent.definitions import code_defines
from plan_gates.plan.intent.grammar import has_any, words_of
from plan_gates.plan.mentions import Mentions
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import VERBS, WORDS

_MAX_MENTIONS = 100  # of one name; any more are a generated list
# How many characters beside a name are read for each sign.
_TAG_REACH = 20
_VERB_REACH = 60
_RENAMING_REACH = 2 * _VERB_REACH  # the old name stands between the verb and the new one

_RENAMING = r"\brenam\w+\b.*(?:\b(?:to|as)\b|→|->)"  # matches "rename the helper to"


class _Sentence(NamedTuple):
    """The words on each side of one mention, in lower case."""

    before: str
    after: str

    @property
    def tags_it_new(self) -> bool:
        """Whether the sentence is like "`reset` (new)"."""
        return words_of(self.after[:_TAG_REACH])[:2] == ["(", "new"]

    @property
    def renames_to_it(self) -> bool:
        """Whether the mention is the new name in "Rename `clear` to `reset`"."""
        return bool(re.search(_RENAMING, self.before[-_RENAMING_REACH:]))


class Names:
    """What one plan says of its symbols and scripts."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._text = plan.source.text
        self._mentions = plan.source.parsed(Mentions)
        # The mentions that treat a name as already there, by their offsets.
        self._claims: dict[int, SymbolClaim] = {claim.start: claim for claim in plan.symbols}

    def makes(self, name: str) -> bool:
        """Whether the plan brings the name into being, in its code or in its words.

        Code counts only up to the first claim that the name is there, since "Update `f()`:" is normally followed by
        a definition of f.
        """
        code_counts = True
        for start, block in self._places_of(name):
            if code_counts and code_defines(self._text, name, start, block):
                return True
            if block.kind != "code" and self._sentence_makes(name, start, block):
                return True
            if start in self._claims:
                code_counts = False
        return False

    def may_edit(self, file_name: str) -> bool:
        """Whether the plan may change a file of that name, and so may add a script to a `package.json`.

        A mention in a code block always counts, since there is no sentence there to say that the file is only read.
        """
        for start, block in self._places_of(file_name):
            if block.kind == "code":
                return True
            cue = self._plan.cue_of(self._as_path(file_name, start, block))
            if not _only_reads(cue):
                return True
        return False

    def _places_of(self, name: str) -> Iterator[tuple[int, Block]]:
        """Yield the offset and the block of each mention of the name."""
        for start in islice(self._mentions.of(name), _MAX_MENTIONS):
            if block := self._plan.document.block_at(start):
                yield start, block

    def _sentence_makes(self, name: str, start: int, block: Block) -> bool:
        """Whether the sentence around the mention says that the name is new, outright or else by its verb."""
        as_path = self._as_path(name, start, block)
        sentence = _Sentence(*self._plan.sentences.around(as_path))
        claim = self._claims.get(start)
        if sentence.tags_it_new:
            return True
        if claim and claim.is_called_existing:  # "Add a retry to the existing `fetch_all`"
            return False
        return sentence.renames_to_it or self._verb_makes(sentence.before, self._plan.cue_of(as_path), claim)

    def _verb_makes(self, before: str, cue: Cue, claim: SymbolClaim | None) -> bool:
        """Whether the name is what the sentence's verb makes."""
        words = words_of(before[-_VERB_REACH:])
        is_where_the_work_goes = cue.action is Action.USE and self._points_to_existing_code(words)
        if is_where_the_work_goes:  # "Add a field to `Cart`"
            return False
        if self._has_a_verb_that_makes(words):  # "Add `reset`"
            return True
        return _may_be_new(claim) and _cue_makes_a_name(cue, before)

    def _points_to_existing_code(self, words_before: list[str]) -> bool:
        """Whether the last word before a name, "the" aside, is one such as "to", "reuse" or "update"."""
        last = next((word for word in reversed(words_before) if word != "the"), "")
        return last in WORDS["before_name_as_place"] or last in WORDS["reuses"] or last in self._plan.wording.editing

    def _has_a_verb_that_makes(self, words: list[str]) -> bool:
        """Whether one of the words is a verb such as "define", "create" or "add"."""
        return has_any(words, "defines") or any(word in self._plan.wording.making for word in words)

    def _as_path(self, name: str, start: int, block: Block) -> PathClaim:
        """Return the mention in the form of a path, so that the plan can read its sentence and its cue."""
        # A name such as `package.json` may be one of the plan's paths already, and a place has only one cue.
        if paths := claims_between(self._plan.claims, start, start + 1):
            return paths[0]
        shape = Shape(written=name, path=name, suffix="", is_file=False, is_folder=False)
        if span := block.span_at(start):
            return PathClaim(shape, start, Syntax.CODE, block, outer=(span.start, span.end))
        return PathClaim(shape, start, Syntax.PROSE, block, outer=(start, start + len(name)))


def _may_be_new(claim: SymbolClaim | None) -> bool:
    """Whether the mention's claim, if it has one, leaves open that the name is new."""
    if claim is None:
        return True
    # "`reset` in `a.py`" may say where a new function will go. Other claims, such as "after `reset`", have no file.
    return claim.file is not None


def _cue_makes_a_name(cue: Cue, before: str) -> bool:
    """Whether a cue, read as for a path, says that the name itself is made, as in "Extract it into `parse`"."""
    if cue.action is Action.CREATE:
        return True
    if cue.action is not Action.WRITE:
        return False
    if cue.is_container:  # "Save the total in `Cart`" makes no Cart.
        return False
    if cue.is_own(Kind.ARROW):  # "`old` → `new`" makes a name only if the arrow points straight at it.
        return before.rstrip().endswith(tuple(WORDS["arrows"]))
    return True


def _only_reads(cue: Cue) -> bool:
    """Whether the cue leaves the file as it is, as in "See `package.json`"."""
    return cue.action is Action.USE and VERBS.get(cue.verb) is Verb.USES

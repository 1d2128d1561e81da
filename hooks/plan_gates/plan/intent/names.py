"""Reads what a plan says of a name that is no path, with the readers that the paths have."""

import re
from collections.abc import Iterator
from itertools import islice

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Shape, Syntax, claims_between
from plan_gates.plan.cue import Action, Cue, Kind, Verb
from plan_gates.plan.extract.symbols import SymbolClaim
from plan_gates.plan.intent.grammar import words_of
from plan_gates.plan.mentions import Mentions
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import VERBS, WORDS

_MAX_MENTIONS = 100  # of one name; any more are a generated list
_REACH = 60
_RENAMING = r"\brenam\w+\b.*(?:\b(?:to|as)\b|→|->)"
_KEYWORD = (
    r"\b(?:def|func|fn|fun|class|function\*?|const|let|var|val|type|interface|struct|enum|trait|static|table|exists)"
    r"\s+(?:\([^()]*\)\s*)?(?:mut\s+)?$"
)
_DEFINES_BEFORE = rf"{_KEYWORD}|[\"']-{{0,2}}$"
# An assignment or a key; a method with a body; a field, or a column, and its type.
_DEFINES_AFTER = r"\??\s*(?::(?!:)|=(?!=))|\(.*\)[^;()]*\{\s*$"
_FIELD = r"\s+[\w*\[]"


class Names:
    """What one file says of its symbols and scripts."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._text = plan.source.text
        self._mentions = plan.source.parsed(Mentions)
        self._claims: dict[int, SymbolClaim] = {claim.start: claim for claim in plan.symbols}

    def makes(self, name: str) -> bool:
        """Whether some mention brings the name into being."""
        is_claimed = False
        for start, block in self._places_of(name):
            if block.kind == "code":
                # "Update `f()`:" is normally followed by a definition of f, which proves nothing.
                if not is_claimed and self._is_defined(name, start, block):
                    return True
            elif (not is_claimed and self._is_declared(start, block)) or self._is_made(name, start, block):
                return True
            is_claimed = is_claimed or start in self._claims
        return False

    def may_edit(self, file_name: str) -> bool:
        """Whether the plan does more with a file of that name than read it."""
        for start, block in self._places_of(file_name):
            if block.kind == "code" or not _only_reads(self._plan.cue_of(self._as_path(file_name, start, block))):
                return True
        return False

    def _places_of(self, name: str) -> Iterator[tuple[int, Block]]:
        for start in islice(self._mentions.of(name), _MAX_MENTIONS):
            if block := self._plan.document.block_at(start):
                yield start, block

    def _is_defined(self, name: str, start: int, block: Block) -> bool:
        end = start + len(name)
        before = self._text[max(block.start, start - 100) : start].rpartition("\n")[2]
        after = self._text[end : min(block.end, end + 200)].partition("\n")[0]
        opens_line = not before.strip(" \t+-")
        return bool(
            re.search(_DEFINES_BEFORE, before.lower())
            or (re.match(_DEFINES_AFTER, after) and not before.endswith(("-> ", ": ")))  # unless it is a type there
            or (opens_line and (after in ("", ",") or re.match(_FIELD, after)))
        )

    def _is_declared(self, start: int, block: Block) -> bool:
        """A code span such as `func reset()` defines a name, as a fence does."""
        span = block.span_at(start)
        return bool(span and re.search(_KEYWORD, self._text[max(span.start, start - 100) : start]))

    def _is_made(self, name: str, start: int, block: Block) -> bool:
        claim, as_path = self._claims.get(start), self._as_path(name, start, block)
        before, after = self._plan.sentences.around(as_path)
        if words_of(after[:20])[:2] == ["(", "new"]:
            return True
        if claim and claim.is_called_existing:  # "Add a retry to the existing `fetch_all`"
            return False
        if re.search(_RENAMING, before[-2 * _REACH :]):
            return True
        cue = self._plan.cue_of(as_path)
        words, wording = words_of(before[-_REACH:]), self._plan.wording
        last = next((word for word in reversed(words) if word != "the"), "")
        if cue.action is Action.USE and last in WORDS["positions"] | WORDS["reuses"] | wording.editing:
            return False  # "Add a field to `Cart`"
        is_made = not (wording.making | WORDS["defines"]).isdisjoint(words)
        # "Write `x` in `a.py`" says where x will go.
        return is_made or ((claim is None or claim.file is not None) and _is_made_by(cue, before))

    def _as_path(self, name: str, start: int, block: Block) -> PathClaim:
        """The mention as the readers take it. Cues are kept by offset, so a path that starts there stands in."""
        if paths := claims_between(self._plan.claims, start, start + 1):
            return paths[0]
        span = block.span_at(start)
        outer = span[1:] if span else (start, start + len(name))
        return PathClaim(
            Shape(name, name, "", False, False), start, Syntax.CODE if span else Syntax.PROSE, block, outer
        )


def _is_made_by(cue: Cue, before: str) -> bool:
    """ "Write a test in `x`" may make a file, and never makes a function. "Extract it into `x`" does."""
    is_far_arrow = cue.is_own(Kind.ARROW) and not before.rstrip().endswith(tuple(WORDS["arrows"]))
    return cue.action is Action.CREATE or (cue.action is Action.WRITE and not cue.is_into and not is_far_arrow)


def _only_reads(cue: Cue) -> bool:
    """ "See `package.json`" leaves it as it is."""
    return cue.action is Action.USE and VERBS.get(cue.verb) is Verb.USES

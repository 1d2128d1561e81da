"""Finds the functions, classes, flags and variables that a plan treats as already there.

A *cue* is the word that shows this. There are four kinds, and each has its own search below:

- an adjective before the name: "the existing `total`"
- a remark after the name: "`total()` already rounds"
- a verb before the name: "Update the `total()`"
- a landmark, which makes the name a place in the code: "after `total()`", or "`total()` in `cart.py`"

A name with several cues gets the first in that list. A *span* is a stretch of inline markup, such as code in backticks.
Throughout, `text` is the whole plan, and each offset counts from its start.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown, Span
from plan_gates.plan.cue import Verb
from plan_gates.plan.extract.symbol_names import Name, name_at, name_in_span
from plan_gates.plan.mentions import is_withdrawn
from plan_gates.plan.wording import WORDS, Wording, verbs_of

_ADJECTIVES = WORDS["exists_before_name"]  # "existing", and the Japanese "既存"
_REMARKS = WORDS["exists_after_name"]  # such as "already" and "currently"
_ADDING_VERBS = verbs_of(Verb.ADDS)  # "add", in all its forms
_LANDMARK_WORDS = ("to", *WORDS["before_existing_name"])  # such as "inside", "after" and "like"

# A cue stands close to its name. Each reach is the number of characters that are searched.
_CLAUSE_REACH = 100  # before a span, for its verb or its clause
_DENIAL_REACH = len("non-")  # before an adjective, for a denial
_LANDMARK_REACH = 16  # before a span, for a landmark word
_IN_REACH = 12  # after a span, for "in"
_REMARK_REACH = 12  # before a remark, for the end of a span
_VERB_REACH = 24  # after a verb, for the start of a span

# What may stand between an adjective or a verb and its name.
_GAP_WITH_PARTICLE = r"の[\s*]{0,12}"  # matches "の " in "既存の `x`", and in the mixed "existingの `x`"
_GAP_BY_ADJECTIVE = {
    "existing": _GAP_WITH_PARTICLE + r"|[\s*]{1,12}",  # or spaces and stars; one is needed, to rule out `existingCart`
    "既存": _GAP_WITH_PARTICLE + r"|[\s*]{0,12}",  # the same, but Japanese needs no space between words
}
_WORD_BETWEEN = r"(?P<word>[A-Za-z][\w-]{0,40})\**\s[\s*]{0,12}"  # matches "helper " in "the existing helper `x`"
_GAP_AFTER_VERB = r"(?i)[*:]*\s+(?:the\s+)?\**(?=`)"  # matches ":** the ", up to a backtick

_DENIAL = r"[ \n(]?no |non-|not "  # matches "no ", "(no ", "non-" and "not "
_IN_A_FILE = r"\**\s+in\s+\**(?P<file>`[^`]+`)"  # matches " in `cart.py`"
_CLAUSE_BREAK = r"[.;:,]\s|\b(?:and|then|that|which)\b"  # matches ", " and "then"


class SymbolClaim(NamedTuple):
    """One place where a plan treats a name as already in the code."""

    name: str  # the last part of a dotted name, less any `$` or `--`
    start: int  # of that part
    is_flag: bool
    block: Block
    outer: tuple[int, int]  # the code span or the word that holds it
    cue: str  # the word that calls it existing, in lower case
    # The range of `cart.py` in "`total()` in `cart.py`". It is set only where the name has no other cue.
    file: tuple[int, int] | None = None

    @property
    def written(self) -> str:
        return f"--{self.name}" if self.is_flag else self.name

    @property
    def is_called_existing(self) -> bool:
        """Whether the plan says outright that the name exists, with a word such as "existing" or "already"."""
        return self.cue in _ADJECTIVES or self.cue in _REMARKS


def symbol_claims(document: Markdown, wording: Wording) -> list[SymbolClaim]:
    """Return every name that is treated as there, in the order in which they are written."""
    lower = _lower_case(document.source.text)
    claims = [
        *_adjective_claims(document, lower),
        *_remark_claims(document, lower),
        *_verb_claims(document, wording),
        *_landmark_claims(document),
    ]
    claim_by_start: dict[int, SymbolClaim] = {}
    for claim in claims:
        if not is_withdrawn(claim.block, claim.start):
            claim_by_start.setdefault(claim.start, claim)
    return sorted(claim_by_start.values(), key=lambda claim: claim.start)


def _claim(name: Name, block: Block, cue: str, file: tuple[int, int] | None = None) -> SymbolClaim:
    return SymbolClaim(name.text, name.start, name.is_flag, block, name.outer, cue, file)


# ---- Adjectives: "the existing `total`" ----


def _adjective_claims(document: Markdown, lower: str) -> Iterator[SymbolClaim]:
    """Yield a claim for each name that follows an adjective. `lower` is the plan's text in lower case."""
    text = document.source.text
    for adjective in sorted(_ADJECTIVES):
        for start in _offsets_of(adjective, lower):
            block = _prose_block_at(document, start)
            if block is None or _is_negated(text, start):
                continue
            if name := _name_after_adjective(text, block, adjective, start):
                yield _claim(name, block, adjective)


def _is_negated(text: str, start: int) -> bool:
    """Whether the adjective at `start` is denied, as in "no existing", "(no existing" and "non-existing"."""
    before = text[max(start - _DENIAL_REACH, 0) : start].lower()
    return bool(re.match(_DENIAL, before))


def _name_after_adjective(text: str, block: Block, adjective: str, start: int) -> Name | None:
    """Return X in "the existing X" or "the existing helper X". X needs no backticks."""
    gap = re.compile(_GAP_BY_ADJECTIVE[adjective]).match(text, start + len(adjective), block.end)
    if gap is None:
        return None
    if name := name_at(text, block, gap.end()):
        return name
    between = re.compile(_WORD_BETWEEN).match(text, gap.end(), block.end)
    if between is None or _ends_the_phrase(between["word"].lower()):
        return None
    return name_at(text, block, between.end())


def _ends_the_phrase(word: str) -> bool:
    """Whether the word parts an adjective from the next name, as "and" does in "keep the existing and `x`"."""
    return any(word in WORDS[group] for group in ("before_any_verb", "places", "sources"))


# ---- Remarks: "`total()` already rounds" ----


def _remark_claims(document: Markdown, lower: str) -> Iterator[SymbolClaim]:
    """Yield a claim for each name that a remark follows. `lower` is the plan's text in lower case."""
    for remark in sorted(_REMARKS):
        for start in _offsets_of(remark, lower):
            block = _prose_block_at(document, start)
            if block is None:
                continue
            if name := _name_before_remark(document.source.text, block, start):
                yield _claim(name, block, remark)


def _name_before_remark(text: str, block: Block, start: int) -> Name | None:
    """Return X in "`X` already rounds it", where the remark is at `start`."""
    lead_start = max(block.start, start - _REMARK_REACH)
    lead = text[lead_start:start].rstrip(" \n*")
    if not lead.endswith("`"):
        return None
    closing_backtick = lead_start + len(lead) - 1
    return name_in_span(text, block, closing_backtick)


# ---- Verbs: "Update the `total()`" ----


def _verb_claims(document: Markdown, wording: Wording) -> Iterator[SymbolClaim]:
    """Yield a claim for each name that follows a verb of editing or reusing."""
    # A project may add verbs of its own, but a word that is an adjective or a remark stays one.
    candidates = sorted(wording.editing | WORDS["reuses"])
    verbs = tuple(verb for verb in candidates if verb not in _ADJECTIVES and verb not in _REMARKS)
    for block in document.blocks:
        for span in block.spans:  # A plan has far fewer spans than words, so the search starts from the spans.
            for verb, verb_start in _verbs_before(span, document.source.text, verbs):
                if claim := _verb_claim(document, verb, verb_start):
                    yield claim


def _verbs_before(span: Span, text: str, verbs: tuple[str, ...]) -> list[tuple[str, int]]:
    """Return the verbs that end the words before the span, each with its offset. `_verb_claim` judges them."""
    lead_start = max(span.start - _CLAUSE_REACH, 0)
    lead = _up_to_last_word(text[lead_start : span.start])
    if not lead.endswith(verbs):  # a shortcut past the loop below
        return []
    found = []
    for verb in verbs:
        verb_start = len(lead) - len(verb)
        if lead.endswith(verb) and not _is_inside_a_word(lead, verb_start):
            found.append((verb, lead_start + verb_start))
    return found


def _up_to_last_word(lead: str) -> str:
    """Return the text in lower case, less any marks and "the" at its end: "then update" for "Then update the **"."""
    trimmed = _lower_case(lead).rstrip("* \n\t\xa0")
    return trimmed.removesuffix("the").rstrip("*: \n\t\xa0")


def _verb_claim(document: Markdown, verb: str, verb_start: int) -> SymbolClaim | None:
    """Return the claim on X in "Update the `X`". The verb must be in prose, and X close by in the same block."""
    text = document.source.text
    verb_end = verb_start + len(verb)
    block = _prose_block_at(document, verb_start)
    if block is None:
        return None
    gap = re.compile(_GAP_AFTER_VERB).match(text, verb_end, block.end)
    if gap is None or len(gap.group()) >= _VERB_REACH:
        return None
    if name := name_in_span(text, block, gap.end()):
        return _claim(name, block, verb)
    return None


# ---- Landmarks: "after `total()`" ----


def _landmark_claims(document: Markdown) -> Iterator[SymbolClaim]:
    """Yield the names that say where the work is. Their cues are common words, so the search starts at the spans."""
    text = document.source.text
    for block in document.blocks:
        for span in block.spans:
            if not _may_be_landmark(text, span):
                continue
            if claim := _landmark_claim(text, block, span):
                yield claim


def _may_be_landmark(text: str, span: Span) -> bool:
    """Whether a landmark word may precede the span, or "in" follow it. This quick test rules out most spans."""
    before = text[max(span.start - _LANDMARK_REACH, 0) : span.start].rstrip(" \n*(").lower()
    after = text[span.end : span.end + _IN_REACH]
    return before.endswith(_LANDMARK_WORDS) or "in" in after


def _landmark_claim(text: str, block: Block, span: Span) -> SymbolClaim | None:
    """Return the claim on the span's name, if a landmark word precedes the span, or "in" and a file follow it."""
    name = name_in_span(text, block, span.start)
    if name is None:
        return None
    before = text[max(block.start, span.start - _CLAUSE_REACH) : span.start]
    if cue := _landmark_cue(before):  # "after `total()`"
        return _claim(name, block, cue)
    if place := re.compile(_IN_A_FILE).match(text, span.end, block.end):  # "`total()` in `cart.py`"
        return _claim(name, block, cue="in", file=place.span("file"))
    return None


def _landmark_cue(before: str) -> str | None:
    """Return the last word before a name, if that word makes the name a place: "in", "after" or "add a field to"."""
    clause = re.split(_CLAUSE_BREAK, before.lower().replace("*", ""))[-1]
    words: list[str] = clause.replace("(", " ").split()
    if not words:
        return None
    *earlier, last = words
    if last == "to" and any(word in _ADDING_VERBS for word in earlier):
        return last
    # "a name like `X`" only proposes one
    if last == "like" and earlier and earlier[-1] in WORDS["before_proposed_name"]:
        return None
    return last if last in WORDS["before_existing_name"] else None


# ---- Shared by the searches ----


def _offsets_of(word: str, lower: str) -> Iterator[int]:
    """Yield each offset at which the word starts. A pattern would cost ten times as much as `find` does."""
    start = lower.find(word)
    while start >= 0:
        if not _is_inside_a_word(lower, start):
            yield start
        start = lower.find(word, start + 1)


def _prose_block_at(document: Markdown, offset: int) -> Block | None:
    """Return the block that holds the offset; None if the offset is in code, where no word is a cue."""
    block = document.block_at(offset)
    if block is None or block.kind == "code":
        return None
    span = block.span_at(offset)
    if span and span.kind == "code":
        return None
    return block


def _lower_case(text: str) -> str:
    """Return the text in lower case, with the same offsets. "İ" is the one letter that would grow."""
    return text.replace("İ", "I").lower()


def _is_inside_a_word(text: str, offset: int) -> bool:
    """Whether the offset falls inside an ASCII word, as the start of "existing" does in "preexisting"."""
    if offset == 0:
        return False
    previous, current = text[offset - 1], text[offset]
    return (previous + current).isascii() and previous.isalnum() and current.isalpha()

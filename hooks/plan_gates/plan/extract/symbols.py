"""Finds the functions, classes, flags and variables that a plan treats as already there."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.cue import Verb
from plan_gates.plan.extract.shape import has_extension
from plan_gates.plan.mentions import is_withdrawn
from plan_gates.plan.wording import SHAPES, WORDS, Wording, verbs_of

_ADJECTIVES, _REMARKS = WORDS["there"], WORDS["remarks"]
_ADDING = verbs_of(Verb.ADDS)
_LAST_WORDS = ("to", *WORDS["landmarks"])
_REACH = 100
_SHORTEST, _LONGEST = 3, 200
_NAME = (
    r"--(?P<flag>[A-Za-z][A-Za-z0-9_-]++)"
    r"|(?:\$\{?|@|\(\*?\w+\)\.)?(?P<parts>(?:[A-Za-z_][A-Za-z0-9_]*+(?:\.|::|->|#))*(?P<last>[A-Za-z_][A-Za-z0-9_]*+))\}?"
)


class SymbolClaim(NamedTuple):
    name: str  # the last part of a dotted name, less any `$` or `--`
    start: int  # of that part
    is_flag: bool
    block: Block
    outer: tuple[int, int]  # the code span or the word that holds it
    cue: str  # the word that calls it existing, in lower case
    file: tuple[int, int] | None = None  # the code span after "in", if that is all that calls it existing

    @property
    def written(self) -> str:
        return f"--{self.name}" if self.is_flag else self.name

    @property
    def is_called_existing(self) -> bool:
        """Outright, and not just by what the plan does to it."""
        return self.cue in _ADJECTIVES | _REMARKS


def symbol_claims(document: Markdown, wording: Wording) -> list[SymbolClaim]:
    """Return every name that is treated as there, in the order in which they are written."""
    text = document.source.text
    claims: dict[int, SymbolClaim] = {}
    for cue, start in chain(_cues_in(text), _verbs_before_code(document, wording)):
        block = document.block_at(start)
        if block is None or block.kind == "code" or (block.spans == [] and cue not in _ADJECTIVES):
            continue
        if (span := block.span_at(start)) and span.kind == "code":
            continue
        claim = _before(text, block, cue, start) if cue in _REMARKS else _after(text, block, cue, start)
        if claim and not is_withdrawn(block, claim.start):
            claims.setdefault(claim.start, claim)
    for claim in _landmarks(document):
        claims.setdefault(claim.start, claim)
    return sorted(claims.values(), key=lambda claim: claim.start)


def _landmarks(document: Markdown) -> Iterator[SymbolClaim]:
    """Yield the names that say where the work is. Their cues are common words, so the search starts at the name."""
    text = document.source.text
    for block in document.blocks:
        for span in block.spans:
            lead = text[max(span.start - 16, 0) : span.start].rstrip(" \n*(").lower()
            if not (lead.endswith(_LAST_WORDS) or "in" in text[span.end : span.end + 12]):  # as for most spans
                continue
            claim = _in_span(text, block, span.start, "")
            if claim is None or is_withdrawn(block, claim.start):
                continue
            if cue := _landmark_cue(text[max(block.start, span.start - _REACH) : span.start]):
                yield claim._replace(cue=cue)
            elif place := re.compile(r"\**\s+in\s+\**(`[^`]+`)").match(text, span.end, block.end):
                yield claim._replace(cue="in", file=place.span(1))


def _landmark_cue(before: str) -> str | None:
    """ "In `X`", "after `X`" and "add a field to `X`"."""
    clause = re.split(r"[.;:,]\s|\b(?:and|then|that|which)\b", before.lower().replace("*", ""))[-1]
    words: list[str] = clause.replace("(", " ").split() or [""]
    earlier, last = words[:-1], words[-1]
    if last == "to":
        return None if _ADDING.isdisjoint(earlier) else last
    is_a_proposal = last == "like" and not WORDS["namings"].isdisjoint(earlier[-1:])
    return last if last in WORDS["landmarks"] and not is_a_proposal else None


def _cues_in(text: str) -> Iterator[tuple[str, int]]:
    """Plain searches, since every plan pays for this and a pattern would cost ten times as much."""
    lower = text.replace("İ", "I").lower()  # the one letter that grows, and so would shift the offsets
    for cue in (*sorted(_ADJECTIVES), *sorted(_REMARKS)):
        start = -1
        while (start := lower.find(cue, start + 1)) >= 0:
            if _starts_a_word(cue, lower[start - 1 : start]):
                yield cue, start


def _verbs_before_code(document: Markdown, wording: Wording) -> Iterator[tuple[str, int]]:
    """Yield each verb that edits or reuses, if a code span follows. A plan has far fewer of those than words."""
    text, verbs = document.source.text, tuple(sorted(wording.editing | WORDS["reuses"]))
    for span in (span for block in document.blocks for span in block.spans):
        start = max(span.start - _REACH, 0)
        lead = text[start : span.start].replace("İ", "I").lower().rstrip("* \n\t\xa0")
        lead = lead.removesuffix("the").rstrip("*: \n\t\xa0")
        for verb in filter(lead.endswith, verbs) if lead.endswith(verbs) else ():
            at = len(lead) - len(verb)
            if _starts_a_word(verb, lead[at - 1 : at]):
                yield verb, start + at


def _starts_a_word(cue: str, previous: str) -> bool:
    return not (cue[0].isascii() and cue[0].isalpha() and previous.isascii() and previous.isalnum())


def _before(text: str, block: Block, cue: str, start: int) -> SymbolClaim | None:
    """ "`X` already rounds it"."""
    near = text[max(block.start, start - 12) : start]
    kept = near.rstrip(" \n*")
    return _in_span(text, block, start - len(near) + len(kept) - 1, cue) if kept.endswith("`") else None


def _after(text: str, block: Block, cue: str, start: int) -> SymbolClaim | None:
    """ "Update the `X`", "the existing X" and "the existing helper X"."""
    end = start + len(cue)
    if cue not in _ADJECTIVES:
        if "`" not in text[end : end + 24]:
            return None
        gap = re.compile(r"(?i)[*:]*\s+(?:the\s+)?\**(?=`)").match(text, end, block.end)
        return _in_span(text, block, gap.end(), cue) if gap else None
    if text[max(start - 4, 0) : start].lower().lstrip(" \n(").startswith(("no ", "non-", "not ")):
        return None
    gap = re.compile(r"の?[\s*]{0,12}").match(text, end, block.end)
    if gap is None or (cue == "existing" and not gap[0]):
        return None
    if claim := _named_at(text, block, gap.end(), cue):
        return claim
    word = re.compile(r"([A-Za-z][\w-]{0,40})\**\s[\s*]{0,12}").match(text, gap.end(), block.end)
    # In "keep the existing and `x`", the adjective is not about x.
    if word and not any(word[1].lower() in WORDS[group] for group in ("openers", "places", "sources")):
        return _named_at(text, block, word.end(), cue)
    return None


def _named_at(text: str, block: Block, start: int, cue: str) -> SymbolClaim | None:
    if text.startswith("`", start):
        return _in_span(text, block, start, cue)
    found = re.compile(_NAME).match(text, start, min(block.end, start + _LONGEST))
    if found is None:
        return None
    rest = text[found.end() : found.end() + 3]
    goes_on = rest.startswith(("/", "-", "\\", "<", "{")) or "\xc0" <= rest[:1] < "\u0530"  # a path, or a longer word
    return None if goes_on or rest == "(s)" else _claim(found, rest.startswith("("), block, found.span(), cue)


def _in_span(text: str, block: Block, offset: int, cue: str) -> SymbolClaim | None:
    span = block.span_at(offset)
    if span is None or span.kind != "code" or span.end - span.start > 2 * _LONGEST:
        return None
    start = span.end - len(text[span.start : span.end].lstrip("` "))
    found = re.compile(_NAME).match(text, start, span.end)
    if found is None:
        return None
    rest = text[found.end() : span.end].rstrip("` ")
    is_call = rest.startswith("(") or text.startswith("()", span.end)
    is_whole = not rest or is_call or (found["flag"] and rest[0] in " =")
    return _claim(found, is_call, block, span[1:], cue) if is_whole else None


def _claim(found: re.Match[str], is_call: bool, block: Block, outer: tuple[int, int], cue: str) -> SymbolClaim | None:
    group = "flag" if found["flag"] else "last"
    name, parts = found[group], found["parts"]
    if parts and not is_call and (has_extension(parts) or not re.search("[A-Za-z0-9]_+[A-Za-z0-9]|[a-z][A-Z]", parts)):
        return None
    words = re.findall("[A-Z]?[a-z]+|[A-Z]+", name)
    is_placeholder = name.endswith("-") or any(word.lower() in SHAPES["placeholders"] for word in words)
    is_prefix = name.endswith("_") and not name.startswith("_")
    if len(name) < _SHORTEST or is_placeholder or is_prefix:
        return None
    return SymbolClaim(name, found.start(group), group == "flag", block, outer, cue)

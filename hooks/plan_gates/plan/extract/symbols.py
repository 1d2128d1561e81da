"""Finds the functions, classes, flags and variables that a plan treats as already there.

A cue is the word that shows this. There are four kinds:

- an adjective before the name: "the existing `total`"
- a verb before the name: "Update the `total()`"
- a remark after the name: "`total()` already rounds"
- a landmark, which makes the name a place in the code: "after `total()`", or "`total()` in `cart.py`"

Throughout, `text` is the whole plan, and each offset counts from its start.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown, Span
from plan_gates.plan.cue import Verb
from plan_gates.plan.extract.shape import has_extension
from plan_gates.plan.mentions import is_withdrawn
from plan_gates.plan.wording import SHAPES, WORDS, Wording, verbs_of

_ADJECTIVES = WORDS["exists_before_name"]
_REMARKS = WORDS["exists_after_name"]
_ADDING_VERBS = verbs_of(Verb.ADDS)
_LANDMARK_WORDS = ("to", *WORDS["landmarks"])

# A cue stands close to its name. Each reach is the number of characters that are searched.
_CLAUSE_REACH = 100  # before a code span, for its verb or its clause
_LANDMARK_REACH = 16  # before a code span, for a landmark word
_IN_REACH = 12  # after a code span, for "in"
_REMARK_REACH = 12  # before a remark, for the end of a code span
_VERB_REACH = 24  # after a verb, for the start of a code span
_NEGATION_REACH = len("non-")  # before an adjective

_SHORTEST_NAME = 3
_LONGEST_NAME = 200
_LONGEST_SPAN = 2 * _LONGEST_NAME  # leaves room for a call's arguments

_FLAG = r"--(?P<flag>[A-Za-z][A-Za-z0-9_-]++)"
_PREFIX = r"\$\{?|@|\(\*?\w+\)\."  # matches `$`, `${`, `@` and Go's receiver `(*Cart).`
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*+"
_QUALIFIED = rf"(?P<qualified>(?:{_IDENTIFIER}(?:\.|::|->|#))*(?P<last>{_IDENTIFIER}))"
# Matches `--dry-run`, `Cart.total`, `Cart::total` and `${CART_SIZE}`.
_NAME = rf"{_FLAG}|(?:{_PREFIX})?{_QUALIFIED}\}}?"
_SNAKE_OR_CAMEL_CASE = "[A-Za-z0-9]_+[A-Za-z0-9]|[a-z][A-Z]"  # finds the joint in `cart_size` and `cartSize`
_WORD_OF_A_NAME = "[A-Z]?[a-z]+|[A-Z]+"  # matches `get`, `Cart` and `ID` in `getCartID`
_NON_ASCII_LETTER = "[\xc0-\u052f]"  # Latin with accents, Greek and Cyrillic

_IN_A_FILE = r"\**\s+in\s+\**(?P<file>`[^`]+`)"  # matches " in `cart.py`"
_CLAUSE_BREAK = r"[.;:,]\s|\b(?:and|then|that|which)\b"  # matches ", " and "then"
_GAP_AFTER_VERB = r"(?i)[*:]*\s+(?:the\s+)?\**(?=`)"  # matches ":** the ", up to a backtick
_NEGATION = r"[ \n(]?no |non-|not "  # matches " no ", "(no ", "non-" and "not "
_GAP_AFTER_ENGLISH = r"の[\s*]{0,12}|[\s*]{1,12}"  # matches "** "; never nothing, which rules out `existingCart`
_GAP_AFTER_JAPANESE = r"の?[\s*]{0,12}"  # matches the particle in "既存の", or nothing, as words there need no space
_WORD_BETWEEN = r"(?P<word>[A-Za-z][\w-]{0,40})\**\s[\s*]{0,12}"  # matches "helper " in "the existing helper `x`"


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
    claim_by_start: dict[int, SymbolClaim] = {}
    for cue, start in chain(_adjectives_and_remarks(document.source.text), _verbs_before_spans(document, wording)):
        claim = _claim_of_cue(document, cue, start)
        if claim and not is_withdrawn(claim.block, claim.start):
            claim_by_start.setdefault(claim.start, claim)
    for claim in _landmark_claims(document):
        claim_by_start.setdefault(claim.start, claim)
    return sorted(claim_by_start.values(), key=lambda claim: claim.start)


def _adjectives_and_remarks(text: str) -> Iterator[tuple[str, int]]:
    """Yield each adjective and remark, with its offset. A pattern would cost ten times as much as `find` does."""
    lower = _lower_case(text)
    for cue in (*sorted(_ADJECTIVES), *sorted(_REMARKS)):
        start = lower.find(cue)
        while start >= 0:
            if not _is_inside_a_word(lower, start):
                yield cue, start
            start = lower.find(cue, start + 1)


def _verbs_before_spans(document: Markdown, wording: Wording) -> Iterator[tuple[str, int]]:
    """Yield each verb that edits or reuses and that stands just before a span, with its offset.

    This is a rough search, which starts from the spans since a plan has far fewer spans than words. It may yield too
    much: `_name_after_verb` makes the exact test.
    """
    text = document.source.text
    verbs = tuple(sorted(wording.editing | WORDS["reuses"]))
    for block in document.blocks:
        for span in block.spans:
            lead_start = max(span.start - _CLAUSE_REACH, 0)
            lead = _up_to_last_word(text[lead_start : span.start])
            if not lead.endswith(verbs):
                continue
            for verb in verbs:
                verb_start = len(lead) - len(verb)
                if lead.endswith(verb) and not _is_inside_a_word(lead, verb_start):
                    yield verb, lead_start + verb_start


def _up_to_last_word(lead: str) -> str:
    """Return the text in lower case, less any marks and "the" at its end: "then update" for "Then update the **"."""
    trimmed = _lower_case(lead).rstrip("* \n\t\xa0")
    return trimmed.removesuffix("the").rstrip("*: \n\t\xa0")


def _lower_case(text: str) -> str:
    """Return the text in lower case, with the same offsets. "İ" is the one letter that would grow."""
    return text.replace("İ", "I").lower()


def _is_inside_a_word(text: str, offset: int) -> bool:
    """Whether the offset falls inside an ASCII word, as the start of "existing" does in "preexisting"."""
    if offset == 0:
        return False
    previous, current = text[offset - 1], text[offset]
    return (previous + current).isascii() and previous.isalnum() and current.isalpha()


def _claim_of_cue(document: Markdown, cue: str, start: int) -> SymbolClaim | None:
    """Return the name that the adjective, verb or remark at `start` is about. A cue inside code is about none."""
    text = document.source.text
    block = document.block_at(start)
    if block is None or block.kind == "code":
        return None
    if not block.spans and cue not in _ADJECTIVES:  # only an adjective's name may lack backticks
        return None
    span = block.span_at(start)
    if span and span.kind == "code":
        return None
    if cue in _REMARKS:
        return _name_before_remark(text, block, cue, start)
    if cue in _ADJECTIVES:
        return _name_after_adjective(text, block, cue, start)
    return _name_after_verb(text, block, cue, start)


def _name_before_remark(text: str, block: Block, remark: str, start: int) -> SymbolClaim | None:
    """Return the claim on X in "`X` already rounds it"."""
    lead_start = max(block.start, start - _REMARK_REACH)
    lead = text[lead_start:start].rstrip(" \n*")
    if not lead.endswith("`"):
        return None
    closing_backtick = lead_start + len(lead) - 1
    return _name_in_span(text, block, closing_backtick, remark)


def _name_after_verb(text: str, block: Block, verb: str, start: int) -> SymbolClaim | None:
    """Return the claim on X in "Update the `X`"."""
    end = start + len(verb)
    if "`" not in text[end : end + _VERB_REACH]:
        return None
    gap = re.compile(_GAP_AFTER_VERB).match(text, end, block.end)
    if gap is None:
        return None
    return _name_in_span(text, block, gap.end(), verb)


def _name_after_adjective(text: str, block: Block, adjective: str, start: int) -> SymbolClaim | None:
    """Return the claim on X in "the existing X" or "the existing helper X"."""
    if _is_negated(text, start):
        return None
    gap_pattern = _GAP_AFTER_ENGLISH if adjective == "existing" else _GAP_AFTER_JAPANESE
    gap = re.compile(gap_pattern).match(text, start + len(adjective), block.end)
    if gap is None:
        return None
    if claim := _name_at(text, block, gap.end(), adjective):
        return claim
    between = re.compile(_WORD_BETWEEN).match(text, gap.end(), block.end)
    if between is None or _ends_the_phrase(between["word"].lower()):
        return None
    return _name_at(text, block, between.end(), adjective)


def _is_negated(text: str, start: int) -> bool:
    """Whether the adjective at `start` is denied, as in "no existing" and "non-existing"."""
    before = text[max(start - _NEGATION_REACH, 0) : start]
    return bool(re.match(_NEGATION, before.lower()))


def _ends_the_phrase(word: str) -> bool:
    """Whether the word parts an adjective from the next name, as "and" does in "keep the existing and `x`"."""
    return any(word in WORDS[group] for group in ("openers", "places", "sources"))


def _landmark_claims(document: Markdown) -> Iterator[SymbolClaim]:
    """Yield the names that say where the work is. Their cues are common words, so the search starts at the spans."""
    text = document.source.text
    for block in document.blocks:
        for span in block.spans:
            if _may_be_landmark(text, span) and (claim := _landmark_claim(text, block, span)):
                yield claim


def _landmark_claim(text: str, block: Block, span: Span) -> SymbolClaim | None:
    """Return the claim on the span's name, if a landmark word precedes the span, or "in" and a file follow it."""
    name = _name_in_span(text, block, span.start, cue="")  # Most spans hold no name, so the cue is sought second.
    if name is None or is_withdrawn(block, name.start):
        return None
    before = text[max(block.start, span.start - _CLAUSE_REACH) : span.start]
    if cue := _landmark_cue(before):  # "after `total()`"
        return name._replace(cue=cue)
    if place := re.compile(_IN_A_FILE).match(text, span.end, block.end):  # "`total()` in `cart.py`"
        return name._replace(cue="in", file=place.span("file"))
    return None


def _may_be_landmark(text: str, span: Span) -> bool:
    """Whether a landmark word may precede the span, or "in" follow it. This quick test rules out most spans."""
    before = text[max(span.start - _LANDMARK_REACH, 0) : span.start].rstrip(" \n*(").lower()
    after = text[span.end : span.end + _IN_REACH]
    return before.endswith(_LANDMARK_WORDS) or "in" in after


def _landmark_cue(before: str) -> str | None:
    """Return the last word before a name, if that word makes the name a place: "in", "after" or "add a field to"."""
    clause = re.split(_CLAUSE_BREAK, before.lower().replace("*", ""))[-1]
    words: list[str] = clause.replace("(", " ").split()
    if not words:
        return None
    *earlier, last = words
    if last == "to" and any(word in _ADDING_VERBS for word in earlier):
        return last
    if last == "like" and earlier and earlier[-1] in WORDS["namings"]:  # "a name like `X`" only proposes one
        return None
    return last if last in WORDS["landmarks"] else None


def _name_at(text: str, block: Block, start: int, cue: str) -> SymbolClaim | None:
    """Return the claim on the name that begins at `start`, with or without backticks."""
    if text.startswith("`", start):
        return _name_in_span(text, block, start, cue)
    found = re.compile(_NAME).match(text, start, min(block.end, start + _LONGEST_NAME))
    if found is None:
        return None
    end = found.end()
    if text.startswith(("/", "-", "\\", "<", "{", "(s)"), end):  # a path, a compound, a template or a plural
        return None
    if re.compile(_NON_ASCII_LETTER).match(text, end):  # the word goes on
        return None
    return _claim(found, block, found.span(), cue, is_call=text.startswith("(", end))


def _name_in_span(text: str, block: Block, offset: int, cue: str) -> SymbolClaim | None:
    """Return the claim of the code span at the offset, if that span is a name, a call, or a flag with its value."""
    span = block.span_at(offset)
    if span is None or span.kind != "code":
        return None
    if span.end - span.start > _LONGEST_SPAN:
        return None
    from_name_on = text[span.start : span.end].lstrip("` ")
    found = re.compile(_NAME).match(text, span.end - len(from_name_on), span.end)
    if found is None:
        return None
    rest = text[found.end() : span.end].rstrip("` ")
    is_call = rest.startswith("(") or text.startswith("()", span.end)
    is_flag_with_value = found["flag"] and rest.startswith((" ", "="))
    if not rest or is_call or is_flag_with_value:
        return _claim(found, block, (span.start, span.end), cue, is_call=is_call)
    return None


def _claim(
    found: re.Match[str], block: Block, outer: tuple[int, int], cue: str, *, is_call: bool
) -> SymbolClaim | None:
    """Make a claim of a match of `_NAME`, unless the match may be a plain word, a file or a placeholder."""
    is_flag = bool(found["flag"])
    if not (is_flag or is_call or _is_spelt_as_code(found["qualified"])):
        return None
    group = "flag" if is_flag else "last"
    name = found[group]
    if len(name) < _SHORTEST_NAME or _is_placeholder(name):
        return None
    return SymbolClaim(name, found.start(group), is_flag, block, outer, cue)


def _is_spelt_as_code(name: str) -> bool:
    """Whether the name is in snake_case or camelCase, and is no file's name."""
    return not has_extension(name) and bool(re.search(_SNAKE_OR_CAMEL_CASE, name))


def _is_placeholder(name: str) -> bool:
    """Whether the name stands for others, as `fooBar` and the prefixes `--with-` and `CART_` do."""
    if name.endswith("-"):
        return True
    if name.endswith("_") and not name.startswith("_"):
        return True
    return any(word.lower() in SHAPES["placeholders"] for word in re.findall(_WORD_OF_A_NAME, name))

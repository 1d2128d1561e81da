"""What the words around a leaked path say of it."""

import re
from typing import NamedTuple

_PLACE = (
    r"files?|folders?|dir|director(?:y|ies)|repo|repository|root|project|checkout|worktree|workspace|cache|logs?"
    r"|script|spec|plan|docs?|documents?|source|location|template|module|package"
)
_USES_A_FILE = (
    r"see|read|open|follow|edit|modify|update|create|write|extend|change|fix|review|check|run|test|reference"
    r"|delete|remove|copy|move|compare|cd"
)
_GOES_TO = r"(?:write|save|export|append|go|back|switch|refer|relative|cop(?:y|ied)|move)\w*\b.{0,120}\b(?:in)?to"
# What must stand right before a path in prose: nothing, a label, a verb that uses a file, or a word for a place.
_NAMES_A_PLACE = (
    rf"(?is)(?:^|\(|\b(?:{_USES_A_FILE}|in|inside|within|at|under|from|of|{_GOES_TO}|(?:{_PLACE})(?: is| are)?):?"
    r"|(?:^|[|,;] )(?-i:[^\W_a-z])[^\W_]*(?:[ /-][^\W_]+){0,4}(?: \([^()]*\))?[:：]|[^\x00-\x7f])$"
)
_NAMES_THE_CHECKOUT = r"(?i)\b(?:(?:repo|repository|project) root|worktree|checkout|working directory)(?: at| is)?\W*$"
_ANOTHER_ITEM = r"(?:\S*[/\\]\S*(?:\s*,|,?\s+(?:and|or))\s*)+$"
_ABOUT_THE_SPELLING = (
    r"(?i)\b(?:absolute|full(?:y qualified)? path|hard-?cod|literal|expand|expect|resolves? to|prints?\b|payload|leak"
    r"|redact|saniti[sz]|instead of|search\w* for|grep\w* for|occurrence|sym(?:bolic )?link|cron|values?\b|defaults?\b"
    r"|sets?\b[^.]{0,60}\b(?:to|as)\b|point\w*\b[^.]{0,40}\b(?:at|to)\b|(?-i:PATH\b))"
)
_ABOUT_ANOTHER_MACHINE = (
    r"(?i)\b(?:container|docker|mount|remote|ssh|sudo|windows|on the (?:\w+ )?(?:server|host|box|vm))"
)
_SINGLES_OUT_ONE_COPY = r"(?i)\b(?:delet|remov|wip|eras|compar|diff|cop(?:y|ie)|mov|sync|overwrit|never|not\b)|n['’]t\b"
_OTHER_COPIES = (
    r"(?i)work[ -]?tree|\b(?:main|primary|root|original|parent|other|another|second|old|separate|fresh|new|live)"
    r" (?:checkout|clone|copy|repo|repository|working (?:copy|tree))\b|\bgit clone\b|\bcheckouts\b"
)


class Sentence(NamedTuple):
    """The words around a path, or around the command that holds it."""

    labels: str  # the list item, lead-in or table headers that it stands under
    before: str
    after: str


def names_a_place(sentence: Sentence) -> bool:
    """Whether prose plainly points at a file or folder. In any other phrase, the path may be a value."""
    lead = re.sub(r"[`*@\[]", "", sentence.before[-200:])
    return bool(re.search(_NAMES_A_PLACE, re.sub(_ANOTHER_ITEM, "", lead).strip()))


def needs_its_spelling(sentence: Sentence) -> bool:
    """Whether it speaks of how the path is written, or of a machine where the reader's folders are not."""
    words = _words(sentence)
    is_about_spelling = re.search(_ABOUT_THE_SPELLING, words) and not names_the_checkout(sentence.before)
    return bool(is_about_spelling or re.search(_ABOUT_ANOTHER_MACHINE, words))


def names_the_checkout(lead: str) -> bool:
    """Whether the words before a path say that it is where the work happens."""
    return bool(re.search(_NAMES_THE_CHECKOUT, lead[-60:])) and not re.search(r"(?i)\bsets?\b", lead)


def singles_out_one_copy(sentence: Sentence) -> bool:
    """Whether it removes, compares or forbids the file, which is then not the same thing in every checkout."""
    return bool(re.search(_SINGLES_OUT_ONE_COPY, _words(sentence)))


def speaks_of_other_copies(text: str) -> bool:
    return bool(re.search(_OTHER_COPIES, text))


def _words(sentence: Sentence) -> str:
    return " ".join(word for word in " ".join(sentence).split() if "/" not in word and "\\" not in word)

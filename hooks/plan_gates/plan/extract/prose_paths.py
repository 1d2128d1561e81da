"""Finds the paths in running text, such as `src/cart.py` in "Edit (**src/cart.py**), then test".

`text` is the whole plan, and each offset counts from its start.
"""

import re
from collections.abc import Iterable, Iterator

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import Cue
from plan_gates.plan.extract.shape import MAX_LENGTH, shapes_of
from plan_gates.plan.wording import VERBS

# Matches a slash, or a dot before a letter, and all up to the next space: `/cart.py` in `src/cart.py`.
# It means the same as `(?:/|\.[A-Za-z])\S*`.
SIGN_OF_A_PATH = re.compile(r"[/.](?:(?<=/)|[A-Za-z])\S*")
# The printable ASCII characters, less the space and these five: " ' ; ` |
_ASCII = r"!#-&(-:<-_a-{}~"
# Latin with accents, Greek and Cyrillic. Japanese and Chinese are left out, as their prose runs straight into a path.
_ALPHABETS = r"\xa1-\u052f\u1e00-\u1eff"
# Matches `(src/café.py),`: a word with its punctuation.
_WORD = re.compile(f"[{_ASCII}{_ALPHABETS}…]+")
# Matches `a.py` and then `src/{b,c}.py` in `a.py,src/{b,c}.py`.
_BETWEEN_COMMAS = r"(?:\{[^{}]*\}|[^,])+"
# Matches the end of `cart.py:__version__`, whose underscores are no emphasis.
_DUNDER_AT_END = r"[:.#]__[^\W_]+(?:_[^\W_]+)*__$"
# Matches `(items` in `cart.py:total(items`.
_CALL_ARGUMENTS = r"(?<=\w)\(.*"
_CLOSING_PUNCTUATION = ".,:!?)]>*_"
_OPENING_BRACKET = {")": "(", "]": "[", ">": "<"}


def claims_of_token(
    token: str,
    start: int,
    syntax: Syntax,
    block: Block,
    *,
    outer: tuple[int, int] | None = None,
    base: str | None = "",
    cue: Cue | None = None,
) -> list[PathClaim]:
    """Return a claim for each path that the token could be.

    `outer` is the range that holds the token, by default the token's own. `base` is the folder that the path counts
    from: "" for the root, and None for a folder outside the repository.
    """
    outer = outer or (start, start + len(token))
    return [PathClaim(shape, start + len(shape.sigil), syntax, block, outer, base, cue) for shape in shapes_of(token)]


def claims_in_prose(
    text: str, block: Block, start: int, end: int, syntax: Syntax = Syntax.PROSE
) -> Iterator[PathClaim]:
    """Yield the claims between `start` and `end`.

    Few words are paths. So the search jumps to each sign of a path, and reads only the words around that sign.
    """
    while sign := SIGN_OF_A_PATH.search(text, start, end):
        space_before = text.rfind(" ", start, sign.start())
        for word in _WORD.finditer(text, max(space_before, start), sign.end()):
            has_separator = "/" in word.group() or "." in word.group()
            if has_separator and len(word.group()) <= MAX_LENGTH:
                yield from _in_word(text, block, word, syntax)
        start = sign.end()


def _in_word(text: str, block: Block, word: re.Match[str], syntax: Syntax) -> Iterator[PathClaim]:
    for piece in _split_at_commas(text, word):
        opened = _without_opening_marks(piece.group())
        start = piece.end() - len(opened)
        token = _without_call_arguments(_without_closing_marks(opened))
        if not _is_lookalike(text, token, start):
            yield from claims_of_token(token, start, syntax, block)


def _split_at_commas(text: str, word: re.Match[str]) -> Iterable[re.Match[str]]:
    if "," not in word.group():
        return [word]
    return re.compile(_BETWEEN_COMMAS).finditer(text, word.start(), word.end())


def _is_lookalike(text: str, token: str, start: int) -> bool:
    """Whether the token at `start` is no whole path, although it may be spelt like one."""
    if token.endswith(("/", "-", "_")) and text.startswith("<", start + len(token)):
        return True  # a placeholder follows, as in src/<name>
    if all(part in VERBS for part in token.lower().split("/")) and token[0].isupper():
        return True  # a choice of verbs, as in Create/update
    return text.endswith(('="', "='"), 0, start)  # an attribute's value, as in type="text/css"


def _without_opening_marks(word: str) -> str:
    """Return the word less its opening brackets and emphasis. The stars of `*.py` and `**/a.py` stay."""
    token = word.lstrip("([<>")
    without_stars = token.lstrip("*")
    if not without_stars.startswith(("/", ".")):
        token = without_stars
    is_in_underscores = token.startswith("_") and token.rstrip(".,:)").endswith("_")
    if is_in_underscores:
        return token[1:]
    return token


def _without_closing_marks(token: str) -> str:
    """Return the token less the punctuation and emphasis at its end."""
    while token and token[-1] in _CLOSING_PUNCTUATION and not _owns_last_mark(token):
        token = token[:-1]
    return token


def _owns_last_mark(token: str) -> bool:
    """Whether the last character is part of the path, as in `src/*`, `a.py:__all__` and `pages/[id]`."""
    if token.endswith(("/*", "...")) or re.search(_DUNDER_AT_END, token):
        return True
    last = token[-1]
    if last not in _OPENING_BRACKET:
        return False
    return token.count(_OPENING_BRACKET[last]) >= token.count(last)


def _without_call_arguments(token: str) -> str:
    if "(" not in token:
        return token
    return re.sub(_CALL_ARGUMENTS, "", token)

"""Keeps a plan's leaks out of the review's own files, which are committed too."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.gates.leaks.scan import Leak, scan

Origins = Mapping[str, tuple[int, int]]  # For each numbered mask, this gives the range of the plan that it hides.

_ACCOUNT = "user"
_MAX_NAME = 40
_WORD = r"\w+(?:[.@+-]\w+)*"
_NUMBERED = r"\{(user|env-\w+)-\d+\}"
# These identify nobody, and masking them in a sentence would garble it.
_ORDINARY_WORDS = frozenset(
    {"admin", "app", "dev", "developer", "me", "node", "root", "runner", "test", "user", "you"}
    | {"centos", "debian", "deploy", "docker", "git", "jenkins", "postgres", "ubuntu", "vagrant", "vscode"}
)

# The scan stops at the first character that is rare in a name. These patterns say how a name can go on from there.
_NAME_PART = r"\w[\w.@+-]{0,100}(?<!\.)"
_JOINED_PARTS = rf"(?:(?:\\[_ ]|['’](?!s\b)){_NAME_PART})*"  # as in ann\_lee, Ann\ Lee and O'Brien
_SPACED_PART = rf",? \(?{_NAME_PART}{_JOINED_PARTS}\.?\)?"  # as in Ann Lee, Ann B. Lee and Ann (Work)
_DOMAIN = r"[A-Z][A-Z\d-]+|[\w.-]+\.(?:com|org|net|edu|local|lan|internal)"


class _Secret(NamedTuple):
    start: int
    end: int
    label: str


class Masks:
    """An account's name becomes `{user}`, and a variable such as `$HOME` becomes `{env-HOME}`.

    In copies of the plan the masks are numbered, as in `{user-1}`, so that `apply` can put back what they hide.
    `edits` holds the quote and the replacement of each edit that a reviewer proposed.
    """

    def __init__(
        self,
        plan: Source,
        others: Sequence[Source],
        edits: Sequence[tuple[str, str]],
        allowed_accounts: Collection[str],
    ) -> None:
        self._allowed = allowed_accounts
        self._numbered: dict[str, str] = {}
        self.origins: dict[str, tuple[int, int]] = {}
        may_be_in_plan = "\n".join([plan.text, *(replacement for _, replacement in edits)])
        taken = {found[0] for found in re.finditer(_NUMBERED, may_be_in_plan)}
        numbers = count(1)
        for start, end, label in self._leaked(plan.text):
            if plan.text[start:end] not in self._numbered:
                mask = next(mask for number in numbers if (mask := f"{{{label}-{number}}}") not in taken)
                self._numbered[plan.text[start:end]] = mask
                self.origins[mask] = (start, end)
        # A reviewer may repeat a name outside its path. It is a secret only if nothing else uses it as a word.
        names, words = self._names_and_words("\n".join(source.text for source in (plan, *others)))
        for quote, replacement in edits:
            words |= self._names_and_words(replacement)[1] - _words_in(quote)
        self._private_words = names - words - _ORDINARY_WORDS

    def hide(self, text: str) -> str:
        """Return the text with masks, for a report or a page."""
        return self._replaced(text, lambda label: f"{{{label}}}")

    def elide(self, text: str) -> str:
        """Return the text with neither leaks nor masks, for a note that goes into the plan."""
        return self._replaced(text, lambda label: "…" if label == _ACCOUNT else label.removeprefix("env-"))

    def hide_in(self, source: Source) -> Source:
        """Return a copy of a document with its leaks masked, and every other byte kept."""
        return source.edited(
            Edit(start, end, self._numbered.get(source.text[start:end], f"{{{label}}}"))
            for start, end, label in self._leaked(source.text)
        )

    def adds_leak(self, before: str, after: str) -> bool:
        """Return whether `after` leaks a name or a variable that `before` does not."""
        old, new = ({text[each.start : each.end] for each in self._leaked(text)} for text in (before, after))
        return not new <= old

    def _replaced(self, text: str, stand_in: Callable[[str], str]) -> str:
        words = re.finditer(_WORD, text) if self._private_words else ()
        named = (_Secret(*word.span(), _ACCOUNT) for word in words if word[0].casefold() in self._private_words)
        pieces, done = [], 0
        for start, end, label in sorted([*self._leaked(text), *named], key=lambda each: (each.start, -each.end)):
            if start >= done:
                pieces += [text[done:start], stand_in(label)]
                done = end
        return "".join(pieces) + text[done:]

    def _leaked(self, text: str) -> Iterator[_Secret]:
        for leak in scan(text):
            if not leak.account:
                variable = re.search(r"(?i)home(?:path)?|user(?:name|profile)?", text[leak.start : leak.home_end])
                yield _Secret(leak.start, leak.home_end, f"env-{variable[0] if variable else 'HOME'}")
            elif leak.account.casefold() not in self._allowed:
                yield from _account_in(text, leak)

    def _names_and_words(self, text: str) -> tuple[set[str], set[str]]:
        """Return the words in the text's account names, and the words in the rest of it."""
        accounts = [each for each in self._leaked(text) if each.label == _ACCOUNT]
        names = unquote(" ".join(text[each.start : each.end] for each in accounts))
        rest = Source("", text).edited(Edit(each.start, each.end, " ") for each in accounts)
        return _words_in(f"{names} {names.replace('@', ' ')}"), _words_in(rest.text)


def _words_in(text: str) -> set[str]:
    return set(re.findall(_WORD, text.casefold()))


def _account_in(text: str, leak: Leak) -> Iterator[_Secret]:
    """Yield the name in a leak. It need not end the home folder: a flattened one, like -Users-sam-shop, runs on."""
    name = re.compile(rf"(?:(?<=[/\\-])|(?<=%2[Ff])|(?<=%5[Cc])){re.escape(leak.account)}(?!\w)")
    spans = [found.span() for found in name.finditer(text, leak.start, leak.home_end)]
    for start, end in spans or [(leak.start, leak.home_end)]:
        yield _Secret(start, _end_of_name(text, leak, start, end), _ACCOUNT)


def _end_of_name(text: str, leak: Leak, start: int, end: int) -> int:
    """Return where the name that the scan found at `start:end` really ends. In doubt, more is hidden."""

    def past(pattern: str) -> int:
        rest = re.compile(pattern).match(text, end)
        return rest.end() if rest else end

    separator, opening = text[start - 1], text[leak.start - 1 : leak.start]
    is_under_home = text.endswith("home/", 0, start)
    if is_under_home and re.fullmatch(_DOMAIN, text[start:end]):
        end = past(rf"/{_NAME_PART}(?=/)")
    if is_under_home:
        end = past(rf"(?:\\{{1,4}}|%5[Cc])(?!_){_NAME_PART}")  # as in CORP\ann
    end = past(_JOINED_PARTS)
    # A space is part of the name if the path goes on after it, or if quotes show where the path ends.
    ends = [past(rf"(?:{_SPACED_PART}){{1,3}}(?=\\)"), past(rf"{_SPACED_PART}(?=/)")]
    if opening in ("`", '"', "'") and not is_under_home:
        ends.append(past(rf"(?:{_SPACED_PART}){{1,3}}(?=/|{opening})"))
    # Otherwise only capitals show it, as in Ann Lee, Ann van Lee, and the flattened -Users-Ann-Lee-shop.
    if not text[start].islower():
        gap = "-" if separator == "-" else " "
        part = re.compile(rf"{gap}(?:[a-z]{{2,3}}{gap}(?=\w+[/\\]))?([^\W\d_]\w*){_JOINED_PARTS}(?!:[/\\])")
        while (word := part.match(text, end)) and not word[1].islower() and word.end() - start < _MAX_NAME:
            end = word.end()
    return max(end, *ends)


def unmasked(text: str, origins: Origins, plan: str) -> str:
    """Return the text with each numbered mask put back. `plan` must be the text that the origins were taken from."""
    return re.sub(_NUMBERED, lambda mask: plan[slice(*origins[mask[0]])] if mask[0] in origins else mask[0], text)


def is_masked_copy(masked: str, source: Source) -> bool:
    """Return whether the two differ only in what the masks hide, which need not be known."""
    masks = Masks(source, [], [], allowed_accounts=())
    first, second = (re.sub(_NUMBERED, r"{\1}", masks.hide(text)) for text in (masked, source.text))
    return first == second

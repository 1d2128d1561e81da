"""Keeps a plan's leaks out of the review's own files, which are committed too."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.documents.source import Source
from plan_gates.gates.leaks.scan import Leak, scan

Origins = Mapping[str, tuple[int, int]]  # for each numbered mask, where the plan has the text that it stands for

_ACCOUNT = "user"
_WORD = r"\w+(?:[.@+-]\w+)*"
_NUMBERED = r"\{(user|env-\w+)-\d+\}"
# The scan ends a name at a space, which Windows allows, and at the backslash that Markdown puts before `_`.
_REST_OF_NAME = re.compile(r"(?: [\w.-]+){1,2}(?=\\)|(?:\\_[^\W_]*)+(?=/)")
# These identify nobody, and masking them in a sentence would garble it.
_ORDINARY_WORDS = frozenset({"admin", "app", "dev", "developer", "me", "node", "root", "runner", "test", "user", "you"})


class _Secret(NamedTuple):
    start: int
    end: int
    label: str


class Masks:
    """An account's name becomes `{user}`, and a variable such as `$HOME` becomes `{env-HOME}`.

    In copies of the plan the masks are numbered, as in `{user-1}`, so that `apply` can put back what they hide.
    """

    def __init__(self, plan: Source, others: Sequence[Source], allowed_accounts: Collection[str]) -> None:
        self._allowed = allowed_accounts
        self._numbered: dict[str, str] = {}
        self.origins: dict[str, tuple[int, int]] = {}
        taken = {found[0] for found in re.finditer(_NUMBERED, plan.text)}
        numbers = count(1)
        for start, end, label in self._leaked(plan.text):
            if plan.text[start:end] not in self._numbered:
                mask = next(mask for number in numbers if (mask := f"{{{label}-{number}}}") not in taken)
                self._numbered[plan.text[start:end]] = mask
                self.origins[mask] = (start, end)
        self._private_words = self._only_in_leaks([plan, *others])

    def hide(self, text: str) -> str:
        """For text that never goes back into the plan."""
        pieces, done = [], 0
        for start, end, label in self._secrets(text):
            pieces += [text[done:start], f"{{{label}}}"]
            done = end
        return "".join(pieces) + text[done:]

    def hide_in(self, source: Source) -> Source:
        """A copy that keeps its lines, and every other byte."""
        return source.edited(
            Edit(start, end, self._numbered.get(source.text[start:end], f"{{{label}}}"))
            for start, end, label in self._secrets(source.text)
        )

    def adds_leak(self, before: str, after: str) -> bool:
        old, new = ({text[each.start : each.end] for each in self._leaked(text)} for text in (before, after))
        return not new <= old

    def _secrets(self, text: str) -> Iterator[_Secret]:
        words = re.finditer(_WORD, text) if self._private_words else ()
        named = (_Secret(*word.span(), _ACCOUNT) for word in words if word[0].casefold() in self._private_words)
        done = 0
        for secret in sorted([*self._leaked(text), *named], key=lambda each: (each.start, -each.end)):
            if secret.start >= done:
                yield secret
                done = secret.end

    def _leaked(self, text: str) -> Iterator[_Secret]:
        for leak in scan(text):
            if not leak.account:
                variable = re.search(r"(?i)home(?:path)?|user(?:name|profile)?", text[leak.start : leak.home_end])
                yield _Secret(leak.start, leak.home_end, f"env-{variable[0] if variable else 'HOME'}")
            elif leak.account.casefold() not in self._allowed:
                yield from _account_in(text, leak)

    def _only_in_leaks(self, sources: Sequence[Source]) -> set[str]:
        """The names that a reviewer could repeat outside a path, and that the documents tell in no other way."""
        everything = Source("", "\n".join(source.text for source in sources))
        accounts = [each for each in self._leaked(everything.text) if each.label == _ACCOUNT]
        if not accounts:
            return set()
        names = set(re.findall(_WORD, " ".join(everything.text[each.start : each.end] for each in accounts).casefold()))
        rest = everything.edited(Edit(each.start, each.end, " ") for each in accounts)
        return names - _ORDINARY_WORDS - set(re.findall(_WORD, rest.text.casefold()))


def _account_in(text: str, leak: Leak) -> Iterator[_Secret]:
    """The name need not end the home folder: a flattened one, such as -Users-sam-shop, runs on."""
    name = re.compile(rf"(?:(?<=[/\\-])|(?<=%2[Ff])|(?<=%5[Cc])){re.escape(leak.account)}(?!\w)")
    spans = [found.span() for found in name.finditer(text, leak.start, leak.home_end)]
    for start, end in spans or [(leak.start, leak.home_end)]:
        rest = _REST_OF_NAME.match(text, end)
        yield _Secret(start, rest.end() if rest else end, _ACCOUNT)


def unmasked(text: str, origins: Origins, plan: str) -> str:
    """`plan` must be the text that the origins were taken from."""
    return re.sub(_NUMBERED, lambda mask: plan[slice(*origins[mask[0]])] if mask[0] in origins else mask[0], text)


def is_masked_copy(masked: str, source: Source) -> bool:
    """Whether the two differ only in what the masks hide, which need not be known."""
    masks = Masks(source, [], allowed_accounts=())
    first, second = (re.sub(_NUMBERED, r"{\1}", masks.hide(text)) for text in (masked, source.text))
    return first == second

"""Keeps a plan's leaks out of the review's own files, which are committed too."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.gates.leaks.account_names import name_spans
from plan_gates.gates.leaks.scan import scan

Origins = Mapping[str, tuple[int, int]]  # For each numbered mask, this gives the range of the plan that it hides.

_ACCOUNT = "user"
_VARIABLE = "env-"
# Matches `{user-1}` and `{env-HOME-2}`, and captures the label without its number.
_NUMBERED_MASK = r"\{(user|env-\w+)-\d+\}"
# Matches those, and also `{user}` and `{env-HOME}`.
_ANY_MASK = r"\{(user|env-\w+)(?:-\d+)?\}"
# Matches the name in `$HOME`, `${USER}` and `%UserProfile%`.
_VARIABLE_NAME = r"(?i)home(?:path)?|user(?:name|profile)?"


class _Secret(NamedTuple):
    start: int
    end: int
    label: str  # what its mask says: `user` or `env-HOME`


class Masks:
    """Hides what the leak gate would report: `/Users/sam` becomes `/Users/{user}`, and `$HOME` becomes `{env-HOME}`.

    An account's name is hidden only in such a path, since elsewhere `max` or `mark` may be a word, or code.
    In copies of the plan the masks are numbered, as in `{user-1}`, so that `apply` can put back what they hide.
    """

    def __init__(
        self,
        plan: Source,
        others: Sequence[Source],
        replacements: Sequence[str],
        allowed_accounts: Collection[str],
    ) -> None:
        """`others` are the review's other documents, and `replacements` the texts that reviewers would put in.

        No numbered mask is spelt like any text in them, or in the plan.
        """
        self._allowed_accounts = allowed_accounts
        texts = [plan.text]
        texts += [other.text for other in others]
        texts += replacements
        taken = {found[0] for text in texts for found in re.finditer(_NUMBERED_MASK, text)}
        self.origins = self._number_secrets(plan.text, taken)
        self._numbered_masks = {plan.text[start:end]: mask for mask, (start, end) in self.origins.items()}

    def hide(self, text: str) -> str:
        """Return the text with a plain mask on each leak, for a report or a page."""
        pieces, position = [], 0
        for start, end, label in self._secrets_in(text):
            pieces += [text[position:start], f"{{{label}}}"]
            position = end
        return "".join(pieces) + text[position:]

    def hide_in(self, source: Source) -> Source:
        """Return a copy of a document with its leaks masked, and every other byte kept."""
        return source.edited(self.edits_for(source))

    def edits_for(self, source: Source) -> list[Edit]:
        """Return the edits that mask a document's leaks, in order."""
        edits = []
        for start, end, label in self._secrets_in(source.text):
            plain_mask = f"{{{label}}}"
            mask = self._numbered_masks.get(source.text[start:end], plain_mask)
            edits.append(Edit(start, end, mask))
        return edits

    def has_leak(self, text: str) -> bool:
        return bool(self._secrets_in(text))

    def adds_leak(self, before: str, after: str) -> bool:
        """Return whether `after` leaks a name or a variable that `before` does not."""
        known = {before[start:end] for start, end, _ in self._secrets_in(before)}
        return any(after[start:end] not in known for start, end, _ in self._secrets_in(after))

    def _number_secrets(self, plan: str, taken: Collection[str]) -> Origins:
        """Give a numbered mask to each name and variable that the plan leaks, and note where it first stands."""
        firsts: dict[str, _Secret] = {}
        for secret in self._secrets_in(plan):
            firsts.setdefault(plan[secret.start : secret.end], secret)
        origins = {}
        numbers = count(1)  # All the labels share one sequence.
        for start, end, label in firsts.values():
            mask = f"{{{label}-{next(numbers)}}}"
            while mask in taken:
                mask = f"{{{label}-{next(numbers)}}}"
            origins[mask] = (start, end)
        return origins

    def _secrets_in(self, text: str) -> list[_Secret]:
        """Return what must be hidden, in order. Of two ranges that overlap, the one that starts first is kept."""
        secrets: list[_Secret] = []
        for secret in sorted(self._scan(text), key=lambda each: (each.start, -each.end)):
            if not secrets or secret.start >= secrets[-1].end:
                secrets.append(secret)
        return secrets

    def _scan(self, text: str) -> Iterator[_Secret]:
        """Yield each variable for a home folder, and each account's name that is not allowed."""
        for leak in scan(text):
            if not leak.account:  # The leak is then a variable, such as `$HOME` or `%USERNAME%`.
                found = re.search(_VARIABLE_NAME, text[leak.start : leak.home_end])
                name = found[0] if found else "HOME"
                yield _Secret(leak.start, leak.home_end, _VARIABLE + name)
            elif leak.account.casefold() not in self._allowed_accounts:
                yield from (_Secret(start, end, _ACCOUNT) for start, end in name_spans(text, leak))


def mask_legend(masked_text: str) -> str:
    """Return a paragraph that says what each mask in the text stands for. It is empty if the text has none."""
    sentences = []
    for label in sorted(set(re.findall(_ANY_MASK, masked_text))):
        if label == _ACCOUNT:
            sentences.append("In the path of a home folder, `{user}` stands for an account's name.")
        else:
            sentences.append(f"`{{{label}}}` stands for the environment variable {label.removeprefix(_VARIABLE)}.")
    if not sentences:
        return ""
    reason = "This review masks machine-local references, so that it can be committed."
    return " ".join([reason, *sentences, "Copies of the plan number their masks."])


def unmasked(text: str, origins: Origins, plan: str) -> str:
    """Return the text with each numbered mask put back. `plan` must be the text that the origins were taken from."""
    hidden = {mask: plan[start:end] for mask, (start, end) in origins.items()}
    return re.sub(_NUMBERED_MASK, lambda mask: hidden.get(mask[0], mask[0]), text)


def is_masked_copy(masked: str, source: Source) -> bool:
    """Return whether `masked` is the source with masks on it. What the masks hide is not compared."""
    # With no account allowed, both texts are masked in full, so it does not matter which ones the review allowed.
    masks = Masks(source, others=[], replacements=[], allowed_accounts=())

    def with_plain_masks(text: str) -> str:
        return re.sub(_NUMBERED_MASK, r"{\1}", masks.hide(text))

    return with_plain_masks(masked) == with_plain_masks(source.text)

"""Hides the secrets and the accounts' names in a text. Every line keeps its number."""

import re
from collections.abc import Collection

from plan_gates.core.source import Source
from plan_gates.fact_check.secret_columns import column_secrets
from plan_gates.fact_check.secret_contexts import secrets_in_context
from plan_gates.fact_check.secret_shapes import shaped_secrets
from plan_gates.fact_check.secret_values import named_secrets
from plan_gates.gates.leaks.account_names import name_spans
from plan_gates.gates.leaks.scan import scan

SECRET, ACCOUNT = "{secret}", "{user}"


def masked(source: Source, allowed_accounts: Collection[str]) -> Source:
    text = source.text
    secrets = [
        *shaped_secrets(text),
        *secrets_in_context(text),
        *named_secrets(source.name, text),
        *column_secrets(source.name, text),
    ]
    hidden = [(*span, SECRET) for span in secrets]
    for leak in scan(text):
        if leak.account and leak.account.casefold() not in allowed_accounts:
            hidden += [(*span, ACCOUNT) for span in name_spans(text, leak)]
    pieces, done = [], 0
    for start, end, mask in sorted(hidden):
        if start >= done:
            pieces += [text[done:start], re.sub(r"\S.*", mask, text[start:end])]
        elif end > done:  # It overlaps the last one, whose mask stands for both.
            pieces.append("\n" * text.count("\n", done, end))
        done = max(done, end)
    return Source(source.name, "".join(pieces) + text[done:])


def may_overlap_a_mask(words: str) -> bool:
    """Return whether a masked text could hold these words although the original does not."""
    return "{" in words or "}" in words or any(words.lower() in mask for mask in (SECRET, ACCOUNT))

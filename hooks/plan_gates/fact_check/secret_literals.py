"""Tells a literal, which may be a secret, from a placeholder such as `${TOKEN}` or `<your key>`, which is none."""

import re
from collections.abc import Iterator

from plan_gates.fact_check.secret_names import Name
from plan_gates.fact_check.secret_shapes import Span

NUMBER = re.compile(r"(?:0x[0-9A-Fa-f]+|\d[\d_.]*)\b")  # 0xFF or 1_000
_LONGEST_COUNT = 7  # characters. A longer number is more likely a key.
# Matches a value that holds no secret: `${TOKEN}`, `<your key>`, `settings.api_key`, a type or a constant.
_NO_LITERAL = re.compile(
    r"""(?: \$\{[^\n]*\} | \$\([^\n]* | \$[A-Z_]+                     # ${TOKEN}  $(cat token)  $TOKEN
          | \{\{.* | \{\w*\} | %\(?\w+[%)]s? | %[sdqv]                # {{ token }}  {token}  %(token)s  %s
          | <[\w -]+> | \W*                                           # <your key>  ***
          | (?:self|this|process|os|settings|config|var|secrets|env)\.[A-Za-z_.]+  # settings.api_key
          | (?i:true|false|null|none|nil|yes|no|required|optional|read|write|include|bearer|basic
              |str|string|int|number|bool|boolean|bytes|any|text|the|an?)  # a keyword, a type or an article
        ) [,;:.?]*""",
    re.VERBOSE,
)
# Matches a string's content that is blank, or is `${TOKEN}`, `$TOKEN`, `{{ token }}` or `Bearer {token}`.
_ONLY_A_VARIABLE = r"(?:Bearer |Basic )?(?:\$?\{\{?[\w. ]*\}\}?|\$[A-Z_]+|\$\d|\s*)"


def if_literal(found: re.Match[str] | None, name: Name) -> Iterator[Span]:
    """Yield the range of the match's value, if that may be a secret."""
    if found and is_literal(found["value"], name):
        yield found.span("value")


def is_literal(value: str, name: Name) -> bool:
    """Return whether a value with no quotes may be a secret."""
    if NUMBER.fullmatch(value):
        return name.is_password or len(value) > _LONGEST_COUNT
    if value.rstrip(",)") == name.text:  # a variable that is passed on, as in `token=token,`
        return False
    return not _NO_LITERAL.fullmatch(value)


def content_of(string: str, start: int) -> Iterator[Span]:
    """Yield the span inside the quotes of a string at `start`, unless it is blank or only names a variable."""
    quotes = 3 if string.startswith(('"""', "'''")) else 1
    content = string[quotes:-quotes]
    if not re.fullmatch(_ONLY_A_VARIABLE, content):
        yield start + quotes, start + quotes + len(content)

"""Finds the secrets that show by their own shape, such as tokens and random keys, and those of Kubernetes."""

import operator
import re
import string
from collections.abc import Iterator

Span = tuple[int, int]

# Each pattern runs only on a text that has one of its marks. Its one group is the secret.
_MARKED_TOKENS = {
    # a password's hash, as in $2b$12$abc…
    ("$2", "$argon", "$apr1", "$6$"): re.compile(r"(\$(?:2[aby]|argon2\w*|apr1|6)\$[\w$./+=,]{20,})"),
    # a JSON Web Token
    ("eyJ",): re.compile(r"(?<![\w-])(eyJ[\w-]{10,}+\.[\w.-]{10,})"),
    # SG.abc.def from SendGrid, ya29.abc from Google and hvs.abc from Vault
    ("SG.", "ya29.", "hvs."): re.compile(r"\b((?:SG|ya29|hvs)\.[\w-]{16,}[\w.-]*)"),
}

# Matches the indented lines under `data:` or `stringData:`.
_DATA_OF_A_MANIFEST = re.compile(
    r"""^ (?P<indent> [ ]* ) (?:data|stringData): \n
        (?: (?P=indent) [ ] .* \n?    # a line that is indented deeper,
          | \n                        # or an empty line
        )+""",
    re.MULTILINE | re.VERBOSE,
)
# Matches one such line: `  password: abc`, or just `  abc` where a value goes on. The group is `abc`.
_VALUE_IN_DATA = re.compile(r"\n +(?:[\w.-]+: +)?(.+)")

_LONG_WORD = re.compile(r"[A-Za-z0-9_+/-]{20,}")  # Only such words are searched for the tokens and keys below.
_WELL_KNOWN_TOKEN = re.compile(
    r"""(?<![A-Za-z0-9])
        (?: A[KS]IA[A-Z0-9]{16}                                      # AWS
          | (?: gh[opsur]_ | github_pat_ | gl(?:pat|rt|dt)-          # GitHub, GitLab
              | xox[a-z]- | xapp- | [sr]k_(?:live|test)_ | whsec_    # Slack, Stripe
              | AIza | GOCSPX- | sk- | gsk_ | xai- | hf_             # Google, and the hosts of models
              | npm_ | pypi- | dckr_pat_ | do[opr]_v1_ | shp(?:at|ss)_ | lin_api_ | sbp_ | sntry[su]_
            )
            (?=[\w-]{0,200}[A-Z0-9])                                 # A capital or digit tells it from plain words.
            [\w-]{16,}
        )""",
    re.VERBOSE,
)
# Matches a key of 32 hexadecimal digits or more, but not the 40 of a commit's id.
_HEXADECIMAL_KEY = re.compile(
    r"(?i)(?<![0-9a-f])"
    r"(?![0-9a-f]{40}(?![0-9a-f]))"  # It is no commit's id,
    r"(?=[a-f]*+\d)"  # and has a digit.
    r"[0-9a-f]{32,}"
)
# In random text, two of three characters differ in kind from the one before. In `loadOrderV2`, far fewer do.
# This share lies between the two.
_CHANGES_IN_RANDOM_TEXT = 0.45
# Turns `loadOrder_V2` into `aaaaAaaaaA0`, where each letter and digit is replaced by its kind.
_KINDS = str.maketrans(
    string.ascii_lowercase + string.ascii_uppercase + string.digits, "a" * 26 + "A" * 26 + "0" * 10, "_+/-"
)


def shaped_secrets(text: str) -> Iterator[Span]:
    """Yield the range of each secret in the text. Ranges may overlap."""
    for marks, pattern in _MARKED_TOKENS.items():
        if any(mark in text for mark in marks):
            yield from (found.span(1) for found in pattern.finditer(text))
    if "kind: Secret" in text:  # In Kubernetes, such values are secrets under any name.
        for data in _DATA_OF_A_MANIFEST.finditer(text):
            yield from (value.span(1) for value in _VALUE_IN_DATA.finditer(text, *data.span()))
    for word in _LONG_WORD.finditer(text):
        for pattern in (_WELL_KNOWN_TOKEN, _HEXADECIMAL_KEY):
            yield from (found.span() for found in pattern.finditer(text, *word.span()))
        if _looks_random(word[0]):
            yield word.span()


def _looks_random(word: str) -> bool:
    """Return whether capitals, small letters and digits are mixed as in a generated key."""
    if word.islower() or word.isupper():
        return False
    kinds = word.translate(_KINDS)
    if "0" not in kinds:
        return False
    changes = list(map(operator.ne, kinds, kinds[1:])).count(True)
    return changes >= _CHANGES_IN_RANDOM_TEXT * len(word)

"""Finds the names, such as `DB_PASSWORD` and `apiKey`, whose values are secrets."""

import re
import string
from typing import NamedTuple

_PASSWORD_WORDS = r"pass(?:word|wd|phrase|code)|secret"
# These count even as the end of a longer word, as in PGPASSWORD and authtoken.
_SECRET_WORD = re.compile(
    rf"""(?: [a-z]*(?:{_PASSWORD_WORDS}|token|credential)
           | (?:api|app|access|auth|secret|private|master|license|signing|encryption)?key
           | (?:db|store|key|require|ssh)?pass | pwd? | psk | creds | salt | pepper
           | (?:master)?auth | authorization | bearer | cookie | sig
         ) s?""",
    re.VERBOSE,
)
# Every secret word holds one of these, and a search for them is quick.
_STEMS = ("pass", "secret", "token", "cred", "key", "pw", "psk", "salt", "pepper", "auth", "bearer", "cookie", "sig")
# A name that ends in one of these tells something about a secret, as `token_type` does.
_DESCRIPTIONS = re.compile(
    r"(?:file|path|dir|name|type|kind|field|label|length|len|size|count|limit|prefix|env|ttl|timeout|error|mode|ref"
    r"|method|provider|status|usage|budget|pattern|regex|column|placeholder|description|title|message|down|up)s?"
)
# Matches each of `API`, `Key` and `prod` in `APIKey_prod`.
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_-"
_REST_OF_NAME = re.compile(r"[A-Za-z0-9_-]{0,80}")
_LONGEST_START = 80


class Name(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def is_flag(self) -> bool:
        return self.text.startswith("--")

    @property
    def is_password(self) -> bool:
        """Return whether even a short number or a plain word would be a secret. Of `max_tokens`, it would not."""
        return bool(re.search(rf"(?i){_PASSWORD_WORDS}|pwd|[a-z_]pass$", self.text))


def secret_names(text: str) -> list[Name]:
    """Return the names, in the text's order."""
    # Outside ASCII, `lower` may change the text's length. So each such character first becomes a `?`.
    lower_case = text.encode("ascii", errors="replace").decode().lower()
    names = {_name_around(text, found.start()) for stem in _STEMS for found in re.finditer(stem, lower_case)}
    return sorted((name for name in names if _is_secret(name.text)), key=lambda name: (name.start, name.end))


def _is_secret(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name)]
    return any(map(_SECRET_WORD.fullmatch, words)) and not _DESCRIPTIONS.fullmatch(words[-1])


def _name_around(text: str, offset: int) -> Name:
    before = text[max(offset - _LONGEST_START, 0) : offset]
    start = offset - (len(before) - len(before.rstrip(_NAME_CHARACTERS)))
    rest = _REST_OF_NAME.match(text, offset)
    assert rest
    return Name(text[start : rest.end()], start, rest.end())

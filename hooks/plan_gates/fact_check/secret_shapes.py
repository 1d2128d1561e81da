"""Finds the secrets that show by their own shape, or by the command or URL that they stand in."""

import operator
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]


class _Shape(NamedTuple):
    words: list[str]  # The pattern runs only on a text that, in lower case, has one of these.
    pattern: re.Pattern[str]  # Its one group is the secret.


def _shape(words: list[str], pattern: str) -> _Shape:
    return _Shape(words, re.compile(pattern))


# Pieces of the patterns below. Upper bounds such as {1,200} keep a search quick on a huge line.
_START_OF_VALUE = r"""(?<![^\s"'`=])"""  # at the text's start, or after a space, a quote or =
_URL_USER = r"""[^\s/:"'`]{0,200}"""  # app
_URL_PASSWORD = r"""(?!\d+/)[^\s"`]{1,300}"""  # pa/ss, but not a port and a path such as 3000/
_HOST_AND_PORT = r"[\w.-]+:\d{2,5}\b"  # db:5432
_QUOTED_SECRET = r"""["']([^\n"']+)"""  # "pass
_SECRET_WORD = r"(?i:password|secret|token|key)"  # the end of DB_PASSWORD or apiKey
_NO_PLAIN_WORD = r"(?![A-Z]?[a-z-]+(?![\w=+/-]))"  # not before a whole word such as token or Token
_CURL_USER_FLAG = r"(?<!\S)(?:-u ?|--user[ =])"  # -u or --user=
_NO_VARIABLE_OR_IDS = r"(?!\$|\d+:\d)"  # not before $LOGIN or 1000:1000
_OTHER_ARGUMENTS = r"(?:[^\n]{0,200}? )?"  # the `-h db ` of `mysql -h db -ppass`
_SECRET_ARGUMENT = r"""(?!"?\$)("[^"\n]*"|'[^'\n]*'|\S+)"""  # pass or "my pass", but not $PASS or "$PASS"

_SHAPES = [
    # postgres://app:pa/ss@db, but not http://localhost:3000/@vite
    _shape(["://"], rf"://({_URL_USER}:{_URL_PASSWORD})@"),
    # https://token@example.com
    _shape(["://"], r"""://([^\s/"`]{1,300})@"""),
    # app:pass@tcp(db:3306)
    _shape(["@tcp(", "@unix("], rf"""{_START_OF_VALUE}([^\s"'`=]{{1,200}})@(?:tcp|unix)\("""),
    # app:pass@db:5432, but not node:20@sha256:1234abc
    _shape(["@"], rf"""{_START_OF_VALUE}(\w{{1,80}}:[^\s"'`/]{{1,200}})@{_HOST_AND_PORT}"""),
    # SetBasicAuth("app", "pass"), smtp.login(user, "pass") and NetworkCredential("app", "pass")
    _shape(
        ["basicauth", "basic_auth", "login(", "credential(", "credentials("],
        rf"(?i)(?:basic_?auth\w*|login|credentials?)\([^,()\n]{{1,200}}, *(?:Some\()?{_QUOTED_SECRET}",
    ),
    # user, password = "app", "pass"
    _shape(["password = "], rf"(?i), \w*password = [^,\n]{{1,200}}, *{_QUOTED_SECRET}"),
    # jdbc:oracle:thin:app/pass@db
    _shape([":thin:"], r":thin:(\S{1,200})@"),
    # https://hooks.slack.com/services/T0/B0/abc
    _shape(["hook"], r"(?:hooks\.slack\.com/\w+|/api/webhooks|\.office\.com/webhook\w*)/([\w/@-]+)"),
    # Bearer abc123, but not "Bearer token" or "Basic authentication"
    _shape(["bearer ", "basic "], rf"\b(?i:bearer|basic) +{_NO_PLAIN_WORD}([\w.~+/=-]{{6,}})"),
    # curl -u app:pass, but not -u $LOGIN:x or docker's -u 1000:1000
    _shape(["curl"], rf"""{_CURL_USER_FLAG}["']?{_NO_VARIABLE_OR_IDS}([^\s:"']*:[^\s"']+)"""),
    # curl -u "app:my pass"
    _shape(["curl"], rf"""{_CURL_USER_FLAG}["']{_NO_VARIABLE_OR_IDS}([^\s:"']*:[^\n"']+)"""),
    # mysql -ppass, but not -p$PASS
    _shape(["mysql", "mariadb"], rf"\b(?:mysql|mariadb)\w* {_OTHER_ARGUMENTS}-p{_SECRET_ARGUMENT}"),
    # docker login -p pass, sshpass -p pass, but not -p "$PASS"
    _shape(
        ["login ", "sshpass", "mongo"], rf"\b(?:login|sshpass|mongo(?:sh)?) {_OTHER_ARGUMENTS}-p +{_SECRET_ARGUMENT}"
    ),
    # redis-cli -a pass, but not -a "$PASS"
    _shape(["redis-cli"], rf"redis-cli {_OTHER_ARGUMENTS}-a +{_SECRET_ARGUMENT}"),
    # echo pass | docker login --password-stdin, and echo app:pass | chpasswd
    _shape(
        ["-stdin", "chpasswd"], rf"\becho (?:-n )?{_SECRET_ARGUMENT} *\|[^\n]{{0,200}}(?:--password-stdin|chpasswd)"
    ),
    # ConvertTo-SecureString "pass"
    _shape(["-securestring"], rf"(?i)ConvertTo-SecureString (?:-String |-AsPlainText |-Force )*{_SECRET_ARGUMENT}"),
    # stats auth app:pass
    _shape([" auth "], r" auth (\w+:\S+)"),
    # {password, "pass"} in Erlang
    _shape(["{pass", "{secret"], rf"\{{(?:password|secret), *(?:<<)?{_QUOTED_SECRET}"),
    # {"value": "pass", "key": "password"}, where the name comes last
    _shape(['"value"'], rf'"value": *"([^"\n]+)",\s*"(?:key|name)": *"[\w-]{{0,80}}{_SECRET_WORD}"'),
    # password = %q(pass) in Ruby
    _shape(["= %"], rf"{_SECRET_WORD} *= %[qQw]?[(\[{{](.+)"),
    # password = <<END, and the lines up to the next that is one word in capitals
    _shape(["<<"], rf"""{_SECRET_WORD} *= *<<[-~]?["']?[A-Z]+["']?((?:\n(?![ \t]*[A-Z]+;?\n).*){{1,200}})"""),
    # the section [passwords], up to the next section
    _shape(["s]"], rf"(?m)^\[[\w.-]{{0,80}}{_SECRET_WORD}s\]((?:\n(?!\[).*)+)"),
    # "Password:", above a fence of one line
    _shape(["```"], r"(?i)password\**:\**\n+ *```\w*\n(.+)\n *```"),
    # "the password is pass7", where a digit tells the word from a plain one
    _shape(["password "], r"(?i)password (?:for \S+ )?is ((?=[^\s\d]*+\d)\S+)"),
    # IDENTIFIED BY 'pass'
    _shape(["identified "], rf"(?i)identified (?:with \w+ )?by {_QUOTED_SECRET}"),
    # a password's hash, as in $2b$12$abc…
    _shape(["$2", "$argon", "$apr1", "$6$"], r"(\$(?:2[aby]|argon2\w*|apr1|6)\$[\w$./+=,]{20,})"),
    # a JSON Web Token
    _shape(["eyj"], r"(?<![\w-])(eyJ[\w-]{10,}+\.[\w.-]{10,})"),
    # SG.abc.def from SendGrid, ya29.abc from Google and hvs.abc from Vault
    _shape(["sg.", "ya29.", "hvs."], r"\b((?:SG|ya29|hvs)\.[\w-]{16,}[\w.-]*)"),
]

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
    lower_case = text.lower()
    for words, pattern in _SHAPES:
        if any(word in lower_case for word in words):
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

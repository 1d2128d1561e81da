"""Finds the secrets that show by what stands around them: a URL, a command, a call or a phrase.

Each context is a pattern whose one group is the secret, with an example above it in which the secret is `pass`.
Its first argument lists triggers: scraps of text, one of which is in every match. They only save time, since a
pattern is not run on a text that has none. Upper bounds such as {1,200} keep a search quick on a huge line.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.fact_check.secret_shapes import Span


class _Context(NamedTuple):
    triggers: list[str]  # in lower case
    pattern: re.Pattern[str]  # Its one group is the secret.


def _context(triggers: list[str], pattern: str) -> _Context:
    return _Context(triggers, re.compile(pattern))


# These two pieces serve several lists. Any other stands just above the list that uses it.
_QUOTED_SECRET = r"""["']([^\n"']+)"""  # an opening quote, and then the secret up to the next quote
_SECRET_WORD = r"(?i:password|secret|token|key)"  # the end of DB_PASSWORD or apiKey

_START_OF_VALUE = r"""(?<![^\s"'`=])"""  # at the text's start, or after a space, a quote or =
_URL_USER = r"""[^\s/:"'`]{0,200}"""  # the `app` of ://app:pass@db
_URL_PASSWORD = r"""(?!\d+/)[^\s"`]{1,300}"""  # `pass` or `pa/ss`, but not a port and a path such as 3000/
_HOST_AND_PORT = r"[\w.-]+:\d{2,5}\b"  # db:5432
_IN_ADDRESSES = [
    # postgres://app:pa/ss@db, but not http://localhost:3000/@vite
    _context(["://"], rf"://({_URL_USER}:{_URL_PASSWORD})@"),
    # https://token@example.com
    _context(["://"], r"""://([^\s/"`]{1,300})@"""),
    # app:pass@tcp(db:3306)
    _context(["@tcp(", "@unix("], rf"""{_START_OF_VALUE}([^\s"'`=]{{1,200}})@(?:tcp|unix)\("""),
    # app:pass@db:5432, but not node:20@sha256:1234abc
    _context(["@"], rf"""{_START_OF_VALUE}(\w{{1,80}}:[^\s"'`/]{{1,200}})@{_HOST_AND_PORT}"""),
    # jdbc:oracle:thin:app/pass@db
    _context([":thin:"], r":thin:(\S{1,200})@"),
    # https://hooks.slack.com/services/T0/B0/abc
    _context(["hook"], r"(?:hooks\.slack\.com/\w+|/api/webhooks|\.office\.com/webhook\w*)/([\w/@-]+)"),
]

_CURL_USER_FLAG = r"(?<!\S)(?:-u ?|--user[ =])"  # -u or --user=
_NO_VARIABLE_OR_IDS = r"(?!\$|\d+:\d)"  # not before $LOGIN or 1000:1000
_OTHER_ARGUMENTS = r"(?:[^\n]{0,200}? )?"  # the `-h db ` of `mysql -h db -ppass`
_SECRET_ARGUMENT = r"""(?!"?\$)("[^"\n]*"|'[^'\n]*'|\S+)"""  # pass or "my pass", but not $PASS or "$PASS"
_IN_COMMANDS = [
    # curl -u app:pass, but not -u $LOGIN:x or docker's -u 1000:1000
    _context(["curl"], rf"""{_CURL_USER_FLAG}["']?{_NO_VARIABLE_OR_IDS}([^\s:"']*:[^\s"']+)"""),
    # curl -u "app:my pass"
    _context(["curl"], rf"""{_CURL_USER_FLAG}["']{_NO_VARIABLE_OR_IDS}([^\s:"']*:[^\n"']+)"""),
    # mysql -ppass, but not -p$PASS
    _context(["mysql", "mariadb"], rf"\b(?:mysql|mariadb)\w* {_OTHER_ARGUMENTS}-p{_SECRET_ARGUMENT}"),
    # docker login -p pass, sshpass -p pass, but not -p "$PASS"
    _context(
        ["login ", "sshpass", "mongo"], rf"\b(?:login|sshpass|mongo(?:sh)?) {_OTHER_ARGUMENTS}-p +{_SECRET_ARGUMENT}"
    ),
    # redis-cli -a pass, but not -a "$PASS"
    _context(["redis-cli"], rf"redis-cli {_OTHER_ARGUMENTS}-a +{_SECRET_ARGUMENT}"),
    # echo pass | docker login --password-stdin, and echo app:pass | chpasswd
    _context(
        ["-stdin", "chpasswd"], rf"\becho (?:-n )?{_SECRET_ARGUMENT} *\|[^\n]{{0,200}}(?:--password-stdin|chpasswd)"
    ),
    # ConvertTo-SecureString "pass"
    _context(["-securestring"], rf"(?i)ConvertTo-SecureString (?:-String |-AsPlainText |-Force )*{_SECRET_ARGUMENT}"),
    # htpasswd -b users app pass
    _context(["htpasswd "], rf"htpasswd -\w*b\w* (?:\S+ ){{1,2}}{_SECRET_ARGUMENT}"),
    # sqlcmd -P pass
    _context(["sqlcmd "], rf"sqlcmd {_OTHER_ARGUMENTS}-P *{_SECRET_ARGUMENT}"),
    # ldapsearch -w pass
    _context(["ldap"], rf"\bldap[a-z]+ {_OTHER_ARGUMENTS}-w +{_SECRET_ARGUMENT}"),
    # kubectl create secret --from-literal=db=pass
    _context(["--from-literal"], rf"--from-literal[= ][\w.-]+={_SECRET_ARGUMENT}"),
    # IDENTIFIED BY 'pass'
    _context(["identified "], rf"(?i)identified (?:with \w+ )?by {_QUOTED_SECRET}"),
]

_ARGUMENT = r"(?:\{[^{}\n]{0,200}\}|[^,()\n]{1,200}), *"  # `url, ` or `{ id: 1, role }, `
_HEREDOC_START = r"""<<[-~]?["']?[A-Z]+["']?"""  # <<END or <<~'END'
_HEREDOC_END = r"[ \t]*[A-Z]+;?\n"  # a line that is one word in capitals, such as END
_HEREDOC_LINE = rf"\n(?!{_HEREDOC_END}).*"
_HEREDOC_LINES = f"(?:{_HEREDOC_LINE})" + "{1,200}"
_IN_CODE = [
    # SetBasicAuth("app", "pass"), smtp.login(user, "pass") and NetworkCredential("app", "pass")
    _context(
        ["basicauth", "basic_auth", "login(", "credential(", "credentials("],
        rf"(?i)(?:basic_?auth\w*|login|credentials?)\({_ARGUMENT}(?:Some\()?{_QUOTED_SECRET}",
    ),
    # user, password = "app", "pass"
    _context(["password = "], rf"(?i), \w*password = [^,\n]{{1,200}}, *{_QUOTED_SECRET}"),
    # {password, "pass"} in Erlang
    _context(["{pass", "{secret"], rf"\{{(?:password|secret), *(?:<<)?{_QUOTED_SECRET}"),
    # password = %q(pass) in Ruby
    _context(["= %"], rf"{_SECRET_WORD} *= %[qQw]?[(\[{{](.+)"),
    # password = <<END, with the secret on the lines below
    _context(["<<"], rf"{_SECRET_WORD} *= *{_HEREDOC_START}({_HEREDOC_LINES})"),
    # getConnection(url, "app", "pass") and mysqli_connect("db", "app", "pass")
    _context(
        ["getconnection(", "connect(", "new pdo("],
        rf"(?:getConnection|mysqli?_connect|new PDO)\({_ARGUMENT}{_ARGUMENT}{_QUOTED_SECRET}",
    ),
    # jwt.sign(claims, "pass")
    _context(["jwt."], rf"jwt\.(?:sign|verify|encode|decode)\({_ARGUMENT}{_QUOTED_SECRET}"),
]

_SECRET_NAME = r"[\w-]{0,80}" + _SECRET_WORD  # db-password
_SECRETS_HEADING = r"\[[\w.-]{0,80}" + _SECRET_WORD + r"s\]"  # [passwords] or [api.keys]
_REST_OF_SECTION = r"(?:\n(?!\[).*)+"  # the lines up to the next that starts with [
_ROBOT_VARIABLE = r"\$\{\w{0,80}" + _SECRET_WORD + r"\}"  # ${DB_PASSWORD}
_IN_SETTINGS = [
    # stats auth app:pass
    _context([" auth "], r" auth (\w+:\S+)"),
    # {"value": "pass", "key": "password"}, where the name comes last
    _context(['"value"'], rf'"value": *"([^"\n]+)",\s*"(?:key|name)": *"{_SECRET_NAME}"'),
    # [passwords], and all of its section. The trigger is the end of that heading.
    _context(["s]"], rf"(?m)^{_SECRETS_HEADING}({_REST_OF_SECTION})"),
    # ${PASSWORD}  pass, in Robot Framework. The trigger is the closing brace and the two spaces.
    _context(["}  "], rf"(?m)^{_ROBOT_VARIABLE}  +(\S.*)"),
]

_NO_PLAIN_WORD = r"(?![A-Z]?[a-z-]+(?![\w=+/-]))"  # not before a whole word such as token or Token
_IN_PROSE = [
    # Bearer abc123, but not "Bearer token" or "Basic authentication"
    _context(["bearer ", "basic "], rf"\b(?i:bearer|basic) +{_NO_PLAIN_WORD}([\w.~+/=-]{{6,}})"),
    # "Password:", above a fence of one line
    _context(["```"], r"(?i)password\**:\**\n+ *```\w*\n(.+)\n *```"),
    # "the password is pass7", where a digit tells the word from a plain one
    _context(["password "], r"(?i)password (?:for \S+ )?is ((?=[^\s\d]*+\d)\S+)"),
    # Login: app / pass
    _context(["login"], r"(?i)\blogin\**:\** \S+ / (\S+)"),
]

_CONTEXTS = [*_IN_ADDRESSES, *_IN_COMMANDS, *_IN_CODE, *_IN_SETTINGS, *_IN_PROSE]


def secrets_in_context(text: str) -> Iterator[Span]:
    """Yield the range of each secret in the text. Ranges may overlap."""
    lower_case = text.lower()
    for triggers, pattern in _CONTEXTS:
        if any(trigger in lower_case for trigger in triggers):
            yield from (found.span(1) for found in pattern.finditer(text))

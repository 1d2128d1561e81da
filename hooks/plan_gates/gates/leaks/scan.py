"""Finds machine-local references in text.

Each search starts from a plain substring, which is quick; patterns run only on what surrounds a hit.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.gates.contract import Rule
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_ABS_PATH, HOME_PLAN_LINK


class Leak(NamedTuple):
    rule: Rule
    start: int
    end: int
    home_end: int  # where the home folder ends and the path below it begins
    account: str = ""


# Lower case, with a slash for whatever may follow `home` in a path, so that a plain search can find one.
_FOLDING = bytes(range(256)).lower().translate(bytes.maketrans(b"\\%-", b"///"))
_REACH = 300  # how far a path's beginning is looked for
_SLASH = r"(?:\\{0,4}/|\\{1,4}|%2[Ff]|%5[Cc])"
_ACCOUNT = r"(?:\w|%[89A-Fa-f][0-9A-Fa-f])(?:[\w.@+-]|%20|%[89A-Fa-f][0-9A-Fa-f]){0,100}"
_REST = r"""[^\s`'"<>|*(),;\[\]{}“”‘’、。，）」]{0,1000}"""
_AFTER_HOME = rf"{_SLASH}({_ACCOUNT})"
_DRIVE = rf"[A-Za-z](?::|%3[Aa]){_SLASH}"
_PATH_CHARACTER = r"A-Za-z0-9_\u00c0-\u052f"  # scripts that set words apart with spaces
_VOLUME = r"Volumes/[\w.+%-]{1,40}(?:\\? [\w.+-]{1,20}){0,4}"  # a disk's name may have spaces
# What may stand before `home` or `Users`, as (pattern, whether any letter case counts).
_ROOTS = (
    (rf"(?:(?<![A-Za-z0-9])|(?<=%2[Ff])|(?<=\\[nt])){_DRIVE}", True),
    (rf"{_SLASH}(?:(?:mnt|cygdrive|host_mnt|(?:run/desktop/)?mnt/host){_SLASH})?[a-zA-Z]{_SLASH}", True),
    (rf"{_SLASH}{{2}}(?i:wsl(?:\.localhost|\$)){_SLASH}[\w.-]+{_SLASH}", False),
    (
        rf"(?:/(?:var|usr|export|host_mnt|run/desktop/mnt/host|System/Volumes/Data|{_VOLUME}))?(?:\\{{0,4}}/|%2[Ff])",
        False,
    ),
    (r"(?<![.:\\])\\{1,2}", False),
)
# An editor's URL may name the machine once more, as in vscode://vscode-remote/wsl+Ubuntu/home/sam.
_AFTER_HOST = r"(?i)(?::|%3a)(?:/|%2f){1,2}(?:(?!%2f)[^/])*(?:/[\w-]+(?:\+|%2b)[^/]*)?(?:/|%2f)*$"
_PLAINLY_NO_ROOT = r"(?a)(?:https?://|`?\w)[\w./-]*+(?<=[a-z]{2}/)"  # a shortcut for src/pages/ and web addresses
_WEB_SCHEMES = frozenset({"http", "https", "ws", "wss", "ftp", "s3", "gs"})
_COLOUR_CODE = r"\[[\d;]{0,30}[mK]$"
_HTML_TAG = r"(?i)<(?:/[\w-]+|[\w-]+/|br|hr|p|li|td|th|dd|dt|div|span|pre|code|kbd|tt|b|i|em|strong|summary)>$"
_DIFF_HEADER = r"^[ \t>]*(?:--- a|\+\+\+ b|diff --git (?:a|\S+ b))$"
_LOG_LEVEL = r"(?i)\[(?:trace|debug|info|warn|warning|error|x)\]$"
_HTTP_METHOD = r"""(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)[ `*|]{1,12}|\b(?:app|router)\.[a-z]{3,7}\(["'])$"""
_NO_ACCOUNT = r"(?i)(?:Shared|Public|Default(?: User)?|All(?: |%20)Users)(?![\w@+-]|\.\w)"
# GSD writes such a line into every plan, for the agent to expand.
_GSD_INCLUDE = r"@\$HOME/(?:\.claude|\.[\w/-]{1,40}/(?:get-shit-done|gsd[\w-]*))/"
_VARIABLE = (
    r"\$(?:(HOME|USER)(?![A-Za-z0-9_])|\{(HOME|USER)(?:[:#%/=?+^,-][^}\n]{0,200})?\}"
    r"|(?i:env:(USERPROFILE|USERNAME|HOMEPATH|HOME|USER)\b|\{env:(USERPROFILE|USERNAME|HOMEPATH|HOME|USER)\}))"
    r"|%(?i:(USERPROFILE|HOMEPATH|USERNAME))%"
)


def scan(text: str, plan_links: bool = False) -> Iterator[Leak]:
    plain = text.encode("ascii", "replace")  # one byte for each character, so offsets agree
    folded = plain.translate(_FOLDING)
    for word in (b"home", b"users"):
        done = 0
        for start in _occurrences(folded, word + b"/"):
            end = start + len(word)
            if start < done:
                continue
            if text[end] == "-":
                leak = _flattened_home(text, start, end)
            elif plain[start - 1 : start] in b"/\\fcFC":  # a slash, %2f or %5c
                leak = _home_path(text, start, end)
            else:
                continue
            if leak:
                done = leak.home_end
                yield leak
    if b"$" in plain or b"%" in plain:
        yield from _variables(text, plain.lower())
    if plan_links:
        for link in re.finditer(r"~[/\\]\.[\w-]+[/\\]plans[/\\][\w.-]{1,200}\.(?i:md)\b", text):
            yield Leak(HOME_PLAN_LINK, link.start(), link.end(), link.start() + 1)


def without_accounts(name: str) -> str:
    """A file's name with a placeholder for each account in it, for a file that is committed."""
    for leak in sorted((each for each in scan(name) if each.account), key=lambda each: -each.start):
        name = name[: leak.start] + name[leak.start : leak.end].replace(leak.account, "{user}") + name[leak.end :]
    return name


def _occurrences(folded: bytes, word: bytes) -> Iterator[int]:
    start = folded.find(word)
    while start >= 0:
        yield start
        start = folded.find(word, start + len(word))


def _home_path(text: str, start: int, end: int) -> Leak | None:
    word = text[start:end]
    windows_only = word not in ("home", "Users")
    if windows_only and not re.search(r"(?i)(?::|%3a|[/\\][a-z])(?:[/\\]+|%2f|%5c)$", text[max(start - 8, 0) : start]):
        return None  # a route such as /users/7, and far the commonest hit
    name = re.compile(_AFTER_HOME).match(text, end)
    if name is None or (word != "home" and re.compile(_NO_ACCOUNT).match(text, name.start(1))):
        return None
    before = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
    token = before[before.rfind(" ") + 1 :]
    is_in_a_diff = re.search(_DIFF_HEADER, before.removesuffix("/"))
    if re.fullmatch(_PLAINLY_NO_ROOT, token) and "/Volumes/" not in before[-90:]:
        return None
    for pattern, any_case in _ROOTS:
        if windows_only and not (any_case and word.lower() == "users"):
            continue
        root = re.compile(f"{pattern}$").search(before, max(len(before) - 80, 0))
        if root is None or (word == "home" and (any_case or not root[0].strip("\\"))):
            continue
        account = name[1].rstrip(".")
        home_end = name.start(1) + len(account)
        path_end = _end_of_path(text, home_end)
        lead, following = before[: root.start()], text[path_end : path_end + _REACH]
        below = text[home_end:path_end]
        if root[0] == "/" and _is_route(lead, below):
            return None
        is_after_a_mark = (word == "Users" and _ends_a_label(lead)) or (is_in_a_diff and _is_a_home(word, below))
        if is_after_a_mark or _is_absolute(lead, root[0], following, path_end > home_end):
            return Leak(HOME_ABS_PATH, start - len(root[0]), path_end, home_end, account)
    return None


def _is_route(lead: str, below_home: str) -> bool:
    """`GET /home/summary` is one; `DELETE /home/sam/shop/a.py` names a file."""
    return "." not in below_home and below_home.count("/") < 3 and bool(re.search(_HTTP_METHOD, lead[-40:]))


def _is_a_home(word: str, below_home: str) -> bool:
    """In a diff's header, `a/home/feed/index.ts` is as likely a folder of the repository. A checkout lies deeper."""
    return word == "Users" or below_home.count("/") >= 2 or below_home.startswith("/.")


def _ends_a_label(lead: str) -> bool:
    """Whether a label such as `[main]` or `(cwd)` ends here. Before `/home` it is more often a route's folder."""
    return bool(re.search(r"(?<![/$\[(])(?:\[[^\[\]/]*\]|\([^()/]*\))$", lead))


def _is_absolute(lead: str, root: str, following: str, goes_deeper: bool) -> bool:
    """Whether a path begins after `lead`, rather than going on from it."""
    word = re.split(r"""[\s`'"(\[|,;]""", lead)[-1]
    if "://" in word or "%3A%2F" in word.upper() or word.endswith(":/"):
        scheme = re.findall(r"([a-z][a-z0-9+.-]{0,30})(?::/|%3a%2f)", word.lower())
        if scheme and scheme[-1] in _WEB_SCHEMES:
            return goes_deeper and "?" in word and word.endswith("=")  # the value in a query is not the URL's path
        if scheme and re.search(_AFTER_HOST, word):
            return True
    if root[0].isalpha() or re.search(_COLOUR_CODE, lead[-40:]):  # the first is a drive letter
        return True
    if re.search(_LOG_LEVEL, lead[-12:]) or re.search(r"(?<![/\[])\[(?![a-z.]\w*\]|\.\.\.)[^\[\]/]*\]$", lead):
        return True  # [INFO] or [12:30], but not the route parameter [lang]
    if word.endswith("*"):  # emphasis closes again; a glob does not
        return bool(re.match(r"[^*\n]*\*+(?![/.*])", following))
    if re.search(r"(?:\\[nt]|%20|%22|%3[Dd]|^-[A-Za-z]|^_+|(?<!~)~~)$", word):
        return True
    if word.endswith(">"):  # markup or a redirection, unless it closes a placeholder
        return "<" not in word or f"</{word.rpartition('<')[2]}" in following or bool(re.search(_HTML_TAG, word))
    if word == "@":  # a coding agent's file mention, or the import alias `@/home/x`
        return goes_deeper and not following.startswith(("'", '"'))
    return not re.search(rf"[{_PATH_CHARACTER}.~}})\]%]$", lead) or lead.endswith("...")


def _flattened_home(text: str, start: int, end: int) -> Leak | None:
    """Coding agents name a project's folder after its path, with dashes for slashes: -Users-sam-shop."""
    word, before = text[start:end], text[max(start - 40, 0) : start]
    name = re.compile(r"-([A-Za-z0-9_.]{1,100})((?:-[\w.-]{0,300})?)").match(text, end)
    if name is None or word not in ("home", "Users") or (word == "Users" and name[1] in ("Shared", "Public")):
        return None
    lead = re.search(r"(?:(?<![\w-])[A-Za-z]-|(?<![\w-])-mnt-[a-z]|(?<![\w*}>)\]-]))-$", before)
    if lead is None:
        lead = _cursor_lead(word, before, text[name.end() : name.end() + 30]) if name[2] else None
    elif word == "home" and not (name[2] or before[: lead.start()].endswith(("/", "\\"))):  # a flag such as -home-dir
        return None
    if lead is None:
        return None
    return Leak(HOME_ABS_PATH, start - len(lead[0]), _end_of_path(text, name.end()), name.end(), name[1])


def _cursor_lead(word: str, before: str, after: str) -> re.Match[str] | None:
    """Cursor drops the first dash. `Users-guide-v2` is an ordinary name, so a drive or Cursor's folders must show."""
    lead = re.search(r"(?<![\w-])(?:[A-Za-z]-)?$", before)
    if lead is None:
        return None
    in_cursor = re.search(r"(?i)cursor[/\\]+projects[/\\]+$", before[: lead.start()]) or re.match(
        r"[/\\]+(?:agent-transcripts|agent-tools|terminals|mcps)\b", after
    )
    in_projects = before.rstrip("/\\").endswith("projects")
    return lead if in_cursor or (word == "Users" and (lead[0] or in_projects)) else None


def _variables(text: str, folded: bytes) -> Iterator[Leak]:
    needles = (b"$home", b"$user", b"${home", b"${user", b"$env:", b"${env:", b"%user", b"%homepath")
    for start in sorted(start for needle in needles if needle[:1] in folded for start in _occurrences(folded, needle)):
        variable = re.compile(_VARIABLE).match(text, start)
        if variable and not (start and re.compile(_GSD_INCLUDE).match(text, start - 1)):
            name = variable[variable.lastindex or 0].upper()
            rule = ENV_USER if name in ("USER", "USERNAME") else ENV_HOME
            end = _end_of_path(text, variable.end()) if rule is ENV_HOME else variable.end()
            yield Leak(rule, start, end, variable.end())


def _end_of_path(text: str, home_end: int) -> int:
    rest = re.compile(f"{_SLASH}{_REST}").match(text, home_end)
    return home_end + len(rest[0].partition("~~")[0].rstrip(".:!?\\")) if rest else home_end

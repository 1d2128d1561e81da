"""Tells whether a slash starts an absolute path, or only goes on from the text before it."""

import re

_WEB_SCHEMES = frozenset({"http", "https", "ws", "wss", "ftp", "s3", "gs"})
_LONGEST_COLOUR_CODE = 40
_LONGEST_LOG_LEVEL = 12

_END_OF_A_WORD = r"""[\s`'"(\[|,;]"""
# Matches `file:/` and `vscode%3a%2f`.
_SCHEME = r"([a-z][a-z0-9+.-]{0,30})(?::/|%3a%2f)"
# The patterns below match the end of the text before the slash.
# `://localhost`, and `://vscode-remote/wsl+Ubuntu`, where an editor names the machine once more
_HOST = r"(?i)(?::|%3a)(?:/|%2f){1,2}(?:(?!%2f)[^/])*(?:/[\w-]+(?:\+|%2b)[^/]*)?(?:/|%2f)*$"
# `[32m`, of a terminal's output
_COLOUR_CODE = r"\[[\d;]{0,30}[mK]$"
# `[info]`
_LOG_LEVEL = r"(?i)\[(?:trace|debug|info|warn|warning|error|x)\]$"
# `[12:30]`, but not the route parameter `[lang]` or `[...slug]`
_LOG_STAMP = r"(?<![/\[])\[(?![a-z.]\w*\]|\.\.\.)[^\[\]/]*\]$"
# `[main]` or `(cwd)`
_LABEL = r"(?<![/$\[(])(?:\[[^\[\]/]*\]|\([^()/]*\))$"
# `\n`, an encoded space, quote or `=`, the flag `-I`, or the marks `_` and `~~`
_SEPARATOR = r"(?:\\[nt]|%20|%22|%3[Dd]|^-[A-Za-z]|^_+|(?<!~)~~)$"
# `<td>` or `</b>`, but not the placeholder `<root>`
_HTML_TAG = r"(?i)<(?:/[\w-]+|[\w-]+/|br|hr|p|li|td|th|dd|dt|div|span|pre|code|kbd|tt|b|i|em|strong|summary)>$"
# The end of a folder's name or of a variable. Letters count only in scripts that set words apart with spaces.
_END_OF_A_FOLDER = r"[A-Za-z0-9_\u00c0-\u052f.~})\]%]$"
# Matches the text after a path up to a closing `*`, but not up to that of `*.py`.
_CLOSES_EMPHASIS = r"[^*\n]*\*+(?![/.*])"


def starts_a_path(lead: str, root: str, below_home: str, following: str) -> bool:
    """Whether an absolute path starts at the root. `lead` stands before the path, and `following` after it."""
    word = re.split(_END_OF_A_WORD, lead)[-1]
    if scheme := _scheme_in(word):
        if scheme in _WEB_SCHEMES:
            is_a_query_value = "?" in word and word.endswith("=")
            return is_a_query_value and bool(below_home)
        if re.search(_HOST, word):
            return True
    is_a_drive = root[0].isalpha()
    if is_a_drive or _ends_with_a_mark_of_a_log(lead):
        return True
    if word.endswith("*"):  # Emphasis closes again, and a glob does not.
        return bool(re.match(_CLOSES_EMPHASIS, following))
    if re.search(_SEPARATOR, word):
        return True
    if word.endswith(">"):
        return not _is_a_placeholder(word, following)
    if word == "@":  # An agent's mention of a file counts, and the import alias '@/home/x' does not.
        return bool(below_home) and not following.startswith(("'", '"'))
    return not re.search(_END_OF_A_FOLDER, lead) or lead.endswith("...")


def ends_with_a_label(lead: str) -> bool:
    return bool(re.search(_LABEL, lead))


def _scheme_in(word: str) -> str | None:
    """Return the scheme of the last URL that starts in the word."""
    is_a_url = "://" in word or "%3A%2F" in word.upper() or word.endswith(":/")
    schemes: list[str] = re.findall(_SCHEME, word.lower()) if is_a_url else []
    return schemes[-1] if schemes else None


def _ends_with_a_mark_of_a_log(lead: str) -> bool:
    is_coloured = re.search(_COLOUR_CODE, lead[-_LONGEST_COLOUR_CODE:])
    return bool(is_coloured or re.search(_LOG_LEVEL, lead[-_LONGEST_LOG_LEVEL:]) or re.search(_LOG_STAMP, lead))


def _is_a_placeholder(word: str, following: str) -> bool:
    """Whether a word that ends with `>` is one such as `<root>`, and no tag or redirection."""
    is_closed_later = f"</{word.rpartition('<')[2]}" in following
    return "<" in word and not is_closed_later and not re.search(_HTML_TAG, word)

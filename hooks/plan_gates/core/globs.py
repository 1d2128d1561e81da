"""Globs in the configuration, which read like lines of a .gitignore."""

import re
from collections.abc import Iterable

_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob_pattern(glob: str) -> str:
    """A regular expression, to search with, for the paths that the glob names and everything below them."""
    glob = glob.replace("\\", "/").rstrip("/")
    start = "^" if "/" in glob else "(?:^|/)"
    parts = re.split(r"(\*\*/|\*\*|\*|\?|\[[^\[\]/]+\])", glob.removeprefix("./").lstrip("/"))
    return start + "".join(_WILDCARDS.get(part) or _set_or_text(part) for part in parts) + "(?:/|$)"


def _set_or_text(part: str) -> str:
    """`[ab]` is one of those letters, or itself: web frameworks have folders such as `[id]`."""
    if not re.fullmatch(r"\[[!^]?[^!^].*\]", part):
        return re.escape(part)
    is_negated = part[1] in "!^"
    inside = part[2:-1] if is_negated else part[1:-1]
    members = "^/" if is_negated else ""
    for low, high in re.findall(r"(.)(?:-(.))?", inside):  # `a-z`, or a lone `a`, whose `high` is empty
        members += f"{re.escape(low)}-{re.escape(max(low, high))}"
    return f"(?:[{members}]|{re.escape(part)})"


class Globs:
    """The last glob that matches a path decides, and one that starts with `!` takes the path out again."""

    def __init__(self, globs: Iterable[str] = ()) -> None:
        self._globs = [(re.compile(glob_pattern(glob.removeprefix("!"))), glob[0] != "!") for glob in globs]
        self.patterns = [pattern.pattern for pattern, includes in self._globs if includes]

    def __contains__(self, path: str) -> bool:
        return next((includes for pattern, includes in reversed(self._globs) if pattern.search(path)), False)

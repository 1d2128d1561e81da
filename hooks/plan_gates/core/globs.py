"""Globs in the configuration, which read like lines of a .gitignore."""

import re
from collections.abc import Iterable

_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob_pattern(glob: str) -> str:
    """A regular expression, to search with, for the paths that the glob names and everything below them."""
    glob = glob.replace("\\", "/").rstrip("/")
    start = "^" if "/" in glob else "(?:^|/)"
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", glob.removeprefix("./").lstrip("/"))
    return start + "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts) + "(?:/|$)"


class Globs:
    def __init__(self, globs: Iterable[str] = ()) -> None:
        self.patterns = [glob_pattern(glob) for glob in globs]
        self._any = re.compile("|".join(self.patterns)) if self.patterns else None

    def __contains__(self, path: str) -> bool:
        return self._any is not None and self._any.search(path) is not None

"""Reads tree diagrams and plain file listings, in which a line belongs to the folder that it is indented under."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.extract.shape import MAX_LENGTH

BRANCH = r"[├└┣┗][─━]|[|`+\\]-- "  # matches `├─` and `|-- `
# Matches a line such as `│   ├── cart.py  # totals`.
_ENTRY = (
    r"(?m)^(?P<margin>(?:[ \t│┃├└┣┗─━|`+\\-]|\*(?= ))*+)"  # indentation, branches and bullets
    r"(?P<word>[^\s#←(][^\s]*)"
    r"(?P<rest>[^\n]*)$"
)
_REMARK = r"\s{2}|\s*[#←<(\[—–/:,→*-]"  # matches the start of ` # totals`, ` (new)`, or any text after two spaces


class TreeLine(NamedTuple):
    """The file or folder that one line names."""

    name: str
    start: int
    parents: str  # the path of the folders that it is drawn under
    line_end: int


class _Folder(NamedTuple):
    column: int
    path: str


def entries(text: str, start: int, end: int) -> Iterator[TreeLine]:
    """Yield the first word of each line that is no sentence, with the folders that it is drawn under."""
    open_folders: list[_Folder] = []
    first_line_start = text.rfind("\n", 0, start) + 1
    for line in re.compile(_ENTRY).finditer(text, first_line_start, end):
        if _is_sentence(line):
            continue
        name = line["word"].rstrip(",:")
        column = len(line["margin"])
        while open_folders and open_folders[-1].column >= column:
            open_folders.pop()
        parents = open_folders[-1].path if open_folders else ""
        yield TreeLine(name, line.start("word"), parents, line.end())
        is_label = line["word"].endswith(":") and "/" not in name  # such as "Tests:"
        if _is_folder(name) and not is_label and len(parents) + len(name) < MAX_LENGTH:
            open_folders.append(_Folder(column, _joined(parents, name)))


def _is_sentence(line: re.Match[str]) -> bool:
    """Whether more words follow the first, with no branch before them and no mark of a remark."""
    if not line["rest"].strip():
        return False
    return not re.match(_REMARK, line["rest"]) and not re.search(BRANCH, line["margin"])


def _is_folder(name: str) -> bool:
    """Whether the name has no extension. The dot that opens `.github` starts none."""
    last = name.rpartition("/")[2]
    return "." not in last[1:]


def _joined(parents: str, name: str) -> str:
    if name in (".", "./"):
        return parents
    return "/".join(part for part in (parents, name.strip("/")) if part)

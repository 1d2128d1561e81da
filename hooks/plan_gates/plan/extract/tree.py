"""Reads tree diagrams and plain file listings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.extract.shape import MAX_LENGTH

BRANCH = r"[├└┣┗][─━]|[|`+\\]-- "
_ENTRY = r"(?m)^((?:[ \t│┃├└┣┗─━|`+\\-]|\*(?= ))*+)([^\s#←(][^\s]*)([^\n]*)$"


class TreeLine(NamedTuple):
    name: str
    start: int
    parents: str
    line_end: int


def entries(text: str, start: int, end: int) -> Iterator[TreeLine]:
    """The first word of each line, with the folders that it is drawn under."""
    above: list[tuple[int, str]] = []
    for line in re.compile(_ENTRY).finditer(text, text.rfind("\n", 0, start) + 1, end):
        name, column = line[2].rstrip(",:"), len(line[1])
        if line[3].strip() and not re.match(r"\s{2}|\s*[#←<(\[—–/:,→*-]", line[3]) and not re.search(BRANCH, line[1]):
            continue  # a sentence
        while above and above[-1][0] >= column:
            above.pop()
        parents = above[-1][1] if above else ""
        yield TreeLine(name, line.start(2), parents, line.end())
        is_a_label = line[2].endswith(":") and "/" not in name
        is_a_folder = name.endswith("/") or "." not in name.rpartition("/")[2][1:]
        if len(parents) + len(name) < MAX_LENGTH and is_a_folder and not is_a_label:
            folder = "" if name in (".", "./", "/") else name.strip("/")
            above.append((column, "/".join(filter(None, (parents, folder)))))

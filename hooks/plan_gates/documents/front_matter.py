"""A document's front matter, line by line, since in plans it is often not quite YAML."""

import re

_LINE = r"(?m)^([ \t-]*+)([^#\n].*)$"
_MAX_DEPTH = 20


class Field:
    """A line, less its indentation and its list marker."""

    def __init__(self, start: int, end: int, key: str, value: str, depth: int, parent: "Field | None") -> None:
        self.start = start
        self.end = end
        self.key = key  # in lower case; empty if the line has none
        self.value = value
        self.depth = depth
        self.parent = parent  # the key that it is indented below


def fields_of(text: str, start: int, end: int) -> list[Field]:
    fields: list[Field] = []
    keys: list[Field] = []
    for line in re.compile(_LINE).finditer(text, start, end):
        depth = len(line[1])
        while keys and keys[-1].depth >= depth:
            keys.pop()
        key, colon, value = line[2].partition(":")
        key, value = (key.strip().lower(), value) if colon else ("", key)
        fields.append(Field(line.start(2), line.end(2), key, value.strip(), depth, keys[-1] if keys else None))
        if line[2].rstrip(" |>-").endswith(":") and len(keys) < _MAX_DEPTH:
            keys.append(fields[-1])
    return fields

"""Tells whether a sample of code in a plan defines a name, as `def reset():` does, in any common language."""

import re

from plan_gates.documents.markdown import Block

# How many characters beside a name are read.
_CODE_REACH_BEFORE = 100
_CODE_REACH_AFTER = 200

# These match the code before a name that is being defined.
_KEYWORD = (
    r"\b(?:def|func|fn|fun|class|function\*?|const|let|var|val|type|interface|struct|enum|trait|static"
    r"|table|exists)"  # SQL: `create table ` and `create table if not exists `
    r"\s+(?:\([^()]*\)\s*)?"  # a Go receiver: `func (c *Cart) `
    r"(?:mut\s+)?$"  # `let mut `
)
# Code often defines a key or a flag as a string, as in `add_argument("--dry-run")`, so any quoted name counts.
_OPENING_QUOTE = r"[\"']-{0,2}$"  # `"` or `"--`
# These match the code after one.
_ASSIGNMENT = r"\??\s*(?::(?!:)|=(?!=))"  # ` =`, `:` or `?:`, but not `==` or `::`
_METHOD_BODY = r"\(.*\)[^;()]*\{\s*$"  # `(item): void {`
_FIELD_TYPE = r"\s+[\w*\[]"  # the start of ` string` or ` *Cart`


def code_defines(text: str, name: str, start: int, block: Block) -> bool:
    """Whether the name at that offset is being defined, in a block of code or in a span such as `func reset()`."""
    if block.kind == "code":
        end = start + len(name)
        before = text[max(block.start, start - _CODE_REACH_BEFORE) : start]
        after = text[end : min(block.end, end + _CODE_REACH_AFTER)]
        return _line_defines(before.rpartition("\n")[2], after.partition("\n")[0])
    span = block.span_at(start)
    if span is None:
        return False
    before = text[max(span.start, start - _CODE_REACH_BEFORE) : start]
    return bool(re.search(_KEYWORD, before))


def _line_defines(before: str, after: str) -> bool:
    """Whether a line of code defines the name that stands between these two parts of it."""
    if re.search(f"{_KEYWORD}|{_OPENING_QUOTE}", before.lower()):
        return True
    is_a_type = before.endswith(("-> ", ": "))  # as `Cart` is in `def load() -> Cart:`
    if not is_a_type and re.match(f"{_ASSIGNMENT}|{_METHOD_BODY}", after):
        return True
    opens_the_line = not before.strip(" \t+-")
    if not opens_the_line:
        return False
    is_an_enum_member = after in ("", ",")
    return is_an_enum_member or bool(re.match(_FIELD_TYPE, after))

"""Finds the names that TypeScript, JavaScript and Go code takes from other modules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown

GO = ("go", "golang")
_SCRIPTS = ("ts", "tsx", "typescript", "js", "jsx", "javascript", "mjs", "cjs")
# One that is left open runs to the end, so that nothing is scanned twice.
_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|`[^`]*+`?"""
_IMPORT = (
    r"\b(?:import\s++(?:type\s++|\w++\s*+,\s*+)?|(?:const|let|var)\s*+)\{(?P<names>[^{}]*+)\}\s*+"
    r"""(?:from\s*+|=\s*+require\(\s*+)["'](?P<module>(?:\.\.?|[@~])/[^"'\n]{1,200})["'](?!\s*+\)\s*+[.(\[])"""
)
_LISTED_NAME = rf"{_COMMENT}|(?:\.\.\.|\bas\s++|[:=]\s*+)[\w$]++|\btype\s|(?P<name>[\w$]++)"
_SELECTOR = r"(?<![\w.])(?P<package>[a-z]\w*+)\.(?P<name>[A-Z]\w*+)"
_GO_IMPORT = r"""(?m)^[ \t]*+(?:import[ \t]++)?(?:(\w++)[ \t]++)?"([\w./-]++)"[ \t]*+(?://.*)?$"""


class ImportedName(NamedTuple):
    name: str
    start: int
    module: str  # a specifier such as `./cart`, or the name of a Go package
    block: Block


def imported_names(document: Markdown) -> Iterator[ImportedName]:
    text = document.source.text
    for block in document.blocks:
        if block.language in GO:
            for found in _outside_text(_SELECTOR, text, block.start, block.end):
                yield ImportedName(found["name"], found.start("name"), found["package"], block)
        elif block.language in _SCRIPTS:
            for found in _outside_text(_IMPORT, text, block.start, block.end):
                for each in re.compile(_LISTED_NAME).finditer(text, *found.span("names")):
                    if re.fullmatch(r"(?a)(?!default$)\w+", each["name"] or ""):
                        yield ImportedName(each["name"], each.start(), found["module"], block)


def go_variables(code: str) -> set[str]:
    """The words that stand without a dot after them, as the name of a package never does."""
    bare = _outside_text(r"\bpackage \w+|(?<![\w.])(?P<word>[a-z]\w*+)(?!\.|:[^=])", code, 0, len(code))
    return {found["word"] for found in bare if found["word"]}


def go_imports(code: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the path of each imported package."""
    for alias, path in re.findall(_GO_IMPORT, code):
        yield alias or go_package_name(path), path


def go_package_name(path: str) -> str:
    return re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2].removeprefix("go-")


def _outside_text(pattern: str, text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The matches that are in no comment and no string."""
    matches = re.compile(rf"(?P<text>{_COMMENT}|{_STRING})|{pattern}").finditer(text, start, end)
    return (found for found in matches if not found["text"])

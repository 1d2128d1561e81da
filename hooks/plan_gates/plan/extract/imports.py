"""Finds the names that TypeScript, JavaScript and Go code takes from other modules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown

GO = ("go", "golang")
_SCRIPTS = ("ts", "tsx", "typescript", "js", "jsx", "javascript", "mjs", "cjs")
# A comment or a string that is left open runs to the end, so that nothing is scanned twice.
_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|`[^`]*+`?"""
# Matches `import { total } from "./cart"` and `const { total } = require("@/cart"`.
_IMPORT = (
    r"\b(?:import\s++(?:type\s++|\w++\s*+,\s*+)?|(?:const|let|var)\s*+)"
    r"\{(?P<names>[^{}]*+)\}\s*+"
    r"(?:from\s*+|=\s*+require\(\s*+)"
    r"""["'](?P<module>(?:\.\.?|[@~])/[^"'\n]{1,200})["']"""  # one of the project's own modules
    r"(?!\s*+\)\s*+[.(\[])"  # not `require("./cart").tax`, whose names are not the module's
)
_LOCAL_NAME = r"(?:\.\.\.|\bas\s++|[:=]\s*+)[\w$]++"  # matches `...rest`, `as sum`, `: sum` and `= 0`
# Captures `total` in `type total as sum`. The other alternatives consume what is no imported name.
_LISTED_NAME = rf"{_COMMENT}|{_LOCAL_NAME}|\btype\s|(?P<name>[\w$]++)"
_NAMED_EXPORT = r"(?a)(?!default$)\w+"  # matches any ASCII word but `default`
_SELECTOR = r"(?<![\w.])(?P<package>[a-z]\w*+)\.(?P<name>[A-Z]\w*+)"  # matches `cart.Total`
# Captures `cart` in `cart := 1`, but not in `package cart`, `cart.Total` or the field `cart: 1`.
_BARE_WORD = r"\bpackage \w+|(?<![\w.])(?P<word>[a-z]\w*+)(?!\.|:[^=])"
# Matches the line `import c "shop/cart"`, and captures the alias and the path. Only the path is required.
_GO_IMPORT = r"""(?m)^[ \t]*+(?:import[ \t]++)?(?:(\w++)[ \t]++)?"([\w./-]++)"[ \t]*+(?://.*)?$"""
_MAJOR_VERSION = r"[/.]v\d+$"  # matches the end of `shop/cart/v2` and `yaml.v3`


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
                    if re.fullmatch(_NAMED_EXPORT, each["name"] or ""):
                        yield ImportedName(each["name"], each.start(), found["module"], block)


def go_variables(code: str) -> set[str]:
    """Return the words that stand without a dot after them, and so cannot name a package."""
    bare = _outside_text(_BARE_WORD, code, 0, len(code))
    return {found["word"] for found in bare if found["word"]}


def go_imports(code: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the path of each imported package."""
    for alias, path in re.findall(_GO_IMPORT, code):
        yield alias or go_package_name(path), path


def go_package_name(path: str) -> str:
    """Return the usual name of the package at an import path: `cart` for `shop/go-cart/v2`."""
    return re.sub(_MAJOR_VERSION, "", path).rpartition("/")[2].removeprefix("go-")


def _outside_text(pattern: str, text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Return the pattern's matches that are in no comment and no string."""
    matches = re.compile(rf"(?P<text>{_COMMENT}|{_STRING})|{pattern}").finditer(text, start, end)
    return (found for found in matches if not found["text"])

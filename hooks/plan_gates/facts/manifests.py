"""Reads the names that a package.json, a Makefile or a justfile defines. Nothing is run.

Only make and just can tell for sure, and they would run the file's own code to do it.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

_MAKE_INCLUDE = r"(?m)^ *[-s]?include[ \t]+([^#\n]+)"
_MAKE_RULE = r"(?m)^(?!\t)((?:\$\([^()\n]*+\)|[^:=#\n])++)&?::?(?![:=])"
_JUST_IMPORT = r"""(?m)^import\??[ \t]+['"]([^'"\n]+)"""
_JUST_NAME = r"(?m)^(?:(?:alias|mod\??)[ \t]++([\w-]+)|@?([\w-]++)(?![ \t]*+:=)(?=[^\n]*:(?!=)))"


class Manifest(NamedTuple):
    names: Sequence[str] = ()
    programs: Sequence[str] = ()  # what its dependencies are likely to install
    includes: Sequence[str] = ()  # from its own folder
    is_open: bool = False  # it may define any other name too


def read_package(text: str) -> Manifest | None:
    """None if npm could not read it either."""
    try:
        package = json.loads(text or "{}")
    except (ValueError, RecursionError):
        return None
    if not isinstance(package, dict):
        return None
    tables = {key: table for key, table in package.items() if isinstance(table, dict)}
    packages = [name for key in tables if key.lower().endswith("dependencies") or key == "bin" for name in tables[key]]
    # `@playwright/test` installs `playwright`, and `netlify-cli` installs `netlify`.
    programs = [part.removesuffix("-cli") for name in packages for part in name.lstrip("@").split("/")]
    return Manifest(list(tables.get("scripts", ())), [*programs, *packages])


def read_makefile(text: str) -> Manifest:
    text = text.replace("\\\n", " ")
    heads = [head for head in re.findall(_MAKE_RULE, text) if not head.lstrip().startswith(("$(error", "$(info"))]
    targets = [target for head in heads for target in head.removesuffix("&").split()]
    includes = [name for line in re.findall(_MAKE_INCLUDE, text) for name in line.split()]
    # A variable may stand for any name, unless the rest shows that it is a file's.
    is_computed = "$(eval" in text or any("$" in target and "/" not in target for target in targets)
    is_open = is_computed or ".DEFAULT" in targets or any("%" in target for target in targets)
    return Manifest([target for target in targets if target[0] != "."], (), includes, is_open)


def read_justfile(text: str) -> Manifest:
    names = [declared or recipe for declared, recipe in re.findall(_JUST_NAME, text)]
    return Manifest([name for name in names if name not in ("set", "export")], (), re.findall(_JUST_IMPORT, text))

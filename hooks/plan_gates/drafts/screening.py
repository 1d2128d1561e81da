"""Rules out most files before the engine is loaded, since a hook runs after every write. It never rules one in."""

import json
import os
import posixpath
import re
from collections.abc import Sequence
from types import ModuleType

from plan_gates.plan.conventions.names import EVERY_PATTERN
from plan_gates.repo.root import ancestors


def may_be_plan(path: str, open_folders: Sequence[str]) -> bool:
    """Return False if the absolute path is surely no plan. Broken settings give True, so the engine reports them."""
    paths = {path, os.path.realpath(path)}
    if any(re.search(EVERY_PATTERN, each.replace(os.sep, "/")) for each in paths):
        return True
    starts = [*map(os.path.dirname, paths), *map(os.path.realpath, open_folders)]
    try:
        return any(_may_add(folder, path) for folder in {above for start in starts for above in ancestors(start)})
    except (OSError, ValueError, AttributeError):
        return True


def _may_add(folder: str, path: str) -> bool:
    settings = _content(os.path.join(folder, ".plan-gates.yaml"))
    # Both `plans` and `include` are looked for, so that a misspelling of one is still reported.
    if b"plans" in settings or b"include" in settings or b"extends" in settings:
        return True
    shield = _content(os.path.join(folder, ".shield.json"))
    if moved := shield and json.loads(shield).get("output_dir"):
        return posixpath.basename(posixpath.normpath(moved.replace("\\", "/"))).strip(".") in path
    return False


def _content(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()


def native(path: str, system: ModuleType = os.path) -> str:
    """Return a path that another program sent, as this system spells it. `ntpath` gives Windows' rules elsewhere."""
    if system.sep == "\\":
        # Editors write a drive as a URI does: /c:/work.
        path = path[1:] if path[:1] in ("/", "\\") and path[2:3] == ":" else path
    elif "\\" in path and not os.path.lexists(path):
        path = path.replace("\\", "/")
    return str(system.normpath(path))


def is_below(path: str, folder: str, system: ModuleType = os.path) -> bool:
    """Tell whether the path lies inside the folder. Both must be absolute and native."""
    return bool(system.normcase(path).startswith(system.normcase(system.join(folder, ""))))

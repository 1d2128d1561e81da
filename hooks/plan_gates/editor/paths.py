"""Reads paths as other programs send them. `system` is `os.path`, or `ntpath` to try Windows' rules elsewhere."""

import os
from types import ModuleType


def native(path: str, system: ModuleType = os.path) -> str:
    """Return the path as this system spells it."""
    if system.sep == "\\":
        # Editors write a drive as a URI does: /c:/work.
        path = path[1:] if path[:1] in ("/", "\\") and path[2:3] == ":" else path
    elif "\\" in path and not os.path.lexists(path):
        path = path.replace("\\", "/")
    return str(system.normpath(path))


def is_below(path: str, folder: str, system: ModuleType = os.path) -> bool:
    """Tell whether the path lies inside the folder. Both must be absolute and native."""
    return bool(system.normcase(path).startswith(system.normcase(system.join(folder, ""))))

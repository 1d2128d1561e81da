"""Follows symbolic links as git stores them. With `core.symlinks=false`, the disk has a plain file for each."""

import posixpath
from collections.abc import Callable

from plan_gates.core.locations import nfc

_MOST_LINKS = 40  # as on Linux; any more are a loop


def through_links(path: str, link_text: Callable[[str], str | None]) -> str | None:
    """Return the path with every link on its way followed; None if one leaves the repository or loops.

    `link_text` gives the target of a link, and None for anything else.
    """
    reached = ""
    parts_left = path.split("/")
    links_followed = 0
    while parts_left:
        part = parts_left.pop(0)
        if part == "..":
            if not reached:
                return None
            reached = posixpath.dirname(reached)
        elif part not in ("", "."):
            step = posixpath.join(reached, part)
            target = link_text(step)
            if target is None:
                reached = step
            elif posixpath.isabs(target) or links_followed == _MOST_LINKS:
                return None
            else:
                links_followed += 1
                parts_left = nfc(target).split("/") + parts_left
    return reached

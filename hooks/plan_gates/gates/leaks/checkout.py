"""Finds the leaked paths that lie in some checkout of this repository, and what each is called from its root."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import nfc, percent_decoded
from plan_gates.repo.workspace import Workspace

_NO_CHECKOUT = (
    r"(?i)\..*|.*(?:backup|\bbak\b|\bold\b|\bcopy\b|\bte?mp\b|snapshot).*|archives?|trash|scratch|caches?|upstream"
    r"|appdata|library|applications?|application support|downloads|bin|opt|lib|share|var|data|logs?"
    r"|node_modules|site-packages|vendor|pkg|dist|build"
)
# CI services check out into folders with such names, which then say nothing of the repository.
_COMMON_NAMES = r"(?i).|src|sources?|code|app|repo|work|workspace|project|main|master|checkout|home|dev|test|docs"
_ENOUGH_FILES = 3  # one tracked file proves nothing: another project may have a src/app.py too

Prefix = tuple[str, ...]  # the folders between a home folder and the files of a checkout


class HomePath(NamedTuple):
    account: str  # empty for `~`, and for a variable such as $HOME
    home: tuple[str, ...]
    below: tuple[str, ...]
    is_entered: bool = False  # by a `cd`
    is_whole: bool = True  # False if a wildcard or a placeholder follows


class InRepository(NamedTuple):
    path: str  # from the root, which is itself "."
    is_sure: bool
    may_be_data: bool = False  # $HOME/shop is as likely the folder in which the product keeps its data


def segments(written: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]+", nfc(percent_decoded(written))) if part)


def is_in_a_worktree(parts: Sequence[str]) -> bool:
    return any("worktree" in part.lower() for part in parts)


class Checkouts:
    """Judges the paths of one file together, since they vouch for each other's prefix, or put it in doubt."""

    def __init__(self, workspace: Workspace, paths: Sequence[HomePath], reached: Mapping[Prefix, set[str]]) -> None:
        """`reached` has the relative paths that the plan names while it is in a folder."""
        self._workspace = workspace
        self._cuts = {path: cut for path in set(paths) if (cut := self._cut(path)) is not None}
        named = {prefix: set(files) for prefix, files in reached.items()}
        for path, cut in self._cuts.items():
            named.setdefault(path.below[:cut], set()).add("/".join(path.below[cut:]))
        self._prefixes = {prefix for prefix, files in named.items() if self._is_a_checkout(prefix, files)}
        # On the author's own machine this checkout counts too, so a path into any other makes two.
        self._prefixes.update(filter(None, map(self._own_prefix, paths)))
        self.homes = {path.home for path in paths if path.account and self._checkout_of(path)}
        self.are_several = len(self._prefixes) > 1 or len(self.homes) > 1

    def locate(self, path: HomePath) -> InRepository | None:
        """The path from the root of its checkout, or None if nothing suggests that it lies in one."""
        prefix = self._checkout_of(path)
        if prefix is None:
            is_likely = path in self._cuts and not path.below[0].startswith(".")
            return InRepository("/".join(path.below[self._cuts[path] :]) or ".", is_sure=False) if is_likely else None
        inner = "/".join(path.below[len(prefix) :])
        return InRepository(
            inner or ".", is_sure=True, may_be_data=not (path.account or (inner and self._holds(inner)))
        )

    def _checkout_of(self, path: HomePath) -> Prefix | None:
        prefixes = (path.below[:cut] for cut in range(len(path.below), 0, -1))
        return next((prefix for prefix in prefixes if prefix in self._prefixes), None)

    def _own_prefix(self, path: HomePath) -> Prefix:
        root = segments(self._workspace.root)
        return root[len(path.home) :] if root[: len(path.home)] == path.home else ()

    def _cut(self, path: HomePath) -> int | None:
        """How many of the folders below the home folder come before the repository's files."""
        parts, own = path.below, self._own_prefix(path)
        if own and parts[: len(own)] == own:
            return len(own)
        named = [cut for cut in range(1, len(parts) + 1) if self._is_our_name(parts[cut - 1])]
        if len(named) > 1:  # shop/shop/ is a package in the checkout, or a checkout in a folder of its name
            named = [cut for cut in named if self._holds("/".join(parts[cut:]))]
        tracked = next((cut for cut in range(1, len(parts) - 1) if self._has_file("/".join(parts[cut:]))), None)
        # In store/cmd/shop/main.go, the folder with our name lies inside the checkout.
        return named[0] if len(named) == 1 and named[0] <= (tracked or named[0]) else tracked

    def _is_a_checkout(self, prefix: Prefix, named_below: set[str]) -> bool:
        is_named = self._is_our_name(prefix[-1])
        folders = prefix[:-1] if is_named else prefix
        if not is_in_a_worktree(prefix) and any(re.fullmatch(_NO_CHECKOUT, folder) for folder in folders):
            return False
        return is_named or sum("/" in path and self._has_file(path) for path in named_below) >= _ENOUGH_FILES

    def _is_our_name(self, folder: str) -> bool:
        repository = self._workspace.repository
        names = (os.path.basename(self._workspace.root), repository and repository.origin_name)
        return re.sub(r"(?<=.)[.-]worktrees$", "", folder) in names and not re.fullmatch(_COMMON_NAMES, folder)

    def _has_file(self, path: str) -> bool:
        return self._holds(path) and self._workspace.snapshot.has_file(path)

    def _holds(self, path: str) -> bool:
        try:
            return self._workspace.snapshot.holds(path)
        except UsageError:  # the leak is reported even where git is of no use
            return False

"""What is known of the author's machine: its home folder, and its checkouts of this repository.

Nothing here is guessed from a plan. It comes from this process, from git, and from the user's `--checkout`.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.gates.leaks.home_path import Folders, HomePath, folders_of, is_on_a_drive
from plan_gates.gates.leaks.scan import scan
from plan_gates.repo.root import work_tree
from plan_gates.repo.workspace import Workspace


class Checkout(NamedTuple):
    root: Folders
    is_another_worktree: bool = False  # git lists it, but it is not the one that is being committed


class InCheckout(NamedTuple):
    checkout: Checkout
    path: str  # from the checkout's root; empty for the root itself


class Machine:
    """Tells where a path lies on the author's machine. `vouched_for` are the folders given with `--checkout`."""

    def __init__(self, workspace: Workspace, vouched_for: Sequence[str]) -> None:
        self._workspace = workspace
        own_home = os.path.expanduser("~")
        self._own_homes = [folders_of(own_home), folders_of(os.path.realpath(own_home))]
        self._vouched_for = [read_checkout(folder) for folder in vouched_for]
        # In a plan from another machine, `~` means that machine's home before it means ours.
        self._homes = [*(folder.home for folder in self._vouched_for), *self._own_homes]

    def is_in_the_authors_home(self, path: HomePath) -> bool:
        """Whether the path starts from a known home folder, or from `~` or a variable such as $HOME."""
        return not path.home or any(_is_the_same(path.home, home) for home in self._homes)

    def locate(self, path: HomePath) -> InCheckout | None:
        """Return the innermost checkout that holds the path, or None if no known one does."""
        found = []
        for home in self._meanings_of(path.home):
            whole = home + path.below
            for checkout in self._checkouts:
                depth = len(checkout.root)
                # A home folder that is itself a repository does not count, as it holds much that is no part of it.
                is_below_the_home = depth > len(home)
                if is_below_the_home and _is_the_same(whole[:depth], checkout.root):
                    found.append(InCheckout(checkout, "/".join(whole[depth:])))
        # The innermost checkout leaves the shortest path. Of two entries for one folder, `min` takes the first.
        return min(found, key=lambda place: len(place.path), default=None)

    def is_a_nested_repository(self, folder: str) -> bool:
        """Whether git, in this folder of the checkout, would answer for a submodule or another clone."""
        return work_tree(os.path.normpath(self._workspace.path(folder))) != work_tree(self._workspace.root)

    def has_the_repositorys_name(self, folder: str) -> bool:
        """Whether a folder is worth asking the user about. The name proves nothing."""
        return folder in self._repository_names

    def _meanings_of(self, home: Folders) -> list[Folders]:
        """Return the folders that a home may stand for.

        An empty `home` was written as a variable, and may be any known home. The user's own home goes by both its
        usual path and its real one, which differ if it is a symbolic link.
        """
        if not home:
            return self._homes
        return self._own_homes if home in self._own_homes else [home]

    @cached_property
    def _checkouts(self) -> list[Checkout]:
        """Return every known checkout, in order of preference, since a folder may be listed twice."""
        own = [Checkout(folders_of(self._workspace.root))] if self._workspace.is_git else []
        others = [Checkout(folders_of(folder), is_another_worktree=True) for folder in self._worktrees]
        vouched_for = [Checkout(folder.home + folder.below) for folder in self._vouched_for]
        return [*own, *vouched_for, *others]

    @cached_property
    def _worktrees(self) -> list[str]:
        repository = self._workspace.repository
        with suppress(UsageError):  # Leaks are reported even where git is of no use.
            return repository.worktrees if repository else []
        return []

    @cached_property
    def _repository_names(self) -> set[str]:
        main_worktree = self._worktrees[0] if self._worktrees else self._workspace.root
        repository = self._workspace.repository
        return {os.path.basename(main_worktree), repository.origin_name if repository else ""}


def read_checkout(argument: str) -> HomePath:
    """Split a folder that the user vouches for into its home and the rest. Raises UsageError if it lies in no home."""
    own_home = folders_of(os.path.expanduser("~"))
    leak = next(scan(argument), None)
    if leak and leak.start == 0:  # `/Users/sam/shop` or `$HOME/shop`
        home = folders_of(argument[: leak.home_end]) if leak.account else own_home
        below = folders_of(argument[leak.home_end :])
    else:  # `~/shop`, or a folder in a home that lies somewhere unusual
        home = own_home
        folders = folders_of(os.path.expanduser(argument))
        is_in_own_home = folders[: len(home)] == home
        below = folders[len(home) :] if is_in_own_home else ()
    if not below:
        raise UsageError(
            f"--checkout needs a folder inside a home folder, such as /Users/sam/shop, and `{argument}` is none. "
            "Give the checkout's root as the plan spells it."
        )
    return HomePath(home, below)


def _is_the_same(one: Folders, other: Folders) -> bool:
    """Whether two paths are equal. Letter case counts, except on a Windows drive."""
    if is_on_a_drive(one):
        return [name.casefold() for name in one] == [name.casefold() for name in other]
    return one == other

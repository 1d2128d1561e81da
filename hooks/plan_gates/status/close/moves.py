"""The files and folders that an archiving moves."""

import os
import posixpath

from plan_gates.repo.workspace import Workspace


class ArchiveMoves(dict[str, str]):
    """The old name of each file or folder that moves, with its new name."""

    def new_name(self, name: str) -> str:
        """Return where a file will be. It may move by itself, move with a folder above it, or stay."""
        moved = name
        while moved and moved not in self:
            moved = moved.rpartition("/")[0]
        if not moved:
            return name
        return self[moved] + name.removeprefix(moved)

    def affects(self, name: str) -> bool:
        return self.new_name(name) != name


def files_at(workspace: Workspace, name: str) -> list[str]:
    """Return the file of that name, or every file below the folder, whether git ignores it or not."""
    path = workspace.path(name)
    if not os.path.isdir(path):
        return [name]
    paths = (os.path.join(folder, file) for folder, _, files in os.walk(path) for file in files)
    return sorted(map(workspace.name_of, paths))


def moved_files(workspace: Workspace, moves: ArchiveMoves) -> list[str]:
    """Return the old name of every regular file that moves."""
    names = (file for old in moves for file in files_at(workspace, old))
    return [name for name in names if os.path.isfile(workspace.path(name))]


def emptied_folders(workspace: Workspace, moves: ArchiveMoves) -> ArchiveMoves:
    """Return the subfolders whose whole content moves to a subfolder of the same name, innermost first."""
    parents = {posixpath.dirname(old): posixpath.dirname(new) for old, new in moves.items()}
    emptied = ArchiveMoves()
    for old, new in parents.items():
        keeps_its_name = posixpath.basename(old) == posixpath.basename(new)
        if keeps_its_name and all(posixpath.join(old, name) in moves for name in workspace.names_in(old)):
            emptied[old] = new
    if emptied:
        emptied.update(emptied_folders(workspace, emptied))
    return emptied

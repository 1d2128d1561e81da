"""Spells the commands that a message tells the user to run."""

import os
import re
import sys
from collections.abc import Sequence

_PROGRAM = "plan-gates"
# Matches a word that no shell of Windows reads specially, such as `docs/plans/a-1.md`.
_PLAIN_WORD = r"[\w./:-]+"
# Matches what PowerShell or Git Bash acts on even between double quotes, such as the `$` of `$(date).md`.
_LIVE_IN_DOUBLE_QUOTES = r"[$`!“”„]+"
# Matches the `C:/` that starts a path.
_DRIVE = r"^[A-Za-z]:/"


def command(*arguments: str) -> str:
    """Return a `plan-gates` command that works in the user's own shell, with the full path if it must."""
    import sysconfig
    from shutil import which

    scripts = sysconfig.get_path("scripts")
    folders = os.get_exec_path()
    # pre-commit, prek and uv put our environment on PATH only while they run us.
    if os.environ.get("PRE_COMMIT") or os.environ.get("UV"):
        lent = next((each for each in folders if os.path.realpath(each) == os.path.realpath(scripts)), None)
        if lent is not None:
            folders.remove(lent)
    if which(_PROGRAM, path=os.pathsep.join(folders)):
        return shell_line([_PROGRAM, *arguments])
    # `pip install --user` puts scripts outside the environment's own folder.
    own = which(_PROGRAM, path=os.pathsep.join([os.path.dirname(os.path.abspath(sys.argv[0])), scripts]))
    return shell_line([own or _PROGRAM, *arguments])


def shell_line(words: Sequence[str]) -> str:
    """Join a program and its arguments into a line that the user can paste into a shell."""
    import shlex

    return windows_line(words) if sys.platform == "win32" else shlex.join(words)


def windows_line(words: Sequence[str]) -> str:
    """Join the words so that cmd, PowerShell and Git Bash all run them, since we cannot tell which the user has."""
    program, *arguments = (word.replace("\\", "/") for word in words)
    # PowerShell takes a line that starts with a quote for a string, so the drive stays outside the quotes.
    after_drive = re.sub(_DRIVE, "", program)
    drive = program.removesuffix(after_drive)
    return " ".join([drive + _windows_word(after_drive), *map(_windows_word, arguments)])


def _windows_word(word: str) -> str:
    """Quote a word. One with a `$` or the like gets single quotes there: cmd then misses the file, but runs nothing."""
    quoted = ""
    for piece in re.split(f"({_LIVE_IN_DOUBLE_QUOTES})", word):
        if not piece or re.fullmatch(_PLAIN_WORD, piece):
            quoted += piece
        elif re.fullmatch(_LIVE_IN_DOUBLE_QUOTES, piece):
            quoted += f"'{piece}'"
        else:
            quoted += f'"{piece}"'
    return quoted

"""Turns a command that the user typed into a program and its arguments, without a shell."""

import os
import re
import shlex
import shutil

from plan_gates.core.errors import UsageError


def split_command(command: str, *, is_windows: bool) -> list[str]:
    """Return the command's words. Raise ValueError if a quote is left open."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if is_windows:
        words.escape = ""  # a backslash separates folders
        if not re.search(r"(?<!\S)'", command):  # Git for Windows quotes that way; otherwise it is part of a name
            words.quotes = '"'
    return list(words)


def resolve_command(command: str, setting: str) -> list[str]:
    """Return the program's path, then its arguments. `setting` names where the user gave the command."""
    try:
        # A program's path may have spaces in it and no quotes.
        words = [command] if shutil.which(command) else split_command(command, is_windows=os.name == "nt")
    except ValueError as error:
        raise UsageError(f"{setting}: {str(error).lower()}. Check its quotes and backslashes.") from error
    program = shutil.which(words[0]) if words else None
    if program is None:
        raise UsageError(f"{setting}: `{''.join(words[:1])}` is not a program on PATH. Install it, or give its path.")
    return [program, *words[1:]]

"""Starts the user's own editor on a file, and waits for it."""

import os
import signal
import subprocess
from pathlib import Path

from plan_gates.core.command_line import resolve_command
from plan_gates.core.errors import UsageError


def open_in_editor(path: str, line: int | None = None, *, if_it_fails: str) -> None:
    """The path must be absolute. Raises UsageError, with `if_it_fails` as the consequence."""
    setting = "VISUAL" if os.environ.get("VISUAL") else "EDITOR"
    editor = os.environ.get(setting) or ("notepad" if os.name == "nt" else "vi")
    command = resolve_command(editor, f"${setting}")
    # Ctrl-C is the editor's while it runs. Here it would kill the editor, with whatever is not saved.
    handler = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        status = subprocess.run([*command, *_place(Path(command[0]).stem.lower(), path, line)]).returncode
    finally:
        signal.signal(signal.SIGINT, handler)
    if status:
        raise UsageError(f"{editor} failed, so {if_it_fails}. Check ${setting}, and try again.")


def _place(program: str, path: str, line: int | None) -> list[str]:
    if line is None or program in ("notepad", "open"):
        return [path]
    if program in ("code", "code-insiders", "codium", "cursor", "windsurf"):
        return ["--goto", f"{path}:{line}"]
    if program in ("subl", "zed", "hx", "helix"):
        return [f"{path}:{line}"]
    if program in ("idea", "pycharm", "kate", "mate"):
        return ["--line", str(line), path]
    return [f"+{line}", path]

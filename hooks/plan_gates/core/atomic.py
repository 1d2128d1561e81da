"""The one way in which a file is written: whole or not at all, and never over somebody else's edit."""

import os
import shutil
import uuid
from contextlib import suppress

from plan_gates.core.errors import ChangedMeanwhile


def write_atomically(path: str, data: bytes, *, was: bytes | None) -> None:
    """Replace the file, or the file that it links to, keeping its mode.

    `was` is what the caller read from it, or None if there was no file. Raises ChangedMeanwhile if that is out of date.
    """
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".plan-gates-{uuid.uuid4().hex}.tmp")
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, scratch)
        if current_bytes(target) != was:  # asked last, so that the window is as short as it can be
            raise ChangedMeanwhile(path)
        os.replace(scratch, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(scratch)


def current_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None

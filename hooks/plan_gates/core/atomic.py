"""Writes that either happen whole or not at all."""

import os
import shutil
import uuid
from contextlib import suppress


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file, or the file that it links to, keeping its mode."""
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".plan-gates-{uuid.uuid4().hex}.tmp")
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(scratch)

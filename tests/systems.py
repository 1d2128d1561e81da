"""Skips a test that needs what this system lacks, and says what that is."""

import errno
import os
import re
import shutil

import pytest

IS_WINDOWS = os.name == "nt"
# Matches the colon of `a: b.md`, and the escape character of `a\x1b.md`.
_REFUSED_BY_WINDOWS = r'[\x00-\x1f<>:"|?*]'
# Windows has these only in Git Bash.
_UNIX_PROGRAMS = ("sh", "bash")


def needs_posix(what):
    """Return a mark that skips a test on Windows."""
    return pytest.mark.skipif(IS_WINDOWS, reason=f"needs {what}, which Windows lacks")


def skip_without_program(program):
    if program in _UNIX_PROGRAMS and shutil.which(program) is None:
        pytest.skip(f"needs {program} on PATH")


def write_or_skip(root, name, data):
    """Write a file, or skip the test if this system allows no file of that name."""
    if IS_WINDOWS and re.search(_REFUSED_BY_WINDOWS, str(name)):
        pytest.skip(f"needs a file named {name!r}, which Windows refuses")
    path = root / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        if error.errno != errno.EILSEQ:
            raise
        pytest.skip("needs a file name that is not UTF-8, which this disk refuses")


def skip_for_a_link(*_arguments, **_options):
    """Stand in for `os.symlink` on Windows."""
    pytest.skip("needs symbolic links, which Git for Windows does not follow by default")


def set_home(monkeypatch, folder):
    """Make the folder the user's home. On Windows, Python reads that from USERPROFILE."""
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))

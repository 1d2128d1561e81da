"""Spells the commands that a message tells the user to run."""

import os
import sys

_PROGRAM = "plan-gates"


def command(*arguments: str) -> str:
    """Return a `plan-gates` command that works in the user's own shell, with the full path if it must."""
    import shlex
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
        return shlex.join([_PROGRAM, *arguments])
    # `pip install --user` puts scripts outside the environment's own folder.
    own = which(_PROGRAM, path=os.pathsep.join([os.path.dirname(os.path.abspath(sys.argv[0])), scripts]))
    return shlex.join([own or _PROGRAM, *arguments])

"""Real repositories to run the commands in."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from systems import skip_without_program, write_or_skip

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sysconfig.get_path("scripts"))
PLAN = "docs/plans/work.md"
FEATURE = "docs/shield/order-export-20260310"
_MAINS = {each.name: each for each in entry_points(group="console_scripts") if each.module.startswith("plan_gates")}


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, root, *init_flags, git=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "-q", "-b", "main", *init_flags)

    def git(self, *args):
        done = self.spawn("git", *args)
        assert done.status == 0, done.err
        return done.out.strip()

    def write(self, files):
        for name, content in files.items():
            write_or_skip(self.root, name, content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def replace(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new, 1)})

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None):
        self.stage(files).git("commit", "-qm", "Work", "--allow-empty")
        return self

    def copy(self, example):
        shutil.copytree(ROOT / "examples" / example, self.root, dirs_exist_ok=True)
        return self

    def run(self, script, *args, cwd="."):
        """One of our scripts, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with chdir(self.root / cwd), redirect_stdout(out), redirect_stderr(err):
            try:
                status = _MAINS[script].load()(list(map(str, args)))
            except SystemExit as stop:
                status = stop.code
        return Result(status, out.getvalue(), err.getvalue())

    def spawn(self, *command, cwd=".", env=None, stdin=""):
        """Any program, in a process of its own."""
        skip_without_program(command[0])
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.root / cwd,
            env=os.environ | (env or {}),
            input=stdin.encode(),
            capture_output=True,
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def findings(self, script, *args, cwd="."):
        result = self.run(*script.split(), "--format", "json", *args, cwd=cwd)
        assert result.status in (0, 1), result.err
        found = json.loads(result.out)
        assert result.status == any(each["severity"] in ("critical", "high", "medium") for each in found)
        return found

    def kinds(self, script, *args, cwd="."):
        return [(each["kind"], each["token"]) for each in self.findings(script, *args, cwd=cwd)]


def scripted(script=None):
    """The flags that have tests/scripted_reviewer.py play the model."""
    return "--reviewer-command", shlex.join(
        [sys.executable, str(ROOT / "tests/scripted_reviewer.py"), json.dumps(script or {})]
    )


def last_review(project, feature=FEATURE):
    return max((project.root / feature / "reviews/plan").iterdir()).relative_to(project.root).as_posix()

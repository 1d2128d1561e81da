"""The scripts as processes: names, locales, pipes and terminals."""

import errno
import io
import json
import os
import subprocess
from contextlib import redirect_stdout

import pytest

from plan_gates.cli.safety import main as check_safety
from pseudo_terminal import shown_on_a_terminal
from support import PLAN
from systems import needs_posix

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("name", ["my plan.plan.md", "計画.plan.md", "-v.plan.md", "--fix.plan.md"])
@pytest.mark.parametrize("env", [{}, ASCII], ids=["utf-8", "ascii"])
def test_file_names(project, name, env):
    project.stage({name: "Modify `src/é.py` and `src/ü.py`."}).write({"src/é.py": ""})
    result = project.spawn("check-plan-paths", "--format", "json", name, env=env)
    found = [(each["file"], each["kind"], each["token"]) for each in json.loads(result.out)]
    assert found == [(name, "path_untracked", "src/é.py"), (name, "path_missing", "src/ü.py")]
    assert "`src/ü.py`" in project.spawn("check-plan-paths", name, env=env).out


def test_a_closed_pipe_changes_nothing(project):
    reader, writer = os.pipe()
    os.close(reader)
    project.write({PLAN: "$USER\n" * 2000})
    done = subprocess.run(["check-plan-safety", PLAN], cwd=project.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr.decode()) == (1, project.run("check-plan-safety", PLAN).err)


@pytest.mark.parametrize(("number", "status"), [(errno.EINVAL, 1), (errno.ENOSPC, 2)])
def test_a_closed_pipe_on_windows_changes_nothing_but_a_full_disk_does(project, monkeypatch, number, status):
    class Failing(io.TextIOWrapper):
        def write(self, text):
            raise OSError(number, os.strerror(number))

    monkeypatch.chdir(project.write({PLAN: "$USER"}).root)
    with Failing(io.FileIO(project.root / "out", "w")) as stdout, redirect_stdout(stdout):
        assert check_safety([PLAN]) == status


@pytest.mark.parametrize(("no_colour", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(project, no_colour, is_coloured):
    _, shown = shown_on_a_terminal(project.write({PLAN: "$USER"}), ["check-plan-safety", PLAN], NO_COLOR=no_colour)
    assert ("\x1b[" in shown) == is_coloured


@pytest.mark.parametrize(
    "command", ["check-plan-paths --nonsense", "check-plan-safety --format xml", "plan-gates", "plan-gates chek"]
)
def test_bad_usage(project, command):
    result = project.run(*command.split())
    assert (result.status, result.out) == (2, "")
    assert "error: " in result.err


@pytest.mark.parametrize(
    "command", ["check", "init", "baseline", "ignores", "explain", "schema", "render", "review", "verdict", "apply"]
)
def test_help(project, command):
    assert project.run("plan-gates", command, "--help").out.startswith(f"usage: plan-gates {command}")


def test_flags_may_follow_files_and_a_double_dash_ends_them(project):
    project.write({"a.md": "$USER", "b.md": "$HOME"})
    result = project.run("check-plan-safety", "a.md", "--format", "json", "b.md", "--", "--fix")
    assert [each["file"] for each in json.loads(result.out)] == ["--fix", "a.md", "b.md"]


@needs_posix("file names that are bytes")
def test_toon_reports_on_a_name_that_is_not_utf_8(project):
    result = project.write({os.fsdecode(b"docs/plans/pl\xe9.md"): "$USER"}).run(
        "plan-gates", "check", "--format", "toon"
    )
    assert result.status == 1
    assert "udce9.md" in result.out


def test_wide_tables_with_short_rows_are_refused(project):
    table = "|" + "a|" * 500 + "\n|" + "-|" * 500 + "\n" + "|x\n" * 500 + "\n"
    [finding] = project.write({PLAN: table * 30}).findings("plan-gates check", PLAN)
    assert finding["kind"] == "unreadable"
    assert "lack over 100,000 cells" in finding["message"]


def test_a_plan_on_stdin_for_another_root(shop, tmp_path):
    command = ("plan-gates", "check", "--root", shop.root, "-", "--stdin-filename", PLAN)
    result = shop.spawn(*command, cwd=tmp_path, stdin="See [it](../pricing.md).\r\nModify `src/gone.py`.")
    assert (result.status, result.out.split()[:2]) == (1, [f"{PLAN}:2:9:", "path_missing"])
    assert shop.spawn("plan-gates", "check", "-", stdin="Modify `tools/check.sh`.").status == 0
    assert shop.spawn(*command, "--fix").status == 2


def test_the_help_lists_each_command_in_its_group(project):
    groups = project.run("plan-gates", "--help").out.split("\n\n")[2:]
    listed = {title: [row.split()[0] for row in rows] for title, *rows in map(str.splitlines, groups)}
    assert listed == {
        "Daily work:": ["check", "fix", "explain", "status", "close"],
        "Set-up:": ["init", "baseline", "ignores", "schema", "hook", "lsp"],
        "With a model:": ["fact-check", "review", "apply"],
        "For Shield's files:": ["render", "verdict"],
    }

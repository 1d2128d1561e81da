import hashlib
import json
import os
import subprocess

import pytest

from pseudo_terminal import open_terminal
from support import PLAN

FOLDER = "docs/shield/work/reviews/plan/2026-01-05"
BEFORE, AFTER = "# Work\nOld.\n", "# Work\nNew.\n"


def record(plan=PLAN, version=1):
    return json.dumps({"version": version, "plan": plan, "sha256": hashlib.sha256(BEFORE.encode()).hexdigest()})


@pytest.fixture
def reviewed(project):
    """A review folder in format version 1."""
    files = {"review.json": record(), "source-plan.md": BEFORE, "enhanced-plan.md": AFTER}
    return project.write({PLAN: BEFORE} | {f"{FOLDER}/{name}": text for name, text in files.items()})


@pytest.mark.parametrize("args", [(), ("work",), (PLAN,), (FOLDER,), (f"{FOLDER}/source-plan.md",)])
def test_with_yes(reviewed, args):
    result = reviewed.write({PLAN: BEFORE.replace("\n", "\r\n")}).run("plan-gates", "apply", "--yes", *args)
    assert (result.status, reviewed.read(PLAN)) == (0, AFTER.replace("\n", "\r\n"))
    assert "-Old.\r\n+New.\r\n" in result.out
    assert "no changes" in reviewed.run("plan-gates", "apply", "--yes").err


def test_without_a_terminal_it_needs_yes(reviewed):
    result = reviewed.spawn("plan-gates", "apply", stdin="a\n")
    assert result.status == 2
    assert "--yes" in result.err
    assert reviewed.read(PLAN) == BEFORE


@pytest.mark.parametrize(
    ("typed", "text"), [("a\n", AFTER), ("s\n", BEFORE), ("\n", BEFORE), ("e\na\n", AFTER + "Mine.\n")]
)
def test_on_a_terminal(reviewed, typed, text):
    keyboard, terminal = open_terminal()
    os.write(keyboard, typed.encode())
    env = os.environ | {"VISUAL": """sh -c 'echo Mine. >> "$0"'"""}
    status = subprocess.run(["plan-gates", "apply"], cwd=reviewed.root, stdin=terminal, env=env).returncode
    os.close(keyboard)
    os.close(terminal)
    assert (status, reviewed.read(PLAN)) == (0, text)


def test_an_edit_made_while_it_asks_is_kept(reviewed):
    keyboard, terminal = open_terminal()
    with subprocess.Popen(["plan-gates", "apply"], cwd=reviewed.root, stdin=terminal, stdout=subprocess.PIPE) as asking:
        asking.stdout.readline()  # it has read the plan, and shows the diff
        reviewed.write({PLAN: BEFORE + "Meanwhile.\n"})
        os.write(keyboard, b"a\n")
        assert asking.wait() == 1
    os.close(keyboard)
    os.close(terminal)
    assert reviewed.read(PLAN) == BEFORE + "Meanwhile.\n"


def test_the_piped_diff_is_a_patch(reviewed):
    patch = reviewed.spawn("plan-gates", "apply").out
    assert (reviewed.spawn("git", "apply", stdin=patch).status, reviewed.read(PLAN)) == (0, AFTER)


def test_it_refuses_if_the_plan_changed(reviewed):
    result = reviewed.write({PLAN: BEFORE + "More.\n"}).run("plan-gates", "apply", "--yes")
    assert (result.status, reviewed.read(PLAN)) == (1, BEFORE + "More.\n")
    assert "has changed since" in result.err


@pytest.mark.parametrize(
    "text", [record("../outside.md"), record("run.sh"), record(version=2), record(version=3), "{}"]
)
def test_a_record_that_cannot_be_trusted(reviewed, text):
    reviewed.write({f"{FOLDER}/review.json": text, "../outside.md": BEFORE, "run.sh": BEFORE})
    assert reviewed.run("plan-gates", "apply", "--yes").status == 2
    assert {reviewed.read(name) for name in (PLAN, "../outside.md", "run.sh")} == {BEFORE}


def test_a_folder_that_shield_wrote(reviewed):
    (reviewed.root / FOLDER / "review.json").unlink()
    assert reviewed.write({"docs/shield/work/plan.md": BEFORE}).run("plan-gates", "apply", "--yes").status == 0
    assert reviewed.read("docs/shield/work/plan.md") == AFTER

"""What init writes, under the real runners."""

import re

import pytest

from support import PLAN, Project

LEAKY, CLEAN = "See /Users/sam/notes.md.\n", "See the notes.\n"
THEIRS = '[[repos]]\nrepo = "local"\nhooks = [{ id = "other", name = "other", entry = "true", language = "system" }]\n'


@pytest.fixture
def hooked(request, shop, tmp_path, monkeypatch):
    """The clean example, after init and the next step that it names."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    if request.param == "prek":
        shop.write({"prek.toml": THEIRS})
    elif request.param == "core.hooksPath":
        shop.git("config", "core.hooksPath", "tools/hooks")
    said = shop.run("plan-gates", "init").out
    shop.commit()
    steps = [line.split() for line in said.partition("Next:\n")[2].partition("To see")[0].splitlines()]
    assert steps == ([] if request.param == "core.hooksPath" else [[request.param, "install"]])
    assert all(shop.spawn(*step).status == 0 for step in steps)
    shop.runner, shop.trial = request.param, said.splitlines()[-2:]
    return shop


def assert_refused(project, *arguments):
    result = project.spawn("git", *arguments)
    assert result.status == 1
    assert "home-abs-path" in result.out + result.err


def assert_accepted(project, *arguments):
    result = project.spawn("git", *arguments)
    assert result.status == 0
    assert "home-abs-path" not in result.out + result.err


@pytest.mark.parametrize("hooked", ["pre-commit", "prek", "core.hooksPath"], indirect=True)
def test_a_commit_is_refused_and_then_accepted_by_what_is_staged(hooked):
    assert_refused(hooked.stage({PLAN: LEAKY}).write({PLAN: CLEAN}), "commit", "-m", "Work")
    assert_accepted(hooked.stage().write({PLAN: LEAKY}), "commit", "-m", "Work")
    assert hooked.git("show", f"HEAD:{PLAN}") == CLEAN.strip()
    assert_refused(hooked, "commit", "-am", "Work")


@pytest.mark.parametrize("hooked", ["pre-commit", "prek", "core.hooksPath"], indirect=True)
def test_an_old_plan_does_not_block_a_commit_that_leaves_it_alone(hooked):
    hooked.stage({PLAN: LEAKY}).git("commit", "--no-verify", "-m", "Old")
    assert_accepted(hooked.stage({"src/new.py": ""}), "commit", "-m", "Work")


@pytest.mark.parametrize("hooked", ["pre-commit", "prek", "core.hooksPath"], indirect=True)
def test_the_last_two_lines_show_a_refusal_and_leave_nothing(hooked):
    head = hooked.git("rev-parse", "HEAD")
    shown, cleared = (hooked.spawn("sh", "-c", line) for line in hooked.trial)
    assert shown.status == 1
    assert "home-abs-path" in shown.out + shown.err
    assert cleared.status == 0
    assert (hooked.git("status", "-s"), hooked.git("rev-parse", "HEAD")) == ("", head)


@pytest.mark.parametrize("hooked", ["pre-commit", "prek"], indirect=True)
def test_a_push_of_a_branch_that_is_not_checked_out_is_refused(hooked, tmp_path):
    hooked.git("remote", "add", "origin", Project(tmp_path / "remote", "--bare").root)
    assert hooked.spawn(hooked.runner, "install", "--hook-type", "pre-push").status == 0
    hooked.git("push", "origin", "main")
    hooked.git("switch", "-c", "topic")
    hooked.stage({PLAN: LEAKY}).git("commit", "--no-verify", "-m", "Work")
    hooked.git("switch", "main")
    assert_refused(hooked, "push", "origin", "topic")


@pytest.mark.parametrize("hooked", ["core.hooksPath"], indirect=True)
def test_a_refusal_gives_a_command_that_fixes_the_plan_without_a_terminal(hooked):
    hooked.commit({PLAN: CLEAN}).write({PLAN: "Modify `src/shop/Orders.py`.\n"})
    refused = hooked.spawn("git", "commit", "-am", "Work")
    assert refused.status == 1
    hooked.spawn("sh", "-c", re.search(r"`(plan-gates check --fix.*?)`", refused.err)[1])
    assert hooked.read(PLAN) == "Modify `src/shop/orders.py`.\n"
    assert hooked.spawn("git", "commit", "-am", "Work").status == 0

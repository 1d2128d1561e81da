import json

import pytest

from plan_gates.core.atomic import write_atomically
from plan_gates.core.errors import ChangedMeanwhile
from support import PLAN
from systems import set_home

LEAKY = "\ufeffa\r\nSee $HOME/shop/src/app.py"


@pytest.fixture(autouse=True)
def checked_out_at_home(tmp_path, monkeypatch):
    set_home(monkeypatch, tmp_path)


def test_diff_writes_nothing_and_git_can_apply_it(project):
    result = project.commit({PLAN: LEAKY, "src/app.py": ""}).run("plan-gates", "check", "--diff")
    assert (result.status, project.read(PLAN)) == (1, LEAKY)
    assert project.spawn("git", "apply", stdin=result.out).status == 0
    assert project.read(PLAN) == "\ufeffa\r\nSee src/app.py"


def test_with_json_the_diff_goes_to_stderr(project):
    result = project.commit({PLAN: LEAKY, "src/app.py": ""}).run(
        "check-plan-safety", "--diff", "--format", "json", PLAN
    )
    assert len(json.loads(result.out)) == 1
    assert "+See src/app.py" in result.err


def test_a_link_is_followed_only_inside_the_repository(project):
    project.stage({"src/app.py": "", "inside.md": LEAKY, "../outside.md": LEAKY})
    (project.root / "a.md").symlink_to("inside.md")
    (project.root / "b.md").symlink_to("../outside.md")
    result = project.run("check-plan-safety", "--fix", "a.md", "b.md")
    assert "Not fixed: b.md" in result.err
    assert (project.read("inside.md"), project.read("../outside.md")) == ("\ufeffa\r\nSee src/app.py", LEAKY)
    assert (project.root / "a.md").is_symlink()


@pytest.mark.parametrize("name", ["a b.md", 'q"\t.md', "計画.md"])
def test_a_piped_diff_keeps_controls_and_odd_names_and_applies_from_a_subfolder(project, name):
    plan = f"docs/plans/{name}"
    project.commit({plan: "See $HOME/shop/src/app.py \x1b[0m\u202e\n", "src/app.py": ""})
    patch = project.spawn("plan-gates", "check", "--diff", cwd="docs").out
    assert project.spawn("git", "apply", stdin=patch, cwd="docs").status == 0
    assert project.read(plan) == "See src/app.py \x1b[0m\u202e\n"


@pytest.mark.parametrize("was", [None, b"old"])
def test_a_file_that_changed_since_it_was_read_is_not_written(tmp_path, was):
    (tmp_path / "a.md").write_text("newer")
    with pytest.raises(ChangedMeanwhile):
        write_atomically(str(tmp_path / "a.md"), b"fixed", was=was)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.md", "newer")]


def test_fix_writes_nothing_between_two_commits(project):
    project.commit({"src/app.py": ""}).commit({PLAN: "Modify `src/App.py`.\n"})
    result = project.run("plan-gates", "check", "--fix", "--from-ref", "HEAD~")
    assert result.status == 1
    assert "--fix changed nothing" in result.err
    assert project.git("status", "--short") == ""


def test_a_hook_says_what_to_stage_and_leaves_a_plan_with_unstaged_edits(project):
    wrong, other = "Modify `src/App.py`.\n", "docs/plans/my other.md"
    project.stage({"src/app.py": "", PLAN: wrong, other: wrong}).write({PLAN: f"{wrong}A draft.\n"})
    result = project.run("plan-gates", "check", "--staged", "--fix")
    assert (project.read(PLAN), project.read(other)) == (f"{wrong}A draft.\n", wrong.replace("App", "app"))
    assert (result.status, result.out.split()[:2]) == (1, [f"{PLAN}:1:9:", "path_missing"])
    assert f"Not fixed: {PLAN} has changes that are not staged." in result.err
    assert f"`git add '{other}'`" in result.err.splitlines()[-1]


def test_fix_prints_each_line_that_it_changed(project):
    project.stage({"src/app.py": "", PLAN: "# Work\n\nModify `src/App.py`.\n\nSee $HOME/shop/src/app.py \x1b[2J\n"})
    said = project.run("plan-gates", "check", "--fix").err.splitlines()
    assert said[0] == f"Fixed {PLAN}:3: Modify `src/app.py`."
    assert said[1].startswith(f"Fixed {PLAN}:5: See src/app.py ")
    assert "\x1b" not in said[1]


@pytest.fixture
def beside_main(project):
    """A branch whose main has gained a plan that --fix would change."""
    project.commit({"src/app.py": ""}).git("branch", "topic")
    project.commit({PLAN: "See $HOME/shop/src/app.py\n"}).git("checkout", "-q", "topic")
    return project.commit({"src/other.py": ""})


def test_fix_writes_nothing_while_a_merge_waits_for_its_commit(beside_main):
    beside_main.git("merge", "--no-commit", "main")
    assert "a merge is under way" in beside_main.run("plan-gates", "check", "--staged", "--fix").err
    assert beside_main.git("diff", "main", "--", PLAN) == ""


def test_fix_writes_nothing_in_the_hook_of_a_clean_merge(beside_main):
    hook = ".git/hooks/pre-merge-commit"
    beside_main.write({hook: "#!/bin/sh\nplan-gates check --staged --fix\n"})
    (beside_main.root / hook).chmod(0o755)
    assert "a merge is under way" in beside_main.spawn("git", "merge", "main", "-m", "Merge").err
    assert beside_main.git("diff", "main", "--", PLAN) == ""

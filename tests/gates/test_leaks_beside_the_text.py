"""Leaks that a commit publishes though no named file's text has them, and those that a baseline must not accept."""

import os

import pytest

from support import PLAN

BASELINE = ".plan-gates-baseline.json"
PRIVATE = "/Users/sam/.claude/plans/tax.md"


def link(project, name, target):
    (project.root / name).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(target, project.root / name)
    return project.stage()


@pytest.mark.parametrize("flags", [(), ("--from-runner",), ("--staged",)])
@pytest.mark.parametrize(
    ("name", "target"),
    [(PLAN, PRIVATE), (PLAN, f"../../../../..{PRIVATE}"), (".claude/plans", "/home/sam/.claude/plans")],
)
def test_a_link_into_a_home_folder_is_a_leak(project, flags, name, target):
    [finding] = link(project, name, target).findings("plan-gates check", *flags)
    assert (finding["file"], finding["kind"]) == (name, "home-abs-path")


def test_a_link_to_a_plan_of_the_repository_does_not_repeat_its_findings(project):
    link(project.stage({PLAN: f"See {PRIVATE}."}), "docs/plans/current.md", "work.md")
    assert [each["file"] for each in project.findings("plan-gates check")] == [PLAN]


def test_a_home_folder_in_a_plans_name_is_a_leak_that_the_baseline_does_not_repeat(project):
    project.commit({".claude/plans/-Users-sam-shop/tax.md": "Uses $HOME.\n"})
    assert [kind for kind, _ in project.kinds("plan-gates check")] == ["home-abs-path", "env-home"]
    assert project.run("plan-gates", "baseline").status == 0
    assert "sam" not in project.read(BASELINE)
    assert project.findings("plan-gates check") == []


@pytest.mark.parametrize(
    ("line", "token"),
    [
        ("~~/Users/sam/notes.md~~", "/Users/sam/notes.md"),
        ("--- a/Users/sam/shop/a.py", "/Users/sam/shop/a.py"),
        ("+++ b/home/sam/shop/a.py", "/home/sam/shop/a.py"),
        ("/run/desktop/mnt/host/c/Users/sam/shop", "/run/desktop/mnt/host/c/Users/sam/shop"),
        ("/host_mnt/Users/sam/shop", "/host_mnt/Users/sam/shop"),
        ("--- a/home/feed/index.ts", None),
    ],
)
def test_struck_text_a_diffs_header_and_dockers_host_path(project, line, token):
    assert project.write({PLAN: line}).kinds("check-plan-safety", PLAN) == [("home-abs-path", token)] * bool(token)


def test_the_baseline_accepts_only_the_leaks_that_a_commit_holds(project):
    project.commit({PLAN: "See /Users/sam/old.md.\n"})
    project.stage({PLAN: "See /Users/sam/old.md.\n\nSee /Users/sam/new.md.\n"})
    result = project.run("plan-gates", "baseline")
    assert result.status == 1
    assert f"{PLAN} still blocks: it has 1 leak that no commit holds yet" in result.err
    assert project.kinds("plan-gates check") == [("home-abs-path", "/Users/sam/new.md")]


def test_the_baseline_is_suggested_for_old_plans_only(project):
    project.commit().stage({PLAN: "".join(f"See /Users/sam/{number}.md.\n" for number in range(12))})
    assert "plan-gates baseline" not in project.run("plan-gates", "check").err
    assert "plan-gates baseline" in project.commit().run("plan-gates", "check").err


@pytest.mark.parametrize("extension", ["mdx", "markdown"])
def test_every_kind_of_markdown_in_a_plans_folder_is_a_plan(project, extension):
    project.stage({f"docs/plans/tax.{extension}": "Modify `src/gone.py`.", "src/app.py": ""})
    assert project.kinds("plan-gates check") == [("path_missing", "src/gone.py")]


def test_a_pushed_branch_is_checked_though_it_is_not_checked_out(project):
    project.commit().git("checkout", "-qb", "topic")
    project.commit({PLAN: f"See {PRIVATE}."}).git("checkout", "-q", "main")
    push = {"PRE_COMMIT_REMOTE_NAME": "origin", "PRE_COMMIT_FROM_REF": "main", "PRE_COMMIT_TO_REF": "topic"}
    result = project.spawn("plan-gates", "check", "--from-runner", env=push)
    assert result.status == 1
    assert f"{PLAN}:1:5: home-abs-path" in result.out


def test_a_runner_that_passes_no_file_has_no_old_plan_checked(project):
    project.commit({PLAN: f"See {PRIVATE}."}).stage({"src/app.py": ""})
    assert project.run("plan-gates", "check", "--from-runner") == (0, "", "")


def test_staged_checks_the_changed_plans_as_the_index_has_them(project):
    project.commit({"docs/plans/old.md": f"See {PRIVATE}."}).stage({PLAN: f"See {PRIVATE}."}).write({PLAN: "Clean."})
    assert [each["file"] for each in project.findings("plan-gates check", "--staged")] == [PLAN]

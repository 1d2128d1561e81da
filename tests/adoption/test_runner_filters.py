"""init succeeds exactly where the real runner then refuses a leak."""

import json

import pytest
import tomlkit

from support import PLAN, Project

CONFIG = ".pre-commit-config.yaml"
HOOK = {
    "id": "ours",
    "name": "ours",
    "entry": "plan-gates check --from-runner",
    "language": "system",
    "files": "^docs/",
}


def configuration(top, hook):
    return top | {"repos": [{"repo": "local", "hooks": [HOOK | hook]}]}


@pytest.mark.parametrize(
    ("runner", "top", "hook", "obstacle"),
    [
        ("pre-commit", {"exclude": "^docs/"}, {}, "top-level `exclude`"),
        ("pre-commit", {"files": "^src/"}, {}, "top-level `files`"),
        ("pre-commit", {"exclude": "^vendor/", "files": ""}, {"types_or": ["markdown", "json"]}, None),
        ("pre-commit", {}, {"files": "^plans/"}, "`files` of ours"),
        ("pre-commit", {}, {"exclude": "md$"}, "`exclude` of ours"),
        ("pre-commit", {}, {"types": ["python"]}, "`types` of ours"),
        ("pre-commit", {}, {"types_or": ["python"]}, "`types_or` of ours"),
        ("pre-commit", {}, {"exclude_types": ["markdown"]}, "`exclude_types` of ours"),
        ("pre-commit", {}, {"pass_filenames": False}, "`pass_filenames`"),
        ("pre-commit", {}, {"stages": ["manual"]}, "`stages`"),
        ("pre-commit", {"default_stages": ["pre-push"]}, {}, "`default_stages`"),
        ("pre-commit", {"default_stages": ["pre-push"]}, {"stages": ["pre-commit"]}, None),
        ("pre-commit", {"default_install_hook_types": ["pre-push"]}, {}, "`default_install_hook_types`"),
        ("prek", {"exclude": {"glob": ["{docs,site}/**"]}}, {}, "top-level `exclude`"),
        ("prek", {"exclude": {"glob": "*.md"}}, {}, "top-level `exclude`"),
        ("prek", {"files": {"glob": "docs/**/*.md"}}, {}, None),
    ],
)
def test_init_agrees_with_the_runner(project, tmp_path, monkeypatch, runner, top, hook, obstacle):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    name, dumps = ("prek.toml", tomlkit.dumps) if runner == "prek" else (CONFIG, json.dumps)
    result = project.commit({name: dumps(configuration(top, hook)), PLAN: "# Plan\n"}).run("plan-gates", "init")
    assert project.spawn(runner, "install").status == 0
    commit = project.stage({PLAN: "See /Users/sam/notes.md.\n"}).spawn("git", "commit", "-m", "Work")
    assert (result.status, commit.status) == ((2, 0) if obstacle else (0, 1))
    assert (obstacle or "") in result.err


@pytest.mark.parametrize(("exclude", "status"), [("^docs/", 2), (r"^\.claude/", 2), ("^vendor/", 0), ("(", 2)])
def test_the_usual_places_stand_in_for_plans_that_are_yet_to_come(project, exclude, status):
    assert project.write({CONFIG: json.dumps({"exclude": exclude})}).run("plan-gates", "init").status == status


def test_plans_that_need_no_check_may_be_hidden(project):
    project.write({CONFIG: "exclude: ^vendor/\n", PLAN: "", "vendor/a/PLAN.md": ""})
    assert "such as vendor/a/PLAN.md" in project.run("plan-gates", "init").err
    assert project.write({".plan-gates.yaml": "plans:\n  exclude: [vendor/]\n"}).run("plan-gates", "init").status == 0


def test_the_manifests_pattern_lacks_a_place_that_was_added_later(project):
    project.run("plan-gates", "init", "--repo", "https://example.com/plan-gates", "--rev", "v1")
    project.write({".plan-gates.yaml": "plans:\n  include: [rfcs/]\n", "rfcs/a.md": ""})
    result = project.run("plan-gates", "init")
    assert result.status == 2
    assert "such as rfcs/a.md" in result.err
    assert "  files: " in result.out


def test_outside_git_no_hook_runs(tmp_path):
    result = Project(tmp_path / "plain", git=False).run("plan-gates", "init")
    assert result.status == 2
    assert "git init" in result.err

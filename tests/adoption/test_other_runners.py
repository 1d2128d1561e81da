import pytest
from ruamel.yaml import YAML

LINE = "plan-gates check --staged || exit 1\n"
SCRIPT = "hooks/pre-commit"
CONFIG = ".pre-commit-config.yaml"


def init(project, *flags):
    return project.run("plan-gates", "init", *flags)


def with_script(project, text, name=SCRIPT, folder="hooks", mode=0o755):
    project.write({name: text}).git("config", "core.hooksPath", folder)
    (project.root / name).chmod(mode)
    return project


@pytest.mark.parametrize(
    ("head", "rest"),
    [
        ("#!/bin/sh\n", "# Lint it.\nexec make lint\n"),
        ("#!/usr/bin/env bash\n", "# plan-gates check\nexit 0\n"),
        ('#!/usr/bin/env sh\n\n. "$(dirname -- "$0")/_/husky.sh"\n', "\nnpm test\n"),
    ],
)
def test_the_check_goes_before_a_scripts_own_commands_once(project, head, rest):
    said = init(with_script(project, head + rest)).out
    assert ("pre-commit install" in said, "nothing changed" in init(project).out) == (False, True)
    assert (project.read(SCRIPT), project.git("status", "-su")) == (head + LINE + rest, f"?? {SCRIPT}")


@pytest.mark.parametrize("folder", [".husky", "web/.husky"])
def test_huskys_own_script_is_changed_and_not_its_generated_one(project, folder):
    with_script(project, "npm test\n", f"{folder}/pre-commit", f"{folder}/_", 0o644)
    assert project.write({f"{folder}/_/.gitignore": "*"}).run("plan-gates", "init", cwd=folder).status == 0
    assert project.read(f"{folder}/pre-commit") == f"{LINE}npm test\n"


def test_husky_in_a_fresh_clone(project):
    assert "npx husky" in init(project.write({".husky/pre-commit": "npm test\n"})).out


@pytest.mark.parametrize("case", ["python", "not executable", "ignored", "link", "outside"])
def test_a_script_that_is_not_surely_the_projects_shell_script_is_left_alone(project, case):
    text = "#!/usr/bin/env python3\n" if case == "python" else "#!/bin/sh\n"
    folder = "../hooks" if case == "outside" else "hooks"
    name = "hooks/every-hook" if case == "link" else f"{folder}/pre-commit"
    with_script(project, text, name, folder, 0o644 if case == "not executable" else 0o755)
    if case == "link":
        (project.root / SCRIPT).symlink_to("every-hook")
    result = init(project.write({".gitignore": "hooks/\n" if case == "ignored" else ""}))
    assert (result.status, LINE.strip() in result.err, project.read(name)) == (2, True, text)


@pytest.mark.parametrize("command", ["pre-commit run", "exec uv run prek run"])
def test_a_script_that_runs_the_configuration_is_left_alone(project, command):
    said = init(with_script(project, f"#!/bin/sh\n{command}\n").write({CONFIG: "repos: []\n"})).out
    assert ("plan-gates" in project.read(CONFIG), "plan-gates" in project.read(SCRIPT)) == (True, False)
    assert "install" not in said


def test_a_configuration_that_no_hook_runs_is_not_enough(project):
    init(with_script(project, "#!/bin/sh\n"), "--repo", "https://example.com/plan-gates", "--rev", "v1")
    assert ("rev: v1" in project.read(CONFIG), LINE in project.read(SCRIPT)) == (True, True)


def test_an_installed_pre_commit_outranks_a_leftover_file(project):
    assert project.write({CONFIG: "repos: []\n", "lefthook.yml": ""}).spawn("pre-commit", "install").status == 0
    assert (init(project).status, project.read("lefthook.yml")) == (0, "")


@pytest.mark.parametrize(
    "text",
    [
        "# only comments",
        "pre-push:\n  commands:\n    a: {run: a}\n",
        "pre-commit:\r\n    parallel: true  # why\r\n    jobs:\r\n    - run: a\r\n",
        "pre-commit:\n  commands:\n    # why\n    a:\n      run: a\npre-push: {}\n",
    ],
)
def test_lefthook_gets_one_more_command(project, text):
    assert "lefthook install" in init(project.write({"lefthook.yml": text})).out
    assert "nothing changed" in init(project).out
    new = project.read("lefthook.yml")
    assert YAML().load(new)["pre-commit"]["commands"]["plan-gates"] == {"run": "plan-gates check --staged"}
    lines = iter(new.splitlines())
    assert all(line in lines for line in text.splitlines())
    assert project.git("status", "-s") == "?? lefthook.yml"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lefthook.toml", ""),
        (".lefthook.yml", "pre-commit: {parallel: true}\n"),
        ("lefthook.yml", "pre-commit:\n  commands:\n    plan-gates:\n      run: other\n"),
        ("lefthook.yml", "- a\n"),
    ],
)
def test_a_lefthook_file_that_cannot_be_added_to(project, name, text):
    result = init(project.write({name: text}))
    assert (result.status, "plan-gates check --staged" in result.err, project.read(name)) == (2, True, text)

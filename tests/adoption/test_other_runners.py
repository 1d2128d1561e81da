import json
import os
import shutil

import pytest
from ruamel.yaml import YAML

from plan_gates.adoption.install_advice import refusal_without_the_program
from systems import needs_posix

CHECK = "plan-gates check --staged"
GUARD = refusal_without_the_program(None)
LINE = f"{GUARD}\n{CHECK} || exit 1\n"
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
    assert "pre-commit install" not in said
    assert "nothing changed" in init(project).out
    assert (project.read(SCRIPT), project.git("status", "-su")) == (head + LINE + rest, f"?? {SCRIPT}")


@pytest.mark.parametrize("folder", [".husky", "web/.husky"])
def test_huskys_own_script_is_changed_and_not_its_generated_one(project, folder):
    with_script(project, "npm test\n", f"{folder}/pre-commit", f"{folder}/_", 0o644)
    assert project.write({f"{folder}/_/.gitignore": "*"}).run("plan-gates", "init", cwd=folder).status == 0
    assert project.read(f"{folder}/pre-commit") == f"{LINE}npm test\n"


def test_husky_in_a_fresh_clone(project):
    assert "npx husky" in init(project.write({".husky/pre-commit": "npm test\n"})).out


@pytest.mark.parametrize("case", ["python", "ignored", "link", "outside"])
def test_a_script_that_is_not_surely_the_projects_shell_script_is_untouched(project, case):
    text = "#!/usr/bin/env python3\n" if case == "python" else "#!/bin/sh\n"
    folder = "../hooks" if case == "outside" else "hooks"
    name = "hooks/every-hook" if case == "link" else f"{folder}/pre-commit"
    with_script(project, text, name, folder)
    if case == "link":
        (project.root / SCRIPT).symlink_to("every-hook")
    result = init(project.write({".gitignore": "hooks/\n" if case == "ignored" else ""}))
    assert result.status == 2
    assert CHECK in result.err
    assert project.read(name) == text


@pytest.mark.parametrize(
    "command",
    [
        "pre-commit run",
        "exec uv run prek run",
        'pre-commit run --hook-stage pre-commit --color always "$@"',
        "set -eu\npre-commit run\nmake",
        "pre-commit run || exit 1\nmake",
    ],
)
def test_a_script_that_runs_the_configuration_is_untouched(project, command):
    said = init(with_script(project, f"#!/bin/sh\n{command}\n").write({CONFIG: "repos: []\n"})).out
    assert "plan-gates" in project.read(CONFIG)
    assert "plan-gates" not in project.read(SCRIPT)
    assert "install" not in said


@pytest.mark.parametrize(
    "command",
    [
        "pre-commit run ruff",
        "pre-commit run --files a.py",
        "pre-commit run --hook-stage manual",
        "pre-commit run -c absent.yaml",
        "pre-commit run || true",
        "pre-commit run | tee log",
        "pre-commit run\nmake",
        "exit 0\npre-commit run",
        "echo Try pre-commit run",
        "plan-gates check --staged || true",
        "plan-gates check docs/old",
    ],
)
def test_a_script_that_may_not_refuse_a_plan_gets_its_own_line(project, command):
    assert init(with_script(project, f"#!/bin/sh\n{command}\n").write({CONFIG: "repos: []\n"})).status == 0
    assert (project.read(SCRIPT), project.read(CONFIG)) == (f"#!/bin/sh\n{LINE}{command}\n", "repos: []\n")


def test_no_configuration_is_made_that_no_hook_would_run(project):
    said = init(project.write({"lefthook.yml": ""}), "--repo", "https://example.com/plan-gates", "--rev", "v1").out
    assert "only tell a teammate" in said
    assert project.git("status", "-s") == "?? lefthook.yml"


def test_the_configuration_that_pre_commit_was_installed_with_gets_the_hook(project):
    assert (
        project.write({"ci/hooks.yaml": "repos: []\n"}).spawn("pre-commit", "install", "-c", "ci/hooks.yaml").status
        == 0
    )
    assert "install" not in init(project).out
    assert "plan-gates" in project.read("ci/hooks.yaml")
    assert project.git("status", "-s") == "?? ci/"


@pytest.mark.parametrize(
    ("home", "version", "prepare", "script", "step"),
    [
        (".", "^9.1.0", "husky || true", ".husky/pre-commit", "npx husky"),
        (".", "^8.0.0", "husky install", ".husky/pre-commit", "npx husky install"),
        ("web", "9", "cd .. && husky web/.husky", "web/.husky/pre-commit", "npx --prefix web husky web/.husky"),
        (".", "", "git config core.hooksPath ci", "ci/pre-commit", "git config core.hooksPath ci"),
    ],
)
def test_what_npm_will_install_outranks_an_installed_pre_commit(project, home, version, prepare, script, step):
    package = {"scripts": {"prepare": prepare}, "devDependencies": {"husky": version}}
    project.write({f"{home}/package.json": json.dumps(package), CONFIG: "repos: []\n"}).spawn("pre-commit", "install")
    assert f"Next:\n  {step}\n" in init(project).out
    assert project.read(script) == ("" if "9" in version else "#!/bin/sh\n") + LINE


def test_lefthook_from_npm_is_installed_through_npx(project):
    project.write({"lefthook.yml": "", "package.json": '{"devDependencies": {"lefthook": "2"}}'})
    assert "Next:\n  npx lefthook install\n" in init(project).out


def test_husky_in_a_sample_package_is_not_the_runner(project):
    project.write({"samples/a/package.json": '{"scripts": {"prepare": "husky"}}', "samples/a/.husky/pre-commit": ""})
    assert "pre-commit install" in init(project).out


def test_a_runner_that_init_cannot_write_to_is_named(project):
    result = init(project.write({"package.json": '{"simple-git-hooks": {"pre-commit": "true"}}'}))
    assert result.status == 2
    assert "simple-git-hooks runs the hooks" in result.err
    assert init(project.replace("package.json", "true", "plan-gates check --staged")).status == 0


def test_a_new_script_is_committed_as_executable_where_git_ignores_modes(project):
    project.git("config", "core.fileMode", "false")
    project.git("config", "core.hooksPath", "hooks")
    assert init(project).status == 0
    assert project.stage().git("ls-files", "-s", SCRIPT).startswith("100755")


@needs_posix("an executable bit")
@pytest.mark.parametrize(("file_mode", "mode"), [("true", 0o644), ("false", 0o755)])
def test_a_script_that_git_would_skip_is_mended_by_the_command_given(project, file_mode, mode):
    project.git("config", "core.fileMode", file_mode)
    result = init(with_script(project, "#!/bin/sh\n", mode=mode).stage())
    assert (result.status, project.spawn("sh", "-c", result.err.split("`")[1]).status) == (2, 0)
    assert init(project).status == 0


@pytest.mark.parametrize(("variable", "value", "file"), [("SKIP", "a,plan-gates", "a"), ("HUSKY", "0", ".husky/a")])
def test_a_variable_that_switches_the_check_off(project, monkeypatch, variable, value, file):
    monkeypatch.setenv(variable, value)
    result = init(project.write({file: ""}))
    assert result.status == 2
    assert f"variable {variable}" in result.err


def test_an_installed_pre_commit_outranks_a_leftover_file(project):
    assert project.write({CONFIG: "repos: []\n", "lefthook.yml": ""}).spawn("pre-commit", "install").status == 0
    assert (init(project).status, project.read("lefthook.yml")) == (0, "")


@pytest.mark.parametrize(
    "text",
    [
        "# only comments",
        "pre-push:\n  commands:\n    a: {run: plan-gates check}\n",
        "pre-commit:\n  skip: [merge]\n  exclude: ['*.lock']\n  jobs:\n  - {run: plan-gates check, glob: '*.py'}\n",
        "pre-commit:\n  jobs:\n  - root: web/\n    group: {jobs: [{run: plan-gates check --staged}]}\n",
        "pre-commit:\r\n    parallel: true  # why\r\n    jobs:\r\n    - run: a\r\n",
        "pre-commit:\n  commands:\n    # why\n    a:\n      run: a\npre-push: {}\n",
    ],
)
def test_lefthook_gets_one_more_command(project, text):
    assert "lefthook install" in init(project.write({"lefthook.yml": text})).out
    assert "nothing changed" in init(project).out
    new = project.read("lefthook.yml")
    assert YAML().load(new)["pre-commit"]["commands"]["plan-gates"] == {"run": f"{GUARD}; {CHECK}"}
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
        ("lefthook.yml", "pre-commit:\n  exclude_tags: [plan-gates]\n"),
        ("lefthook.yml", "pre-commit:\n  commands:\n    plan-gates: {run: plan-gates check --staged, glob: '*.js'}\n"),
    ],
)
def test_a_lefthook_file_that_cannot_be_added_to(project, name, text):
    result = init(project.write({name: text}))
    assert result.status == 2
    assert "plan-gates check --staged" in result.err
    assert project.read(name) == text


@pytest.mark.parametrize("file", ["lefthook.yml", "lefthook-local.yml", "more.yml"])
@pytest.mark.parametrize("setting", ["skip: true", "only: [{ref: dev}]", "exclude: ['{docs,site}/**']"])
def test_a_lefthook_setting_that_holds_for_every_job(shop, file, setting):
    result = init(shop.write({"lefthook.yml": "extends: [more.yml]\n"} | {file: f"pre-commit:\n  {setting}\n"}))
    assert result.status == 2
    assert f"`pre-commit.{setting.partition(':')[0]}`" in result.err


def test_lefthooks_own_list_of_files_is_overridden(project):
    assert init(project.write({"lefthook.yml": "pre-commit:\n  files: git ls-files '*.js'\n"})).status == 0
    assert "files: git diff --cached --name-only" in project.read("lefthook.yml")
    assert "nothing changed" in init(project).out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lefthook.toml", '[pre-commit.commands.a]\nrun = "plan-gates check --staged"\n'),
        ("lefthook.jsonc", '{\n\t// why\n\t"pre-commit": {"jobs": [{"run": "plan-gates check --staged"}]}\n}'),
    ],
)
def test_lefthooks_other_formats_are_read(project, name, text):
    assert "nothing changed" in init(project.write({name: text})).out


def test_it_says_so_if_the_hook_would_not_find_the_program(project):
    result = project.spawn(shutil.which("plan-gates"), "init", env={"PATH": os.path.dirname(shutil.which("git"))})
    assert "not on your PATH" in result.out


@needs_posix("an sh that runs with an empty PATH")
@pytest.mark.parametrize("file", [".husky/pre-commit", "lefthook.yml"])
@pytest.mark.parametrize(
    ("flags", "step"),
    [
        ([], "`pipx install .` in a clone"),
        (["--repo", "https://example.com/it's", "--rev", "v1"], "`pipx install git+https://example.com/it's@v1`"),
    ],
)
def test_a_teammate_who_lacks_the_program_is_told_how_to_install_it(project, file, flags, step):
    init(project.write({file: ""}), *flags)
    script = project.read(file)
    if file == "lefthook.yml":
        script = YAML().load(script)["pre-commit"]["commands"]["plan-gates"]["run"]
    refused = project.spawn(shutil.which("sh"), "-c", script, env={"PATH": ""})
    assert refused.status == 1
    assert step in refused.err
    assert "not found" not in refused.err
    assert project.spawn("sh", "-c", script).status == 0

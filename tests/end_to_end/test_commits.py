"""Real commits, through pre-commit and prek, with the hooks installed from a git URL."""

import os
import re
import shutil
import sys

import pytest

from support import FEATURE, PLAN, ROOT, SCRIPTS, Project
from systems import set_home

CONFIG = ".pre-commit-config.yaml"
GATES = [f"check-plan-{name}" for name in ("safety", "paths", "moves", "structure", "claims", "json", "trd", "lld")]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """The working tree, as a repository of its own; and caches that the runners share between tests."""
    folder = tmp_path_factory.mktemp("origin")
    repository = Project(folder / "plan-gates")
    for name in (".gitignore", ".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository.root)
    shutil.copytree(ROOT / "hooks", repository.root / "hooks")
    repository.commit()
    repository.url, repository.rev = repository.root.as_uri(), repository.git("rev-parse", "HEAD")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(folder / "pre-commit"))
        patch.setenv("PREK_HOME", str(folder / "prek"))
        yield repository


def config(origin, hooks):
    return f"repos:\n- repo: {origin.url}\n  rev: {origin.rev}\n  hooks:\n" + "".join(
        f"  - id: {hook}\n" for hook in hooks
    )


@pytest.fixture(params=["pre-commit", "prek"])
def hooked(request, project, origin):
    project.copy("clean").stage({CONFIG: config(origin, GATES)})
    assert project.spawn(request.param, "install").status == 0
    assert commit(project)[0] == 0, "the clean example, as a first commit"
    return project


def commit(project, *args):
    result = project.spawn("git", "commit", "-m", "Work", *args)
    return result.status, result.out + result.err


def test_each_hook_refuses_a_commit(hooked):
    head = hooked.git("rev-parse", "HEAD")
    hooked.write({PLAN: "Update the existing `list_all_the_orders()`.\n"})
    hooked.copy("broken").git("mv", "src/shop/orders.py", "src/shop/sales.py")
    status, output = commit(hooked.stage())
    assert (status, hooked.git("rev-parse", "HEAD")) == (1, head)
    assert output.count("Failed") == len(GATES) - 1, "the claims gate only warns"
    for kind in (
        "home-abs-path",
        "path_missing",
        "path_removed",
        "delta_target_missing",
        "symbol_missing",
        "touches_lld_drift",
        "vague_section",
        "lld_missing_subsection",
    ):
        assert re.search(rf":\d+:\d+: {kind} ", output)


def test_the_index_that_is_being_committed_is_the_one_that_is_seen(hooked, tmp_path):
    hooked.commit({PLAN: "# Work\n", "src/spare.py": "spare = 1\n"})
    hooked.stage({"src/new.py": ""}).write({PLAN: "Run `src/new.py`.\n"})
    status, output = commit(hooked, PLAN)
    assert status == 0
    assert "path_untracked `src/new.py`" in output

    (hooked.write({PLAN: "Run `src/spare.py`.\n"}).root / "src/spare.py").unlink()
    status, output = commit(hooked, "-a")
    assert status == 1
    assert "path_removed `src/spare.py`" in output

    hooked.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Project(tmp_path / "linked", git=False)
    status, output = commit(linked.stage({"src/here.py": "", PLAN: "Run `src/here.py` and `src/gone.py`.\n"}))
    assert (status, re.findall(r"path_\w+ `.*?`", output)) == (1, ["path_missing `src/gone.py`"])


@pytest.fixture(params=["pre-commit", "prek"])
def teammate(request, project, origin, monkeypatch):
    """A clone whose hook has --fix, and whose PATH lacks plan-gates."""
    project.commit({CONFIG: config(origin, ["plan-gates"]) + "    args: [--fix]\n", "src/app.py": ""})
    assert project.spawn(request.param, "install", "--install-hooks").status == 0
    folders = [each for each in os.get_exec_path() if not shutil.which("plan-gates", path=each)]
    assert str(SCRIPTS) not in folders
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    return project


def test_the_commands_in_a_refusal_work_as_they_stand(teammate):
    status, output = commit(teammate.stage({PLAN: "Modify `src/App.py`.\n"}))
    assert status == 1
    assert f"Fixed {PLAN}" in output
    assert teammate.spawn("sh", "-c", re.search("`(git add .*?)`", output)[1]).status == commit(teammate)[0] == 0
    status, output = commit(teammate.stage({PLAN: "Modify `src/gone.py`.\n"}))
    printed = re.search("run `(.*?)` in a terminal", output)[1]
    assert teammate.spawn("sh", "-c", f"{printed} --help").out.startswith("usage: plan-gates fix")


@pytest.mark.parametrize("gap", [0, 9], ids=["beside the fix", "far from it"])
def test_fix_loses_no_unstaged_edit(teammate, gap):
    staged = "Modify `src/App.py`.\n" + "\nMore.\n" * gap
    teammate.stage({PLAN: staged}).write({PLAN: f"{staged}A draft.\n", "src/app.py": "draft = 1\n"})
    assert commit(teammate)[0] == 1
    assert teammate.read(PLAN) == f"{staged.replace('App', 'app') if gap else staged}A draft.\n"
    assert (teammate.read("src/app.py"), teammate.git("show", f":{PLAN}")) == ("draft = 1\n", staged.strip())


def test_a_prek_sub_project(project, origin):
    project.stage({CONFIG: "repos: []\n", f"app/{CONFIG}": config(origin, ["plan-gates"]), "app/src/a.py": ""})
    assert project.spawn("prek", "install").status == 0
    status, output = commit(project.stage({f"app/{PLAN}": "Edit `src/a.py` and `src/gone.py`.\n"}))
    assert (status, re.findall(r"\S+ path_\w+ `.*?`", output)) == (1, [f"{PLAN}:1:22: path_missing `src/gone.py`"])


def installed(origin, folder, requirement):
    assert origin.spawn(sys.executable, "-m", "venv", "--without-pip", folder).status == 0
    result = origin.spawn(sys.executable, "-m", "pip", "--python", folder, "install", "-q", requirement)
    assert result.status == 0, result.err
    return folder / SCRIPTS.name


def test_adopting_it_in_a_grown_repository(project, origin, tmp_path, monkeypatch):
    tool = installed(origin, tmp_path / "venv", f"git+{origin.url}") / "plan-gates"
    project.copy("broken").commit()
    assert project.spawn(tool, "init").status == 0
    assert f"repo: {origin.url}\n    rev: {origin.rev}" in project.read(CONFIG)
    assert project.stage().spawn("pre-commit", "run", "--all-files").status == 1
    assert project.spawn(tool, "baseline").status == project.spawn("pre-commit", "install").status == 0
    assert project.stage().spawn("pre-commit", "run", "--all-files").status == 0

    set_home(monkeypatch, tmp_path)
    status, output = commit(project.stage({PLAN: "Edit $HOME/shop/src/shop/orders.py and `docs/Pricing.md`.\n"}))
    assert status == 1
    assert "files were modified by this hook" in output
    assert commit(project.stage())[0] == 0
    assert project.git("show", f"HEAD:{PLAN}") == "Edit src/shop/orders.py and `docs/pricing.md`."


def test_as_on_pre_commit_ci(project, origin, tmp_path):
    """All files of a shallow clone whose origin is gone, with a baseline that was written elsewhere."""
    project.copy("broken").commit({CONFIG: config(origin, ["plan-gates", "check-plan-moves"])})
    project.run("plan-gates", "baseline")
    project.commit().git("clone", "-q", "--depth=1", project.root.as_uri(), tmp_path / "runner")
    shutil.rmtree(project.root)
    result = Project(tmp_path / "runner", git=False).spawn("pre-commit", "run", "--all-files")
    assert result.status == 0
    assert "8 in the baseline" in result.out


def test_a_built_wheel(project, origin, tmp_path):
    assert origin.spawn(sys.executable, "-m", "build", "--wheel", "-o", tmp_path / "dist").status == 0
    scripts = installed(origin, tmp_path / "venv", *(tmp_path / "dist").iterdir())
    project.copy("broken").stage()
    statuses = [project.spawn(scripts / gate, "docs", "openspec").status for gate in GATES]
    assert statuses == [1, 1, 0, 1, 0, 1, 1, 1]
    assert "'.[review]'" in project.spawn(scripts / "plan-gates", "review", FEATURE).err

    assert project.spawn(scripts / "plan-gates", "init").status == 0
    assert "repo: local" in project.read(CONFIG)
    said = project.stage().spawn("pre-commit", "run", "--all-files").out
    assert f"Fixed {FEATURE}/trd.md" in said
    assert "7 blocking findings" in said  # The leak is among them, as it names another machine's folder.

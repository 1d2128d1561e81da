"""Every kind of repository gives the findings of a plain one."""

import os
import re
import shutil
import sys

import pytest

from support import PLAN, SCRIPTS, Project

FILES = {
    "src/app.py": "app = 1\n",
    "src/util/text.py": "text = 1\n",
    "tools/old.sh": "true\n",
    "tools/new.sh": "# Replaces old.sh\n",
    "tools/.gitignore": "out/\n",
    PLAN: "Modify `src/app.py:9`, `src/util/`, `util/text.py`, `src/App.py`, `SRC/util/text.py`, `src/gone.py`.\n"
    "Run `tools/old.sh` and `tools/out/a.sh`.\n",
}
EXPECTED = [
    ("path_stale_location", "src/app.py"),
    ("path_missing", "src/App.py"),
    ("path_missing", "SRC/util/text.py"),
    ("path_missing", "src/gone.py"),
    ("path_deprecated", "tools/old.sh"),
]


def assert_plain_findings(project, cwd="."):
    assert project.kinds("check-plan-paths", os.path.relpath(PLAN, cwd), cwd=cwd) == EXPECTED
    assert project.kinds("plan-gates check", cwd=cwd) == EXPECTED


@pytest.mark.parametrize(
    "command",
    [
        "status",
        "update-index --split-index",
        "update-index --index-version 4",
        "sparse-checkout set docs",
        "sparse-checkout set --sparse-index docs",
        "config core.ignorecase true",
        "checkout --detach",
    ],
)
def test_kinds_of_index(project, command):
    project.commit(FILES).git(*command.split())
    assert_plain_findings(project)


@pytest.mark.parametrize("flag", ["--object-format=sha256", "--ref-format=reftable"])
def test_kinds_of_storage(tmp_path, flag):
    project = Project(tmp_path, git=False)
    if project.spawn("git", "init", flag).status:
        pytest.skip(f"this git has no {flag}")
    assert_plain_findings(project.commit(FILES))


def test_before_the_first_commit(project):
    assert_plain_findings(project.stage(FILES))


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_clones_with_their_origin_gone(project, tmp_path, flag):
    project.commit({"src/first.py": "app = 0\n"}).git("rm", "src/first.py")
    project.commit(FILES).git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", flag, project.root.as_uri(), tmp_path / "clone")
    shutil.rmtree(project.root)
    assert_plain_findings(Project(tmp_path / "clone", git=False))


def test_a_linked_worktree_from_a_subfolder_as_in_a_hook(project, tmp_path, monkeypatch):
    project.commit().git("worktree", "add", "-q", tmp_path / "linked")
    linked = Project(tmp_path / "linked", git=False).stage(FILES)
    git_dir = linked.git("rev-parse", "--absolute-git-dir")
    monkeypatch.setenv("GIT_DIR", git_dir)
    monkeypatch.setenv("GIT_INDEX_FILE", f"{git_dir}/index")
    assert_plain_findings(linked, cwd="docs")


@pytest.mark.parametrize("ignorecase", ["true", "false"])
def test_a_relative_index_from_a_subfolder(project, monkeypatch, ignorecase):
    project.stage(FILES | {"Zebra.txt": ""}).git("config", "core.ignorecase", ignorecase)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert_plain_findings(project, cwd="docs")


def test_a_merge_in_progress(project):
    project.commit(FILES).git("switch", "-qc", "topic")
    project.commit({"src/util/text.py": "a\n"}).git("switch", "-q", "main")
    assert project.commit({"src/util/text.py": "b\n"}).spawn("git", "merge", "topic").status == 1
    assert_plain_findings(project)


@pytest.mark.parametrize("split", ["--split-index", "--no-split-index"])
def test_a_submodule_is_not_checkable_whether_or_not_it_is_there(project, tmp_path, split):
    library = Project(tmp_path / "library").commit({"a.py": ""})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor/lib")
    project.commit(FILES | {PLAN: FILES[PLAN] + "Edit `vendor/lib/a.py` and `vendor/lib/src/b.py`."})
    project.git("update-index", split)
    assert_plain_findings(project)
    project.git("submodule", "deinit", "-q", "--all")
    assert_plain_findings(project)


@pytest.mark.parametrize("flag", ["--object-format=sha1", "--object-format=sha256"])
def test_the_last_commits_contents_are_searched_on_a_machine_without_certificates(tmp_path, flag):
    project = Project(tmp_path, flag).commit({"src/app.py": "def total_price(): ...\n"})
    project.stage({"src/app.py": "", PLAN: "Update `total_price()`, and the existing `total_tax()`."})
    code = "import sys; from plan_gates.cli.claims import main; main([]); print('pygit2' in sys.modules)"
    result = project.spawn(sys.executable, "-c", code, env={"SSL_CERT_FILE": "/nowhere", "SSL_CERT_DIR": "/nowhere"})
    assert re.findall(r"symbol_missing `(\w+)`", result.out) == ["total_tax"]
    assert result.out.split()[-1] == str(flag.endswith("sha1"))


def test_without_the_git_program_nothing_passes(project):
    result = project.commit(FILES).spawn(SCRIPTS / "check-plan-paths", PLAN, env={"PATH": str(SCRIPTS)})
    assert result.status == 2
    assert "Install git" in result.err


def test_a_repository_that_nothing_can_read_is_an_error_not_a_look_at_the_disk(project):
    result = project.commit(FILES).write({".git/index": "damaged" * 10}).run("check-plan-paths", PLAN)
    assert (result.status, result.out) == (2, "")
    assert "git ls-files failed" in result.err

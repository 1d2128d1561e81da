import json
import os
import shutil
import sys

import pytest

from closing import ARCHIVED, LINE, STEPS, WORK, build, close, is_clean, states
from support import PLAN, Project


@pytest.fixture
def built(project):
    return build(project)


def test_the_diff_is_a_patch_that_does_the_same(built):
    patch = close(built, "--diff", "--archive").out
    assert is_clean(built)
    assert built.spawn("git", "apply", "--index", stdin=patch).status == 0
    patched = built.git("write-tree")
    built.git("reset", "-q", "--hard")
    close(built, "--yes", "--archive")
    assert (built.git("write-tree"), built.git("diff")) == (patched, "")


@pytest.mark.parametrize(
    ("link", "rewritten"),
    [
        ("[a](plans/my%20plan.md#top 'T')", "[a](plans/archive/my%20plan.md#top 'T')"),
        ("[a](<./plans/my plan.md>)", "[a](<./plans/archive/my plan.md>)"),
        ("[![é](i.png)](/docs/plans/my%20plan.md?plain=1)", "[![é](i.png)](/docs/plans/archive/my%20plan.md?plain=1)"),
        ("[a](docs/plans/my%20plan.md)", "[a](docs/plans/archive/my%20plan.md)"),
        ('[a]\n\n[a]: plans/my%20plan.md "T"', '[a]\n\n[a]: plans/archive/my%20plan.md "T"'),
        ('<a href="plans/my%20plan.md">a</a>', '<a href="plans/archive/my%20plan.md">a</a>'),
        ("`[a](plans/my%20plan.md)`", None),
        ("```\n[a](plans/my%20plan.md)\n\n[a]: plans/my%20plan.md\n```", None),
        ("[a](https://example.com/docs/plans/my%20plan.md)", None),
    ],
)
def test_links_to_the_plan_follow_it(project, link, rewritten):
    project.commit({"docs/plans/my plan.md": "# T\n", "docs/index.md": link})
    close(project, "--yes", "--archive", "docs/plans/my plan.md")
    assert project.read("docs/index.md") == (rewritten or link)


def test_links_from_the_plan_keep_their_targets(project):
    links = "[a]({0}../a_(1).md#x) ![b]({0}b.png) [c](two.md) [d](#top) [e](src/x.py) [f]({0}../)\n\n[g]: {0}b.png\n"
    files = {PLAN: links.format(""), "docs/plans/two.md": "", "docs/plans/b.png": "", "docs/a_(1).md": ""}
    close(project.commit(files | WORK), "--yes", "--archive", PLAN, "docs/plans/two.md")
    assert project.read(ARCHIVED) == f"{LINE}\n\n" + links.format("../")


def test_an_open_plan_follows_and_other_citations_are_listed(built):
    built.commit({"docs/plans/next.md": f"- [ ] Read `{PLAN}:1` and `work.md`.\n", "src/z.py": f"# See {PLAN}\n"})
    assert close(built, "--yes", "--archive").out.endswith(f"matter:\n  src/z.py:1: {PLAN}\n")
    assert built.read("docs/plans/next.md") == f"- [ ] Read `{ARCHIVED}:1` and `archive/work.md`.\n"
    assert built.findings("plan-gates check") == built.findings("check-plan-moves") == []
    assert built.commit().findings("plan-gates check") == []


@pytest.mark.parametrize(
    ("name", "beside", "archived"),
    [
        (PLAN, "docs/plans/done/old.md", "docs/plans/done/work.md"),
        ("docs/plans/web/a.md", "docs/plans/completed/old.md", "docs/plans/completed/web/a.md"),
        ("docs/exec-plans/active/a.md", "docs/exec-plans/completed/old.md", "docs/exec-plans/completed/a.md"),
        ("docs/plans/2026-01-05/a.md", "docs/a.md", "docs/plans/archive/2026-01-05/a.md"),
        ("docs/plans/tax/plan.md", "docs/a.md", "docs/plans/archive/tax/plan.md"),
    ],
)
def test_it_uses_the_archive_that_the_repository_has(project, name, beside, archived):
    close(project.commit({name: "# T\n", beside: "# Old\n"}), "--yes", "--archive", name)
    assert (project.git("ls-files").split(), project.read(beside)) == (sorted([archived, beside]), "# Old\n")


def test_a_feature_is_closed_and_moved_as_a_whole(project):
    files = {"plan.md": "# P\n\n[t](tasks.md)\n", "tasks.md": "# T\n\n- [ ] T001 Do it\n", "a/b.png": b"\x89PNG\0\xff"}
    project.commit({f"specs/001-tax/{name}": text for name, text in files.items()} | {"a.md": "[f](specs/001-tax/)"})
    close(project.commit({"specs/002-next/spec.md": "# N\n"}), "--yes", "--archive", "specs/001-tax")
    assert project.git("diff-files") == ""
    assert project.git("ls-files", "specs/*001*").split() == sorted(f"specs/archive/001-tax/{name}" for name in files)
    assert project.read("specs/archive/001-tax/plan.md") == f"# P\n\n{LINE}\n\n[t](tasks.md)\n"
    assert project.read("a.md") == "[f](specs/archive/001-tax/)"


def test_the_baseline_follows_a_leak_whose_line_changes(built):
    built.commit({PLAN: f"# Work\n\nSee /Users/sam/a.txt and [x](../../src/x.py).\n\n{STEPS}"})
    built.run("plan-gates", "baseline")
    close(built.commit(), "--yes", "--archive", PLAN)
    assert built.findings("plan-gates check", "--staged") == built.commit().findings("plan-gates check") == []
    assert list(json.loads(built.read(".plan-gates-baseline.json"))["files"]) == [ARCHIVED]


def test_old_ticks_are_not_judged_again(project):
    close(project.commit({PLAN: "# T\n\n" + STEPS.replace("[ ]", "[x]"), "src/a.py": ""}), "--yes", "--archive", PLAN)
    assert (project.git("diff", "--cached", "--name-status")[:4], project.findings("plan-gates check")) == ("R100", [])


def test_a_plan_that_another_relies_on_stays_open(built):
    built.replace(PLAN, STEPS, STEPS + "- [ ] Create `src/tax.py`.\n")
    built.commit({"docs/plans/work-notes.md": "# Next\n\n- [ ] Modify `src/tax.py`.\n"})
    assert built.findings("plan-gates check") == []
    assert "work-notes.md:3 would get a new finding" in close(built, "--yes", "--archive", PLAN, status=2).err
    assert is_clean(built)


def test_only_the_plan_that_another_relies_on_is_held_back(built):
    built.commit({"docs/plans/other.md": "Tax is in `src/tax.py`, later.\n\n" + STEPS.replace("src", "lib")})
    built.commit({"lib/x.py": "1\n", "lib/y.py": "2\n"}).replace(PLAN, STEPS, STEPS + "- [ ] Create `src/tax.py`.\n")
    built.commit({"docs/plans/work-notes.md": "# Next\n\n- [ ] Modify `src/tax.py`.\n"})
    built.commit({"src/tax.py": "tax = 1\n", "src/z.py": "z = 1\n"}).git("rm", "-q", "src/tax.py")
    assert close(built.commit(), "--yes", "--archive", status=1).err.startswith(f"{PLAN} is not archived")
    assert states(built)[PLAN] == states(built)["docs/plans/archive/other.md"] == "finished"
    assert built.findings("plan-gates check") == []


def test_the_users_own_edits_stay_unstaged(built):
    built.write({"README.md": f"Mine. [Plan]({PLAN})\n"})
    assert "git add -- README.md" in close(built, "--yes", "--archive").out
    assert (built.git("diff", "--name-only"), built.read("README.md")) == ("README.md", f"Mine. [Plan]({ARCHIVED})\n")


@pytest.mark.parametrize("git", [True, False])
def test_a_plan_that_git_does_not_know_is_moved_too(tmp_path, git):
    project = Project(tmp_path, git=git).write({PLAN: "# T\n"})
    close(project, "--yes", "--archive", PLAN)
    assert project.read(ARCHIVED) == f"# T\n\n{LINE}\n"


def test_it_overwrites_nothing_and_goes_on_with_the_others(built):
    built.commit({ARCHIVED: "Old.\n", "docs/plans/other.md": STEPS.replace("src", "lib")})
    built.commit({"lib/x.py": "1\n", "lib/y.py": "2\n"})
    assert "already there" in close(built, "--yes", "--archive", PLAN, "docs/plans/other.md", status=2).err
    assert is_clean(built)
    assert "already there" in close(built, "--yes", "--archive", status=1).err
    assert built.read(ARCHIVED) == "Old.\n"
    assert states(built)[PLAN] == states(built)["docs/plans/archive/other.md"] == "finished"


@pytest.mark.parametrize(
    ("link", "target", "named"),
    [
        ("docs/plans/link.md", "work.md", "docs/plans/link.md"),
        ("docs/plans/archive", "../../src", PLAN),
        ("CURRENT.md", PLAN, PLAN),
    ],
)
def test_it_neither_follows_nor_breaks_a_symbolic_link(built, link, target, named):
    (built.root / link).symlink_to(target)
    assert "symbolic link" in close(built.commit(), "--yes", "--archive", named, status=2).err
    assert is_clean(built)


def test_a_failure_on_the_way_undoes_everything(built):
    built.write({".git/index.lock": ""})
    assert "nothing was closed" in close(built, "--yes", "--archive", status=2).err
    assert is_clean(built)
    assert os.listdir(built.root / "docs/plans") == ["work.md"]


def test_undoing_brings_back_the_mark_of_a_file_that_is_to_be_added(project):
    project.commit({"specs/tax/plan.md": "# Tax\n", ".gitattributes": "specs/archive/** filter=broken\n"})
    project.write({"specs/tax/notes.txt": "Rates\n"}).git("add", "-N", "specs/tax/notes.txt")
    project.git("config", "filter.broken.clean", "false")  # so that staging the edits, the last step, fails
    project.git("config", "filter.broken.required", "true")
    assert "nothing was closed" in close(project, "--yes", "--archive", "specs/tax", status=2).err
    assert project.git("status", "--porcelain=v2").split()[1::7] == [".A", "specs/tax/notes.txt"]


@pytest.mark.parametrize(
    ("files", "named", "cause"),
    [
        ({".gitignore": "/PLAN.md\n", "PLAN.md": "# T\n"}, "PLAN.md", "git ignores PLAN.md"),
        (
            {".gitignore": "specs/*/key.json\n", "specs/tax/plan.md": "# T\n", "specs/tax/key.json": "{}"},
            "specs/tax",
            "git ignores specs/tax/key.json",
        ),
        ({"docs/plan.md": "# T\n"}, "docs/plan.md", "the gates would not read docs/archive/plan.md"),
        ({".plan-gates.yaml": "plans:\n  exclude: ['**/archive/**']\n", PLAN: "# T\n"}, PLAN, "would not read"),
        ({"specs/009-a/plan.md": "# A\n", "specs/010-b/plan.md": "# B\n"}, "specs/010-b", "the number 010 again"),
        ({".shield.json": '{"output_dir": "design"}', "design/a/plan.md": "# T\n"}, "design/a/plan.md", "Shield looks"),
    ],
)
def test_it_refuses_a_move_that_would_do_harm(project, files, named, cause):
    assert cause in close(project.commit(files), "--yes", "--archive", named, status=2).err
    assert is_clean(project)


def test_a_built_plan_that_cannot_move_is_closed_where_it_is(project):
    result = close(build(project, name="specs/001-tax/plan.md"), "--yes", "--archive", status=1)
    assert "is not archived: Spec Kit" in result.err
    assert states(project) == {"specs/001-tax/plan.md": "finished"}


def test_a_link_follows_a_dated_folder_that_the_move_empties(project):
    project.commit({"docs/plans/2026/01/a.md": "# A\n", "docs/index.md": "[all](plans/2026/)\n"})
    close(project, "--yes", "--archive", "docs/plans/2026/01/a.md")
    assert project.read("docs/index.md") == "[all](plans/archive/2026/)\n"
    assert os.listdir(project.root / "docs/plans") == ["archive"]


def test_it_lists_the_paths_that_may_break_and_no_others(project):
    plan = "---\nspec: ../spec.md\n---\n# T\n\n[../spec.md](../spec.md), and `src/x.py`.\n"
    others = {
        "docs/spec.md": "[Plan](plans/work.md). The work on `homework.md` and plans/work.png goes on.\n",
        "mkdocs.yml": "nav:\n  - plans/work.md\n",
        "sidebars.js": "['plans/work', 'plans/work-notes']\n",
        "docs/plans/index.yaml": "first: work.md\n",
    }
    project.commit({PLAN: plan} | others | WORK).git("config", "color.ui", "always")
    assert close(project, "--yes", "--archive", PLAN).out.partition("matter:\n")[2].splitlines() == [
        f"  {ARCHIVED}:2: ../spec.md",
        "  docs/plans/index.yaml:1: work.md",
        "  mkdocs.yml:2: plans/work.md",
        "  sidebars.js:1: plans/work",
    ]


@pytest.mark.skipif(os.name == "nt", reason="a shell script stands in front of git")
def test_ctrl_c_during_the_move_leaves_the_plan_wholly_closed(built, tmp_path_factory):
    wrapper = tmp_path_factory.mktemp("bin") / "git"
    wrapper.write_text(f'#!/bin/sh\n[ "$1" = update-index ] && kill -INT $PPID\nexec "{shutil.which("git")}" "$@"\n')
    wrapper.chmod(0o755)
    # A background job starts with Ctrl-C ignored, so the program turns it on.
    program = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    program += "from plan_gates.cli.main import main; sys.exit(main(['close', '--yes', '--archive']))"
    path = f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"
    result = built.spawn(sys.executable, "-c", program, env={"PATH": path})
    assert result.status == 130
    assert "moved to docs/plans/archive/" in result.out
    assert built.git("diff") == ""
    assert states(built) == {ARCHIVED: "finished"}

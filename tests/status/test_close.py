import json
import os

import pytest

from pseudo_terminal import CTRL_C, CTRL_D, Terminal
from support import PLAN, Project

STEPS = "- [ ] Create `src/x.py`.\n- [ ] Create `src/y.py`.\n"
WORK = {"src/x.py": "x = 1\n", "src/y.py": "y = 1\n"}
ARCHIVED = "docs/plans/archive/work.md"
LINE = "**Status:** Done"


def close(project, *args, status=0, cwd="."):
    result = project.run("plan-gates", "close", *args, cwd=cwd)
    assert result.status == status, result
    return result


def states(project):
    plans = json.loads(project.run("plan-gates", "status", "--format", "json").out)["plans"]
    return {plan["file"]: plan["state"] for plan in plans}


def is_clean(project):
    return not project.git("status", "--porcelain")


@pytest.fixture
def built(project):
    return project.commit({PLAN: f"# Work\n\n{STEPS}", "README.md": f"[Plan]({PLAN})\n"}).commit(WORK)


@pytest.mark.parametrize(
    ("head", "closed"),
    [
        ("# T\n", f"# T\n\n{LINE}\n"),
        ("# T\nText.\n", f"# T\n\n{LINE}\n\nText.\n"),
        ("T\n===\n", f"T\n===\n\n{LINE}\n"),
        ("## Steps\n", f"{LINE}\n\n## Steps\n"),
        ("No title.\n", f"{LINE}\n\nNo title.\n"),
        ("---\nname: T\n---\n", f"---\nname: T\n---\n\n{LINE}\n"),
        ("---\nstatus: active\nname: T\n---\n", "---\nstatus: done\nname: T\n---\n"),
        ("---\nstatus: 'in_progress' # why\n---\n", "---\nstatus: 'done' # why\n---\n"),
        ("---\nstatus:\nname: T\n---\n", "---\nstatus: done\nname: T\n---\n"),
        ("# T\n\n**Status**: In progress  \nBy: me\n", "# T\n\n**Status**: Done  \nBy: me\n"),
        ("# T\n\n> **Status: DRAFT** (see below)\n", "# T\n\n> **Status: DONE** (see below)\n"),
        ("# T\n\n- Status: 🚧 **Draft**\n", "# T\n\n- Status: Done\n"),
        ("# T\n\n**Status:** `draft` | **Owner:** me\n", "# T\n\n**Status:** `done` | **Owner:** me\n"),
        ("# T\n\nStatus: Phase 1 complete, phase 2 pending\n", "# T\n\nStatus: Done\n"),
        ("# T\n\nStatus: we do this first of all\n", "# T\n\nStatus: Done. we do this first of all\n"),
        ("# T\n\nStatus: in [review](https://a.example)\n", "# T\n\nStatus: Done. in [review](https://a.example)\n"),
        ("# T\n\n- [ ] Status: add the column\n", f"# T\n\n{LINE}\n\n- [ ] Status: add the column\n"),
        ("# T\n\n## Status\n\nProposed.\n", "# T\n\n## Status\n\nDone.\n"),
        ("# T\n\n## Status\n\n- Owner: me\n", "# T\n\n## Status\n\nDone\n\n- Owner: me\n"),
        ("# T\n\n## Status\n## Steps\n", "# T\n\n## Status\n\nDone\n\n## Steps\n"),
        ("# T\n\n|A|B|\n|-|-|\n| Status | Draft |\n", f"# T\n\n{LINE}\n\n|A|B|\n|-|-|\n| Status | Done |\n"),
        ("# T\n\nMe **Status**: Draft **By:** me\n", f"# T\n\n{LINE}\n\nMe **Status**: Done **By:** me\n"),
        ("# T\n\n|By|Status|\n|-|-|\n|me|Draft|\n", f"# T\n\n{LINE}\n\n|By|Status|\n|-|-|\n|me|Done|\n"),
        ("# T\n\n|Id|Status|\n|-|-|\n|1|new|\n|2|new|\n", f"# T\n\n{LINE}\n\n|Id|Status|\n|-|-|\n|1|new|\n|2|new|\n"),
    ],
)
def test_it_sets_the_status_in_the_plans_own_style(project, head, closed):
    close(project.commit({PLAN: f"{head}\n{STEPS}"}), "--yes", PLAN)
    assert (project.read(PLAN), states(project)) == (f"{closed}\n{STEPS}", {PLAN: "finished"})


@pytest.mark.parametrize(
    "head",
    [
        "# T\n\nStatus: Draft, see [why](https://a.example), phase 2 pending\n",
        "# T\n\nStatus: Draft (phase 2 is pending until billing has sent us the new price list)\n",
        '+++\ntitle = "T"\n+++\n# T\n',
    ],
)
def test_it_erases_no_remark_and_breaks_no_front_matter(project, head):
    result = close(project.commit({PLAN: f"{head}\n{STEPS}"}), "--yes", PLAN, status=2)
    assert ("Set it to `done` by hand" in result.err, is_clean(project)) == (True, True)


def test_it_keeps_the_byte_order_mark_the_line_ends_and_the_mode(project):
    (project.write({PLAN: "\ufeff# T\r\n\r\n[a](../a.md)"}).root / PLAN).chmod(0o755)
    close(project.commit(), "--yes", "--archive", PLAN)
    assert project.read(ARCHIVED) == f"\ufeff# T\r\n\r\n{LINE}\r\n\r\n[a](../../a.md)"
    assert os.access(project.root / ARCHIVED, os.X_OK)


@pytest.fixture
def mixed(built):
    old = {"src/a.py": "a\n", "src/b.py": "b\n"}
    built.commit(old).commit({"docs/plans/fax.md": "# Fax\n\n- [ ] Modify `src/a.py`.\n- [ ] Modify `src/b.py`.\n"})
    built.commit({"docs/plans/new.md": "# New\n\n- [ ] Create `src/n.py`.\n"}).git("rm", "-q", *old)
    return built.commit()


def test_yes_closes_only_what_is_built_and_a_stale_plan_is_dropped(mixed):
    assert "1 stale plan" in close(mixed, "--yes", "docs/plans").out
    assert mixed.git("diff", "--name-only") == PLAN
    close(mixed, "--yes", "fax.md", cwd="docs/plans")
    close(mixed, "--yes", "--dropped", "docs/plans/new.md")
    assert all("**Status:** Abandoned" in mixed.read(f"docs/plans/{name}.md") for name in ("fax", "new"))
    assert "already finished" in close(mixed, "--yes", PLAN).out


def test_the_walk_shows_the_evidence_and_does_as_it_is_told(mixed):
    terminal = Terminal(mixed, "close")
    assert "made      src/x.py" in terminal.pick("View")
    assert "[ ] Create `src/y.py`." in terminal.pick("Close it and archive it")
    assert "gone      src/a.py" in terminal.pick("Close it as abandoned")
    assert terminal.end()[0] == 0
    assert states(mixed) == {ARCHIVED: "finished", "docs/plans/fax.md": "finished", "docs/plans/new.md": "open"}


def test_the_walk_closes_all_that_are_built_and_still_asks_about_the_rest(mixed):
    mixed.commit({"docs/plans/lib.md": STEPS.replace("src", "lib")}).commit({"lib/x.py": "1\n", "lib/y.py": "2\n"})
    terminal = Terminal(mixed, "close")
    terminal.pick("Close all 2")
    assert "fax.md: stale" in terminal.pick("Quit")
    assert (terminal.end()[0], mixed.git("diff", "--name-only").split()) == (0, ["docs/plans/lib.md", PLAN])


@pytest.mark.parametrize(("key", "status"), [(CTRL_C, 130), (CTRL_D, 0)])
def test_a_walk_that_is_broken_off_changes_nothing(mixed, key, status):
    terminal = Terminal(mixed, "close")
    terminal.pick("Close it as done")
    terminal.menu()
    terminal.press(key)
    assert (terminal.end()[0], is_clean(mixed)) == (status, True)


def test_without_a_terminal_it_needs_yes(built):
    assert "--yes" in close(built, status=2).err
    assert is_clean(built)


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
    assert close(built, "--yes", "--archive").out.endswith("old path:\n  src/z.py\n")
    assert built.read("docs/plans/next.md") == f"- [ ] Read `{ARCHIVED}:1` and `archive/work.md`.\n"
    assert built.findings("plan-gates check") == built.findings("check-plan-moves") == []
    assert built.commit().findings("plan-gates check") == []


@pytest.mark.parametrize(
    ("name", "beside", "archived"),
    [
        (PLAN, "docs/plans/done/old.md", "docs/plans/done/work.md"),
        ("docs/plans/web/a.md", "docs/plans/completed/old.md", "docs/plans/completed/web/a.md"),
        ("docs/exec-plans/active/a.md", "docs/a.md", "docs/exec-plans/completed/a.md"),
        ("docs/plan.md", "docs/design.md", "docs/archive/plan.md"),
        ("docs/plans/tax/plan.md", "docs/a.md", "docs/plans/archive/tax/plan.md"),
        ("conductor/tracks/tax/plan.md", "conductor/archive/old/plan.md", "conductor/archive/tax/plan.md"),
    ],
)
def test_it_uses_the_archive_that_the_repository_has(project, name, beside, archived):
    close(project.commit({name: "# T\n", beside: "# Old\n"}), "--yes", "--archive", name)
    assert (project.git("ls-files").split(), project.read(beside)) == (sorted([archived, beside]), "# Old\n")


def test_a_feature_is_closed_and_moved_as_a_whole(project):
    files = {"plan.md": "# P\n\n[t](tasks.md)\n", "tasks.md": "# T\n\n- [ ] T001 Do it\n", "a/b.png": b"\x89PNG\0\xff"}
    project.commit({f"specs/001-tax/{name}": text for name, text in files.items()} | {"a.md": "[f](specs/001-tax/)"})
    close(project, "--yes", "--archive", "specs/001-tax")
    assert project.git("ls-files", "specs").split() == sorted(f"specs/archive/001-tax/{name}" for name in files)
    assert project.read("specs/archive/001-tax/plan.md") == f"# P\n\n{LINE}\n\n[t](tasks.md)\n"
    assert project.read("a.md") == "[f](specs/archive/001-tax/)"


@pytest.mark.parametrize(
    ("name", "head", "step"),
    [
        ("openspec/changes/add-tax/tasks.md", "Status: draft\n\n", "`openspec archive add-tax`"),
        (".planning/phases/01-tax/01-01-PLAN.md", "", "`01-01-SUMMARY.md`"),
        ("kitty-specs/001-tax/tasks/WP01-tax.md", "---\nlane: doing\n---\n", "Spec Kitty"),
    ],
)
def test_a_tool_with_its_own_record_is_left_to_close_its_plan(project, name, head, step):
    assert step in close(project.commit({name: head + STEPS}), "--yes", "--archive", name).out
    assert is_clean(project)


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
    assert close(built, "--yes", "--archive", status=1).err.startswith(f"{PLAN} is not archived")
    assert (states(built)[PLAN], states(built)["docs/plans/archive/other.md"]) == ("finished", "finished")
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
    assert built.git("diff", "HEAD", "--name-only", "-M10%") == "docs/plans/archive/other.md"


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


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("../outside.md", "# T\n", "outside the repository"),
        (PLAN, b"\xff", "not UTF-8"),
        (PLAN, "---\nstatus:\n  phase: 1\n---\n", "by hand"),
        ("src/x.py", "", "not Markdown"),
    ],
)
def test_it_says_why_it_cannot_close_a_file(project, name, text, cause):
    assert cause in close(project.commit({name: text}), "--yes", name, status=2).err
    assert is_clean(project)


def test_a_failure_on_the_way_undoes_everything(built):
    built.write({".git/index.lock": ""})
    assert "nothing was closed" in close(built, "--yes", "--archive", status=2).err
    assert is_clean(built)
    assert os.listdir(built.root / "docs/plans") == ["work.md"]

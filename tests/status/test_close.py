import time

import pytest

from closing import ARCHIVED, STEPS, build, close, is_clean, states
from pseudo_terminal import CTRL_C, CTRL_D, Terminal
from support import PLAN

BMAD = "_bmad-output/implementation-artifacts"


@pytest.fixture
def built(project):
    return build(project)


@pytest.fixture
def mixed(built):
    old = {"src/a.py": "a\n", "src/b.py": "b\n"}
    built.commit(old).commit({"docs/plans/fax.md": "# Fax\n\n- [ ] Modify `src/a.py`.\n- [ ] Modify `src/b.py`.\n"})
    built.commit({"docs/plans/new.md": "# New\n\n- [ ] Create `src/n.py`.\n"}).git("rm", "-q", *old)
    return built.commit()


def test_yes_closes_only_what_is_built_and_a_stale_plan_gets_a_neutral_word(mixed):
    assert "1 stale plan" in close(mixed, "--yes", "docs/plans").out
    assert mixed.git("diff", "--name-only") == PLAN
    close(mixed, "--yes", "fax.md", cwd="docs/plans")
    close(mixed, "--yes", "--dropped", "docs/plans/new.md")
    assert "**Status:** Closed" in mixed.read("docs/plans/fax.md")
    assert "**Status:** Abandoned" in mixed.read("docs/plans/new.md")
    assert "already finished" in close(mixed, "--yes", PLAN).out


def test_the_walk_shows_the_evidence_and_does_as_it_is_told(mixed):
    terminal = Terminal(mixed, "close")
    assert "made      src/x.py" in terminal.pick("View")
    assert "[ ] Create `src/y.py`." in terminal.pick("Close it and archive it")
    assert "gone      src/a.py" in terminal.pick("Close it")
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
    assert terminal.end()[0] == status
    assert is_clean(mixed) is True


def test_without_a_terminal_it_needs_yes(built):
    assert "--yes" in close(built, status=2).err
    assert is_clean(built)


@pytest.mark.parametrize(
    "head",
    [
        "# T\n\n",
        "---\nstatus: in_progress\n---\n",
        "---\nstatus:\n---\n",
        "# T\n\n**Status:** 🚧 Draft | **Owner:** me\n\n",
        "# T\n\n## Status\n\nApproved.\n\n## Steps\n\n",
        "# T\n\n|A|B|\n|-|-|\n|Status|Ready|\n\n",
    ],
)
def test_yes_takes_a_plan_whose_status_is_absent_or_a_plain_word(project, head):
    later = {"GIT_COMMITTER_DATE": f"{int(time.time()) + 30 * 86400} +0000"}  # "In progress" is believed for two weeks.
    build(project, head).spawn("git", "commit", "--allow-empty", "-m", "Later", env=later)
    assert "closed as done with 2 of 2 tasks unticked" in close(project, "--yes").out
    assert states(project) == {PLAN: "finished"}


@pytest.mark.parametrize(
    "head",
    [
        "# T\n\n**Status:** Blocked on legal review, do not ship\n\n",
        "# T\n\nStatus: Draft (do not ship)\n\n",
        "# T\n\nStatus: Draft | do not ship\n\n",
        "# T\n\nStatus: 保留\n\n",
        "---\nstatus: on-hold\n---\n",
        "# T\n\n|A|B|\n|-|-|\n|Status|Needs rework|\n\n",
        "# T\n\n## Overview\n\n- **Status:** Blocked\n\n## Steps\n\n",
    ],
)
def test_yes_leaves_a_plan_whose_status_is_a_message(project, head):
    assert "Passed over 1 plan that may not be fully built" in close(build(project, head), "--yes").out
    assert is_clean(project)


@pytest.mark.parametrize("how", ["absent", "empty", "only staged"])
def test_yes_needs_every_new_file_committed_with_content(project, how):
    build(project, "- [ ] Create `src/z.py`.\n")
    if how == "empty":
        project.commit({"src/z.py": ""})
    if how == "only staged":
        project.stage({"src/z.py": "z = 1\n"})
    assert states(project) == {PLAN: "built"}
    assert "Passed over 1 plan" in close(project, "--yes").out
    assert project.git("diff") == ""


@pytest.mark.parametrize(("name", "state"), [("wrap_fee", "finished"), ("gift_tax", "built")])
def test_yes_needs_one_of_the_plans_new_names_in_its_files(project, name, state):
    project.commit({PLAN: f"# Work\n\nThe total gains `{name}`.\n\n{STEPS}"})
    close(project.commit({"src/x.py": "wrap_fee = 1\n", "src/y.py": "y = 1\n"}), "--yes")
    assert states(project).get(PLAN, "finished") == state


def test_yes_needs_no_test_and_no_file_that_later_work_has_moved(project):
    build(project, "- [ ] Create `tests/test_x.py`.\n").git("mv", "src/y.py", "src/why.py")
    close(project.commit(), "--yes")
    assert states(project) == {PLAN: "finished"}


def test_the_walk_tells_its_doubt_and_leaves_that_plan_out_of_all(built):
    for name in ("a", "b"):
        built.commit({f"docs/plans/{name}.md": STEPS.replace("src", name)})
        built.commit({f"{name}/x.py": "1\n", f"{name}/y.py": "2\n"})
    built.replace(PLAN, "# Work\n", "# Work\n\nStatus: Blocked\n")
    terminal = Terminal(built.commit(), "close")
    terminal.pick("Close all 2")
    assert 'its status is "Blocked"' in terminal.pick("Skip")
    assert terminal.end()[0] == 0
    assert built.git("diff", "--name-only").split() == ["docs/plans/a.md", "docs/plans/b.md"]


@pytest.mark.parametrize(
    ("name", "head", "record", "step"),
    [
        ("openspec/changes/add-tax/tasks.md", "Status: draft\n\n", {}, "`openspec archive add-tax`"),
        (".planning/phases/01-tax/01-01-PLAN.md", "", {}, "`01-01-SUMMARY.md`"),
        ("kitty-specs/001-tax/tasks/WP01-tax.md", "---\nlane: doing\n---\n", {}, "Spec Kitty"),
        ("conductor/tracks/tax/plan.md", "", {"conductor/tracks.md": "- [ ] **Track: Tax**\n"}, "`tracks.md`"),
        (f"{BMAD}/1-1-tax.md", "", {f"{BMAD}/sprint-status.yaml": "1-1-tax: review\n"}, "`sprint-status.yaml`"),
        (".cursor/plans/tax.plan.md", "---\ntodos:\n  - id: a\n    status: pending\n---\n", {}, "in Cursor"),
        (
            "design/tax/plan.md",
            "",
            {".shield.json": '{"output_dir": "design"}', "design/tax/plan.json": "{}"},
            "Shield",
        ),
    ],
)
def test_a_tool_with_its_own_record_is_left_to_close_its_plan(project, name, head, record, step):
    assert step in close(project.commit({name: head + STEPS} | record), "--yes", "--archive", name).out
    assert is_clean(project)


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

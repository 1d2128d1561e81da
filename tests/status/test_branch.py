"""A branch beside its plan."""

import pytest

from plan_gates import api
from support import PLAN, Project

CODE = {f"src/{name}.py": f"{name} = 1\n" for name in "abcdefgh"}
TASKS = "- [ ] Modify `src/a.py`.\n- [ ] Modify `src/b.py`.\n- [ ] Create `src/x.py`.\n"


def written(names):
    return {f"src/{name}.py": f"{name} = 2\n" for name in names}


def branch_off(project, files):
    project.commit(CODE | files).git("switch", "-qc", "topic")
    return project


def report(project, *names):
    return api.status(project.root, names or None, from_ref="main")


def relations(project, *names):
    return {each["file"]: each["branch"]["relation"] for each in report(project, *names)["plans"]}


def test_what_a_branch_did_of_its_plan(project):
    routine = dict.fromkeys(["tests/helpers.py", "src/a.test.ts", "uv.lock", "package-lock.json", "go.sum"], "1\n")
    branch_off(project, {PLAN: TASKS}).commit({PLAN: TASKS.replace("[ ]", "[x]", 2)} | written("ac") | routine)
    [plan] = report(project)["plans"]
    assert [task["text"] for task in plan["branch"].pop("ticked")] == ["Modify `src/a.py`.", "Modify `src/b.py`."]
    assert plan["branch"] == {
        "forbidden": [],
        "relation": "edits",
        "changed": ["src/a.py"],
        "not_changed": ["src/b.py", "src/x.py"],
        "ticked_but_untouched": ["src/b.py"],
    }
    assert report(project)["unnamed_files"] == ["src/c.py"]


def work_on(project, text, changed):
    """Return what a branch did of a plan that it adds, whose first step edits src/a.py."""
    branch_off(project, {".gitignore": "*.log\n", "lib/old.py": "1\n", "tests/test_b.py": "1\n"})
    project.commit({PLAN: f"# Cache\n\n- [ ] Modify `src/a.py`.\n\n{text}\n"} | written("a") | changed)
    return report(project)["plans"][0]["branch"]


@pytest.mark.parametrize(
    "step",
    [
        "- [ ] T004 [P] Add an optional limit to `src/b.py`",
        "Modified: `src/b.py`",
        "Run the tests, then delete `src/b.py`.",
        "## Files to modify\n\n- `src/b.py`",
        "| File | Action |\n|---|---|\n| `src/b.py` | Modify |",
        "Update `src/b.py` so that it does not change the total.",
        "Do not modify `src/c.py`; update `src/b.py`.",
    ],
)
def test_a_file_that_a_step_is_to_write_is_planned(project, step):
    assert work_on(project, step, {})["not_changed"] == ["src/b.py"]


@pytest.mark.parametrize(
    "text",
    [
        "- [x] Do not modify `src/b.py`.",
        "**Not modified:** `src/b.py` and `src/c.py`",
        "This needs no changes to `src/b.py`.",
        "Cache the total without touching `src/b.py`.",
        "**Files that MUST NOT change:**\n\n- `src/b.py`",
        "- Modify: `src/b.py` (no change needed)",
        "- [ ] Update `src/b.py` if needed.",
        "- [ ] Update `src/b.py` or `src/c.py`.",
        "- [ ] Update `src/b.py` (deferred)",
        "## Task 2: Tidy (optional)\n\nFiles:\n\n- Modify: `src/b.py`",
        "The importer writes `src/b.py` at start-up.",
        "## Patterns to follow\n\n- `src/b.py`: update the total last",
        "The tests in `tests/test_b.py` pass.",
        "Create `src/probe.py`.\n\nDelete `src/probe.py`.",
        "Create `src/run.log`.",
    ],
)
def test_a_file_that_no_step_has_to_write_is_not_planned(project, text):
    work = work_on(project, text, {})
    assert (work["not_changed"], work["ticked_but_untouched"], work["forbidden"]) == ([], [], [])


@pytest.mark.parametrize(
    ("planned", "made", "is_listed"),
    [
        ("shop/audit.py", "audit.py", False),
        ("src/cart.test.ts", "src/cart.unit.test.ts", False),
        ("src/cart.test.ts", "src/cart.ts", True),
        ("src/cart/index.ts", "src/tax/index.ts", True),
    ],
)
def test_a_file_that_was_made_in_another_place_is_not_missed(project, planned, made, is_listed):
    assert work_on(project, f"Create `{planned}`.", {made: "1\n"})["not_changed"] == [planned] * is_listed


@pytest.mark.parametrize(
    "ban",
    [
        "Do not modify `lib/old.py`.",
        "Don't touch `src/h.py` or `old.py` — they are frozen.",
        "Never edit anything under `lib/`.",
        "It is vendored, so this plan must not touch `lib/old.py`.",
        "`lib/old.py` must remain unchanged.",
        "Leave `lib/old.py` alone.",
        "## Scope\n\n- No changes to `lib/old.py`.",
        "**Do NOT modify:**\n\n- `lib/old.py` — it has all that we need",
        "| File | Action |\n|---|---|\n| `lib/old.py` | Do not touch |",
    ],
)
def test_a_change_to_a_forbidden_file_is_told_with_its_line(project, ban):
    lines = ban.split("\n")
    assert work_on(project, ban, {"lib/old.py": "2\n"})["forbidden"] == [
        {"path": "lib/old.py", "file": PLAN, "line": 4 + len(lines), "text": lines[-1].removeprefix("- ")}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Add the test. Do not modify `lib/old.py`.",
        "## Task 2: Tests\n\n### Notes\n\nDo not modify `lib/old.py`.",
        "<task>\n\nDo not modify `lib/old.py`.\n\n</task>",
        "Do not modify `lib/old.py` yet.",
        "Do not modify `parse()` in `lib/old.py`.",
        "Do not modify `lib/old.py` `parse()`.",
        "Do not modify `lib/old.py`'s header.",
        "Do not modify `lib/old.py:12`.",
        "Must not change:\n\n- `lib/old.py` — do not remove the lock",
        "Do not edit `lib/old.py`. It is generated.",
        "Do not modify `lib/old.py`.\n\nUpdate `lib/old.py` if needed.",
        "Do not modify `lib/`.\n\nCreate `lib/new.py`.",
        "The command must not modify `lib/old.py`.",
        "`lib/old.py`: no changes needed.",
    ],
)
def test_a_ban_that_is_limited_or_contradicted_is_none(project, text):
    assert work_on(project, text, {"lib/old.py": "2\n"})["forbidden"] == []


@pytest.mark.parametrize("other", ["docs/plans/a.md", "docs/plans/z.md"])
def test_another_plan_of_the_branch_may_ask_for_a_forbidden_file(project, other):
    plans = {PLAN: "Do not modify `src/b.py` or `src/c.py`.\n", other: "Modify `src/b.py`.\n"}
    found = report(branch_off(project, {}).commit(plans | written("bc")))["plans"]
    assert [each["path"] for plan in found for each in plan["branch"]["forbidden"]] == ["src/c.py"]


@pytest.mark.parametrize(("work", "expected"), [("h", []), ("ah", ["src/h.py"])])
def test_a_plan_that_the_branch_only_tidies_forbids_nothing(project, work, expected):
    text = f"{TASKS}\nDo not modify `src/h.py`.\n"
    [plan] = report(branch_off(project, {PLAN: text}).commit({PLAN: f"# Cache\n\n{text}"} | written(work)))["plans"]
    assert [each["path"] for each in plan["branch"]["forbidden"]] == expected


def test_a_forbidden_change_opens_the_report_and_its_line_stays_text(project):
    work_on(project, "Do not modify `src/b.py`. Ask @lead <b>\x1b", written("b"))
    text, markdown = (
        project.run("plan-gates", "status", "--from-ref", "main", "--format", form).out for form in ("text", "markdown")
    )
    assert text.startswith(f"Changed, though the plan says not to (1)\n  src/b.py\n    {PLAN}:5: Do not modify `src/b")
    assert markdown.startswith(
        f"### Changed, though the plan says not to (1)\n\n- `src/b.py`, against `{PLAN}`, line 5"
    )
    assert "Ask `@lead` \\<b\\>" in markdown
    assert "\x1b" not in text + markdown


def test_old_ticks_and_later_work_on_main_are_not_the_branchs(project):
    branch_off(project, {PLAN: TASKS.replace("[ ]", "[x]", 1)}).commit({PLAN: TASKS.replace("[ ]", "[x]", 2)})
    project.git("switch", "-q", "main")
    project.commit(written("c"))
    found = api.status(project.root, from_ref="main", to_ref="topic")
    assert ([task["line"] for task in found["plans"][0]["branch"]["ticked"]], found["unnamed_files"]) == ([2], [])


def test_a_step_that_repeats_under_another_heading_is_a_new_tick(project):
    text = "## Cart\n\n- [x] Run the tests\n\n## Tax\n\n- [ ] Run the tests\n"
    branch_off(project, {PLAN: text}).commit({PLAN: text.replace("[ ]", "[x]")})
    assert [task["heading"] for task in report(project)["plans"][0]["branch"]["ticked"]] == ["Tax"]


@pytest.mark.parametrize(("work", "expected"), [("ac", {PLAN: "overlaps"}), ("acd", {}), ("c", {})])
def test_a_plan_that_is_untouched_must_share_a_quarter_of_the_files(project, work, expected):
    assert relations(branch_off(project, {PLAN: TASKS}).commit(written(work))) == expected


@pytest.mark.parametrize("text", ["Create `src/a.py`.\n\nCreate `src/b.py`.\n", TASKS.replace("[ ]", "[x]")])
def test_a_plan_that_was_over_is_shown_only_if_it_is_named(project, text):
    branch_off(project, {PLAN: text}).commit(written("ab"))
    assert (relations(project), relations(project, PLAN)) == ({}, {PLAN: "named"})


def test_a_plan_that_the_branch_builds_is_shown(project):
    branch_off(project, {PLAN: "Create `src/x.py`.\n\nCreate `src/y.py`.\n"}).commit(written("xy"))
    assert relations(project) == {PLAN: "overlaps"}


def test_a_plan_that_the_branch_adds_or_archives_is_shown(project):
    archived = "openspec/changes/archive/2026-01-01-tax/tasks.md"
    branch_off(project, {"openspec/changes/tax/tasks.md": TASKS}).git("rm", "-qr", "openspec")
    project.commit({archived: TASKS, PLAN: "- [ ] Modify `src/c.py`.\n"})
    assert relations(project) == {PLAN: "adds", archived: "edits"}


def test_any_mention_names_a_file_unless_it_could_mean_another(project):
    files = dict.fromkeys(["Makefile", "one/.gitkeep", "two/.gitkeep", "one/index.ts", "two/index.ts"], "1\n")
    branch_off(project, {}).commit(files | {PLAN: "Touch the Makefile, `one/.gitkeep` and index.ts.\n"})
    assert report(project)["unnamed_files"] == ["one/index.ts", "two/.gitkeep", "two/index.ts"]


def test_a_rename_is_one_file(project):
    branch_off(project, {}).git("mv", "src/a.py", "src/first.py")
    project.git("mv", "src/c.py", "src/third.py")
    assert report(project.commit({PLAN: TASKS}))["unnamed_files"] == ["src/third.py"]


def test_an_unreadable_plan_is_shown_if_the_branch_changes_it(project):
    branch_off(project, {"docs/plans/old.md": b"\xff"}).commit({PLAN: b"\xff"})
    assert [(each["file"], each["unreadable"]) for each in report(project)["plans"]] == [(PLAN, True)]
    for form in ("text", "markdown"):
        assert "UTF-8" in project.run("plan-gates", "status", "--from-ref", "main", "--format", form).out


def test_a_clone_that_lacks_the_fork_point_says_so(project, tmp_path):
    branch_off(project, {PLAN: TASKS}).commit(written("a")).commit(written("b"))
    project.git("clone", "-q", "--depth=1", "--no-single-branch", project.root.as_uri(), tmp_path / "clone")
    assert "where the branch began" in api.status(tmp_path / "clone", from_ref="origin/main")["notes"][-1]


def test_long_lists_that_repeat_the_diff_are_cut_unless_all_is_asked_for(project):
    names = [f"n{number}" for number in range(12)]
    branch_off(project, {}).commit({PLAN: "".join(f"- [x] Create `{path}`\n" for path in written(names))})
    project.commit(written(names))
    short, whole = (project.run("plan-gates", "status", "--from-ref", "main", *flags).out for flags in ([], ["--all"]))
    assert (short.count("and 2 more"), short.count("src/n"), whole.count("src/n")) == (2, 20, 24)


def test_a_branch_without_a_plan_gets_one_line(project):
    result = branch_off(project, {}).commit(written("a")).run("plan-gates", "status", "--from-ref", "main")
    assert result[:2] == (0, "This branch works on no plan.\n")


@pytest.mark.parametrize(
    ("git", "flags", "cause"),
    [
        (True, "--from-ref nope", "`nope` is no commit"),
        (True, "--to-ref main", "needs"),
        (False, "--from-ref a", "git"),
    ],
)
def test_bad_usage(tmp_path, git, flags, cause):
    project = Project(tmp_path / "shop", git=git)
    result = (project.commit if git else project.write)(CODE).run("plan-gates", "status", *flags.split())
    assert result.status == 2
    assert result.out == ""
    assert cause in result.err

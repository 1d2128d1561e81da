"""Each plan's state, from real histories."""

import os
import time

import pytest

from plan_gates import api
from support import PLAN, Project

CODE = {f"src/{name}.py": f"{name} = 1\n" for name in "abc"}
CREATES = "# Work\n\n- [ ] Create `src/x.py`.\n- [ ] Create `src/y.py`.\n- [ ] Create `src/z.py`.\n"
EDITS = "# Work\n\n- [ ] Modify `src/a.py`.\n- [ ] Modify `src/b.py`.\n- [ ] Modify `src/c.py`.\n"


def written(names):
    return {f"src/{name}.py": f"{name} = 2\n" for name in names}


def only_plan(project, *names):
    [plan] = api.status(project.root, names or None)["plans"]
    return plan


def outcomes(project):
    return [each["outcome"] for each in only_plan(project)["files"]]


def clone_of(project, *flags):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", *flags, project.root.as_uri(), project.root.with_name("clone"))
    return Project(project.root.with_name("clone"), git=False)


@pytest.mark.parametrize(
    ("plan", "work", "state"),
    [
        (CREATES, "", "open"),
        (CREATES, "abc", "open"),
        (CREATES, "x", "under_way"),
        (CREATES, "xy", "built"),
        (CREATES.replace("[ ]", "[x]", 1), "xy", "under_way"),
        (CREATES.replace("[ ]", "[x]", 1), "xyz", "built"),
        (CREATES.replace("[ ]", "[x]", 1) + EDITS, "xyzab", "under_way"),
        (CREATES.replace("[ ]", "[x]", 1) + EDITS, "xyzabc", "built"),
        (f"---\nstatus: in progress\n---\n{CREATES}", "xyz", "under_way"),
        (CREATES.replace("[ ]", "[x]"), "", "finished"),
        ("Create `src/x.py`.\n", "x", "under_way"),
        (EDITS, "", "open"),
        (EDITS, "a", "under_way"),
        (EDITS, "ab", "built"),
        ("# Thoughts\n", "", "unknown"),
    ],
)
def test_the_work_after_a_plan_gives_its_state(project, plan, work, state):
    row = only_plan(project.commit(CODE).commit({PLAN: plan}).commit(written(work)))
    assert row["state"] == state
    assert row["reasons"]
    assert (row["next_step"] is None) == (state == "finished")


@pytest.mark.parametrize(("plan", "work"), [(CREATES, "xyz"), (EDITS, "abc")])
def test_work_counts_if_it_came_with_the_plan_but_not_if_it_came_before(project, plan, work):
    project.commit(CODE).commit({PLAN: plan} | written(work)).commit({"docs/plans/late.md": plan})
    assert {each["file"]: each["state"] for each in api.status(project.root)["plans"]} == {
        PLAN: "built",
        "docs/plans/late.md": "open",
    }


def test_a_first_commit_shows_what_was_made_but_not_what_was_edited(project):
    project.commit(CODE | written("xyz") | {PLAN: CREATES, "docs/plans/edits.md": EDITS})
    assert [each["state"] for each in api.status(project.root)["plans"]] == ["built", "open"]


@pytest.mark.parametrize(("gone", "state"), [("a", "open"), ("ab", "stale")])
def test_a_plan_is_stale_once_two_of_its_files_have_gone(project, gone, state):
    project.commit(CODE).commit({PLAN: EDITS}).git("rm", "-q", *written(gone))
    row = only_plan(project.commit())
    assert (row["state"], row["files_gone"]) == (state, len(gone))


def test_files_that_had_gone_before_the_plan_do_not_make_it_stale(project):
    project.commit(CODE).git("rm", "-q", *written("ab"))
    project.commit().commit({PLAN: EDITS})
    assert (only_plan(project)["state"], outcomes(project)) == ("open", ["absent", "absent", "unchanged"])


def test_a_file_that_was_made_and_later_deleted_still_counts(project):
    project.commit(CODE).commit({PLAN: CREATES}).commit(written("xy")).git("rm", "-q", "src/x.py")
    project.commit().write(written("z"))
    assert (only_plan(project)["state"], outcomes(project)) == ("built", ["made_then_gone", "made", "untracked"])


@pytest.fixture
def on_day(monkeypatch):
    return lambda day: monkeypatch.setenv("GIT_COMMITTER_DATE", f"@{1_600_000_000 + day * 86_400} +0000")


@pytest.mark.parametrize(("plan", "work"), [(CREATES, "xyz"), (EDITS, "abc"), (CREATES + EDITS, "abcxyz")])
@pytest.mark.parametrize("is_edited_later", [False, True])
def test_work_that_was_reverted_is_not_built(project, on_day, plan, work, is_edited_later):
    on_day(0)
    project.commit(CODE).commit({PLAN: plan}).commit(written(work)).git("revert", "--no-edit", "HEAD")
    on_day(90)
    project.commit(dict.fromkeys(CODE, "other = 3\n") if is_edited_later else {"notes.txt": "z"})
    assert only_plan(project)["state"] == "open"


@pytest.mark.parametrize(("day", "state"), [(3, "built"), (90, "open")])
def test_only_an_edit_soon_after_the_plan_counts(project, on_day, day, state):
    on_day(0)
    project.commit(CODE).commit({PLAN: EDITS})
    on_day(day)
    assert only_plan(project.commit(written("abc")))["state"] == state


@pytest.mark.parametrize(("work", "state"), [("abcx", "built"), ("abc", "under_way")])
def test_edits_count_beside_one_new_file_but_not_in_its_place(project, work, state):
    project.commit(CODE).commit({PLAN: f"{EDITS}- [ ] Create `src/x.py`.\n"})
    assert only_plan(project.commit(written(work)))["state"] == state


@pytest.mark.parametrize(("name", "state"), [("src/a.py", "built"), ("README.md", "under_way")])
def test_one_file_of_code_is_enough_if_it_came_with_the_plan(project, name, state):
    project.commit({name: "old\n"}).commit({PLAN: f"Modify `{name}`.\n", name: "new\n"})
    assert only_plan(project)["state"] == state


@pytest.mark.parametrize(
    ("day", "code", "state"), [(90, "net_sum = tax_rate + grossSum + fee_cap\n", "built"), (1, "b = 2\n", "under_way")]
)
def test_the_plans_new_names_outweigh_the_dates(project, on_day, day, code, state):
    on_day(0)
    project.commit(CODE).commit({PLAN: f"{EDITS}\nThey get `net_sum`, `tax_rate`, `grossSum` and `fee_cap`.\n"})
    on_day(day)
    assert only_plan(project.commit(dict.fromkeys(CODE, code)))["state"] == state


@pytest.mark.parametrize(("code", "state"), [("import logging\n", "under_way"), ("wrap_fee = 2\n", "built")])
def test_changed_files_do_not_make_a_plan_built_if_none_of_its_new_names_has_arrived(project, code, state):
    project.commit(CODE).commit({PLAN: f"{EDITS}\nThey gain `wrap_fee` and `WrapOption`.\n"})
    assert only_plan(project.commit(dict.fromkeys(CODE, code)))["state"] == state


def test_open_boxes_are_believed_if_the_plan_was_edited_after_its_files_came(project):
    project.commit(CODE).commit({PLAN: CREATES}).commit(written("xyz"))
    assert only_plan(project.commit({PLAN: CREATES.replace("[ ]", "[x]", 1)}))["state"] == "under_way"


TICKED = "# Work\n\n- [x] Modify `src/a.py`.\n- [x] Modify `src/b.py`.\n"


@pytest.mark.parametrize(
    ("left", "state"),
    [
        ("- [ ] T009 [P] Run the tests", "built"),
        ("- [ ] Manual check on a phone", "built"),
        ("- [ ] Open a pull request", "built"),
        ("- [ ] Create `tests/test_a.py`", "built"),
        ("- [ ] Phase 2\n  - [x] Modify `src/c.py`.", "built"),
        ("- [P] tasks touch different files", "built"),
        ("- [ ] Implement the cache and write `tests/test_a.py`", "under_way"),
        ("- [ ] Add a cache with its tests", "under_way"),
        ("- [ ] Add unit tests", "built"),
        ("- [ ] Implement push notifications", "under_way"),
        ("- [ ] Add a review form", "under_way"),
        ("- [ ] Implement refunds, and update `README.md`", "under_way"),
        ("- [ ] Add refunds\n  - [ ] Run the tests", "under_way"),
        ("- [ ] Polish\n  - [ ] Run the tests", "built"),
        ("- [ ] Run the tests\n\n## Steps\n\n1. Create `src/x.py`.\n2. Create `src/y.py`.", "under_way"),
        ("## Success criteria\n- [ ] A coupon is taken\n- [ ] An old one is not\n- [ ] The total falls", "built"),
        ("## 4. Acceptance Criteria\n### Checkout\n- [ ] A coupon is taken", "built"),
        ("## Success criteria\n- [ ] A coupon is taken\n## Later steps\n- [ ] Add refunds", "under_way"),
        ("## Task 3: Show the acceptance criteria\n- [ ] Add a panel", "under_way"),
        ("- [ ] Run the importer, and modify `src/c.py`", "under_way"),
    ],
)
def test_which_boxes_are_open_matters(project, left, state):
    assert only_plan(project.commit(CODE).commit({PLAN: TICKED + left}))["state"] == state


@pytest.mark.parametrize("before", ["", "## Prerequisites\n- [x] Get a key\n"])
def test_criteria_are_the_steps_of_a_plan_that_has_no_others(project, before):
    criteria = "## Acceptance criteria\n- [x] A coupon is taken\n- [x] The total falls\n- [ ] Refunds work\n"
    assert only_plan(project.commit({PLAN: f"# Work\n{before}{criteria}"}))["state"] == "under_way"


@pytest.mark.parametrize(
    ("name", "state"),
    [
        ("docs/plans/implemented/fax.md", "finished"),
        ("docs/plans/Deprecated/fax.md", "finished"),
        ("docs/plans/not-implemented/fax.md", "open"),
        ("specs/deprecated/plan.md", "open"),
    ],
)
def test_a_folder_of_plans_that_are_over_finishes_them(project, name, state):
    assert only_plan(project.commit({name: CREATES}))["state"] == state


@pytest.mark.parametrize(
    ("status", "state"),
    [
        ("> **Status:** Superseded for the `mail` branch. This records\n> an older slice.", "finished"),
        ("Status: **Cancelled** because the vendor left", "finished"),
        ("Status: Superseded for the API, but the import is pending", "open"),
        ("Status: Complete for the API", "open"),
        ("Status: Cancelled orders come next", "open"),
    ],
)
def test_a_status_that_drops_the_plan_may_give_its_reason(project, status, state):
    assert only_plan(project.commit({PLAN: f"{status}\n\n{CREATES}"}))["state"] == state


@pytest.mark.parametrize(
    ("text", "day", "state"),
    [
        (f"Status: in progress\n\n{CREATES}", 3, "under_way"),
        (f"Status: in progress\n\n{CREATES}", 30, "built"),
        (CREATES.replace("[ ]", "[x]", 1), 30, "built"),
        (CREATES.replace("[ ]", "[x]") + "- [x] Log it\n- [ ] Create `src/w.py`.\n", 30, "under_way"),
        ("Create `src/x.py`.\n", 30, "built"),
    ],
)
def test_a_plan_that_nobody_keeps_up_is_judged_by_the_code(project, on_day, text, day, state):
    on_day(0)
    project.commit(CODE).commit({PLAN: text}).commit(written("xyz"))
    on_day(day)
    assert only_plan(project.commit({"notes.txt": "z"}))["state"] == state


@pytest.mark.parametrize(
    ("status", "state"),
    [
        ("Implemented on `fix/x`. It is a record, not pending work.", "finished"),
        ("Done, with nothing pending", "finished"),
        ("Shipped. The remaining ideas have their own plan.", "finished"),
        ("Done. Phase 2 is pending.", "open"),
        ("Implemented. The backend is still pending.", "open"),
        ("Complete. Frontend not started.", "open"),
        ("Done, but the import is not started", "open"),
    ],
)
def test_a_remark_after_done_reopens_a_plan_only_for_work_left(project, status, state):
    assert only_plan(project.commit({PLAN: f"Status: {status}\n\n{CREATES}"}))["state"] == state


def test_a_file_that_is_not_to_be_touched_is_no_evidence(project):
    project.commit(CODE).commit({PLAN: EDITS.replace("- [ ] Modify `src/c", "\nDo not modify `src/c")})
    assert only_plan(project.commit(written("ac")))["state"] == "under_way"


def test_the_command_that_writes_a_plan_is_none(project):
    project.commit({".claude/commands/speckit.plan.md": CREATES, "cache.plan.md": CREATES})
    assert only_plan(project)["file"] == "cache.plan.md"


def test_moving_a_file_is_not_editing_it(project):
    project.commit(CODE).commit({PLAN: EDITS}).git("mv", "src", "lib")
    (project.root / "app").mkdir()
    project.git("mv", "lib", "app/src")
    assert outcomes(project.commit()) == ["unchanged"] * 3


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("more", ["", "\nOne more thought.\n"])
def test_a_renamed_plan_keeps_its_past(project, is_committed, more):
    project.commit(CODE).commit({PLAN: EDITS}).commit(written("abc")).git("rm", "-q", PLAN)
    (project.commit if is_committed else project.stage)({"docs/plans/renamed.md": EDITS + more})
    assert only_plan(project)["state"] == "built"


def test_work_on_a_branch_that_is_merged_after_the_plan_counts(project):
    project.commit(CODE).git("switch", "-qc", "topic")
    project.commit(written("xyz")).git("switch", "-q", "main")
    project.commit({PLAN: CREATES}).git("merge", "-q", "--no-edit", "topic")
    assert only_plan(project)["state"] == "built"


@pytest.mark.parametrize(("saved", "state"), [(-3600, "built"), (3600, "open")])
def test_a_plan_that_was_never_committed_is_as_old_as_its_file(project, monkeypatch, saved, state):
    with monkeypatch.context() as long_ago:
        long_ago.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        project.commit(CODE)
    project.commit(written("xyz")).write({PLAN: CREATES})
    os.utime(project.root / PLAN, (time.time() + saved,) * 2)
    assert (only_plan(project)["state"], only_plan(project)["added"]) == (state, None)


def test_the_dates_are_those_of_the_plans_first_and_last_commit(project, monkeypatch):
    for year, files in ((2020, {PLAN: EDITS}), (2021, {PLAN: CREATES}), (2022, CODE)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T00:00:00Z")
        project.commit(files)
    row = only_plan(project)
    assert (row["added"], row["changed"]) == ("2020-01-01T00:00:00+00:00", "2021-01-01T00:00:00+00:00")


def test_a_date_beyond_the_calendar_is_left_out(project, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "@999999999999 +0000")
    assert only_plan(project.commit({PLAN: CREATES}))["added"] is None


def test_the_documents_of_a_feature_are_one_plan(project):
    design, tasks = "specs/001-tax/plan.md", "specs/001-tax/tasks.md"
    project.commit(CODE).commit({design: "Create `src/x.py`.\n", tasks: "- [ ] T001 Create `src/y.py`\n"})
    project.commit(written("xy"))
    for row in (only_plan(project), only_plan(project, design)):
        assert (row["file"], row["documents"], row["state"]) == (tasks, [tasks, design], "built")


@pytest.mark.parametrize(
    ("name", "head", "advice"),
    [
        (PLAN, "", f"`plan-gates close {PLAN}`"),
        ("openspec/changes/add-tax/tasks.md", "", "`openspec archive add-tax`"),
        (".planning/phases/01-tax/01-01-PLAN.md", "", "`01-01-SUMMARY.md`"),
    ],
)
def test_the_next_step_tells_how_the_convention_closes_a_plan(project, name, head, advice):
    assert advice in only_plan(project.commit({name: head + CREATES}).commit(written("xyz")))["next_step"]


@pytest.mark.parametrize("head", ["# Work\n\nStatus: done\n", "---\nstatus: done\n---\n# Work\n"])
def test_following_that_step_closes_it(project, head):
    assert only_plan(project.commit({PLAN: CREATES.replace("# Work\n", head)}))["state"] == "finished"


def with_three_fates(project):
    project.commit(CODE | written("de"))
    plans = {"1-creates": CREATES, "2-edits": EDITS, "3-stale": "Modify `src/d.py`.\n\nModify `src/e.py`.\n"}
    project.commit({f"docs/plans/{name}.md": text for name, text in plans.items()}).git("rm", "-q", *written("de"))
    return project.commit(written("abcxyz"))


def states_and_notes(project):
    report = api.status(project.root)
    return [each["state"] for each in sorted(report["plans"], key=lambda each: each["file"])], report["notes"]


def test_a_clone_without_old_content_knows_everything(project):
    assert states_and_notes(clone_of(with_three_fates(project), "--filter=blob:none")) == (
        ["built", "built", "stale"],
        [],
    )


def test_sha_256_knows_everything(tmp_path):
    project = with_three_fates(Project(tmp_path / "shop", "--object-format=sha256"))
    assert states_and_notes(project) == (["built", "built", "stale"], [])


@pytest.mark.parametrize(("flag", "cause"), [("--depth=1", "shallow clone"), ("--filter=tree:0", "partial clone")])
def test_a_clone_without_history_says_what_it_cannot_know(project, flag, cause):
    states, [note] = states_and_notes(clone_of(with_three_fates(project), flag))
    assert states == ["built", "open", "open"]
    assert cause in note
    assert "stale" in note


@pytest.mark.parametrize(("git", "cause"), [(False, "not in a git repository"), (True, "no commit yet")])
def test_a_folder_without_commits_says_so(tmp_path, git, cause):
    project = Project(tmp_path / "shop", git=git)
    states, [note] = states_and_notes((project.stage if git else project.write)({PLAN: CREATES} | written("xy")))
    assert states == ["built"]
    assert cause in note


def test_a_plan_outside_the_repository_has_no_history(project):
    project.commit(written("xy")).write({"../draft.md": CREATES})
    report = api.status(project.root, ["../draft.md"])
    assert report["plans"][0]["state"] == "built"
    assert "outside the repository" in report["notes"][0]


def test_an_unreadable_plan_is_listed_with_its_cause_beside_the_others(project):
    good, bad = api.status(project.commit({PLAN: CREATES, "docs/plans/bad.md": b"\xff\xfe"}).root)["plans"]
    assert good["state"] == "open"
    assert bad["state"] == "unknown"
    assert bad["unreadable"] is True
    assert "UTF-8" in bad["reasons"][0]


def test_an_unreadable_document_does_not_hide_behind_its_feature(project):
    project.commit({"specs/001-tax/plan.md": b"\xff\xfe", "specs/001-tax/tasks.md": CREATES})
    tasks, plan = sorted(api.status(project.root)["plans"], key=lambda row: row["file"], reverse=True)
    assert not tasks["unreadable"]
    assert plan["unreadable"]


def test_which_plans_are_covered(project):
    project.commit(
        {PLAN: CREATES, "docs/plans/old.md": EDITS, ".plan-gates.yaml": "plans:\n  exclude: ['**/old.md']\n"}
    )
    assert only_plan(project)["file"] == only_plan(project, "docs")["file"] == PLAN
    assert only_plan(project, "docs/plans/old.md")["state"] == "open"
    assert api.status(project.root, [])["plans"] == []

"""The commit that ticks a task is held to its word."""

import pytest

from support import PLAN

GATE = "check-plan-paths"
BLOCKS, WARNS = [("path_not_delivered", "medium")], [("path_not_delivered", "warn")]


@pytest.fixture
def code(project):
    return project.commit({"src/app.py": "app = 1\n", ".gitignore": "out/\n"})


def found(project):
    return [(each["kind"], each["severity"]) for each in project.findings(GATE)]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Create `src/cache.py`", BLOCKS),
        ("T004 Add the rules in\n  src/cache.py", BLOCKS),
        ("Modify `src/cache.py:12`, then read `src/cache.py`", BLOCKS),
        ("Write `jobs/cache.py`", BLOCKS),
        ("Create `src/app.py`", []),
        ("Create `src/cache.py` (or a sibling)", []),
        ("Create `src/cache.py` (deferred to phase 2)", []),
        ("~~Create~~ `src/cache.py`", []),
        ("Rename/update `src/cache.py`", []),
        ("Update `src/app.py` to create `src/cache.json` on start", []),
        ("Delete `src/cache.py`", []),
        ("Confirm that we never read `src/cache.py`", []),
        ("Write `out/report.json` and `src/<name>.py`", []),
        ("Tidy up\n  - Create `src/cache.py`", []),
    ],
)
def test_the_last_box(code, task, expected):
    code.commit({PLAN: f"- [x] Spike\n- [ ] {task}\n"}).replace(PLAN, "[ ]", "[x]")
    assert found(code.stage()) == expected


def test_a_file_that_is_not_staged_is_not_delivered(code):
    code.stage({PLAN: "- [x] Create `src/cache.py`"}).write({"src/cache.py": ""})
    assert "is not staged, though its task is ticked" in code.findings(GATE)[0]["message"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1.1 Create `src/cache.py`", "1.1 Write `src/cache.py`, with a docstring"),
        ("1.1 Create `src/cache.py`", "2.4 Create `src/cache.py`"),
        ("Modify `src/cache.py`", "Modify `src/cache.py` at last"),
    ],
)
def test_an_old_tick_only_warns_however_it_is_reworded_or_moved(code, before, after):
    rest = "\n- [ ] Tell the team, and the people who run the service, that all of this is now done.\n"
    code.commit({PLAN: f"- [x] {before}{rest}"}).git("mv", PLAN, "docs/plans/cache.md")
    assert found(code.stage({"docs/plans/cache.md": f"- [x] {after}{rest}"})) == WARNS


def test_between_two_refs(code, monkeypatch):
    code.commit({PLAN: "- [ ] Create `src/cache.py`"}).commit({PLAN: "- [x] Create `src/cache.py`"})
    assert found(code) == []
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD^")
    assert found(code) == BLOCKS


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Build the dropdown in `src/cache.py`", BLOCKS),
        ("Implement the no-op logger in `src/cache.py`", BLOCKS),
        ("Create `src/cache.py` for skipped rows", BLOCKS),
        ("Create `src/cache.py` (skipped)", []),
        ("SKIPPED: create `src/cache.py`", []),
        ("Create `src/cache.py` - not needed, since the app has a cache", []),
        ("Add the migration in `src/00xx_coupons.py`", []),
    ],
)
def test_a_word_frees_a_task_only_if_it_is_said_of_the_task(code, task, expected):
    assert found(code.stage({PLAN: f"- [x] {task}\n"})) == expected


def test_an_id_counts_with_its_heading(code):
    text = "## Server\n\n- [{}] 1.1 Create `src/app.py`\n\n## Client\n\n- [{}] 1.1 Create `src/{}.py`\n"
    code.commit({PLAN: text.format("x", " ", "ui")})
    assert found(code.stage({PLAN: text.format("x", "x", "ui")})) == BLOCKS
    assert found(code.stage({PLAN: text.format(" ", "x", "view")})) == BLOCKS


def test_a_reworded_heading_ticks_nothing(code):
    code.commit({PLAN: "## Server\n\n- [x] 1.1 Create `src/cache.py`\n- [ ] 1.2 Release\n"})
    assert found(code.replace(PLAN, "Server", "Server (nearly done)").stage()) == WARNS


@pytest.fixture
def delivered_and_moved(code):
    code.git("branch", "before")
    code.commit({"src/cache.py": "cache = {}\n", PLAN: "- [x] Create `src/cache.py`\n"})
    code.git("mv", "src/cache.py", "src/store.py")
    return code.commit()


def test_a_merge_ticks_nothing(delivered_and_moved):
    project = delivered_and_moved
    project.git("switch", "-q", "before")
    project.commit({"notes.txt": "z"}).git("merge", "-q", "--no-commit", "main")
    assert found(project) == []
    assert found(project.stage({PLAN: project.read(PLAN) + "- [x] Create `src/metrics.py`\n"})) == BLOCKS


def test_a_file_that_a_later_commit_moved_was_delivered(delivered_and_moved):
    assert delivered_and_moved.kinds(GATE, "--from-ref", "before") == []


STEPS = """### Task 1: Cache

**Files:**
- {}: `src/cache.py`

- [{}] **Step 1: Write it**
- [{}] **Step 2: Commit**

### Task 2: Release

- [ ] **Step 1: Write it**
- [x] **Step 2: Commit**
"""


@pytest.mark.parametrize(
    ("verb", "before", "after", "expected"),
    [
        ("Create", "x ", "xx", BLOCKS),
        ("Create", "  ", "x ", []),
        ("Create", "xx", "xx", WARNS),
        ("Delete", "x ", "xx", []),
    ],
)
def test_the_last_step_below_a_files_list(code, verb, before, after, expected):
    code.commit({PLAN: STEPS.format(verb, *before)})
    assert found(code.stage({PLAN: STEPS.format(verb, *after)})) == expected


def test_steps_that_are_ticked_when_the_plan_is_first_committed_only_warn(code):
    assert found(code.stage({PLAN: STEPS.format("Create", "x", "x")})) == WARNS


SUMMARY = ".planning/phases/04-stock/04-01-SUMMARY.md"


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("  created: [src/app.py, src/stock.py]", BLOCKS),
        ('  created:\n    - "src/stock.py"\n  modified: []', BLOCKS),
        ("  created: [src/app.py, .planning/notes.md, out/stock.js, src/*.py]\n  modified: [src/stock.py]", []),
    ],
)
def test_a_summary_is_held_to_its_created_files_when_it_is_added(code, listed, expected):
    code.stage({SUMMARY: f"---\nkey-files:\n{listed}\n---\n\nSee `src/gone.py`.\n"})
    assert found(code) == expected
    assert found(code.commit()) == []


@pytest.mark.parametrize(
    ("task", "is_reported"),
    [
        ("[x] Delete `src/app.py`.", True),
        ("[x] Remove `src/old.py` and `src/app.py` (nothing imports them)", True),
        ("[x] Move `src/app.py` to `src/main.py`", True),
        ("[ ] Delete `src/app.py`.", False),
        ("[x] Delete `src/app.py` (skipped)", False),
        ("[x] Remove the `src/app.py` tests", False),
        ("[x] Remove `src/app.py` from the list", False),
        ("[x] Replace `src/app.py`", False),
        ("[x] Delete `app.py`", False),
        ("[x] Delete `src/app.py`\n- [x] Create `src/app.py` afresh", False),
    ],
)
def test_a_ticked_deletion_whose_file_is_still_there(code, task, is_reported):
    assert (("path_not_deleted", "warn") in found(code.stage({PLAN: f"- {task}\n"}))) is is_reported


def test_one_long_task(code):
    assert found(code.stage({PLAN: "- [x] Create " + "`src/g.py`, " * 5000})) == BLOCKS

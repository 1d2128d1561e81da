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

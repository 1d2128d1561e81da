"""What GSD and Spec Kitty record of a plan, and which files they keep together."""

import json

import pytest

GATE = "check-plan-paths"
STEP = "Modify `src/gone.py`.\n"
PHASE, FEATURE = ".planning/phases/04-ferry", "kitty-specs/003-ferry"
FIRST, SECOND = f"{FEATURE}/tasks/WP01-pier.md", f"{FEATURE}/tasks/WP02-boat.md"


@pytest.fixture
def code(project):
    return project.commit({"src/app.py": ""})


def still_open(project):
    return [each["file"] for each in project.findings(GATE)]


def lanes(**packages):
    return {f"{FEATURE}/status.json": json.dumps({"work_packages": {k: {"lane": v} for k, v in packages.items()}})}


@pytest.mark.parametrize(
    ("plan", "summary", "is_finished"),
    [
        ("04-01-ledger-PLAN.md", "04-01-SUMMARY.md", True),
        ("04-01-ledger-PLAN.md", "04-01-ledger-SUMMARY.md", True),
        ("04-01-ledger-PLAN.md", "04-02-SUMMARY.md", False),
        ("04-01-PLAN.md", "04-01-PLAN-SUMMARY.md", True),
        ("04-PLAN-01-ledger.md", "04-01-SUMMARY.md", True),
        ("04-01-02-PLAN.md", "04-01-01-SUMMARY.md", False),
        ("plans/PLAN-01-ledger.md", "plans/SUMMARY-01-ledger.md", True),
        ("plans/PLAN-01-ledger.md", "SUMMARY.md", False),
    ],
)
def test_a_summary_finishes_its_plan(code, plan, summary, is_finished):
    code.commit({f"{PHASE}/{plan}": STEP, f"{PHASE}/{summary}": STEP})
    assert still_open(code) == ([] if is_finished else [f"{PHASE}/{plan}"])


def test_a_summary_that_says_blocked_finishes_nothing(code):
    code.commit({f"{PHASE}/04-01-PLAN.md": STEP, f"{PHASE}/04-01-SUMMARY.md": "---\nstatus: blocked # no key\n---\n"})
    assert still_open(code) == [f"{PHASE}/04-01-PLAN.md"]


@pytest.mark.parametrize(
    ("second", "expected"),
    [("in_progress", [f"{FEATURE}/plan.md", SECOND]), ("approved", []), ("done", []), ("canceled", [])],
)
def test_a_lane_finishes_a_package_and_all_of_them_finish_the_feature(code, second, expected):
    code.commit({FIRST: f"Status: planned\n\n{STEP}", SECOND: f"- [x] T002 Moor\n\n{STEP}", f"{FEATURE}/plan.md": STEP})
    assert still_open(code.commit(lanes(WP01="done", WP02=second))) == expected


def test_a_package_that_the_record_lacks_is_open(code):
    code.commit({FIRST: STEP, SECOND: STEP, f"{FEATURE}/plan.md": STEP, **lanes(WP01="done")})
    assert still_open(code) == [f"{FEATURE}/plan.md", SECOND]


@pytest.mark.parametrize("record", ["{", "[]", '{"work_packages": []}', '{"work_packages": {"WP01": {"lane": []}}}'])
def test_a_broken_record_finishes_nothing(code, record):
    assert still_open(code.commit({FIRST: STEP, f"{FEATURE}/status.json": record})) == [FIRST]


def test_the_lane_in_the_front_matter_counts_where_there_is_no_record(code):
    assert still_open(code.commit({FIRST: f'---\nlane: "done"\n---\n{STEP}'})) == []
    assert still_open(code.commit(lanes(WP01="planned"))) == [FIRST]


@pytest.mark.parametrize(
    ("maker", "user"),
    [
        (FIRST, SECOND),
        (f"{FEATURE}/tasks.md", SECOND),
        (f"{PHASE}/04-01-pier-PLAN.md", f"{PHASE}/04-02-boat-PLAN.md"),
        (f"{PHASE}/plans/PLAN-01-pier.md", f"{PHASE}/plans/PLAN-02-boat.md"),
    ],
)
def test_an_earlier_part_may_make_the_file(code, maker, user):
    assert still_open(code.stage({maker: "Create `src/gone.py`.\n", user: STEP})) == []


def test_a_package_declares_its_new_files_in_its_front_matter(code):
    front = '---\nowned_files:\n  - "src/gone.py"\ncreate_intent:\n  - "src/gone.py"\n---\n'
    assert still_open(code.stage({FIRST: front + STEP})) == []


@pytest.mark.parametrize(
    ("files", "step"),
    [
        ({FIRST: STEP, **lanes(WP01="planned")}, "have Spec Kitty move"),
        ({f"{PHASE}/plans/PLAN-01-pier.md": STEP}, "write `SUMMARY-01-pier.md`"),
        (
            {f"{PHASE}/04-01-PLAN.md": STEP, f"{PHASE}/04-01-SUMMARY.md": "---\nstatus: blocked\n---\n"},
            "`status: blocked`",
        ),
    ],
)
def test_the_status_report_names_the_tools_own_way_to_close_a_plan(code, files, step):
    assert step in code.commit(files).run("plan-gates", "status", "--format", "json").out

"""GSD phases."""

import pytest

GATE = "check-plan-structure"
PHASE = ".planning/phases/04-ferry"
SECOND = f"{PHASE}/04-02-PLAN.md"
FILES = "[./src/pier.py, app/[id]/page.tsx, Makefile, src/boats/, src/decks, 'src/*.md', .planning/STATE.md]"


@pytest.fixture
def phase(project):
    return project.stage(
        {
            ".planning/phases/03-pier/03-01-PLAN.md": "---\nwave: 5\n---\n",
            f"{PHASE}/04-01-PLAN.md": f"---\nwave: 1\nfiles_modified: {FILES}\n---\n",
            f"{PHASE}/04-03-SUMMARY.md": "Done.\n",
            f"{PHASE}/04-04-PLAN.md": "No front matter.\n",
        }
    )


def check(phase, front):
    return phase.stage({SECOND: f"---\n{front}\n---\n\n## Task 1: A\n\n## Task 1: Quoted\n"}).findings(GATE, SECOND)


@pytest.mark.parametrize(
    "written",
    [
        " [04-01]",
        " ['4-1', \"03-01\"]  # the pier first",
        " 01",
        "  # first\n- 04-01-PLAN.md",
        "\n  - 03-01\n  # and\n  - '01' # too",
        " [\n  03-01,\n  01,\n  ]",
    ],
)
@pytest.mark.parametrize(("wave", "expected"), [("1", [("wave_order", 3)]), ('"3"', []), ("", [])])
def test_a_dependency_needs_an_earlier_wave(phase, written, wave, expected):
    assert [(each["kind"], each["line"]) for each in check(phase, f"wave: {wave}\ndepends_on:{written}")] == expected


@pytest.mark.parametrize(
    ("front", "expected"),
    [
        ("depends_on: [02]", [("wave_order", "02")]),
        ("depends_on: [03-01, 04-03, 04-04, 09-01, 03-pier]", []),
        ("depends_on: [03-02, 05]", [("task_dependency_unknown", "03-02"), ("task_dependency_unknown", "05")]),
        ("files_modified: [src/other.py]", []),
        (
            f"files_modified: {FILES}",
            [("wave_same_file", each) for each in ("Makefile", "app/[id]/page.tsx", "src/pier.py")],
        ),
        ('pattern: "a\\\\.b"\nlink: http://localhost/#top', []),
        ('pattern: "a\\.b"', [("front_matter_invalid", "pattern")]),
        ("goal: >\n  Sell: tickets\nnotes:\n  - {a: b}", []),
        ("goal: Sell: tickets\ndepends_on: [\n  01]", [("front_matter_invalid", "goal"), ("wave_order", "01")]),
        ("depends_on:\n  - plan: 04-01", [("front_matter_invalid", "depends_on")]),
    ],
)
def test_a_plan_of_the_first_wave(phase, front, expected):
    assert [(each["kind"], each["token"]) for each in check(phase, f"wave: 1\n{front}")] == expected


def test_a_wave_is_a_whole_number(phase):
    assert [each["kind"] for each in check(phase, "wave: last")] == ["front_matter_invalid"]


@pytest.mark.parametrize(
    ("front", "cause"),
    [
        ("depends_on: [04-01", "expected ',' or ']'"),
        ('depends_on:\n  - "04-01', "quoted scalar"),
        ("depends_on:\n\t- 04-01", "cannot start any token"),
        ("wave: 2", "`wave` is given twice"),
        ("depends_on: " + "[" * 600, "nested too deep"),
        ('depends_on: "\\UFFFFFFFF"', "in `depends_on`"),
    ],
    ids=["bracket", "quote", "tab", "twice", "deep", "escape"],
)
def test_front_matter_that_cannot_be_parsed_says_why(phase, front, cause):
    [finding] = check(phase, f"wave: 1\n{front}")
    assert finding["kind"] == "unreadable"
    assert finding["line"] > 2
    assert cause in finding["message"]


def test_front_matter_that_is_never_closed(phase):
    [finding] = phase.stage({SECOND: "---\nwave: 1\n\n# Plan\n"}).findings(GATE, SECOND)
    assert "no closing `---`" in finding["message"]


def plan(wave, *needed, more=""):
    return f"---\nwave: {wave}\ndepends_on: [{', '.join(needed)}]\n{more}---\n"


@pytest.mark.parametrize("phases", [".planning/phases", "app/.planning/workstreams/till/phases"])
@pytest.mark.parametrize(
    ("folder", "name", "ids"),
    [
        ("04-ferry", "04-0{}-auth-PLAN.md", ["01", "04-01", "04-01-Auth"]),
        ("04-ferry", "04-0{}-10-retries-PLAN.md", ["01", "04-01", "04-01-10-retries"]),
        ("04-01-ferry", "04-01-0{}-PLAN.md", ["01", "04-01-01"]),
        ("04-10-things", "04-0{}-PLAN.md", ["01", "04-01"]),
        ("PIER-04-ferry", "PIER-04-0{}-PLAN.md", ["01", "04-01", "PIER-04-01"]),
        ("04-ferry", "plans/PLAN-0{}-auth.md", ["01", "04-01", "plans/PLAN-01-auth.md"]),
        ("04-ferry", "plans/04-PLAN-0{}.md", ["01", "04-01"]),
    ],
)
def test_each_way_to_name_a_plan(project, phases, folder, name, ids):
    first, second = (f"{phases}/{folder}/{name.format(number)}" for number in (1, 2))
    for each in ids:
        assert project.stage({first: plan(1), second: plan(1, each)}).kinds(GATE, first) == [("wave_order", each)]
        assert project.stage({second: plan(2, each)}).kinds(GATE, first) == []
    assert project.stage({second: plan(2, "07")}).kinds(GATE, first) == [("task_dependency_unknown", "07")]


def test_a_cycle_needs_no_waves(project):
    project.stage({f"{PHASE}/04-01-PLAN.md": plan("", "02"), SECOND: plan("", "01")})
    [finding] = project.findings(GATE)
    assert finding["kind"] == "wave_order"
    assert "04-01-PLAN.md" in finding["message"]


def test_a_superseded_plan_is_not_run(phase):
    phase.stage({f"{PHASE}/04-05-PLAN.md": plan(1, "01", more="status: superseded\nfiles_modified: [Makefile]\n")})
    [finding] = check(phase, "wave: 1\ndepends_on: [05]")
    assert finding["kind"] == "task_dependency_unknown"
    assert "superseded" in finding["message"]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("<task>\n  <files>src/a.py, ./src/pier.py</files>\n</task>", ["src/pier.py"]),
        (
            "<task>\n  <files>\n    - `src/pier.py` (new)\n    - Makefile\n  </files>\n</task>",
            ["src/pier.py", "Makefile"],
        ),
        ("<task>\n  <files>src/pier.py (read only, no changes), None</files>\n</task>", []),
        ('<task type="checkpoint:human-verify">\n  <files>src/pier.py</files>\n</task>', []),
        ("```xml\n<task>\n<files>src/pier.py</files>\n</task>\n```", []),
    ],
)
def test_the_files_of_a_task_count(phase, task, expected):
    phase.stage({f"{PHASE}/04-05-PLAN.md": plan(1) + "<task>\n<files>None</files>\n</task>\n"})
    assert phase.stage({SECOND: f"{plan(1)}\n{task}\n"}).kinds(GATE) == [("wave_same_file", each) for each in expected]

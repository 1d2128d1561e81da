"""Spec Kit and Kiro features."""

import pytest

GATE = "check-plan-structure"
SPEC, PLAN, TASKS = (f"specs/007-ferry/{stem}.md" for stem in ("spec", "plan", "tasks"))
KIRO_REQUIREMENTS, KIRO_TASKS = (f".kiro/specs/007-ferry/{stem}.md" for stem in ("requirements", "tasks"))


def tokens(project, files, kind):
    found = project.stage(files).kinds(GATE, next(iter(files)))
    assert {each for each, _ in found} <= {kind}
    return [token for _, token in found]


@pytest.mark.parametrize(
    ("second", "repeats"),
    [
        ("- [X] **T001** Again", ["T001"]),
        ("1. [~] T1: Again", ["T1"]),
        ("- [ ] T001a More", []),
        ("- [ ] T001.2 More", []),
        ("- [ ] T001–T004 are reviewed", []),
        ("- [ ] T001, T002 are reviewed", []),
        ("- [P] T001 can run at once", []),
        ("- T001 is hard", []),
    ],
)
def test_spec_kit_task_ids(project, second, repeats):
    assert tokens(project, {TASKS: f"- [ ] T001 First\n\n## Later\n\n{second}\n"}, "task_id_duplicate") == repeats


@pytest.mark.parametrize(
    ("second", "repeats"),
    [
        ("- **FR-1 (Title)**: Again", ["FR-1"]),
        ("* **FR-001:** Again", ["FR-001"]),
        ("- **FR-A01**: Again", ["FR-A01"]),
        ("- **FR-001a**: More\n- **NFR-001**: More\n- **FR-001-001**: More\n- **FR-010**: More", []),
        ("- **FR-001**–**FR-003** are done\n- **FR-001 and FR-002** too", []),
        ("\n**FR-001** is hard.\n\n| a |\n|---|\n| **FR-001** |", []),
    ],
)
def test_spec_kit_definitions(project, second, repeats):
    text = f"- **FR-001**: First\n- **FR-A1**: Second\n{second}\n"
    assert tokens(project, {SPEC: text}, "requirement_duplicate") == repeats


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("[NEEDS CLARIFICATION: who?] and [NEEDS CLARIFICATION: when?]", 1),
        ("[NEEDS CLARIFICATION: `a` or `b`?]", 1),
        ("- **Storage:** NEEDS CLARIFICATION (files?)", 1),
        ("**Storage**: files, so no NEEDS CLARIFICATION", 0),
        ("No [NEEDS CLARIFICATION] remains, nor `[NEEDS CLARIFICATION: why]`.", 0),
        ("<!--\n[NEEDS CLARIFICATION: who?]\n-->", 0),
        ("```\n[NEEDS CLARIFICATION: who?]\n```", 0),
    ],
)
def test_a_clarification_is_open_once_there_are_tasks(project, line, count):
    assert tokens(project, {PLAN: f"{line}\n"}, "clarification_open") == []
    assert len(tokens(project, {TASKS: "- [ ] T001 Sail\n"}, "clarification_open")) == count


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("# [FEATURE]\n\n[DATE]", ["[FEATURE]"]),
        ("**Language**: [e.g., Go]", ["[e.g., Go]"]),
        ("- [ ] TXXX Tidy", ["TXXX"]),
        ("`[DATE]`, [DATE](dates.md), [spec](specs/[###-feature-name]/spec.md) and ids like TXXX", []),
    ],
)
def test_template_text(project, text, left):
    assert tokens(project, {TASKS: f"{text}\n"}, "template_placeholder") == left


@pytest.mark.parametrize(
    ("spec", "unknown"),
    [
        ("## User Story 1\n## US2: Board\n", []),
        ("## ユーザーストーリー 1\n## History 2\n", ["US2"]),
        ("## Story 1\n## Story\xa02\n", []),
        ("## Stories\n", []),
    ],
)
def test_stories(project, spec, unknown):
    tasks = "- [ ] T1 [US0] A\n- [ ] T2 [P1] [US1] B, not [US9]\n- [ ] T3 [US2] [P] C\n- [ ] T4 [US2] D\n"
    assert tokens(project, {TASKS: tasks, SPEC: spec}, "story_unknown") == unknown


@pytest.mark.parametrize("path", ["src/pier.py", "app/(shop)/[id]/page.tsx"])
@pytest.mark.parametrize(
    ("rest", "clashes"),
    [
        ("- [ ] T2 [US1] [P] Extend `{}`.\n- [ ] T3 [P] Extend {}", ["T2"]),
        ("- [x] T2 [P] Add docs/a.md\n- [ ] T3 [P] Test it in {}::TestSale", ["T3"]),
        ("- [ ] T2 [P] Cover refunds ({})", ["T2"]),
        ("- [x] T2 [P] Extend {}", []),
        ("- [ ] T2 [P1] Extend {}", []),
        ("- [ ] T2 [P] Verify {}", []),
        ("- [ ] T2 [P] Extend {} and docs/a.md", []),
        ("## Next\n- [ ] T2 [P] Extend {}", []),
        ("- [ ] T2 Wait\n- [ ] T3 [P] Extend {}", []),
    ],
)
def test_parallel_tasks(project, path, rest, clashes):
    text = f"- [ ] T1 [P] Add sales to {path}\n{rest.replace('{}', path)}\n"
    assert tokens(project, {TASKS: text}, "parallel_same_file") == clashes


CRITERIA = "## Requirement 1: Sell\n#### Criteria\n1. A\n2. B\n   1. nested\n## 要件2\n2.1 C\n2.2. D\n## Notes\n3. E\n"


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        ("_Requirements: 1, 2_", []),
        ("_Requirements: 1.1–2.2_", []),
        ("_要件: 要件1.1、要件1.2, 2.1-2_", []),
        ("**Requirements:** 1 (all, at last), Requirement 2.1", [("requirement_uncovered", "2.2")]),
        ("_Requirements: 1, 2.1_\n\n| Id | Task |\n|---|---|\n| 2.2 | 1 |", []),
        ("_Requirements: 1, 2.1, groundwork for 2.2, 99 bottles_", [("requirement_uncovered", "2.2")]),
        ("_Requirements: 1_", []),
        ("_Requirements: 1, 2, 2.3, 3_", [("requirement_unknown", "2.3"), ("requirement_unknown", "3")]),
        ("_Requirements: 1-999999999_", [("requirement_unknown", "1-999999999")]),
    ],
)
def test_kiro_citations(project, cited, expected):
    project.stage({KIRO_REQUIREMENTS: CRITERIA, KIRO_TASKS: f"- [ ] 1. Sell\n  - {cited}\n"})
    assert project.kinds(GATE, KIRO_TASKS) == expected


def test_kiro_ids(project):
    tasks = "- [ ] 1. A\n  - [ ] 1.1 (P) B\n- [ ] 1 retry\n## More\n- [ ]* 1.1 C\n- [ ] 1.1a D\n"
    project.stage({KIRO_TASKS: tasks, KIRO_REQUIREMENTS: "### Requirement 1\n### Requirement 10\n### 要件 1: A\n"})
    assert project.kinds(GATE, KIRO_TASKS) == [("requirement_duplicate", "1"), ("task_id_duplicate", "1.1")]


def test_a_requirement_that_is_only_cited_is_not_defined_again(project):
    spec = "- **FR-001**: The shop MUST take coupons.\n\n## Acceptance\n\n- **FR-001** is met when the total falls.\n"
    project.stage({"specs/003-coupons/spec.md": spec})
    assert project.kinds("check-plan-structure") == []
    project.replace("specs/003-coupons/spec.md", " is met when the total", ": The total")
    assert project.kinds("check-plan-structure") == [("requirement_duplicate", "FR-001")]


@pytest.mark.parametrize("folder", ["specs/001-ferry", "kitty-specs/ferry-01KX"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- [ ] T009 Sell (depends on T003)", ["T003"]),
        ("- [ ] T009 Sell (depends on T1, **T003** and T004)\n- T003 and T004 run together", ["T003", "T004"]),
        ("- [ ] T009 Sell\n\nT009 is blocked by T003.", ["T003"]),
        ("- [ ] T009 Sell (depends on T002, T020)", []),
        ("- [ ] T009 Sell (depends on T003 of spec 002)", []),
        ("- [ ] T003-T005 Paint\n- [ ] T009 Sell (depends on T004)", []),
        ("- [ ] T003a Paint\n- [ ] T009 Sell (depends on T003)", []),
        ("### T003: Paint\n- [ ] T009 Sell (depends on T003)", []),
        ("- [ ] T009 Sell\n\n```\ndepends on T003\n```", []),
    ],
)
def test_a_task_depends_on_one_that_is_there(project, folder, line, expected):
    project.stage({f"{folder}/tasks.md": f"- [ ] T001 Moor\n- [x] T002 Board\n{line}\n"})
    assert project.kinds(GATE) == [("task_dependency_unknown", each) for each in expected]

"""OpenSpec changes and main specs."""

import pytest

GATE = "check-plan-structure"
CHANGE = "openspec/changes/ferry-times"
DELTA, MAIN, TASKS = f"{CHANGE}/specs/tickets/spec.md", "openspec/specs/tickets/spec.md", f"{CHANGE}/tasks.md"
ADDED, MODIFIED, REMOVED, RENAMED = (
    f"## {verb} Requirements\n" for verb in ("ADDED", "MODIFIED", "REMOVED", "RENAMED")
)
HEAD = "## Purpose\nTickets for the ferry.\n## Requirements\n"


def requirement(name, *scenarios, text="The pier SHALL do it.\n"):
    return f"### Requirement: {name}\n{text}" + "".join(f"#### Scenario: {each}\nIt works.\n" for each in scenarios)


def rename(old, new):
    return f"{RENAMED}- FROM: `### Requirement: {old}`\n- TO: `### Requirement: {new}`\n"


SELL, REFUND = requirement("Sell a ticket", "Cash", "Card"), requirement("Refund", "Storm")


@pytest.fixture
def pier(project):
    return project.stage({MAIN: HEAD + SELL + REFUND})


def found(project, *names):
    return [(each["kind"], each["line"]) for each in project.findings(GATE, *names)]


@pytest.mark.parametrize(
    ("delta", "expected"),
    [
        (ADDED + requirement("Board", "Gate"), []),
        ("## added  requirements\n### REQUIREMENT: Board ##\nYes.\n#### At the gate\n```\nscan\n```\n", []),
        (ADDED + requirement("Board", "Gate", text="Above a rule\n---\n"), []),
        ((ADDED + requirement("Board", "Gate")).replace(" ", "\xa0"), []),
        (MODIFIED + SELL.replace("a ticket", "a\xa0ticket"), [("delta_target_missing", 2)]),
        (ADDED + requirement("Board"), [("requirement_no_scenario", 2)]),
        (ADDED + requirement("Board") + "#### Scenario: Gate\n\n", [("requirement_no_scenario", 2)]),
        (ADDED + requirement("Board") + "~~~\n#### Scenario: Gate\nYes.\n~~~\n", [("requirement_no_scenario", 2)]),
        (ADDED + requirement("Board") + "#### Scenario: Gate\n##### Steps\nScan.\n", []),
        (ADDED + requirement("Board", "Gate", text=""), [("requirement_no_text", 2)]),
        (ADDED + requirement("Board", "Gate") * 2, [("requirement_duplicate", 6)]),
        (ADDED + requirement("Board", "Gate") + ADDED + requirement("board", "Gate"), [("requirement_duplicate", 7)]),
        (MODIFIED + REFUND + REMOVED + "- ### Requirement: Refund\n", [("requirement_duplicate", 7)]),
        (ADDED + requirement("Board", "Gate") + "<!--\n### Requirement: Old\n-->\n", [("requirement_no_scenario", 7)]),
        (ADDED + requirement("Board", "Gate") + "## Later\n### Requirement: Old\n", [("requirement_outside_delta", 7)]),
        (ADDED + "Nothing yet.\n", [("delta_malformed", 1)]),
        (HEAD + requirement("Board"), [("delta_malformed", 1)]),
        (RENAMED + "FROM: ### Requirement: Refund\n", [("delta_malformed", 2)]),
        (rename("Refund", "Repay") + "TO: ### Requirement: Return\n", [("delta_malformed", 4)]),
        (RENAMED + "FROM: ### Requirement: Refund\nTO: ### Requirement: Repay\n", []),
        (MODIFIED + requirement("Sell a ticket", "Card", "Phone", "Cash"), []),
        (MODIFIED + requirement("Sell a ticket", "Phone"), [("delta_drops_scenario", 2)]),
        (MODIFIED + requirement("Sell tickets", "Cash"), [("delta_target_missing", 2)]),
        (MODIFIED + requirement("Repay", "Storm") + rename("Refund", "Repay"), []),
        (MODIFIED + requirement("Repay", "Fog") + rename("Refund", "Repay"), [("delta_drops_scenario", 2)]),
        (MODIFIED + REFUND + rename("Refund", "Repay"), [("delta_target_missing", 2)]),
        (rename("Repay", "Refund"), []),
        (rename("Repay", "Return") + MODIFIED + requirement("Return", "Fog"), [("delta_target_missing", 2)]),
        (REMOVED + "* `### Requirement: Refund`\n### Requirement: Sell a ticket\n", [("delta_malformed", 3)]),
        (REMOVED + "### Requirement: sell a  Ticket\n", [("delta_target_missing", 2)]),
        (REMOVED + "### Requirement: Board\n", [("delta_target_pending", 2)]),
        (ADDED + REFUND.replace("\nIt", "\n\n  It"), []),
        (ADDED + requirement("Refund", "Fog"), [("delta_already_exists", 2)]),
        (rename("Refund", "Repay") + ADDED + requirement("Refund", "Fog"), []),
        (rename("Refund", "Sell a ticket"), [("requirement_duplicate", 3)]),
        (rename("Refund", "SELL a  ticket"), [("requirement_duplicate", 3)]),
        (rename("Refund", "Refund"), [("requirement_duplicate", 3)]),
        (rename("Refund", "REFUND"), []),
        (rename("refund", "Sell a ticket"), [("delta_target_missing", 2)]),
        (rename("Refund", "Repay") + rename("Sell a ticket", "Refund"), []),
        (rename("Refund", "Repay") + rename("Repay", "Return"), []),
        (rename("Refund", "Repay") + rename("Sell a ticket", "Repay"), [("requirement_duplicate", 6)]),
        (rename("Refund", "Repay") + rename("Refund", "Sell a ticket"), [("delta_target_missing", 5)]),
        (rename("Refund", "Repay") + ADDED + requirement("Repay", "Fog"), [("requirement_duplicate", 5)]),
        (rename("Repay", "Refund") + ADDED + REFUND, [("requirement_duplicate", 5)]),
        (rename("Repay", "Refund") + REMOVED + "### Requirement: repay\n", [("delta_target_missing", 5)]),
        (rename("Refund", "Repay") + REMOVED + "### Requirement: Refund\n", [("delta_target_missing", 5)]),
        (ADDED + requirement("REFUND", "Storm"), [("requirement_duplicate", 2)]),
        (MODIFIED + SELL.replace("### R", "###R"), [("delta_malformed", 2)]),
        (MODIFIED + REFUND.replace("### R", "###R"), []),
        (ADDED + requirement("Re fund", "Storm"), []),
        (REMOVED + "### Requirement: Refund\n" + ADDED + requirement("REFUND", "Storm"), []),
        (REMOVED + "### Requirement: Sellaticket\n", [("delta_target_pending", 2)]),
    ],
)
def test_a_delta(pier, delta, expected):
    assert found(pier.stage({DELTA: delta}), DELTA) == expected


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (HEAD + SELL + "## Notes\nNone.\n", []),
        (HEAD + SELL + REMOVED + REFUND, [("spec_malformed", 10)]),
        ("# Tickets\n## Requirements\n" + SELL, [("spec_malformed", 1)]),
        (HEAD + SELL + "## Notes\n" + REFUND, [("spec_malformed", 11)]),
        (HEAD, [("spec_malformed", 1)]),
        (HEAD + REFUND * 2, [("requirement_duplicate", 8)]),
        (HEAD + requirement("Refund", text=""), [("requirement_no_scenario", 4), ("requirement_no_text", 4)]),
        (HEAD.replace("Tickets", "TBD - created by archiving") + SELL, [("purpose_placeholder", 2)]),
        (HEAD.replace("Tickets", "Once `TBD - created by archiving`") + SELL, []),
    ],
)
def test_a_main_spec(project, spec, expected):
    assert found(project.stage({MAIN: spec}), MAIN) == expected


def test_a_missing_target_names_the_nearest(pier):
    [finding] = pier.stage({DELTA: MODIFIED + requirement("Sell tickets", "Cash")}).findings(GATE, DELTA)
    assert (finding["token"], finding["column"]) == ("Sell tickets", 18)
    assert "`Sell a ticket`" in finding["fix"]


def test_repeated_scenarios_are_counted(project):
    project.stage({MAIN: HEAD + requirement("Refund", "Storm", "Storm"), DELTA: MODIFIED + REFUND})
    [finding] = project.findings(GATE, DELTA)
    assert "drops 1 scenario: `Storm`" in finding["message"]


def test_a_malformed_main_spec_still_lends_its_names(project):
    project.stage({MAIN: ADDED + SELL, DELTA: MODIFIED + requirement("Sell a ticket", "Phone")})
    assert found(project, DELTA) == []


@pytest.mark.parametrize(
    ("other", "kind"),
    [
        ("boarding/specs/tickets", "delta_target_pending"),
        ("boarding/specs/cars", "delta_target_missing"),
        ("archive/2026-01-01-boarding/specs/tickets", "delta_target_missing"),
    ],
)
def test_a_change_may_build_on_another_open_one(pier, other, kind):
    board = requirement("Board", "Gate")
    pier.stage({DELTA: MODIFIED + board, f"openspec/changes/{other}/spec.md": ADDED + board})
    assert found(pier, DELTA) == [(kind, 2)]


@pytest.mark.parametrize("name", ["spec.md", "tickets.md", "tickets/delta.md"])
def test_a_misplaced_delta_gets_one_finding(pier, name):
    pier.stage({TASKS: "- [ ] 1.1 Do it\n", f"{CHANGE}/specs/{name}": ADDED + requirement("Board")})
    assert found(pier.stage({f"{CHANGE}/specs/README.md": "Notes.\n"}), TASKS) == [("delta_malformed", 1)]


@pytest.mark.parametrize(
    ("settings", "kinds"),
    [
        ("schema: spec-driven\nskip_specs: true  # a refactor\n", []),
        ("---\nskip_specs:\n  true\n", []),
        ("{skip_specs: true}\n", []),
        ("skip_specs: false\n", ["change_no_delta"]),
        ("# skip_specs: true\n", ["change_no_delta"]),
        ("skip_specs: [true\n", ["unreadable"]),
    ],
)
def test_a_change_without_a_delta(project, settings, kinds):
    project.stage({TASKS: "- [x] 1.1 Tidy\n", f"{CHANGE}/.openspec.yaml": settings})
    assert [kind for kind, _ in found(project, TASKS)] == kinds


def test_a_lone_proposal_is_a_draft(project):
    assert found(project.stage({f"{CHANGE}/proposal.md": "## Why\n"})) == []


def test_task_ids_are_unique_in_the_file_though_all_are_ticked(pier):
    pier.stage({DELTA: MODIFIED + SELL, TASKS: "## 1\n- [x] 1.1 A\n- [x] 1.10 B\n## 2\n- [x] **1.1** C\n"})
    assert found(pier, DELTA) == [("task_id_duplicate", 5)]


LONGER = requirement("Refund", "Storm", text="The pier SHALL do it within a month.\n")


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (MODIFIED + requirement("Refund", "Storm", text="The pier SHALL do it at once.\n"), [("delta_conflict", 2)]),
        (REMOVED + "### Requirement: Refund\n", [("delta_conflict", 2)]),
        (MODIFIED + LONGER + "#### Scenario: Fog\nIt waits.\n", []),
        (MODIFIED + SELL, []),
    ],
)
def test_two_open_changes_to_one_requirement(pier, other, expected):
    pier.stage({DELTA: MODIFIED + LONGER, "openspec/changes/refunds/specs/tickets/spec.md": other})
    assert found(pier, DELTA) == expected


@pytest.mark.parametrize(
    "delta", [MODIFIED + requirement("Carry a bike", "Rack"), REMOVED + "### Requirement: Bikes\n"]
)
def test_a_name_that_is_nothing_like_it_is_not_offered(pier, delta):
    [finding] = pier.stage({DELTA: delta}).findings(GATE, DELTA)
    assert "nearest" not in finding["fix"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("tickets/spec.md", [("delta_malformed", 2)]), ("notes.txt", [("delta_malformed", 2)]), (".gitkeep", [])],
)
def test_a_change_that_skips_specs_has_none(pier, name, expected):
    settings = f"{CHANGE}/.openspec.yaml"
    pier.stage({settings: "schema: spec-driven\nskip_specs: true\n", f"{CHANGE}/specs/{name}": MODIFIED + SELL})
    assert found(pier, settings) == expected


@pytest.mark.parametrize(
    ("more", "retires", "expected"),
    [("", "false", [("delta_malformed", 2)]), ("", "true", []), (ADDED + requirement("Board", "Gate"), "false", [])],
)
def test_the_last_requirement_goes_only_with_its_capability(project, more, retires, expected):
    project.stage({MAIN: HEAD + REFUND, f"{CHANGE}/.openspec.yaml": f"retire_capabilities: {retires}\n"})
    assert found(project.stage({DELTA: f"{REMOVED}### Requirement: Refund\n{more}"}), DELTA) == expected


def test_a_removal_needs_a_main_spec_or_a_change_that_adds_one(project):
    assert found(project.stage({DELTA: REMOVED + REFUND}), DELTA) == [("delta_target_missing", 2)]
    project.stage({"openspec/changes/refunds/specs/tickets/spec.md": ADDED + REFUND})
    assert found(project, DELTA) == [("delta_target_pending", 2)]


def test_a_name_that_ends_in_a_backtick_is_renamed_inside_backticks(project):
    project.stage({MAIN: HEAD + requirement("Run `sail`", "Calm")})
    assert found(project.stage({DELTA: rename("Run `sail`", "Sail")}), DELTA) == []
    bare = f"{RENAMED}FROM: ### Requirement: Run `sail`\nTO: ### Requirement: Sail\n"
    [finding] = project.stage({DELTA: bare}).findings(GATE, DELTA)
    assert "whole heading in backticks" in finding["fix"]

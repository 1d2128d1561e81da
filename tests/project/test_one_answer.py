"""Questions that several gates ask, and that each must answer alike."""

from collections import Counter

import pytest

from plan_gates import api
from plan_gates.documents import markdown
from support import PLAN

CODE = {"src/app.py": "def total_price(): ...\n"}
TASKS = "openspec/changes/tax/tasks.md"


def severities(project, gate, *flags):
    return [(each["kind"], each["severity"]) for each in project.findings(gate, *flags)]


@pytest.mark.parametrize("task", ["- [x] Modify `{}`", "### [x] Modify `{}`", "### [x] Tax\n\nModify `{}`."])
def test_a_ticked_heading_is_as_done_as_a_ticked_item(project, task):
    project.commit(CODE | {PLAN: task.format("src/gone.py") + "\n\n### [ ] Modify `src/app.py`\n"})
    assert severities(project, "check-plan-paths") == [("path_not_delivered", "warn")]


def test_a_box_with_another_mark_is_open_even_below_a_ticked_one(project):
    project.commit(CODE | {PLAN: "- [x] Start\n  - [~] Modify `src/app.py`\n"}).git("rm", "-q", "src/app.py")
    assert severities(project, "check-plan-moves") == [("path_removed", "medium")]


@pytest.mark.parametrize("verb", ["Modify", "Edit", "Change", "Ändere"])
def test_verbs_that_edit_are_alike_to_every_rule(project, verb):
    project.stage(CODE | {".plan-gates.yaml": "paths:\n  cues:\n    edits: [ändere]\n"})
    project.write({PLAN: f"{verb} `total_prices()`.\n\n{verb} `src/gone.py`."})
    assert [kind for kind, _ in project.kinds("plan-gates check")] == ["symbol_missing", "path_missing"]


@pytest.mark.parametrize("verb", ["Create", "Scaffold", "Generate"])
def test_verbs_that_create_are_alike_in_a_ticked_task(project, verb):
    project.stage(CODE | {PLAN: f"- [x] {verb} `lib/one.py`"})
    assert severities(project, "check-plan-paths") == [("path_not_delivered", "medium")]


def test_a_file_that_is_only_intended_is_not_in_the_commit(project):
    project.commit(CODE).stage({PLAN: "- [x] Create `src/tax.py`"}).write({"src/tax.py": "rate = 1\n"})
    project.git("add", "-N", "src/tax.py")
    assert severities(project, "check-plan-paths") == [("path_not_delivered", "medium")]


def test_an_unstaged_comment_does_not_silence_a_staged_finding(project):
    proposal = TASKS.replace("tasks", "proposal")
    project.stage({proposal: "# Why\n", TASKS: "- [ ] 1.1 One\n- [ ] 1.1 Two\n"})
    project.write({TASKS: f"{project.read(TASKS)}<!-- plan-gates: ignore-file task_id_duplicate -- not staged -->\n"})
    assert ("task_id_duplicate", "1.1") in project.kinds("check-plan-structure", proposal)


def test_an_untracked_draft_does_not_block_a_deletion(project):
    project.commit(CODE).write({PLAN: "- [ ] Modify `src/app.py`"}).git("rm", "-q", "src/app.py")
    assert project.findings("check-plan-moves") == []


@pytest.mark.parametrize(
    ("gate", "kinds"),
    [
        ("check-plan-moves", ["path_removed"]),
        ("check-plan-safety", ["env-user"]),
        ("plan-gates check", ["path_removed", "env-user"]),
    ],
)
def test_between_two_refs_the_plans_come_from_the_second(project, gate, kinds):
    project.commit(CODE).git("checkout", "-qb", "topic")
    project.git("rm", "-q", "src/app.py")
    project.commit({PLAN: "- [ ] Modify `src/app.py` as $USER"}).git("checkout", "-q", "main")
    assert [kind for kind, _ in project.kinds(gate, "--from-ref", "main", "--to-ref", "topic", ".")] == kinds


@pytest.mark.parametrize(("setting", "severity"), [("warn", "medium"), ("high", "high"), ("review", "review")])
def test_naming_a_rules_usual_strength_leaves_its_escalation(project, setting, severity):
    project.commit(CODE | {PLAN: "- [ ] Modify `src/app.py`", ".plan-gates.yaml": f"rules:\n  path_removed: {setting}"})
    project.git("rm", "-q", "src/app.py")
    assert severities(project, "check-plan-moves") == [("path_removed", severity)]
    assert "Severity: warn; medium in check-plan-moves" in project.run("plan-gates", "explain", "path_removed").out


def test_each_file_is_counted_once(project):
    said = project.commit(CODE | {PLAN: "- [x] Modify `src/app.py`"}).run("plan-gates", "check").err
    assert said.startswith("1 file checked, 0 skipped")
    assert f"Checked only part of {PLAN}: finished" in project.run("plan-gates", "check", "-v").err


def test_each_plan_is_parsed_once(project, monkeypatch):
    parses, parse = Counter(), markdown.prepare
    monkeypatch.setattr(markdown, "prepare", lambda text: parses.update([text]) or parse(text))
    project.commit(
        CODE | {f"specs/001-tax/{name}.md": f"- [ ] {name}: see `src/gone.py`" for name in ("plan", "tasks")}
    )
    assert len(api.check(project.root).findings) == 2
    assert list(parses.values()) == [1, 1]

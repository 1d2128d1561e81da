"""Each command knows a plan wherever the settings put it."""

import json

import pytest

from closing import build, close
from support import PLAN

CODE = {"src/app.py": "def total_price(): ...\n"}
SHIELD_HOMES = [("docs/shield", {}), ("design", {".shield.json": '{"output_dir": "design"}'})]
ALL_HOMES = [*SHIELD_HOMES, ("rfcs", {".plan-gates.yaml": "plans:\n  include: ['rfcs/**/*.md']\n"})]


def row_of(project, name):
    return json.loads(project.run("plan-gates", "status", "--format", "json", name).out)["plans"][0]


@pytest.mark.parametrize(("home", "settings"), ALL_HOMES)
def test_writing_other_plans_is_not_a_plans_work(project, home, settings):
    steps = f"Create `{home}/tax/plan.md`.\n\nCreate `{home}/cart/plan.md`.\n\nCreate `src/tax.py`.\n"
    project.commit(CODE | settings | {PLAN: steps})
    project.commit({f"{home}/tax/plan.md": "# Tax\n", f"{home}/cart/plan.md": "# Cart\n"})
    assert row_of(project, PLAN)["state"] == "open"


@pytest.mark.parametrize(("home", "settings"), ALL_HOMES)
def test_archiving_a_plan_updates_its_path_in_an_open_plan(project, home, settings):
    other = f"{home}/tax/plan.md"
    build(project).commit(settings | {other: f"# Tax\n\n- [ ] Read `{PLAN}`.\n"})
    close(project, "--yes", "--archive", PLAN)
    assert "docs/plans/archive/" in project.read(other)


@pytest.mark.parametrize(("home", "settings"), SHIELD_HOMES)
def test_naming_a_shield_features_folder_names_its_plan(project, home, settings):
    project.commit(CODE | settings | {f"{home}/tax/plan.md": "# Tax\n\n- [ ] Create `src/tax.py`.\n"})
    assert close(project, "--diff", f"{home}/tax").out == close(project, "--diff", f"{home}/tax/plan.md").out


def test_broken_settings_above_a_file_that_a_plan_only_names_do_not_stop_the_run(project):
    project.commit(CODE | {"samples/.shield.json": "{", PLAN: "- [x] Start.\n- [ ] Create `samples/notes.md`.\n"})
    assert project.run("check-plan-paths", PLAN).status == 0

"""Which files are read, from where, and what the engine does with the findings."""

import sys

import pytest

from plan_gates import api

GATE = "check-plan-structure"
CHANGE = "openspec/changes/cache-orders"
PROPOSAL, TASKS, DELTA = (f"{CHANGE}/{name}.md" for name in ("proposal", "tasks", "specs/orders/spec"))
MAIN = "openspec/specs/orders/spec.md"
FAULTS = [("delta_target_missing", "Look up orders"), ("task_id_duplicate", "1.1")]
QUESTION = {"specs/001-pier/spec.md": "[NEEDS CLARIFICATION: when?]\n"}
FEATURE_TASKS = {"specs/001-pier/tasks.md": "- [ ] T001 Sail\n"}


@pytest.fixture
def broken(project):
    return project.copy("broken").commit()


def test_the_clean_example(shop):
    assert shop.run(GATE) == (0, "", "")


@pytest.mark.parametrize("names", [(), (PROPOSAL,), (PROPOSAL, TASKS, DELTA, MAIN), ("openspec",)])
def test_the_whole_change_is_checked_once(broken, names):
    assert broken.kinds(GATE, *names) == FAULTS


def test_it_runs_with_the_other_gates(broken):
    assert broken.kinds("plan-gates check", PROPOSAL, MAIN) == FAULTS


def test_a_change_below_the_root_and_one_outside_it(broken, tmp_path):
    (broken.root / "café").mkdir()
    broken.git("mv", "openspec", "café")
    assert broken.kinds(GATE, "proposal.md", cwd=f"café/{CHANGE}") == FAULTS
    (broken.root / "café").rename(tmp_path / "away")
    assert broken.kinds(GATE, f"../away/{PROPOSAL}") == FAULTS


def test_an_untracked_sibling_counts_only_for_a_draft(project):
    [spec] = QUESTION
    project.stage(QUESTION).write(FEATURE_TASKS)
    assert project.kinds(GATE, spec) == []
    project.replace(spec, "when", "where")
    assert project.kinds(GATE, spec) == [("clarification_open", "[NEEDS CLARIFICATION: where?]")]


def test_an_unstaged_fix_counts_only_if_its_file_is_named(broken):
    broken.replace(MAIN, "Look up an order", "Look up orders")
    assert broken.kinds(GATE, PROPOSAL) == FAULTS
    assert broken.kinds(GATE, PROPOSAL, MAIN) == FAULTS[1:]


def test_plans_that_git_ignores_have_siblings_too(project):
    project.stage({".gitignore": "specs/\n"}).write(QUESTION | FEATURE_TASKS)
    assert [kind for kind, _ in project.kinds(GATE, *FEATURE_TASKS)] == ["clarification_open"]


def test_a_text_that_is_not_saved(shop):
    delta = f"{CHANGE}/specs/stock/spec.md"
    report = api.check(shop.root, [delta], texts={delta: "# Stock\n"}, gates=[GATE])
    assert [(each.file, each.kind) for each in report.findings] == [(delta, "delta_malformed")]


@pytest.mark.parametrize("name", [DELTA, MAIN])
def test_an_unreadable_sibling_is_reported_and_the_rest_is_checked(broken, name):
    assert sorted(broken.stage({name: b"caf\xe9"}).kinds(GATE, PROPOSAL)) == [FAULTS[1], ("unreadable", name)]


def test_a_named_file_that_is_absent(shop):
    assert shop.kinds(GATE, f"{CHANGE}/design.md") == [("unreadable", f"{CHANGE}/design.md")]


def test_a_link_is_not_followed_out_of_the_repository_or_in_a_circle(shop, tmp_path):
    (tmp_path / "other.md").write_text("- [ ] 1.1 A\n- [ ] 1.1 B\n")
    (shop.root / TASKS).unlink()
    (shop.root / TASKS).symlink_to(tmp_path / "other.md")
    (shop.root / CHANGE / "specs/again").symlink_to(".")
    assert shop.write({PROPOSAL: "A draft.\n"}).kinds(GATE, PROPOSAL) == [("unreadable", TASKS)]


@pytest.mark.parametrize("name", ["openspec/changes/archive/old/tasks.md", ".planning/milestones/v1/01-01-PLAN.md"])
def test_archives_are_skipped_aloud(project, name):
    result = project.stage({name: "- [ ] 1.1 A\n- [ ] 1.1 B\n"}).run(GATE, name)
    assert result.status == 0
    assert "archived" in result.err


def test_windows_files(broken):
    broken.stage({name: "\ufeff" + broken.read(name).replace("\n", "\r\n") for name in (TASKS, DELTA, MAIN)})
    assert broken.kinds(GATE, PROPOSAL) == FAULTS


def test_an_ignore_comment_in_a_sibling(broken):
    comment = "<!-- plan-gates: ignore delta_target_missing -- another branch renames it -->\n"
    assert broken.replace(DELTA, "### Req", f"{comment}### Req").stage().kinds(GATE, PROPOSAL) == FAULTS[1:]


def test_the_baseline_outlives_moved_lines_and_covers_no_new_fault(broken):
    broken.run("plan-gates", "baseline")
    broken.stage({TASKS: f"# Tasks\n\n{broken.read(TASKS)}"})
    assert broken.kinds(GATE) == []
    assert broken.stage({TASKS: f"{broken.read(TASKS)}- [ ] 1.1 A third\n"}).kinds(GATE) == FAULTS[1:]


PHASE_PLAN = ".planning/phases/01-pier/01-01-PLAN.md"


@pytest.mark.parametrize(
    ("name", "libraries"),
    [("docs/plans/order-cache.md", set()), (DELTA, set()), (PHASE_PLAN, {"ruamel"})],
)
def test_what_a_clean_run_loads(shop, name, libraries):
    shop.commit({PHASE_PLAN: '---\nwave: 1\ndepends_on: []\ntruths:\n  - path: "a: b"\n---\n'})
    code = f"import sys; from plan_gates.cli.structure import main; assert main([{name!r}]) == 0; print(*sys.modules)"
    result = shop.spawn(sys.executable, "-c", code)
    assert result.status == 0, result.err
    loaded = {part for module in result.out.split() for part in module.split(".")}
    assert loaded & {"pygit2", "jsonschema", "ruamel", "rapidfuzz"} == libraries

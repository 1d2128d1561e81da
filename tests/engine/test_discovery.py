import os

import pytest

from support import Project
from systems import needs_posix

PLANS = [
    ".agents/plans/a.md",
    ".claude/plans/deep/a.MD",
    ".cursor/plans/a.md",
    "notes/a.plan.md",
    "docs/plans/a.md",
    "docs/plan.md",
    "docs/superpowers/plans/a.md",
    "datarim/plans/a.md",
    "specs/1-a/plan.md",
    "specs/1-a/tasks.md",
    "app/.kiro/specs/a/design.md",
    "openspec/changes/a/proposal.md",
    ".planning/phases/1/01-PLAN.md",
    "app/PLAN.md",
    "ExecPlan-a.md",
    "docs/shield/a/plan.md",
    ".claude/plan/a.md",
    ".gemini/plans/a.md",
    ".agent/plans/a.md",
    "docs/exec-plans/active/a.md",
    ".planning/quick/PLAN-2.md",
    ".planning/a/task_plan.md",
    ".gsd/milestones/M1/slices/S01/S01-PLAN.md",
    "conductor/tracks/cart/plan.md",
    "_bmad-output/implementation-artifacts/1-1-cart.md",
    "thoughts/shared/plans/a.md",
    "_bmad-output/implementation-artifacts/2-1-retro-theme.md",
    ".planning/phases/1/01-02-outline-PLAN.md",
    "kitty-specs/a/plan.md",
    "kitty-specs/a/tasks.md",
    "kitty-specs/a/tasks/WP01-parser.md",
    ".taskmaster/docs/prd.md",
]
COMPANIONS = [
    "docs/superpowers/specs/a.md",
    "docs/plans/run.log",
    "specs/1-a/research.md",
    ".planning/STATE.md",
    "docs/shield/a/research.md",
    ".planning/phases/1/01-PLAN-OUTLINE.md",
    ".planning/phases/1/01-PLAN-REVIEW.md",
    ".planning/phases/1/01-PLAN-CHECK.md",
    ".planning/phases/1/01-PLAN.pre-bounce.md",
    "_bmad-output/implementation-artifacts/epic-2-retro-2026-01-05.md",
    "kitty-specs/a/tasks/README.md",
    ".taskmaster/docs/notes.txt",
]
OTHERS = ["README.md", "plan.md", "mydocs/plans/a.md", "specs/unit/cart_spec.rb", "MYPLAN.md"]
TEXT = "Modify `src/gone.py` as $USER."


def files_with(project, kind, *args):
    return sorted(each["file"] for each in project.findings("plan-gates check", *args) if each["kind"] == kind)


@pytest.mark.parametrize("git", [True, False])
def test_plans_go_to_both_gates_and_companions_to_the_leak_gate(tmp_path, git):
    project = Project(tmp_path, git=git).write(dict.fromkeys(PLANS + COMPANIONS + OTHERS, TEXT))
    project.write({"docs/plans/a.png": b"\x89PNG\0", "node_modules/a/PLAN.md": TEXT, ".gitignore": "node_modules\n"})
    assert (
        files_with(project, "path_missing") == files_with(project, "path_missing", *PLANS, *COMPANIONS) == sorted(PLANS)
    )
    assert files_with(project, "env-user") == sorted(PLANS + COMPANIONS)
    assert files_with(project, "unreadable") == []


def test_a_named_file_is_checked_wherever_it_lies_and_a_folder_is_searched(project):
    project.write(dict.fromkeys(PLANS + OTHERS, TEXT) | {".gitignore": ".claude/\n"})
    assert files_with(project, "path_missing", "./README.md", "app", ".claude") == sorted(
        ["./README.md", "app/PLAN.md", "app/.kiro/specs/a/design.md", ".claude/plans/deep/a.MD", ".claude/plan/a.md"]
    )


def test_include_and_exclude(project):
    project.write(
        {"rfcs/a.md": TEXT, "rfcs/old/b.md": TEXT, ".plan-gates.yaml": "plans:\n  include: [rfcs/]\n  exclude: [old]\n"}
    )
    assert files_with(project, "path_missing") == ["rfcs/a.md"]
    assert "1 file checked, 1 skipped" in project.run("plan-gates", "check").err
    assert project.run("check-plan-paths", "rfcs/old/b.md").status == 0


def test_it_says_when_nothing_was_checked(project):
    result = project.run("check-plan-paths")
    assert result.status == 0
    assert "Nothing was checked" in result.err


@pytest.mark.parametrize(
    ("globs", "found"),
    [
        ("[rfcs/, '!rfcs/b*']", ["rfcs/[id].md", "rfcs/a.md"]),
        ("['rfcs/[ab].md']", ["rfcs/a.md", "rfcs/b.md"]),
        ("['rfcs/[!a].md']", ["rfcs/b.md"]),
        ("['rfcs/[id].md']", ["rfcs/[id].md"]),
    ],
)
def test_negation_and_sets_in_a_glob(project, globs, found):
    project.write(dict.fromkeys(["rfcs/a.md", "rfcs/b.md", "rfcs/[id].md"], TEXT))
    assert files_with(project.write({".plan-gates.yaml": f"plans:\n  include: {globs}\n"}), "env-user") == found


@needs_posix("a mode that forbids listing a folder")
@pytest.mark.parametrize("git", [True, False])
def test_a_folder_that_cannot_be_listed_is_not_passed_over(tmp_path, git):
    project = Project(tmp_path, git=git).write({"docs/plans/a.md": TEXT, "PLAN.md": ""})
    if git:
        project.commit()
    as_a_user = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search", "--inh-caps", "-all"] * (
        os.geteuid() == 0
    )
    (project.root / "docs/plans").chmod(0)
    result = project.spawn(*as_a_user, "plan-gates", "check")
    (project.root / "docs/plans").chmod(0o755)
    assert result.status == 1
    assert "unreadable" in result.out

"""Where runs are kept, and which files a review may replace."""

import hashlib
import json
import os

import pytest

from plan_gates.core.errors import ChangedMeanwhile
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import new_run, write
from support import FEATURE, PLAN, last_review

SHARED = ("index.html", "manifest.json", "manifest.js")


def folder_of(project, plan):
    out = project.run("plan-gates", "review", plan).out
    return out.rpartition("Review: docs/shield/")[2].partition("/reviews/")[0]


@pytest.mark.parametrize(
    "folders",
    [
        {"billing/migration.md": "migration", "auth/migration.md": "auth-migration"},
        {"काम.md": "काम", "कम.md": "कम"},
        {"a/specs/plan.md": "specs", "b/specs/plan.md": "b-specs"},
        {"c++.md": "c", "c#.md": f"c-{hashlib.sha256(b'c#.md').hexdigest()[:6]}"},
    ],
    ids=lambda folders: ascii(next(iter(folders))),
)
def test_each_plan_has_its_own_history(project, folders):
    project.write(dict.fromkeys(folders, "# Plan\n"))
    for plan in (*folders, *reversed(folders)):
        assert folder_of(project, plan) == folders[plan]
    index = project.read("docs/shield/index.html")
    assert [index.count(f"<code>{plan}</code>") for plan in folders] == [1, 1]


def test_a_plan_keeps_its_folder_when_a_plainer_name_comes_free(project):
    project.write({"a/x.md": "# A", "b/x.md": "# B"})
    assert [folder_of(project, plan) for plan in ("a/x.md", "b/x.md")] == ["x", "b-x"]
    (project.root / "docs/shield/x").rename(project.root / "docs/shield/renamed")
    assert [folder_of(project, plan) for plan in ("b/x.md", "a/x.md")] == ["b-x", "renamed"]


def test_a_plan_does_not_take_a_features_folder(shop):
    plan = "docs/plans/order-export-20260310.md"
    assert folder_of(shop.write({plan: "# Other"}), plan) == "plans-order-export-20260310"
    assert not (shop.root / FEATURE / "reviews").exists()


def test_plans_outside_the_repository_are_told_apart_without_their_paths(project):
    plans = ("../private-a/idea.md", "../private-b/idea.md")
    project.write(dict.fromkeys(plans, "# Idea"))
    first, second, again = (folder_of(project, plan) for plan in (*plans, plans[1]))
    assert first == "idea"
    assert second.startswith("idea-")
    assert again == second
    assert not any("private" in f"{path} {path.read_text()}" for path in project.root.glob("docs/**/*.*"))


def test_pages_that_another_branch_left_are_not_overwritten(shop):
    shop.write({".gitignore": "outputs/"}).commit().run("plan-gates", "review")
    first = last_review(shop)
    shop.git("clean", "-fd")
    assert (shop.run("plan-gates", "review").status, last_review(shop)) == (0, f"{first}_2")


def test_a_run_replaces_no_file_and_leaves_nothing_if_it_fails(project):
    workspace = Workspace(project.write({PLAN: "# A"}).root)
    with pytest.raises(ChangedMeanwhile), new_run(workspace, "docs/shield/work", "2026-01-05") as run:
        write(workspace, f"{run.pages}/summary.html", "ours", was=None)
        project.write({f"{run.folder}/summary.md": "theirs"})
        write(workspace, f"{run.folder}/summary.md", "ours", was=None)
    assert os.listdir(project.root / "docs") == ["plans"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("index.html", "<title>Plans</title><h1>Our site</h1>"),
        ("outputs/index.html", b"\xff our results"),
        ("manifest.json", '{"name": "our app"}'),
        ("manifest.json", '{"schema_version": "2.1", "features": ["dark mode"]}'),
        ("manifest.json", ""),
        ("manifest.js", "export default {};"),
    ],
)
def test_somebody_elses_file_is_untouched(project, name, text):
    project.write({PLAN: "# A", ".shield.json": '{"output_dir": "docs"}', f"docs/{name}": text})
    before = (project.root / "docs" / name).read_bytes()
    result = project.run("plan-gates", "review", PLAN)
    assert (result.status, (project.root / "docs" / name).read_bytes()) == (0, before)
    assert [line.partition(",")[0] for line in result.err.splitlines()] == [f"docs/{name} was left alone"]
    assert all("work/" in project.read(f"docs/{other}") for other in SHARED if other != name)


def test_shields_own_files_are_replaced_and_its_runs_are_listed(shop):
    manifest = {"schema_version": 2, "features": [{"name": "gone", "artifacts": {}}]}
    theirs = ("<title>Shield Dashboard</title>", json.dumps(manifest), "window.SHIELD_MANIFEST = {};")
    shop.write({f"docs/shield/{name}": text for name, text in zip(SHARED, theirs, strict=True)})
    shop.write({f"{FEATURE}/reviews/{kind}/2026-01-05/summary.md": "# Review" for kind in ("plan", "prd")})
    assert shop.run("plan-gates", "review").err == ""
    assert all("order-export" in shop.read(f"docs/shield/{name}") for name in SHARED)
    assert all(
        f"reviews/{kind}/2026-01-05/summary.md" in shop.read("docs/shield/index.html") for kind in ("plan", "prd")
    )

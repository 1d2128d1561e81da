import json

import pytest

from support import PLAN, Project

BASELINE = ".plan-gates-baseline.json"
OLD = "- [ ] See /home/samantha/a.md\n- [ ] cd $HOME\n- [ ] Modify `src/gone.py`\n"


@pytest.fixture
def adopted(project):
    assert project.commit({PLAN: OLD}).run("plan-gates", "baseline").status == 0
    return project


def test_it_passes_every_gate_and_holds_no_name(project):
    assert project.copy("broken").commit().run("plan-gates", "baseline").status == 0
    for gate in ("safety", "paths", "json", "trd", "lld"):
        assert project.findings(f"check-plan-{gate}", "docs") == []
        assert project.findings(f"check-plan-{gate}", "--no-baseline", "docs") != []
    assert "sam" not in project.read(BASELINE)


def test_it_survives_shifted_lines_ticks_line_ends_and_another_folder(adopted):
    adopted.write({PLAN: ("# Title\n\n" + OLD.replace("[ ]", "[x]", 2)).replace("\n", "\r\n")})
    assert adopted.findings("plan-gates check", "plans/work.md", cwd="docs") == []


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({PLAN: OLD + "- [ ] cd $HOME\n"}, 1),
        ({PLAN: OLD.replace("cd $HOME", "rm $HOME")}, 1),
        ({PLAN: OLD.replace("gone", "lost")}, 1),
        ({"docs/plans/copy.md": OLD}, 3),
    ],
)
def test_it_hides_no_new_finding(adopted, files, count):
    assert len(adopted.write(files).findings("plan-gates check")) == count


def test_a_file_that_was_on_one_disk_only_stays_accepted_in_a_clone(project):
    project.commit({PLAN: "Run `docs/seed.sh`.\n\n- `docs/data.csv`"}).write({"docs/seed.sh": "", "docs/data.csv": ""})
    project.run("plan-gates", "baseline")
    project.git("clean", "-fq", "docs")
    assert project.findings("plan-gates check") == []


def test_pruning_drops_what_is_mended_and_accepts_nothing(adopted):
    adopted.write({PLAN: OLD.replace("$HOME", "$USER")})
    assert "1 dropped, 2 kept" in adopted.run("plan-gates", "baseline", "--prune").out
    assert adopted.kinds("plan-gates check") == [("env-user", "$USER")]


def test_an_unreadable_file_is_never_accepted_nor_pruned(adopted):
    before = adopted.write({PLAN: b"\xff"}).read(BASELINE)
    assert adopted.run("plan-gates", "baseline", "--prune").status == 1
    assert adopted.read(BASELINE) == before
    assert adopted.run("plan-gates", "baseline").status == adopted.run("plan-gates", "check").status == 1


def test_a_version_1_file_keeps_working(project):
    files = {
        PLAN: {
            "env-home": ["514f966331eb2f48"],
            "path_missing": ["3931ae7faee3cc0a"],
            "home-abs-path": ["5f505c57e8f43949"],
        }
    }
    assert (
        project.write({PLAN: OLD, BASELINE: json.dumps({"version": 1, "files": files})}).findings("plan-gates check")
        == []
    )


@pytest.mark.parametrize(
    ("text", "said"), [("<<<<<<<", "not valid JSON"), ("[]", "not a baseline"), ('{"version": 2}', "Upgrade")]
)
def test_a_bad_baseline_stops_the_run(project, text, said):
    result = project.write({PLAN: "", BASELINE: text}).run("plan-gates", "check")
    assert result.status == 2
    assert said in result.err


def shallow_clone(project):
    clone = Project(project.root.parent / "clone", git=False)
    clone.git("clone", "-q", "--depth=1", project.root.as_uri(), ".")
    return clone


def without_sketches(project):
    """As earlier releases wrote it."""
    stored = json.loads(project.read(BASELINE))
    return project.write({BASELINE: json.dumps({"version": 1, "files": stored["files"]})})


def moved(project, name):
    (project.root / name).parent.mkdir(exist_ok=True)
    project.git("mv", PLAN, name)
    return project


def test_it_follows_a_renamed_plan_in_every_later_commit_and_clone(adopted):
    assert moved(adopted.commit(), "docs/plans/renamed.md").findings("plan-gates check", "--staged") == []
    assert adopted.commit().commit({"src/a.py": ""}).findings("plan-gates check") == []
    assert shallow_clone(adopted).findings("plan-gates check") == []
    assert "0 dropped, 3 kept" in adopted.run("plan-gates", "baseline", "--prune").out
    assert list(json.loads(adopted.read(BASELINE))["files"]) == ["docs/plans/renamed.md"]


def test_it_follows_a_move_that_git_has_not_been_told_of(adopted):
    (adopted.commit().root / PLAN).rename(adopted.root / "docs/plans/renamed.md")
    assert adopted.findings("check-plan-safety") == []


def test_one_from_an_earlier_release_follows_a_rename_through_history(adopted):
    moved(without_sketches(adopted).commit(), "docs/plans/renamed.md").commit().commit()
    assert adopted.findings("plan-gates check") == []


def test_one_from_an_earlier_release_follows_a_plan_into_an_archive_without_history(adopted):
    moved(without_sketches(adopted).commit(), "docs/plans/done/work.md").commit()
    assert shallow_clone(adopted).findings("plan-gates check") == []


OTHER = "# Refunds\n\nPay the customer back.\n\nTell the bank.\n\n- [ ] cd $HOME\n"


@pytest.mark.parametrize("name", ["docs/plans/refunds.md", "docs/plans/later/work.md"])
def test_a_deleted_plans_entry_excuses_no_other_plan(adopted, name):
    adopted.commit().git("rm", "-q", PLAN)
    assert adopted.stage({name: OTHER}).kinds("plan-gates check") == [("env-home", "$HOME")]
    assert adopted.commit().kinds("plan-gates check") == [("env-home", "$HOME")]
    assert shallow_clone(adopted).kinds("plan-gates check") == [("env-home", "$HOME")]


@pytest.mark.parametrize(("name", "text"), [(PLAN, OTHER), ("docs/plans/copy.md", OLD)])
def test_a_moved_plans_entry_excuses_no_new_plan(adopted, name, text):
    moved(adopted.commit(), "docs/plans/done/work.md").commit().stage({name: text})
    assert ("env-home", "$HOME") in adopted.kinds("plan-gates check", "--staged")
    assert {each["file"] for each in adopted.findings("plan-gates check")} == {name}


def test_a_copy_in_the_archive_is_no_move(adopted):
    adopted.commit({"docs/plans/done/work.md": OLD})
    assert len(adopted.findings("check-plan-safety", "docs/plans/done")) == 2


def test_it_follows_an_archived_openspec_change_for_good(project):
    project.commit({"app/openspec/changes/cart/design.md": "cd $HOME"}).run("plan-gates", "baseline")
    (project.commit().root / "app/openspec/changes/archive").mkdir()
    project.git("mv", "app/openspec/changes/cart", "app/openspec/changes/archive/2026-01-05-cart")
    assert project.commit().findings("plan-gates check") == []
    assert len(project.findings("plan-gates check", "--no-baseline")) == 1


def test_writing_it_in_a_sparse_checkout_keeps_the_plans_that_are_left_out(adopted):
    before = adopted.commit({"src/a.py": ""}).read(BASELINE)
    adopted.git("sparse-checkout", "set", "src")
    assert (adopted.run("plan-gates", "baseline").status, adopted.read(BASELINE)) == (0, before)


def test_a_baseline_that_git_ignores_accepts_nothing_until_it_is_added(project):
    project.commit({".gitignore": "*.json\n", PLAN: "See /Users/sam/notes.txt.\n"})
    for command in ("baseline", "check"):
        result = project.run("plan-gates", command)
        assert result.status == 1
        assert "`git add --force .plan-gates-baseline.json`" in result.err
    project.git("add", "--force", ".plan-gates-baseline.json")
    assert [project.run("plan-gates", command).status for command in ("baseline", "check")] == [0, 0]

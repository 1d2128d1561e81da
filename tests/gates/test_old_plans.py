"""Old plans stay quiet, and a deletion that the moves gate lets through never fails the next check of all files."""

import pytest

from support import PLAN

PATHS, MOVES = "check-plan-paths", "check-plan-moves"
CODE = {f"src/{name}.py": f"{name} = 1\n" for name in ("app", "cache", "metrics", "keep")}
OVERTAKEN = "Modify `src/a.py`, `src/b.py` and `src/c.py`."
OLD_PLAN = "docs/plans/2020-03-02-cache.md"
BUILT = "- Create: `src/cache.py`\n- Create: `src/metrics.py`\n- Modify: `src/app.py`\n"


def test_a_built_plan_is_skipped_until_it_is_edited(project):
    project.commit(CODE | {PLAN: BUILT}).git("rm", "-q", "src/app.py")
    assert project.run(MOVES).status == 0
    result = project.commit().run(PATHS)
    assert (result.status, "built, and not changed by this commit" in result.out + result.err) == (0, True)
    assert project.kinds(PATHS, "--include-finished") == [("path_doubtful", "src/app.py")]
    assert project.stage({PLAN: f"# Cache\n\n{BUILT}"}).kinds(PATHS) == [("path_missing", "src/app.py")]


def test_a_merge_leaves_a_built_plan_alone(project):
    project.commit(CODE).git("switch", "-qc", "topic")
    project.commit({PLAN: BUILT}).git("rm", "-q", "src/app.py")
    project.commit().git("switch", "-q", "main")
    project.commit({"notes.txt": "z"}).git("merge", "-q", "--no-commit", "topic")
    assert project.kinds(PATHS) == []


@pytest.mark.parametrize("text", ["It is like [the cache](../../src/gone.py).", f"Modify `src/app.py`. {OVERTAKEN}"])
def test_an_old_plan_only_warns_until_it_is_edited_and_its_baseline_lasts(project, text):
    assert {each["severity"] for each in project.commit(CODE | {OLD_PLAN: text}).findings(PATHS)} == {"warn"}
    assert project.stage({OLD_PLAN: f"# Cache\n\n{text}"}).run(PATHS).status == 1
    project.stage({OLD_PLAN: text}).run("plan-gates", "baseline")
    assert project.stage({OLD_PLAN: f"# Cache\n\n{text}"}).kinds(PATHS) == []


@pytest.mark.parametrize("name", [PLAN, "docs/plans/2020-03-02-cache.md"])
def test_a_new_plan_of_invented_files_that_slipped_past_the_hook_fails_a_check_of_all_files(project, monkeypatch, name):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-03-02T12:00:00")
    assert project.commit(CODE | {name: f"Modify `src/app.py`. {OVERTAKEN}"}).run(PATHS).status == 1


def test_a_template_is_no_plan(project):
    step = "Modify `src/your_module.py`\n"
    project.commit(CODE | {"docs/plans/PLAN_TEMPLATE.md": step, "docs/plans/email-template.md": step})
    assert [each["file"] for each in project.findings(PATHS)] == ["docs/plans/email-template.md"]


PHASE = ".planning/phases/01-cache/01-01"


@pytest.mark.parametrize(
    ("files", "deleted", "is_refused"),
    [
        ({PLAN: "- [x] Spike\n- [ ] Release\n\nThe design is in [the app](../../src/app.py)."}, "src/app.py", False),
        ({PLAN: "Follow the existing `src/app.py`."}, "src/app.py", False),
        ({PLAN: "- [x] Spike\n- [ ] Release\n\n## Next\n\nModify `src/app.py`."}, "src/app.py", True),
        ({PLAN: "Run `src/app.py`."}, "src/app.py", True),
        ({OLD_PLAN: "Modify `src/app.py` and `src/keep.py`.\n\n" + OVERTAKEN}, "src/app.py", False),
        ({PLAN: f"{BUILT}- Create `src/tax.py` and `src/fx.py`."}, "src/app.py", False),
        ({PLAN: f"Status: In progress\n\n{BUILT}"}, "src/app.py", True),
        ({PLAN: "Split `src/app.py` in two. Modify `src/app.py` first."}, "src/app.py", False),
        ({PLAN: "It is a little like `src/app.py`.", ".plan-gates.yaml": "paths: {strict: true}"}, "src/app.py", True),
        ({PLAN: BUILT}, "src/cache.py", False),
        ({PLAN: f"{BUILT}- Modify: `src/gone.py`"}, "src/cache.py", True),
        ({PLAN: "Modify `src/new.py`.", "docs/plans/work-design.md": "Create `src/new.py`."}, "*-design.md", True),
        ({f"{PHASE}-PLAN.md": "Modify `src/gone.py`.", f"{PHASE}-SUMMARY.md": "Done."}, "*SUMMARY.md", True),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--cached",)])
def test_the_two_gates_agree(project, files, deleted, is_refused, flags):
    assert project.commit(CODE | files).run(PATHS).status == 0
    project.git("rm", "-q", *flags, deleted)
    assert project.run(MOVES).status == is_refused
    project.git("commit", "-qm", "Delete")
    project.git("clean", "-qfd")
    assert project.run(PATHS).status == is_refused


@pytest.mark.parametrize("fault", ["Modify `src/gone.py`.", "```\nsrc/\n└── gone.py  # MODIFY\n```\n"])
def test_a_fault_that_was_there_before_blocks_no_deletion(project, fault):
    project.commit(CODE | {PLAN: f"{fault}\nIt resembles `src/app.py`."}).git("rm", "-q", "src/app.py")
    assert [each["severity"] for each in project.findings(MOVES)] == ["warn"]

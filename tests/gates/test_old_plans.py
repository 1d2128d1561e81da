"""Old plans stay quiet, and a deletion that the moves gate lets through never fails the next check of all files."""

import pytest

from plan_gates import api
from support import PLAN

PATHS, MOVES = "check-plan-paths", "check-plan-moves"
CODE = {f"src/{name}.py": f"{name} = 1\n" for name in ("app", "cache", "metrics", "keep")}
BUILT = "- Create: `src/cache.py`\n- Create: `src/metrics.py`\n- Modify: `src/app.py`\n"


def test_a_built_plan_is_skipped_and_an_edit_answers_only_for_its_new_paths(project):
    project.commit(CODE | {PLAN: BUILT}).git("rm", "-q", "src/app.py")
    assert project.run(MOVES).status == 0
    result = project.commit().run(PATHS)
    assert result.status == 0
    assert "built, and not changed by this commit" in result.out + result.err
    assert project.kinds(PATHS, "--include-finished") == [("path_doubtful", "src/app.py")]
    assert project.stage({PLAN: f"# Cache\n\n{BUILT}"}).kinds(PATHS) == []
    more = "- Create: `src/tax.py`\n- Create: `src/fx.py`\n- Modify: `src/never.py`\n"
    assert project.stage({PLAN: BUILT + more}).kinds(PATHS) == [("path_missing", "src/never.py")]


@pytest.mark.parametrize("verb", ["Create", "Add", "Scaffold"])
def test_any_verb_that_creates_makes_a_plan_built(project, verb):
    project.commit(CODE | {PLAN: f"- {verb} `src/cache.py`\n- {verb} `src/metrics.py`\n"})
    assert "built, and not changed" in project.run(PATHS).err


def test_an_edit_does_not_excuse_a_path_that_open_work_needs(project):
    project.commit(CODE | {PLAN: "- [ ] Modify `src/gone.py`."}).stage({PLAN: "- [ ] Modify `src/gone.py` soon."})
    assert project.kinds(PATHS) == [("path_missing", "src/gone.py")]


def test_a_tick_in_a_built_plan_is_held_to_its_word(project):
    text = f"{BUILT}\n- [ ] Create `src/tax.py`\n- [ ] Create `src/keep.py`\n"
    project.commit(CODE | {PLAN: text}).stage({PLAN: text.replace("[ ]", "[x]", 1)})
    assert project.kinds(PATHS) == [("path_not_delivered", "src/tax.py")]


def test_a_range_answers_only_for_the_paths_that_it_adds(project):
    project.commit(CODE | {PLAN: f"{BUILT}- Modify: `src/gone.py`\n"}).git("switch", "-qc", "topic")
    project.commit({PLAN: f"{project.read(PLAN)}- Modify: `src/never.py`\n"}).commit({"notes.txt": "z"})
    assert project.kinds(PATHS, "--from-ref", "main") == [("path_missing", "src/never.py")]


@pytest.mark.parametrize("catch_up", [("rebase", "-q"), ("merge", "-q", "--no-edit")])
def test_a_push_is_not_blamed_for_a_plan_that_the_remote_has(project, catch_up):
    project.commit(CODE).git("switch", "-qc", "topic")
    pushed = project.commit({"notes.txt": "z"}).git("rev-parse", "HEAD")
    project.git("switch", "-q", "main")
    project.commit({PLAN: f"{BUILT}- Modify: `src/gone.py`\n"}).git("switch", "-q", "topic")
    project.git(*catch_up, "main")
    assert [each.token for each in api.check(project.root, from_ref=pushed, remote="origin").blocking] == [
        "src/gone.py"
    ]
    project.git("remote", "add", "origin", "../remote")
    project.git("update-ref", "refs/remotes/origin/main", "main")
    assert api.check(project.root, from_ref=pushed, remote="origin").findings == []


def test_a_merge_leaves_a_built_plan_alone(project):
    project.commit(CODE).git("switch", "-qc", "topic")
    project.commit({PLAN: BUILT}).git("rm", "-q", "src/app.py")
    project.commit().git("switch", "-q", "main")
    project.commit({"notes.txt": "z"}).git("merge", "-q", "--no-commit", "topic")
    assert project.kinds(PATHS) == []


def test_a_merge_that_changes_a_plan_on_both_sides_answers_for_neither(project):
    head = "# Cache\n\nIt is slow.\n\nIt is big.\n\n"
    project.commit(CODE | {PLAN: head + BUILT}).git("switch", "-qc", "topic")
    project.commit({PLAN: f"{head}{BUILT}- Modify: `src/gone.py`\n"}).git("switch", "-q", "main")
    project.commit({PLAN: head.replace("Cache", "The cache") + BUILT}).git("merge", "-q", "--no-commit", "topic")
    assert project.kinds(PATHS) == []


def test_a_merge_follows_a_plan_that_this_side_has_renamed(project):
    text = "# Cache\n\nIt is slow, and it is big.\n\nSo we make it quick and small.\n\n" + BUILT
    project.commit(CODE | {PLAN: text}).git("switch", "-qc", "topic")
    project.commit({PLAN: f"{text}- Modify: `src/gone.py`\n"}).git("switch", "-q", "main")
    project.git("mv", PLAN, "docs/plans/cache.md")
    project.commit().git("merge", "-q", "--no-commit", "topic")
    assert project.kinds(PATHS) == []


def test_the_hook_of_a_clean_merge_is_not_blamed_for_what_main_brings(project):
    project.commit(CODE).git("branch", "topic")
    project.commit({PLAN: f"{BUILT}- Modify: `src/gone.py`\n"}).git("switch", "-q", "topic")
    project.commit({"notes.txt": "z"}).write({".git/hooks/pre-merge-commit": "#!/bin/sh\nplan-gates check --staged\n"})
    (project.root / ".git/hooks/pre-merge-commit").chmod(0o755)
    merged = project.spawn("git", "merge", "--no-edit", "main")
    assert merged.status == 0
    assert "0 blocking findings" in merged.err


def test_a_merge_brings_no_new_line_for_the_claims_gate(project):
    project.commit(CODE | {"Makefile": "test:\n\ttrue\n"}).git("switch", "-qc", "topic")
    project.stage({PLAN: "- [ ] Run `make tests`.\n"})
    assert project.kinds("check-plan-claims") != []
    project.commit().git("switch", "-q", "main")
    project.commit({"notes.txt": "z"}).git("merge", "-q", "--no-commit", "topic")
    assert project.kinds("check-plan-claims") == []


@pytest.mark.parametrize("old", [BUILT, "Status: Done\n\n- Modify: `src/app.py`\n- Modify: `src/keep.py`\n"])
@pytest.mark.parametrize("step", ["- Modify: `src/gone.py`", "- [ ] Modify `src/gone.py`.", "See `src/gone.py`."])
def test_a_new_plan_in_the_file_of_an_old_one_answers_for_its_paths(project, old, step):
    project.commit(CODE | {"PLAN.md": f"# Plan\n\n{old}- Modify: `src/gone.py`\n"})
    project.stage({"PLAN.md": f"# Plan\n\n- Create: `src/refunds.py`\n\n{step}\n"})
    assert project.kinds(PATHS) == [("path_missing", "src/gone.py")]


def test_reformatting_a_built_plan_wakes_none_of_its_paths(project):
    text = f"{BUILT}- Modify: `src/gone.py`\n"
    assert project.commit(CODE | {PLAN: text}).stage({PLAN: text.replace("- ", "* ")}).kinds(PATHS) == []


def test_a_link_blocks_only_in_the_commit_that_adds_it(project):
    text = "It is like [the cache](../../src/gone.py)."
    assert project.commit(CODE).stage({PLAN: text}).kinds(PATHS) == [("path_missing", "../../src/gone.py")]
    assert project.commit().kinds(PATHS) == [("path_doubtful", "../../src/gone.py")]
    assert project.stage({PLAN: f"# Cache\n\n{text}"}).kinds(PATHS) == [("path_doubtful", "../../src/gone.py")]


@pytest.mark.parametrize("name", [PLAN, "docs/plans/2020-03-02-cache.md"])
def test_a_plan_of_invented_files_that_slipped_past_the_hook_fails_a_check_of_all_files(project, name):
    text = "Modify `src/app.py`, `src/a.py`, `src/b.py` and `src/c.py`."
    assert project.commit(CODE | {name: text}).run(PATHS).status == 1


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
        ({PLAN: "- Modify: `src/app.py` ✅\n- Modify: `src/keep.py`"}, "src/app.py", False),
        (
            {PLAN: "Modify `src/app.py`, `src/tax/rates.py`, `src/fx/rates.py` and `src/vat/rates.py`."},
            "src/app.py",
            False,
        ),
        ({PLAN: "Run `src/app.py`."}, "src/app.py", True),
        ({PLAN: f"{BUILT}- Create `src/tax.py` and `src/fx.py`."}, "src/app.py", True),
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


def test_a_plan_that_comes_with_its_work_blocks_no_deletion(project):
    project.commit({"src/app.py": "old = 1\n"}).git("rm", "-q", "src/app.py")
    assert project.stage({PLAN: BUILT, "src/cache.py": "a\n", "src/metrics.py": "b\n"}).run(MOVES).status == 0

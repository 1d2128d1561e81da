"""A laptop, a push and CI all judge the commit."""

import pytest

from support import PLAN, Project

GATE = "check-plan-paths"
FEATURE_PLAN, TASKS = "specs/1-cart/plan.md", "specs/1-cart/tasks.md"
MISSING = [("path_missing", "src/gone.py")]


@pytest.fixture
def code(project):
    return project.commit({"src/app.py": "app = 1\n", "src/keep.py": "keep = 1\n"})


@pytest.mark.parametrize("tasks", ["- [ ] Create `src/gone.py`", "- [x] All done"])
@pytest.mark.parametrize("staged", [{}, {TASKS: "- [ ] Think"}], ids=["untracked", "edited"])
def test_only_what_is_staged_of_a_sibling_speaks_for_a_staged_plan(code, tasks, staged):
    code.stage({FEATURE_PLAN: "Modify `src/gone.py`."} | staged).write({TASKS: tasks})
    assert code.kinds(GATE, FEATURE_PLAN) == MISSING
    assert code.stage().kinds(GATE, FEATURE_PLAN) == []


def test_an_unstaged_notice_deprecates_nothing(code):
    code.stage({PLAN: "Modify `src/app.py`."}).write({"src/app.py": "# DEPRECATED\n"})
    assert code.kinds(GATE, PLAN) == []
    assert code.stage().kinds(GATE, PLAN) == [("path_deprecated", "src/app.py")]


@pytest.mark.parametrize("others", [0, 10])
def test_the_users_own_ignore_file_counts_for_any_number_of_plans(code, tmp_path, monkeypatch, others):
    (tmp_path / "ignore").write_text("*.local.py\n")
    (tmp_path / "config").write_text(f"[core]\nexcludesFile={tmp_path / 'ignore'}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    code.write({PLAN: "Modify `src/a.local.py` and `src/gone.py`."} | {f"docs/plans/{n}.md": "" for n in range(others)})
    assert code.kinds(GATE) == MISSING


def test_a_plan_that_a_sparse_checkout_leaves_out_still_guards_its_files(code):
    code.commit({PLAN: "- [ ] Modify `src/app.py`."}).git("sparse-checkout", "set", "src")
    code.git("rm", "-q", "src/app.py")
    assert code.kinds("check-plan-moves") == [("path_removed", "src/app.py")]


def test_a_blobless_clone_does_not_guess_what_an_unfetched_gitignore_says(code, tmp_path):
    code.commit({"lib/.gitignore": "gen/\n", PLAN: "Modify `lib/gen/z.py` and `src/gone.py`."})
    code.git("config", "uploadpack.allowFilter", "true")
    code.git("clone", "-q", "--filter=blob:none", "--sparse", code.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone", git=False)
    clone.git("sparse-checkout", "set", "docs")
    assert clone.kinds("plan-gates check") == MISSING


@pytest.mark.parametrize(
    "refs", [{"FROM_REF": "main", "TO_REF": "topic"}, {"LOCAL_BRANCH": "topic"}], ids=["an update", "the first push"]
)
def test_a_push_is_judged_by_the_pushed_commit(code, monkeypatch, refs):
    code.git("switch", "-qc", "topic")
    code.commit({PLAN: "Modify `src/gone.py` as $USER."}).stage({"src/gone.py": "", PLAN: "Fixed, but not committed."})
    for name, value in (refs | {"REMOTE_NAME": "origin"}).items():
        monkeypatch.setenv(f"PRE_COMMIT_{name}", value)
    assert code.kinds("plan-gates check", PLAN) == [*MISSING, ("env-user", "$USER")]


def test_two_empty_files_are_no_rename(code):
    plan = "- [ ] Modify `svc/old/`."
    code.commit({"svc/old/__init__.py": "", "svc/old/main.py": "main = 1\n", PLAN: plan}).git("rm", "-qr", "svc/old")
    assert code.stage({"tests/unit/__init__.py": ""}).run("check-plan-moves", "--fix").status == 1
    assert code.read(PLAN) == plan


def test_every_path_of_a_long_plan_is_told_its_rename(code):
    """The first few are looked up one by one, and the rest together."""
    steps = "".join(f"- Modify `src/never{n}.py` and `./old/part{n}.py`.\n" for n in range(6))
    code.commit({f"old/part{n}.py": f"part = {n}\n" for n in range(6)} | {PLAN: steps}).git("mv", "old", "new")
    code.commit({"old/kept.py": ""}).run("check-plan-paths", "--fix", PLAN)
    assert code.read(PLAN) == steps.replace("old/", "new/")


def test_many_plans_are_each_compared_with_their_earlier_text(code):
    """The first few come from the git program, and the rest from pygit2."""
    plans = {f"docs/plans/p{n:02}.md": f"- [x] Create `src/a{n}.py`\n- [ ] Create `src/b{n}.py`\n" for n in range(14)}
    code.commit(plans).stage({name: text.replace("[ ]", "[x]") for name, text in plans.items()})
    assert code.kinds("check-plan-paths") == [("path_not_delivered", f"src/b{n}.py") for n in range(14)]

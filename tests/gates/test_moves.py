import pytest

from support import FEATURE, PLAN

GATE = "check-plan-moves"
REMOVED = "path_removed"


@pytest.fixture
def planned(project):
    return project.commit(
        {
            "src/app.py": "app = 1\n",
            "src/util/text.py": "text = 1\n",
            "src/keep.py": "keep = 1\n",
            PLAN: "Modify `src/app.py`, `util/text.py`, `src/util/` and `src/`. Read `src/never.py`.\n",
            "docs/plans/done.md": "- [x] Modify `src/app.py`.\n",
            "docs/plans/tidy.md": "Delete `src/app.py`.\n",
            "docs/plans/half.md": "- [x] Modify `src/app.py`.\n- [ ] Release.\n",
        }
    )


def test_a_commit_that_moves_nothing_passes(planned):
    assert planned.run(GATE) == (0, "", "")


def test_a_deletion_blocks_only_open_plans_that_rely_on_it(planned):
    planned.git("rm", "-q", "src/app.py")
    assert [(each["file"], each["token"], each["severity"]) for each in planned.findings(GATE)] == [
        (PLAN, "src/app.py", "medium")
    ]


def test_fix_follows_renamed_files_and_folders(planned):
    planned.git("mv", "src/app.py", "src/main.py")
    planned.git("mv", "src/util", "src/helpers")
    assert planned.kinds(GATE) == [(REMOVED, "src/app.py"), (REMOVED, "util/text.py"), (REMOVED, "src/util/")]
    assert planned.run(GATE, "--fix").status == 1
    assert planned.read(PLAN).startswith("Modify `src/main.py`, `helpers/text.py`, `src/helpers/` and `src/`.")
    assert planned.run(GATE).status == 0


def test_between_two_refs(planned, monkeypatch):
    planned.git("switch", "-qc", "topic")
    planned.git("mv", "src/app.py", "src/main.py")
    planned.commit()
    assert planned.kinds(GATE, "--from-ref", "main") == [(REMOVED, "src/app.py")]
    planned.git("switch", "-q", "main")
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "topic")
    assert planned.kinds(GATE) == [(REMOVED, "src/app.py")]
    assert planned.run(GATE, "--from-ref", "nowhere").status == 2


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("- [ ] Add a retry to `src/app.py`.\n- [ ] Create `src/new.py`.", ["medium"]),
        ("- [ ] Validate\n  ```sh\n  python src/app.py\n  ```", ["medium"]),
        ("Today `src/app.py` holds everything.", ["warn"]),
        ("- [ ] Modify `src/app.py`.\n- [ ] Create `src/keep.py`.", ["medium"]),
        ("- [ ] Modify `src/app.py`.\n- [ ] Create `src/keep.py` and `src/more.py`.", []),
        ("- [ ] Split `src/app.py` into modules.\n- [ ] Modify `src/app.py`.", []),
        ("- [ ] Create `src/app.py`.", []),
    ],
)
def test_it_blocks_only_where_work_that_is_still_to_be_done_needs_the_file(project, text, severities):
    project.commit({"src/app.py": "app = 1\n", "src/keep.py": "", "src/more.py": "", PLAN: text}).git(
        "rm", "-q", "src/app.py"
    )
    assert [each["severity"] for each in project.findings(GATE)] == severities


def test_a_first_commit_moves_nothing(project):
    assert project.stage({PLAN: "Modify `src/app.py`."}).run(GATE).status == 0


@pytest.mark.parametrize(
    "also", [[], ["docs/plans", "openspec", f"{FEATURE}/plan.md"]], ids=["with plans", "with no other"]
)
def test_deleting_a_design_that_plan_json_links_to_blocks(shop, also):
    shop.git("rm", "-qr", f"{FEATURE}/lld-exporter.md", *also)
    assert ("design_file_missing", "lld-exporter.md") in shop.kinds(GATE)
    assert shop.run(GATE).status == 1

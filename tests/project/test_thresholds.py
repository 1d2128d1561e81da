"""A plan on each side of each threshold by which it is called built or stale."""

import time

import pytest

from plan_gates import api
from support import PLAN

OLD = [f"src/old{number}.py" for number in range(11)]
NEW = [f"src/new{number}.py" for number in range(11)]
NAMES = ["net_price", "gross_price", "tax_rate", "tax_zone"]
TICKED = "- [x] Implement the rates\n"
CODING = "- [ ] Implement the zones\n"
WRAPPING_UP = "- [ ] Run the tests\n"
MONTH = 30 * 24 * 60 * 60


def steps(verb, paths):
    return "\n" + "".join(f"{verb} `{path}`.\n\n" for path in paths)


def naming(names):
    return "".join(f"Define `{name}`.\n\n" for name in names)


def written(paths):
    return dict.fromkeys(paths, "value = 2\n")


def defining(names):
    return {OLD[0]: "".join(f"{name} = 1\n" for name in names)}


def state(project):
    [plan] = api.status(project.root)["plans"]
    return plan["state"]


@pytest.fixture
def code(project):
    return project.commit(dict.fromkeys([*OLD, "docs/index.md"], "value = 1\n"))


@pytest.fixture
def a_month_passes(code, monkeypatch):
    def commit_other_work():
        for role in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{role}_DATE", f"{int(time.time()) + MONTH} +0000")
        code.commit({"other.txt": "Other work\n"})

    return commit_other_work


@pytest.mark.parametrize(
    ("ticked", "left", "expected"), [(1, 1, "under_way"), (2, 1, "built"), (10, 10, "built"), (10, 11, "under_way")]
)
def test_half_the_boxes_must_be_ticked_and_two_or_more(code, ticked, left, expected):
    assert state(code.commit({PLAN: TICKED * ticked + WRAPPING_UP * left})) == expected


@pytest.mark.parametrize(("unmade", "expected"), [(1, "built"), (2, "under_way")])
def test_two_unmade_files_outweigh_the_ticks(code, unmade, expected):
    assert state(code.commit({PLAN: TICKED * 2 + WRAPPING_UP + steps("Create", NEW[:unmade])})) == expected


@pytest.mark.parametrize(("late", "expected"), [(1, "under_way"), (2, "built")])
def test_two_files_must_come_after_the_last_tick(code, late, expected):
    code.commit({PLAN: TICKED + CODING + steps("Create", NEW[:3])} | written(NEW[late:3]))
    assert state(code.commit(written(NEW[:late]))) == expected


@pytest.mark.parametrize(("ticked", "left", "expected"), [(4, 1, "built"), (15, 4, "under_way")])
def test_an_idle_plan_must_have_four_fifths_ticked(code, a_month_passes, ticked, left, expected):
    code.commit({PLAN: TICKED * ticked + CODING * left})
    a_month_passes()
    assert state(code) == expected


@pytest.mark.parametrize(("verb", "paths"), [("Create", NEW), ("Modify", OLD)])
@pytest.mark.parametrize(
    ("done", "planned", "expected"), [(1, 1, "under_way"), (2, 2, "built"), (2, 3, "built"), (7, 11, "under_way")]
)
def test_two_thirds_of_the_files_must_be_written_and_two_or_more(code, verb, paths, done, planned, expected):
    code.commit({PLAN: steps(verb, paths[:planned])})
    assert state(code.commit(written(paths[:done]))) == expected


@pytest.mark.parametrize(("verb", "path", "expected"), [("Create", NEW[0], "built"), ("Modify", OLD[0], "under_way")])
def test_one_file_is_enough_for_an_idle_plan_if_it_is_new(code, a_month_passes, verb, path, expected):
    code.commit({PLAN: steps(verb, [path])}).commit(written([path]))
    a_month_passes()
    assert state(code) == expected


@pytest.mark.parametrize(("new", "expected"), [(1, "under_way"), (2, "built")])
def test_with_two_new_files_the_edits_do_not_count(code, new, expected):
    code.commit({PLAN: steps("Create", NEW[:new]) + steps("Modify", OLD[:3])})
    assert state(code.commit(written(NEW[:new]))) == expected


def test_with_one_new_file_the_edits_count(code):
    code.commit({PLAN: steps("Create", NEW[:1]) + steps("Modify", OLD[:3])})
    assert state(code.commit(written([NEW[0], *OLD[:3]]))) == "built"


@pytest.mark.parametrize(
    ("paths", "expected"), [([OLD[0]], "built"), (["docs/index.md"], "under_way"), (["docs/index.md", OLD[0]], "built")]
)
def test_one_file_that_came_with_the_plan_is_enough_if_it_is_code(code, paths, expected):
    assert state(code.commit({PLAN: steps("Modify", paths)} | written(paths))) == expected


@pytest.mark.parametrize(("changed", "expected"), [(1, "open"), (2, "built")])
def test_two_files_must_come_with_a_plan_that_names_none_to_write(code, changed, expected):
    assert state(code.commit({PLAN: steps("See", OLD[:changed])} | written(OLD[:changed]))) == expected


@pytest.mark.parametrize(("arrived", "expected"), [(2, "under_way"), (3, "built")])
def test_three_new_names_must_arrive(code, arrived, expected):
    code.commit({PLAN: steps("Modify", OLD[:1]) + naming(NAMES[:3])})
    assert state(code.commit(defining(NAMES[:arrived]))) == expected


@pytest.mark.parametrize(("made", "planned", "expected"), [(1, 2, "built"), (5, 11, "under_way")])
def test_new_names_count_only_if_half_the_new_files_were_made(code, made, planned, expected):
    code.commit({PLAN: steps("Create", NEW[:planned]) + steps("Modify", OLD[:1]) + naming(NAMES)})
    assert state(code.commit(written(NEW[:made]) | defining(NAMES))) == expected


@pytest.mark.parametrize(("absent", "expected"), [(1, "built"), (2, "under_way")])
def test_two_absent_names_outweigh_the_edits(code, absent, expected):
    code.commit({PLAN: steps("Modify", OLD[:2]) + naming(NAMES[:absent])})
    assert state(code.commit(written(OLD[:2]))) == expected


@pytest.mark.parametrize(
    ("gone", "needed", "expected"), [(1, 2, "open"), (2, 2, "stale"), (2, 10, "stale"), (2, 11, "open")]
)
def test_a_fifth_of_the_files_must_have_gone_and_two_or_more(code, gone, needed, expected):
    code.commit({PLAN: steps("Modify", OLD[:needed])}).git("rm", "-q", *OLD[:gone])
    assert state(code.commit()) == expected

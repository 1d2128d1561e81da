import json

import pytest

from scripted_reviewer import lines
from support import PLAN, last_review, scripted

FOLDER = "docs/shield/work"


@pytest.fixture
def planned(project):
    """Its personas are the Architect, the Security Engineer and the DX Engineer."""
    return project.commit({PLAN: "# Work\n\nDrop the table.\n"})


def review(project, script):
    return project.run("plan-gates", "review", PLAN, *scripted(script))


def written(project, name):
    folder = last_review(project, FOLDER)
    return project.read(f"{folder.replace('/reviews/', '/outputs/reviews/') if '.html' in name else folder}/{name}")


def test_a_partial_score_says_so_wherever_it_appears(planned):
    result = review(planned, {"Architect": ["crash"]})
    verdict = planned.run("plan-gates", "verdict", f"{last_review(planned, FOLDER)}/grades.json").out
    assert verdict.splitlines() == [
        "composite: 4.00 (A), from 2 of 3 reviewers",
        "p0_count: 1",
        "verdict: Needs Work (composite 4.00, blocked by 1 P0), from 2 of 3 reviewers",
    ]
    assert verdict in result.out
    assert "Only 2 of 3 reviewers graded" in planned.run("plan-gates", "apply").err
    for name in ("summary.md", "summary.html", "enhanced-plan.html"):
        assert "2 of 3 reviewers" in written(planned, name), name
    review(planned, {})
    for page in (planned.read("docs/shield/index.html"), written(planned, "summary.html")):
        assert (page.count("4.00 · Needs Work <b>(2 of 3 reviewers)"), page.count("4.00 · Ready</span>")) == (1, 1)


def test_the_points_that_went_unjudged_are_listed(planned):
    result = review(planned, {"Architect": ["crash"]})
    ids = [f"CA{number}" for number in range(1, 10)]
    assert json.loads(written(planned, "grades.json"))["unjudged"] == ids
    assert f"Not judged (Architect): {', '.join(ids)}\n" in result.out
    for name in ("summary.md", "summary.html", "detailed/architect.md", "detailed/architect.html"):
        assert "CA6 Blast radius" in written(planned, name), name


@pytest.mark.parametrize("flags", [(), scripted({"*": ["crash"]})], ids=["no model", "all failed"])
def test_an_ungraded_run_does_not_read_as_nothing_to_change(planned, flags):
    planned.run("plan-gates", "review", PLAN, *flags)
    for name in ("summary.md", "summary.html", "enhanced-plan.html"):
        assert "Nobody graded the plan, so it may need changes" in written(planned, name), name
        assert "rewrites no passage" not in written(planned, name)
    assert "Nobody graded the plan" in planned.run("plan-gates", "apply").err


def test_a_point_that_does_not_apply_is_left_out_of_the_mean(planned):
    result = review(planned, {"Architect": [{"CA1": {"grade": "B"}, "*": {"grade": "N/A", "gap": "It runs locally."}}]})
    assert result.status == 0
    assert "Architect: B" in result.out
    assert "verdict: Ready (composite 3.67)\n" in result.out
    grades = json.loads(written(planned, "grades.json"))
    assert grades["not_applicable"] == [f"CA{number}" for number in range(2, 10)]
    assert {each["grade"] for each in grades["findings"]} == {"A", "B"}
    assert "| CA2 | Scalability | N/A | It runs locally. |" in written(planned, "summary.md")
    assert written(planned, "summary.html").count("It runs locally.") == 8
    assert "It runs locally." not in written(planned, "enhanced-plan.md")


def test_a_persona_with_no_point_that_applies_gives_no_grade(planned):
    assert (
        "verdict: Ready (composite 3.00), from 2 of 3 reviewers"
        in review(planned, {"Architect": ["N/A"], "*": ["B"]}).out
    )
    result = review(planned, {"*": ["N/A"]})
    assert result.status == 1
    assert "Nobody graded the plan: every point that was judged is N/A." in result.out


def test_a_serious_fault_that_fits_no_point_is_a_p0_outside_the_mean(planned):
    fault = {"title": "Data loss", "evidence": lines("work.md", 3), "suggestion": "Back it up first."}
    result = review(planned, {"Architect": [{"other_faults": [fault] * 3}]})
    assert result.status == 1
    assert "Needs Work (composite 4.00, blocked by 3 P0s)" in result.out
    assert "1. [CA-X1] Data loss: Back it up first." in written(planned, "summary.md")
    assert "Drop the table. <!-- [from: Architect] P0 CA-X1: Back it up first. See " in written(
        planned, "enhanced-plan.md"
    )

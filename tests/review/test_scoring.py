import json

import pytest

from plan_gates.review.personas import personas, select
from plan_gates.review.scoring import priority

P0 = {"id": "x", "severity": " critical ", "grade": "d"}


def grades(findings=(), **by_persona):
    rows = [{"name": name.replace("_", "-"), "grade": grade} for name, grade in by_persona.items()]
    return json.dumps({"personas": rows, "findings": list(findings)})


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            grades([P0], architect="A", security_engineer="A", dx_engineer="B", agile_coach="A", product_manager="B"),
            ["composite: 3.61 (A)", "p0_count: 1", "verdict: Needs Work (composite 3.61, blocked by 1 P0)"],
        ),
        (
            grades([P0, P0], sre="B"),
            ["composite: 3.00 (B)", "p0_count: 2", "verdict: Needs Work (composite 3.00, blocked by 2 P0s)"],
        ),
        (grades(sre="B", agile_coach="C"), ["composite: 2.50 (B)", "p0_count: 0", "verdict: Ready (composite 2.50)"]),
        (
            grades([P0], sre="D", agile_coach="C"),
            ["composite: 1.50 (C)", "p0_count: 1", "verdict: Needs Work (composite 1.50)"],
        ),
        (
            grades([{"id": "DX1", "severity": "Critical", "grade": "n/a"}], sre="A"),
            ["composite: 4.00 (A)", "p0_count: 0", "verdict: Ready (composite 4.00)"],
        ),
        (grades(sre="F"), ["composite: 0.00 (F)", "p0_count: 0", "verdict: Not Ready (composite 0.00)"]),
    ],
)
def test_the_three_lines(project, text, lines):
    expected = (0, "\n".join(lines) + "\n", "")
    assert project.write({"grades.json": f"\ufeff{text}"}).run("plan-gates", "verdict", "grades.json") == expected
    assert project.spawn("plan-gates", "verdict", stdin=text) == expected


@pytest.mark.parametrize(
    "text", ["", "[]", grades(), grades(poet="A"), grades(sre="B+"), grades([{"severity": "High"}], sre="A")]
)
def test_bad_grades(project, text):
    result = project.write({"grades.json": text}).run("plan-gates", "verdict", "grades.json")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_priorities():
    table = {
        severity: [priority(severity, grade) for grade in "ABCDF"] for severity in ("Critical", "Important", "Warning")
    }
    assert table == {
        "Critical": [None, "P2", "P1", "P0", "P0"],
        "Important": [None, "P2", "P1", "P1", "P1"],
        "Warning": [None, "P2", "P2", "P2", "P2"],
    }


@pytest.mark.parametrize(
    ("text", "has_stories", "settings", "slugs"),
    [
        ("", False, {}, "architect security-engineer dx-engineer"),
        ("Cost, cost and costs; the apis of a natural MVP", False, {}, "architect finops-analyst product-manager"),
        ("Helm and\nRBAC; on-call for the SLA", True, {}, "dx-engineer platform-engineer agile-coach sre"),
        (
            "",
            True,
            {"always_include": ["security"], "never_include": ["dx-engineer"]},
            "architect security-engineer agile-coach",
        ),
        ("", True, {"auto_select": False, "always_include": ["sre"]}, "sre"),
    ],
)
def test_selection(text, has_stories, settings, slugs):
    assert [seat.persona.slug for seat in select(text, has_stories, False, settings)] == slugs.split()


def test_points_about_milestones_need_milestones():
    settings = {"auto_select": False, "always_include": ["agile"]}
    assert [len(select("", True, has, settings)[0].persona.points) for has in (True, False)] == [14, 10]
    assert all(8 <= len(personas()[slug].points) <= 12 for slug in ("platform-engineer", "backend-engineer"))

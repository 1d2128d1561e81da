import json

import pytest

from support import PLAN


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("$USER <!-- plan-gates: ignore env-user -- why -->\n\n$USER", [3]),
        ("<!--plan-gates: ignore env-home, env-user — why-->\n$USER $HOME\n$USER", [3]),
        ("<!-- plan-gates: ignore env-user -- a long\nreason -->\n$USER", []),
        ("$USER\n\n<!-- plan-gates: ignore-file env-user -- why -->", []),
        ("<!-- plan-gates: ignore env-home -- why -->\n$USER", [2]),
        ("Write `<!-- plan-gates: ignore-file env-user -- why -->`.\n$USER", [2]),
        ("Write `` a <!-- plan-gates: ignore-file env-user -- why --> ``.\n$USER", [2]),
        ("```md\n<!-- plan-gates: ignore-file env-user -- why -->\n```\n$USER", [4]),
        ("<!-- plan-gates: ignore env_user -- why -->\n```sh\na\necho $USER\n```\n$USER", [6]),
        ("- a\n  <!-- plan-gates: ignore env-user -- why -->\n\n  ```sh\n  $USER\n  ```\n  $USER", [7]),
        ("<!-- plan-gates: ignore env-user -- why -->\n\n$USER", [3]),
    ],
)
def test_what_a_comment_covers(project, text, lines):
    assert [each["line"] for each in project.write({PLAN: text}).findings("check-plan-safety", PLAN)] == lines


@pytest.mark.parametrize("comment", ["ignore env-user", "ignore env-user --", "ignore-file env-user --  "])
def test_without_a_reason_it_silences_nothing_and_says_why(project, comment):
    [finding] = project.write({PLAN: f"<!-- plan-gates: {comment} -->\n$USER"}).findings("check-plan-safety", PLAN)
    assert "line 1 silences nothing without a reason" in finding["message"]


def test_a_silenced_finding_is_counted_and_not_fixed(project):
    text = "/home/sam/shop/a.py <!-- plan-gates: ignore home-abs-path -- quoted from a log -->"
    result = project.stage({PLAN: text, "a.py": ""}).run("plan-gates", "check", "--fix")
    assert (result.status, project.read(PLAN)) == (0, text)
    assert "1 silenced" in result.err


def test_an_unknown_kind_gets_a_warning_with_the_nearest_name(project):
    [warning] = project.write({PLAN: "<!-- plan-gates: ignore path_mising -- why -->"}).findings("plan-gates check")
    assert (warning["kind"], warning["severity"], warning["fix"]) == (
        "ignore_invalid",
        "warn",
        "Did you mean `path_missing`?",
    )


COMMENTS = (
    "<!-- plan-gates: ignore env-user -- the script expands it -->\n$USER $USER\n\n"
    "<!-- plan-gates: ignore-file env-home -- x -->\n$HOME\n\n"
    "<!-- plan-gates: ignore path_missing -- once needed -->\n"
)


def test_the_settings_can_forbid_silencing_a_kind(project):
    project.write({PLAN: COMMENTS, ".plan-gates.yaml": "ignores:\n  forbid: [env-home]\n"})
    [finding] = project.findings("plan-gates check")
    assert finding["kind"] == "env-home"
    assert "`ignores.forbid`" in finding["message"]


def test_ignores_lists_each_comment_and_marks_the_idle_ones(project):
    project.write({PLAN: COMMENTS, ".plan-gates.yaml": "ignores:\n  forbid: [env-home]\n"})
    assert project.run("plan-gates", "ignores").out.splitlines() == [
        f"{PLAN}:1: ignore env-user -- the script expands it [silences 2]",
        f"{PLAN}:4: ignore-file env-home -- x [silences nothing: the settings forbid it]",
        f"{PLAN}:7: ignore path_missing -- once needed [silences nothing: there is no such finding, so it can go]",
    ]
    assert [row["silenced"] for row in json.loads(project.run("plan-gates", "ignores", "--format", "json").out)] == [
        2,
        0,
        0,
    ]


@pytest.mark.parametrize("kind", ["path_missing", "path_undeclared", "path_doubtful"])
@pytest.mark.parametrize(
    "step", ["Modify `src/gone.py`.", "- `src/gone.py`", "Create `src/a.py`.\n\n## Layout\n\n- `src/gone.py`"]
)
def test_a_comment_for_one_strength_of_an_absent_path_covers_all(project, kind, step):
    assert len(project.stage({"src/app.py": "", PLAN: step}).findings("check-plan-paths")) == 1
    assert project.write({PLAN: f"{step} <!-- plan-gates: ignore {kind} -- why -->"}).findings("check-plan-paths") == []

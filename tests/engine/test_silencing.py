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

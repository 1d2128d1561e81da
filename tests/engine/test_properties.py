"""What holds for any text."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plan_gates.core.source import Source
from support import FEATURE, PLAN, Project

PIECES = [
    *"\n\n\n   \t`[]()<>|*_#-:\\\"'{},.;=/@~",
    *(
        "\r\n",
        "\r",
        "é",
        "日本",
        "😀",
        "\x1b",
        "\u2028",
        "\xa0",
        "İ",
        "---\n",
        "- [x] ",
        "- ",
        "> ",
        "## ",
        "\n```sh\n",
        "\n```\n",
    ),
    *(
        "<task>",
        "</task>",
        "<!--",
        "-->",
        "\n|a|b|\n|-|-|\n",
        "├── ",
        "](",
        "<details open>",
        "</details>",
        "{#milestones}",
    ),
    *(
        "Modify ",
        "Create ",
        "cd ",
        "cat ",
        "mv ",
        " (new)",
        " [to-be-created]",
        "## Rollback\n",
        "git restore ",
        "../",
        ":12",
        "::a",
    ),
    *(
        "src/app.py",
        "src/App.py",
        "src/gone.py",
        "src/",
        "`src/gone.py`",
        "/home/sam/shop/src/app.py",
        "$HOME",
        "C:\\Users\\sam",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=40).map("".join)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "M1", "1.6", "lld", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["id", "name", "type", "doc", "stories", "depends_on", "design_refs", "diagram"]), inner
        )
    ),
    max_leaves=10,
)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("shared")).commit({"src/app.py": "app = 1\n"})


@given(TEXTS)
def test_no_text_crashes_a_gate_and_each_position_points_at_its_token(shared, text):
    lines = Source(PLAN, text.removeprefix("\ufeff")).text.split("\n")
    for finding in shared.write({PLAN: text}).findings("plan-gates check", "-v", "--include-finished", PLAN):
        rest = "".join(lines[finding["line"] - 1 :])[finding["column"] - 1 :]  # a path may be broken over lines
        assert finding["kind"] == "unreadable" or re.sub(r"[\s>]", "", rest).startswith(
            re.sub(r"[\s>]", "", finding["token"])
        )


@given(TEXTS)
def test_fixing_twice_equals_fixing_once(shared, text):
    assert shared.write({PLAN: text}).run("plan-gates", "check", "--fix", PLAN).status < 2
    once = shared.read(PLAN)
    shared.run("plan-gates", "check", "--fix", PLAN)
    assert shared.read(PLAN) == once


@given(TEXTS, st.sampled_from(["trd.md", "prd.md", "lld-exporter.md", "plan.json"]), st.integers(0, 3000))
def test_no_insertion_crashes_a_shield_gate_or_unsettles_its_fix(shared, text, file, place):
    name = f"{FEATURE}/{file}"
    clean = shared.copy("clean").read(name)
    assert (
        shared.write({name: clean[:place] + text + clean[place:]}).run("plan-gates", "check", "--fix", name).status < 2
    )
    assert "Fixed" not in shared.run("plan-gates", "check", "--fix", name).err


@given(st.sampled_from(["version", "epics", "milestones", "lld_components"]), JSON_VALUES)
def test_no_shape_of_plan_json_crashes_a_gate(shared, key, value):
    name = f"{FEATURE}/plan.json"
    text = json.dumps(json.loads(shared.copy("clean").read(name)) | {key: value}, indent=1)
    found = shared.write({name: text}).findings("plan-gates check", name, "docs/shield")
    assert all(each["line"] <= text.count("\n") + 1 for each in found if each["file"] == name)

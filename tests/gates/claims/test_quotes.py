import textwrap

import pytest

from support import PLAN

GATE = "check-plan-claims"
RIGHT, WRONG, NEW = "MAX_ITEMS = 20", "MAX_ITEMS = 25", "MAX_ITEMS = 50"


def pair(old="{}", joint="with:", new=NEW):
    return f"```python\n{old}\n```\n\n{joint}\n\n```python\n{new}\n```\n"


STEP = f"In `src/cart.py`, replace:\n\n{pair()}"
DIFF = f"```diff\n context\n-{{}}\n+{NEW}\n```\n"


@pytest.mark.parametrize(
    "text",
    [
        STEP,
        f"In `cart.py` and `src/cli.py`, before:\n\n{pair(joint='**After:**')}",
        f"## Change `src/cart.py`\n\n{DIFF}",
        f"## Task 1\n\nModify `src/cart.py`.\n\n### Step 1\n\nThink.\n\n### Step 2\n\n{DIFF}",
        f"1. In `src/cart.py`:\n\n{textwrap.indent(DIFF, '   ')}",
        textwrap.indent(STEP, "> ", lambda line: True),
        "```diff\n--- a/src/cli.py\n+++ b/src/cli.py\n-FLAGS = [\n--- a/src/cart.py\n+++ b/src/cart.py\n-{}\n```",
        STEP.format("# Current code:\n  {}\n# ... the rest\nx = 1"),
    ],
)
def test_the_old_text_must_be_in_the_file(check, text):
    assert check(text.format(WRONG)) == [WRONG]
    assert check(text.format("MAX_ITEMS=20")) == []


@pytest.mark.parametrize(
    "text",
    [
        f"In `src/cart.py`, replace the limit:\n\n```python\n{WRONG}\n```\n",
        f"In `src/cart.py`:\n\n{pair(WRONG, 'Then run this to see it:')}",
        f"In `src/cart.py`, insert:\n\n{pair(WRONG, 'after:')}",
        f"`src/cart.py` has something like:\n\n{pair(WRONG)}",
        f"In `src/cart.py`:\n\n```md\nText.\n```\n```\nThen look at the limit.\n```\nwith:\n```\n{NEW}\n```",
        f"In `src/absent.py`, replace:\n\n{pair(WRONG)}",
        f"# Plan\n\n## Task 1\n\nModify `src/cart.py`.\n\n## Task 2\n\n{pair(WRONG)}",
        STEP.format(RIGHT).replace(NEW, WRONG) + f"\nNext:\n\n{pair(WRONG)}",
        f"- [ ] Think.\n- [x] {textwrap.indent(STEP.format(WRONG), '  ').lstrip()}",
    ],
)
def test_what_is_no_claim_or_is_excused(check, text):
    assert check(text) == []


def test_one_file_must_hold_every_line(check):
    flags = 'FLAGS = ["--dry-run"]'
    assert check("In `src/cli.py` or `src/cart.py`:\n\n" + pair(f"{RIGHT}\n{flags}")) == [flags]


@pytest.mark.parametrize(("new", "is_done"), [(RIGHT, True), (NEW, False)])
def test_a_step_that_is_done_is_called_so(code, new, is_done):
    [finding] = code.stage({PLAN: f"In `src/cart.py`:\n\n{pair(WRONG, new=new)}"}).findings(GATE)
    assert finding["line"] == 3
    assert WRONG in finding["message"]
    assert ("seems to be done" in finding["message"]) == is_done


def test_the_last_commit_counts(code, check):
    code.replace("src/cart.py", RIGHT, NEW)
    assert check(STEP.format(RIGHT)) == []


def test_a_block_that_the_plan_already_had_is_untouched(code, check):
    old = STEP.format(WRONG)
    assert code.commit({PLAN: old}).findings(GATE) == []
    assert check(f"{old}\n{STEP.format('MIN_ITEMS = 10')}") == ["MIN_ITEMS = 10"]


def test_a_file_that_cannot_be_read_is_named(code):
    result = code.commit({"src/cart.py": b"# caf\xe9"}).stage({PLAN: STEP.format(WRONG)}).run(GATE)
    assert result.status == 0
    assert result.out == ""
    assert "as src/cart.py could not be read" in result.err

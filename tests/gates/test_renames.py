"""`--fix` follows a rename only where the new name is meant."""

import re
from random import Random

import pytest

from plan_gates import api
from plan_gates.engine.fixing import draft_fixes
from support import PLAN

OLD, MIDDLE, NEW = "src/cart.py", "src/basket.py", "src/order.py"


@pytest.fixture
def renamed(project):
    project.commit({OLD: "def total(): ...\n", "src/app.py": "app = 1\n", PLAN: f"Modify `{OLD}` and `src/app.py`.\n"})
    for old, new in ((OLD, MIDDLE), (MIDDLE, NEW)):
        project.git("mv", old, new)
        project.commit()
    return project


def check(project, text):
    return api.check(project.root, [PLAN], texts={PLAN: text})


def fixed(project, text):
    changes = draft_fixes(check(project, text).run, lambda texts: check(project, texts[PLAN]).run).changes
    return changes[0].after.text if changes else text


def suggested(project, text):
    run = check(project, text).run
    return [run.sources[PLAN].edited(each.suggestion).text for each in run.findings if each.suggestion]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Modify `{0}`.\n",
        "Add a retry to `{0}`, and see [it](../../{0}).\n",
        "Fix the rounding in `{0}`.\n\n```sh\nruff check \\\n  {0} && git add {0}\n```\n",
        "---\nfiles_modified:\n  - {0}\n---\n\nModify the existing `{0}`.\n",
        "## Files\n\n- `{0}`: the totals\n\nUpdate `{0}`.\n",
        "| File | Action |\n|---|---|\n| `{0}` | Modify |\n",
    ],
)
def test_a_plain_use_follows_the_rename(renamed, text):
    assert fixed(renamed, text.format(OLD)) == text.format(NEW)


@pytest.mark.parametrize(
    "mention",
    [
        "Run `git checkout v1 -- {}`.",
        "Run `git diff v1 -- {}`.",
        "```sh\ntest ! -f {}\n```",
        "```sh\ncat src/app.py; ls {}\n```",
        "Read `{}` as it was at v1.2.",
        "Check that `{}` is gone.",
        "Update the references to `{}`.",
        "Remove the imports of `{}`.",
        "Change `{}` to `src/app.py`.",
        "Move the totals out of `{}`.",
        "## Before\n\n- `{}`",
    ],
)
def test_a_mention_that_may_mean_the_old_name_is_neither_fixed_nor_offered(renamed, mention):
    text = f"Modify `{OLD}`.\n\n{mention.format(OLD)}\n"
    assert fixed(renamed, text) == text
    assert suggested(renamed, text) == [text.replace(OLD, NEW, 1)]


@pytest.mark.parametrize("other", [f"`{NEW}`", "`order.py`", f"`{MIDDLE}`", f"\n\n```python\nopen('{NEW}')\n```\n"])
def test_nothing_is_rewritten_in_a_plan_that_has_both_names(renamed, other):
    text = f"Modify `{OLD}`.\n\nRead {other}\n"
    assert (fixed(renamed, text), suggested(renamed, text)) == (text, [])
    assert "both names" in check(renamed, text).findings[0].fix


def test_a_rename_that_is_older_than_a_new_plan_is_only_suggested(renamed):
    renamed.git("rm", "-q", PLAN)
    renamed.commit()
    text = f"Modify `{OLD}`.\n"
    assert fixed(renamed, text) == text
    assert suggested(renamed, text) == [f"Modify `{NEW}`.\n"]


def test_a_rename_that_is_older_than_a_committed_mention_is_only_suggested(renamed):
    text = f"Modify `{MIDDLE}`.\n"
    renamed.commit({PLAN: text})
    assert fixed(renamed, text) == text
    assert suggested(renamed, text) == [f"Modify `{NEW}`.\n"]


def test_a_guess_is_not_offered_where_it_makes_both_sides_the_same(renamed):
    assert suggested(renamed, f"Copy the totals from `src/orders.py` to `{NEW}`.\n") == []
    assert len(suggested(renamed, f"Modify `src/orders.py`.\n\nRead `{NEW}`.\n")) == 1


def test_a_staged_rename_is_held_to_the_same_rule(project):
    text = f"- [ ] Modify `{OLD}`.\n- [ ] Run `git checkout v1 -- {OLD}`.\n"
    project.commit({OLD: "def total(): ...\n", PLAN: text}).git("mv", OLD, NEW)
    assert (project.run("check-plan-moves", "--fix").status, project.read(PLAN)) == (1, text)


def test_different_paths_stay_different(renamed):
    random, rewritten = Random(7), 0
    paths = [OLD, f"./{OLD}", MIDDLE, NEW, "src/Order.py", "src/ORDER.py", "src/App.py", "src/app.py", "src/lost.py"]
    forms = ["Modify `{}`.", "- [ ] Edit {} and {}.", "Port it from `{}` to `{}`.", "```sh\ndiff {} {}\n```", "- `{}`"]
    for _ in range(120):
        lines = [random.choice(forms).format(*random.sample(paths, 2)) for _ in range(random.randint(1, 3))]
        text = "\n\n".join(lines) + "\n"
        before, after = (re.findall(r"src/\w+\.py", each) for each in (text, fixed(renamed, text)))
        assert len(set(before)) == len(set(after)) == len(set(zip(before, after, strict=True))), text
        rewritten += before != after
    assert rewritten >= 20

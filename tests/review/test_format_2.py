"""A review folder in format 2, which plan-gates 0.2.0 wrote for a plan with two leaks, still opens."""

import json
import shutil
from pathlib import Path

import pytest

PLAN = "docs/plans/refunds.md"
RUN = "refunds/reviews/plan/2026-12-29"
LEAKS = "The notes are in /Users/sam/notes/refunds.txt, and the key is in `$HOME/keys/shop`."
TEXT = f"# Refund an order\n\n{LEAKS}\n\n- [ ] Edit `src/refunds.py`.\n- [ ] Send the money back.\n"


@pytest.fixture
def stored(project):
    shutil.copytree(Path(__file__).with_name("written_by_0_2_0"), project.root / "docs/shield")
    return project.commit({PLAN: TEXT, "src/refunds.py": "a"})


def test_it_is_listed_and_left_as_it_is(stored):
    result = stored.run("plan-gates", "review", PLAN)
    assert "shield/refunds/reviews" in result.out
    assert result.err == ""
    index = stored.read("docs/shield/index.html")
    assert f'href="{RUN}/summary.md"' in index
    assert "4.00 · Needs Work" in index
    [feature] = json.loads(stored.read("docs/shield/manifest.json"))["features"]
    assert feature["reviews"]["plan"]["count"] == 2
    assert stored.git("status", "--short", f"docs/shield/{RUN}") == ""


def test_its_verdict(stored):
    verdict = stored.run("plan-gates", "verdict", f"docs/shield/{RUN}/grades.json").out.splitlines()[-1]
    assert verdict == "verdict: Needs Work (composite 4.00, blocked by 2 P0s)"


def test_it_applies_and_what_its_masks_hide_comes_back(stored):
    assert "/Users/{user-1}/notes" in stored.read(f"docs/shield/{RUN}/enhanced-plan.md")
    assert stored.run("plan-gates", "apply", "--yes").status == 0
    after = stored.read(PLAN)
    assert f"{LEAKS} <!--" in after
    assert "- [ ] Send the money back, once. <!--" in after
    again = stored.run("plan-gates", "apply", "--yes")
    assert again.status == 0
    assert "no changes" in again.err
    assert stored.read(PLAN) == after

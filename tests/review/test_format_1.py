"""What plan-gates 0.1.0 wrote, and what was written for it, still works."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from support import last_review

PLAN = "docs/plans/order-cache.md"
RUN = "order-cache/reviews/plan/2026-12-25"
# It knows no field that came later, and copies its quotes from the prompt, where lines now have numbers.
REVIEWER = """
import json, sys
lines = sys.stdin.read().splitlines()
schema, line = json.loads(lines[-1]), next(line for line in lines if "# Cache the" in line)
edit = {"quote": line, "replacement": line + " in memory"}
point = {"grade": "C", "evidence_quote": line, "gap": None, "suggestion": "Say where.", "edit": edit}
print(json.dumps({"points": dict.fromkeys(schema["properties"]["points"]["required"], point), "key_finding": "Vague."}))
"""


@pytest.fixture
def stored(shop):
    """The clean example's plan, after a review by 0.1.0 in which the Architect crashed. The pages were not kept."""
    shutil.copytree(Path(__file__).with_name("written_by_0_1_0"), shop.root / "docs/shield", dirs_exist_ok=True)
    return shop.commit()


def test_its_folder_is_listed_and_stays_with_its_plan(stored):
    other = stored.write({"notes/order-cache.md": "# Another"}).run("plan-gates", "review", "notes/order-cache.md")
    assert "shield/notes-order-cache/reviews" in other.out
    assert other.err == ""
    assert "shield/order-cache/reviews" in stored.run("plan-gates", "review", PLAN).out
    index = stored.read("docs/shield/index.html")
    assert f'href="{RUN}/summary.md"' in index
    assert "4.00 · Needs Work <b>(2 of 3 reviewers)" in index
    features = {each["name"]: each for each in json.loads(stored.read("docs/shield/manifest.json"))["features"]}
    assert features["order-cache"]["reviews"]["plan"]["count"] == 2
    assert stored.git("status", "--short", f"docs/shield/{RUN}") == ""


def test_its_folder_applies(stored):
    assert stored.run("plan-gates", "apply", "--yes").status == 0
    assert "until an order changes." in stored.read(PLAN)
    assert stored.read(PLAN) == stored.read(f"docs/shield/{RUN}/enhanced-plan.md")


def test_a_folder_that_two_plans_shared_is_shown_as_two_histories(stored):
    shutil.copytree(stored.root / "docs/shield" / RUN, stored.root / f"docs/shield/{RUN}_2")
    stored.replace(f"docs/shield/{RUN}_2/review.json", PLAN, "b/order-cache.md").write({"b/order-cache.md": "# B"})
    stored.run("plan-gates", "review", "b/order-cache.md")
    pages = last_review(stored, "docs/shield/b-order-cache").replace("/reviews/", "/outputs/reviews/")
    summary = stored.read(f"{pages}/summary.html")
    assert f"/{RUN}_2/summary.md" in summary
    assert f"/{RUN}/summary.md" not in summary


def test_a_reviewer_command_that_was_written_for_it(shop):
    result = shop.run("plan-gates", "review", PLAN, "--reviewer-command", shlex.join([sys.executable, "-c", REVIEWER]))
    assert "verdict: Needs Work (composite 2.00)\n" in result.out
    assert "asking again" not in result.err
    enhanced = shop.read(f"{last_review(shop, 'docs/shield/order-cache')}/enhanced-plan.md")
    assert enhanced.startswith("# Cache the order list in memory\n")

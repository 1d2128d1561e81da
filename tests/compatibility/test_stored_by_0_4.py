"""The settings, baseline and review folder in stored/0.4.0, which that release wrote, open whole."""

import json
import shutil
from pathlib import Path

import pytest

from support import scripted

PLAN = "docs/plans/invoices.md"
FEATURE = "docs/shield/invoices"
RUN = f"{FEATURE}/reviews/plan/2027-01-02"
CODE = dict.fromkeys(["src/fax.py", "src/mail.py"], "def send(): ...\n")


@pytest.fixture
def stored(project):
    shutil.copytree(Path(__file__).parent / "stored/0.4.0", project.root, dirs_exist_ok=True)
    return project.commit(CODE)


def test_the_baseline_accepts_all_that_it_did(stored):
    result = stored.run("plan-gates", "check")
    assert result.status == 0
    assert result.out == ""
    assert "5 in the baseline" in result.err


def test_the_baseline_follows_a_renamed_plan(stored):
    stored.git("mv", "rfcs/receipts.md", "rfcs/mailed-receipts.md")
    assert stored.commit().findings("plan-gates check") == []


def test_the_settings_choose_the_same_findings(stored):
    stored.git("rm", "-q", ".plan-gates-baseline.json")
    found = stored.commit().findings("plan-gates check", "rfcs")
    assert [(each["kind"], each["token"], each["severity"]) for each in found] == [
        ("home-abs-path", "/Users/sam/notes/receipt.txt", "critical"),
        ("path_missing", "src/receipts.py", "high"),
        ("path_deprecated", "src/fax.py", "medium"),
        ("symbol_missing", "receipt_total", "medium"),
    ]


def test_the_review_has_the_same_verdict(stored):
    verdict = stored.run("plan-gates", "verdict", f"{RUN}/grades.json").out.splitlines()[-1]
    assert verdict == "verdict: Needs Work (composite 3.67, blocked by 1 P0)"


def test_the_review_applies_with_its_notes_and_without_its_masks(stored):
    assert stored.run("plan-gates", "apply", "--yes", RUN).status == 0
    after = stored.read(PLAN)
    assert "The layout is in /Users/sam/notes/invoice.txt." in after
    assert "- [ ] Attach the invoice as a PDF." in after
    assert "<!-- [from: Architect] P1 CA2: Say that `send ¦ log` runs once. -->" in after


def test_a_new_review_lists_the_old_one_and_leaves_it_alone(stored):
    stored.run("plan-gates", "review", PLAN, *scripted())
    [feature] = json.loads(stored.read("docs/shield/manifest.json"))["features"]
    assert feature["reviews"]["plan"]["count"] == 2
    assert stored.git("status", "--short", RUN) == ""

"""A review's own files must not publish a plan's leak again."""

import json

import pytest

from scripted_reviewer import edit, lines
from support import FEATURE, PLAN, last_review, scripted
from systems import set_home

LEAKS = [
    "/Users/kimberly/notes/a.txt",
    r"C:\Users\kimberly jones\notes\a.txt",
    "file:///home/kimberly/a.txt",
    "%2Fhome%2Fkimberly%2Fa.txt",
    "~/.claude/projects/-Users-kimberly-shop/a.txt",
    "$HOME/a.txt and ${HOME:-x}/b.txt",
    r"%USERPROFILE%\a.txt",
]


def files_holding(project, *words):
    files = (path for path in (project.root / "docs/shield").rglob("*") if path.is_file())
    ours = (path for path in files if path.parent != project.root / FEATURE)
    return [path.name for path in ours if any(word in f"{path.name} {path.read_text()}" for word in words)]


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_masked_everywhere_and_apply_puts_it_back(project, leak):
    before = f"# Remove {leak}\r\n\r\nRun it, on {leak}\r\n\r\nKeep {{user-1}} as it is.\r\n"
    point = edit("F", f"Run it, on {leak}", f"Try it, on {leak}") | {"evidence": lines("work.md", 1, 3)}
    script = {"*": [{"CA1": point, "PM1": point | {"gap": f"See {leak}"}, "key_finding": f"It names {leak}"}]}
    project.write({PLAN: before, ".shield.json": '{"reviewers": {"always_include": ["pm"]}}'})
    assert project.run("plan-gates", "review", PLAN, *scripted(script)).status == 1
    assert files_holding(project, "kim", "berly", "jones") == []
    assert {each["file"] for each in project.stage().findings("check-plan-safety", "--check")} == {PLAN}
    leaks = project.kinds("check-plan-safety", PLAN)

    assert project.run("plan-gates", "apply", "--yes").status == 0
    after = project.read(PLAN)
    assert all(text in after for text in (f"# Remove {leak}\r\n", f"Try it, on {leak} <!--", "Keep {user-1} as"))
    assert project.kinds("check-plan-safety", PLAN) == leaks
    again = project.run("plan-gates", "apply", "--yes")
    assert again.status == 0
    assert "no changes" in again.err


def test_once_the_leak_is_fixed_nothing_holds_it(project, monkeypatch):
    set_home(monkeypatch, "/Users/kimberly")
    project.commit({"src/a.py": "a"}).write({PLAN: "# Plan\n\nSee /Users/kimberly/.npmrc\n"})
    project.run("plan-gates", "review", PLAN)
    folder = last_review(project, "docs/shield/work")
    assert project.read(f"{folder}/source-plan.md") == "# Plan\n\nSee /Users/{user-1}/.npmrc\n"
    assert json.loads(project.read(f"{folder}/review.json"))["version"] == 2
    project.run("plan-gates", "apply", "--yes")
    assert (project.stage().findings("plan-gates check"), files_holding(project, "kimberly")) == ([], [])


def test_a_name_is_masked_in_companions_in_a_reviewers_answer_and_in_its_crash(shop):
    for name in ("trd.md", "prd.md"):
        shop.write({f"{FEATURE}/{name}": shop.read(f"{FEATURE}/{name}") + "\nSee /home/kimberly/a.txt\n"})
    shop.run("plan-gates", "review", *scripted({"*": [{"key_finding": "Nobody can open /home/kimberly/a.txt"}]}))
    assert "Nobody can open /home/{user}/a.txt" in shop.read(f"{last_review(shop)}/summary.md")
    shop.run("plan-gates", "review", "--reviewer-command", "sh -c 'echo no /home/robin/key >&2; exit 1'")
    assert "no /home/{user}/key" in shop.read(f"{last_review(shop)}/summary.md")
    assert files_holding(shop, "imberly", "robin") == []


def test_an_allowed_account_stays(project):
    text = "# Plan\n\nThe image keeps it in /home/node/app.\n"
    project.write({PLAN: text, ".plan-gates.yaml": "safety:\n  allowed_accounts: [node]\n"})
    project.run("plan-gates", "review", PLAN)
    folder = last_review(project, "docs/shield/work")
    assert project.read(f"{folder}/source-plan.md") == text
    assert json.loads(project.read(f"{folder}/review.json"))["masks"] == {}


@pytest.mark.parametrize(("quote", "replacement"), [("the cache", "/home/robin/tmp"), ("pages", "")])
def test_an_edit_may_not_add_a_leak(project, quote, replacement):
    text = "Remove pages/home/old and the cache."
    script = {"Architect": [{"CA1": edit("F", quote, replacement)}]}
    project.write({PLAN: text}).run("plan-gates", "review", PLAN, *scripted(script))
    project.run("plan-gates", "apply", "--yes")
    note = "<!-- [from: Architect] P0 CA1: Improve CA1. Edit not made, as it would add a machine-local reference"
    assert project.read(PLAN).startswith(f"{text} {note}")
    assert project.kinds("check-plan-safety", PLAN) == []


@pytest.mark.parametrize(
    "leak",
    [
        "`/mnt/c/Users/Tamsin Orlo/notes`",
        r"`C:\Users\tamsin orlo`",
        r"C:\Users\Tamsin Orlo",
        r"C:\Users\Tamsin van Orlo\notes",
        r"C:\Users\Tamsin B. Orlo\notes",
        r"C:\Users\Orlo, Tamsin\notes",
        r"C:\Users\Tamsin O'Orlo\notes",
        r"C:\Users\tamsin.ORLO\notes",
        r"/Users/tamsin\ orlo/notes",
        "/Users/tamsin orlo/notes",
        "file:///C:/Users/Tamsin%20Orlo/notes",
        "~/.claude/projects/C--Users-Tamsin-Orlo-shop/notes",
        r"/home/ORLO\tamsin/notes",
        r"/home/orlo\\tamsin",
        "/home/ORLO/tamsin/notes",
        "/home/tamsin@orlo.example/notes",
        r"/home/tamsin\_orlo/notes",
    ],
)
def test_a_whole_name_is_masked_and_no_mask_reaches_the_plan(project, leak):
    line = f"See {leak} for the rest."
    point = edit("F", "for the rest", "for more") | {"evidence": lines("work.md", 1), "gap": line}
    script = {"Architect": [{"CA1": point, "CA2": {"grade": "F", "suggestion": f"{line} Or $HOME."}}]}
    project.write({PLAN: f"{line}\n"}).run("plan-gates", "review", PLAN, *scripted(script))
    assert files_holding(project, "amsin", "rlo", "ORLO") == []
    assert project.read(f"{last_review(project, 'docs/shield/work')}/source-plan.md").endswith(" for the rest.\n")
    project.run("plan-gates", "apply", "--yes")
    after = project.read(PLAN)
    assert after.startswith(f"See {leak} for more. <!--")
    assert "{" not in after
    assert after.count("amsin") == 1
    assert "P0 CA2: Scalability. See " in after


def test_an_edit_of_part_of_a_path_is_masked_in_the_improved_plan(project):
    script = {"Architect": [{"CA1": edit("F", "kimberly/old", "kimberly/new")}]}
    project.write({PLAN: "See /home/kimberly/old\n"}).run("plan-gates", "review", PLAN, *scripted(script))
    assert files_holding(project, "/home/kimberly") == []
    project.run("plan-gates", "apply", "--yes")
    assert project.read(PLAN).startswith("See /home/kimberly/new <!--")


def test_an_accounts_name_is_masked_only_in_a_path(project):
    point = {"grade": "F", "suggestion": "Use max(1, n) workers, and not /Users/max/n.txt"}
    project.write({PLAN: "See /Users/max/a.txt\n"})
    project.run("plan-gates", "review", PLAN, *scripted({"Architect": [{"CA1": point}]}))
    detailed = project.read(f"{last_review(project, 'docs/shield/work')}/detailed/architect.md")
    assert "Use max(1, n) workers, and not /Users/{user}/n.txt" in detailed
    assert files_holding(project, "{user}(") == []


def test_each_report_says_what_its_masks_stand_for(project):
    point = {"grade": "F", "suggestion": "Keep it in $HOME/bin."}
    project.write({PLAN: "See /Users/max/a.txt\n"})
    project.run("plan-gates", "review", PLAN, *scripted({"Architect": [{"CA1": point}]}))
    assert sorted(files_holding(project, "stands for the environment variable HOME")) == [
        "architect.html",
        "architect.md",
        "enhanced-plan.html",
        "summary.html",
        "summary.md",
    ]
    assert sorted(files_holding(project, "stands for an account")) == [
        "1-work-md.html",
        "enhanced-plan.html",
        "summary.html",
        "summary.md",
    ]
    assert {each["file"] for each in project.stage().findings("check-plan-safety", "--check")} == {PLAN}

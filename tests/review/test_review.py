import json
import re
import subprocess

import pytest

from scripted_reviewer import QUOTE, edit, lines
from support import FEATURE, PLAN, last_review, scripted
from systems import set_home

SOURCE = f"{FEATURE}/plan.md"


def review(project, *args):
    return project.run("plan-gates", "review", *args)


def test_a_ready_plan(shop):
    shop.write(
        {f"{FEATURE}/prd.meta.json": '{"type": "lean", "rubric_version": "1.2"}', "docs/shield/shield.css": "theirs"}
    )
    result = review(shop, *scripted({"*": [{"*": {"grade": "B", "evidence_quote": QUOTE}}]}))
    folder = last_review(shop)
    assert result.status == 0
    assert "verdict: Ready (composite 3.00)" in result.out
    assert result.out.index("DX Engineer: the plan has stories") < result.out.index("verdict")
    assert shop.read(f"{folder}/source-plan.md") == shop.read(SOURCE)
    assert shop.run("plan-gates", "verdict", f"{folder}/grades.json").out in result.out
    summary = shop.read(f"{folder}/summary.md")
    assert "**Composite Score:** B — Ready (composite 3.00)" in summary
    assert "Source PRD: prd.md (type: lean, rubric: 1.2)" in summary
    assert re.findall(r"(?m)^## (.*)", summary) == [
        "Deterministic Gates",
        "Score Summary",
        "Detailed Evaluation",
        "Consolidated Recommendations",
        "Detailed Agent Findings",
    ]
    assert "## Milestones" in shop.read(f"{folder}/detailed/agile-coach.md")
    assert shop.read("docs/shield/shield.css") == "theirs"
    assert shop.stage().findings("plan-gates check") == []


def test_with_no_model_nobody_grades(shop):
    result = review(shop)
    folder = last_review(shop)
    assert (result.status, json.loads(shop.read(f"{folder}/grades.json"))) == (0, {"personas": [], "findings": []})
    page = shop.read(f"{folder}/summary.html".replace("/reviews/", "/outputs/reviews/")).partition("</style>")[2]
    for text in (result.out, shop.read(f"{folder}/summary.md"), page):
        assert "Nobody graded the plan" in text
        assert "Ready" not in text
    assert shop.read(f"{folder}/enhanced-plan.md") == shop.read(SOURCE)


def test_any_markdown_plan_gets_the_gates_safe_fixes_and_notes(project, monkeypatch):
    set_home(monkeypatch, project.root.parent)
    project.copy("broken").replace("docs/plans/order-cache.md", "/Users/sam", "$HOME")
    before = project.stage().read("docs/plans/order-cache.md")
    assert review(project, "docs/plans/order-cache.md").status == 1
    enhanced = project.read(f"{last_review(project, 'docs/shield/order-cache')}/enhanced-plan.md")
    assert "Follow docs/pricing.md. <!-- [from: check-plan-safety] -->\n" in enhanced
    assert "`src/shop/order.py`. <!-- [from: check-plan-paths] path_missing" in enhanced
    assert re.sub(" <!--.*-->", "", enhanced) == before.replace("$HOME/shop/", "")
    assert project.read("docs/plans/order-cache.md") == before


def test_a_blocking_gate_is_a_p0(shop):
    result = review(shop.replace(SOURCE, "check.sh", "gone.sh"), *scripted())
    assert result.status == 1
    assert "Needs Work (composite 4.00, blocked by 1 P0)" in result.out


def test_the_structure_and_claims_gates_count_too(project):
    tasks = "# Tasks\n\n- [ ] T001 Call the existing `total_prices()`.\n"
    spec = "# Spec\n\n- **FR-001**: Carts expire.\n- **FR-001**: Carts merge.\n"
    project.commit({"a.py": "def total_price(): ...", "specs/1-cart/tasks.md": tasks, "specs/1-cart/spec.md": spec})
    result = review(project, "specs/1-cart/tasks.md", *scripted())
    [summary] = (path.read_text() for path in project.root.rglob("summary.md"))
    assert result.status == 1
    assert "blocked by 1 P0" in result.out
    assert "FR-001" in summary
    assert "total_prices" in summary


def test_a_failure_of_gate_0a_ends_the_run(shop):
    result = review(shop.replace(f"{FEATURE}/plan.json", '"ready"', '"open"'), *scripted({"*": ["crash"]}))
    assert (result.status, result.err) == (1, "")
    assert "gate 0a failed (schema_violation)" in shop.read(f"{last_review(shop)}/summary.md")


@pytest.mark.parametrize(
    "first",
    [
        "prose",
        {"*": {"grade": "B+"}},
        {"*": {"grade": "A", "evidence_quote": "Never written."}},
        {"*": {"grade": "A", "evidence": lines("plan.md", 14)}},
    ],
)
def test_a_bad_answer_is_retried_once(shop, first):
    assert review(shop, *scripted({"DX Engineer": [first, "A"]})).status == 0
    result = review(shop, *scripted({"DX Engineer": [first]}))
    assert (result.status, result.err.count("asking again")) == (1, 1)
    assert "DX Engineer: failed" in result.out


@pytest.mark.parametrize(("step", "said"), [("crash", "status 1: out of credit"), ("slow", "timed out after 5 s")])
def test_a_failed_reviewer_is_reported_and_the_others_work_is_kept(shop, step, said):
    result = review(shop, "--timeout", "5", *scripted({"DX Engineer": [step]}))
    folder = last_review(shop)
    assert result.status == 1
    assert said in result.out
    assert "Needs Work" in shop.run("plan-gates", "verdict", f"{folder}/grades.json").out
    assert "(Grade: A)" in shop.read(f"{folder}/detailed/agile-coach.md")


def test_when_every_reviewer_fails_there_is_no_verdict(shop):
    result = review(shop, *scripted({"*": ["crash"]}))
    assert result.status == 1
    assert "every reviewer failed" in result.out


def test_edits_are_applied_by_priority_and_the_rest_stays_byte_for_byte(shop):
    before = "\ufeff" + shop.read(SOURCE).replace("\n", "\r\n") + "\r\n```sh\r\nmake old\r\n```\r\n"
    points = {
        "DX1": edit("F", QUOTE, "Remove the link.\nTell finance."),
        "DX3": edit("C", "download link", "clashes with DX1"),
        "DX4": edit("D", "make old", "make new"),
        "DX5": edit("D", "src/shop", "occurs twice"),
        "DX7": edit("F", "by hand", "a P2 is only a comment") | {"suggestion": "Say --> so <!-- plan-gates: x"},
    }
    review(shop.write({SOURCE: before}), *scripted({"DX Engineer": [points]}))
    enhanced = shop.read(f"{last_review(shop)}/enhanced-plan.md")
    tag = "<!-- [from: DX Engineer]"
    pointer = f"See {last_review(shop)}/detailed/dx-engineer.md."
    p2 = f"Edit not made, as a P2 is left to the author. {pointer}"
    clash = f"Edit not made, as it overlaps an edit that came first. {pointer}"
    twice = f"Edit not made, as its quote occurs more than once. {pointer}"
    assert enhanced == (
        before.replace("by hand.", f"by hand. {tag} P2 DX7: Tools and access. {p2} -->")
        .replace(QUOTE, f"Remove the link.\r\nTell finance. {tag} --> {tag} P1 DX3: Improve DX3. {clash} -->")
        .replace("make old\r\n```", f"make new\r\n```\r\n{tag} -->")
        + f"\r\n{tag} P1 DX5: Improve DX5. {twice} -->\r\n"
    )


def test_cited_lines_settle_which_passage_an_edit_means_and_place_a_note(shop):
    points = {
        "DX1": edit("F", "src/shop", "src/store") | {"evidence": lines("plan.md", 8)},
        "DX2": {"grade": "F", "evidence": lines("plan.md", 9, 10)},
    }
    review(shop, *scripted({"DX Engineer": [points]}))
    assert shop.read(f"{last_review(shop)}/enhanced-plan.md").split("\n")[6:9] == [
        "- [ ] Create `src/shop/export.py`, which turns an order into one row.",
        "- [ ] Read the orders through `src/store/orders.py`. <!-- [from: DX Engineer] -->",
        "- [ ] Run `tools/check.sh`. <!-- [from: DX Engineer] P0 DX2: Improve DX2. "
        f"See {last_review(shop)}/detailed/dx-engineer.md. -->",
    ]


@pytest.mark.parametrize(
    ("quote", "why"),
    [("TRD: order export", "it is for trd.md"), ("Never written.", "its quote is not in the plan")],
)
def test_an_edit_that_is_not_made_keeps_its_text(shop, quote, why):
    review(shop, *scripted({"DX Engineer": [{"DX1": edit("F", quote, "First line.\n```\nLast line.")}]}))
    folder = last_review(shop)
    pages = folder.replace("/reviews/", "/outputs/reviews/")
    assert f"````diff\n-{quote}\n+First line.\n+```\n+Last line.\n````" in shop.read(
        f"{folder}/detailed/dx-engineer.md"
    )
    assert why in shop.read(f"{folder}/enhanced-plan.md")
    for name in (f"{pages}/enhanced-plan.html", f"{pages}/detailed/dx-engineer.html"):
        assert all(text in shop.read(name) for text in (why, quote, "First line.", "Last line.")), name


def test_the_markdown_leads_from_a_p0_to_its_point_and_its_line(shop):
    review(shop, *scripted({"DX Engineer": [{"DX1": {"grade": "F", "evidence": lines("trd.md", 1)}}]}))
    folder = last_review(shop)
    links = "([DX Engineer](detailed/dx-engineer.md#dx1), [trd.md:1](companions/trd.md.txt#L1))"
    assert f"1. [DX1] Clear goal: Improve DX1. {links}" in shop.read(f"{folder}/summary.md")
    detailed = shop.read(f"{folder}/detailed/dx-engineer.md")
    assert "\n### DX1\n" in detailed
    assert "Evidence: “# TRD: order export” (trd.md:1)" in detailed
    assert shop.read(f"{folder}/companions/trd.md.txt") == shop.read(f"{FEATURE}/trd.md")


@pytest.mark.parametrize(
    ("text", "title", "has_stories"),
    [
        ("---\n# stories: none\nowner: x\n---\n# Cache\n", "Cache", False),
        ("```sh\n# User stories\n```\n\nCache\n=====\n", "Cache", False),
        ("User stories\n------------\n", "work.md", True),
    ],
)
def test_only_real_headings_count(project, text, title, has_stories):
    result = review(project.write({PLAN: text}), PLAN)
    summary = project.read(f"{last_review(project, 'docs/shield/work')}/summary.md")
    assert summary.partition("\n")[0] == f"# Plan Review: {title}"
    assert ("has stories" in result.out) == has_stories


def test_html_stays_html(project):
    page = "docs/shield/old/outputs/plan.html"
    project.write({page: "<h1>Old</h1><p>Keep a &amp; b.</p>"})
    review(project, *scripted({"Architect": [{"CA1": edit("F", "Keep a & b.", "Keep <b>")}]}))
    folder = last_review(project, "docs/shield/old")
    assert project.read(f"{folder}/source-plan.md") == "<!-- Converted from plan.html -->\n\n# Old\n\nKeep a & b.\n"
    assert project.run("plan-gates", "apply", "--yes").status == 0
    assert project.read(page) == "<h1>Old</h1><p>Keep &lt;b&gt;<!-- [from: Architect] --></p>"


def test_runs_that_start_at_once_keep_apart_and_are_all_in_the_manifest(shop):
    runs = [subprocess.Popen(["plan-gates", "review"], cwd=shop.root, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    date = last_review(shop).rpartition("/")[2][:10]
    (shop.root / FEATURE / f"reviews/plan/{date}_9").mkdir()
    review(shop)
    manifest = json.loads(shop.read("docs/shield/manifest.json"))
    [feature] = manifest["features"]
    assert [entry["date"] for entry in feature["reviews"]["plan"]["entries"]] == [
        date + each for each in ("", "_2", "_3", "_9", "_10")
    ]
    assert (feature["reviews"]["plan"]["latest"], feature["reviews"]["code"]) == (
        f"{date}_10",
        {"count": 0, "entries": []},
    )
    assert json.loads(shop.read("docs/shield/manifest.js").removeprefix("window.SHIELD_MANIFEST = ")[:-2]) == manifest


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (("--max-prompt-chars", "100", *scripted()), "the plan is too long"),
        (("--model", "m"), "no default"),
        (("--reviewer-command", "no-such-program"), "not a program"),
        (("nothing",), "neither a file nor a feature"),
        (("src/shop/orders.py",), "is no plan"),
    ],
)
def test_refusals_write_nothing(shop, args, said):
    result = review(shop, *args)
    assert result.status == 2
    assert said in result.err
    assert shop.git("status", "--short") == ""


def test_several_features_need_a_name(shop):
    shop.write({"docs/shield/other/plan.md": "# Other"})
    assert "order-export-20260310, other" in shop.spawn("plan-gates", "review").err
    assert review(shop, "order-export").out.startswith(f"Reviewing {SOURCE}")


def test_the_environment_may_name_a_reviewer_but_no_file_can(shop, monkeypatch):
    shop.write(
        {".shield.json": json.dumps({"reviewers": {"command": scripted()[1]}, "reviewer_command": scripted()[1]})}
    )
    assert "Nobody graded" in review(shop).out
    monkeypatch.setenv("PLAN_GATES_REVIEWER_COMMAND", scripted()[1])
    assert "verdict: Ready" in review(shop).out


def test_nothing_is_written_through_a_link_that_leaves_the_repository(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project.write({PLAN: "# A"}).root / "docs/shield").symlink_to(tmp_path / "outside")
    assert review(project, PLAN).status == 2
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_folder_that_cannot_be_written_is_refused_before_any_grading(project):
    result = review(project.write({PLAN: "# A", "docs/shield": "a file"}), PLAN, *scripted())
    assert result.status == 2
    assert "docs/shield is not a folder" in result.err
    assert "grading" not in result.err

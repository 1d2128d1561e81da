"""What the pages hold, and where their links lead. test_browser.py has what needs a layout."""

import re
import shutil
from html import unescape
from urllib.parse import unquote

import pytest

from plan_gates.review.pages.direction import direction
from scripted_reviewer import QUOTE, edit, lines
from support import FEATURE, PLAN, Project, last_review, scripted

MARKUP = "<script>document.title='ran'</script><img src=x.png> ![i](y.png) [l](javascript:void(0)) `<b>`"


def links_of(page):
    """Each as a file and an anchor."""
    urls = (unescape(url).partition("#") for url in re.findall(r'<a [^>]*?href="([^"]+)"', page.read_text()))
    return [((page.parent / unquote(path)).resolve() if path else page, unquote(anchor)) for path, _, anchor in urls]


def dead_links(root):
    return [
        (page.name, file, anchor)
        for page in root.rglob("*.html")
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and file.suffix == ".html" and f'id="{anchor}"' not in file.read_text())
    ]


def pages_of(project, feature):
    return project.root / last_review(project, feature).replace("/reviews/", "/outputs/reviews/")


def improved(project, text, points=None):
    project.write({PLAN: text}).run("plan-gates", "review", PLAN, *scripted({"Architect": [points or {}]}))
    page = (pages_of(project, "docs/shield/work") / "enhanced-plan.html").read_text()
    return page.partition('<article class="card">')[2]


def read_aloud(html):
    """The text of each block, with [-deleted-] and [+added+] words."""
    for tag, mark in {"<del>": "[-", "</del>": "-]", "<ins>": "[+", "</ins>": "+]", "<span": " <span"}.items():
        html = html.replace(tag, mark)
    blocks = re.split(r"</(?:p|li|h\d|div|tr|pre)>|(?=<p )", re.sub("</t[dh]>", " | ", html))
    return [text for block in blocks if (text := " ".join(unescape(re.sub("<[^>]*>", "", block)).split()))]


@pytest.fixture
def reviewed(shop):
    shop.replace(f"{FEATURE}/plan.md", "# Export", f"# {MARKUP}")
    shop.write({f"{FEATURE}/prd.md": shop.read(f"{FEATURE}/prd.md") + "\n/home/sam/a.txt\n"})
    point = edit("F", QUOTE, MARKUP) | {"gap": MARKUP, "suggestion": MARKUP, "evidence": lines("plan.md", 1)}
    points = {"DX1": point, "DX2": point, "DX3": point | {"grade": "N/A"}, "key_finding": MARKUP}
    points["other_faults"] = [{"title": MARKUP, "gap": MARKUP, "evidence": lines("plan.json", 2)}]
    shop.run("plan-gates", "review", *scripted({"*": ["C"]}))
    shop.run("plan-gates", "review", *scripted({"DX Engineer": [points], "Architect": ["crash"]}))
    return shop


def test_text_stays_text_and_no_link_is_dead(reviewed):
    pages = list(reviewed.root.rglob("*.html"))
    assert len(pages) == 20
    assert [page for page in pages if re.search(r'<(script|img|link|iframe)|href="\w+:', page.read_text())] == []
    assert dead_links(reviewed.root) == []


def test_each_page_of_a_run_has_its_own_title(reviewed):
    titles = [
        re.search("<title>(.*)</title>", page.read_text())[1] for page in pages_of(reviewed, FEATURE).rglob("*.html")
    ]
    assert len(set(titles)) == len(titles) == 9
    assert all(title.endswith("Review — order-export-20260310") for title in titles)


@pytest.mark.parametrize("ignored", ["outputs/", "docs/shield/*/outputs/"])
def test_the_index_has_no_dead_link_in_a_clone_without_the_pages(shop, tmp_path, ignored):
    shop.write({".gitignore": ignored}).run("plan-gates", "review")
    shop.commit().git("clone", "-q", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone", git=False)
    assert (clone.root / last_review(clone) / "summary.md", "") in links_of(clone.root / "docs/shield/index.html")
    assert dead_links(clone.root) == []
    clone.run("plan-gates", "review")
    assert dead_links(clone.root) == []


def test_where_git_ignores_the_pages_they_still_lead_to_each_other(shop):
    shop.write({".gitignore": "outputs/"}).run("plan-gates", "review")
    summary = pages_of(shop, FEATURE) / "summary.html"
    index, _ = links_of(summary)[0]
    assert (summary, "") in links_of(index)


def test_every_run_can_be_reached(shop):
    shop.run("plan-gates", "review")
    first = shop.root / last_review(shop)
    earlier = {shutil.copytree(first, first.with_name(f"2020-01-{day}")) / "summary.md" for day in range(10, 22)}
    (first.with_name("2020-02-01")).mkdir()  # a run that was never finished
    shop.run("plan-gates", "review")
    for page in (shop.root / "docs/shield/index.html", pages_of(shop, FEATURE) / "summary.html"):
        assert earlier <= {file for file, _ in links_of(page)}
    assert dead_links(shop.root) == []


def test_the_improved_plan_marks_changed_words_and_sets_notes_apart(project):
    points = {
        "CA1": edit("F", "- Drop it.", "- Copy it.\n- Then **drop** it."),
        "CA2": {"grade": "F", "evidence": lines("work.md", 1)},
    }
    page = improved(project, "# Work\n2. Wait.\n\n- Drop it.\n", points)
    assert re.findall("<ins>(.*?)</ins>", page) == ["Copy", "Then", "drop", " it."]
    assert '<ol start="2"' in page
    assert re.search(r'role="note".*#CA2">Architect · P0 CA2</a>\s*<div class="said" dir="ltr"><p>Improve CA2.<', page)
    assert "edited by Architect" in page
    assert "[from:" not in page


@pytest.mark.parametrize(
    ("text", "quote", "replacement", "expected"),
    [
        ("Drop it at once today.", " at once", "", "Drop it <del>at once</del> today."),
        ("One.\n\nThe <b>end.", "The <b>end.", "", "<del>The &lt;b&gt;end.</del>"),
        ("1. a\n2. b\n3. c", "2. b\n", "", '</li>\n<li class="deleted" dir="ltr"><del>b</del>'),
        ("[See](http://a.test)", "a.test", "b.test", "</a><del> (http://a.test)</del><ins> (http://b.test)</ins>"),
        ("![Map](a.png)", "a.png", "b.png", "</a><del> (Map: a.png)</del><ins> (Map: b.png)</ins>"),
        ("```\na\nb\n```", "b", "  b", "<code>a\n<del>b</del>\n<ins>  b</ins>\n</code>"),
        ("- [ ] Go.", "[ ] Go", "[x] Go", "<del>☐</del><ins>☑</ins>"),
    ],
)
def test_the_improved_plan_marks_what_was_deleted_or_relinked(project, text, quote, replacement, expected):
    assert expected in improved(project, f"{text}\n", {"CA1": edit("F", quote, replacement)})


@pytest.mark.parametrize(
    ("text", "quote", "replacement", "expected"),
    [
        ("One.\n\nTwo.\n\n## Next", "Two.\n\n", "", ["One.", "[-Two.-] TAG", "Next"]),
        ("One.\n\nTwo.", "One.", "", ["[-One.-] TAG", "Two."]),
        ("One.\n\nTwo.", "Two.", "", ["One.", "[-Two.-] TAG"]),
        ("One, two three\n\nFour.", " three", "", ["One, two [-three-] TAG", "Four."]),
        ("- a\n- b\n- c", "- b\n", "", ["a", "[-b-] TAG", "c"]),
        ("- a\n\n## Next\n\n- c", "## Next\n\n", "", ["a", "[-Next-] TAG", "c"]),
        ("- a\n- b\n- c", "- a\n- b\n- c", "- a\n- c", ["a", "[-b-] TAG", "c"]),
        ("One.\n\nTwo.\n\nThree.", "Two.\n\nThree.", "Three.", ["One.", "[-Two.-] TAG", "Three."]),
        ("One.\n\n```\nx\n```\n\nTwo.", "```\nx\n```", "", ["One.", "[-x-]", "TAG", "Two."]),
    ],
)
def test_a_deletions_tag_stands_by_what_was_deleted(project, text, quote, replacement, expected):
    page = improved(project, f"{text}\n", {"CA1": edit("F", quote, replacement)})
    assert read_aloud(page.replace("edited by Architect", "TAG")) == expected


@pytest.mark.parametrize(
    ("quote", "replacement", "expected"),
    [
        (" key", "", ["h | i |", "id[-key-] | text |", "size | int |"]),
        ("size", "", ["h | i |", "id key | text |", "[-size-] | int |"]),
        ("id key|text", "id|key text", ["h | i |", "id[-key-] | [+key+] text |", "size | int |"]),
        ("|id key|text|\n", "", ["h | i |", "[-id key-] | [-text-] edited by Architect |", "size | int |"]),
        ("|size|int|\n", "", ["h | i |", "id key | text |", "[-size-] | [-int-] edited by Architect |"]),
        (
            "|h|i|\n|-|-|\n|id key|text|\n|size|int|",
            "|i|\n|-|\n|text|\n|int|",
            [
                "[-h-] | [-i-] |",
                "[-id key-] | [-text-] |",
                "[-size-] | [-int-] edited by Architect |",
                "[+i+] |",
                "[+text+] |",
                "[+int+] |",
            ],
        ),
    ],
)
def test_deleted_table_text_stays_in_its_column(project, quote, replacement, expected):
    page = improved(project, "|h|i|\n|-|-|\n|id key|text|\n|size|int|\n\nGo.\n", {"CA1": edit("F", quote, replacement)})
    assert read_aloud(page) == [*expected, "edited by Architect", "Go."]


def review_by_two(project, text, architect, dx_engineer):
    script = {"Architect": [{"CA1": edit("F", *architect)}], "DX Engineer": [{"DX1": edit("F", *dx_engineer)}]}
    project.write({PLAN: text}).run("plan-gates", "review", PLAN, *scripted(script))
    page = (pages_of(project, "docs/shield/work") / "enhanced-plan.html").read_text()
    changes, _, plan = page.partition('<article class="card">')
    return re.findall(r"<(?:del|ins)>.*?</(?:del|ins)>", changes), read_aloud(plan.replace("edited by ", "@"))


@pytest.mark.parametrize("shape", ["- {}\n", "1. {}\n", "{}\n\n", "## {}\n", "> - {}\n", "- {}\n\n"])
def test_of_two_like_blocks_the_deleted_one_is_struck_out(project, shape):
    text = "".join(map(shape.format, ["Build", "Deploy to staging", "Deploy to production", "Announce"]))
    deletion = (shape.format("Deploy to staging"), "")
    _, plan = review_by_two(project, text, deletion, ("to production", "to production on Monday"))
    assert re.sub(r" +", " ", " ".join(plan)) == (
        "Build [-Deploy to staging-] @Architect Deploy to production [+on Monday+] @DX Engineer Announce"
    )


def test_of_two_like_rows_the_deleted_one_is_struck_out(project):
    text = "|Step|Who|\n|-|-|\n|Deploy to staging|Ops|\n|Deploy to production|Ops|\n|Announce|Sales|\n"
    _, plan = review_by_two(project, text, ("|Deploy to staging|Ops|\n", ""), ("production", "Europe"))
    assert plan[1:4] == [
        "[-Deploy to staging-] | [-Ops-] @Architect |",
        "Deploy to [-production-][+Europe+] | Ops |",
        "Announce | Sales |",
    ]


def test_the_list_of_changes_marks_the_words_of_each_edit(project):
    text = "Deploy to staging\nDeploy to `a b` today\n"
    changes, plan = review_by_two(project, text, ("Deploy to staging\n", ""), ("`a b`", "`a c` early"))
    assert changes == [
        "<del>Deploy to staging</del>",
        "<del><code>`a b`</code></del>",
        "<ins><code>`a c`</code> early</ins>",
    ]
    assert plan[0].startswith("[-Deploy to staging-]Deploy to a [-b-]")


def test_a_mask_is_no_change_and_moves_no_mark(project):
    text = "- Read /home/samantha-long-name/a.txt\n- Go on\n- Go home\n"
    _, plan = review_by_two(project, text, ("- Go on\n", ""), ("Go home", "Go away"))
    assert [block for block in plan if "[-" in block or "[+" in block] == [
        "[-Go on-] @Architect",
        "Go [-home-][+away+] @DX Engineer",
    ]


def test_advice_on_a_deleted_item_stands_by_that_item(project):
    points = {"CA1": edit("F", "- b\n", ""), "CA2": {"grade": "F", "evidence": lines("work.md", 2)}}
    assert read_aloud(improved(project, "- a\n- b\n- c\n", points)) == [
        "a",
        "[-b-] edited by Architect Architect · P0 CA2 Improve CA2.",
        "c",
    ]


def test_what_an_earlier_review_left_is_told_from_this_ones(project):
    note = {"grade": "F", "evidence": lines("work.md", 3), "suggestion": "Say `a | b`."}
    improved(project, "Old.\n\nGo.\n\nStop here.\n", {"CA1": edit("F", "Old", "New"), "CA2": note})
    project.run("plan-gates", "apply", "--yes")
    applied = project.read(PLAN)
    pointer = f"See {last_review(project, 'docs/shield/work')}/detailed/architect.md."
    earlier = [
        "New. earlier review: Architect",
        f"Go. Left by an earlier review · Architect P0 CA2: Say […]. {pointer}",
    ]
    assert read_aloud(improved(project, applied)) == [*earlier, "Stop here."]
    assert project.read(f"{last_review(project, 'docs/shield/work')}/enhanced-plan.md") == applied
    again = improved(project, applied, {"CA1": edit("F", "Stop", "End"), "CA2": note})
    assert read_aloud(again) == [
        earlier[0],
        f"{earlier[1]} Architect · P0 CA2 Say a | b.",
        "[-Stop-] [+End+] here. edited by Architect",
    ]


def test_a_note_that_an_earlier_release_escaped_reads_as_it_was_written(project):
    plan = "Go. <!-- [from: Architect] P2 CA8: Say a ¦ b. Edit not made, as of x: “< /p>” → “<! -- x -- >” -->\n"
    assert read_aloud(improved(project, plan)) == [
        "Go. Left by an earlier review · Architect P2 CA8: Say a | b. Edit not made, as of x: “</p>” → “<!-- x -->”"
    ]


def test_a_note_reads_as_it_was_written(project):
    words = "Use str | None, a ¦ b, </p>, <!-- this --> and “x” → “y”."
    page = improved(project, "Go.\n", {"CA8": edit("C", "Go.", words) | {"suggestion": words}})
    assert read_aloud(page) == [
        f"Go. Architect · P2 CA8 {words}",
        f"Edit not made, as a P2 is left to the author: “Go.” → “{words}”",
    ]


def test_a_gates_note_names_the_other_file_that_it_is_about(shop):
    shop.write({f"{FEATURE}/prd.md": shop.read(f"{FEATURE}/prd.md") + "\n/home/sam/a.txt\n"})
    shop.run("plan-gates", "review")
    page = (pages_of(shop, FEATURE) / "enhanced-plan.html").read_text()
    assert re.search(r">check-plan-safety · P0 \S+ in prd.md</a>", page)
    assert "/home/sam" not in page


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_suggestion_keeps_its_lines(project, line_end):
    suggestion = "Guard `f`:\n\n```sh\nif a; then\n\techo `b` <c>\nfi\n```\n\nThen:\n  - test it"
    improved(project, "Go.\n", {"CA1": {"grade": "F", "suggestion": suggestion.replace("\n", line_end)}})
    code = '<pre><code class="language-sh">if a; then\n\techo `b` &lt;c&gt;\nfi\n</code></pre>'
    for name in ("detailed/architect.html", "summary.html", "enhanced-plan.html"):
        page = (pages_of(project, "docs/shield/work") / name).read_text()
        assert f"<p>Guard <code>f</code>:</p>\n{code}\n<p>Then:</p>\n<ul>\n<li>\n<p>test it</p>" in page
    assert suggestion in project.read(f"{last_review(project, 'docs/shield/work')}/detailed/architect.md")


def test_code_that_a_reviewer_did_not_mark_keeps_its_characters(project):
    suggestion = "    make  all\n    make test\n\nSee __init__.py and a\\.b, **first**."
    page = improved(project, "Go.\n", {"CA1": {"grade": "F", "suggestion": suggestion}})
    assert "<pre><code>make  all\nmake test\n</code></pre>" in page
    assert "<p>See __init__.py and a\\.b, <strong>first</strong>.</p>" in page


def test_tasks_have_boxes(project):
    page = improved(project, "- [ ] Go.\n- [x] **Stop**.\n\n[ ] is no task.\n")
    assert re.findall("<input [^>]*?( checked)?>", page) == ["", " checked"]
    assert page.count("[ ]") == 1


def test_the_index_tells_ungraded_runs_apart_and_counts_p0s(project):
    project.commit({PLAN: "# Work\n"}).run("plan-gates", "review", PLAN)
    project.run("plan-gates", "review", PLAN, *scripted({"*": ["crash"]}))
    project.run("plan-gates", "review", PLAN, *scripted({"Architect": [{"CA1": {"grade": "F"}}]}))
    project.write({PLAN: "See /home/sam/a.txt\n"}).run("plan-gates", "review", PLAN)
    project.run("plan-gates", "review", PLAN, *scripted({"*": ["crash"]}))
    bars = re.findall(r'(?s)class="bar (\w+)".*?class="track".*?\n(.*?)</a>', project.read("docs/shield/index.html"))
    assert [(tone, re.sub("<[^>]*>", "", words).strip()) for tone, words in bars] == [
        ("none", "not graded: no gate blocks it"),
        ("fair", "not graded: 3 reviewers failed · 3 P0s"),
        ("fair", "4.00 · Needs Work · 1 P0"),
        ("bad", "not graded: blocked by 1 gate · 1 P0"),
        ("bad", "not graded: blocked by 1 gate, and 3 reviewers failed · 4 P0s"),
    ]


def test_each_page_of_an_earlier_run_leads_to_the_latest(project):
    project.write({PLAN: "# Work\n", "other.md": "# Other\n"}).run("plan-gates", "review", "other.md")
    for _ in range(3):
        project.run("plan-gates", "review", PLAN, *scripted())
    latest = pages_of(project, "docs/shield/work")
    for page in project.root.glob("docs/shield/*/outputs/**/*.html"):
        is_earlier = page.is_relative_to(latest.parent) and not page.is_relative_to(latest)
        assert page.read_text().count("reviewed again") == is_earlier, page
        assert not is_earlier or (latest / "summary.html", "") in links_of(page)


def test_a_failed_gate_is_titled_by_its_fault_and_shows_the_change_that_it_offers(shop):
    shop.replace(f"{FEATURE}/trd.md", "### M1", "### M9").run("plan-gates", "review")
    assert re.search(
        r"into line with it.</span></p>\s*<pre>- ### M9", (pages_of(shop, FEATURE) / "summary.html").read_text()
    )
    summary = (pages_of(shop, FEATURE) / "summary.html").read_text()
    first_p0 = re.search(r'(?s)<li id="fix-0b">.*?</li>', summary)[0]
    assert "trd.md:" in first_p0
    assert "milestone" in first_p0.lower()
    assert "into line with it. […] See " in shop.read(f"{last_review(shop)}/enhanced-plan.md")
    shop.replace(f"{FEATURE}/plan.json", '"ready"', '"open"').run("plan-gates", "review")
    assert "1. [0a] plan.json has faults" in shop.read(f"{last_review(shop)}/summary.md")


def test_gates_go_by_their_hook_ids_and_personas_by_a_plain_reason(project):
    tasks = "# Tasks\n\n- [ ] T001 Go.\n- [ ] T001 Stop.\n"
    result = project.commit({"specs/1-cart/tasks.md": tasks}).run("plan-gates", "review", "specs/1-cart/tasks.md")
    pages = pages_of(project, "docs/shield/1-cart-tasks")
    for text in (result.out, *((pages / name).read_text() for name in ("summary.html", "enhanced-plan.html"))):
        assert "check-plan-structure" in text
        assert "Gate structure" not in text
    assert "Why it was chosen: a review needs at least three personas" in (pages / "summary.html").read_text()


def test_the_improved_plans_links_work_from_the_page(project):
    project.write({"docs/a b.md": "A", "../outside.md": "B"})
    text = "# Work\n\n[a](../a%20b.md#top) [up](#work) [gone](gone.md) [no](#no) [out](../../../outside.md)\n"
    assert re.findall(r"<a ([^>]*)>(\w+)</a>", improved(project, text)) == [
        ('href="../../../../../../a%20b.md#top"', "a"),
        ('href="#plan-work"', "up"),
        ('title="gone.md"', "gone"),
        ('title="#no"', "no"),
        ('title="../../../outside.md"', "out"),
    ]
    assert dead_links(project.root) == []


def test_a_comment_in_front_matter_is_no_heading(project):
    page = improved(project, "---\n# draft\nowner: x\n---\n# Work\n")
    assert re.findall(r"<h\d[^>]*>(.*?)<", page) == ["Work"]
    assert "<code># draft\nowner: x\n</code>" in page


def test_a_plan_that_nests_too_deep_to_render_is_shown_as_text(project):
    assert "<pre>*a *a " in improved(project, "*a " * 2000 + "b" + " c*" * 2000)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Redis שומר את הרשימה.", "rtl"),
        ("- [x] لا تحذف `src/shop/orders.py`", "rtl"),
        ("The label of the button reads שלום.", "ltr"),
        ("Café — 12", "ltr"),
    ],
)
def test_direction(text, expected):
    assert direction(text) == expected

"""The pages, opened from disk in headless Chromium."""

import shutil
from textwrap import indent

import pytest
from playwright.sync_api import expect, sync_playwright

from scripted_reviewer import edit, lines
from support import PLAN, Project, last_review, scripted

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium on PATH")

HEBREW = "Redis שומר את הרשימה עד שהזמנה משתנה."
FILLER = "A step.\n\n" * 60
TEXT = f"""# Work

{FILLER}Drop the table.

Edit `src/gone.py`.

{HEBREW}

```sh
export --columns {",".join(["customer_reference"] * 12)} --title "שלום עולם"
```

{"| customer_reference " * 12}|
{"|---" * 12}|
{"| internationalisation " * 12}|

| Step | Responsibility | Notes |
|---|---|---|
| Announcement | Communications | {"Tell everybody. " * 30} |
"""
CODE = "if a:\n    run(`b`,  c)"
ADVICE = f"Run ``echo `date`  now`` first:\n\n1. Then this:\n\n   ```\n{indent(CODE, '   ')}\n   ```"
POINTS = {
    "CA1": edit("F", "Drop the table.", "Copy the table.") | {"evidence": lines("work.md", 123), "gap": "Lost. " * 40},
    "CA4": {"grade": "C", "evidence": lines("work.md", 127), "suggestion": HEBREW},
    "CA5": {"grade": "F", "suggestion": ADVICE, "evidence": lines("work.md", 3)},
    "CA6": edit("C", "Never written.", CODE),
    "CA8": edit("F", "שומר את הרשימה", "מוחק הכול"),
}
PAGES = ("summary.html", "enhanced-plan.html", "detailed/architect.html", "sources/1-work-md.html")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("browser")).commit({PLAN: TEXT, "src/a.py": "a"})
    project.spawn(
        "plan-gates", "review", PLAN, *scripted({"Architect": [POINTS], "DX Engineer": ["crash"], "*": ["F"]})
    )
    return project.root / last_review(project, "docs/shield/work").replace("/reviews/", "/outputs/reviews/")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER) as launched:
        yield launched


@pytest.fixture
def visit(browser, pages):
    with browser.new_page() as tab:

        def go(name, width=1000):
            tab.set_viewport_size({"width": width, "height": 500})
            tab.goto((pages / name).as_uri())
            return tab

        yield go


def follow(tab, within, link):
    """Clicks the link, and returns what it leads to, which must be on the screen."""
    within.get_by_role("link", name=link).first.click()
    expect(tab.locator(":target")).to_be_in_viewport()
    return tab.locator(":target")


def style(element, name):
    return element.first.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def cut_off(tab, selector):
    return tab.locator(selector).evaluate_all(
        """all => all
        .filter(each => each.getBoundingClientRect().right > innerWidth || each.scrollWidth > each.clientWidth + 1)
        .map(each => each.outerHTML.slice(0, 80))"""
    )


def test_from_a_p0_to_its_point_to_its_line_and_back(visit):
    tab = visit("summary.html")
    point = follow(tab, tab.locator("ol.P0"), "Service topology")
    expect(point.locator("blockquote")).to_have_text("Drop the table.")
    line = follow(tab, point, "work.md:123")
    expect(line).to_contain_text("123Drop the table.")
    point = follow(tab, line, "P0 · CA1")
    expect(point).to_contain_text("CA1 Service topology")
    expect(follow(tab, point, "Back to the P0")).to_contain_text("Improve CA1.")
    expect(tab).to_have_title("Review — work")


def test_from_a_gates_p0_to_its_finding_to_its_line_and_back(visit):
    tab = visit("summary.html")
    gate = follow(tab, tab.locator("ol.P0"), "Paths that the plan names")
    line = follow(tab, gate, "work.md:125")
    expect(line).to_contain_text("Edit `src/gone.py`.")
    expect(follow(tab, line, "path_missing")).to_contain_text("src/gone.py")
    expect(follow(tab, tab.locator("#gate-paths"), "Back to the P0")).to_contain_text("src/gone.py")


@pytest.mark.parametrize("width", [1000, 375])
def test_every_p0_is_on_the_first_screen(visit, width):
    tab = visit("summary.html", width)
    links = tab.locator(".blockers a").all()
    assert len(links) == tab.locator("ol.P0 > li").count() > 6
    for link in links:
        expect(link).to_be_in_viewport()
    expect(follow(tab, tab.locator(".blockers"), "CA1")).to_contain_text("Improve CA1.")


@pytest.mark.parametrize("width", [1000, 375])
def test_a_gates_p0_says_what_is_wrong(visit, width):
    tab = visit("summary.html", width)
    assert tab.locator(".blockers a").first.inner_text() == "Paths that the plan names do not match the repository"
    expect(tab.locator("#fix-paths")).to_contain_text("src/gone.py")


def copied(element):
    return element.evaluate("node => { getSelection().selectAllChildren(node); return getSelection().toString(); }")


@pytest.mark.parametrize("name", PAGES[:3])
def test_a_reviewers_code_is_copied_as_it_was_written(visit, name):
    advice = visit(name).locator(".said", has_text="Then this").first
    assert copied(advice.locator("p code").first) == "echo `date`  now"
    assert copied(advice.locator("li pre")).rstrip("\n") == CODE


def test_the_code_of_an_edit_that_was_not_made_is_copied_as_it_was_written(visit):
    assert copied(visit("enhanced-plan.html").locator(".note .verbatim", has_text="run(")) == CODE


def test_a_blocking_gates_note_leads_to_its_finding(visit):
    tab = visit("enhanced-plan.html")
    expect(follow(tab, tab.locator(".note.P0"), "check-plan-paths · P0 path_missing")).to_contain_text("src/gone.py")


def test_in_a_right_to_left_note_the_arrow_points_at_the_new_text(visit):
    edit_line = visit("enhanced-plan.html").locator(".note.P2 .quiet")
    old, new = (edit_line.get_by_text(text).bounding_box() for text in ("שומר את הרשימה", "מוחק הכול"))
    assert "→" in edit_line.inner_text()
    assert old["y"] == new["y"]
    assert old["x"] < new["x"]


@pytest.mark.parametrize("name", PAGES[:2])
def test_print_breaks_no_word_in_a_table(visit, name):
    tab = visit(name, width=718)
    tab.emulate_media(media="print")
    lines_by_word = tab.locator("td, th").evaluate_all(
        """cells => cells.flatMap(cell => [...cell.childNodes]).filter(node => node.nodeType === Node.TEXT_NODE)
        .flatMap(node => [...node.data.matchAll(/\\w+/g)].map(word => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return range.getClientRects().length;
        }))"""
    )
    assert max(lines_by_word) == 1


def test_the_improved_plan_starts_with_a_jump_to_the_plan(visit):
    tab = visit("enhanced-plan.html")
    expect(tab.locator("main a").first).to_contain_text("Jump to")
    expect(follow(tab, tab.locator("main"), "Jump to")).to_have_text("The improved plan")


def test_an_f_does_not_look_like_an_a(visit):
    tab = visit("detailed/architect.html")
    assert len({style(tab.locator(f"#{point} .grade"), "backgroundColor") for point in ("CA1", "CA2", "CA4")}) == 3


@pytest.mark.parametrize("name", PAGES)
def test_hebrew_runs_from_right_to_left(visit, name):
    tab = visit(name)
    texts = tab.get_by_text(HEBREW).all()
    assert {style(text, "direction") for text in texts} == {"rtl"}
    assert {style(code, "direction") for code in tab.get_by_text("--title").all()} <= {"ltr"}


@pytest.mark.parametrize("name", [*PAGES, "../../../../../index.html"])
def test_nothing_is_off_a_phones_screen(visit, name):
    """A plan's own code and tables scroll sideways within their box."""
    assert (
        cut_off(visit(name, width=375), "html, body *:not(article pre, article pre *, article table, article table *)")
        == []
    )


@pytest.mark.parametrize("name", PAGES)
def test_print_cuts_nothing_off_and_keeps_its_colours(visit, name):
    tab = visit(name, width=718)  # A4, less its margins
    tab.emulate_media(media="print", color_scheme="dark")
    assert cut_off(tab, "html, body *") == []
    assert style(tab.locator(".added, .faulted"), "printColorAdjust") == "exact"
    assert style(tab.locator("body"), "color") == "rgb(28, 35, 48)"
    assert "rgb(255, 255, 255)" not in {style(grade, "color") for grade in tab.locator(".grade").all()}

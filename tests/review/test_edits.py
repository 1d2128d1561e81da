"""What `apply` writes is what the reviewer's page shows, and the comments around it change nothing."""

import re
from html import unescape

import pytest

from scripted_reviewer import edit, lines
from support import PLAN, last_review, scripted

TAG = "<!-- [from: Architect] -->"
NOTE = "<!-- [from: Architect] P0 CA1: Improve CA1. See RUN/detailed/architect.md. -->"


def applied(project, text, point):
    project.write({PLAN: text}).run("plan-gates", "review", PLAN, *scripted({"Architect": [{"CA1": point}]}))
    assert project.run("plan-gates", "apply", "--yes").status == 0
    return project.read(PLAN).replace(last_review(project, "docs/shield/work"), "RUN")


def shown_edit(project):
    pages = last_review(project, "docs/shield/work").replace("/reviews/", "/outputs/reviews/")
    rows = re.findall(r'<div class="(removed|added)">(.*)</div>', project.read(f"{pages}/detailed/architect.html"))
    sides = ([row for kind, row in rows if kind == side] for side in ("removed", "added"))
    return [unescape(re.sub("<[^>]*>", "", "\n".join(side))) for side in sides]


@pytest.mark.parametrize(
    ("before", "quote", "replacement", "after"),
    [
        ("No undo.\n\n## Next\n", "No undo.", "Run:\n\n```\nundo\n```", f"Run:\n\n```\nundo\n```\n{TAG}\n\n## Next\n"),
        ("No undo. Go on.\n", "No undo.", "```\nundo\n```", f"```\nundo\n```\n{TAG}\n Go on.\n"),
        ("One.\nTwo.\n", "One.", "One:\n- a", f"One:\n- a {TAG}\n\nTwo.\n"),
        ("```\na:\n  b: 1\n```\n", "  b: 1", "  b: 3", f"```\na:\n  b: 3\n```\n{TAG}\n"),
        ("```\na:\n  b: 1\n```\n", "    b: 1", "    b: 3", f"```\na:\n  b: 3\n```\n{TAG}\n"),
        ("```\na:\n  b: 1\n```\n", "  b: 1", "b: 1", f"```\na:\nb: 1\n```\n{TAG}\n"),
        ("- a\n  - b\n- c\n", "  - b\n", "  - b\n  - d\n", f"- a\n  - b\n  - d {TAG}\n- c\n"),
        ("- a\n- b\n- c\n", "- b\n", "", f"- a\n  {TAG}\n- c\n"),
        ("One.\n\nTwo.\n\n## Next\n", "Two.\n\n", "", f"One.\n\n{TAG}\n\n## Next\n"),
        ("One. Two.\n\nThree.\n", " Two.", "", f"One. {TAG}\n\nThree.\n"),
        ("One.\n\nTwo. Three.\n", "Two. ", "", f"One.\n\nThree. {TAG}\n"),
        ("1. ```\n   old\n   ```\n2. Go.\n", "old", "new", f"1. ```\n   new\n   ```\n   {TAG}\n2. Go.\n"),
        ("> ```\n> old\n> ```\n> Go.\n", "old", "new", f"> ```\n> new\n> ```\n> {TAG}\n> Go.\n"),
        ("| a |\n|---|\n| old |\n| c |\n", "old", "new", f"| a |\n|---|\n| new |\n| c |\n\n{TAG}\n"),
        ("Old\n===\nGo.\n", "Old", "New", f"New\n===\n{TAG}\nGo.\n"),
        ("---\nby: old\n---\nGo.\n", "old", "new", f"---\nby: new\n---\n{TAG}\nGo.\n"),
        ("<run>\nmake old\n</run>\n", "old", "new", f"<run>\nmake new\n</run>\n\n{TAG}\n"),
        ("Go.\n\n```\nold\n", "old", "new", f"Go.\n{TAG}\n\n```\nnew\n"),
    ],
)
def test_an_edit_is_applied_as_its_page_shows_it(project, before, quote, replacement, after):
    assert applied(project, before, edit("F", quote, replacement)) == after
    assert before.replace(*shown_edit(project)) == re.sub(rf"(?: |\n\n|\n[ >]*){re.escape(TAG)}", "", after)


@pytest.mark.parametrize(("account", "words"), [("ubuntu", "Use Ubuntu 24.04."), ("mark", "Mark it as done.")])
def test_a_word_in_an_edit_stays_though_an_account_has_that_name(project, account, words):
    after = applied(project, f"Go on.\n\nSee /home/{account}/logs.\n", edit("F", "Go on.", words))
    assert after.startswith(f"{words} {TAG}\n\nSee /home/{account}/logs.")
    assert shown_edit(project) == ["Go on.", words]


@pytest.mark.parametrize(
    ("before", "quote", "replacement", "why"),
    [
        ("Old.\n\n## Next\n", "Old.", "```\nnever closed", "change how the Markdown"),
        ("Old.\n\n## Next\n", "Old.", "<!-- never closed", "change how the Markdown"),
        ("| a | b |\n|---|---|\n| old | c |\n", "old", "x | y", "change how the Markdown"),
        ("- old\n  - inner\n", "old", "new\n\n## Heading", "change how the Markdown"),
        ("---\nby: old\n---\nGo.\n", "old", "a: b", "change how the Markdown"),
        ("```\na:\n  b: 1\n  c: 2\n```\n", "b: 1\nc: 2", "b: 3\nc: 4", "not indented as the code"),
    ],
)
def test_an_edit_that_would_harm_its_surroundings_becomes_a_note(project, before, quote, replacement, why):
    after = applied(project, before, edit("F", quote, replacement))
    assert why in after
    assert re.sub(r"\s+<!-- \[from.*-->", "", after) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$$\nx\n$$\n", f"$$\nx\n$$\n{NOTE}\n"),
        ("    code\n\nGo.\n", f"    code\n{NOTE}\n\nGo.\n"),
        ("An open <!-- comment.\n", f"An open <!-- comment.\n{NOTE}\n"),
        ("# A <!-- plan-gates: ignore env-home -- it is expanded -->\n$HOME\n", None),
    ],
)
def test_where_a_note_goes(project, before, after):
    point = {"grade": "F", "evidence": lines("work.md", 1)}
    assert applied(project, before, point) == (after or f"{before[:-1]} {NOTE}\n")
    assert project.kinds("check-plan-safety", PLAN) == []


def test_in_html_a_tag_stays_out_of_code_and_tables(project):
    page, text = "docs/shield/old/outputs/plan.html", "<table><tr><td>Old</td></tr></table>\n<p>Go.</p>"
    project.write({page: text}).run(
        "plan-gates", "review", *scripted({"Architect": [{"CA1": edit("F", "Old", "New")}]})
    )
    project.run("plan-gates", "apply", "--yes")
    assert project.read(page) == text.replace("Old", "New").replace("<p>", f"{TAG}<p>")

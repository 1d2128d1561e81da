"""Random edits to random Markdown. The judge is markdown-it, a parser that the code under test does not use."""

import re
from itertools import count
from random import Random

import pytest
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from plan_gates.core.source import Source
from plan_gates.documents.passages import lines_of, on_lines
from plan_gates.review.answers import Graded, PersonaAnswer, ProposedEdit
from plan_gates.review.enhance import improve
from plan_gates.review.masking import Masks
from plan_gates.review.pages.plan_html import plan_html
from plan_gates.review.pages.tracing import TracedText
from plan_gates.review.panel import Opinion
from plan_gates.review.personas import personas
from plan_gates.review.result import Review
from plan_gates.review.subject import Subject

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
ARCHITECT = personas()["architect"]
COMMENT = r"<!-- \[from: Architect\].*?-->"
WORD = r"w\d+x"
# Each W becomes a word that occurs nowhere else.
BLOCKS = (
    "W W W.",
    "W `W` **W W** [W](a.md)\nW ~~W~~ é שלום W  \nW",
    "W ` W",
    "W W\\",
    "# W W",
    "## W ##",
    "W W\n---",
    "***",
    "```sh\nW W\n  W\n\nW\n```",
    "~~~~\n```\nW\n~~~~",
    "    W W\n    W",
    "| W | W |\n|---|:-:|\n| W | `W` |\n| W | W |",
    "W | W\n--|--\nW | W",
    "<div>\nW W\n</div>",
    "<pre>\nW\n\nW\n</pre>",
    "<!-- W\nW -->",
    "<task>\n  <action>W W</action>\n</task>",
    "$$\nW\n$$",
)
REPLACEMENTS = (
    *("", "Q new", "new Q", "Q\nnew", "Q\n\nnew", "new\n\nQ", "Q | new", "Q `", "Q **", "Q\n---", "Q <!--", "Q -->"),
    *(
        "Q\n\n```sh\nnew\n```",
        "Q\n\n```\nnew",
        "Q\n- new",
        "Q\n  - new",
        "Q\n\n> new",
        "Q\n\n## new",
        "Q\n\n    new",
        "- Q",
    ),
    *("Q\n\n| a | b |\n|---|---|\n| c | d |", "Q\n\n<div>", "Q\n\n<pre>", "Q\\"),
)


def random_blocks(random, depth=0):
    blocks = []
    for _ in range(random.randint(1, 2) if depth else random.randint(2, 5)):
        kind = random.choice(["leaf", "leaf", "list", "quote"] if depth < 2 else ["leaf"])
        if kind == "leaf":
            blocks.append(random.choice(BLOCKS))
        elif kind == "quote":
            blocks.append("> " + random_blocks(random, depth + 1).replace("\n", "\n> "))
        else:
            marker, indent = random.choice([("- ", "  "), ("1. ", "   "), ("* [ ] ", "  ")])
            items = (random.choice(["W W", f"W\n\n{random_blocks(random, depth + 1)}"]) for _ in range(2))
            blocks.append("\n".join(marker + item.replace("\n", f"\n{indent}") for item in items))
    return "\n\n".join(blocks)


def random_plan(random):
    numbers = count()
    text = random.choice(["", "", "---\nW: W\nW:\n  - W\n---\n"]) + random_blocks(random)
    text += random.choice(["", "\n", "\n", "\n\n```\nW\n"])
    text = re.sub("W", lambda _: f"w{next(numbers)}x", text).replace("\n", random.choice(["\n", "\r\n"]))
    return Source("plan.md", text, has_bom=random.random() < 0.2)


def random_point(random, plan, point):
    words = list(re.finditer(WORD, plan.text))
    evidence = on_lines(plan, *[random.randint(1, len(lines_of(plan)))] * 2)
    if not words or random.random() < 0.2:
        return Graded(point, "F", evidence, None, "Say `more` | *here* -->", None)
    first = random.randrange(len(words))
    start, end = words[first].start(), words[min(first + random.choice([0, 0, 1, 3]), len(words) - 1)].end()
    if random.random() < 0.4:
        start, end = plan.line_span(plan.position(start)[0])[0], plan.line_span(plan.position(end)[0])[1]
    quote = plan.text[start:end]
    return Graded(
        point, "F", None, None, "Mend it.", ProposedEdit(quote, random.choice(REPLACEMENTS).replace("Q", quote))
    )


def improved(plan, points):
    opinion = Opinion(ARCHITECT, "", PersonaAnswer("", points, [], {}))
    return improve(
        Review(Subject(None, None, plan, plan, []), [], {}, [opinion], "", Masks(plan, [], [], ())), "review"
    )


def split_front_matter(text):
    front = re.match(r"(?s)---\n\s*[\w-][^\n]*:.*?\n---(?:\n|$)", text)
    return (front[0], text[front.end() :]) if front else ("", text)


def places_of_words(text):
    front, body = split_front_matter(text)
    places = dict.fromkeys(re.findall(WORD, front), "front matter")
    for node in SyntaxTreeNode(PARSER.parse(body)).walk(include_self=False):
        for word in () if node.children else re.findall(WORD, node.content):
            places[word], outer = [], node
            while not outer.is_root:
                places[word].append((outer.type, outer.parent.children.index(outer) if outer.type in "td th" else 0))
                outer = outer.parent
    return places


def rendered(text):
    front, body = split_front_matter(text)
    return front, re.sub(r"\s", "", re.sub(COMMENT, "", PARSER.render(body)))


@pytest.mark.parametrize("seed", range(4))
def test_everything_outside_an_edit_parses_as_before(seed):
    random, made, refused = Random(seed), 0, 0
    for _ in range(60):
        plan = random_plan(random)
        points = [random_point(random, plan, point) for point in ARCHITECT.points[:3]]
        result = improved(plan, points)
        edits = [outcome.edit for outcome in result.outcomes.values() if outcome.why_not_made is None]
        made, refused = made + len(edits), refused + len(result.outcomes) - len(edits)

        expected = plan.text
        for edit in sorted(edits, key=lambda edit: -plan.text.index(edit.quote)):
            expected = expected.replace(edit.quote, edit.replacement, 1)
        assert plan.edited(result.edits).text == expected
        assert result.plan.has_bom == plan.has_bom
        assert set(re.findall(r"\r?\n", result.plan.saved_text)) <= set(re.findall(r"\r?\n", plan.saved_text))

        before, after = places_of_words(plan.text), places_of_words(expected)
        outside = before.keys() - set(re.findall(WORD, " ".join(edit.quote for edit in edits)))
        assert {word: after.get(word) for word in outside} == {word: before[word] for word in outside}, edits

        assert rendered(result.plan.text) == rendered(expected), result.plan.text
        page = re.sub("(?s)<!--.*?-->", "", re.sub(COMMENT, "COMMENT", PARSER.render(result.plan.text)))
        assert not re.search(r"(?s)<(table|pre)>(?:(?!</\1>).)*COMMENT", page), result.plan.text
        assert len(result.notes) == len(points) - len(edits), result.plan.text
    assert made > 40
    assert refused > 10


def page_of(plan, result):
    before = TracedText.as_graded(plan)
    after = before.edited(list(result.edits)).edited(result.insertions)
    return str(plan_html(before, after, result, lambda url: None, lambda note, is_earlier: ""))


def words_outside(tag, page):
    return re.findall(rf"{WORD}|new", re.sub("<[^>]*>", " ", re.sub(rf"(?s)<{tag}>.*?</{tag}>", " ", page)))


@pytest.mark.parametrize("seed", range(4))
def test_the_marks_lead_from_the_old_plan_to_the_new(seed):
    random, marked = Random(seed), 0
    for _ in range(60):
        plan = random_plan(random)
        result = improved(plan, [random_point(random, plan, point) for point in ARCHITECT.points[:3]])
        edited = plan.edited(result.edits)
        page = page_of(plan, result)
        marked += "<del>" in page

        assert words_outside("ins", page) == words_outside("ins", page_of(plan, improved(plan, []))), result.edits
        assert words_outside("del", page) == words_outside("del", page_of(edited, improved(edited, []))), result.edits
        struck_out = re.findall(WORD, " ".join(re.findall("(?s)<del>.*?</del>", page)))
        edited_lines = [
            on_lines(plan, plan.position(edit.start)[0], plan.position(edit.end)[0]) for edit in result.edits
        ]
        assert set(struck_out) <= set(re.findall(WORD, " ".join(each.text for each in edited_lines))), result.edits
    assert marked > 0

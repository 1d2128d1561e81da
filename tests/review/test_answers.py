import json
import re

import pytest

from plan_gates.core.source import Source
from plan_gates.review.answers import read_answer
from plan_gates.review.personas import personas
from plan_gates.review.prompt import prompt_for
from plan_gates.reviewers.contract import BadAnswer
from scripted_reviewer import answer, edit, lines

SRE = personas()["sre"]
DOCUMENTS = [
    Source("docs/plan.md", "# Plan\r\n\r\nAlert on errors,\r\nand page somebody.\r\n"),
    Source("docs/plan.json", '{\n  "name": "the \\"big\\" one"\n}\n'),
]
PROMPT = prompt_for(SRE, DOCUMENTS)


def first_point(given):
    return read_answer(answer(PROMPT, {"OP1": given}), SRE, DOCUMENTS).points[0]


def test_the_prompt_numbers_each_documents_lines_and_the_schema_knows_how_many():
    assert " plan.md\n1| # Plan\n2| \n3| Alert on errors,\n4| and page somebody.\n=====" in PROMPT
    assert " plan.json\n1| {\n" in PROMPT
    assert re.findall(r'"last_line": \{[^}]*"maximum": (\d+)', PROMPT) == ["4", "3", "4", "3"]


@pytest.mark.parametrize(
    ("evidence", "place", "quote"),
    [
        ({"evidence": lines("plan.md", 3, 4)}, ("docs/plan.md", 3, 4), "Alert on errors,\nand page somebody."),
        ({"evidence": lines("docs/plan.md", 3, 1)}, ("docs/plan.md", 1, 3), "# Plan\n\nAlert on errors,"),
        ({"evidence_quote": "errors, and page"}, ("docs/plan.md", 3, 4), "errors,\nand page"),
        ({"evidence_quote": "errors,\n4| and page"}, ("docs/plan.md", 3, 4), "errors,\nand page"),
        ({"evidence_quote": 'the "big" one'}, ("docs/plan.json", 2, 2), 'the \\"big\\" one'),
    ],
)
def test_the_tool_supplies_the_quote_or_the_lines(evidence, place, quote):
    graded = first_point({"grade": "B"} | evidence)
    passage = graded.evidence
    assert ((passage.source.name, passage.first_line, passage.last_line), graded.quote) == (place, quote)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"grade": "A", "evidence": lines("plan.md", 4, 5)}, "OP1 must be in lines 1 to 4"),
        ({"grade": "A", "evidence": lines("plan.md", 0)}, "OP1 must be in lines 1 to 4"),
        ({"grade": "A", "evidence": lines("trd.md", 1)}, "OP1 must be in plan.md or plan.json"),
        ({"grade": "N/A", "gap": " ", "suggestion": None}, "OP1 is N/A, so its gap must give the reason"),
        ({"grade": "D", "gap": "", "suggestion": ""}, "OP1 must have a suggestion"),
    ],
)
def test_what_is_refused(given, said):
    with pytest.raises(BadAnswer, match=said):
        first_point(given)


def test_line_numbers_that_were_copied_into_an_edit_are_dropped():
    assert first_point(edit("F", "1| # Plan", "1| # Alerts\n2| Why.")).edit == ("# Plan", "# Alerts\nWhy.")


@pytest.mark.parametrize("thoughts", ['<think>Maybe {"points": 1}?</think>', 'Maybe {"points": 1}?\n</think>\n', ""])
def test_thoughts_before_the_answer_are_passed_over(thoughts):
    reply = thoughts + json.dumps(json.loads(answer(PROMPT, {"key_finding": "Strip </think> tags."})), indent=1)
    assert read_answer(reply, SRE, DOCUMENTS).key_finding == "Strip </think> tags."


def test_a_draft_in_unfinished_thoughts_is_no_answer():
    with pytest.raises(BadAnswer, match="no JSON object"):
        read_answer(f"<think>{answer(PROMPT, 'A')}", SRE, DOCUMENTS)

"""Each choice is offered only where it works."""

import pytest

from plan_gates import api
from plan_gates.core.source import Source
from plan_gates.editor.mending.choices import Mender
from plan_gates.editor.mending.settings import setting_edit
from support import PLAN


def offered(project, text, other_suggestion=(), **options):
    def check(text):
        return api.check(project.root, [PLAN], texts={PLAN: text}, **options)

    project.commit({"src/app.py": "", "src/cart_totals.py": ""})
    report = check(text)
    [finding] = report.run.findings
    mender = Mender(report, report.run.sources[PLAN], lambda text: check(text).run.findings)
    return mender.choices(finding._replace(other_suggestion=other_suggestion) if other_suggestion else finding)


def saying_new(choices):
    return [choice for choice in choices if choice.title.startswith("Say that")]


PLACES = [
    "Modify `src/gone.py`{} to add retries.\n",
    "Modify src/gone.py{}, and test it.\n",
    "- [ ] Modify **`src/gone.py`{}**\n- [ ] Rest\n",
    "| File | Action |\n|---|---|\n| `src/gone.py`{} | Modify |\n",
    "Modify [the cache](../../src/gone.py){}.\n",
]
TREE = "```\nsrc/\n├── app.py\n└── gone.py{}  # modify\n```\n"


@pytest.mark.parametrize("text", [*PLACES, TREE])
def test_saying_that_a_file_is_new_takes_the_finding_away(project, text):
    [choice] = saying_new(offered(project, text.format("")))
    mended = choice.source.edited(choice.edits).text
    assert mended == text.format(" (new)")
    assert api.check(project.root, [PLAN], texts={PLAN: mended}).findings == []


@pytest.mark.parametrize("text", [*PLACES, TREE])
def test_under_strict_it_is_the_mark_and_a_reason(project, text):
    [choice] = saying_new(offered(project, text.format(""), strict=True))
    mended = choice.source.edited([choice.with_reason("holds the cache")]).text
    assert mended == text.format(" [to-be-created] (holds the cache)")
    assert api.check(project.root, [PLAN], texts={PLAN: mended}, strict=True).findings == []
    assert choice.with_reason("cache") is None


@pytest.mark.parametrize(
    "text",
    [
        "```sh\npython src/gone.py\n```\n",
        "---\nfiles_modified: [src/gone.py]\n---\n",
        "## Modify `src/gone.py`\n",
        "Modify the existing `src/gone.py`.\n",
        "<automated>python src/gone.py</automated>\n",
    ],
)
def test_it_is_not_offered_where_it_would_fail_or_spoil_something(project, text):
    assert saying_new(offered(project, text, strict=True)) == []


def test_a_later_mention_takes_the_remark_that_a_command_cannot(project):
    text = "```sh\npython src/gone.py\n```\n\nModify `src/gone.py`{}.\n"
    [choice] = saying_new(offered(project, text.format(""), strict=True))
    assert choice.source.edited(choice.edits).text == text.format(" [to-be-created] (say why here)")
    assert choice.title.endswith("on line 5")


@pytest.mark.parametrize("reason", ["a | b", "it ends --> here"])
def test_a_reason_may_not_break_the_table_or_the_comment(project, reason):
    [choice] = [each for each in offered(project, PLACES[3].format("")) if each.title.endswith(" here")]
    assert (choice.with_reason(reason), bool(choice.with_reason("it is generated"))) == (None, True)


def test_the_likeliest_comes_first(project):
    choices = offered(project, "Modify `src/cart_total.py`.\n", (api.Edit(8, 25, "src/app.py"),))
    assert [choice.title for choice in choices[:3]] == [
        "Take the suggestion: write src/cart_totals.py",
        "Take the other suggestion: write src/app.py",
        "Say that the file is new: add (new)",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "rules:\n  env-home: off\n"),
        ("# Ours\npaths: {strict: true}", "# Ours\npaths: {strict: true}\nrules:\n  env-home: off\n"),
        ("rules:\n    # Why\n    env-user: warn\n", "rules:\n    env-home: off\n    # Why\n    env-user: warn\n"),
        ("rules:\r\n  env-home: high  # Why\r\n", "rules:\r\n  env-home: off  # Why\r\n"),
        ("rules:  # None yet\nplans:\n", "rules:  # None yet\n  env-home: off\nplans:\n"),
        ("rules: {env-user: warn}\n", "rules: {env-home: off, env-user: warn}\n"),
        ("rules: ~\n", "rules: {env-home: off}\n"),
    ],
)
def test_a_kind_is_turned_off_in_any_layout(before, after):
    source = Source("settings.yaml", before)
    assert source.edited([setting_edit(source, "rules", "env-home", "off")]).saved_text == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (" [node]  # Why\n", ' [node, "ci"]  # Why\n'),
        (" []\n", ' ["ci"]\n'),
        ("\n  - node  # Why\n\nrules:\n", '\n  - node  # Why\n  - "ci"\n\nrules:\n'),
        ("\n", '\n    ["ci"]\n'),
    ],
)
def test_an_account_joins_the_list_in_any_layout(before, after):
    source = Source("settings.yaml", f"safety:\n  allowed_accounts:{before}")
    edit = setting_edit(source, "safety", "allowed_accounts", ["ci"])
    assert source.edited([edit]).text == f"safety:\n  allowed_accounts:{after}"

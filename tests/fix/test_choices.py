"""Each choice is offered only where it works."""

from random import Random

import pytest

from plan_gates import api
from plan_gates.core.source import Source
from plan_gates.fix.choices import Mender
from plan_gates.fix.settings import setting_edit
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
    assert choice.with_reason(reason) is None
    assert choice.with_reason("it is generated")


def test_corrections_come_before_the_ways_to_silence(project):
    choices = offered(project, "Modify `src/cart_total.py`.\n", (api.Edit(8, 25, "src/app.py"),))
    assert [choice.title for choice in choices[:3]] == [
        "Take the suggestion: write src/cart_totals.py",
        "Take the other suggestion: write src/app.py",
        "Say that the file is new: add (new)",
    ]


def ignoring_here(project, text):
    """Returns each finding with its choice, or with None."""

    def check(text):
        return api.check(project.root, [PLAN], texts={PLAN: text})

    report = check(text)
    mender = Mender(report, report.run.sources[PLAN], lambda text: check(text).run.findings)
    return [
        (finding, next((each for each in mender.choices(finding) if " here" in each.title), None))
        for finding in report.run.findings
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| A |\n|---|\n| plain {} |\n| /home/ann/a |\n| /home/bob/b |\n",
        "It is plain, {}\nthen /home/ann/a\nand /home/bob/b.\n",
        "<verify>\n{}\n<automated>ls /home/ann/a</automated>\n</verify>\n",
        "<action>\n{}\nOpen /home/ann/a.\n</action>\n",
    ],
)
def test_an_ignore_comment_goes_where_it_covers_no_other_finding(project, text):
    _, choice = ignoring_here(project, text.replace(" {}", "").replace("{}\n", ""))[0]
    comment = "<!-- plan-gates: ignore home-abs-path -- say why here -->"
    assert choice.source.edited(choice.edits).text == text.format(comment)


@pytest.mark.parametrize(
    "text",
    [
        "| A |\n|---|\n| /home/ann/a |\n| /home/bob/b |\n",
        "```sh\nls /home/ann/a\nls /home/bob/b\n```\n",
        "<verify>\n<automated>\nls /home/ann/a\n</automated>\n</verify>\n",
        "<verify>\nls /home/ann/a\n</verify>\n",
        "<pre>\ntrue\nls /home/ann/a\n</pre>\n",
        "docker run \\\n-v /home/ann/a \\\nshop\n",
    ],
)
def test_ignore_here_is_not_offered_where_it_would_hide_another_finding_or_enter_a_command(project, text):
    assert ignoring_here(project, text)[0][1] is None


def test_ignore_here_says_when_findings_share_the_line(project):
    titles = [choice.title for _, choice in ignoring_here(project, "See /home/ann/a and /home/bob/b.\n")]
    assert titles == ["Ignore home-abs-path here (all 2 on this line)"] * 2


def test_ignore_here_silences_its_own_finding_and_no_other(project):
    random, taken = Random(3), 0
    forms = [
        "- {}\n- {}",
        "| A |\n|---|\n| {} |\n| {} |",
        "See {}\nand {}",
        "> {}\n> {}",
        "```\n{}\n{}\n```",
        "# {}\n{}",
    ]
    for _ in range(15):
        layout = "".join(random.choice(forms) + random.choice(["\n", "\n\n"]) for _ in range(2))
        text = layout.format(
            "/home/ann/a", *(random.choice([f"/home/{name}/a", "none"]) for name in ("bo", "cy", "di"))
        )
        found = ignoring_here(project, text)
        for finding, choice in (each for each in found if each[1]):
            left = api.check(project.root, [PLAN], texts={PLAN: choice.source.edited(choice.edits).text}).findings
            assert [each.token for each in left] == [each.token for each, _ in found if each != finding], text
            taken += 1
    assert taken >= 15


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

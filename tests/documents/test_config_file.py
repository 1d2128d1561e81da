import json

import pytest
from jsonschema import Draft202012Validator

from support import PLAN

CONFIG = ".plan-gates.yaml"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("# ours\nrule:\n  env-home: off\n", ":2:1: unknown key `rule`. Did you mean `rules`?"),
        ("rules:\n  env_home: off\n", ":2:3: unknown key `env_home`. Did you mean `env-home`?"),
        ("rules:\n  unreadable: off\n", ":2:3: unknown key `unreadable`."),
        (
            "rules:\n  env-home: low\n",
            ":2:3: `rules.env-home` must be one of critical, high, medium, warn, review, off.",
        ),
        ("plans:\n  include: notes/\n", ":2:3: `plans.include` must be a list"),
        ("plans:\n  include:\n    - a\n    - 7\n", ":4:7: an entry of `plans.include` must be text"),
        ("retired:\n  7: a\n", ":1:1: `retired` must be text"),
        ("- a\n", ":1:1: the file must be a mapping"),
        ("rules:\n\tenv-home: off\n", ":2:1: not valid YAML"),
        ("rules: {}\nrules: {}\n", ":2:1: not valid YAML: found duplicate key"),
        ("[" * 5000, ":1:1: not valid YAML"),
        (b"# \xe9\n", ":1:3: it is not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_is_one_line_with_its_position(project, text, error):
    result = project.write({CONFIG: text, PLAN: ""}).run("check-plan-safety", PLAN)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert f"{CONFIG}{error}" in result.err


@pytest.mark.parametrize(
    "text", ["", "# nothing yet\n", "rules:\nplans:\n  include:\n", "\ufeffrules:\r\n  env-home: off\r\n"]
)
def test_a_file_that_sets_little(project, text):
    assert project.write({CONFIG: text, PLAN: "$USER"}).kinds("check-plan-safety", PLAN) == [("env-user", "$USER")]


def test_severities_and_fail_on(project):
    project.write({CONFIG: "rules:\n  env-home: off\n  env-user: warn\n", PLAN: "$HOME $USER"})
    assert [each["severity"] for each in project.findings("check-plan-safety", PLAN)] == ["warn"]
    assert project.run("check-plan-safety", "--fail-on", "warn", PLAN).status == 1


@pytest.mark.parametrize("name", ["plan", "config"])
def test_the_printed_schemas_are_valid(project, name):
    schema = json.loads(project.run("plan-gates", "schema", name).out)
    Draft202012Validator.check_schema(schema)
    assert not Draft202012Validator(schema).is_valid([])

"""Each rule's own failing and passing example, through its gate."""

import pytest

from plan_gates.engine.registry import FILE_GATES, SAFETY
from plan_gates.engine.rules import ENGINE_RULES

RULES = [(gate, rule) for gate in FILE_GATES for rule in gate.rules()] + [(SAFETY, rule) for rule in ENGINE_RULES]
each_rule = pytest.mark.parametrize(("gate", "rule"), RULES, ids=[rule.kind for _, rule in RULES])


def findings_of(project, gate, rule, example):
    project.commit(example.files)
    for command in example.commands:
        assert project.spawn("sh", "-c", command).status == 0
    return [each for each in project.findings(gate.name, next(iter(example.files))) if each["kind"] == rule.kind]


@each_rule
def test_the_failing_example_fails_and_says_what_to_do(project, gate, rule):
    found = findings_of(project, gate, rule, rule.failing)
    assert found
    assert all(each["severity"] == rule.severity and each["fix"] and each["column"] >= 1 for each in found)


@each_rule
def test_the_passing_example_passes(project, gate, rule):
    assert findings_of(project, gate, rule, rule.passing) == []

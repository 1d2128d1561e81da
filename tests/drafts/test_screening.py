import pytest

from plan_gates.drafts.draft import draft_at
from plan_gates.drafts.screening import may_be_plan


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({".plan-gates.yaml": "plans: {include: [rfcs]}"}, "rfcs/a/b.md"),
        ({".plan-gates.yaml": "extends: a.yaml", "a.yaml": "plans: {include: [rfcs]}"}, "rfcs/a.md"),
        ({".shield.json": '{"output_dir": "./design/"}'}, "design/cart/plan.json"),
        ({"web/.shield.json": '\ufeff{"output_dir": "a\\\\b"}'}, "web/a/b/cart/trd.md"),
        ({".shield.json": '{"output_dir": "."}'}, "cart/trd.md"),
    ],
)
def test_it_lets_through_what_only_the_settings_make_a_plan(project, settings, name):
    path = str(project.write({name: ""}).root / name)
    assert not may_be_plan(path, [])
    project.write(settings)
    assert draft_at(path, []).is_plan()
    assert may_be_plan(path, [])


@pytest.mark.parametrize("text", ["{", "[]", '{"output_dir": 1}'])
def test_broken_settings_are_left_to_the_engine(project, text):
    assert may_be_plan(str(project.write({".shield.json": text}).root / "design/cart/trd.md"), [])

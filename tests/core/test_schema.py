import json

from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from plan_gates.core.schema import schema_errors, surely_valid
from plan_gates.documents.shield.sidecar import plan_schema
from support import FEATURE, ROOT

TEXT = (ROOT / "examples/clean" / FEATURE / "plan.json").read_text()
VALUES = st.sampled_from([None, True, 0, 1.0, "", "x", "M1", "lld", "Ab", [], [""], ["M1"], [{}], {}, {"doc": "lld"}])


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@given(st.data())
def test_the_quick_test_never_disagrees_with_jsonschema(data):
    plan = json.loads(TEXT)
    owner, key = data.draw(st.sampled_from(list(slots(plan))))
    if data.draw(st.booleans()):
        owner[key] = data.draw(VALUES)
    else:
        del owner[key]
    assert (not schema_errors(plan, plan_schema())) == Draft202012Validator(plan_schema()).is_valid(plan)


def test_it_accepts_a_valid_plan_and_leaves_unknown_keywords_to_jsonschema():
    assert surely_valid(json.loads(TEXT), plan_schema())
    assert not surely_valid("abc", {"maxLength": 5})
    assert [len(schema_errors("abc", {"maxLength": limit})) for limit in (5, 2)] == [0, 1]

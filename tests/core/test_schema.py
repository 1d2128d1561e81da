import json
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from plan_gates.core.config import config_schema
from plan_gates.core.schema import schema_errors, surely_valid
from plan_gates.engine import baseline
from plan_gates.engine.registry import configurable_kinds
from plan_gates.plan.shield.sidecar import plan_schema
from support import FEATURE, ROOT

TEXT = (ROOT / "examples/clean" / FEATURE / "plan.json").read_text()
VALUES = st.sampled_from([None, True, 0, 1.0, "", "x", "M1", "lld", "Ab", [], [""], ["M1"], [{}], {}, {"doc": "lld"}])


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


STORED = ROOT / "tests/compatibility/stored"
DOCUMENTS = {
    "plan.json": (json.loads(TEXT), plan_schema()),
    "settings": (YAML(typ="safe").load(STORED / "config.yaml"), config_schema(configurable_kinds())),
    "baseline": (json.loads((STORED / "baseline.json").read_text()), baseline.SCHEMA),
}


@pytest.mark.parametrize("name", DOCUMENTS)
@given(data=st.data())
def test_the_quick_test_never_disagrees_with_jsonschema(name, data):
    document, schema = deepcopy(DOCUMENTS[name][0]), DOCUMENTS[name][1]
    owner, key = data.draw(st.sampled_from(list(slots(document))))
    change = data.draw(st.sampled_from(["replace", "delete", "rename"]))
    if change == "replace":
        owner[key] = data.draw(VALUES)
    elif change == "rename" and isinstance(owner, dict):
        owner[data.draw(st.sampled_from(["", "x", 1, None]))] = owner.pop(key)
    else:
        del owner[key]
    assert (not schema_errors(document, schema)) == Draft202012Validator(schema).is_valid(document)


def test_it_accepts_a_valid_plan_and_leaves_unknown_keywords_to_jsonschema():
    assert surely_valid(json.loads(TEXT), plan_schema())
    assert not surely_valid("abc", {"maxLength": 5})
    assert [len(schema_errors("abc", {"maxLength": limit})) for limit in (5, 2)] == [0, 1]

import json
import re

import pytest

from plan_gates import api
from support import PLAN, ROOT


def test_findings_have_the_json_fields_and_nothing_is_printed(project, capfd):
    expected = project.copy("broken").stage().findings("plan-gates check")
    report = api.check(project.root)
    assert [{field: getattr(each, field) for field in expected[0]} for each in report.findings] == expected
    assert (len(report.blocking), capfd.readouterr()) == (len(expected), ("", ""))
    json.dumps([each._asdict() for each in report.findings])


def test_nothing_is_kept_between_calls(shop):
    shop.stage({PLAN: "Modify `src/shop/cart.py`."})
    assert [each.kind for each in api.check(shop.root, [PLAN]).findings] == ["path_missing"]
    shop.stage({"src/shop/cart.py": ""})
    assert api.check(shop.root, [PLAN]).findings == []


@pytest.mark.parametrize("names", [None, [PLAN]])
def test_unsaved_texts_stand_in_for_files(shop, names):
    texts = {PLAN: "\ufeffa\r\nModify `src/shop/cart.py` and `src/shop/tax.py`.", "src/shop/tax.py": ""}
    [finding] = api.check(shop.root, names, texts=texts).findings
    assert (finding.file, finding.line, finding.token) == (PLAN, 2, "src/shop/cart.py")
    assert not (shop.root / PLAN).exists()


def test_the_working_tree(shop):
    shop.write({PLAN: "Modify `src/shop/cart.py`, `shop/cart.py` and `tools/check.sh`.", "src/shop/cart.py": ""})
    (shop.root / "tools/check.sh").unlink()
    assert [each.token for each in api.check(shop.root, [PLAN], working_tree=True).findings] == ["tools/check.sh"]


def test_no_names_is_not_all_names(project):
    assert api.check(project.copy("broken").root, []).findings == []


@pytest.mark.parametrize(("settings", "arguments"), [(b"\xff", {}), (b"rules: 1", {}), (b"", {"gates": ["spelling"]})])
def test_bad_usage_raises(project, settings, arguments):
    with pytest.raises(api.UsageError):
        api.check(project.write({".plan-gates.yaml": settings}).root, **arguments)


def test_the_example_in_the_docs(shop, monkeypatch, capsys):
    code, output = re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs/api.md").read_text())[:2]
    monkeypatch.chdir(shop.root)
    exec(code)
    assert capsys.readouterr().out == output

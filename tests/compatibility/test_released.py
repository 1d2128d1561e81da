"""What users have stored, and what their programs read. The files in stored/ are from releases, and never change."""

import json
import os
import shutil
from pathlib import Path

import pytest

from plan_gates import __version__
from plan_gates.core.findings import fault_of
from plan_gates.engine.registry import all_rules
from support import PLAN

HERE = Path(__file__).parent
BASELINE = ".plan-gates-baseline.json"
FINGERPRINTS = {
    kind: pins for file in HERE.glob("fingerprints/*.json") for kind, pins in json.loads(file.read_text()).items()
}


@pytest.mark.parametrize("kind", [kind for kind in all_rules() if kind not in ("unreadable", "fact_contradicted")])
def test_the_fingerprint_of_every_rule(project, kind):
    example = all_rules()[kind].failing
    project.commit(example.files)
    for command in example.commands:
        assert project.spawn("sh", "-c", command).status == 0
    project.run("plan-gates", "baseline")
    files = json.loads(project.read(BASELINE))["files"]
    found = [fingerprint for kinds in files.values() for fingerprint in kinds.get(fault_of(kind), ())]
    assert found
    assert found == FINGERPRINTS.get(kind), f"a new rule needs its line in fingerprints/: {found}"


def test_a_stored_baseline(project):
    project.copy("broken").stage({BASELINE: (HERE / "stored/baseline.json").read_bytes()})
    result = project.run("plan-gates", "check", "docs")  # 0.1.0's example had no openspec/
    assert result.status == 0
    assert "6 in the baseline" in result.err


def test_a_baseline_and_settings_from_0_2_0(project):
    shutil.copytree(HERE / "stored/0.2.0", project.root, dirs_exist_ok=True)
    result = project.copy("broken").commit().run("plan-gates", "check", "--format", "json")
    assert "11 in the baseline" in result.err
    # That release did not read a plan's own name.
    assert [each["token"] for each in json.loads(result.out)] == ["-Users-sam-shop/tax.md"]
    project.write({"rfcs/new.md": "Update `total_fees()`.\n\nRun it in /home/runner, as $USER.\n"})
    assert [(each["kind"], each["severity"]) for each in project.findings("plan-gates check", "rfcs")] == [
        ("symbol_missing", "medium")
    ]


def test_stored_settings(shop):
    text = (
        "`src/a.py` anlegen. `src/b.py` löschen. `src/c.py`, falls vorhanden. `src/d.py` ändern.\n"
        "Modify `src/generated/e.py` in /home/runner and $HOME. Run `tools/check.sh`.\n"
    )
    shop.stage(
        {
            ".plan-gates.yaml": (HERE / "stored/config.yaml").read_bytes(),
            "rfcs/a.md": text,
            "docs/plans/2023/a.md": text,
            PLAN: f"Status: erledigt\n\n{text}",
        }
    )
    found = shop.findings("plan-gates check", "rfcs", "docs/plans/2023", PLAN)
    assert [(each["file"], each["token"], each["severity"]) for each in found] == [
        ("rfcs/a.md", "src/d.py", "high"),
        ("rfcs/a.md", "tools/check.sh", "warn"),
    ]


@pytest.mark.parametrize("output_format", ["text", "json", "sarif"])
def test_the_report_on_the_broken_example(project, output_format):
    snapshot = HERE / f"snapshots/broken.{output_format}"
    report = project.copy("broken").commit().run("plan-gates", "check", "--format", output_format).out
    report = report.replace(f'"{__version__}"', '"VERSION"')
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(report)
    assert report == snapshot.read_text(), "if this is meant, run the tests with UPDATE_SNAPSHOTS=1"

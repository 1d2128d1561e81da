"""The manifest, the docs and the layers stay in step with the code."""

import re
import sys
import tomllib

import pytest
from pre_commit.clientlib import load_config, load_manifest

from generated import generated_files
from plan_gates import __version__
from plan_gates.engine.registry import FILE_GATES, MOVES
from plan_gates.plan.conventions.names import EVERY_PATTERN
from support import FEATURE, PLAN, ROOT

HOOKS = {hook["id"]: hook for hook in load_manifest(str(ROOT / ".pre-commit-hooks.yaml"))}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
HEAVY = {
    "pygit2",
    "jsonschema",
    "ruamel",
    "pyromark",
    "rapidfuzz",
    "toon_format",
    "jinja2",
    "openai",
    "rich",
    "argparse",
}


def test_each_script_is_a_hook_and_is_in_the_readme():
    assert HOOKS.keys() == {*PROJECT["scripts"], "plan-gates-fact-check"}
    assert all(f"`{name}`" in (ROOT / "README.md").read_text() for name in HOOKS)
    assert PROJECT["version"] == __version__


@pytest.mark.parametrize("gate", FILE_GATES, ids=lambda gate: gate.name)
def test_the_manifest_takes_the_files_that_discovery_finds(gate):
    hook = HOOKS[gate.name]
    assert hook["files"] == gate.pattern
    assert hook["verbose"] == any(rule.severity in ("warn", "review") for rule in gate.rules())
    assert "commit-msg" not in hook["stages"]


def test_the_hooks_that_are_not_file_gates():
    assert HOOKS["plan-gates"]["files"] == EVERY_PATTERN
    assert HOOKS[MOVES.name]["always_run"] is True
    assert HOOKS[MOVES.name]["pass_filenames"] is False


def test_the_generated_files_are_fresh():
    for name, text in generated_files().items():
        assert (ROOT / name).read_text() == text, "run `make docs`"


def test_the_readme_shows_real_output(project):
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert (ROOT / "examples/broken/docs/plans/order-cache.md").read_text() in (ROOT / "README.md").read_text()
    assert shown in project.copy("broken").stage().run("plan-gates", "check").out


def test_the_readmes_entry_is_a_valid_configuration(tmp_path):
    (config := tmp_path / "config.yaml").write_text(
        re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "README.md").read_text())[1]
    )
    [hook] = load_config(str(config))["repos"][0]["hooks"]
    assert hook["id"] in HOOKS
    assert hook["args"] == ["--fix"]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?ms)^```.*?^```|^    [^\n]*|`[^`\n]*`", "", page.read_text())
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors_of(target), f"{page.name}: {file}#{anchor}"


@pytest.mark.parametrize(
    ("module", "file", "config", "libraries"),
    [
        ("safety", PLAN, "", set()),
        ("safety", PLAN, "rules:\n  env-home: off\n", {"ruamel"}),
        ("paths", PLAN, "", {"pyromark"}),
        ("sidecar", f"{FEATURE}/plan.json", "", set()),
        ("trd", f"{FEATURE}/trd.md", "", {"pyromark"}),
        ("lld", f"{FEATURE}/lld-exporter.md", "", {"pyromark"}),
        ("moves", PLAN, "", set()),
    ],
)
def test_what_a_clean_run_loads(shop, module, file, config, libraries):
    shop.commit({PLAN: shop.read("docs/plans/order-cache.md")} | ({".plan-gates.yaml": config} if config else {}))
    code = f"import sys; from plan_gates.cli.{module} import main; assert main([{file!r}]) == 0; print(*sys.modules)"
    result = shop.spawn(sys.executable, "-c", code)
    assert result.status == 0, result.err
    assert {name.partition(".")[0] for name in result.out.split()} & HEAVY == libraries

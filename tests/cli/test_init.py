import json
import re

import pytest
from pre_commit.clientlib import load_config, load_manifest
from ruamel.yaml import YAML

from support import PLAN, ROOT

CONFIG = ".pre-commit-config.yaml"
REMOTE = ("--repo", "https://example.com/plan-gates", "--rev", "v1")
ENTRY = "- repo: https://example.com/plan-gates\n  rev: v1\n  hooks:\n  - id: plan-gates\n    args: [--fix]\n"


def test_it_keeps_every_byte_and_a_second_run_changes_nothing(project):
    head = "# ours\nrepos:\n- repo: meta   # why\n  hooks:\n      - {id: 'identity'}\n"
    tail = "\n# for the service\nci: {skip: []}\n"
    project.write({CONFIG: (head + tail).replace("\n", "\r\n"), PLAN: "", "specs/1/plan.md": ""})
    assert "Found 2 plans: Superpowers (1), Spec Kit (1)." in project.run("plan-gates", "init", *REMOTE).out
    assert project.read(CONFIG) == (head + ENTRY + tail).replace("\n", "\r\n")
    assert "nothing changed" in project.run("plan-gates", "init").out
    assert project.read(CONFIG) == (head + ENTRY + tail).replace("\n", "\r\n")


@pytest.mark.parametrize(
    "text",
    [
        None,
        "# ours",
        "# ours\nrepos: []\n",
        "# ours\n---\nrepos: []  # none yet\n",
        "# ours\n{}\n",
        "# ours\n---\n",
        "# ours\n{repos: [], fail_fast: true}\n",
        "# ours\nrepos: [  # none yet\n]\n",
        "# ours\nrepos: ~\n",
        "# ours\nfail_fast: true\n...\n",
        "# ours\nrepos:\n- repo: local\n  hooks:\n  - {id: check-plan-budget, name: a, language: system, entry: x}\n",
        "# ours\nrepos:\n- repo: local\n  hooks:\n  - {id: check-plan-json, name: a, language: system, entry: jq}\n",
        "# ours\nrepos:\nfail_fast: true\n",
        "# ours\nfail_fast: true\n",
        "# ours\nrepos: [{repo: meta, hooks: [{id: identity}]}]\n",
        "# ours\n---\nrepos:\n    -   repo: meta\n        hooks:\n        -   id: identity",
    ],
)
@pytest.mark.parametrize("flags", [(), REMOTE])
def test_pre_commit_accepts_the_result(project, text, flags):
    assert project.write({} if text is None else {CONFIG: text}).run("plan-gates", "init", *flags).status == 0
    entry = load_config(str(project.root / CONFIG))["repos"][-1]
    assert (entry["repo"], entry["hooks"][0]["id"]) == (flags[1] if flags else "local", "plan-gates")
    assert re.findall("#.*", project.read(CONFIG)) == re.findall("#.*", text or "")


def test_the_entry_covers_the_projects_own_places(project):
    project.write(
        {".shield.json": '{"output_dir": "design"}', ".plan-gates.yaml": "plans:\n  include: ['rfcs/*.md']\n"}
    )
    project.run("plan-gates", "init", *REMOTE)
    pattern = load_config(str(project.root / CONFIG))["repos"][0]["hooks"][0]["files"]
    names = ["design/a/trd.md", "rfcs/a.md", PLAN, "rfcs/a.py", "README.md"]
    assert [name for name in names if re.search(pattern, name)] == names[:3]


@pytest.mark.parametrize(("text", "flags"), [("repos: [", ()), ("- repo: meta\n", ()), ("repos: []\n", REMOTE[:2])])
def test_it_refuses_rather_than_guess(project, text, flags):
    assert project.write({CONFIG: text}).run("plan-gates", "init", *flags).status == 2
    assert project.read(CONFIG) == text


def test_it_names_what_looks_like_a_plan_elsewhere_and_its_advice_works(project):
    others = ["README.md", "templates/plan.md", "docs/airplane.md"]
    project.write(dict.fromkeys(["design/plans/cart.md", "notes/rollout-plan.md", *others], "Modify `src/gone.py`."))
    said = project.run("plan-gates", "init").out
    assert "suggests a plan: design/plans/cart.md and 1 more" in said
    project.write({".plan-gates.yaml": re.search(r"  plans:\n(?:    .*\n)+", said)[0]})
    assert [each["file"] for each in project.findings("plan-gates check")] == [
        "design/plans/cart.md",
        "notes/rollout-plan.md",
    ]


def test_a_local_hook_that_misses_plans_is_told_what_it_lacks(project):
    hook = {"id": "plan-gates", "name": "a", "entry": "plan-gates check", "language": "system", "files": "^plans/"}
    said = project.write({CONFIG: json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})}).run(
        "plan-gates", "init"
    )
    hook |= YAML().load(re.search(r"these settings:\n((?:  .*\n)+)", said.out)[1])
    manifest = load_manifest(str(ROOT / ".pre-commit-hooks.yaml"))[0]
    assert all(hook[key] == manifest[key] for key in ("entry", "files", "always_run", "stages"))
    project.write({CONFIG: json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})})
    assert "these settings" not in project.run("plan-gates", "init").out

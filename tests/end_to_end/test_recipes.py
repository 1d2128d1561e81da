"""The snippets in the docs, run as they are written."""

import json
import re

from ruamel.yaml import YAML

from support import PLAN, ROOT, Project


def snippets(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())


def test_the_workflow(shop, tmp_path):
    steps = YAML().load(snippets("recipes.md", "yaml")[1])["jobs"]["check"]["steps"]
    shop.git("clone", "-q", shop.root, tmp_path / "runner")
    runner = Project(tmp_path / "runner", git=False)
    runner.git("mv", "tools/check.sh", "tools/verify.sh")
    runner.commit({PLAN: "- [x] Create `src/shop/tax.py`.\n"})
    gates = [step for step in steps if re.search("--format (github|sarif)", step.get("run", ""))]
    *annotations, sarif = (runner.spawn("sh", "-c", step["run"], env={"GITHUB_BASE_REF": "main"}) for step in gates)
    assert [(each.status, re.search(r"::error .*?title=(\w+)", each.out)[1]) for each in annotations] == [
        (1, "path_not_delivered"),
        (1, "path_removed"),
    ]
    assert sarif.status == 0
    assert json.loads(runner.read("plans.sarif"))["runs"][0]["results"]
    assert all("!cancelled()" in step["if"] for step in steps[steps.index(gates[0]) + 1 :])


def test_the_workflow_sets_a_pull_request_beside_its_plan(project, tmp_path):
    steps = YAML().load(snippets("recipes.md", "yaml")[1])["jobs"]["check"]["steps"]
    [command] = [step["run"] for step in steps if "GITHUB_STEP_SUMMARY" in step.get("run", "")]
    project.commit({PLAN: "- [ ] Create `src/tax.py`.\n"}).git("switch", "-qc", "topic")
    project.commit({PLAN: "- [x] Create `src/tax.py`.\n", "src/tax.py": "rate = 1\n"})
    project.git("clone", "-q", project.root, tmp_path / "runner")
    runner = Project(tmp_path / "runner", git=False)
    runner.git("switch", "-q", "--detach", "origin/main")  # GitHub checks out a trial merge
    runner.git("merge", "-q", "--no-ff", "--no-edit", "origin/topic")
    result = runner.spawn("sh", "-c", command, env={"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": "summary.md"})
    assert result.status == 0
    assert "**Ticked (1)**\n\n- [x] Create `src/tax.py`." in runner.read("summary.md")


def test_the_workflow_needs_nothing_that_a_fork_or_a_private_repository_lacks():
    workflow = snippets("recipes.md", "yaml")[1]
    assert not re.search(r"\b(vars|secrets)\.", workflow)
    assert YAML().load(workflow)["permissions"] == {"actions": "read", "contents": "read", "security-events": "write"}


def test_init_writes_what_the_recipes_show(project):
    project.write({"lefthook.yml": ""}).run("plan-gates", "init")
    assert project.read("lefthook.yml") == snippets("recipes.md", "yaml")[0]
    (project.root / "lefthook.yml").unlink()
    project.write({".husky/commit-msg": ""}).run("plan-gates", "init")
    assert project.read(".husky/pre-commit") == snippets("recipes.md", "sh")[0]


def test_the_script_that_runs_before_a_push(shop, tmp_path):
    [line] = [each for each in snippets("recipes.md", "sh") if "--pre-push" in each]
    shop.write({".git/hooks/pre-push": f"#!/bin/sh\n{line}"})
    (shop.root / ".git/hooks/pre-push").chmod(0o755)
    shop.git("remote", "add", "origin", Project(tmp_path / "remote", "--bare").root)
    shop.git("push", "origin", "main", "main:spare")
    shop.git("switch", "-c", "topic")
    shop.commit({PLAN: "See /Users/sam/notes.md.\n"})
    shop.commit({PLAN: "See the notes.\n"}).git("switch", "main")
    refused = shop.spawn("git", "push", "origin", "main:other", "topic")
    assert refused.status == 1
    assert "home-abs-path" in refused.out + refused.err
    shop.commit({PLAN: "See the notes.\n"}).git("push", "origin", "main", ":spare")


def test_the_sample_settings_and_comments(shop):
    shop.write({".plan-gates.yaml": snippets("configuration.md", "yaml")[0]})
    text = (
        snippets("configuration.md", "markdown")[0] + "Modify `src/gone.py` in /home/runner/work. Run `tools/lint.sh`."
    )
    assert shop.write({"rfcs/a.md": text}).kinds("plan-gates check") == [("path_deprecated", "tools/lint.sh")]


def test_the_files_line_for_another_output_folder():
    pattern = YAML().load(snippets("shield.md", "yaml")[0])["files"]
    names = ["design/a/plan.json", "design/a/lld-b.md", "docs/lld/b.md", ".shield.json", "design/a/notes.md"]
    assert [name for name in names if re.search(pattern, name)] == names[:4]

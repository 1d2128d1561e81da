"""The snippets in the docs, run as they are written."""

import json
import re

from ruamel.yaml import YAML

from support import PLAN, ROOT, Project


def snippets(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())


def test_the_workflow(shop, tmp_path):
    steps = YAML().load(snippets("recipes.md", "yaml")[0])["jobs"]["check"]["steps"]
    shop.git("clone", "-q", shop.root, tmp_path / "runner")
    runner = Project(tmp_path / "runner", git=False)
    runner.git("mv", "tools/check.sh", "tools/verify.sh")
    runner.commit()
    results = [runner.spawn("sh", "-c", step["run"], env={"GITHUB_BASE_REF": "main"}) for step in steps[-2:]]
    assert [(each.status, re.match(r"::error .*?title=(\w+)", each.out)[1]) for each in results] == [
        (1, "path_missing"),
        (1, "path_removed"),
    ]


def test_the_agents_hook(shop, tmp_path):
    def after_writing(name, text):
        shop.write({name: text})
        event = json.dumps({"tool_input": {"file_path": str((shop.root / name).resolve())}})
        result = shop.spawn("sh", "-c", snippets("recipes.md", "sh")[-1], stdin=event)
        return result.status, "path_missing" in result.err

    assert after_writing("../home/.claude/plans/a draft.md", "Modify `src/gone.py`.") == (2, True)
    assert after_writing(PLAN, "Modify `src/shop/orders.py`.") == (0, False)
    assert after_writing("NOTES.md", "Modify `src/gone.py`.") == (0, False)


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

"""What the tests of `plan-gates close` share."""

import json

from support import PLAN

STEPS = "- [ ] Create `src/x.py`.\n- [ ] Create `src/y.py`.\n"
WORK = {"src/x.py": "x = 1\n", "src/y.py": "y = 1\n"}
ARCHIVED = "docs/plans/archive/work.md"
LINE = "**Status:** Done"


def close(project, *args, status=0, cwd="."):
    result = project.run("plan-gates", "close", *args, cwd=cwd)
    assert result.status == status, result
    return result


def states(project):
    plans = json.loads(project.run("plan-gates", "status", "--format", "json").out)["plans"]
    return {plan["file"]: plan["state"] for plan in plans}


def is_clean(project):
    return not project.git("status", "--porcelain")


def build(project, head="# Work\n\n", name=PLAN):
    """Commit a plan that the README links to, and then its work."""
    return project.commit({name: head + STEPS, "README.md": f"[Plan]({name})\n"}).commit(WORK)

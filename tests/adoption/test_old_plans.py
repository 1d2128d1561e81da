import re

import pytest

GONE = {"docs/plans/gone.md": "Modify `src/gone.py`.\n", "src/a.py": ""}


def test_it_counts_what_would_fail_and_names_no_setting_for_a_mixture(project):
    leaks = "See /home/sam/a.md.\n\nSee /home/kim/b.md and $HOME/c.md.\n"
    said = (
        project.commit(GONE | {"docs/plans/a.md": leaks, "docs/plans/b.md": "# Fine\n"}).run("plan-gates", "init").out
    )
    assert "2 files would fail, with 4 findings: home-abs-path (2), env-home (1), path_missing (1)." in said
    assert "Most" not in said
    assert "plan-gates baseline" in said


@pytest.mark.parametrize("home", ["$HOME", "/home/exampleco", "C:\\Users\\exampleco"])
def test_the_setting_that_it_names_settles_most_findings(project, home):
    project.commit(GONE | {f"docs/plans/{name}.md": f"See {home}/{name}.txt.\n" for name in "ab"})
    setting = re.search(r"Most .*\n((?:  .*\n)+)", project.run("plan-gates", "init").out)[1]
    said = project.write({".plan-gates.yaml": setting}).run("plan-gates", "init").out
    assert "1 file would fail, with 1 finding: path_missing (1)." in said


def test_plans_that_pass_need_no_baseline(shop):
    said = shop.run("plan-gates", "init").out
    assert "would fail" not in said
    assert "baseline" not in said
    assert "pre-commit install" in said


def test_it_tells_why_the_baseline_counts_more(project):
    project.commit(GONE | {"docs/plans/a.md": "See $HOME/a.md.\n", ".plan-gates.yaml": "rules:\n  env-home: warn\n"})
    assert "also takes in 1 warning, so it counts 2." in project.run("plan-gates", "init").out
    assert "2 findings accepted" in project.run("plan-gates", "baseline").out

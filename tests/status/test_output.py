"""What the user sees, in a pipe, on a terminal and in Markdown."""

import html
import json
import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plan_gates import api
from plan_gates.report import status_markdown
from plan_gates.report.columns import width_of
from pseudo_terminal import shown_on_a_terminal
from support import PLAN, ROOT, Project

TASKS = "- [x] Create `src/x.py`.\n- [ ] Create `src/y.py`.\n"
GITHUB = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
PIECES = [
    *"`\\|*_~#-+<>[]()!&$@ a1.",
    "``",
    "<img src=x>",
    "[a](b)",
    "</details>",
    "&amp;",
    "https://a.example",
    "\x1b",
]


def status(project, *words):
    result = project.run("plan-gates", "status", *words)
    assert (result.status, result.err) == (0, "")
    return result.out


def on_a_terminal(project, columns, *words, **env):
    status, shown = shown_on_a_terminal(project, ["plan-gates", "status", *words], COLUMNS=str(columns), **env)
    assert status == 0
    return shown


def test_the_manual_shows_what_the_example_prints(project):
    result = project.spawn("sh", ROOT / "examples/status.sh")
    shown = re.findall(r"(?ms)^```console\n(.*?)^```", (ROOT / "docs/status.md").read_text())
    assert (result.status, result.out.partition("\n$ plan-gates close")[0]) == (
        0,
        "".join(f"\n{each}" for each in shown),
    )
    status, close = re.findall(r"(?s)```console\n(.*?)```", (ROOT / "README.md").read_text())[1:]
    assert status in result.out
    assert result.out.endswith(close)


def test_the_readme_shows_the_examples_whole_branch_report(project):
    result = project.spawn("sh", ROOT / "examples/status.sh")
    readme = (ROOT / "README.md").read_text()
    [shown] = re.findall(r"(?ms)^\$ plan-gates status --from-ref main\n(.*?)^```", readme)
    [printed] = re.findall(r"(?ms)^\$ plan-gates status --from-ref main\n(.*?)\n^\$ ", result.out)
    assert shown == printed


def test_finished_plans_are_left_out_of_the_list_but_never_of_json(project):
    project.commit({PLAN: "- [x] Think\n"})
    assert status(project) == "1 finished plan is not shown; --all shows every plan.\n"
    assert status(project, "--all").splitlines()[1].split() == ["finished", PLAN, "1/1", "today"]
    assert status(project, PLAN).startswith(f"{PLAN}: finished\nall its tasks are done")
    assert json.loads(status(project, "--format", "json")) == api.status(project.root)


def test_no_plans(project):
    assert status(project.commit()).startswith("No plans were found.")


def test_an_absent_plan_is_reported_and_is_no_error(project):
    assert status(project.commit(), "nope.md").startswith("nope.md: unreadable\n")


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_list_gives_the_cause_of_an_unreadable_plan_and_what_it_cannot_know(tmp_path, form):
    shown = status(Project(tmp_path, git=False).write({PLAN: TASKS, "docs/plans/bad.md": b"\xff"}), "--format", form)
    assert re.search(r"(?s)bad.md cannot be read: [^\n]*UTF-8.*not in a git repository", shown)


def test_names_count_from_the_current_folder(project):
    assert project.commit({PLAN: TASKS}).run("plan-gates", "status", cwd="docs").out.split()[7] == "plans/work.md"


def test_steps_stand_under_their_headings(project):
    project.commit({PLAN: "## Cart\n\n- [x] **Step 1: Test** `a/**/b/**`\n\n## Tax\n\n- [ ] **Step 1: Test**\n"})
    assert "  Cart\n    [x] Step 1: Test `a/**/b/**`\n  Tax\n    [ ] Step 1: Test\n" in status(project, PLAN)
    assert "- Tax\n  - [ ] Step 1: Test\n" in status(project, PLAN, "--format", "markdown")


@pytest.mark.parametrize("columns", [30, 60, 80, 200])
def test_the_list_fits_the_terminal(project, columns):
    project.commit({PLAN: TASKS, f"docs/plans/{'計画' * 20}-end.md": TASKS})
    lines = on_a_terminal(project, columns, NO_COLOR="1").splitlines()
    assert max(map(width_of, lines)) <= columns
    assert "-end.md" in lines[2]
    assert len({width_of(line.partition("1/2")[0]) for line in lines[1:3] if "1/2" in line}) <= 1


def test_a_long_task_fits_the_terminal(project):
    lines = on_a_terminal(project.commit({PLAN: f"- [ ] {'word ' * 99}\n"}), 40, PLAN, NO_COLOR="1").splitlines()
    assert max(map(width_of, lines)) == 40


def test_only_a_terminal_gets_colour_and_bars(project):
    project.commit({PLAN: TASKS})
    assert re.search(r"\x1b\[36munder way.*████░░░░ 1/2", on_a_terminal(project, 100))
    assert "\x1b" not in on_a_terminal(project, 100, NO_COLOR="1")
    assert not re.search("[\x1b█]", status(project))


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_a_plans_controls_never_reach_the_terminal(project, form):
    name, evil = "docs/plans/a\x1b[2J\nb.md", "\x1b]0;title\x07\x9b\u202e"
    project.commit().git("switch", "-qc", "topic")
    project.commit({name: f"## A{evil}\n\n- [x] B{evil}\n\n## C\n\n- [ ] D\n", f"src/{evil}.py": "1\n"})
    for words in ([], [name], ["--from-ref", "main"]):
        assert status(project, "--format", form, *words).replace("\n", "").isprintable()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return api.status(Project(tmp_path_factory.mktemp("shop")).commit({PLAN: TASKS}).root)


def shape_of(report, text, in_full):
    """Return the page's tags, less code spans, when everything that comes from a plan is this text."""
    [plan] = report["plans"]
    tasks = [task | {"text": text, "heading": text + "a" * task["line"]} for task in plan["tasks"]]
    files = [file | {"path": text} for file in plan["files"]]
    plan = plan | {"file": text, "reasons": [text], "next_step": text, "tasks": tasks, "files": files}
    page = pyromark.html(status_markdown.render(report | {"plans": [plan]}, in_full), options=GITHUB)
    assert not re.search("@|://", html.unescape(re.sub(r"<code>.*?</code>", "", page)))  # GitHub would link these
    assert not in_full or page.count("<td>") == 6
    return re.findall(r"<(?!/?code>)[^>]*>", page)


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip), st.booleans())
def test_a_plans_text_stays_text_in_markdown(report, text, in_full):
    assert shape_of(report, text, in_full) == shape_of(report, "plain", in_full)

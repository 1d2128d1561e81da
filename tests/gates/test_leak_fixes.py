import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import PLAN, Project

GATE = "check-plan-safety"
FILES = {"src/app.py": "", "README.md": "", ".claude/settings.json": ""}


@pytest.fixture
def checkout(tmp_path):
    return Project(tmp_path / "shop").stage(FILES)


def fixed(project, text):
    assert project.write({PLAN: text}).run(GATE, "--fix", PLAN).status == 1
    return project.read(PLAN)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Edit `/Users/sam/shop/src/app.py:3`.", "Edit `src/app.py:3`."),
        (r"Edit C:\Users\sam\shop\src\app.py now", "Edit src/app.py now"),
        ("Edit $HOME/shop/src/ now", "Edit src/ now"),
        ("[app](file:///home/sam/shop/src/app.py#L1)", "[app](../../src/app.py#L1)"),
        ("**/home/sam/shop/src/app.py**", "**src/app.py**"),
        ("`cd /Users/sam/code/shop && touch /Users/sam/code/shop/new.py`", "`cd . && touch new.py`"),
        ("Edit `/Users/sam/store/src/app.py`.", "Edit `src/app.py`."),
    ],
)
def test_a_path_that_is_surely_this_repository_is_rewritten(checkout, before, after):
    assert fixed(checkout, before) == after


@pytest.mark.parametrize(
    "text",
    [
        "/home/sam/notes/other.md",
        "/home/sam/notes/README.md",
        "mkdir $HOME/src",
        "/home/sam/.claude/settings.json",
        "`/home/sam/shop/src/app.py copy/a`",
        "/home/sam/shop/src/*.py",
        "scp box:/home/sam/shop/src/app.py .",
        "`rm -rf /Users/sam/backup/src`",
        "`rm -rf /Users/sam/backup/shop/src`",
        "`rm -rf /Users/sam/code/shop`",
        "`cat /Users/sam/store/src/app.py`",
        "```\n/Users/sam/store/src/app.py\n```",
        "Compare /home/sam/a/src/app.py with /home/sam/b/src/app.py.",
        "`diff /home/sam/a/shop/src/app.py /home/sam/b/shop/src/app.py`",
        r"It reads C:\Users\sam\AppData\Roaming\shop.",
        "Data lives in $HOME/shop and $HOME/.config/shop/src/app.py.",
        "```sh\ncd /tmp\ncp /Users/sam/shop/src/app.py .\n```",
        "`ln -s /Users/sam/shop/src/app.py ~/bin/app`",
        "/home/sam/shop/a%0Ab",
    ],
)
def test_any_other_path_is_left_alone(checkout, text):
    assert fixed(checkout, text) == text


def test_a_doubtful_rewrite_is_only_suggested(checkout):
    [finding] = checkout.write({PLAN: "`cat /Users/sam/store/src/app.py`"}).findings(GATE, PLAN)
    assert finding["fix"].startswith("If it means `src/app.py` in this repository")


def test_a_ci_checkout_goes_by_its_origin_and_not_by_its_folder(tmp_path):
    project = Project(tmp_path / "src").stage(FILES)
    project.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    assert fixed(project, "`ls /Users/sam/other/src` `ls /Users/sam/shop`") == "`ls /Users/sam/other/src` `ls .`"


def test_a_path_in_this_very_checkout(tmp_path):
    project = Project(tmp_path / "home/sam/.work/x")
    from plan_gates.documents.source import Source
    from plan_gates.documents.workspace import Workspace
    from plan_gates.gates.leaks.rewrite import Rewriter
    from plan_gates.gates.leaks.scan import scan

    workspace, source = Workspace(str(project.root)), Source(PLAN, "touch /home/sam/.work/x/new.py")
    workspace.root = "/home/sam/.work/x"  # a test may not write in a real home folder
    [leak] = scan(source.text)
    rewrite = Rewriter(workspace, source, [leak]).rewrite(leak)
    assert (rewrite.edit.text, rewrite.is_sure) == ("new.py", True)


def test_fix_keeps_every_other_byte_and_the_mode(checkout):
    checkout.stage({PLAN: "\ufeffa\r\n/home/sam/shop/src/app.py\rb\n"})
    os.chmod(checkout.root / PLAN, 0o750)
    assert checkout.run(GATE, "--fix", PLAN).status == 1
    assert checkout.read(PLAN) == "\ufeffa\r\nsrc/app.py\rb\n"
    assert (checkout.root / PLAN).stat().st_mode & 0o777 == 0o750
    assert checkout.run(GATE, "--fix", PLAN) == (0, "", "")
    assert os.listdir(checkout.root / "docs/plans") == ["work.md"]


PATHS = [
    *(f"/Users/sam/{below}" for below in ("shop", "shop/src/app.py", "store/src/app.py", "backup/src", "a/shop/x.py")),
    "$HOME/shop/src",
    "src/App.py",
    "src/gone.py",
]
FRAMES = ["Edit {} now.", "Modify `{}`.", "`cd {}`", "```sh\ncat {}\n```", "| é | {} |", "[a]({})", "- [ ] See {}"]


@settings(max_examples=60)
@given(
    st.lists(st.builds(str.format, st.sampled_from(FRAMES), st.sampled_from(PATHS)), min_size=1, max_size=6),
    st.sampled_from(["\n", "\r\n"]),
)
def test_fix_changes_only_what_was_reported_and_only_once(checkout, lines, line_end):
    before = "\n".join(lines).replace("\n", line_end)
    tokens = {each["token"] for each in checkout.write({PLAN: before}).findings("plan-gates check", PLAN)}
    checkout.run("plan-gates", "check", "--fix", PLAN)
    after = checkout.read(PLAN)
    kept = re.split("|".join(map(re.escape, sorted(tokens, key=len, reverse=True))) or "$^", before)
    assert re.fullmatch(r"\S+?".join(map(re.escape, kept)), after)
    assert "Fixed" not in checkout.run("plan-gates", "check", "--fix", PLAN).err
    assert checkout.read(PLAN) == after

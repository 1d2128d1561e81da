import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import PLAN, Project

GATE = "check-plan-safety"
FILES = {"src/app.py": "", "src/cart.py": "", "src/tax.py": "", "README.md": "", ".claude/settings.json": ""}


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
        ("`cd /Users/sam/code/shop && ls /Users/sam/code/shop/src`", "`cd . && ls src`"),
        ("```sh\ngrep -n total \\\n  /Users/sam/shop/src/app.py\n```", "```sh\ngrep -n total \\\n  src/app.py\n```"),
        ("<automated>cd /home/sam/shop/src && make</automated>", "<automated>cd src && make</automated>"),
        ("@/Users/sam/shop/.worktrees/tax/src/app.py", "@src/app.py"),
        ("---\nfiles_modified:\n  - /Users/sam/shop/src/a.py\n---\n", "---\nfiles_modified:\n  - src/a.py\n---\n"),
        ("Paths are relative to the repo root `/Users/sam/shop`.", "Paths are relative to the repo root `.`."),
        ("`cd /tmp`\n\n## Next\n\nEdit /Users/sam/shop/src/app.py.", "`cd /tmp`\n\n## Next\n\nEdit src/app.py."),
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
        "Data lives in $HOME/shop.",
        "Edit `/Users/sam/store/src/app.py`.",
        "Delete /Users/sam/shop.",
        "rm -rf /Users/sam/shop/src",
        "wipe /Users/sam/shop/src",
        "```sh\nrm -rf \\\n  /Users/sam/shop\n```",
        "```sh\ndocker run \\\n  -v /Users/sam/shop/src:/app img\n```",
        "```yaml\nvolumes:\n  - /Users/sam/shop/src:/app\n```",
        "```ini\nWorkingDirectory=/Users/sam/shop\n```",
        "```sh\nssh prod <<EOF\ncat /Users/sam/shop/src/app.py\nEOF\n```",
        "```sh\ncd /tmp\n```\n\n## Next\n\n```sh\ncat /Users/sam/shop/src/app.py\n```",
        "Run `cd /tmp/build`. Then delete `/Users/sam/shop/src`.",
        "```sh\n#!/bin/sh\ncat /Users/sam/shop/src/app.py\n```",
        "```console\n$ pwd\n/Users/sam/shop/src\n```",
        "`grep -r /Users/sam/shop/src docs`",
        "`cd /Users/sam/shop/.worktrees/tax`",
        "Use relative paths, not `/Users/sam/shop/...`.",
        "The log prints the absolute path `/Users/sam/shop/src/app.py`.",
        "Copy `/Users/sam/shop/src/app.py` over `src/app.py`.",
        "Edit `/Users/sam/shop/notes/sam.md`.",
        "```sh\ncd /tmp\ncp /Users/sam/shop/src/app.py .\n```",
        "`ln -s /Users/sam/shop/src/app.py ~/bin/app`",
        "/home/sam/shop/a%0Ab",
    ],
)
def test_any_other_path_is_left_alone(checkout, text):
    assert fixed(checkout, text) == text


def test_three_tracked_files_show_that_a_folder_of_another_name_is_this_repository(checkout):
    listed = "".join(f"- `{{0}}src/{name}.py`\n" for name in ("app", "cart", "tax"))
    assert fixed(checkout, listed.format("/Users/sam/store/")) == listed.format("")
    run = listed.format("") + "\nRun `cd {} && pytest src/app.py`.\n"
    assert fixed(checkout, run.format("/Users/sam/store")) == run.format(".")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@/home/sam/.claude/gsd/run.md", "@~/.claude/gsd/run.md"),
        (r"@C:\Users\sam\.claude/gsd/run.md", "@~/.claude/gsd/run.md"),
        ("The cache is `$HOME/.cache/shop`.", "The cache is `~/.cache/shop`."),
        ("```sh\nrm -rf ${HOME}/.cache/shop\n```", "```sh\nrm -rf ~/.cache/shop\n```"),
        ("Open /Users/sam/.npmrc and /Users/sam/shop/src/app.py.", "Open ~/.npmrc and src/app.py."),
    ],
)
def test_a_tools_folder_is_written_from_home(checkout, before, after):
    assert fixed(checkout, before) == after
    assert checkout.findings(GATE, PLAN) == []


@pytest.mark.parametrize(
    "text",
    [
        '```sh\nrm -rf "$HOME/.cache/shop"\n```',
        "```sh\nshop --cache=$HOME/.cache/shop\n```",
        '```python\nopen("/Users/sam/.config/shop.toml")\n```',
        "---\ncache: /Users/sam/.cache/shop\n---\n",
        "[settings](/Users/sam/.config/shop.toml)",
        "Follow `/Users/sam/.claude/plans/cache.md`.",
        "See `/Users/sam/.claude/projects/-Users-sam-shop/log.jsonl`.",
        "The keys go in `/home/app/.aws`.",
        "A path such as `/Users/alice/.ssh/id_rsa` is refused.",
        "See `/mnt/c/Users/sam/.gitconfig`.",
        "Use `${HOME:-/tmp}/.cache`.",
    ],
)
def test_no_tilde_is_written_where_it_would_mean_something_else(checkout, text):
    assert fixed(checkout, text) == text


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("See /Users/sam/notes/tax.md.", "write `~/notes/tax.md`"),
        ('`cat "$HOME/.npmrc"`', "`env-home: off`"),
        ("Run it as `/home/runner`.", "`safety.allowed_accounts`"),
        ("Follow /Users/sam/.claude/plans/tax.md.", "Bring the content into the repository"),
        ("Delete /Users/sam/shop.", "git rev-parse --show-toplevel"),
    ],
)
def test_a_leak_that_is_left_gets_advice_that_fits_it(checkout, text, advice):
    [finding] = checkout.write({PLAN: text}).findings(GATE, PLAN)
    assert advice in finding["fix"]


def test_a_doubtful_rewrite_is_only_suggested(checkout):
    [finding] = checkout.write({PLAN: "`cat /Users/sam/store/src/app.py`"}).findings(GATE, PLAN)
    assert finding["fix"].startswith("If it means `src/app.py` in this repository")


def test_a_ci_checkout_goes_by_its_origin_and_not_by_its_folder(tmp_path):
    project = Project(tmp_path / "src").stage(FILES)
    project.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    assert fixed(project, "`ls /Users/sam/other/src` `ls /Users/sam/shop`") == "`ls /Users/sam/other/src` `ls .`"


def test_a_path_in_this_very_checkout(tmp_path):
    project = Project(tmp_path / "home/sam/.work/x")
    from plan_gates.core.source import Source
    from plan_gates.gates.leaks.rewrite import Rewriter
    from plan_gates.gates.leaks.scan import scan
    from plan_gates.repo.workspace import Workspace

    workspace, source = Workspace(str(project.root)), Source(PLAN, "Create /home/sam/.work/x/new.py")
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

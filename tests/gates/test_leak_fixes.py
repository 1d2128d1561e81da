import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plan_gates.core.source import Source
from plan_gates.gates.leaks.rewrite import Rewriter
from plan_gates.gates.leaks.scan import scan
from plan_gates.repo.workspace import Workspace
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
        ("See [/home/sam/shop/README.md](/home/sam/shop/src/app.py)", "See [README.md](../../src/app.py)"),
        ("**/home/sam/shop/src/app.py**", "**src/app.py**"),
        ("`cd /Users/sam/code/shop && ls /Users/sam/code/shop/src`", "`cd . && ls src`"),
        ("```sh\ngrep -n total \\\n  /Users/sam/shop/src/app.py\n```", "```sh\ngrep -n total \\\n  src/app.py\n```"),
        ("<automated>cd /home/sam/shop/src && make</automated>", "<automated>cd src && make</automated>"),
        ("---\nfiles_modified:\n  - /Users/sam/shop/src/a.py\n---\n", "---\nfiles_modified:\n  - src/a.py\n---\n"),
        ("`cd /tmp`\n\n## Next\n\nEdit /Users/sam/shop/src/app.py.", "`cd /tmp`\n\n## Next\n\nEdit src/app.py."),
    ],
)
def test_a_path_that_is_surely_this_repository_is_rewritten(checkout, before, after):
    assert fixed(checkout, before) == after


@pytest.mark.parametrize(
    "text",
    [
        "/home/sam/shop/src/*.py",
        "`rm -rf /Users/sam/code/shop`",
        "`diff /home/sam/a/shop/src/app.py /home/sam/b/shop/src/app.py`",
        "Delete /Users/sam/shop.",
        "rm -rf /Users/sam/shop/src",
        "```sh\nrm -rf \\\n  /Users/sam/shop\n```",
        "```sh\ndocker run \\\n  -v /Users/sam/shop/src:/app img\n```",
        "```sh\ncd /tmp\n```\n\n## Next\n\n```sh\ncat /Users/sam/shop/src/app.py\n```",
        "Run `cd /tmp/build`. Then delete `/Users/sam/shop/src`.",
        "Copy `/Users/sam/shop/src/app.py` over `src/app.py`.",
        "```sh\ncd /tmp\ncp /Users/sam/shop/src/app.py .\n```",
        "`cd /Users/sam/shop/.worktrees/tax`",
        "`ln -s /Users/sam/shop/src/app.py ~/bin/app`",
        "@/Users/sam/shop/.worktrees/tax/src/app.py",
        "Paths are absolute, from the repo root `/Users/sam/shop`.",
        "```sh\ncat /Users/sam/shop/.env > .env\n```",
        "`cat /Users/sam/shop/env.example | tee .env`",
        "`make > /Users/sam/shop/build.log`",
        "Go back to the main checkout:\n\n```sh\ncd /Users/sam/shop\n```",
        "Never edit `/Users/sam/shop/src/app.py`.",
        "Write results to `/home/sam/shop/.worktrees/.logs/run.md`.",
        "Edit `/Users/sam/shop/src/app.py`. Then run `git -C /Users/sam/shop stash`.",
        "`cd /Users/sam/shop/src && make`, and `cd /Users/sam/shop && make`",
        "`ls ~/blog`, and then `cd /Users/sam/shop`",
        "Work in `/Users/sam/shop-worktrees/tax`.",
        "Run: `git -C /Users/sam/shop log`\nExpected: one commit",
        "Tell the agent:\n\n```\nWorking directory: /Users/sam/shop\n```",
    ],
)
def test_where_the_checkout_may_matter_only_the_account_goes(checkout, text):
    assert fixed(checkout, text) == re.sub("/(Users|home)/sam/", "~/", text)


@pytest.mark.parametrize(
    "text",
    [
        "Use the full path `/Users/sam/shop/src/app.py` in the crontab.",
        "Symlink `~/bin/shop` to `/Users/sam/shop/src/app.py`.",
        "In the settings, set `command` to `/Users/sam/.local/bin/uvx`.",
        "- `cwd`: `/Users/sam/shop`",
        "The function returns `/Users/sam/shop/src`.",
        "Change `cd /Users/sam/shop` to `cd ~/shop`.",
        "Move from `$HOME/.cache/shop` to `/Users/sam/.cache/shop`.",
        "`diff /Users/sam/shop/src/app.py /Users/kim/shop/README.md`",
        "`cd /home/node/shop`",
        "`ssh box`, and then `cd /home/sam/shop`",
        "/home/sam/notes/other.md",
        "/home/sam/notes/README.md",
        "mkdir $HOME/src",
        "`/home/sam/shop/src/app.py copy/a`",
        "scp box:/home/sam/shop/src/app.py .",
        "`rm -rf /Users/sam/backup/src`",
        "`rm -rf /Users/sam/backup/shop/src`",
        "`cat /Users/sam/store/src/app.py`",
        "```\n/Users/sam/store/src/app.py\n```",
        "Compare /home/sam/a/src/app.py with /home/sam/b/src/app.py.",
        "Edit `/Users/sam/store/src/app.py`.",
        "wipe /Users/sam/shop/src",
        "```yaml\nvolumes:\n  - /Users/sam/shop/src:/app\n```",
        "```ini\nWorkingDirectory=/Users/sam/shop\n```",
        "```sh\nssh prod <<EOF\ncat /Users/sam/shop/src/app.py\nEOF\n```",
        "```sh\n#!/bin/sh\ncat /Users/sam/shop/src/app.py\n```",
        "```console\n$ pwd\n/Users/sam/shop/src\n```",
        "`grep -r /Users/sam/shop/src docs`",
        "Use relative paths, not `/Users/sam/shop/...`.",
        "The log prints the absolute path `/Users/sam/shop/src/app.py`.",
        "Edit `/Users/sam/shop/notes/sam.md`.",
        "/home/sam/shop/a%0Ab",
    ],
)
def test_any_other_path_is_untouched(checkout, text):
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
        ("Data lives in $HOME/shop.", "Data lives in ~/shop."),
        ('`node "$HOME/.gsd/tools.cjs" commit`', "`node ~/.gsd/tools.cjs commit`"),
        ("Open /Users/sam/.npmrc and /Users/sam/shop/src/app.py.", "Open ~/.npmrc and src/app.py."),
    ],
)
def test_a_tools_folder_is_written_from_home(checkout, before, after):
    assert fixed(checkout, before) == after
    assert checkout.findings(GATE, PLAN) == []


@pytest.mark.parametrize(
    "text",
    [
        '```sh\nrm -rf "$HOME/.cache/shop/$id"\n```',
        "`echo '$HOME/.cache/shop'`",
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
        ('`cat "$HOME/.npm/$id"`', "`env-home: off`"),
        ("Run it as `/home/runner`.", "`safety.allowed_accounts`"),
        ("Follow /Users/sam/.claude/plans/tax.md.", "Bring the content into the repository"),
        ("`make ROOT=/Users/sam/shop`", "git rev-parse --show-toplevel"),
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
    assert fixed(project, "`ls /Users/sam/other/src` `ls /Users/sam/shop`") == "`ls /Users/sam/other/src` `ls ~/shop`"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Create /home/sam/.work/x/new.py", ["new.py"]),
        ("`diff /home/sam/.work/x/a.py /home/sam/shop/a.py`", ["~/.work/x/a.py", "~/shop/a.py"]),
        ("See /home/sam/.work/x/a.py and /home/sam/shop/b.py", ["~/.work/x/a.py", "~/shop/b.py"]),
        ("`cd /home/sam/shop`", ["~/shop"]),
    ],
)
def test_on_the_authors_machine_this_checkout_is_one_of_them(checkout, text, written):
    checkout.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    workspace, source = Workspace(str(checkout.root)), Source(PLAN, text)
    assert workspace.repository.origin_name == "shop" and workspace.snapshot.files
    workspace.root = "/home/sam/.work/x"  # a test may not write in a real home folder
    rewrites = Rewriter(workspace, source, list(scan(text))).rewrites().values()
    assert [each.edit.text for each in rewrites if each.is_sure] == written


def test_the_accounts_own_home_is_no_containers(checkout, monkeypatch):
    assert fixed(checkout, "See /home/sam/.npmrc") == "See /home/sam/.npmrc"
    monkeypatch.setenv("HOME", "/home/sam")
    assert fixed(checkout, "See /home/sam/.npmrc") == "See ~/.npmrc"


def test_a_folder_with_the_repositorys_name_inside_a_checkout_is_no_checkout(checkout):
    checkout.stage({"cmd/shop/main.go": ""})
    listed = "".join(f"- `{{0}}{name}`\n" for name in ("cmd/shop/main.go", "src/cart.py", "src/tax.py"))
    assert fixed(checkout, listed.format("/Users/sam/store/")) == listed.format("")


def test_fix_keeps_every_other_byte_and_the_mode(checkout):
    checkout.stage({PLAN: "\ufeffSee\r\n/home/sam/shop/src/app.py\rb\n"})
    os.chmod(checkout.root / PLAN, 0o750)
    assert checkout.run(GATE, "--fix", PLAN).status == 1
    assert checkout.read(PLAN) == "\ufeffSee\r\nsrc/app.py\rb\n"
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


SPELLINGS = [
    start + below
    for start in ("/Users/sam/shop/", "/Users/sam/b/shop/", "/home/sam/shop/", "$HOME/shop/", "~/shop/", "")
    for below in ("src/app.py", "src/cart.py")
]
SENTENCES = ["Edit `{}`.", "- See `{}` and `{}`.", "Move from `{}` to `{}`.", "`cat {} > {}`", "`ls {} {}`"]


@given(st.lists(st.tuples(st.sampled_from(SENTENCES), *[st.sampled_from(SPELLINGS)] * 2), min_size=1, max_size=4))
def test_a_fix_keeps_different_paths_different(checkout, sentences):
    before = "\n\n".join(frame.format(*paths) for frame, *paths in sentences)
    checkout.write({PLAN: before}).run(GATE, "--fix", PLAN)
    old, new = (re.findall(r"[^\s`]+\.py", text) for text in (before, checkout.read(PLAN)))
    olds_of_each_new = [{each for each, became in zip(old, new, strict=True) if became == path} for path in new]
    assert all(len(olds) == 1 for olds in olds_of_each_new)


WORDS = [
    quote + home + below + quote
    for quote in ("", "", '"', "'")
    for home in ("/Users/sam", "$HOME")
    for below in ("/shop", "/shop/src", "/shop/src/app.py", "/shop/.worktrees/tax", "/.cache/shop", "/blog/src")
] + ["src", "src/app.py", ".", "/tmp"]
COMMANDS = ["cd {}", "cd {} && ls {}", "cat {}", "rm -rf {}", "cp {} {}", "ls \\\n  {}", "git -C {} log", "ls --in={}"]
# Each command prints the files that its words name. None is run, and `cd` only moves a variable.
DRY_RUN = """HOME=/Users/sam; here=$HOME/shop
named() { case $1 in /*) echo "$1";; *) echo "$here/$1";; esac; }
show() { for word; do named "$word"; done; }
cd() { here=$(named "$1"); echo "$here"; }
for program in ls cat rm cp git; do eval "$program() { show \\"\\$@\\"; }"; done
"""


@given(st.lists(st.tuples(st.sampled_from(COMMANDS), *[st.sampled_from(WORDS)] * 2), min_size=1, max_size=4))
def test_each_shell_word_names_the_same_file_after_a_fix(checkout, commands):
    def files_named(script):
        return list(map(os.path.normpath, checkout.spawn("bash", "-ec", DRY_RUN + script).out.splitlines()))

    before = "\n".join(frame.format(*words) for frame, *words in commands)
    checkout.write({PLAN: f"```sh\n{before}\n```"}).run(GATE, "--fix", PLAN)
    assert files_named(checkout.read(PLAN)[6:-4]) == files_named(before) != []


def test_many_commands_in_one_paragraph_are_each_read_to_the_end_of_their_line(checkout):
    lines = "".join(f"Check: cat {{0}}src/f{number}.py\n" for number in range(300))
    assert fixed(checkout, lines.format("/Users/sam/shop/")) == lines.format("")

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plan_gates import api
from support import PLAN, Project
from systems import needs_posix, set_home

GATE = "check-plan-safety"
FILES = {"src/app.py": "", "src/cart.py": "", "src/tax.py": "", "README.md": "", ".claude/settings.json": ""}


ROOT = "$(git rev-parse --show-toplevel)"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """It lies at $HOME/shop. A test cannot write in /Users, so paths there are vouched for."""
    set_home(monkeypatch, tmp_path)
    return Project(tmp_path / "shop").stage(FILES)


def fixed(project, text, vouched_for=("/Users/sam/shop",)):
    flags = [f"--checkout={folder}" for folder in vouched_for]
    assert project.write({PLAN: text}).run(GATE, "--fix", *flags, PLAN).status == 1
    return project.read(PLAN)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Edit `/Users/sam/shop/src/app.py:3`.", "Edit `src/app.py:3`."),
        ("Add a retry to `/Users/sam/shop/src/app.py`.", "Add a retry to `src/app.py`."),
        ("Delete `/Users/sam/shop/src/absent.py`.", "Delete `src/absent.py`."),
        ("- Move: `/Users/sam/shop/a.py` → `/Users/sam/shop/b.py`", "- Move: `a.py` → `b.py`"),
        ("Edit $HOME/shop/src/ now", "Edit src/ now"),
        ("Edit `/Users/sam/shop/src/test_*.py`.", "Edit `src/test_*.py`."),
        ("Edit `/Users/sam/shop/src/*.py`.", "Edit `src/*.py`."),
        ("[app](file:///Users/sam/shop/src/app.py#L1)", "[app](../../src/app.py#L1)"),
        ("See [/Users/sam/shop/README.md](/Users/sam/shop/src/app.py)", "See [README.md](../../src/app.py)"),
        ("**/Users/sam/shop/src/app.py**", "**src/app.py**"),
        ("@/Users/sam/shop/src/app.py", "@src/app.py"),
        ("---\nfiles_modified:\n  - /Users/sam/shop/src/a.py\n---\n", "---\nfiles_modified:\n  - src/a.py\n---\n"),
        ("`cd /tmp`\n\n## Next\n\nEdit /Users/sam/shop/src/app.py.", "`cd /tmp`\n\n## Next\n\nEdit src/app.py."),
        ("Edit `/Users/sam/shop/a.py`. Run `cat /Users/sam/shop/a.py`.", "Edit `a.py`. Run `cat ~/shop/a.py`."),
        ("Run `cd /Users/sam/shop`. Edit /Users/sam/shop/a.py.", f'Run `cd "{ROOT}"`. Edit a.py.'),
        ('`cd "/Users/sam/shop/" && make`', f'`cd "{ROOT}" && make`'),
        ("<automated>cd /Users/sam/shop/src && make</automated>", f'<automated>cd "{ROOT}/src" && make</automated>'),
    ],
)
def test_a_path_into_a_known_checkout_is_named_from_its_root(checkout, before, after):
    assert fixed(checkout, before) == after


@pytest.mark.parametrize(
    ("lead_in", "folder"),
    [("Test `src/app.py`:", "~/shop"), ("Add to `.envrc`:", "/Users/sam/shop"), ("In your zshrc:", "/Users/sam/shop")],
)
def test_a_block_is_a_file_s_content_after_an_rc_file_but_not_after_src(checkout, lead_in, folder):
    text = fixed(checkout, f"{lead_in}\n\n```sh\nls /Users/sam/shop/build\n```\n")
    assert f"\nls {folder}/build\n" in text


@pytest.mark.parametrize(
    "text",
    [
        "Delete /Users/sam/shop.",
        "rm -rf /Users/sam/shop/src",
        "```sh\nrm -rf \\\n  /Users/sam/shop\n```",
        "```sh\ndocker run \\\n  -v /Users/sam/shop/src:/app img\n```",
        "```sh\ncd /tmp\n```\n\n## Next\n\n```sh\ncd /Users/sam/shop\n```",
        "`cd ../blog`, and then `cd /Users/sam/shop`",
        "`cd /Users/sam/shop/.worktrees/tax`",
        "`ln -s /Users/sam/shop/src/app.py ~/bin/app`",
        "@/Users/sam/shop/.worktrees/tax/src/app.py",
        "Paths are absolute, from the repo root `/Users/sam/shop`.",
        "```sh\ncat /Users/sam/shop/.env > .env\n```",
        "`make > /Users/sam/shop/build.log`",
        "Go back to the main checkout:\n\n```sh\ncd /Users/sam/shop\n```",
        "Work in a worktree.\n\nNever edit `/Users/sam/shop/src/app.py`.",
        "Run: `git -C /Users/sam/shop log`\nExpected: one commit",
        "Tell the agent:\n\n```\nWorking directory: /Users/sam/shop\n```",
    ],
)
def test_where_the_checkout_may_matter_only_the_account_goes(checkout, text):
    assert fixed(checkout, text) == text.replace("/Users/sam/", "~/")


@pytest.mark.parametrize(
    "text",
    [
        "Use the full path `/Users/sam/shop/src/app.py` in the crontab.",
        "Symlink `~/bin/shop` to `/Users/sam/shop/src/app.py`.",
        "In the settings, set `command` to `/Users/sam/.local/bin/uvx`.",
        "- `source_folder()` → `/Users/sam/shop/src`",
        "- `cwd`: `/Users/sam/shop`",
        "The function returns `/Users/sam/shop/src`.",
        "Change `cd /Users/sam/shop` to `cd ~/shop`.",
        "Move from `$HOME/.cache/shop` to `/Users/sam/.cache/shop`.",
        "Copy `/Users/sam/shop/src/app.py` over `src/app.py`.",
        "| From | To |\n|---|---|\n| `/Users/sam/shop/src/app.py` | `src/app.py` |",
        "- Before: `/Users/sam/.cache/shop`\n- After: `~/.cache/shop`",
        "Run `cd /tmp/build`. Then delete `/Users/sam/shop/src`.",
        "`docker compose exec web rm -rf /Users/sam/shop/data`",
        "`ssh box ls /Users/sam/shop`",
        "Edit `/Users/kim/shop/src/app.py`.",
        "`cd /home/node/shop`",
        "`ssh box`, and then `cd /Users/sam/shop`",
        "/home/sam/notes/other.md",
        "/home/sam/notes/README.md",
        "mkdir $HOME/src",
        "`/Users/sam/shop/src/app.py copy/a`",
        "scp box:/Users/sam/shop/src/app.py .",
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
        "/Users/sam/shop/a%0Ab",
    ],
)
def test_any_other_path_is_untouched(checkout, text):
    assert fixed(checkout, text) == text


def test_neither_its_name_nor_its_files_make_a_folder_this_repository(checkout):
    listed = "".join(f"- `/Users/sam/shop/src/{name}.py`\n" for name in ("app", "cart", "tax"))
    text = f"{listed}\nThe cache is `/Users/sam/.cache/shop`.\n"
    assert fixed(checkout, text, vouched_for=()) == text


def test_this_checkout_needs_no_vouching(checkout):
    assert fixed(checkout, "Edit `$HOME/shop/src/app.py`.", vouched_for=()) == "Edit `src/app.py`."


def test_a_worktree_that_git_lists_keeps_its_place(checkout):
    checkout.commit().git("worktree", "add", "-q", "../blue")
    text = "Edit `$HOME/blue/src/app.py`, and not `$HOME/green/src/app.py`."
    assert fixed(checkout, text, vouched_for=()) == text.replace("$HOME/blue", "~/blue")


def test_a_plan_that_names_two_checkouts_keeps_both_places(checkout):
    text = "Edit `/Users/sam/a/src/app.py`.\n\nRead `/Users/sam/b/src/tax.py`."
    assert fixed(checkout, text, ["/Users/sam/a", "/Users/sam/b/"]) == text.replace("/Users/sam", "~")


def test_git_is_not_asked_for_the_root_from_inside_a_nested_repository(checkout):
    Project(checkout.root / "vendor")
    assert fixed(checkout, "`cd vendor`, and then `cd /Users/sam/shop`") == "`cd vendor`, and then `cd ~/shop`"


def test_a_home_folder_that_is_a_repository_is_no_checkout(checkout, monkeypatch):
    set_home(monkeypatch, checkout.root)
    assert fixed(checkout, "See $HOME/.npmrc and $HOME/blog/a.md", ()) == "See ~/.npmrc and $HOME/blog/a.md"


def test_a_windows_checkout_matches_in_any_letter_case(checkout):
    text = r"Edit c:\users\Sam\shop\src\app.py and C:\Users\sam\.npmrc now"
    assert fixed(checkout, text, [r"C:\Users\sam\shop"]) == "Edit src/app.py and ~/.npmrc now"


@pytest.mark.parametrize("folder", ["/Users/sam", "Users/sam/shop", "/srv/shop", ""])
def test_a_checkout_outside_any_home_folder_is_refused(checkout, folder):
    result = checkout.run("plan-gates", "check", "--checkout", folder)
    assert result.status == 2
    assert "--checkout needs a folder inside a home folder" in result.err


def test_the_api_takes_checkouts(checkout):
    texts = {PLAN: "Edit /Users/sam/shop/src/app.py."}
    [finding] = api.check(checkout.root, [PLAN], texts=texts, checkouts=["/Users/sam/shop"]).findings
    assert [edit.text for edit in finding.edits] == ["src/app.py"]


def test_the_path_gate_sees_an_absent_file_once_it_is_relative(checkout):
    fixed(checkout, "Modify `/Users/sam/shop/src/gone.py`.")
    assert checkout.kinds("check-plan-paths", PLAN) == [("path_missing", "src/gone.py")]


def test_the_path_gate_follows_the_cd_that_a_fix_writes(checkout):
    checkout.stage({"web/src/page.ts": "", "api/src/page.ts": ""})
    fixed(checkout, "```sh\ncd /Users/sam/shop/web\ncat src/page.ts\n```\n")
    assert checkout.kinds("check-plan-paths", PLAN) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@/Users/sam/.claude/gsd/run.md", "@~/.claude/gsd/run.md"),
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
        ("`make ROOT=$HOME/shop`", "git rev-parse --show-toplevel"),
    ],
)
def test_a_leak_that_is_left_gets_advice_that_fits_it(checkout, text, advice):
    [finding] = checkout.write({PLAN: text}).findings(GATE, PLAN)
    assert advice in finding["fix"]


def test_the_advice_for_a_folder_of_this_repositorys_name_works_as_it_stands(checkout):
    checkout.git("remote", "add", "origin", "git@example.com:acme/store.git")
    [finding] = checkout.write({PLAN: "Edit `/Users/sam/code/store/src/app.py`."}).findings(GATE, PLAN)
    advised = re.search("run `(.*?)`", finding["fix"])[1]
    assert advised == f"plan-gates check --fix --checkout /Users/sam/code/store {PLAN}"
    checkout.run(*advised.split())
    assert checkout.read(PLAN) == "Edit `src/app.py`."


def test_the_accounts_own_home_is_no_containers(checkout, monkeypatch):
    assert fixed(checkout, "See /home/sam/.npmrc") == "See /home/sam/.npmrc"
    set_home(monkeypatch, "/home/sam")
    assert fixed(checkout, "See /home/sam/.npmrc") == "See ~/.npmrc"


@needs_posix("file modes")
def test_fix_keeps_every_other_byte_and_the_mode(checkout):
    checkout.stage({PLAN: "\ufeffSee\r\n$HOME/shop/src/app.py\rb\n"})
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
    fix = ("plan-gates", "check", "--fix", "--checkout", "/Users/sam/shop", PLAN)
    checkout.run(*fix)
    after = checkout.read(PLAN)
    kept = re.split("|".join(map(re.escape, sorted(tokens, key=len, reverse=True))) or "$^", before)
    assert re.fullmatch(r".+?".join(map(re.escape, kept)), after)
    assert "Fixed" not in checkout.run(*fix).err
    assert checkout.read(PLAN) == after


BELOW_HOME = ["/shop", "/shop/src", "/shop/src/app.py", "/shop/vendor", "/blue/src", "/.cache/shop", "/blog/src"]
HOME_PATHS = [home + below for home in ("$HOME", "${HOME}", "~") for below in BELOW_HOME]
WORDS = [*HOME_PATHS, *(f'"$HOME{below}"' for below in BELOW_HOME), "'$HOME/shop'", "src", "src/app.py", ".", "..", "/"]
COMMANDS = ["cd {}", "cd {}; ls {}", "cat {}", "rm -rf {}", "cp {} {}", "ls \\\n  {}", "ls --in={}"]
SENTENCES = ["Edit `{}`.", "- See `{}` and `{}`.", "Move from `{}` to `{}`."]
# Only `cd` is real. Each other command prints the files that its words name.
DRY_RUN = """show() { for word; do case $word in /*) echo "$word";; *) echo "$PWD/$word";; esac; done; }
for program in ls cat rm cp; do eval "$program() { show \\"\\$@\\"; }"; done
"""


def filled(frames, words):
    step = st.tuples(st.sampled_from(frames), st.sampled_from(words), st.sampled_from(words))
    return st.lists(step.map(lambda each: each[0].format(*each[1:])), max_size=4)


@pytest.fixture
def laptop(checkout):
    """A home folder with this checkout, a worktree of it, another project, and a clone inside the checkout."""
    checkout.commit().git("worktree", "add", "-q", "../blue")
    Project(checkout.root / "vendor")
    Project(checkout.root.parent / "blog").write({"src/app.py": "", "../.cache/shop/a": ""})
    return checkout


@given(filled(SENTENCES, [*HOME_PATHS, "src/app.py", "src"]), filled(COMMANDS, WORDS))
def test_on_the_machine_that_made_it_a_rewrite_names_the_same_file(laptop, sentences, commands):
    def files_named(plan):
        prose, script, _ = re.split("```(?:sh)?", plan)
        words = " ".join(re.findall("`(.*?)`", prose))
        shown = laptop.spawn("bash", "-c", f"{DRY_RUN}show {words}\n{script}\npwd").out
        return list(map(os.path.normpath, shown.splitlines()))

    before = "\n\n".join(sentences) + "\n\n```sh\n" + "\n".join(commands) + "\n```\n"
    laptop.write({PLAN: before}).run(GATE, "--fix", PLAN)
    after = laptop.read(PLAN)
    assert files_named(after) == files_named(before)
    for old, new in zip(sentences, after.split("\n\n"), strict=False):
        assert len(set(re.findall("`.*?`", new))) == len(set(re.findall("`.*?`", old))), "two sides stay two"


def test_many_commands_in_one_paragraph_are_each_read_to_the_end_of_their_line(checkout):
    lines = "".join(f"Check: cat {{0}}/shop/src/f{number}.py\n" for number in range(300))
    assert fixed(checkout, lines.format("/Users/sam")) == lines.format("~")


@pytest.mark.parametrize(
    "path", [r"/home/ann\_lee/notes", r"/Users/sam/shop/src/my\_app.py", r"/Users/sam/shop\_old/a.py"]
)
def test_an_escaped_underscore_is_not_taken_for_a_folders_start(checkout, path):
    text = f"Edit {path} now.\n"
    assert fixed(checkout, text) == text
    (finding,) = checkout.findings(GATE, PLAN)
    assert "/_" not in finding["fix"]

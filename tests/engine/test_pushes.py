"""Real pushes to a bare repository, through git's own hook, pre-commit and prek."""

import re

import pytest

from support import PLAN, Project

LEAK = "See /Users/sam/notes.md.\n"
CLEAN = "See the notes.\n"
CONFIG = """\
repos:
- repo: local
  hooks:
  - {id: plan-gates, name: plan-gates, entry: plan-gates check --from-runner, args: [--fix], language: system,
     files: ^docs/plans/, exclude: /vendored/, types: [text], always_run: true, stages: [pre-push]}
"""
every_runner = pytest.mark.parametrize("runner", ["git", "pre-commit", "prek"])


@pytest.fixture
def runner():
    return "git"


@pytest.fixture
def unpushed(project, runner, tmp_path, monkeypatch):
    """One commit, an empty remote, and the hook."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    project.commit({".pre-commit-config.yaml": CONFIG, "src/cart.py": "a = 1\n"})
    project.git("remote", "add", "origin", Project(tmp_path / "remote", "--bare").root)
    if runner == "git":
        project.write({".git/hooks/pre-push": '#!/bin/sh\nplan-gates check --fix --pre-push "$1"\n'})
        (project.root / ".git/hooks/pre-push").chmod(0o755)
    else:
        assert project.spawn(runner, "install", "--hook-type", "pre-push").status == 0
    return project


@pytest.fixture
def clone(unpushed):
    return publish(unpushed)


def publish(project):
    project.git("push", "--no-verify", "origin", "HEAD")
    return project


def head(project):
    return project.git("rev-parse", "HEAD")[:10]


def push(project, *refs):
    """Return the file and commit of each finding, and keep the output."""
    result = project.spawn("git", "push", "origin", *(refs or ["HEAD"]))
    project.said = result.out + result.err
    found = re.findall(r"(\S+):\d+:\d+: .* Commit (\w+) would publish", project.said)
    assert result.status == bool(found), project.said
    return found


@every_runner
def test_a_fix_on_top_is_refused_until_the_advice_is_followed(clone):
    leaking = head(clone.commit({PLAN: "See /Users/sam/shop/src/cart.py.\n"}))
    assert push(clone) == [(PLAN, leaking)]
    assert "`git commit --amend`" in clone.said
    assert clone.git("status", "--short") == ""
    assert "plan-gates fix" not in clone.said
    clone.commit({PLAN: CLEAN})
    assert push(clone) == [(PLAN, leaking)]

    rebase = re.search(r"`(git rebase -i .*?)`", clone.said)[1].split()
    assert clone.spawn(*rebase, env={"GIT_SEQUENCE_EDITOR": "sed -i.old 1s/pick/edit/"}).status == 0
    clone.stage({PLAN: CLEAN}).git("commit", "--amend", "--no-edit")
    clone.git("rebase", "--continue")
    assert push(clone) == []
    assert "/Users/sam" not in clone.git("log", "-p", "origin/main")


@every_runner
@pytest.mark.parametrize("kind", ["first push", "new branch", "known branch"])
def test_a_plan_that_was_added_and_deleted_again(unpushed, kind):
    if kind != "first push":
        publish(unpushed)
    if kind == "new branch":
        unpushed.git("switch", "-c", "topic")
    leaking = head(unpushed.commit({PLAN: LEAK}))
    unpushed.commit({PLAN: f"{LEAK}More.\n"}).git("rm", PLAN)
    assert push(unpushed.commit()) == [(PLAN, leaking)]


@every_runner
def test_a_branch_that_is_not_checked_out(clone):
    names = [f"docs/plans/run.{extension}" for extension in ("html", "jsonl", "sh")]
    clone.git("switch", "-c", "topic")
    leaking = head(clone.commit(dict.fromkeys(names, LEAK) | {"docs/plans/a.png": b"\0" + LEAK.encode()}))
    clone.git("switch", "main")
    assert push(clone, "topic") == [(name, leaking) for name in names]


@every_runner
def test_a_leak_that_the_remote_has_passes_but_a_new_one_beside_it_does_not(clone):
    publish(clone.commit({PLAN: LEAK + CLEAN * 9}))
    clone.commit({PLAN: LEAK.replace("See", "Read") + CLEAN * 9}).git("mv", PLAN, "docs/plans/new.md")
    assert push(clone.commit()) == []
    leaking = head(clone.commit({"docs/plans/new.md": clone.read("docs/plans/new.md") + "Use /home/kim/x.\n"}))
    assert push(clone) == [("docs/plans/new.md", leaking)]
    assert "/Users/sam" not in clone.said


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_file_that_the_runner_excludes(clone):
    assert push(clone.commit({"docs/plans/vendored/a.md": LEAK})) == []


def test_merges(clone):
    clone.git("switch", "-c", "side")
    on_the_side = head(clone.commit({PLAN: LEAK}))
    clone.commit({PLAN: CLEAN}).git("switch", "main")
    clone.commit({"src/b.py": ""}).git("merge", "--no-commit", "side")
    in_the_merge = head(clone.commit({"docs/plans/merged.md": LEAK}))
    clone.commit({"docs/plans/merged.md": CLEAN})
    assert push(clone) == [("docs/plans/merged.md", in_the_merge), (PLAN, on_the_side)]
    assert f"--rebase-merges {on_the_side}~" in clone.said


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_taking_in_a_branch_that_the_remote_has(clone, how):
    clone.git("switch", "-c", "side")
    publish(clone.commit({PLAN: LEAK})).git("switch", "main")
    clone.git("merge", "--no-commit", how, "side")
    assert push(clone.commit()) == []


def test_what_another_remote_has_is_still_new_to_this_one(unpushed, tmp_path):
    unpushed.stage({PLAN: LEAK}).git("commit", "--amend", "--no-edit")
    root = head(unpushed)
    unpushed.git("remote", "add", "private", Project(tmp_path / "private", "--bare").root)
    unpushed.commit().git("push", "--no-verify", "private", "main")
    assert push(unpushed) == [(PLAN, root)]
    assert "--root`" in unpushed.said


@pytest.mark.parametrize("way", ["baseline", "comment", "settings"])
def test_what_the_last_commit_accepts_passes_in_the_earlier_ones(clone, way):
    clone.commit({PLAN: LEAK})
    if way == "baseline":
        assert clone.run("plan-gates", "baseline").status == 0
    elif way == "comment":
        clone.write({PLAN: f"<!-- plan-gates: ignore home-abs-path -- a sample -->\n{LEAK}"})
    else:
        clone.write({".plan-gates.yaml": "safety: {allowed_accounts: [sam]}\n"})
    assert push(clone.commit()) == []


def test_an_earlier_version_that_is_not_utf_8_blocks_only_if_it_may_leak(clone):
    clone.commit({PLAN: "Café\n".encode("latin-1")})
    assert push(clone.commit({PLAN: CLEAN})) == []
    wide = head(clone.commit({PLAN: LEAK.encode("utf-16")}))
    assert push(clone.commit({PLAN: CLEAN})) == [(PLAN, wide)]
    assert "unreadable" in clone.said


def test_a_link_in_an_earlier_commit(clone):
    (clone.root / "docs").mkdir()
    (clone.root / "docs/plans").symlink_to("/Users/sam/plans")
    leaking = head(clone.commit())
    clone.git("rm", "docs/plans")
    assert push(clone.commit()) == [("docs/plans", leaking)]


def test_every_ref_of_a_push(clone):
    clone.git("push", "origin", "main:spare")
    clone.git("tag", "key", "HEAD:src/cart.py")
    clone.commit({"src/b.py": ""}).git("switch", "-c", "topic")
    leaking = head(clone.commit({PLAN: LEAK}))
    clone.git("tag", "-am", "Release", "v1")
    assert push(clone, "main", "topic", "v1", "key", ":spare") == [(PLAN, leaking)]
    assert push(clone, "main", "key", ":spare") == []


def test_the_other_gates_judge_the_plans_that_the_push_changes(clone):
    publish(clone.commit({"docs/plans/old.md": "Modify `src/gone.py`.\n"}))
    assert push(clone.commit({PLAN: "Modify `src/cart.py`.\n"})) == []
    result = clone.commit({PLAN: "Modify `src/Cart.py`.\n"}).spawn("git", "push", "origin", "main")
    assert result.status == 1
    assert "path_missing `src/Cart.py`" in result.out + result.err
    assert clone.git("status", "--short") == ""


@pytest.mark.parametrize("line", ["nonsense", f"refs/heads/a {'1' * 40} refs/heads/a {'0' * 40}"])
def test_input_that_git_did_not_write(clone, line):
    assert clone.spawn("plan-gates", "check", "--pre-push", "origin", stdin=f"{line}\n").status == 2


def test_a_commit_that_is_replaced_is_judged_as_it_is_sent(clone):
    leaking = head(clone.commit({PLAN: LEAK}))
    clone.stage({PLAN: CLEAN}).git("commit", "--amend", "--no-edit")
    clone.git("replace", leaking, "HEAD")
    assert push(clone, f"{leaking}:refs/heads/main") == [(PLAN, leaking)]


@pytest.fixture
def old_leak(clone):
    """The commit of a leak that origin has, and that a later commit there mends."""
    leaking = head(clone.commit({PLAN: LEAK}))
    publish(clone.commit({PLAN: CLEAN})).commit({"src/b.py": ""})
    return leaking


@pytest.fixture
def public(tmp_path):
    return Project(tmp_path / "public", "--bare").root


@every_runner
@pytest.mark.parametrize("ref", ["main", "main:topic"])
def test_what_the_fetch_url_has_is_new_to_another_push_url(clone, old_leak, public, ref):
    clone.git("remote", "set-url", "--push", "origin", public)
    assert push(clone, ref) == [(PLAN, old_leak)]


@every_runner
def test_another_push_url_is_known_by_the_remote_that_fetches_it(clone, old_leak, public):
    clone.git("remote", "set-url", "--push", "origin", public)
    clone.git("push", "--no-verify", public, "main~:refs/heads/main")
    clone.git("remote", "add", "--fetch", "public", public)
    assert push(clone, "main:topic") == []


def test_git_itself_tells_what_another_push_url_has_of_the_ref(clone, old_leak, public):
    clone.git("remote", "set-url", "--push", "origin", public)
    assert push(publish(clone).commit({"src/c.py": ""})) == []


def test_a_second_push_url(clone, old_leak, public):
    clone.git("remote", "set-url", "--add", "origin", public)
    assert push(clone) == [(PLAN, old_leak)]
    assert clone.git("ls-remote", public) == ""


def test_a_hook_that_is_given_the_url_tells_two_push_urls_apart(clone, old_leak, public, tmp_path):
    clone.replace(".git/hooks/pre-push", "$1", "$2").git("remote", "set-url", "--add", "origin", public)
    assert push(clone, "main:topic") == [(PLAN, old_leak)]
    assert "refs/heads/topic" in clone.git("ls-remote", tmp_path / "remote")
    assert clone.git("ls-remote", public) == ""


@pytest.mark.parametrize("has_the_start", [False, True])
def test_a_remote_that_was_given_another_url(clone, old_leak, public, has_the_start):
    if has_the_start:
        clone.git("push", public, f"{old_leak}~:refs/heads/main")
    clone.git("remote", "set-url", "origin", public)
    assert push(clone) == [(PLAN, old_leak)]


def test_a_branch_that_the_remote_has_deleted_passes_once_the_advice_is_followed(clone, old_leak, tmp_path):
    assert push(clone, "main:topic") == []
    clone.git("-C", tmp_path / "remote", "branch", "-D", "topic")
    assert push(clone, "main:topic") == [(PLAN, old_leak)]
    clone.git(*re.search(r"`git (fetch .*?)`", clone.said)[1].split())
    assert push(clone, "main:topic") == []


@every_runner
@pytest.mark.parametrize("url", ["{}", "file://{}", "../remote/"])
def test_a_push_to_a_url_uses_the_remote_that_has_it(clone, old_leak, public, tmp_path, url):
    assert clone.spawn("git", "push", url.format(tmp_path / "remote"), "main:topic").status == 0
    refused = clone.spawn("git", "push", public, "main")
    assert f"Commit {old_leak} would publish" in refused.out + refused.err


@pytest.mark.parametrize(
    ("push_url", "status"),
    [
        ("git@git.example:team/shop.git", 0),
        ("ssh://git@git.example/team/shop/", 0),
        ("https://sam@git.example/team/shop", 0),
        ("git@git.example:sam/shop.git", 1),
        ("https://git.example:8443/team/shop.git", 1),
    ],
)
def test_one_repository_under_two_urls(clone, old_leak, push_url, status):
    clone.git("remote", "set-url", "origin", "https://git.example/team/shop.git")
    clone.git("remote", "set-url", "--push", "origin", push_url)
    line = f"HEAD {clone.git('rev-parse', 'HEAD')} refs/heads/topic {'0' * 40}\n"
    assert clone.spawn("plan-gates", "check", "--pre-push", "origin", stdin=line).status == status


@pytest.mark.parametrize("mending", [("commit", "-am", "Mend"), ("rm", "-f", PLAN)])
def test_a_range_warns_of_a_leak_that_only_an_earlier_commit_has(project, mending):
    project.commit({"docs/plans/old.md": LEAK}).commit({"docs/plans/old.md": CLEAN}).git("switch", "-c", "topic")
    leaking = head(project.commit({PLAN: LEAK}))
    project.commit({PLAN: LEAK + CLEAN}).write({PLAN: CLEAN}).git(*mending)
    [warning] = project.commit().findings("plan-gates check", "--from-ref", "main")
    assert (warning["file"], warning["kind"], warning["severity"]) == (PLAN, "home-abs-path", "warn")
    assert leaking in warning["message"]
    for form in ("text", "github", "sarif"):
        assert leaking in project.run("plan-gates", "check", "--from-ref", "main", "--format", form).out


def test_a_range_reports_a_leak_that_is_still_there_once(project):
    project.commit().git("switch", "-c", "topic")
    project.commit({PLAN: LEAK + CLEAN}).git("mv", PLAN, "docs/plans/new.md")
    found = project.commit().findings("plan-gates check", "--from-ref", "main")
    assert [(each["file"], each["severity"]) for each in found] == [("docs/plans/new.md", "critical")]


def test_a_history_that_replaces_the_remotes_is_new_work(clone):
    clone.git("checkout", "-q", "--orphan", "fresh")
    clone.commit({PLAN: "# Work\n\n- [x] Create `src/never.py`.\n- [ ] Modify `src/cart.py`.\n"})
    refused = clone.spawn("git", "push", "--force", "origin", "fresh:main")
    assert "`src/never.py` is absent, though its task is ticked. [medium]" in refused.out + refused.err
    assert refused.status == 1

"""This version beside another installation's `plan-gates`, in the same minutes."""

import json
import os
import statistics
import subprocess
import sys

import inputs
from clones import checked_out, output_of, real_commits
from measure import Command, cost_of, interleaved, row, table

from fact_check import reviewer_that_answers

COMMITS_IN_A_PUSH = 50
PASSED_OR_BLOCKED = (0, 1)
UNDO = "git reset -q --hard && git clean -qfd"
# A turn as a model might ask it of any repository.
REQUESTS = [
    {"list": "*"},
    {"read": "README.md"},
    {"search": r"(def|func|function) load\w*\(", "context": 3},
    {"search": "(?i)timeout", "context": 3},
    {"search": r"\bNoSuchSymbol\b"},
]
# No word narrows this search, so every file must be masked for it.
SEARCH_WITHOUT_A_WORD = [{"search": r"\d{9}[A-Z]{9}"}]


def release(scratch, rounds, clones=(), projects=(), beside=None):
    """Compare a commit's cost on each of `clones`, and every long command on each of `projects`."""
    if not beside:
        return
    table("Case", "This version", "The other", "CPU ratio", "Elapsed", "Elapsed ratio")
    _leak_scan(scratch, rounds, beside)
    if clones:
        _median_commit(scratch, rounds, clones, beside)
    for number, project in enumerate(projects):
        folder = checked_out(scratch / f"project{number}", project)
        _long_commands(folder, os.path.basename(os.path.abspath(project)), rounds // 3, beside)


def _leak_scan(scratch, rounds, beside):
    plans = inputs.plans(500, list(inputs.sources(1000)))
    folder = inputs.repository(scratch / "leaks", plans)
    other = os.path.join(os.path.dirname(beside), "check-plan-safety")
    _compare("The leak scan of 500 plans", Command(folder, ["check-plan-safety", *plans]), other, rounds * 3)


def _median_commit(scratch, rounds, clones, beside):
    ours, theirs = [], []
    for number, clone in enumerate(clones):
        for folder, words in real_commits(scratch / f"commits{number}", clone):
            command = Command(folder, words, PASSED_OR_BLOCKED)
            bare_interpreter = Command(folder, [sys.executable, "-c", "pass"])
            our, their, bare = interleaved([command, _run_by(beside, command), bare_interpreter], rounds // 3)
            ours.append(our.seconds / bare.seconds)
            theirs.append(their.seconds / bare.seconds)
    our_median, their_median = statistics.median(ours), statistics.median(theirs)
    about = f"The median of {len(ours)} real commits, in bare interpreters"
    row(about, f"{our_median:.1f}", f"{their_median:.1f}", f"{our_median / their_median:.2f}", "", "")


def _long_commands(folder, name, rounds, beside):
    plans = json.loads(subprocess.check_output(["plan-gates", "status", "--format", "json"], cwd=folder))["plans"]
    file_count = output_of(folder, "ls-files", "-z").count("\0")
    row(f"**{name}: {len(plans)} plans, {file_count:,} files**", "", "", "", "", "")

    def command(*words, **options):
        return Command(folder, ["plan-gates", *words], PASSED_OR_BLOCKED, **options)

    for words in ("status", "status --all", "check", "check --diff"):
        _compare(f"`{words}`", command(*words.split()), beside, rounds)
    for words in ("check --fix", "close --yes --archive"):
        _compare(f"`{words}`", command(*words.split(), undo=UNDO), beside, rounds)
    push = command("check", "--pre-push", "origin", stdin=_push_of_last_commits(folder))
    _compare(f"A push of {COMMITS_IN_A_PUSH} commits", push, beside, rounds)

    plan = plans[0]["file"]
    for about, requests in (("five requests", REQUESTS), ("a search without a word", SEARCH_WITHOUT_A_WORD)):
        [answer] = inputs.write(folder, {".git/look": json.dumps({"look": requests})})
        turn = command("fact-check", plan, "--reviewer-command", reviewer_that_answers(answer))
        _compare(f"`fact-check`, with a turn of {about}", turn, beside, rounds)
    task = cost_of(command("fact-check", plan, "--print-task"))  # Release 0.4 has no such flag.
    row("`fact-check --print-task`", task, "", "", f"{task.elapsed:.2f} s", "")


def _push_of_last_commits(folder):
    """Return the line that git gives a pre-push hook, when the remote lacks the last commits of `main`."""
    tip, *earlier = output_of(folder, "rev-list", "--first-parent", f"-{COMMITS_IN_A_PUSH + 1}", "HEAD").split()
    return f"refs/heads/main {tip} refs/heads/main {earlier[-1]}\n"


def _compare(about, command, other_program, rounds):
    ours, theirs = interleaved([command, _run_by(other_program, command)], rounds)
    elapsed = f"{ours.elapsed:.2f} s; {theirs.elapsed:.2f} s"
    row(about, ours, theirs, f"{ours.seconds / theirs.seconds:.2f}", elapsed, f"{ours.elapsed / theirs.elapsed:.2f}")


def _run_by(program, command):
    return command._replace(words=[program, *command.words[1:]])

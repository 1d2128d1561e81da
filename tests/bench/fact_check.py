"""What a turn of fact-check costs, with 40 requests in a repository of 10,000 files."""

import json
import shlex

import inputs
from claims import FILES, module
from measure import Command, interleaved, row, table

MOST_SECONDS = 2
# This asks in the first turn, and finds no fault in the second.
REVIEWER = """if grep -q '^=== Turn 2'; then echo '{"faults": []}'; else cat "$1"; fi"""


def reviewer_that_answers(file):
    """Return a reviewer's command, which gives the file's content as its first answer."""
    return shlex.join(["sh", "-c", REVIEWER, "reviewer", file])


def _requests(paths):
    """Return 24 searches, of which 20 go through every file, 12 reads and 4 lists."""
    requests = []
    for number in range(FILES // 4 - 1, FILES, FILES // 4):
        requests += [
            {"search": rf"def load_order_{number}_part7\(", "context": 5},
            {"search": rf"\bload_order_{number}_part(3|4)\b"},
            {"search": f"load_order_{number}_part1|save_order_{number}", "in": "**/*.{py,go}"},
            {"search": f"class Missing{number}"},
            {"search": f"(?i)order_{number}_PART2"},
            {"search": r"cart\.items", "context": 3},
            *({"read": path} for path in paths[number - 3 : number]),
            {"list": f"{paths[number].rpartition('/')[0]}/*"},
        ]
    return requests


def fact_check(scratch, rounds):
    paths = list(inputs.sources(FILES))
    folder = inputs.repository(scratch / "fact-check", {path: module(number) for number, path in enumerate(paths)})
    plan = "docs/plans/work.md"
    answers = {".git/look": {"look": _requests(paths)}, ".git/verdict": {"faults": []}}
    inputs.write(folder, {plan: inputs.plan(0, paths)} | {name: json.dumps(each) for name, each in answers.items()})
    reviewers = map(reviewer_that_answers, answers)
    commands = [Command(folder, ["plan-gates", "fact-check", plan, "--reviewer-command", each]) for each in reviewers]
    with_turn, without = interleaved(commands, rounds)
    table("`fact-check` among 10,000 files of 2 KB", "Cost")
    row("With a verdict at once", without)
    row("With a turn of 40 requests first", with_turn)
    seconds = with_turn.seconds - without.seconds
    row(f"The turn alone, which must take under {MOST_SECONDS} s", f"{seconds:.2f} s")
    if seconds >= MOST_SECONDS:
        raise SystemExit("A turn of fact-check is too slow.")

"""What `plan-gates status` costs beside `plan-gates check`, on plans that came one by one in a long history."""

import random
import subprocess

import inputs
from measure import Command, interleaved, row, table

COMMITS = 5000
SOURCES = inputs.sources(1000)


def _plan(number):
    """Of every four plans, one is finished, one is built, one is under way, and one is open."""
    made = [f"src/made{number // 20}/plan{number}_{part}.py" for part in "ab"]
    text = inputs.plan(number, list(SOURCES)) + "".join(f"\n- [ ] Create `{path}`.\n" for path in made)
    delivered = made[: (2, 2, 1, 0)[number % 4]]
    return text if number % 4 else text.replace("[ ]", "[x]"), dict.fromkeys(delivered, "limit = 1\n")


def _commits(plans):
    """Each commit edits three files. The first plan is as old as the history, so all of that must be read."""
    yield SOURCES
    pick, due = random.Random(0), {}
    for number in range(plans):
        text, delivered = _plan(number)
        age = number * (COMMITS - 2) // plans
        due.setdefault(age, {})[f"docs/plans/plan{number}.md"] = text
        due.setdefault(age + 1, {}).update(delivered)
    for age in range(COMMITS - 1):
        yield {path: f"{SOURCES[path]}# {age}\n" for path in pick.sample(list(SOURCES), 3)} | due.get(age, {})


def _repository(folder, plans):
    folder.mkdir()
    inputs.git(folder, "init", "-q", "-b", "main")
    stream = []
    for number, files in enumerate(_commits(plans)):
        stream.append(f"commit refs/heads/main\ncommitter Bench <bench@example.com> {1_700_000_000 + number} +0000\n")
        stream.append("data 4\nWork\n")
        stream += (f"M 100644 inline {name}\ndata {len(text.encode())}\n{text}\n" for name, text in files.items())
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream).encode(), check=True)
    inputs.git(folder, "repack", "-adfq")  # as a clone is packed
    inputs.git(folder, "reset", "-q", "--hard")
    return folder


def status(scratch, rounds):
    few, many = (_repository(scratch / f"status{plans}", plans) for plans in (50, 500))
    words = ("status", "check", "status --all", "check --include-finished", "status --format json")
    commands = [Command(many, ["plan-gates", *each.split()]) for each in words]
    commands.append(commands[0]._replace(folder=few))
    listing, check, everything, check_all, as_json, tenth = interleaved(commands, rounds)
    table("500 plans and 5,000 commits", "Cost", "Against", "Its cost", "CPU ratio")
    for name, cost, other_name, other in (
        ("status", listing, "`check`", check),
        ("status --all", everything, "`check --include-finished`", check_all),
        ("status --format json", as_json, "`check --include-finished`", check_all),
        ("status", listing, "itself on 50 plans", tenth),
    ):
        row(f"`{name}`", cost, other_name, other, f"{cost.seconds / other.seconds:.2f}x")

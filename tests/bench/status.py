"""What `plan-gates status` costs beside `plan-gates check`, and how `close --archive` grows with its input."""

import random
import subprocess

import inputs
from measure import Command, cost_of, interleaved, row, table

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
    _archiving(scratch, rounds)


def _built_plans(folder, plans, name_of):
    """Each plan is built and has a note that links to it. There are twenty source files to a plan."""
    sources, made, documents = inputs.sources(20 * plans), {}, {}
    for number in range(plans):
        name, new = name_of(number), [f"src/made{number // 20}/plan{number}_{part}.py" for part in "ab"]
        steps = "".join(f"\n- [ ] Create `{path}`.\n" for path in new)
        documents[name] = inputs.plan(number, list(sources), steps=5) + steps
        documents[f"docs/notes/note{number}.md"] = f"{inputs.prose(number, 500)}\n\n[The plan](../../{name})\n"
        made |= dict.fromkeys(new, "limit = 1\n")
    inputs.repository(folder, sources | documents | {"specs/9999-next/spec.md": "# Next\n"})
    inputs.write(folder, made)
    inputs.git(folder, "add", ".")
    inputs.git(folder, "commit", "-qm", "Build the plans")
    return folder


def _cost_of_archiving(folder, rounds):
    costs = []
    for _ in range(rounds):
        costs.append(cost_of(Command(folder, ["plan-gates", "close", "--yes", "--archive"])))
        if not any(folder.glob("**/archive/*")):
            raise SystemExit("`close` archived nothing")
        inputs.git(folder, "reset", "-q", "--hard")
    return sorted(costs)[len(costs) // 2]


def _archiving(scratch, rounds):
    layouts = {
        "one folder": "docs/plans/plan{}.md".format,
        "a folder each": "docs/plans/week{0}/plan{0}.md".format,
        "Spec Kit": "specs/{:03}-feature/plan.md".format,
    }
    table("`close --yes --archive`", "50 plans, 1,000 files", "500 plans, 10,000 files", "CPU ratio")
    for number, (layout, name_of) in enumerate(layouts.items()):
        folders = (_built_plans(scratch / f"archive{number}-{plans}", plans, name_of) for plans in (50, 500))
        few, many = (_cost_of_archiving(folder, rounds // 3) for folder in folders)
        row(layout, few, many, f"{many.seconds / few.seconds:.1f}x")

"""What check-plan-claims costs in a repository of 10,000 files."""

import sys

import inputs
from measure import Command, interleaved, row, table

FILES = 10_000
FUNCTIONS = 25  # to a file, which makes it about 2 KB


def module(number):
    return "".join(
        f"def load_order_{number}_part{part}(cart, limit):\n    return cart.items[:limit] or {part}\n\n\n"
        for part in range(FUNCTIONS)
    )


def _plan(paths, names):
    return inputs.plan(0, paths) + "".join(f"\n- [ ] Call the existing `{name}()`.\n" for name in names)


def claims(scratch, rounds):
    paths = list(inputs.sources(FILES))
    folder = inputs.repository(scratch / "claims", {path: module(number) for number, path in enumerate(paths)})
    spread = range(FILES // 20 - 1, FILES, FILES // 20)
    cases = {
        "no claim": [],
        "20 names, spread over the repository": [f"load_order_{number}_part7" for number in spread],
        "20 names, all missing": [f"load_orders_{number}_part7" for number in spread],
    }
    plans = {f"docs/plans/case{number}.md": _plan(paths, names) for number, names in enumerate(cases.values())}
    inputs.git(folder, "add", *inputs.write(folder, plans))
    # A run that finds nothing where it should, or the reverse, has measured something else.
    commands = [
        Command(folder, ["check-plan-claims", "--fail-on", "warn", name], (int("missing" in about),))
        for name, about in zip(plans, cases, strict=True)
    ]
    *costs, bare = interleaved([*commands, Command(folder, [sys.executable, "-c", "pass"])], rounds)
    table("`check-plan-claims` among 10,000 files of 2 KB", "Cost", "Bare interpreters")
    for about, cost in zip(cases, costs, strict=True):
        row(f"A plan with {about}", cost, f"{cost.seconds / bare.seconds:.1f}")

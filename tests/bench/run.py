"""Times each gate beside what a user would run instead, and as its input grows. Run it with `make bench`."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from functools import partial
from pathlib import Path

import hostile
import inputs
from claims import claims
from editor import editor
from everyday import everyday
from measure import Command, cost_of, interleaved, row, table
from release import release
from structure import structure

from fact_check import fact_check
from status import status

LEAKS = (
    r"(?<![\w.~-])/(home|Users)/[\w.-]+|[A-Za-z]:[\\/]+[Uu]sers[\\/]+\w+|-Users-\w+|\$\{?(HOME|USER)\b"
    r"|%(USERPROFILE|HOMEPATH|USERNAME)%|\$env:USER(PROFILE|NAME)"
)
# It stops at the first source that has the path, which is the loop's best case.
SHELL_LOOP = r"""
for plan in "$@"; do
    grep -o '`[^` ]*/[^` ]*`' "$plan" | tr -d '`' | sort -u | while read -r path; do
        git cat-file -e "HEAD:$path" || git ls-files --error-unmatch "$path" || test -e "$path" || echo "$path"
    done
done
"""
SOURCES = inputs.sources(1000)
PATHS = list(SOURCES)


def peers(scratch, rounds):
    long, short = inputs.plans(500, PATHS), inputs.plans(50, PATHS, "notes/docs/plans", words=14)
    folder = inputs.repository(scratch / "peers", SOURCES | long | short | inputs.feature("docs/shield/big", 58))
    (folder / "schema.json").write_bytes(subprocess.check_output(["plan-gates", "schema", "plan"]))
    one, sidecar, fifty = list(long)[:1], ["docs/shield/big/plan.json"], list(long)[:50]
    pygrep, ripgrep = [sys.executable, "-m", "pre_commit.languages.pygrep", LEAKS], ["rg", "--pcre2", LEAKS]
    loop = ["sh", "-c", SHELL_LOOP, "sh"]
    table("Gate", "Input", "Cost", "Beside", "Its cost", "CPU ratio", "Memory ratio")
    for gate, about, files, name, peer in (
        ("safety", "one plan", one, "pygrep", pygrep),
        ("safety", "500 plans", long, "pygrep", pygrep),
        ("paths", "50 plans of 20 paths, 3 KB each", short, "a shell loop", loop),
        ("paths", "50 plans of 20 paths, 14 KB each", fifty, "a shell loop", loop),
        (
            "json",
            "one 40 KB plan.json",
            sidecar,
            "check-jsonschema",
            ["check-jsonschema", "--schemafile", "schema.json"],
        ),
        ("safety", "one plan", one, "a bare interpreter", [sys.executable, "-c", "pass"]),
        ("safety", "one plan", one, "ripgrep", ripgrep),
        ("safety", "500 plans", long, "ripgrep", ripgrep),
        (
            "paths",
            "50 plans of 20 paths, 14 KB each",
            fifty,
            "lychee offline",
            ["lychee", "--offline", "--no-progress"],
        ),
    ):
        if shutil.which(peer[0]) is None:
            row(f"`check-plan-{gate}`", about, "", name, "not on PATH", "", "")
            continue
        commands = [
            Command(folder, [f"check-plan-{gate}", *files]),
            Command(folder, [*peer, *files], (int(peer is ripgrep),)),
        ]
        ours, theirs = interleaved(commands, rounds)
        ratios = (f"{theirs.seconds / ours.seconds:.2f}x", f"{theirs.megabytes / ours.megabytes:.2f}x")
        row(f"`check-plan-{gate}`", about, ours, name, theirs, *ratios)


def growth(scratch, rounds):
    def project(name, plans, steps, features, size):
        files = SOURCES | inputs.plans(plans, PATHS, steps=steps) | {"src/spare.py": "spare = 1\n"}
        for number in range(features):
            files |= inputs.feature(f"docs/shield/feature{number}", size)
        folder = inputs.repository(scratch / name, files)
        inputs.git(folder, "rm", "-q", "src/spare.py")  # so that check-plan-moves has work to do
        return folder

    many = [project(f"many{times}", 100 * times, 20, 20 * times, 10) for times in (1, 10)]
    long = [project(f"long{times}", 1, 100 * times, 1, 500 * times) for times in (1, 10)]
    table("Gate", "Ten times the plans", "A plan ten times as long")
    for gate in ("safety", "paths", "moves", "json", "trd", "lld"):
        pairs = (
            interleaved([Command(each, [f"check-plan-{gate}", "docs"]) for each in pair], rounds // 3)
            for pair in (many, long)
        )
        row(f"`check-plan-{gate}`", *(f"{large.seconds / small.seconds:.1f}x ({large})" for small, large in pairs))


def scale(scratch, rounds):
    plan = {"docs/plans/a.md": inputs.plan(0, PATHS) + "\n- [ ] Create `src/area0/new.py`, to read/write `limit`.\n"}
    small = inputs.repository(scratch / "small", SOURCES | plan)
    large = inputs.repository(scratch / "large", inputs.sources(100_000) | plan)
    table("Case", "Cost", "Against", "Difference")
    few, lots = interleaved([Command(each, ["check-plan-paths", *plan]) for each in (small, large)], rounds)
    row("One clean plan among 100,000 files", lots, f"among 1,000: {few}", f"{lots.seconds / few.seconds:.2f}x")

    configured = inputs.repository(scratch / "configured", plan | {".plan-gates.yaml": "rules:\n  env-home: warn\n"})
    commands = [Command(each, ["check-plan-safety", *plan]) for each in (small, configured)]
    commands += [Command(small, [sys.executable, "-c", code]) for code in ("pass", "import ruamel.yaml")]
    plain, with_file, bare, with_yaml = interleaved(commands, rounds * 3)
    added, imported = (with_file.seconds - plain.seconds) * 1000, (with_yaml.seconds - bare.seconds) * 1000
    row(
        "A clean leak scan with `.plan-gates.yaml`",
        with_file,
        f"without: {plain}",
        f"+{added:.0f} ms; importing ruamel.yaml is +{imported:.0f} ms",
    )

    inputs.write(small, inputs.plans(5000, PATHS))
    row("`plan-gates check` on 5,000 plans", cost_of(Command(small, ["plan-gates", "check"])), "", "")
    for about, seeds in (("that differ", (1, 2)), ("that are the same", (1, 1))):
        files = {
            f"{inputs.FEATURE}/{name}": f"## Problem {{#problem-statement}}\n{inputs.prose(seed, 36_000)}"
            for name, seed in zip(("trd.md", "prd.md"), seeds, strict=True)
        }
        row(
            f"A 200 KB PRD and TRD {about}",
            cost_of(Command(small, ["check-plan-trd", *inputs.write(small, files)], (1,))),
            "",
            "",
        )


def limits(scratch, rounds):
    folder = inputs.repository(scratch / "limits", SOURCES)
    table("Input to `plan-gates check`", "Cost")
    for about, (name, content) in hostile.INPUTS.items():
        row(about, cost_of(Command(folder, ["plan-gates", "check", *inputs.write(folder, {name: content()})], (0, 1))))
        inputs.git(folder, "checkout", "-q", ".")


def main():
    each = (everyday, release, peers, growth, scale, structure, claims, fact_check, status, editor, limits)
    parts = {part.__name__: part for part in each}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--rounds", type=int, default=9, help="runs of each command; the median counts")
    parser.add_argument("--clone", action="append", default=[], help="also time real commits of this repository")
    parser.add_argument("--beside", type=os.path.abspath, help="another installation's plan-gates, to compare with")
    parser.add_argument(
        "--project", action="append", default=[], help="with --beside: compare every long command in this repository"
    )
    flags = parser.parse_args()
    parts["release"] = partial(release, clones=flags.clone, projects=flags.project, beside=flags.beside)
    parts["everyday"] = partial(everyday, clones=flags.clone)
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory() as scratch:
        for name in flags.only or parts:
            parts[name](Path(scratch), max(flags.rounds, 3))


if __name__ == "__main__":
    main()

"""Times check-plan-structure beside `openspec validate`, and as its input grows. It also runs alone."""

import os
import shutil

import inputs
from measure import Command, interleaved, row, table

GATE = "check-plan-structure"


def _requirements(names):
    scenario = "#### Scenario: Case {}\n\n- **WHEN** a customer asks for it\n- **THEN** the shop answers\n\n"
    body = "The shop SHALL answer within a second.\n\n" + "".join(map(scenario.format, range(3)))
    return "".join(f"### Requirement: {name}\n\n{body}" for name in names)


def _lines(pattern, count):
    return "".join(pattern.format(n=number) for number in range(1, count + 1))


def change(number, size):
    """It modifies half of a main spec's requirements, and adds as many."""
    folder, capability = f"openspec/changes/change-{number}", f"specs/area-{number}/spec.md"
    old, new = ([f"{word} {each}" for each in range(size)] for word in ("Old", "New"))
    purpose = "## Purpose\n\nWhat the shop does for a customer who asks about this part of an order.\n\n"
    return {
        f"openspec/{capability}": f"{purpose}## Requirements\n\n{_requirements(old)}",
        f"{folder}/proposal.md": "## Why\n\nCustomers wait too long for an answer about their orders.\n\n"
        "## What Changes\n\n- The shop answers sooner.\n",
        f"{folder}/tasks.md": "## 1. Work\n\n" + _lines("- [ ] 1.{n} Speed up part {n}\n", 2 * size),
        f"{folder}/{capability}": f"## ADDED Requirements\n\n{_requirements(new[::2])}"
        f"## MODIFIED Requirements\n\n{_requirements(old[::2])}",
    }


def spec_kit_feature(number, size):
    folder = f"specs/{number:03}-orders"
    return {
        f"{folder}/spec.md": "### User Story 1\n\n" + _lines("- **FR-{n}**: The shop MUST answer.\n", 2 * size),
        f"{folder}/tasks.md": _lines("- [ ] T{n} [P] [US1] Add a check to src/part{n}.py\n", 2 * size),
    }


def kiro_feature(number, size):
    folder = f".kiro/specs/orders-{number}"
    return {
        f"{folder}/requirements.md": _lines("### Requirement {n}\n\n1. It answers\n2. It logs\n\n", size),
        f"{folder}/tasks.md": _lines("- [ ] {n}. Build it\n  - _Requirements: {n}.1, {n}.2_\n", size),
    }


def gsd_phase(number, size):
    front = "---\nwave: {n}\ndepends_on: [{before}]\nfiles_modified:\n  - src/part{n}.py\n---\n\nBuild it.\n"
    return {
        f".planning/phases/{number}-orders/{number}-{n}-PLAN.md": front.format(n=n, before=n - 1 or "")
        for n in range(1, size // 2 + 1)
    }


def _project(folder, unit, count, size):
    files = {name: text for number in range(count) for name, text in unit(number, size).items()}
    inputs.write(folder, files)
    for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "Inputs")):
        inputs.git(folder, *words)
    return folder


def structure(scratch, rounds):
    os.environ.update(OPENSPEC_TELEMETRY="0", DO_NOT_TRACK="1")
    shop = _project(scratch / "changes", change, 50, 10)
    table("Gate", "Input", "Cost", "Beside", "Its cost", "CPU ratio", "Memory ratio")
    for about, ours, theirs in (
        ("one OpenSpec change", "openspec/changes/change-0", "change-0"),
        ("50 OpenSpec changes", "openspec/changes", "--changes"),
    ):
        if shutil.which("openspec") is None:
            row(f"`{GATE}`", about, "", "openspec validate", "not on PATH", "", "")
            continue
        commands = [Command(shop, [GATE, ours]), Command(shop, ["openspec", "validate", theirs, "--no-interactive"])]
        own, peer = interleaved(commands, rounds)
        ratios = (f"{peer.seconds / own.seconds:.2f}x", f"{peer.megabytes / own.megabytes:.2f}x")
        row(f"`{GATE}`", about, own, "openspec validate", peer, *ratios)

    table(f"`{GATE}` on", "Ten times as many", "One ten times as large")
    for unit in (change, spec_kit_feature, kiro_feature, gsd_phase):
        cells = []
        for shapes in (((30, 10), (300, 10)), ((1, 200), (1, 2000))):
            folders = [
                _project(scratch / f"{unit.__name__}-{count}-{size}", unit, count, size) for count, size in shapes
            ]
            small, large = interleaved([Command(folder, [GATE]) for folder in folders], rounds // 3)
            cells.append(f"{large.seconds / small.seconds:.1f}x ({large})")
        row(unit.__name__.replace("_", " "), *cells)

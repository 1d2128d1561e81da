"""The repositories and plans that the benchmark makes for itself."""

import json
import random
import shutil
import subprocess
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/clean"
FEATURE = "docs/shield/order-export-20260310"
_VOCABULARY = """the a of to and in that for with each when order cache request result value list page error retry store
users total month export reads writes returns keeps before after because until, then. first. `limit` **never**"""
_STEPS = ("Modify `{}`", "Add a check to `{}`", "See `{}`", "Update `{}`")


def git(folder, *args):
    identity = [
        "-c",
        "user.name=Bench",
        "-c",
        "user.email=bench@example.com",
        "-c",
        "commit.gpgsign=false",
        "-c",
        "gc.auto=0",
    ]
    subprocess.run(["git", *identity, *args], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return list(files)


def sources(count):
    """Twenty to a folder."""
    return {
        f"src/area{n // 400}/part{n // 20 % 20}/module{n}.py": f"def main():\n    return {n}\n" for n in range(count)
    }


def repository(folder, files):
    shutil.copytree(EXAMPLE, folder)
    write(folder, files)
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Inputs")
    return folder


def prose(seed, words):
    chosen = random.Random(seed).choices(_VOCABULARY.split(), k=words)
    return "\n".join(" ".join(chosen[start : start + 14]) for start in range(0, words, 14))


def plan(seed, paths, steps=20, words=110):
    """Steps that each name a path. With the defaults it has about 14 KB, as real plans do."""
    pick = random.Random(seed)
    parts = (
        f"## Step {n}\n\n{prose(f'{seed}.{n}', words)}\n\n- [ ] {pick.choice(_STEPS).format(path)}.\n"
        for n, path in enumerate(pick.sample(paths, steps))
    )
    return f"# Plan {seed}\n\n" + "\n".join(parts)


def plans(count, paths, folder="docs/plans", **shape):
    return {f"{folder}/plan{n}.md": plan(n, paths, **shape) for n in range(count)}


def feature(folder, size):
    """The example's feature with `size` stories and milestones, and documents in proportion: 58 give 40 KB of JSON."""
    from plan_gates.plan.shield.milestones import block

    files = {path.name: path.read_text(encoding="utf-8") for path in (EXAMPLE / FEATURE).iterdir()}
    sidecar = json.loads(files["plan.json"])
    old, [story] = sidecar["milestones"], sidecar["epics"][0]["stories"]
    sidecar["milestones"] = [
        old[0] | {"id": f"M{n}", "depends_on": [f"M{n + 1}"][: size - n]} for n in range(1, size + 1)
    ]
    sidecar["epics"][0]["stories"] = [
        story | {"id": f"EPIC-1-S{n}", "milestone_id": f"M{n}"} for n in range(1, size + 1)
    ]
    files["plan.json"] = json.dumps(sidecar)
    files["trd.md"] = files["trd.md"].replace(block(old), block(sidecar["milestones"]))
    for name, line in (("trd.md", "no bulk read path."), ("prd.md", "every month."), ("lld-exporter.md", "CSV rows.")):
        files[name] = files[name].replace(line, f"{line}\n\n{prose(name, size * 8)}")
    return {f"{folder}/{name}": text for name, text in files.items()}

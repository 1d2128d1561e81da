"""Our verdicts beside OpenSpec's and GSD's. Only `make test-peers` runs this file, since its name is no test's.

A difference that docs/structure.md states as deliberate is an expected failure, so the run lists each one.
"""

import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest

from peers.changes import CHANGE, random_change
from peers.phases import EARLIER, random_phase
from support import ROOT

GATE = "check-plan-structure"
FIRST = int(os.environ.get("PLAN_GATES_TEST_FIRST_SEED", "0"))
every_seed = pytest.mark.parametrize("seed", range(FIRST, FIRST + 300))


@pytest.fixture
def tool(project, tmp_path):
    """Runs one of the two with no telemetry, and with a home folder of its own."""
    programs = Path(os.environ["PLAN_GATES_TEST_PEERS"], "node_modules/.bin")
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path / "home"))
    env = homes | {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
    return lambda name, *args: project.spawn("node", programs / name, *args, env=env)


def settle(differences):
    """Each difference maps to the title of its row in the manual, or to None if it has no excuse."""
    assert [what for what, title in differences.items() if title is None] == []
    manual = (ROOT / "docs/structure.md").read_text(encoding="utf-8")
    titles = sorted(set(differences.values()))
    assert [title for title in titles if f"| {title} |" not in manual] == []
    if titles:
        pytest.xfail("; ".join(titles))


@every_seed
def test_a_change_blocks_if_openspec_will_not_archive_it(project, tool, seed):
    findings = project.stage(random_change(seed)).findings(GATE)
    blocking = [each for each in findings if each["severity"] != "warn"]
    archive = tool("openspec", "archive", CHANGE, "--yes")
    said = archive.out + archive.err
    assert (archive.status == 0) != (project.root / "openspec/changes" / CHANGE).exists(), said
    if blocking and archive.status == 0:
        is_main = all(each["file"].startswith("openspec/specs/") for each in blocking)
        settle({f"only we refuse: {blocking}": "A fault in a main spec" if is_main else None})
    elif archive.status != 0 and not blocking:
        is_added_again = re.search(r"ADDED failed .* - already exists", said)
        settle({f"only OpenSpec refuses: {said}": "An ADDED requirement that is there" if is_added_again else None})


@every_seed
def test_a_phase_is_read_as_gsd_reads_it(project, tool, seed):
    phase = random_phase(seed)
    findings = project.stage(phase.files).findings(GATE)
    result = tool("gsd-tools", "phase-plan-index", phase.number, *(["--ws", phase.workstream] * bool(phase.workstream)))
    if result.status != 0:
        assert "cycle detected" in result.err
        settle({} if tokens(findings, "wave_order") else {"only GSD sees a cycle": loosely_named(phase)})
        return
    index = json.loads(result.out)
    assert "error" not in index
    plans = {name_of(plan): plan for plan in index["plans"]}
    settle(
        open_plans(project, phase, plans)
        | unknown_dependencies(findings, phase, index)
        | waves(findings, phase, plans)
        | shared_files(findings, phase, plans)
    )


def name_of(plan):
    return plan["id"] if plan["id"].startswith("plans/") else f"{plan['id']}-PLAN.md"


def tokens(findings, kind):
    return {each["token"] for each in findings if each["kind"] == kind}


def loosely_named(phase):
    return "An id that GSD cannot follow" if phase.loose_ids else None


def open_plans(project, phase, plans):
    findings = project.findings("check-plan-paths")
    ours = {each["file"].removeprefix(f"{phase.folder}/") for each in findings if each["token"] == "src/gone.py"}
    theirs = {name for name, plan in plans.items() if not plan["has_summary"]}
    excuses = {name: "A plan with `plan` in its title" for name in theirs if name.endswith("-plan-PLAN.md")}
    differences = {f"only GSD calls {name} open": excuses.get(name) for name in theirs - ours}
    return differences | {f"only we call {name} open": None for name in ours - theirs}


def unknown_dependencies(findings, phase, index):
    ours = tokens(findings, "task_dependency_unknown")
    theirs = set(re.findall(r'token "(.+?)" does not resolve', "\n".join(index.get("warnings", ()))))
    excuses = dict.fromkeys(phase.loose_ids, loosely_named(phase)) | {EARLIER: "A dependency on another phase"}
    differences = {f"only GSD misses {each}": excuses.get(each) for each in theirs - ours}
    return differences | {f"only we miss {each}": excuses.get(each) for each in ours - theirs}


def waves(findings, phase, plans):
    """GSD works the waves out from the dependencies, and warns of any plan that declares another."""
    declared = {name: phase.waves[name] for name in plans}
    errors = [wave - plans[name]["wave"] for name, wave in declared.items() if wave not in (None, plans[name]["wave"])]
    if bool(errors) == bool(tokens(findings, "wave_order")):
        return {}
    if not errors:
        return {"only we object to the waves": loosely_named(phase)}
    if min(errors) > 0:
        return {"a wave is late": "A wave later than it need be"}
    return {
        "only GSD objects to the waves": "A plan without a wave" if None in declared.values() else loosely_named(phase)
    }


def shared_files(findings, phase, plans):
    """GSD's executor looks for these in the index. The two can be compared only where the waves are the same."""
    if any(phase.waves[name] != plan["wave"] for name, plan in plans.items()):
        return {}
    uses = Counter((plan["wave"], path) for plan in plans.values() for path in plan["files_modified"])
    ours, theirs = tokens(findings, "wave_same_file"), {path for (_, path), count in uses.items() if count > 1}
    excuses = dict.fromkeys(phase.task_files, "A file that only a task lists")
    differences = {f"only we call {path} shared": excuses.get(path) for path in ours - theirs}
    return differences | {f"only GSD calls {path} shared": None for path in theirs - ours}

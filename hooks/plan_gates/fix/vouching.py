"""Finds the folders that `plan-gates fix` asks about, since only the user knows whether each is a checkout."""

from plan_gates.fix.worklist import Worklist
from plan_gates.gates.leaks.machine import Machine
from plan_gates.gates.leaks.rewrite import Rewriter
from plan_gates.gates.leaks.rules import ENV_HOME, HOME_ABS_PATH
from plan_gates.gates.leaks.scan import scan


def folders_to_ask_about(work: Worklist) -> list[str]:
    """Return each unknown folder with this repository's name that a reported leak lies in, once."""
    reported: dict[str, set[tuple[int, int]]] = {}
    for finding in work.findings:
        if finding.kind in (HOME_ABS_PATH.kind, ENV_HOME.kind) and finding.file in work.sources:
            reported.setdefault(finding.file, set()).add((finding.line, finding.column))

    machine = Machine(work.workspace, work.checkouts)
    folders = []
    for name, positions in reported.items():
        source = work.sources[name]
        leaks = [leak for leak in scan(source.text) if source.position(leak.start) in positions]
        rewriter = Rewriter(machine, source, leaks)
        folders += [folder for leak in leaks if (folder := rewriter.folder_to_ask_about(leak))]
    return list(dict.fromkeys(folders))

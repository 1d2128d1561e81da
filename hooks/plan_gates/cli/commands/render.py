"""plan-gates render"""

from argparse import ArgumentParser

from plan_gates.cli.boundary import PASSED, emit_lines
from plan_gates.core.errors import UsageError
from plan_gates.core.source import read_source
from plan_gates.documents.json_document import InvalidJson
from plan_gates.gates.shield.shape import shape_problems
from plan_gates.plan.shield.milestones import block
from plan_gates.plan.shield.sidecar import Sidecar


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates render", description="Print the block that §10 of the TRD must hold.")
    parser.add_argument("section", choices=("milestones",))
    parser.add_argument("plan", metavar="PLAN", help="a plan.json")
    name = parser.parse_args(argv).plan
    source = read_source(name, name)
    try:
        sidecar = Sidecar(source)
    except InvalidJson as error:
        raise error.as_usage_error(source) from error
    for path, problem in shape_problems(sidecar).items():
        if path[:1] in ((), ("milestones",)):
            raise UsageError(f"{name}:{sidecar.line(path)}: {problem.message}")
    emit_lines(block([milestone for _, milestone in sidecar.milestones]).split("\n"))
    return PASSED

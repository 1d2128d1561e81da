"""plan-gates verdict"""

import sys
from argparse import ArgumentParser

from plan_gates.cli.boundary import PASSED, emit_lines
from plan_gates.core.source import MAX_BYTES, decode_source, read_source
from plan_gates.documents.json_document import settings_in
from plan_gates.review.scoring import score_of


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates verdict", description="Print the verdict. It exits 0 whatever that is.")
    parser.add_argument("grades", nargs="?", default="-", metavar="GRADES", help="a grades.json (default: stdin)")
    name = parser.parse_args(argv).grades
    source = decode_source(sys.stdin.buffer.read(MAX_BYTES), "stdin") if name == "-" else read_source(name, name)
    emit_lines(score_of(settings_in(source)).lines())
    return PASSED

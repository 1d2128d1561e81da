"""plan-gates schema"""

import json
from argparse import ArgumentParser

from plan_gates.cli.boundary import PASSED, emit
from plan_gates.core.config import config_schema
from plan_gates.data import data_text
from plan_gates.engine.registry import configurable_kinds


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates schema", description="Print a JSON Schema, for editors.")
    parser.add_argument("name", choices=("plan", "config"), help="plan for plan.json; config for .plan-gates.yaml")
    if parser.parse_args(argv).name == "plan":
        emit(data_text("plan.schema.json"))
    else:
        emit(json.dumps(config_schema(configurable_kinds()), indent=2) + "\n")
    return PASSED

"""plan-gates explain"""

from argparse import ArgumentParser

from plan_gates.cli.boundary import PASSED, emit
from plan_gates.core.errors import UsageError
from plan_gates.core.text import nearest
from plan_gates.engine.registry import all_rules, find_rule
from plan_gates.report.explanation import explanation, rule_list, rule_reference


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates explain", description="Tell what a kind of finding means, or list them.")
    parser.add_argument("kind", nargs="?", metavar="KIND", help="such as path_missing")
    parser.add_argument("--all", action="store_true", help="print the whole rule reference, as Markdown")
    flags, rules = parser.parse_args(argv), all_rules()
    if flags.kind is None:
        emit(rule_reference() if flags.all else rule_list())
    elif rule := find_rule(flags.kind.partition(":")[0]):
        emit(explanation(rule))
    else:
        guess = nearest(flags.kind, rules)
        hint = f"Did you mean `{guess}`?" if guess else "`plan-gates explain` lists them."
        raise UsageError(f"there is no kind `{flags.kind}`. {hint}")
    return PASSED

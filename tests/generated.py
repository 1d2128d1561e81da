"""The files that are written from the code. `make docs` runs this, and a test holds them fresh."""

import re

from plan_gates.engine.registry import FILE_GATES
from plan_gates.plan.conventions.names import EVERY_PATTERN, PLAN_PATTERN
from plan_gates.report.explanation import gate_reference, rules_by_gate
from support import ROOT

MANIFEST = ".pre-commit-hooks.yaml"
NOTICE = "<!-- Written by `make docs` from the rules' declarations. -->\n\n"
INDEX = """# Rules

Each gate's page gives every kind of finding, with a plan that fails and one that passes. The tests run all of these
examples. `plan-gates explain KIND` prints the same entry in a terminal.

| Gate | Kinds |
|---|---|
"""


def generated_files():
    patterns = {"plan-gates": EVERY_PATTERN, "plan-gates-fact-check": PLAN_PATTERN}
    patterns |= {gate.name: gate.pattern for gate in FILE_GATES}
    manifest = re.sub(
        r"(?m)(^- id: (.*)\n(?:  .*\n)*?  files: ).*",
        lambda hook: f"{hook[1]}'{patterns[hook[2]]}'",
        (ROOT / MANIFEST).read_text(encoding="utf-8"),
    )
    files, rows = {MANIFEST: manifest}, ""
    for title, rules in rules_by_gate().items():
        page = f"rules/{title.removeprefix('check-plan-').lower().replace(' ', '-')}.md"
        files[f"docs/{page}"] = NOTICE + gate_reference(title, rules)
        rows += f"| [{title}]({page}) | {', '.join(f'`{rule.kind}`' for rule in rules)} |\n"
    return files | {"docs/rules.md": NOTICE + INDEX + rows}


if __name__ == "__main__":
    for name, text in generated_files().items():
        (ROOT / name).write_text(text, encoding="utf-8")

"""The files that are written from the code. `make docs` runs this, and a test holds them fresh."""

import re

from plan_gates.engine.registry import EVERY_PATTERN, FILE_GATES
from plan_gates.report.explanation import rule_reference
from support import ROOT

MANIFEST = ".pre-commit-hooks.yaml"


def generated_files():
    patterns = {"plan-gates": EVERY_PATTERN} | {gate.name: gate.pattern for gate in FILE_GATES}
    manifest = re.sub(
        r"(?m)(^- id: (.*)\n(?:  .*\n)*?  files: ).*",
        lambda hook: f"{hook[1]}'{patterns[hook[2]]}'",
        (ROOT / MANIFEST).read_text(encoding="utf-8"),
    )
    return {MANIFEST: manifest, "docs/rules.md": rule_reference()}


if __name__ == "__main__":
    for name, text in generated_files().items():
        (ROOT / name).write_text(text, encoding="utf-8")

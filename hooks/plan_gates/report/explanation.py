"""Rules as Markdown, for `plan-gates explain`, SARIF and docs/rules/."""

from collections.abc import Sequence

from plan_gates.engine.registry import FILE_GATES
from plan_gates.engine.rules import ENGINE_RULES, FACT_CONTRADICTED
from plan_gates.gates.contract import Example, Rule


def explanation(rule: Rule) -> str:
    escalation = f"; {rule.escalation.severity} {rule.escalation.when}" if rule.escalation else ""
    traits = [f"Severity: {rule.severity}{escalation}."]
    if rule.shield_gate:
        traits.append(f"Shield's gate {rule.shield_gate}.")
    if not rule.on_by_default:
        traits.append("Off until `rules:` gives it a severity.")
    if rule.fixable:
        traits.append("`--fix` corrects it where there is one right answer.")
    paragraphs = [
        f"### {rule.kind}",
        f"{rule.summary} {rule.reason}",
        " ".join(traits),
        f"Fails:\n\n{_shown(rule.failing)}",
        f"Passes:\n\n{_shown(rule.passing)}",
    ]
    return "\n\n".join(paragraphs) + "\n"


def _shown(example: Example) -> str:
    lines = []
    for name, text in example.files.items():
        lines += [f"{name}:", *(f"  {line}" for line in text.splitlines())] if text else [name]
    lines += (f"$ {command}" for command in example.commands)
    return "\n".join(f"    {line}".rstrip() for line in lines)


def rules_by_gate() -> dict[str, tuple[Rule, ...]]:
    others = {"Every gate": ENGINE_RULES, "fact-check": (FACT_CONTRADICTED,)}
    return {gate.name: gate.rules() for gate in FILE_GATES} | others


def rule_list() -> str:
    lines = []
    for title, rules in rules_by_gate().items():
        lines += [title, *(f"  {rule.kind:<28}{rule.severity:<10}{rule.summary}" for rule in rules)]
    return "\n".join(lines) + "\n"


def gate_reference(title: str, rules: Sequence[Rule], level: str = "#") -> str:
    rows = (f"| [`{rule.kind}`](#{rule.kind}) | {rule.severity} | {rule.summary} |\n" for rule in rules)
    table = "| Kind | Severity | Finding |\n|---|---|---|\n" + "".join(rows)
    return "\n".join([f"{level} {title}\n", table, *map(explanation, rules)])


def rule_reference() -> str:
    return "\n".join(["# Rules\n", *(gate_reference(title, rules, "##") for title, rules in rules_by_gate().items())])

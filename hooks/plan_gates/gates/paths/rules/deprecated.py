"""A path that is there, and that the project tells people not to use."""

from collections.abc import Iterator
from itertools import chain

from plan_gates.core.findings import Severity
from plan_gates.facts.deprecations import Notice
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_edits import edits_to
from plan_gates.gates.path_problems import path_problem
from plan_gates.plan.cue import Action
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer

PATH_DEPRECATED = Rule(
    "path_deprecated",
    Severity.MEDIUM,
    "The plan builds on a path that the project has deprecated.",
    "The file itself, a README, the project's instructions or a sibling says so, and the finding cites that line.",
    failing=plan_example("Run `tools/old.sh`.\n", {"tools/old.sh": "# DEPRECATED: use tools/new.sh\n"}),
    passing=plan_example("Delete `tools/old.sh`.\n", {"tools/old.sh": "# DEPRECATED: use tools/new.sh\n"}),
)


def deprecated(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    notice = deprecation_of(path, answer)
    if notice is None or notice.source == path.plan.name or Action.REMOVE in path.actions:
        return
    sentences = ("".join(path.plan.sentences.around(claim)) for claim in path.claims)
    items = (path.plan.sentences.prose_of(claim.block) for claim in path.claims if claim.block.is_item)
    if any(map(path.plan.wording.phrases["leaving"].found_in, chain(sentences, items))):
        return
    claim = path.claims[0]
    advice = f"use {notice.replacement}" if notice.replacement else "no replacement is named"
    fix = f"Build on `{notice.replacement}`" if notice.replacement else "Find what took its place"
    message = f"DEPRECATED: {claim.shape.written} → {advice} (per {notice.source}:{notice.line})"
    problem = path_problem(PATH_DEPRECATED, path, claim, "", f"{fix}, or say that the plan migrates from it.")
    if notice.replacement and path.plan.facts.snapshot.has_file(notice.replacement) and claim.shape.is_file:
        problem = problem._replace(suggestion=edits_to(notice.replacement, path))
    yield problem._replace(message=message)


def deprecation_of(path: NamedPath, answer: Answer) -> Notice | None:
    return path.plan.facts.deprecations.notice(answer.found) if answer.found else None

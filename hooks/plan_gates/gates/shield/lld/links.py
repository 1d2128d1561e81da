"""Gate 0h: stories that could link to a design, and do not."""

import re
from collections.abc import Iterator
from functools import cache

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import EXPORTER_DESIGN, LINKED_REF, LLD_REF, REGISTRY, feature, plan_json
from plan_gates.gates.shield.lld.draft import likeliest_type
from plan_gates.gates.shield.shape import problem_in
from plan_gates.plan.shield.design_document import DesignDocument, TemplateSection, template
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature


def suggest(story_name: str, kind: str) -> tuple[TemplateSection, str]:
    """Return the template's section whose slug is most like the story's name, and how good that match is."""
    words = _words(story_name)

    def score(slug: str) -> float:
        return len(words & _words(slug)) / len(words | _words(slug))

    best = max(template(kind), key=score)  # the first of equals, which at 0 is the overview
    section = template(kind)[best]
    if score(best) == 1:
        return section, "exact-match"
    if score(best) > 0:
        return section, "heuristic"
    return section, "fallback"


def _words(text: str) -> set[str]:
    """Return the words in lower case, split at spaces and punctuation: `data` and `model` for `Data-model`."""
    return set(re.findall(r"""[^\s`\-_,.;:!?/()\[\]{}'"]+""", text.lower()))


UNDOCUMENTED_LLD = Rule(
    "undocumented_lld",
    Severity.MEDIUM,
    "A story's LLD ref has no link, though the design exists.",
    "The finding suggests the section whose name is nearest to the story's.",
    shield_gate="0h",
    failing=feature({"plan.json": plan_json(REGISTRY, LLD_REF), **EXPORTER_DESIGN}),
    passing=feature({"plan.json": plan_json(REGISTRY, LINKED_REF), **EXPORTER_DESIGN}),
    fixable=True,
)


def check_links(feature: Feature, sidecar: Sidecar) -> Iterator[Problem]:
    @cache
    def type_if_designed(component: str) -> str | None:
        canonical = feature.canonical(component)
        if not feature.has(canonical):
            return None
        return sidecar.type_of(component) or likeliest_type(DesignDocument(feature.workspace.read_contained(canonical)))

    for story, path, ref in sidecar.refs("lld"):
        component = ref["component"]
        if ref.get("anchor_url") is None and (kind := type_if_designed(component)):
            section, match = suggest(story["name"], kind)
            url, is_exact = f"lld-{component}.md#{section.slug}", match == "exact-match"
            message = f"Story {story['id']} does not link to the design in {feature.canonical(component)}."
            fix = f'In {story["id"]}, set "anchor_url": "{url}" and "label": "{section.label}" [{match}]'
            fix += "; --fix sets the URL." if is_exact else "."
            problem = problem_in(
                sidecar, UNDOCUMENTED_LLD, (*path, "anchor_url"), f"{story['id']}:{component}", message, fix
            )
            yield problem._replace(edits=[sidecar.edit_to_set(path, ref, "anchor_url", url)] if is_exact else [])

"""Gate 0h: stories that could link to a design, and do not."""

import re
from collections.abc import Iterator
from functools import cache

from plan_gates.core.findings import Finding
from plan_gates.gates.shield.lld import rules
from plan_gates.gates.shield.lld.draft import likeliest_type
from plan_gates.plan.shield.outline import Outline, Section, template
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_feature import Feature


def suggest(story_name: str, kind: str) -> tuple[Section, str]:
    """The section whose slug shares most of its words with the name, and how good that match is."""
    words = _words(story_name)

    def score(slug: str) -> float:
        return len(words & _words(slug)) / len(words | _words(slug))

    best = max(template(kind), key=score)  # the first of equals, which at 0 is the overview
    return template(kind)[best], "exact-match" if score(best) == 1 else "heuristic" if score(best) else "fallback"


def _words(text: str) -> set[str]:
    return set(re.findall(r"""[^\s`\-_,.;:!?/()\[\]{}'"]+""", text.lower()))


def check_links(feature: Feature, sidecar: Sidecar) -> Iterator[Finding]:
    @cache
    def type_if_designed(component: str) -> str | None:
        canonical = feature.canonical(component)
        if not feature.has(canonical):
            return None
        return sidecar.type_of(component) or likeliest_type(Outline(feature.workspace.read_committed(canonical)))

    for story, path, ref in sidecar.refs("lld"):
        component = ref["component"]
        if ref.get("anchor_url") is None and (kind := type_if_designed(component)):
            section, match = suggest(story["name"], kind)
            url, is_exact = f"lld-{component}.md#{section.slug}", match == "exact-match"
            yield sidecar.source.finding(
                rules.UNDOCUMENTED_LLD,
                sidecar.node((*path, "anchor_url")).start,
                f"{story['id']}:{component}",
                f"Story {story['id']} does not link to the design in {feature.canonical(component)}.",
                f'In {story["id"]}, set "anchor_url": "{url}" and "label": "{section.label}" [{match}]'
                + ("; --fix sets the URL." if is_exact else "."),
                [sidecar.setting(path, ref, "anchor_url", url)] if is_exact else [],
            )

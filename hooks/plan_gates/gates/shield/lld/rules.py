from plan_gates.core.findings import Example, Rule, Severity
from plan_gates.gates.shield.examples import LLD_REF, REGISTRY, anchors_of, feature, plan_json

_OVERVIEW = "## §1 Overview {#overview}\n"
_SETTINGS = "<summary>§9 Configuration {#configuration}</summary>\n\nTBD\n</details>\n"
_DESIGN = {"docs/lld/exporter.md": "# Exporter\n"}
_LINKED = LLD_REF.replace("}", ', "anchor_url": "lld-exporter.md#data-model"}')


def _draft(text: str) -> Example:
    return feature({"lld-exporter.md": text})


UNDOCUMENTED_LLD = Rule(
    "undocumented_lld",
    Severity.MEDIUM,
    "A story's LLD ref has no link, though the design exists.",
    "The finding suggests the section whose name is nearest to the story's.",
    shield_gate="0h",
    failing=feature({"plan.json": plan_json(REGISTRY, LLD_REF), **_DESIGN}),
    passing=feature({"plan.json": plan_json(REGISTRY, _LINKED), **_DESIGN}),
    fixable=True,
)
LLD_MISSING_SECTION = Rule(
    "lld_missing_section",
    Severity.HIGH,
    "A draft LLD lacks a section that its template always has.",
    "A section that does not apply says so, as `n/a — <reason>`.",
    shield_gate="0i",
    failing=_draft(_OVERVIEW),
    passing=_draft(
        anchors_of(
            "overview scope-and-non-goals module-layout data-model api-contracts sequence-flows "
            "error-handling concurrency-and-state observability performance-and-scaling open-questions "
            "changelog"
        )
    ),
    fixable=True,
)
LLD_MISSING_SUBSECTION = Rule(
    "lld_missing_subsection",
    Severity.MEDIUM,
    "A draft LLD lacks one of the subsections of §12.",
    "They make the author face load, or validation, point by point.",
    shield_gate="0i",
    failing=_draft("#### §12.1 Load {#load}\n"),
    passing=_draft(
        anchors_of("load slo bottleneck latency-breakdown capacity scale-out-lever caches degradation", "####")
    ),
    fixable=True,
)
LLD_VAGUE_SECTION = Rule(
    "lld_vague_section",
    Severity.REVIEW,
    "A section of a draft LLD has a placeholder line.",
    "That part of the design is still open.",
    shield_gate="0i",
    failing=_draft(f"{_OVERVIEW}TBD\n"),
    passing=_draft(f"{_OVERVIEW}Orders whose status is TBD are left out.\n"),
)
LLD_LIFTED_VAGUE = Rule(
    "lld_lifted_vague",
    Severity.REVIEW,
    "An optional section was opened, and holds nothing.",
    "`<details open>` says that the section matters here.",
    shield_gate="0i",
    failing=_draft(f"<details open>\n{_SETTINGS}"),
    passing=_draft(f"<details>\n{_SETTINGS}"),
)

RULES = (UNDOCUMENTED_LLD, LLD_MISSING_SECTION, LLD_MISSING_SUBSECTION, LLD_VAGUE_SECTION, LLD_LIFTED_VAGUE)

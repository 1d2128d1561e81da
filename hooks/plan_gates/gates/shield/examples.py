"""The smallest Shield files, from which the rules' examples are made."""

from plan_gates.gates.contract import Example

_FOLDER = "docs/shield/export"
LLD_REF = ', "design_refs": [{"doc": "lld", "component": "exporter", "label": "Design"}]'
REGISTRY = ' "lld_components": [{"name": "exporter", "type": "backend"}],'


def plan_json(root: str = "", story: str = "", milestone: str | None = None, version: str = "1.5") -> str:
    """A valid plan.json, with more members for the root, its one story and, if given, its one milestone."""
    lines = [f'{{"version": "{version}", "project": "shop", "name": "export",', root]
    if milestone is not None:
        lines.append(
            ' "milestones": [{"id": "M1", "name": "CSV", "outcome": "Ships", "exit_criteria": ["Opens"]'
            f"{milestone}}}],"
        )
    lines += [
        ' "epics": [{"id": "EPIC-1", "name": "Export", "stories": [{"id": "EPIC-1-S1", "name": "Data model",',
        f'  "status": "ready", "description": "Rows", "tasks": ["Map"], "acceptance_criteria": ["Maps"]{story}}}]}}]}}',
    ]
    return "".join(f"{line}\n" for line in lines if line)


def anchors_of(slugs: str, marks: str = "##") -> str:
    return "".join(f"{marks} {slug.replace('-', ' ').capitalize()} {{#{slug}}}\n" for slug in slugs.split())


def feature(files: dict[str, str]) -> Example:
    """Names without a slash are in the feature's folder."""
    return Example({name if "/" in name else f"{_FOLDER}/{name}": text for name, text in files.items()})


IN_M1 = ', "milestone_id": "M1"'
TRD_REF = ', "design_refs": [{"doc": "trd", "label": "Design"}]'
EXPORTER_DESIGN = {"docs/lld/exporter.md": "# Exporter\n"}


def plan_with(root: str = "", story: str = "", milestone: str | None = None, version: str = "1.5") -> Example:
    return feature({"plan.json": plan_json(root, story, milestone, version)})


def forked_at(blob: str) -> Example:
    return feature({"plan.json": plan_json(REGISTRY.replace("}", f', "fork_blob_sha": "{blob}"}}')), **EXPORTER_DESIGN})


PROBLEM_HEADING = "## §2 Problem Statement {#problem-statement}\n"
DESIGN_HEADING = "## §7 High-Level Design {#high-level-design}\n"
REFERENCES_HEADING = "## §13 References {#references}\n"
BLOCK_BEGIN = "## §10 Milestones {#milestones}\n<!-- BEGIN rendered:milestones -->\n"
BLOCK_END = "<!-- END rendered:milestones -->\n"
NO_MILESTONES = "_No milestones — sidecar opts out of milestone tracking._\n"
PAIN = "Finance copies each order into a spreadsheet by hand, which takes two days at the end of every month.\n"
LONG_CODE = "```python\n" + "".join(f"step_{number}()\n" for number in range(1, 22)) + "```\n"
LINKED_PLAN = plan_json(story=', "design_refs": [{"doc": "trd", "label": "Links", "anchor_url": "trd.md#references"}]')


def trd_with(text: str, beside: dict[str, str] | None = None) -> Example:
    return feature({"trd.md": text, **(beside or {})})


OVERVIEW = "## §1 Overview {#overview}\n"
LIFTED_SETTINGS = "<summary>§9 Configuration {#configuration}</summary>\n\nTBD\n</details>\n"
LINKED_REF = LLD_REF.replace("}", ', "anchor_url": "lld-exporter.md#data-model"}')


def draft_with(text: str) -> Example:
    return feature({"lld-exporter.md": text})

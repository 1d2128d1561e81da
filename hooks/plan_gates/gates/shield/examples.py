"""The smallest Shield files, from which the rules' examples are made."""

from plan_gates.core.findings import Example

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

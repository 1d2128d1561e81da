"""What a planning tool has recorded of a plan, in the files beside it."""

import posixpath

from plan_gates.core.errors import Unreadable
from plan_gates.plan.conventions.gsd_names import summaries_of
from plan_gates.plan.conventions.spec_kitty import feature_folder, lanes_in, package_id
from plan_gates.project.plan import ProjectPlan


def summary_beside(plan: ProjectPlan) -> str | None:
    """Return the summary by which GSD knows that the plan has run. It also writes one when the work is blocked."""
    for name in summaries_of(plan.name):
        if plan.snapshot.has_file(name) and not _is_blocked(plan, name):
            return posixpath.basename(name)
    return None


def _is_blocked(plan: ProjectPlan, summary: str) -> bool:
    return b"blocked" in plan.content_beside(summary).lower() and _setting(plan, summary, "status") == "blocked"


def lanes_of(plan: ProjectPlan) -> list[str]:
    """Return Spec Kitty's lane for a work package, or for each package of a feature. It is empty if unrecorded."""
    feature = feature_folder(plan.name)
    if feature is None:
        return []
    recorded = _recorded_lanes(plan, f"{feature}/status.json")
    # Early versions kept the lane in the package's front matter.
    if own := package_id(plan.name):
        return [recorded.get(own) or plan.document.setting("lane")]
    names = (f"{feature}/tasks/{name}" for name in plan.snapshot.names_in(f"{feature}/tasks"))
    unrecorded = (name for name in names if (package := package_id(name)) and package not in recorded)
    return [*recorded.values(), *(_setting(plan, name, "lane") for name in unrecorded)]


def _recorded_lanes(plan: ProjectPlan, name: str) -> dict[str, str]:
    from plan_gates.documents.json_document import InvalidJson, JsonDocument

    try:
        return lanes_in(plan.workspace.source(name, plan.content_beside(name)).parsed(JsonDocument).value)
    except (InvalidJson, Unreadable):  # it then finishes nothing
        return {}


def _setting(plan: ProjectPlan, name: str, key: str) -> str:
    other = plan.other(name)
    return other.document.setting(key) if other else ""

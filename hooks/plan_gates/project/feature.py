"""Gathers the documents, tasks and files of a plan's feature.

Some tools spread one piece of work, a feature, over a folder: `proposal.md`, `design.md` and `tasks.md`, for example.
Any other plan is a feature by itself.
"""

import posixpath

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside
from plan_gates.plan.conventions.names import is_feature_file, shares_tasks
from plan_gates.plan.task import TaskState
from plan_gates.project.files import PlannedFile, Role, planned_files, strongest
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.whereabouts import is_plan

_FEATURE_PLANS = ("tasks.md", "plan.md", "design.md", "proposal.md")
_GSD_FOLDER = ".planning/"


def feature_of(plan: ProjectPlan) -> list[ProjectPlan]:
    """Return the plans that are one piece of work with this one, itself first."""
    if posixpath.basename(plan.name) not in _FEATURE_PLANS:
        return [plan]
    names = [name for name in plan.sibling_names if posixpath.basename(name) in _FEATURE_PLANS]
    siblings = [plan.other(name) for name in names]
    return [plan, *filter(None, siblings)]


def files_of_feature(documents: list[ProjectPlan]) -> list[PlannedFile]:
    """Return each file that the documents name, with its strongest role.

    Plans, and the other documents of the feature or of its planning tool, are left out: they are not its work.
    """
    own_prefix = documents[0].name
    if is_feature_file(own_prefix) and "/" in own_prefix:
        own_prefix = f"{posixpath.dirname(own_prefix)}/"
    roles: dict[str, list[Role]] = {}
    for document in documents:
        for path, role in planned_files(document):
            is_a_document = path.startswith((own_prefix, _GSD_FOLDER)) or is_plan(document.workspace, path)
            if not is_a_document:
                roles.setdefault(path, []).append(role)
    return [PlannedFile(path, strongest(its_roles)) for path, its_roles in roles.items()]


def progress_of_feature(plan: ProjectPlan) -> list[TaskState]:
    """Return the state of each of the plan's tasks, and of those in the tasks.md or plan.json that it goes by."""
    if is_outside(plan.name) or not shares_tasks(plan.name):
        return plan.progress
    folder = posixpath.dirname(plan.name)
    states = list(plan.progress)
    if task_list := plan.other(posixpath.join(folder, "tasks.md")):
        states += task_list.progress
    return states + _progress_of_sidecar(plan, posixpath.join(folder, "plan.json"))


def _progress_of_sidecar(plan: ProjectPlan, name: str) -> list[TaskState]:
    """Return the state of each story in the named plan.json, or nothing if there is no such file."""
    content = plan.content_beside(name)
    if not content:
        return []
    from plan_gates.documents.json_document import InvalidJson
    from plan_gates.plan.shield.sidecar import Sidecar

    try:
        stories_done = plan.workspace.source(name, content).parsed(Sidecar).stories_done
    except (InvalidJson, Unreadable):  # check-plan-json reports the file, and the plan stays open.
        return [TaskState.OPEN]
    return [TaskState.DONE if is_done else TaskState.OPEN for is_done in stories_done]

"""The plans of one run."""

from plan_gates.core.source import Source
from plan_gates.facts.citations import Citations
from plan_gates.facts.facts import Facts
from plan_gates.plan.wording import Wording
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.siblings import Siblings
from plan_gates.project.whereabouts import is_plan
from plan_gates.repo.workspace import Workspace


class Project:
    """Every plan is read through this, whether it is checked, is a sibling, or is an earlier version."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.facts = Facts(workspace)
        self.wording = Wording(workspace.config.cues)
        self.siblings = Siblings()

    def plan(self, name: str) -> ProjectPlan:
        """The plan as the user has it. Raises Unreadable."""
        return self.plan_of(self.workspace.read(name))

    def is_plan(self, name: str) -> bool:
        """Whether the file lies where plans do, by convention or by the settings."""
        return is_plan(self.workspace, name)

    def plan_of(self, source: Source) -> ProjectPlan:
        """Raises Unreadable."""
        return source.parsed(self._as_plan)

    def _as_plan(self, source: Source) -> ProjectPlan:
        return ProjectPlan(source, self.wording, self.workspace, self.facts, self.siblings, self.plan_of)

    def forget_plans(self) -> None:
        """Call this when a plan's text has changed, and the rest of the repository has not."""
        self.siblings = Siblings()
        self.facts.citations = Citations(self.workspace.snapshot)

"""What the repository has, for all the plans of one run. Nothing is looked up until a rule asks."""

from functools import cached_property

from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import MAX_BYTES
from plan_gates.facts.citations import Citations
from plan_gates.facts.deprecations import Deprecations
from plan_gates.facts.finished import why_finished
from plan_gates.facts.places import Resolver
from plan_gates.facts.presence import Files
from plan_gates.facts.siblings import Siblings
from plan_gates.facts.suggestions import Suggestions
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import Wording
from plan_gates.repo.history import Moves
from plan_gates.repo.snapshot import is_blob
from plan_gates.repo.workspace import Workspace


class Facts:
    def __init__(self, workspace: Workspace, wording: Wording) -> None:
        self.workspace = workspace
        self.config = workspace.config
        self.snapshot = workspace.snapshot
        self.change = workspace.change
        self.files = Files(workspace)
        self.suggestions = Suggestions(workspace)
        self.deprecations = Deprecations(workspace)
        self._wording = wording
        self.forget_plans()

    def forget_plans(self) -> None:
        """For when a plan's text has changed, and the rest of the repository has not."""
        self.citations = Citations(self.snapshot)
        self._drafts: dict[str, bool] = {}
        self._siblings = Siblings(self.snapshot, self._wording)
        self._draft_siblings = Siblings(self.workspace.working_tree, self._wording)

    def resolver_for(self, plan: Plan) -> Resolver:
        return Resolver(self.files, plan.name)

    def is_draft(self, plan: Plan) -> bool:
        """Whether the plan, as it was read, is not what the commit holds."""
        if self.workspace.view.to_ref or is_outside(plan.name):
            return is_outside(plan.name)
        entry = self.snapshot.entry(nfc(plan.name))
        # A fix that is not saved yet leaves a staged plan staged.
        is_unsaved = plan.name in self.workspace.texts
        content = self.workspace.disk.read(plan.name, MAX_BYTES) if is_unsaved else plan.source.to_bytes()
        return entry is None or (content is not None and not is_blob(content, entry.blob_id))

    def is_changed(self, plan: Plan) -> bool:
        """Whether the plan is new, or differs from what it was before this commit."""
        if not self.workspace.is_git or is_outside(plan.name):
            return False
        earlier = self.change.earlier_id(plan.name)
        return earlier is None or not is_blob(plan.source.to_bytes(), earlier)

    def siblings_for(self, plan: Plan) -> Siblings:
        """A staged plan has only staged siblings, so that a laptop and CI agree. A draft's are drafts too."""
        if plan.name not in self._drafts:
            self._drafts[plan.name] = self.is_draft(plan)
        return self._draft_siblings if self._drafts[plan.name] else self._siblings

    def why_finished(self, plan: Plan) -> str | None:
        return why_finished(plan, self.siblings_for)

    @property
    def moves(self) -> Moves:
        """The files and folders that this commit deletes or renames."""
        return self.change.moves_with_folders

    @cached_property
    def moved_names(self) -> set[str]:
        """The last segments of those."""
        return {path.rpartition("/")[2] for path in self.moves}

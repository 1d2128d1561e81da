"""What the repository has, for all the plans of one run. Nothing is looked up, or even loaded, until a rule asks."""

from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.facts.citations import Citations
from plan_gates.facts.deprecations import Deprecations
from plan_gates.facts.presence import Files
from plan_gates.facts.suggestions import Suggestions
from plan_gates.repo.workspace import Workspace

if TYPE_CHECKING:
    from plan_gates.facts.contents import Contents
    from plan_gates.facts.modules import Modules
    from plan_gates.facts.scripts import Scripts


class Facts:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.snapshot = workspace.snapshot
        self.change = workspace.change
        self.files = Files(workspace)
        self.suggestions = Suggestions(workspace)
        self.deprecations = Deprecations(workspace)
        self.citations = Citations(workspace.snapshot)
        self._scripts: dict[tuple[str, frozenset[str] | None], Scripts] = {}

    @cached_property
    def contents(self) -> "Contents":
        from plan_gates.facts.contents import Contents

        return Contents(self._workspace)

    @cached_property
    def modules(self) -> "Modules":
        from plan_gates.facts.modules import Modules

        return Modules(self.contents)

    def scripts(self, runner: str, folders: frozenset[str] | None = None) -> "Scripts":
        """What the manifests of npm, make or another runner define, in those folders or in all."""
        from plan_gates.facts.scripts import KINDS, Scripts

        kind = KINDS[runner]
        if (kind.noun, folders) not in self._scripts:
            self._scripts[kind.noun, folders] = Scripts(self.contents, kind, folders)
        return self._scripts[kind.noun, folders]

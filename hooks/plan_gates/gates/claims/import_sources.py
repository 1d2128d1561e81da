"""Tells which of the repository's files an import in a plan's code block leads to.

A script's import is relative, so the block's own file must be found first. If the plan says "Modify `src/app.ts`"
above a block with `import { total } from "./cart"`, the block's file is `src/app.ts`, and the import leads to
the `Module` `("src/cart.ts",)`. A library's `Module` is an empty tuple.
"""

from functools import cache, cached_property

from plan_gates.documents.markdown import Block
from plan_gates.facts.modules import Module
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.destinations import Destinations, is_same_file
from plan_gates.plan.extract.imports import GO, ImportedName
from plan_gates.project.plan import ProjectPlan


class ImportSources:
    """Resolves the imports of one plan."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._modules = plan.facts.modules
        self.files_for = cache(self._find_files_for)  # Many imports share a block.

    def module_of(self, use: ImportedName) -> Module:
        """Return the files that the name is imported from."""
        if use.block.language in GO:
            return self._modules.go_package(use.module)
        return self._modules.script_files(use.module, self.files_for(use.block))

    def _find_files_for(self, block: Block) -> tuple[str, ...]:
        """Return the files that the block's code may go into, whether or not they exist.

        Any file that the task names above the block may be meant. If the plan singles one out, as a caption such as
        `// src/cart.ts` does, only that one counts.
        """
        named_above = self._destinations.named_for(block)
        singled_out = self._destinations.file_of(block)
        if not singled_out:
            return self._paths_meant_by(named_above)
        # A mention of the same file may give its whole path, where a caption says only `cart.ts`.
        mentions = [claim for claim in named_above if is_same_file(claim.shape.path, singled_out)]
        if mentions:
            return self._paths_meant_by(mentions)
        return (singled_out,)

    def _paths_meant_by(self, claims: list[PathClaim]) -> tuple[str, ...]:
        """Return the existing files that each mention may mean or, if there are none, where its file would be made."""
        resolver = self._plan.resolver
        paths: list[str] = []
        for claim in claims:
            existing = resolver.meanings(claim)
            if existing:
                paths += existing
            else:
                paths.append(resolver.resolve(claim).path)
        return tuple(dict.fromkeys(paths))

    def will_be_created(self, module: Module) -> bool:
        """Whether the plan says that it creates one of the module's files."""
        return any(is_same_file(path, created) for path in module for created in self._files_to_create)

    @cached_property
    def _files_to_create(self) -> set[str]:
        files = self._destinations.files
        return {claim.shape.path for claim in files if self._plan.cue_of(claim).action is Action.CREATE}

    @cached_property
    def _destinations(self) -> Destinations:
        return Destinations(self._plan)

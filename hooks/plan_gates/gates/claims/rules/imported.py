"""`symbol_missing` in code blocks: finds a name taken from one of the repository's own modules, which lacks it.

A "use" is such a name in the plan's code: `total` in `import { total } from "./cart"`, or `Total` in Go's `cart.Total`.
`use.module` is the module as the code spells it: `./cart`, or `cart`. A `Module` is what that spelling resolves to: a
tuple of the repository's files, such as `("src/cart.ts",)`. The tuple is empty for a library.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from plan_gates.core.findings import Edit
from plan_gates.documents.markdown import Block
from plan_gates.facts.modules import Module
from plan_gates.facts.needles import holds_any
from plan_gates.gates.claims.other_mentions import OtherMentions
from plan_gates.gates.claims.rules.symbol import SYMBOL_MISSING
from plan_gates.gates.contract import Problem, Unchecked
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.destinations import Destinations, is_same_file
from plan_gates.plan.extract.imports import GO, ImportedName, go_imports, go_package_name, go_variables, imported_names
from plan_gates.project.plan import ProjectPlan

_MAX_NAMES = 500  # in one plan
# Matches `module example.com/shop`, in a go.mod.
_GO_MODULE = r"(?m)^module +(\S+)"
# Matches `require example.com/money v1.2.0`, or an indented `example.com/money v1.2.0`, in a go.mod.
_GO_REQUIREMENT = r"(?m)^(?:require|[ \t])[ \t]*+(\S+) v\S+\s*?$"


def import_missing(plan: ProjectPlan) -> Iterator[Problem | Unchecked]:
    """Report each name that its module lacks, both before and after this commit, and that the plan does not add."""
    uses = _first_uses(plan)
    if len(uses) > _MAX_NAMES:
        yield Unchecked(f"the names in code blocks were checked only as far as the first {_MAX_NAMES}")
    sources = _Sources(plan)
    suspects = _not_found_in_their_modules(plan, sources, uses[:_MAX_NAMES])
    unexplained_names = _not_created(plan, {use.name for use, _module in suspects})
    for use, module in suspects:
        if use.name not in unexplained_names:
            continue
        if plan.is_due_for_checking(use.start) and not sources.means_something_else(use, module):
            yield from _report_if_surely_missing(plan, use, module)


def _not_found_in_their_modules(
    plan: ProjectPlan, sources: "_Sources", uses: list[ImportedName]
) -> list[tuple[ImportedName, Module]]:
    """Return each use whose module is the repository's, and either lacks the name or cannot be read."""
    suspects = []
    for use in uses:
        module = sources.module_of(use)
        if module and not plan.facts.modules.may_have(module, use.name):
            suspects.append((use, module))
    return suspects


def _report_if_surely_missing(plan: ProjectPlan, use: ImportedName, module: Module) -> Iterator[Problem | Unchecked]:
    """Report a suspect if its module can be read, and lacks the name both before and after this commit."""
    modules = plan.facts.modules
    has_it_now = modules.may_have(module, use.name)
    had_it_before = modules.may_have(module, use.name, is_before=True)
    is_unreadable = has_it_now is None or had_it_before is None
    if is_unreadable:
        yield Unchecked(f"some names in code blocks were not checked, as {_title(module)} could not be read")
    elif not has_it_now and not had_it_before:
        yield _problem(plan, use, module, modules.nearest(module, use.name))


def _first_uses(plan: ProjectPlan) -> list[ImportedName]:
    """Return the first use of each name from each module, in the order of the text. Finished steps are left out."""
    first: dict[tuple[str, str], ImportedName] = {}
    for use in imported_names(plan.document):
        if not plan.is_done(use.block):
            first.setdefault((use.module, use.name), use)
    return sorted(first.values(), key=lambda use: use.start)


class _Sources:
    """Tells which of the repository's modules the code of one plan means."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._modules = plan.facts.modules
        # Many uses share a block, so these two are cached for the length of one plan's check.
        self._files_for = cache(self._find_files_for)
        self._non_package_names = cache(self._find_non_package_names)

    @cached_property
    def _destinations(self) -> Destinations:
        return Destinations(self._plan)

    def module_of(self, use: ImportedName) -> Module:
        """Return the use's module. A script's `./cart` is relative to the file that its code block goes into."""
        if use.block.language in GO:
            return self._modules.go_package(use.module)
        return self._modules.script_files(use.module, self._files_for(use.block))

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

    def means_something_else(self, use: ImportedName, module: Module) -> bool:
        """Whether the use is not about the module as it stands: the module is new, or a Go name only looks like it."""
        if self._is_added_by_this_commit(module):
            return True
        if use.block.language in GO:
            return self._declares_another_package(module, package=use.module) or self._is_a_variable_or_library(use)
        return any(is_same_file(path, created) for path in module for created in self._files_to_create)

    def _is_added_by_this_commit(self, module: Module) -> bool:
        change = self._plan.facts.change
        return all(path in change.differences and change.earlier_id(path) is None for path in module)

    def _declares_another_package(self, module: Module, package: str) -> bool:
        """Whether the folder's Go files lack `package NAME`. A program's folder has `package main`, say."""
        code = self._modules.code(module)
        if not code:
            return False
        return not re.search(rb"\bpackage %b\b" % package.encode(), code)

    def _is_a_variable_or_library(self, use: ImportedName) -> bool:
        """Whether the `cart` of `cart.Total` is a variable or a library, in the plan or in the block's own file."""
        existing_files = tuple(filter(self._plan.facts.snapshot.has_file, self._files_for(use.block)))
        existing_code = (self._modules.code(existing_files) or b"").decode(errors="replace")
        package = use.module
        return any(package in self._non_package_names(code) for code in (self._go_code, existing_code))

    @cached_property
    def _files_to_create(self) -> set[str]:
        files = self._destinations.files
        return {claim.shape.path for claim in files if self._plan.cue_of(claim).action is Action.CREATE}

    @cached_property
    def _go_code(self) -> str:
        document = self._plan.document
        return "\n".join(document.text_of(block) for block in document.blocks if block.language in GO)

    def _find_non_package_names(self, code: str) -> set[str]:
        """Return the Go code's variables, libraries and import aliases. These only look like packages of ours."""
        manifests = self._modules.go_manifests
        our_modules = tuple(re.findall(_GO_MODULE, manifests))
        names = set(go_variables(code))
        names.update(go_package_name(library) for library in re.findall(_GO_REQUIREMENT, manifests))
        for name, path in go_imports(code):
            is_a_library = not path.startswith(our_modules)
            is_an_alias = name != go_package_name(path)  # After `import cart "shop/orders"`, `cart` means `orders`.
            if is_a_library or is_an_alias:
                names.add(name)
        return names


def _not_created(plan: ProjectPlan, names: set[str]) -> set[str]:
    """Return the names that neither the plan nor a sibling defines or announces."""
    if not names:
        return names
    for each in (plan, *plan.siblings_holding(holds_any(names))):
        use_offsets = {use.start for use in imported_names(each.document)}
        mentions = OtherMentions(each, use_offsets)
        names = {name for name in names if not mentions.makes(name)}
    return names


def _title(module: Module) -> str:
    """Return how a message names the module: by its file or, for a Go package, by its folder."""
    titles = [f"{posixpath.dirname(path)}/" if path.endswith(".go") else path for path in module]
    return " or ".join(dict.fromkeys(titles))


def _problem(plan: ProjectPlan, use: ImportedName, module: Module, nearest: str | None) -> Problem:
    name = use.name
    message = f"The code takes `{name}` from {_title(module)}, which has no such name."
    advice = f"Did you mean `{nearest}`?" if nearest else "Look up its real name there."
    fix = f'{advice} If it is new, say so: "Add `{name}`".'
    problem = Problem(SYMBOL_MISSING, plan.source, use.start, name, message, fix)
    if nearest:
        return problem._replace(suggestion=(Edit(use.start, use.start + len(name), nearest),))
    return problem

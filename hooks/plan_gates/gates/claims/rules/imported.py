"""`symbol_missing` in code blocks: a name taken from one of the repository's own modules, which lacks it."""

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
from plan_gates.plan.cue import Action
from plan_gates.plan.extract.destinations import Destinations, is_same_file
from plan_gates.plan.extract.imports import GO, ImportedName, go_imports, go_package_name, go_variables, imported_names
from plan_gates.project.plan import ProjectPlan

_MAX_NAMES = 500


def import_missing(plan: ProjectPlan) -> Iterator[Problem | Unchecked]:
    uses = [use for use in imported_names(plan.document) if not plan.is_done(use.block)]
    first = list({(use.module, use.name): use for use in reversed(uses)}.values())[::-1]
    if len(first) > _MAX_NAMES:
        yield Unchecked(f"the names in code blocks were checked only as far as the first {_MAX_NAMES}")
    sources = _Sources(plan)
    modules = sources.modules
    found = ((use, sources.module_of(use)) for use in sorted(first, key=lambda use: use.start)[:_MAX_NAMES])
    misses = [(use, module) for use, module in found if module and not modules.may_have(module, use.name)]
    unmade = _unmade(plan, {use.name for use, _ in misses})
    for use, module in misses:
        if use.name not in unmade or not plan.is_on_a_new_line(use.start) or sources.is_another(use, module):
            continue
        answers = [modules.may_have(module, use.name, is_before) for is_before in (False, True)]
        if None in answers:
            yield Unchecked(f"some names in code blocks were not checked, as {_title(module)} could not be read")
        elif not any(answers):
            yield _problem(plan, use, module, modules.nearest(module, use.name))


class _Sources:
    """Which of the repository's modules the code of one plan means."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self.modules = plan.facts.modules
        self._files_for = cache(self._files_named_for)
        self._foreign_in = cache(self._foreign_names)

    @cached_property
    def _destinations(self) -> Destinations:
        return Destinations(self._plan)

    def module_of(self, use: ImportedName) -> Module:
        if use.block.language in GO:
            return self.modules.go_package(use.module)
        return self.modules.script(use.module, self._files_for(use.block))

    def _files_named_for(self, block: Block) -> Module:
        """The files that the block may go into, whether or not they exist."""
        named, resolver = self._destinations.named_for(block), self._plan.resolver
        if own := self._destinations.file_of(block):
            named = [claim for claim in named if is_same_file(claim.shape.path, own)]
        paths = [path for claim in named for path in resolver.meanings(claim) or [resolver.resolve(claim).path]]
        return tuple(dict.fromkeys(paths or ([own] if own else [])))

    def is_another(self, use: ImportedName, module: Module) -> bool:
        """Whether the code means a module that is new or, in Go, a variable or a library."""
        change = self._plan.facts.change
        if all(path in change.differences and change.earlier_id(path) is None for path in module):
            return True
        if use.block.language not in GO:
            return any(is_same_file(path, created) for path in module for created in self._created)
        code = self.modules.code(module)
        if code and not re.search(rb"\bpackage %b\b" % use.module.encode(), code):  # a program's folder, most often
            return True
        existing = tuple(filter(self._plan.facts.snapshot.has_file, self._files_for(use.block)))
        around = (self.modules.code(existing) or b"").decode(errors="replace")
        return use.module in self._foreign_in(self._go_code) or use.module in self._foreign_in(around)

    @cached_property
    def _created(self) -> set[str]:
        files = self._destinations.files
        return {claim.shape.path for claim in files if self._plan.cue_of(claim).action is Action.CREATE}

    @cached_property
    def _go_code(self) -> str:
        document = self._plan.document
        return "\n".join(document.text_of(block) for block in document.blocks if block.language in GO)

    def _foreign_names(self, code: str) -> set[str]:
        manifests = self.modules.go_manifests
        ours = tuple(re.findall(r"(?m)^module +(\S+)", manifests))
        required = re.findall(r"(?m)^(?:require|[ \t])[ \t]*+(\S+) v\S+\s*?$", manifests)
        imported = {
            name for name, path in go_imports(code) if not path.startswith(ours) or name != go_package_name(path)
        }
        return go_variables(code) | imported | set(map(go_package_name, required))


def _unmade(plan: ProjectPlan, names: set[str]) -> set[str]:
    """The names that neither the plan nor a sibling defines or announces."""
    for each in (plan, *plan.siblings_holding(holds_any(names))) if names else ():
        mentions = OtherMentions(each, {use.start for use in imported_names(each.document)})
        names = {name for name in names if not mentions.makes(name)}
    return names


def _title(module: Module) -> str:
    return " or ".join(
        dict.fromkeys(f"{posixpath.dirname(path)}/" if path.endswith(".go") else path for path in module)
    )


def _problem(plan: ProjectPlan, use: ImportedName, module: Module, nearest: str | None) -> Problem:
    name = use.name
    message = f"The code takes `{name}` from {_title(module)}, which has no such name."
    advice = f"Did you mean `{nearest}`?" if nearest else "Look up its real name there."
    problem = Problem(
        SYMBOL_MISSING, plan.source, use.start, name, message, f'{advice} If it is new, say so: "Add `{name}`".'
    )
    return problem._replace(suggestion=(Edit(use.start, use.start + len(name), nearest),) if nearest else ())

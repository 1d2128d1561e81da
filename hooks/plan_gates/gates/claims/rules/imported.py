"""`symbol_missing` in code blocks: finds a name taken from one of the repository's own modules, which lacks it.

Say that a plan's code has `import { total } from "./cart"`, and that `src/cart.ts` has no `total`. Then:

- The "use" is that mention of `total`. `use.module` is the module as the code spells it, `./cart`.
- The `Module` is the tuple of files that this spelling leads to, `("src/cart.ts",)`. It is empty for a library.
- The use is reported, unless the plan adds `total`, or a "sibling" does, such as the `spec.md` beside a `tasks.md`.

In Go, `cart.Total` is a use of `Total`, and its `use.module` is `cart`.
"""

import posixpath
from collections.abc import Iterator
from enum import Enum, auto

from plan_gates.core.findings import Edit
from plan_gates.facts.modules import Module
from plan_gates.facts.needles import holds_any
from plan_gates.gates.claims.go_packages import GoPackages
from plan_gates.gates.claims.import_sources import ImportSources
from plan_gates.gates.claims.other_mentions import OtherMentions
from plan_gates.gates.claims.rules.symbol import SYMBOL_MISSING
from plan_gates.gates.contract import Problem, Unchecked
from plan_gates.plan.extract.imports import GO, ImportedName, imported_names
from plan_gates.project.plan import ProjectPlan

_MAX_NAMES = 500  # in one plan


class _Lookup(Enum):
    """The result of looking for a name in a module."""

    FOUND = auto()  # or the module may well have it
    ABSENT = auto()
    UNREADABLE = auto()


def import_missing(plan: ProjectPlan) -> Iterator[Problem | Unchecked]:
    """Report each name that its module lacks, both before and after this commit, and that the plan does not add."""
    uses = _first_uses(plan)
    if len(uses) > _MAX_NAMES:
        yield Unchecked(f"the names in code blocks were checked only as far as the first {_MAX_NAMES}")
    sources = ImportSources(plan)
    go_packages = GoPackages(plan)
    suspects = _suspects(plan, sources, uses[:_MAX_NAMES])
    unexplained_names = _not_created(plan, {use.name for use, _module in suspects})
    for use, module in suspects:
        if use.name not in unexplained_names or not plan.is_due_for_checking(use.start):
            continue
        if _is_added_by_this_commit(plan, module):
            continue
        is_go = use.block.language in GO
        if is_go and not go_packages.is_meant(use.module, module, block_files=sources.files_for(use.block)):
            continue  # The `cart` of `cart.Total` is something else, such as a variable.
        if not is_go and sources.will_be_created(module):
            continue
        yield from _report_if_surely_missing(plan, use, module)


def _first_uses(plan: ProjectPlan) -> list[ImportedName]:
    """Return the first use of each name from each module, in the order of the text. Finished steps are left out."""
    first: dict[tuple[str, str], ImportedName] = {}
    for use in imported_names(plan.document):
        if not plan.is_done(use.block):
            first.setdefault((use.module, use.name), use)
    return sorted(first.values(), key=lambda use: use.start)


def _suspects(plan: ProjectPlan, sources: ImportSources, uses: list[ImportedName]) -> list[tuple[ImportedName, Module]]:
    """Return each use whose module is the repository's, and either lacks the name or cannot be read."""
    suspects = []
    for use in uses:
        module = sources.module_of(use)
        if module and _look_up(plan, module, use.name) is not _Lookup.FOUND:
            suspects.append((use, module))
    return suspects


def _look_up(plan: ProjectPlan, module: Module, name: str, is_before: bool = False) -> _Lookup:
    """Look for the name in the module, as this commit leaves it or, with `is_before`, as it was until then."""
    answer = plan.facts.modules.may_have(module, name, is_before=is_before)
    if answer is None:
        return _Lookup.UNREADABLE
    return _Lookup.FOUND if answer else _Lookup.ABSENT


def _not_created(plan: ProjectPlan, names: set[str]) -> set[str]:
    """Return the names that neither the plan nor a sibling defines or announces."""
    if not names:
        return names
    for each in (plan, *plan.siblings_holding(holds_any(names))):
        use_offsets = {use.start for use in imported_names(each.document)}
        mentions = OtherMentions(each, use_offsets)
        names = {name for name in names if not mentions.makes(name)}
    return names


def _is_added_by_this_commit(plan: ProjectPlan, module: Module) -> bool:
    """Whether every file of the module is changed by this commit, and has no earlier version."""
    change = plan.facts.change
    return all(path in change.differences and change.earlier_id(path) is None for path in module)


def _report_if_surely_missing(plan: ProjectPlan, use: ImportedName, module: Module) -> Iterator[Problem | Unchecked]:
    """Report a use if its module can be read, and lacks the name both before and after this commit."""
    now = _look_up(plan, module, use.name)
    before = _look_up(plan, module, use.name, is_before=True)
    if _Lookup.UNREADABLE in (now, before):
        yield Unchecked(f"some names in code blocks were not checked, as {_title(module)} could not be read")
    elif now is _Lookup.ABSENT and before is _Lookup.ABSENT:
        yield _problem(plan, use, module, plan.facts.modules.nearest(module, use.name))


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

"""Tells whether the `cart` of `cart.Total`, in a plan's Go code, means the repository's folder `cart/`.

The name means something else in these cases:

    package main                     the folder's files declare another package
    cart := load()                   `cart` is a variable
    import "example.org/lib/cart"    `cart` is a library
    import cart "shop/orders"        `cart` is an alias of another package
"""

import re
from functools import cached_property

from plan_gates.facts.modules import Module
from plan_gates.plan.extract.imports import GO, go_imports, go_package_name, go_variables
from plan_gates.project.plan import ProjectPlan

# Matches `module example.com/shop`, in a go.mod.
_GO_MODULE = r"(?m)^module +(\S+)"
# Matches `require example.com/money v1.2.0`, or an indented `example.com/money v1.2.0`, in a go.mod.
_GO_REQUIREMENT = r"(?m)^(?:require|[ \t])[ \t]*+(\S+) v\S+\s*?$"


class GoPackages:
    """Judges the package names in the Go code of one plan."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._modules = plan.facts.modules
        self._taken_names_by_code: dict[str, set[str]] = {}  # a cache

    def is_meant(self, name: str, folder_files: Module, block_files: tuple[str, ...]) -> bool:
        """Whether `name` means the package in `folder_files`, in a code block that goes into one of `block_files`."""
        if self._declares_another_package(folder_files, name):
            return False
        existing_files = tuple(filter(self._plan.facts.snapshot.has_file, block_files))
        existing_code = (self._modules.code(existing_files) or b"").decode(errors="replace")
        if name in self._taken_names(self._code_of_the_plan):
            return False
        return name not in self._taken_names(existing_code)

    def _declares_another_package(self, folder_files: Module, name: str) -> bool:
        """Whether the folder's Go files can be read, and lack `package NAME`."""
        code = self._modules.code(folder_files)
        if not code:
            return False
        return not re.search(rb"\bpackage %b\b" % name.encode(), code)

    @cached_property
    def _code_of_the_plan(self) -> str:
        document = self._plan.document
        return "\n".join(document.text_of(block) for block in document.blocks if block.language in GO)

    def _taken_names(self, code: str) -> set[str]:
        if code not in self._taken_names_by_code:
            self._taken_names_by_code[code] = _variables_libraries_and_aliases(code, self._modules.go_manifests)
        return self._taken_names_by_code[code]


def _variables_libraries_and_aliases(code: str, manifests: str) -> set[str]:
    """Return the names that the Go code has for such things. `manifests` is the text of every go.mod."""
    our_modules = tuple(re.findall(_GO_MODULE, manifests))
    names = set(go_variables(code))
    names.update(go_package_name(library) for library in re.findall(_GO_REQUIREMENT, manifests))
    for name, path in go_imports(code):
        is_a_library = not path.startswith(our_modules)
        is_an_alias = name != go_package_name(path)
        if is_a_library or is_an_alias:
            names.add(name)
    return names

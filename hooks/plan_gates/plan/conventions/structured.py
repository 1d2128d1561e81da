"""The files that have a structure to check, and the unit that each belongs to. A leak scan loads this."""

import re

from plan_gates.plan.conventions import LEAK_PATTERN
from plan_gates.plan.conventions.convention import MD
from plan_gates.plan.conventions.shield import SHIELD_PATTERN

_OTHER_FILES = (
    rf"openspec/changes/[^/]+/(specs/.+{MD}|\.openspec\.yaml)",
    rf"openspec/specs/.+/spec{MD}",
    rf"\.kiro/specs/[^/]+/requirements{MD}",
    rf"specs/[0-9][^/]*/spec{MD}",
)
SPEC_PATTERN = f"(^|/)({'|'.join(_OTHER_FILES)})$"
# What the hook `plan-gates` takes: the files of every gate.
EVERY_PATTERN = rf"{LEAK_PATTERN}|{SHIELD_PATTERN}|(^|/)openspec/specs/.+/spec{MD}$"

# The first that matches wins, since three conventions have a specs folder. Each has a plain word that its names
# hold, so that an ordinary plan compiles no pattern.
_LAYOUTS = (
    ("archived", "openspec/", r"openspec/changes/archive(?=/)"),
    ("archived", ".planning/", r"\.planning/milestones(?=/)"),
    ("change", "openspec/", r"openspec/changes/[^/]+(?=/)"),
    ("main_spec", "openspec/", rf"openspec/specs/.+/spec{MD}$"),
    ("plain", "openspec/", r"openspec/specs/.+"),
    ("kiro", ".kiro/", r"\.kiro/specs/[^/]+(?=/)"),
    ("gsd", ".planning/", r"\.planning/phases/[^/]+(?=/)"),
    ("spec_kit", "specs/", r"specs/[0-9][^/]*(?=/)"),
)


def unit_of(name: str) -> tuple[str, str]:
    """The layout, and the folder that is checked as a whole or the file that stands alone."""
    for layout, word, pattern in _LAYOUTS:
        if word in name and (found := re.search(f"(?:^|/){pattern}", name)):
            return layout, name[: found.end()]
    return "plain", name

"""BMAD: a file for each story."""

from plan_gates.plan.conventions.convention import Convention

_FOLDER = r"_bmad-output/implementation-artifacts/.+"
BMAD = Convention("BMAD", _FOLDER, _FOLDER, ("_bmad-output",))

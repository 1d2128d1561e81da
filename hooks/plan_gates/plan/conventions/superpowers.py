"""Superpowers: one dated file for each plan."""

from plan_gates.plan.conventions.convention import Convention

SUPERPOWERS = Convention(
    "Superpowers", r"docs/(superpowers/)?plans/.+", r"docs/(plans|superpowers/(plans|specs))/.+", ("docs",)
)

"""Where Spec Kitty keeps a feature's work packages, and what it records of them."""

import re

from plan_gates.plan.conventions.table import MD

FEATURE_FOLDER = r"kitty-specs/[^/]+"
LAST_LANES = frozenset({"approved", "done", "canceled"})  # a package in one of these needs no more work


def feature_folder(name: str) -> str | None:
    found = re.search(rf"(?:^|/){FEATURE_FOLDER}(?=/)", name)
    return name[: found.end()] if found else None


def package_id(name: str) -> str | None:
    """Return `WP01` for `kitty-specs/001-cart/tasks/WP01-totals.md`, and None for a file that is no package."""
    found = re.search(rf"(?:^|/){FEATURE_FOLDER}/tasks/(WP\d+)[^/]*{MD}$", name)
    return found[1] if found else None


def lanes_in(status: object) -> dict[str, str]:
    """Return the lane of each package, given the value of status.json. What has another shape is left out."""
    if not isinstance(status, dict):
        return {}
    packages = status.get("work_packages")
    if not isinstance(packages, dict):
        return {}
    lanes = {}
    for package, state in packages.items():
        if isinstance(state, dict) and isinstance(state.get("lane"), str):
            lanes[package] = state["lane"]
    return lanes

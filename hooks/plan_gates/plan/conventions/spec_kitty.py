"""Where Spec Kitty keeps a feature's work packages, and what it records of them."""

import re

from plan_gates.plan.conventions.table import MD

FEATURE_FOLDER = r"kitty-specs/[^/]+"
LAST_LANES = frozenset({"approved", "done", "canceled"})  # a package in one of these needs no more work


def feature_folder(name: str) -> str | None:
    found = re.search(rf"(?:^|/){FEATURE_FOLDER}(?=/)", name)
    return name[: found.end()] if found else None


def package_id(name: str) -> str | None:
    found = re.search(rf"(?:^|/){FEATURE_FOLDER}/tasks/(WP\d+)[^/]*{MD}$", name)
    return found[1] if found else None


def lanes_in(status: object) -> dict[str, str]:
    """Return the lane of each package, given the value of status.json. What has another shape is left out."""
    packages = status.get("work_packages") if isinstance(status, dict) else None
    states = packages.items() if isinstance(packages, dict) else ()
    lanes = {package: state.get("lane") for package, state in states if isinstance(state, dict)}
    return {package: lane for package, lane in lanes.items() if isinstance(lane, str)}

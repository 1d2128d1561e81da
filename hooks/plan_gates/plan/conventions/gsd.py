"""GSD: a folder for each phase, with numbered plans that each get a SUMMARY once they have run."""

import re

from plan_gates.plan.conventions.convention import Convention


def _summary_of(name: str) -> str | None:
    summary = re.sub(r"PLAN(?=\.\w+$)", "SUMMARY", name)
    is_in_a_phase = ".planning/" in name or ".gsd/" in name or name.rpartition("/")[2][0].isdigit()
    return summary if summary != name and is_in_a_phase else None


GSD = Convention(
    "GSD",
    r"\.planning/(.*/)?([^/]*PLAN[^/]*|task_plan)|\.gsd/.*PLAN",
    r"\.planning/.+|\.gsd/.+",
    homes=(".planning", ".gsd"),
    feature_files=r"[st]?[\d.-]+plan",
    stock_paths=r"\.[\w-]+/(get-shit-done|gsd-core)/.+",
    summary_of=_summary_of,
)

"""manifest.json, which Shield's own pages read too."""

import posixpath
from datetime import UTC, datetime
from typing import Any

from plan_gates.documents.workspace import Workspace
from plan_gates.review.folder import runs_of, subfolders

ARTIFACTS = {
    "research": "research.md",
    "prd": "prd.md",
    "plan_json": "plan.json",
    "plan_md": "plan.md",
    "plan_arch_md": "plan-architecture.md",
    "trd": "trd.md",
}


def scan_features(workspace: Workspace, output_dir: str) -> list[dict[str, Any]]:
    def feature(name: str) -> dict[str, Any]:
        folder = posixpath.join(output_dir, name)
        artifacts = {key: workspace.exists(f"{folder}/{file}") for key, file in ARTIFACTS.items()}
        reviews = {kind: _reviews(name, kind, runs_of(workspace, folder, kind)) for kind in ("prd", "plan", "code")}
        return {"name": name, "artifacts": artifacts, "reviews": reviews}

    return [feature(name) for name in subfolders(workspace, output_dir) if name != "outputs"]


def _reviews(feature: str, kind: str, runs: list[str]) -> dict[str, Any]:
    entries = [{"date": run, "path": f"{feature}/outputs/reviews/{kind}/{run}/summary.html"} for run in runs]
    return {**({"latest": runs[-1]} if runs else {}), "count": len(runs), "entries": entries}


def manifest_of(features: list[dict[str, Any]]) -> dict[str, Any]:
    updated = datetime.now(UTC).isoformat(timespec="seconds")
    return {"schema_version": "2.1", "features": [{**feature, "updated": updated} for feature in features]}

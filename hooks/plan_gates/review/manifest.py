"""Builds manifest.json, which Shield's own pages read too."""

import posixpath
from datetime import UTC, datetime
from typing import Any

from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import KINDS, ReviewRun, feature_folders, runs_of

ARTIFACTS = {
    "research": "research.md",
    "prd": "prd.md",
    "plan_json": "plan.json",
    "plan_md": "plan.md",
    "plan_arch_md": "plan-architecture.md",
    "trd": "trd.md",
}


def scan_features(workspace: Workspace, output_dir: str) -> list[dict[str, Any]]:
    def feature(folder: str) -> dict[str, Any]:
        artifacts = {key: workspace.exists(f"{folder}/{file}") for key, file in ARTIFACTS.items()}
        reviews = {kind: _reviews(runs_of(workspace, folder, kind), output_dir) for kind in KINDS}
        return {"name": posixpath.basename(folder), "artifacts": artifacts, "reviews": reviews}

    return list(map(feature, feature_folders(workspace, output_dir)))


def _reviews(runs: list[ReviewRun], output_dir: str) -> dict[str, Any]:
    entries = [{"date": run.name, "path": f"{run.pages}/summary.html".removeprefix(f"{output_dir}/")} for run in runs]
    return {**({"latest": runs[-1].name} if runs else {}), "count": len(runs), "entries": entries}


def manifest_of(features: list[dict[str, Any]]) -> dict[str, Any]:
    updated = datetime.now(UTC).isoformat(timespec="seconds")
    return {"schema_version": "2.1", "features": [{**feature, "updated": updated} for feature in features]}

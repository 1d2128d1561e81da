"""Rebuilds the files that list every run: the index pages and the manifests."""

import json
import posixpath
from contextlib import suppress

from plan_gates.core.atomic import current_bytes
from plan_gates.core.errors import ChangedMeanwhile
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import OUTPUTS, write
from plan_gates.review.manifest import manifest_of, scan_features
from plan_gates.review.ownership import may_replace
from plan_gates.review.pages.index import index_page

# The first lies with the pages, so it can link to them even where git ignores them all.
_INDEXES = (f"{OUTPUTS}/index.html", "index.html")
_FILES = (*_INDEXES, "manifest.json", "manifest.js")


def index_for_pages(workspace: Workspace, output_dir: str) -> str | None:
    """Return the name of the index that a run's pages link back to, or None if we may write none."""
    ours = _replaceable(workspace, output_dir)
    return next((posixpath.join(output_dir, file) for file in _INDEXES if file in ours), None)


def rebuild_index(workspace: Workspace, output_dir: str) -> list[str]:
    """Write the indexes and manifests, and return the names of those left alone as somebody else's.

    It repeats until the disk stands still, so that the slower of two simultaneous runs does not hide the other.
    """
    written = None
    while True:
        ours = _replaceable(workspace, output_dir)  # read first: a later run's write then shows as a change
        features = scan_features(workspace, output_dir)
        pages = {file: index_page(workspace, output_dir, file) for file in _INDEXES if file in ours}
        if (features, pages) == written:
            return [posixpath.join(output_dir, file) for file in _FILES if file not in ours]
        manifest = json.dumps(manifest_of(features), indent=2)
        script = f"window.SHIELD_MANIFEST = {manifest};\n".replace("<", "\\u003c")
        contents = pages | {"manifest.json": f"{manifest}\n", "manifest.js": script}
        with suppress(ChangedMeanwhile):
            for file, was in ours.items():
                write(workspace, posixpath.join(output_dir, file), contents[file], was=was)
            written = (features, pages)


def _replaceable(workspace: Workspace, output_dir: str) -> dict[str, bytes | None]:
    """Return each file that we may write, with what it holds now, or with None if it is absent."""
    contents: dict[str, bytes | None] = {}
    for file in _FILES:
        name = posixpath.join(output_dir, file)
        if workspace.links_out(name):
            continue
        with suppress(OSError):  # a folder of that name, or a file that cannot be read, is not ours either
            content = current_bytes(workspace.path(name))
            if not workspace.exists(name) or (content is not None and may_replace(file, content)):
                contents[file] = content
    return contents

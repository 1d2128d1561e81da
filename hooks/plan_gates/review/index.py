"""Rebuilds the files that list every run: the index pages and the manifests."""

import json
import posixpath
from contextlib import suppress

from plan_gates.core.atomic import current_bytes
from plan_gates.core.errors import ChangedMeanwhile
from plan_gates.documents.workspace import Workspace
from plan_gates.review.folder import OUTPUTS, write
from plan_gates.review.manifest import manifest_of, scan_features
from plan_gates.review.ownership import may_replace
from plan_gates.review.pages.index import index_page

# The first lies with the pages, so it can link to them even where git ignores them all.
_INDEXES = (f"{OUTPUTS}/index.html", "index.html")
_FILES = (*_INDEXES, "manifest.json", "manifest.js")


def index_for_pages(workspace: Workspace, output_dir: str) -> str | None:
    """The index that a run's pages link back to."""
    ours = _replaceable(workspace, output_dir)
    return next((posixpath.join(output_dir, file) for file in _INDEXES if file in ours), None)


def rebuild_index(workspace: Workspace, output_dir: str) -> list[str]:
    """Returns the files that were left alone, being somebody else's.

    It goes on until the disk has stood still, so that of two runs at once the slower does not hide the other.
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
    """What each holds now; None if it is absent."""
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

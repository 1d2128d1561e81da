"""Adds the hook to a pre-commit configuration."""

import io
import json
import posixpath
import re
from collections.abc import Sequence
from importlib import metadata
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ruamel.yaml import YAML

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.locations import EVERY_PATTERN, SHIELD_FILES, SHIELD_FOLDER
from plan_gates.documents.shield.project import SHIELD_FILE, shield_project
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.documents.yaml_file import load_yaml

HOOK = "plan-gates"


class Origin(NamedTuple):
    repo: str
    rev: str


def installed_from() -> Origin | None:
    """What pip recorded (PEP 610), if the package came from a git URL."""
    try:
        record = json.loads(metadata.distribution("plan-gates").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if record.get("vcs_info", {}).get("vcs") != "git":
        return None
    url = urlsplit(record["url"])
    if url.scheme.startswith("http"):  # a token must not end up in a committed file
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    return Origin(url.geturl(), record["vcs_info"]["commit_id"])


def files_pattern(workspace: Workspace, names: Sequence[str]) -> str:
    """The usual places, and those that the project's settings add."""
    homes = (posixpath.dirname(name) for name in names if posixpath.basename(name) == SHIELD_FILE)
    folders = [project.output_dir for home in homes if (project := shield_project(workspace, home))]
    moved = (posixpath.join(folder, "") for folder in folders if not f"/{folder}".endswith(f"/{SHIELD_FOLDER}"))
    features = (rf"^{re.escape(folder)}[^/]+/(plan\.md|{SHIELD_FILES})$" for folder in moved)
    return "|".join([EVERY_PATTERN, *features, *workspace.config.included_plans.patterns])


def entry_for(origin: Origin | None, files: str) -> dict[str, Any]:
    if origin is not None:
        return {**origin._asdict(), "hooks": [{"id": HOOK} | ({} if files == EVERY_PATTERN else {"files": files})]}
    hook = {"id": HOOK, "name": HOOK, "entry": "plan-gates check", "language": "system", "files": files}
    flags = {"types": ["text"], "stages": ["pre-commit", "manual"], "require_serial": True, "verbose": True}
    return {"repo": "local", "hooks": [hook | flags]}


def own_hooks(source: Source) -> list[dict[str, Any]]:
    """The hooks of this package that the configuration already has."""
    repos = (each for each in _configuration(source).get("repos") or () if isinstance(each, dict))
    hooks = (hook for repo in repos if isinstance(repo.get("hooks"), list) for hook in repo["hooks"])
    return [hook for hook in hooks if isinstance(hook, dict) and str(hook.get("id")).startswith((HOOK, "check-plan-"))]


def with_entry(source: Source, entry: dict[str, Any]) -> Source:
    """ruamel.yaml would re-indent the whole file, so it only finds the place and writes the entry."""
    old = _configuration(source)
    wanted = {**old, "repos": [*(old.get("repos") or ()), entry]}
    document = load_yaml(source, _round_trip())
    if not old:
        gap = "\n" if source.text and not source.text.endswith("\n") else ""
        return source.edited([Edit(len(source.text), len(source.text), gap + _dumped(wanted))])
    if old.get("repos") and not document["repos"].fa.flow_style():
        spliced = source.edited([_appending(source, document, entry)])
        if _configuration(spliced) == wanted:
            return spliced
    document["repos"] = [*(document.get("repos") or ()), entry]
    return source.edited([Edit(0, len(source.text), _dumped(document))])


def _appending(source: Source, document: Any, entry: dict[str, Any]) -> Edit:
    lines = source.text.split("\n")
    start = document.lc.key("repos")[0]
    later_keys = [line for line, *_ in document.lc.data.values() if line > start]
    end = min(later_keys, default=len(lines))
    while not lines[end - 1].strip() or lines[end - 1].startswith(("#", "...")):
        end -= 1
    dash = next(found for line in lines[start + 1 :] if (found := re.match(r"( *)-( *)", line)))
    text = _dumped({"repos": [entry]}, offset=len(dash[1]), width=1 + max(len(dash[2]), 1))
    offset = source.line_span(end)[1]
    return Edit(offset, offset, "\n" + text.partition("\n")[2].rstrip("\n"))


def _configuration(source: Source) -> dict[str, Any]:
    document = load_yaml(source) or {}
    if not isinstance(document, dict) or not isinstance(document.get("repos") or [], list):
        raise UsageError(f"{source.name} must be a mapping whose `repos` is a list. Try `pre-commit migrate-config`.")
    return document


def _round_trip() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 100_000
    return yaml


def _dumped(document: object, offset: int = 2, width: int = 2) -> str:
    yaml, stream = _round_trip(), io.StringIO()
    yaml.indent(mapping=2, sequence=offset + width, offset=offset)
    yaml.dump(document, stream)
    return stream.getvalue()

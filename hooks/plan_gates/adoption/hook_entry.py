"""Adds the hook to a pre-commit configuration."""

import io
import json
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ruamel.yaml import YAML, MappingNode, SequenceNode

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.locations import SHIELD_FOLDER
from plan_gates.core.source import Source
from plan_gates.documents.yaml_file import load_yaml
from plan_gates.engine.registry import GATES
from plan_gates.plan.conventions.shield import SHIELD_FILES
from plan_gates.plan.conventions.structured import EVERY_PATTERN
from plan_gates.project.shield_settings import SHIELD_FILE, shield_project
from plan_gates.repo.workspace import Workspace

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
    return [hook for hook in hooks if isinstance(hook, dict) and "id" in hook and _is_ours(hook)]


def _is_ours(hook: dict[str, Any]) -> bool:
    """A local hook may have any id, so there it is the command that tells."""
    scripts = {HOOK, *(gate.name for gate in GATES)}
    return not scripts.isdisjoint(posixpath.basename(word) for word in str(hook.get("entry", hook["id"])).split())


def with_entry(source: Source, entry: dict[str, Any]) -> Source:
    """Only adds text, since a YAML library would re-indent the file and drop some comments. Raises UsageError."""
    old = _configuration(source)
    spliced = source.edited(_insertion(source, entry))
    with suppress(UsageError):
        if _configuration(spliced) == {**old, "repos": [*(old.get("repos") or ()), entry]}:
            return spliced
    raise UsageError(f"{source.name} is laid out in a way that init cannot add to. Add to `repos`: {json.dumps(entry)}")


def _insertion(source: Source, entry: dict[str, Any]) -> list[Edit]:
    text, top = source.text, YAML(typ="safe", pure=True).compose(source.text)
    members = {key.value: (key, value) for key, value in top.value} if isinstance(top, MappingNode) else {}
    if "repos" not in members:
        if top is not None and getattr(top, "flow_style", False):
            return [_at(top.start_mark.index + 1, f'"repos": [{json.dumps(entry)}]' + ", " * bool(members))]
        end = re.search(r"(?m)^\.\.\.\s*\Z|\Z", text)
        assert end
        gap = "\n" if text[: end.start()][-1:] not in ("", "\n") else ""
        return [_at(end.start(), f"{gap}repos:\n{_item(entry)}\n")]
    key, repos = members["repos"]
    if repos.value and isinstance(repos, SequenceNode) and not repos.flow_style:
        return [_after_last_item(source, repos, entry)]
    if isinstance(repos, SequenceNode) and repos.value:
        return [_at(repos.value[-1].end_mark.index, f", {json.dumps(entry)}")]
    written = text[repos.start_mark.index : repos.end_mark.index]
    if isinstance(repos, SequenceNode) and (top.flow_style or written != "[]"):
        return [_at(repos.start_mark.index + 1, json.dumps(entry))]
    line_end = source.line_span(key.start_mark.line + 1)[1]
    start = len(text[: repos.start_mark.index].rstrip(" "))
    emptied = [Edit(start, repos.end_mark.index, "")] if written else []
    return [*emptied, _at(line_end, f"\n{_item(entry, key.start_mark.column + 2)}")]


def _after_last_item(source: Source, repos: SequenceNode, entry: dict[str, Any]) -> Edit:
    """Before the blank lines and comments that lead to the next key."""
    lines = source.text[: repos.end_mark.index].split("\n")
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    dash = next(found for line in lines[repos.start_mark.line :] if (found := re.match(r"( *)-( *)", line)))
    return _at(source.line_span(len(lines))[1], f"\n{_item(entry, len(dash[1]), 1 + max(len(dash[2]), 1))}")


def _at(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def _configuration(source: Source) -> dict[str, Any]:
    document = load_yaml(source) or {}
    if not isinstance(document, dict) or not isinstance(document.get("repos") or [], list):
        raise UsageError(f"{source.name} must be a mapping whose `repos` is a list. Try `pre-commit migrate-config`.")
    return document


def _item(entry: dict[str, Any], offset: int = 2, width: int = 2) -> str:
    """The entry as an item of a list whose dashes stand `offset` columns in."""
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 100_000
    yaml.indent(mapping=2, sequence=offset + width, offset=offset)
    yaml.dump({"repos": [entry]}, stream)
    return stream.getvalue().partition("\n")[2].rstrip("\n")

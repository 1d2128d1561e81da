"""Maps any file to the feature folders that it affects."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import SHIELD_FOLDER
from plan_gates.documents.json_document import InvalidJson
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_settings import SHIELD_FILE, ShieldProject, shield_project
from plan_gates.repo.workspace import Workspace

_CANONICAL = r"(?:(.*)/)?docs/lld/([^/]+)\.(?i:md)"


class Feature:
    """Each file is a name in the workspace, or None if the feature has none."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self.workspace = workspace
        self.folder = folder
        names = {_folded(name): posixpath.join(folder, name) for name in workspace.names_in(folder)}
        self.plan_json = names.get("plan.json")
        self.trd = names.get("trd.md")
        self.prd = names.get("prd.md")
        self.drafts = {key[4:-3]: name for key, name in names.items() if re.fullmatch(r"lld-.+\.md", key)}
        # False if only a canonical LLD led here, so that only the gates which read those need run.
        self.is_touched = False

    @cached_property
    def project(self) -> ShieldProject:
        return project_of(self.workspace, self.folder)

    def canonical(self, component: str) -> str:
        return posixpath.join(self.project.home, "docs/lld", f"{component}.md")

    def has(self, name: str) -> bool:
        return self.workspace.exists(name) or self.workspace.is_off_disk(name)

    def sidecar(self) -> Sidecar | None:
        """None if it is absent or not JSON. Raises Unreadable."""
        try:
            return self.workspace.read(self.plan_json).parsed(Sidecar) if self.plan_json else None
        except InvalidJson:
            return None


def _folded(name: str) -> str:
    return name[:-3] + ".md" if name.lower().endswith(".md") else name


def project_of(workspace: Workspace, folder: str) -> ShieldProject:
    """With no .shield.json, the project is whatever holds the docs/ folder."""
    usual = re.match(r"(?:(.*)/)?docs/(?:shield|lld)(?:/|$)", folder)
    home = (usual and usual[1]) or ""
    return shield_project(workspace, folder) or ShieldProject(home, posixpath.join(home, SHIELD_FOLDER), {})


def features_of(workspace: Workspace, project: ShieldProject) -> Iterator[Feature]:
    folders = (posixpath.join(project.output_dir, name) for name in workspace.names_in(project.output_dir))
    return (Feature(workspace, folder) for folder in folders if workspace.names_in(folder))


class Affected:
    """The features that the named files affect, each once."""

    def __init__(self, workspace: Workspace, names: Sequence[str]) -> None:
        self._workspace = workspace
        self._features: dict[tuple[str, str], Feature] = {}
        self.other_files: list[str] = []  # files of no feature
        self.unreadable: list[Unreadable] = []
        designs: dict[str, set[str]] = {}
        for name in names:
            if not workspace.exists(name):
                self._try_reading(name)
            elif design := re.fullmatch(_CANONICAL, name):
                designs.setdefault(design[1] or "", set()).add(design[2])
            else:
                self._add_owners(name)
        for home, components in designs.items():
            self._add_users(project_of(workspace, posixpath.join(home, "docs/lld")), components)
        self.features = [self._features[key] for key in sorted(self._features)]

    def _try_reading(self, name: str) -> None:
        try:
            self._workspace.read(name)
        except Unreadable as error:
            self.unreadable.append(error)

    def _touch(self, folder: str, own_name: str = "") -> Feature:
        if (folder, own_name) not in self._features:
            self._features[folder, own_name] = Feature(self._workspace, folder)
        self._features[folder, own_name].is_touched = True
        return self._features[folder, own_name]

    def _add_owners(self, name: str) -> None:
        folder, own_name = posixpath.split(name)
        project = project_of(self._workspace, folder)
        below = name.removeprefix(posixpath.join(project.output_dir, ""))
        if own_name == SHIELD_FILE:
            for feature in features_of(self._workspace, project):
                self._touch(feature.folder)
        elif re.fullmatch(r"plan\.json|(?:trd|prd|lld-.+)\.md", _folded(own_name)):
            self._touch(folder)
        elif "/" in below and (below != name or not project.output_dir):
            self._touch(posixpath.join(project.output_dir, below.partition("/")[0]))
        elif re.search(r"plan.*\.json$", own_name):  # a copy under another name, as Shield's scripts accept
            self._touch(folder, own_name).plan_json = name
        elif re.search(r"(?i)trd.*\.md$", own_name):
            self._touch(folder, own_name).trd = name
        elif any(self._workspace.exists(posixpath.join(folder, mark)) for mark in ("plan.json", "trd.md")):
            self._touch(folder)
        else:
            self.other_files.append(name)

    def _add_users(self, project: ShieldProject, components: set[str]) -> None:
        for feature in features_of(self._workspace, project):
            if feature.plan_json is None or (feature.folder, "") in self._features:
                continue
            try:
                sidecar = feature.sidecar()
            except Unreadable as error:
                self.unreadable.append(error)
                continue
            # One that is not JSON may use them too, and the gates will say that they skipped it.
            if sidecar is None or (not sidecar.is_finished and not components.isdisjoint(sidecar.used_components)):
                self._features[feature.folder, ""] = feature

"""Maps any file to the Shield features that it affects.

A feature is a folder such as docs/shield/order-export/, with a plan.json, a trd.md, a prd.md, and a draft design for
each component, such as lld-billing.md. A component's *canonical* design, docs/lld/billing.md, is shared by features.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import SHIELD_FOLDER
from plan_gates.documents.json_document import InvalidJson
from plan_gates.plan.shield.sidecar import Sidecar
from plan_gates.project.shield_settings import SHIELD_FILE, ShieldProject, shield_project
from plan_gates.repo.workspace import Workspace

_CANONICAL = r"(?:(?P<home>.*)/)?docs/lld/(?P<component>[^/]+)\.(?i:md)"  # "web/docs/lld/billing.md"
_USUAL_FOLDER = r"(?:(?P<home>.*)/)?docs/(?:shield|lld)(?:/|$)"  # the start of "web/docs/shield/order-export"
_DRAFT = r"lld-(?P<component>.+)\.md"  # "lld-billing.md"
_FEATURE_FILE = r"plan\.json|(?:trd|prd|lld-.+)\.md"  # "plan.json", "trd.md"
# Shield's scripts also accept a copy under another name.
_COPY_OF_PLAN_JSON = r"plan.*\.json$"  # "plan-v2.json"
_COPY_OF_TRD = r"(?i)trd.*\.md$"  # "TRD-old.md"


class Feature:
    """One feature's folder. `plan_json`, `trd` and `prd` are names in the workspace, or None for an absent file."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self.workspace = workspace
        self.folder = folder
        paths = {_with_lower_case_md(name): posixpath.join(folder, name) for name in workspace.names_in(folder)}
        self.plan_json = paths.get("plan.json")
        self.trd = paths.get("trd.md")
        self.prd = paths.get("prd.md")
        self.drafts: dict[str, str] = {}  # by component
        for name, path in paths.items():
            if draft := re.fullmatch(_DRAFT, name):
                self.drafts[draft["component"]] = path
        # Whether one of the feature's own files, or its settings, is being checked. A feature that only uses a changed
        # canonical design is not touched, and needs only the gates that read such designs.
        self.is_touched = False

    @cached_property
    def project(self) -> ShieldProject:
        return project_of(self.workspace, self.folder)

    def canonical(self, component: str) -> str:
        """Return where the component's canonical design belongs."""
        return posixpath.join(self.project.home, "docs/lld", f"{component}.md")

    def has(self, name: str) -> bool:
        """Whether the project has the file, even if a sparse checkout leaves it off the disk."""
        return self.workspace.exists(name) or self.workspace.is_off_disk(name)

    def sidecar(self) -> Sidecar | None:
        """Return the parsed plan.json, or None if it is absent or not JSON. Raises Unreadable."""
        if not self.plan_json:
            return None
        try:
            return self.workspace.read(self.plan_json).parsed(Sidecar)
        except InvalidJson:
            return None


def _with_lower_case_md(name: str) -> str:
    """Return "trd.md" for "trd.MD". Only the extension is changed."""
    if name.lower().endswith(".md"):
        return name[: -len(".md")] + ".md"
    return name


def project_of(workspace: Workspace, folder: str) -> ShieldProject:
    """Return the project that the folder belongs to. With no .shield.json, that is whatever holds the docs/ folder."""
    if project := shield_project(workspace, folder):
        return project
    home = ""
    if usual := re.match(_USUAL_FOLDER, folder):
        home = usual["home"] or ""
    return ShieldProject(home, posixpath.join(home, SHIELD_FOLDER), {})


def features_of(workspace: Workspace, project: ShieldProject) -> Iterator[Feature]:
    folders = (posixpath.join(project.output_dir, name) for name in workspace.names_in(project.output_dir))
    return (Feature(workspace, folder) for folder in folders if workspace.names_in(folder))


class _Key(NamedTuple):
    """What tells features apart. A copy such as plan-v2.json is checked as a feature of its own, beside plan.json."""

    folder: str
    copy_name: str = ""


class Affected:
    """The features that the named files affect, each once."""

    def __init__(self, workspace: Workspace, names: Sequence[str]) -> None:
        self._workspace = workspace
        self._features: dict[_Key, Feature] = {}
        self.other_files: list[str] = []  # files of no feature
        self.unreadable: list[Unreadable] = []
        components_by_home: dict[str, set[str]] = {}
        for name in names:
            if not workspace.exists(name):
                self._note_why_unreadable(name)
            elif design := re.fullmatch(_CANONICAL, name):
                components_by_home.setdefault(design["home"] or "", set()).add(design["component"])
            else:
                self._add_owners(name)
        for home, components in components_by_home.items():
            self._add_users(project_of(workspace, posixpath.join(home, "docs/lld")), components)
        self.features = [self._features[key] for key in sorted(self._features)]

    def _note_why_unreadable(self, name: str) -> None:
        try:
            self._workspace.read(name)
        except Unreadable as error:
            self.unreadable.append(error)

    def _touch(self, folder: str, copy_name: str = "") -> Feature:
        """Return the folder's feature, after adding it if it is new and marking it as touched."""
        key = _Key(folder, copy_name)
        if key not in self._features:
            self._features[key] = Feature(self._workspace, folder)
        self._features[key].is_touched = True
        return self._features[key]

    def _add_owners(self, name: str) -> None:
        """Add the features that the file belongs to, or else list it among the other files.

        The first case that fits decides. A copy of plan.json or trd.md gets a feature of its own, in which the copy
        takes the original's place.
        """
        folder, own_name = posixpath.split(name)
        project = project_of(self._workspace, folder)
        if own_name == SHIELD_FILE:  # The settings affect every feature.
            for feature in features_of(self._workspace, project):
                self._touch(feature.folder)
        elif re.fullmatch(_FEATURE_FILE, _with_lower_case_md(own_name)):
            self._touch(folder)
        elif (feature_folder := _feature_folder_above(name, project)) is not None:
            self._touch(feature_folder)
        elif re.search(_COPY_OF_PLAN_JSON, own_name):
            feature = self._touch(folder, copy_name=own_name)
            feature.plan_json = name
        elif re.search(_COPY_OF_TRD, own_name):
            feature = self._touch(folder, copy_name=own_name)
            feature.trd = name
        elif self._holds_a_feature(folder):
            self._touch(folder)
        else:
            self.other_files.append(name)

    def _holds_a_feature(self, folder: str) -> bool:
        return any(self._workspace.exists(posixpath.join(folder, name)) for name in ("plan.json", "trd.md"))

    def _add_users(self, project: ShieldProject, components: set[str]) -> None:
        """Add the project's unfinished features that use one of these components."""
        for feature in features_of(self._workspace, project):
            key = _Key(feature.folder)
            if feature.plan_json is None or key in self._features:
                continue
            try:
                sidecar = feature.sidecar()
            except Unreadable as error:
                self.unreadable.append(error)
                continue
            # A plan.json that is not JSON may use them too, and the gates will say that they skipped it.
            if sidecar is None or _still_uses(sidecar, components):
                self._features[key] = feature


def _feature_folder_above(name: str, project: ShieldProject) -> str | None:
    """Return the folder directly below the project's `output_dir` that holds the file at any depth, if one does."""
    prefix = posixpath.join(project.output_dir, "")  # "docs/shield/", or "" for the root
    if not name.startswith(prefix):
        return None
    feature_name, slash, _ = name.removeprefix(prefix).partition("/")
    if not slash:
        return None
    return posixpath.join(project.output_dir, feature_name)


def _still_uses(sidecar: Sidecar, components: set[str]) -> bool:
    return not sidecar.is_finished and any(component in components for component in sidecar.used_components)

"""Finds what is to be reviewed: a Shield feature, or any Markdown plan."""

import os
import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, readable_markdown
from plan_gates.project.shield_feature import Feature, features_of, project_of
from plan_gates.project.shield_settings import ShieldProject
from plan_gates.repo.workspace import Workspace

# The files that may be a feature's plan. The first one that exists is reviewed.
PLAN_FILES = (
    "plan.md",
    "trd.md",
    "plan-architecture.md",
    "outputs/plan.html",
    "outputs/trd.html",
    "outputs/plan-architecture.html",
    "plan.json",
)
_MAX_TITLE = 200  # characters


class Subject(NamedTuple):
    """The plan under review, and the documents that go with it."""

    project: ShieldProject
    feature: Feature | None
    original: Source  # the file that `apply` would replace
    plan: Source  # as Markdown; the same, unless the original is HTML or JSON
    companions: list[Source]  # read by the reviewers too

    @property
    def path(self) -> str | None:
        """Return the plan's path from the root, or None for a file outside the repository, whose path would leak."""
        name = self.original.name
        return None if is_outside(name) else name

    @property
    def shown_path(self) -> str:
        return self.path or posixpath.basename(self.original.name)

    @property
    def documents(self) -> list[Source]:
        return [self.plan, *self.companions]

    @property
    def is_html(self) -> bool:
        return is_html(self.original.name)

    @property
    def is_converted(self) -> bool:
        """Return whether the plan's file is HTML or JSON, and so had to be converted to Markdown."""
        return self.plan is not self.original

    def is_markdown_of_html(self, source: Source) -> bool:
        """Return whether the source is the Markdown that this plan's HTML was converted to."""
        return self.is_html and source is self.plan

    @property
    def editable(self) -> Source:
        """Return the text that the improved plan is made from. An HTML plan stays HTML."""
        return self.original if self.is_html else self.plan

    @property
    def title(self) -> str:
        """Return the plan's first top-level heading, or else its file's name."""
        for block in blocks_of(self.plan):
            if block.level == 1 and (title := self.plan.text[block.start : block.end]):
                return title[:_MAX_TITLE]
        return posixpath.basename(self.original.name)[:_MAX_TITLE]

    @property
    def headings(self) -> list[str]:
        return [
            source.text[block.start : block.end]
            for source in self.documents
            for block in blocks_of(source)
            if block.kind == "heading"
        ]


def blocks_of(source: Source) -> list[Block]:
    """Return the document's blocks, or none if it cannot be parsed. The gates report that, and the review goes on."""
    document = readable_markdown(source)
    return document.blocks if document else []


def is_html(name: str) -> bool:
    return name.lower().endswith((".html", ".htm"))


def find_subject(workspace: Workspace, argument: str | None, choose: Callable[[list[str]], str]) -> Subject:
    """Return what the argument names: a feature, a folder or a file. `choose` asks which of several features."""
    project = project_of(workspace, workspace.name_of("."))
    features = {posixpath.basename(each.folder): each for each in features_of(workspace, project) if _plan_of(each)}
    if argument is None:
        if not features:
            raise UsageError(f"there is no feature in {project.output_dir}/. Name the plan: plan-gates review PATH.")
        argument = _one_of(list(features), choose)
    if argument in features:
        return _of_feature(features[argument])
    # The argument `cart` also names the feature `cart-20250301`.
    dated = [name for name in features if re.fullmatch(rf"{re.escape(argument)}-\d{{8}}", name)]
    if dated and not os.path.exists(argument):
        return _of_feature(features[_one_of(dated, choose)])
    name = workspace.name_of(argument)
    if not workspace.exists(name):
        known = f" The features are {', '.join(features)}." if features else ""
        raise UsageError(f"`{argument}` is neither a file nor a feature.{known}")
    return _of_path(workspace, name, project)


def _one_of(names: list[str], choose: Callable[[list[str]], str]) -> str:
    return names[0] if len(names) == 1 else choose(names)


def _of_path(workspace: Workspace, name: str, project: ShieldProject) -> Subject:
    """Return the subject for a folder or a file: the whole feature if it is part of one, and else the one plan."""
    if os.path.isdir(workspace.path(name)):
        feature = Feature(workspace, name)
        if _is_a_shield_feature(feature):
            return _of_feature(feature)
        return _of_lone_plan(workspace, project, _plan_of(feature), asked_for=name)
    feature = Feature(workspace, posixpath.dirname(name))
    if _is_a_shield_feature(feature) and posixpath.basename(name) in PLAN_FILES:
        if name == feature.plan_json:  # That stands for the whole feature, whose best plan is then chosen.
            return _of_feature(feature)
        return _of_feature(feature, named=name)
    return _of_lone_plan(workspace, project, name, asked_for=name)


def _of_lone_plan(workspace: Workspace, project: ShieldProject, plan: str | None, asked_for: str) -> Subject:
    """Return the subject for a plan that is part of no feature. An error names `asked_for`, which the user gave."""
    if plan is None or not (is_markdown(plan) or is_html(plan)):
        raise UsageError(f"{workspace.shown(asked_for)} is no plan. Name a Markdown file, or a feature's folder.")
    source = workspace.read(plan)
    return Subject(project, feature=None, original=source, plan=_as_markdown(source), companions=[])


def _is_a_shield_feature(feature: Feature) -> bool:
    """Return whether the folder has a plan, and either has Shield's files or lies where Shield puts its features."""
    if feature.plan_json or feature.trd or posixpath.dirname(feature.folder) == feature.project.output_dir:
        return _plan_of(feature) is not None
    return False


def _plan_of(feature: Feature) -> str | None:
    for name in PLAN_FILES:
        path = posixpath.join(feature.folder, name)
        if feature.workspace.exists(path):
            return path
    return None


def _of_feature(feature: Feature, named: str | None = None) -> Subject:
    """Return a feature as the subject. Its plan is the `named` file, if the user named one."""
    workspace = feature.workspace
    # These go to a model, so no link may lead out of the repository.
    source = workspace.read_contained(named or _plan_of(feature) or "")
    design = feature.trd or posixpath.join(feature.folder, "plan-architecture.md")
    others = (design, posixpath.join(feature.folder, "plan.md"), feature.plan_json)
    companions = []
    for name in filter(None, others):
        if name != source.name and workspace.exists(name):
            companions.append(workspace.read_contained(name))
    return Subject(feature.project, feature, source, _as_markdown(source), companions)


def _as_markdown(source: Source) -> Source:
    """Return the plan as Markdown: HTML is converted, and JSON is put in a code fence."""
    origin = f"<!-- Converted from {posixpath.basename(source.name)} -->\n\n"
    if source.name.endswith(".json"):
        return Source(source.name, f"{origin}```json\n{source.text.rstrip()}\n```\n")
    if not is_html(source.name):
        return source
    from markdownify import markdownify

    return Source(source.name, f"{origin}{markdownify(source.text, heading_style='ATX').strip()}\n")

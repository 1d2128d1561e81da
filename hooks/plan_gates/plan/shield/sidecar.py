"""Reads a Shield feature's plan.json, which Shield calls its sidecar.

The file lists milestones, epics, and the components that have a low-level design (LLD). An epic holds stories, and a
story's design refs point into the design documents.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from plan_gates.data import data_text
from plan_gates.documents.json_document import JsonDocument, Path

NEWEST_VERSION = (1, 6)
_VERSION = r"[0-9]{1,9}(\.[0-9]{1,9})+"  # matches `1.6` and `1.6.0`

Entry = tuple[Path, dict[str, Any]]  # a place in the document, and the JSON object there


@cache
def plan_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(data_text("plan.schema.json"))
    return schema


def entries(owner: Entry, key: str) -> list[Entry]:
    """Return the objects in the owner's array of that key. Other values are skipped, for the schema to report."""
    path, members = owner
    items = members.get(key)
    if not isinstance(items, list):
        return []
    return [((*path, key, index), item) for index, item in enumerate(items) if isinstance(item, dict)]


class Sidecar(JsonDocument):
    """A parsed plan.json. Each property works even if the document fails the schema."""

    @cached_property
    def root(self) -> Entry:
        members = self.value if isinstance(self.value, dict) else {}
        return (), members

    @cached_property
    def version(self) -> tuple[int, ...]:
        """The format's version, less a final zero: (1, 6) for "1.6" or "1.6.0", and (1,) for "1.0".

        The result is empty if the version is absent or malformed.
        """
        _, members = self.root
        version = members.get("version")
        if not isinstance(version, str) or not re.fullmatch(_VERSION, version):
            return ()
        return tuple(int(number) for number in version.removesuffix(".0").split("."))

    @cached_property
    def components(self) -> list[Entry]:
        return entries(self.root, "lld_components")

    @cached_property
    def milestones(self) -> list[Entry]:
        return entries(self.root, "milestones")

    @cached_property
    def epics(self) -> list[Entry]:
        return entries(self.root, "epics")

    @cached_property
    def stories(self) -> list[Entry]:
        return [story for epic in self.epics for story in entries(epic, "stories")]

    def refs(self, doc: str | None = None) -> Iterator[tuple[dict[str, Any], Path, dict[str, Any]]]:
        """Yield the story, the place and the value of each design ref. `doc` picks one kind, such as "lld"."""
        for story_path, story in self.stories:
            for path, ref in entries((story_path, story), "design_refs"):
                if doc is None or ref.get("doc") == doc:
                    yield story, path, ref

    @property
    def stories_done(self) -> list[bool]:
        """Whether each story is done, in the order of `stories`."""
        return [story.get("status") == "done" for _, story in self.stories]

    @property
    def is_finished(self) -> bool:
        """Whether the plan has stories, and all of them are done."""
        return bool(self.stories) and all(self.stories_done)

    @property
    def used_components(self) -> set[str]:
        """The names of the components that are registered, or that a story refers to."""
        registered = {str(entry.get("name")) for _, entry in self.components}
        referred_to = {str(ref.get("component")) for _, _, ref in self.refs("lld")}
        return registered | referred_to

    def type_of(self, component: str) -> str | None:
        """Return "backend" or "infra", as the first entry that gives the component one of those types says."""
        return self._types.get(component)

    @cached_property
    def _types(self) -> dict[str, str]:
        types: dict[str, str] = {}
        for _, entry in self.components:
            if entry.get("type") in ("backend", "infra"):
                types.setdefault(str(entry.get("name")), entry["type"])
        return types

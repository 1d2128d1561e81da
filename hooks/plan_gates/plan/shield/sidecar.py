"""A feature's plan.json."""

import json
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from plan_gates.data import data_text
from plan_gates.documents.json_document import JsonDocument, Path

NEWEST_VERSION = (1, 6)
Entry = tuple[Path, dict[str, Any]]


@cache
def plan_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(data_text("plan.schema.json"))
    return schema


def entries(owner: Entry, key: str) -> list[Entry]:
    """The objects in one of the owner's arrays. Whatever has another shape is the schema's to report."""
    path, members = owner
    items = members.get(key)
    numbered = enumerate(items) if isinstance(items, list) else ()
    return [((*path, key, number), item) for number, item in numbered if isinstance(item, dict)]


class Sidecar(JsonDocument):
    """Every view is safe to take of a document that fails the schema."""

    @cached_property
    def root(self) -> Entry:
        return (), self.value if isinstance(self.value, dict) else {}

    @cached_property
    def version(self) -> tuple[int, ...]:
        """Empty if it is not a version."""
        version = self.root[1].get("version")
        is_one = isinstance(version, str) and re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})+", version)
        return tuple(map(int, str(version).removesuffix(".0").split("."))) if is_one else ()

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
        """Each design ref, or each to one kind of document, after its story."""
        for story in self.stories:
            yield from ((story[1], *ref) for ref in entries(story, "design_refs") if doc in (None, ref[1].get("doc")))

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
        registered = {str(entry.get("name")) for _, entry in self.components}
        return registered | {str(ref.get("component")) for _, _, ref in self.refs("lld")}

    def type_of(self, component: str) -> str | None:
        return self._types.get(component)

    @cached_property
    def _types(self) -> dict[str, str]:
        typed = (entry for _, entry in reversed(self.components) if entry.get("type") in ("backend", "infra"))
        return {str(entry.get("name")): entry["type"] for entry in typed}

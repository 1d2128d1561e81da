"""Finds where a plan, or a file beside it, says that it creates or removes a path."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown
from plan_gates.documents.source import MAX_BYTES, decode_source
from plan_gates.gates.paths.mention import Intent, Mention, Reading
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.wording import Wording
from plan_gates.repo.repository import Repository

NEW = (Intent.MARKED, Intent.CREATES, Intent.MAY_CREATE)
_MAX_SIBLINGS = 40
_MAX_CANDIDATES = 200  # mentions of one name; any more are a generated list
_FEATURE_FILE = re.compile(r"(?i)(?:plan|tasks|design|proposal|[\d.-]+plan)\.md").fullmatch


class Declaration(NamedTuple):
    plan: Plan
    mention: Mention
    reading: Reading

    def __str__(self) -> str:
        line = self.plan.source.position(self.mention.start)[0]
        return f'"{self.reading.cue}" at {posixpath.basename(self.plan.source.name)}:{line}'


def full_path(mention: Mention) -> str:
    """With its tree's parents, and less any `../`."""
    base = mention.base if mention.is_drawn else ""
    return posixpath.join(base or "", mention.shape.path).rpartition("../")[2]


def _is_tail(short: str, long: str) -> bool:
    return long == short or long.endswith(f"/{short}")


class Declarations:
    """What one file says of its paths. Two spellings are the same path if one is the tail of the other."""

    def __init__(self, plan: Plan, is_sibling: bool = False) -> None:
        self._plan = plan
        # Research and the like weigh options, so only what they say outright counts.
        self.are_notes = is_sibling and not _FEATURE_FILE(posixpath.basename(plan.source.name))
        self._of: dict[str, list[Declaration]] = {}
        self._within: dict[str, list[Declaration]] = {}

    @cached_property
    def _by_segment(self) -> dict[str, dict[str, list[Mention]]]:
        """From the name of a file or folder, to the paths that end in it, to the mentions at or below those."""
        index: dict[str, dict[str, list[Mention]]] = {}
        for mention in self._plan.mentions:
            path = full_path(mention)
            while path:
                above, _, name = path.rpartition("/")
                index.setdefault(name, {}).setdefault(path, []).append(mention)
                path = above
        return index

    def _at_or_below(self, path: str) -> Iterator[tuple[str, Mention]]:
        spellings = self._by_segment.get(path.rpartition("/")[2], {})
        parts = path.split("/")
        tails = ["/".join(parts[first:]) for first in range(len(parts))]
        longer = (
            [each for each in spellings if each != path and _is_tail(path, each)]
            if len(spellings) <= _MAX_CANDIDATES
            else []
        )
        return ((each, mention) for each in (*tails, *longer) for mention in spellings.get(each, ())[:_MAX_CANDIDATES])

    def _declaration(self, mention: Mention) -> Declaration:
        return Declaration(self._plan, mention, self._plan.intents.read(mention))

    def of(self, path: str) -> list[Declaration]:
        if path not in self._of:
            same = [mention for spelling, mention in self._at_or_below(path) if full_path(mention) == spelling]
            self._of[path] = [self._declaration(mention) for mention in sorted(same, key=lambda each: each.start)]
        return self._of[path]

    def creating_within(self, folder: str, besides: str, surely: bool) -> Declaration | None:
        """The first that makes the folder, or another file in it."""
        if folder not in self._within:
            whole = (mention for spelling, mention in self._at_or_below(folder) if _spells(spelling, mention, folder))
            self._within[folder] = [each for each in map(self._declaration, whole) if each.reading.intent in NEW]
        makers = (each for each in self._within[folder] if not (surely and each.reading.intent is Intent.MAY_CREATE))
        return next((each for each in makers if not _is_tail(full_path(each.mention), besides)), None)


def _spells(spelling: str, mention: Mention, folder: str) -> bool:
    """Creating `api/routes.py` says nothing about `web/src/api/`; creating `api/` or `src/api/routes.py` does."""
    return _is_tail(folder, spelling) or "/" in spelling or full_path(mention) == spelling


class Siblings:
    """The other files of a plan's feature, shared by all the plans of a run."""

    def __init__(self, repository: Repository, wording: Wording) -> None:
        self._repository = repository
        self._wording = wording
        self._text = lru_cache(maxsize=2 * _MAX_SIBLINGS)(lambda name: repository.read(name, MAX_BYTES) or b"")
        self.plan = lru_cache(maxsize=2 * _MAX_SIBLINGS)(self._plan)
        self._declarations = lru_cache(maxsize=2 * _MAX_SIBLINGS)(self._read_declarations)
        self._topics = lru_cache(maxsize=64)(self._by_topic)

    def of(self, name: str) -> list[str]:
        """All the Markdown in a feature's own folder; in a folder of many plans, the files with the same topic."""
        folder, own_name = posixpath.split(name)
        if name.startswith("../") or os.path.isabs(name):
            return []
        if folder and _FEATURE_FILE(own_name):
            names = sorted(filter(is_markdown, self._repository.disk.entries(folder)))
        else:
            names = self._topics(folder).get(_topic(own_name), [])
        return [
            posixpath.join(folder, other) for other in names[:_MAX_SIBLINGS] if other != own_name and other[0] != "."
        ]

    def _by_topic(self, folder: str) -> dict[str, list[str]]:
        topics: dict[str, list[str]] = {}
        for name in sorted(filter(is_markdown, self._repository.disk.entries(folder))):
            topics.setdefault(_topic(name), []).append(name)
        return topics

    def naming(self, names: list[str], path: str) -> Iterator[Declarations]:
        """What those files declare, parsing only the ones that have the path's last segment in them."""
        needle = os.fsencode(posixpath.basename(path))
        for name in names:
            if needle in self._text(name) and (declarations := self._declarations(name)):
                yield declarations

    def _read_declarations(self, name: str) -> Declarations | None:
        try:
            return Declarations(plan, is_sibling=True) if (plan := self.plan(name)) and plan.mentions else None
        except Unreadable:
            return None

    def _plan(self, name: str) -> Plan | None:
        try:
            return Plan(decode_source(self._text(name), name), self._wording)
        except Unreadable:  # it then excuses nothing
            return None


def _topic(name: str) -> str:
    """2026-01-05-cache-design.md and cache.plan.md are both about "cache"."""
    stem = re.sub(r"^[\d_-]+(?=[a-z])", "", name.lower().partition(".")[0])
    return re.sub(r"(?:[-_](?:design|plan|impl|implementation|spec|tasks|notes|research))+$", "", stem)

"""Loads the personas in data/personas, and chooses those that review a plan."""

import re
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.data import data_text

# Ties go to the earlier one.
_ORDER = (
    "architect",
    "security-engineer",
    "dx-engineer",
    "platform-engineer",
    "backend-engineer",
    "finops-analyst",
    "agile-coach",
    "sre",
    "product-manager",
)
_FOR_STORIES = ("dx-engineer", "agile-coach")
_ABOUT_MILESTONES = ("AC13", "AC14", "AC15", "AC16")
_ENOUGH_KEYWORDS = 2
_SMALLEST_PANEL = 3


class Point(NamedTuple):
    id: str
    severity: str  # Critical, Important or Warning
    title: str
    looks_for: str


class Persona(NamedTuple):
    slug: str
    name: str
    weight: Fraction
    keywords: tuple[str, ...]
    brief: str
    points: tuple[Point, ...]
    tables: tuple[str, ...]  # of things that it grades one by one, such as stories

    @property
    def listed_points(self) -> str:
        return "; ".join(f"{point.id} {point.title}" for point in self.points)


class Seat(NamedTuple):
    persona: Persona
    why: str


@cache
def personas() -> dict[str, Persona]:
    def load(slug: str) -> Persona:
        data = tomllib.loads(data_text(f"personas/{slug}.toml"))
        keywords = tuple(" ".join(keyword.split()) for keyword in data["keywords"].split(","))
        points = tuple(Point(name, *row) for name, row in data["points"].items())
        brief, tables = " ".join(data["brief"].split()), tuple(data.get("tables", ()))
        return Persona(slug, data["name"], Fraction(data["weight"]), keywords, brief, points, tables)

    return {slug: load(slug) for slug in _ORDER}


def select(text: str, has_stories: bool, has_milestones: bool, settings: Mapping[str, Any]) -> list[Seat]:
    """Return the personas for a plan, each with the reason for it. `settings` is `reviewers` in .shield.json."""
    reasons = _by_content(text, has_stories) if settings.get("auto_select", True) else {}
    reasons |= dict.fromkeys(_named(settings, "always_include"), "always_include in .shield.json")
    barred = _named(settings, "never_include")
    seats = []
    for slug, persona in personas().items():
        if slug in reasons and slug not in barred:
            points = tuple(point for point in persona.points if has_milestones or point.id not in _ABOUT_MILESTONES)
            seats.append(Seat(persona._replace(points=points), reasons[slug]))
    return seats


def _by_content(text: str, has_stories: bool) -> dict[str, str]:
    text = " ".join(text.lower().split())
    matches = {
        slug: [
            word
            for word in persona.keywords
            if re.search(rf"{re.escape(word.lower())}(?<!\w.{{{len(word)}}})(?!\w)", text)
        ]
        for slug, persona in personas().items()
    }
    reasons = {
        slug: f"keywords: {', '.join(found)}" for slug, found in matches.items() if len(found) >= _ENOUGH_KEYWORDS
    }
    reasons |= dict.fromkeys(_FOR_STORIES if has_stories else (), "the plan has stories")
    for slug in sorted(matches, key=lambda slug: -len(matches[slug])):
        if len(reasons) < _SMALLEST_PANEL and slug not in reasons:
            keywords = [f"keyword: {word}" for word in matches[slug]]
            reasons[slug] = "; ".join(["a review needs at least three personas", *keywords])
    return reasons


def _named(settings: Mapping[str, Any], key: str) -> list[str]:
    """Return the slugs that a setting lists. Real files say `security` or `shield:security-reviewer` for one."""
    names = settings.get(key) or []
    if not isinstance(names, list):
        raise UsageError(f".shield.json: `reviewers.{key}` must be a list of personas.")
    by_first_word = {slug.partition("-")[0]: slug for slug in _ORDER}
    by_first_word |= {"architecture": "architect", "cost": "finops-analyst", "operations": "sre"}
    by_first_word |= {"kubernetes": "platform-engineer", "pm": "product-manager"}
    slugs = []
    for name in names:
        slug = by_first_word.get(re.split(r"[-_ ]", str(name).strip().lower().rpartition(":")[2])[0])
        if slug is None:
            raise UsageError(f".shield.json: `reviewers.{key}` names `{name}`; the personas are {', '.join(_ORDER)}.")
        slugs.append(slug)
    return slugs

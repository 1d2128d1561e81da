"""Loads the personas in data/personas, and chooses those that review a plan."""

import re
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.data import data_text

# When a small panel is filled up, and two personas have equally many keywords in the plan, the earlier one is taken.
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
_FOR_STORIES = ("dx-engineer", "agile-coach")  # These review every plan that has stories.
_ABOUT_MILESTONES = ("AC13", "AC14", "AC15", "AC16")  # These points are left out for a plan with no milestones.
_ENOUGH_KEYWORDS = 2  # of a persona's, for it to be chosen
_SMALLEST_PANEL = 3
# The first words by which a setting may name a persona, besides the first word of its slug.
_ALIASES = {
    "architecture": "architect",
    "cost": "finops-analyst",
    "operations": "sre",
    "kubernetes": "platform-engineer",
    "pm": "product-manager",
}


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
    """A persona that reviews this plan, with the reason why it was chosen."""

    persona: Persona
    why: str


@cache
def personas() -> dict[str, Persona]:
    return {slug: _load(slug) for slug in _ORDER}


def _load(slug: str) -> Persona:
    data = tomllib.loads(data_text(f"personas/{slug}.toml"))
    return Persona(
        slug=slug,
        name=data["name"],
        weight=Fraction(data["weight"]),
        keywords=tuple(map(_single_spaced, data["keywords"].split(","))),
        brief=_single_spaced(data["brief"]),
        points=tuple(Point(name, *row) for name, row in data["points"].items()),
        tables=tuple(data.get("tables", ())),
    )


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def select(text: str, has_stories: bool, has_milestones: bool, settings: Mapping[str, Any]) -> list[Seat]:
    """Return the personas for a plan, each with the reason for it. `settings` is `reviewers` in .shield.json."""
    reasons = _by_content(text, has_stories) if settings.get("auto_select", True) else {}
    for slug in _named(settings, "always_include"):
        reasons[slug] = "always_include in .shield.json"
    barred = _named(settings, "never_include")
    seats = []
    for slug, persona in personas().items():
        if slug in reasons and slug not in barred:
            points = tuple(point for point in persona.points if has_milestones or point.id not in _ABOUT_MILESTONES)
            seats.append(Seat(persona._replace(points=points), reasons[slug]))
    return seats


def _by_content(text: str, has_stories: bool) -> dict[str, str]:
    """Return the slugs of the personas that the plan's text calls for, each with the reason."""
    text = _single_spaced(text.lower())
    keywords_found = {}
    reasons = {}
    for slug, persona in personas().items():
        found = [word for word in persona.keywords if _has_whole_word(text, word)]
        keywords_found[slug] = found
        if len(found) >= _ENOUGH_KEYWORDS:
            reasons[slug] = f"keywords: {', '.join(found)}"
    if has_stories:
        reasons.update(dict.fromkeys(_FOR_STORIES, "the plan has stories"))
    # A panel that is too small is filled up with the personas that have the most keywords.
    for slug in sorted(keywords_found, key=lambda slug: -len(keywords_found[slug])):
        if len(reasons) < _SMALLEST_PANEL and slug not in reasons:
            keywords = [f"keyword: {word}" for word in keywords_found[slug]]
            reasons[slug] = "; ".join(["a review needs at least three personas", *keywords])
    return reasons


def _has_whole_word(text: str, word: str) -> bool:
    # This is `(?<!\w)word(?!\w)`, rearranged to start with the word itself, which makes the search fast.
    as_long_as_the_word = "." * len(word)
    not_inside_a_word = rf"(?<!\w{as_long_as_the_word})(?!\w)"  # `(?<!\w...)(?!\w)` for "api"
    return bool(re.search(re.escape(word.lower()) + not_inside_a_word, text))


def _named(settings: Mapping[str, Any], key: str) -> list[str]:
    """Return the slugs that a setting lists. Real files say `security` or `shield:security-reviewer` for one."""
    names = settings.get(key) or []
    if not isinstance(names, list):
        raise UsageError(f".shield.json: `reviewers.{key}` must be a list of personas.")
    by_first_word = {slug.partition("-")[0]: slug for slug in _ORDER} | _ALIASES
    slugs = []
    for name in names:
        without_prefix = str(name).strip().lower().rpartition(":")[2]
        first_word = re.split(r"[-_ ]", without_prefix)[0]
        slug = by_first_word.get(first_word)
        if slug is None:
            raise UsageError(f".shield.json: `reviewers.{key}` names `{name}`; the personas are {', '.join(_ORDER)}.")
        slugs.append(slug)
    return slugs

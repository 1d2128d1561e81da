"""Reads what an OpenSpec main spec or delta says.

A main spec lists requirements under `## Requirements`. A delta proposes changes to a main spec:

    ## ADDED Requirements
    ### Requirement: Totals
    The cart SHALL show its total.
    #### Scenario: Empty cart
    - THEN the total is 0
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.plan.outline import BULLET, Label, Outline

# The keys of the sections that OpenSpec knows.
ADDED = "added requirements"
MODIFIED = "modified requirements"
REMOVED = "removed requirements"
RENAMED = "renamed requirements"
DELTA_SECTIONS = (ADDED, MODIFIED, REMOVED, RENAMED)
PURPOSE = "purpose"
REQUIREMENTS = "requirements"

_SECTION_LEVEL = 2
_REQUIREMENT_LEVEL = 3
_SCENARIO_LEVEL = 4

# Matches `## Purpose`, and `###Requirement: Totals`, which lacks its space.
# OpenSpec knows only the headings that start a line with `#`, and it reads them inside comments too.
_HEADING = r"(?m)^(?P<marks>#{1,6})(?:[ \t]++|(?=(?i:requirement:)))(?P<title>.*)"
_NAME = r"`?###[ \t]*+requirement:[ \t]*+(?P<name>.+)"
# Matches "- `### Requirement: Totals`".
_REMOVAL = rf"(?im)^[ \t]*+{BULLET}{_NAME}"
# Matches "- FROM: `### Requirement: Totals`", and the same with TO.
_RENAME = rf"(?im)^[ \t]*+(?:[-*+][ \t]*+)?(?P<side>FROM|TO):[ \t]*+{_NAME}"
_PURPOSE_STUB = r"(?m)^[ \t]*+(?P<stub>TBD - created by archiving)"


class _Heading(NamedTuple):
    level: int
    title: Label
    start: int  # of its line
    end: int


class _Scenario(NamedTuple):
    name: str
    text: str


class Section(NamedTuple):
    """A `##` heading, and the range below it."""

    key: str  # its title, in lower case
    title: Label
    start: int
    end: int


class Requirement(NamedTuple):
    """A `### Requirement:` heading, and what stands below it."""

    name: Label
    section: str  # the key of its section; empty above the first
    has_text: bool = False
    has_scenario: bool = False  # one with something written under it
    scenarios: tuple[str, ...] = ()
    body: tuple[str, ...] = ()  # its lines, less blank ones and indentation
    has_space: bool = True  # after the `###`


class Rename(NamedTuple):
    """A FROM line and its TO line. Where one of the two is missing, that side is None."""

    old: Label | None
    new: Label | None


class Spec:
    """A main spec or a delta. Raises Unreadable."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._text = source.parsed(Outline).without_code
        headings = [self._heading(line) for line in re.finditer(_HEADING, self._text)]
        section_headings = [heading for heading in headings if heading.level == _SECTION_LEVEL]
        self.sections = [
            Section(loosely(heading.title.text), heading.title, heading.end, end)
            for heading, end in _with_ends(section_headings, len(self._text))
        ]
        self.requirements = list(self._requirements(headings))

    def under(self, *sections: str) -> list[Requirement]:
        """Return the requirements of the sections with these keys."""
        return [each for each in self.requirements if each.section in sections]

    @cached_property
    def by_name(self) -> dict[str, Requirement]:
        """The requirements of every section. Of two with one name, the first under `## Requirements` counts."""
        by_precedence = [*self.under(REQUIREMENTS), *self.requirements]
        return {each.name.text: each for each in reversed(by_precedence)}  # reversed, since the last of a key wins

    @cached_property
    def delta_sections(self) -> list[Section]:
        return [each for each in self.sections if each.key in DELTA_SECTIONS]

    @cached_property
    def removals(self) -> list[Label]:
        """The names of the removed requirements, which may be written as headings or as list items."""
        as_headings = [requirement.name for requirement in self.under(REMOVED)]
        as_items = [self._name_in(line) for line in self._lines(REMOVED, _REMOVAL)]
        return as_headings + as_items

    @cached_property
    def renames(self) -> list[Rename]:
        """Each FROM line, paired with the TO line that follows it."""
        renames: list[Rename] = []
        for line in self._lines(RENAMED, _RENAME):
            name = self._name_in(line)
            if line["side"].upper() == "FROM":
                renames.append(Rename(name, None))
            elif renames and renames[-1].new is None:
                renames[-1] = Rename(renames[-1].old, name)
            else:
                renames.append(Rename(None, name))
        return renames

    @property
    def has_entries(self) -> bool:
        """Whether the delta adds, modifies, removes or renames anything."""
        return bool(self.under(ADDED, MODIFIED) or self.removals or self.renames)

    @property
    def purpose_stub(self) -> Label | None:
        """The placeholder that OpenSpec writes as the purpose of a new main spec, if it is still there."""
        found = re.search(_PURPOSE_STUB, self._text)
        return Label(self.source, found.start("stub"), found["stub"]) if found else None

    def _heading(self, line: re.Match[str]) -> _Heading:
        title = Label(self.source, line.start("title"), _title(self._written(line, "title")))
        return _Heading(level=len(line["marks"]), title=title, start=line.start(), end=line.end())

    def _lines(self, key: str, pattern: str) -> Iterator[re.Match[str]]:
        """Yield the pattern's matches in the sections with that key."""
        for section in self.sections:
            if section.key == key:
                yield from re.compile(pattern).finditer(self._text, section.start, section.end)

    def _written(self, found: re.Match[str], group: str) -> str:
        """Return the group as the file has it.

        The match was made in a copy without no-break spaces, but names are compared down to the kind of space.
        """
        return self.source.text[found.start(group) : found.end(group)]

    def _name_in(self, line: re.Match[str]) -> Label:
        """Return the name on a list item's line. As in OpenSpec, a closing backtick goes even if none opened."""
        name = self._written(line, "name").rstrip().removesuffix("`")
        return Label(self.source, line.start("name"), _title(name))

    def _requirements(self, headings: list[_Heading]) -> Iterator[Requirement]:
        """Yield each requirement. Its text runs to the next requirement or section."""
        subheadings = _subheadings_by_divider(headings)
        section = ""
        for divider, end in _with_ends(list(subheadings), len(self._text)):
            if divider.level == _SECTION_LEVEL:
                section = loosely(divider.title.text)
            else:
                yield self._requirement(divider, subheadings[divider], section, end)

    def _requirement(self, heading: _Heading, subheadings: list[_Heading], section: str, end: int) -> Requirement:
        title = heading.title
        name = _after("requirement:", title.text)
        name_start = title.start + len(title.text) - len(name)
        description_end = subheadings[0].start if subheadings else end
        scenarios = self._scenarios(subheadings, end)
        lines = self.source.text[heading.end : end].split("\n")
        marks_end = heading.start + heading.level
        return Requirement(
            Label(self.source, name_start, name),
            section,
            has_text=bool(self._text[heading.end : description_end].strip()),
            has_scenario=any(scenario.text for scenario in scenarios),
            scenarios=tuple(scenario.name for scenario in scenarios),
            body=tuple(line.strip() for line in lines if line.strip()),
            has_space=title.start > marks_end,
        )

    def _scenarios(self, subheadings: list[_Heading], requirement_end: int) -> list[_Scenario]:
        """Return a scenario for each `####` heading. Deeper headings are part of its text."""
        outer_headings = [heading for heading in subheadings if heading.level <= _SCENARIO_LEVEL]
        scenarios = []
        for heading, end in _with_ends(outer_headings, requirement_end):
            if heading.level == _SCENARIO_LEVEL:
                name = _after("scenario:", heading.title.text) or heading.title.text
                scenarios.append(_Scenario(name, self.source.text[heading.end : end].strip()))
        return scenarios


def _subheadings_by_divider(headings: list[_Heading]) -> dict[_Heading, list[_Heading]]:
    """Return the headings between each divider and the next. A divider opens a section or a requirement."""
    subheadings: dict[_Heading, list[_Heading]] = {}
    divider = None
    for heading in headings:
        opens_requirement = heading.level == _REQUIREMENT_LEVEL and _after("requirement:", heading.title.text)
        if heading.level == _SECTION_LEVEL or opens_requirement:
            divider = heading
            subheadings[divider] = []
        elif divider:
            subheadings[divider].append(heading)
    return subheadings


def loosely(name: str) -> str:
    """Return the name in a form that disregards letter case and the width of its spaces."""
    return " ".join(name.lower().split())


def _title(line: str) -> str:
    """Return a heading's text, less the `#` marks that may close it."""
    title = line.rstrip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare.endswith((" ", "\t")) else title


def _after(keyword: str, title: str) -> str:
    """Return what follows the keyword, in any letter case, or "" if the title does not start with the keyword."""
    if title[: len(keyword)].lower() != keyword:
        return ""
    return title[len(keyword) :].lstrip()


def _with_ends(headings: list[_Heading], last_end: int) -> Iterator[tuple[_Heading, int]]:
    """Pair each heading with the start of the next, and the last heading with `last_end`."""
    next_starts = [heading.start for heading in headings[1:]]
    return zip(headings, [*next_starts, last_end], strict=False)

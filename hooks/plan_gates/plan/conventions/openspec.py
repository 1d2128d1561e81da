"""What an OpenSpec main spec or delta says."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.plan.outline import BULLET, Label, Outline

ADDED, MODIFIED, REMOVED, RENAMED = DELTA_SECTIONS = tuple(
    f"{verb} requirements" for verb in ("added", "modified", "removed", "renamed")
)
PURPOSE, REQUIREMENTS = "purpose", "requirements"

# OpenSpec knows only the headings that start a line with `#`, and it reads them inside comments too.
_HEADING = r"(?m)^(#{1,6})(?:[ \t]++|(?=(?i:requirement:)))(.*)"
_NAME = r"`?###[ \t]*+requirement:[ \t]*+(?P<name>.+)"
_REMOVAL = rf"(?im)^[ \t]*+{BULLET}{_NAME}"
_RENAME = rf"(?im)^[ \t]*+(?:[-*+][ \t]*+)?(?P<side>FROM|TO):[ \t]*+{_NAME}"


class _Heading(NamedTuple):
    level: int
    title: Label
    start: int  # of its line
    end: int


class Section(NamedTuple):
    """A `##` heading, and the range below it."""

    key: str  # its title, in lower case
    title: Label
    start: int
    end: int


class Requirement(NamedTuple):
    name: Label
    section: str  # the key of its section; empty above the first
    has_text: bool = False
    has_scenario: bool = False  # one with something written under it
    scenarios: tuple[str, ...] = ()
    body: tuple[str, ...] = ()  # its lines, less blank ones and indentation
    has_space: bool = True  # after the `###`


class Rename(NamedTuple):
    """One side is None if the other lacks its partner."""

    old: Label | None
    new: Label | None


class Spec:
    """A main spec or a delta. Raises Unreadable."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._text = source.parsed(Outline).without_code
        headings = [
            _Heading(len(found[1]), Label(source, found.start(2), _title(self._written(found, 2))), *found.span())
            for found in re.finditer(_HEADING, self._text)
        ]
        tops = [each for each in headings if each.level == 2]
        self.sections = [
            Section(" ".join(each.title.text.lower().split()), each.title, each.end, end)
            for each, end in _with_ends(tops, len(self._text))
        ]
        self.requirements = list(self._requirements(headings))

    def under(self, *sections: str) -> list[Requirement]:
        return [each for each in self.requirements if each.section in sections]

    @cached_property
    def by_name(self) -> dict[str, Requirement]:
        """The requirements of every section. Of two with one name, the first under `## Requirements` counts."""
        return {each.name.text: each for each in reversed([*self.under(REQUIREMENTS), *self.requirements])}

    @cached_property
    def delta_sections(self) -> list[Section]:
        return [each for each in self.sections if each.key in DELTA_SECTIONS]

    @cached_property
    def removals(self) -> list[Label]:
        return [*(each.name for each in self.under(REMOVED)), *map(self._name_in, self._lines(REMOVED, _REMOVAL))]

    @cached_property
    def renames(self) -> list[Rename]:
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
        return bool(self.under(ADDED, MODIFIED) or self.removals or self.renames)

    @property
    def purpose_stub(self) -> Label | None:
        found = re.search(r"(?m)^[ \t]*+(TBD - created by archiving)", self._text)
        return Label(self.source, found.start(1), found[1]) if found else None

    def _lines(self, key: str, pattern: str) -> Iterator[re.Match[str]]:
        for section in self.sections:
            if section.key == key:
                yield from re.compile(pattern).finditer(self._text, section.start, section.end)

    def _written(self, found: re.Match[str], group: int | str) -> str:
        """Names are compared exactly, down to the kind of space."""
        return self.source.text[found.start(group) : found.end(group)]

    def _name_in(self, line: re.Match[str]) -> Label:
        """OpenSpec drops a closing backtick even if none opened the heading."""
        name = self._written(line, "name").rstrip().removesuffix("`")
        return Label(self.source, line.start("name"), _title(name))

    def _requirements(self, headings: list[_Heading]) -> Iterator[Requirement]:
        subheadings: dict[_Heading, list[_Heading]] = {}
        below: list[_Heading] = []
        for heading in headings:
            if heading.level == 2 or (heading.level == 3 and _after("requirement:", heading.title.text)):
                below = subheadings[heading] = []
            else:
                below.append(heading)
        sections, section = iter(self.sections), ""
        for heading, end in _with_ends(list(subheadings), len(self._text)):
            if heading.level == 2:
                section = next(sections).key
            else:
                yield self._requirement(heading, subheadings[heading], section, end)

    def _requirement(self, heading: _Heading, below: list[_Heading], section: str, end: int) -> Requirement:
        title, written = heading.title, self.source.text
        name = _after("requirement:", title.text)
        parts = _with_ends([each for each in below if each.level <= 4], end)
        scenarios = [(each, stop) for each, stop in parts if each.level == 4]
        return Requirement(
            Label(self.source, title.start + len(title.text) - len(name), name),
            section,
            has_text=bool(self._text[heading.end : below[0].start if below else end].strip()),
            has_scenario=any(written[each.end : stop].strip() for each, stop in scenarios),
            scenarios=tuple(_after("scenario:", each.title.text) or each.title.text for each, _ in scenarios),
            body=tuple(filter(None, map(str.strip, written[heading.end : end].split("\n")))),
            has_space=title.start > heading.start + heading.level,
        )


def loosely(name: str) -> str:
    """Return the name in a form that disregards letter case and the width of its spaces."""
    return " ".join(name.lower().split())


def _title(line: str) -> str:
    """Return a heading's text, less the `#` marks that may close it."""
    title = line.rstrip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare.endswith((" ", "\t")) else title


def _after(keyword: str, title: str) -> str:
    """Empty if the title does not start with the keyword."""
    return title[len(keyword) :].lstrip() if title[: len(keyword)].lower() == keyword else ""


def _with_ends(headings: list[_Heading], end: int) -> Iterator[tuple[_Heading, int]]:
    """Each heading, and where the next one starts."""
    return zip(headings, [*(each.start for each in headings[1:]), end], strict=False)

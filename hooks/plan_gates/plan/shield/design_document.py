"""The headings of a design document, and the sections that Shield's templates call for.

The document is a TRD (technical requirements), a PRD (product requirements) or an LLD (low-level design).
A section's heading looks like `## §3 Data model {#data-model}`. The part in braces is its anchor, which holds its slug.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.data import data_text
from plan_gates.documents.markdown import Markdown

_HEADING_LINE = r"(?P<marks>#{1,6})[^\S\n]++(?P<text>.*)"  # matches `## Scope`
_SECTION_NUMBER = r"^§\s?\d[\d.]*\s*"  # matches `§3.1 `
_REST_OF_ANCHOR = r"(?P<slug>[a-z0-9-]+)\}"  # matches `data-model}`
_LONGEST_TITLE = 200  # the characters of a title that are compared, to bound the work


class TemplateSection(NamedTuple):
    """One section of a Shield template."""

    slug: str
    number: str
    title: str
    on_demand: bool = False  # a document may leave the section out

    @property
    def label(self) -> str:
        return f"§{self.number} {self.title}"

    @property
    def heading(self) -> str:
        is_subsection = "." in self.number
        marks = "####" if is_subsection else "##"
        return f"{marks} {self.label} {{#{self.slug}}}"


@cache
def template(name: str) -> dict[str, TemplateSection]:
    """Return the sections of trd, backend, infra, "backend subsections" or "infra subsections", by slug."""
    rows = json.loads(data_text("sections.json"))[name]
    return {slug: TemplateSection(slug, **row) for slug, row in rows.items()}


class Heading(NamedTuple):
    """A heading as the document has it."""

    level: int
    title: str  # less any §N and anchor
    slug: str | None
    is_bare: bool  # it has no `{#`, well formed or not
    start: int
    end: int  # of its text

    def is_titled(self, section: TemplateSection) -> bool:
        """Whether the heading has the section's title, in any letter case and spacing."""
        return " ".join(self.title[:_LONGEST_TITLE].casefold().split()) == section.title.casefold()

    def anchoring(self, section: TemplateSection) -> Edit:
        """Return the edit that adds the section's anchor to this heading."""
        return Edit(self.end, self.end, f" {{#{section.slug}}}")


class DesignDocument:
    """A TRD, PRD or LLD. Raises Unreadable."""

    def __init__(self, source: Source) -> None:
        document = source.parsed(Markdown)
        self.source = source
        self.text = source.text
        self.fences = [block for block in document.blocks if block.fence]
        hidden = [*(block.fence for block in self.fences), *document.comments, document.front_matter]
        self._hidden = sorted(span for span in hidden if span)
        self.headings = list(_headings(document))

    def find(self, pattern: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
        """Yield the pattern's matches that start outside code fences, comments and the front matter."""
        if end is None:
            end = len(self.text)
        for match in re.compile(pattern).finditer(self.text, start, end):
            if not self._is_hidden(match.start()):
                yield match

    def _is_hidden(self, offset: int) -> bool:
        """Whether the offset is inside the last hidden range that starts at or before it."""
        started = bisect_right(self._hidden, offset, key=lambda span: span[0])
        if started == 0:
            return False
        _, end = self._hidden[started - 1]
        return offset < end

    def bodies(self, dividers: list[Heading]) -> dict[Heading, tuple[int, int]]:
        """Return the range from each of these headings to the next of them, or to the document's end."""
        if not dividers:
            return {}
        ends = [*(heading.start for heading in dividers[1:]), len(self.text)]
        return {heading: (heading.end, end) for heading, end in zip(dividers, ends, strict=True)}

    def place_for(self, slug: str, slugs_in_order: Iterable[str]) -> int:
        """Return the offset where an absent section belongs: at the first later section, or else on the last line."""
        slugs = list(slugs_in_order)
        later_slugs = slugs[slugs.index(slug) + 1 :]
        for heading in self.headings:
            if heading.slug in later_slugs:
                return heading.start
        return _line_start(self.text, len(self.text.rstrip()))


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _headings(document: Markdown) -> Iterator[Heading]:
    """Yield the headings that open their line with `#`, since Shield takes no others."""
    text = document.source.text
    for block in document.headings:
        if line := re.compile(_HEADING_LINE).match(text, _line_start(text, block.start)):
            yield _heading(line)


def _heading(line: re.Match[str]) -> Heading:
    text = line["text"].rstrip()
    is_bare = "{#" not in text
    title = text
    slug = None
    if not is_bare:
        title, _, rest = text.rpartition("{#")
        if anchor := re.fullmatch(_REST_OF_ANCHOR, rest):
            slug = anchor["slug"]
    return Heading(
        level=len(line["marks"]),
        title=re.sub(_SECTION_NUMBER, "", title.rstrip()),
        slug=slug,
        is_bare=is_bare,
        start=line.start(),
        end=line.start("text") + len(text),
    )

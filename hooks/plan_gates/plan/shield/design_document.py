"""The headings of a TRD, PRD or LLD, and the sections that Shield's templates call for."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.data import data_text
from plan_gates.documents.markdown import Markdown


class TemplateSection(NamedTuple):
    slug: str
    number: str
    title: str
    on_demand: bool = False

    @property
    def label(self) -> str:
        return f"§{self.number} {self.title}"

    @property
    def heading(self) -> str:
        return f"{'####' if '.' in self.number else '##'} {self.label} {{#{self.slug}}}"


@cache
def template(name: str) -> dict[str, TemplateSection]:
    """Return the sections of trd, backend, infra, "backend subsections" or "infra subsections", by slug."""
    return {slug: TemplateSection(slug, **row) for slug, row in json.loads(data_text("sections.json"))[name].items()}


class Heading(NamedTuple):
    level: int
    title: str  # less any §N and anchor
    slug: str | None
    is_bare: bool  # it has no `{#`, well formed or not
    start: int
    end: int  # of its text

    def is_titled(self, section: TemplateSection) -> bool:
        return " ".join(self.title[:200].casefold().split()) == section.title.casefold()

    def anchoring(self, section: TemplateSection) -> Edit:
        return Edit(self.end, self.end, f" {{#{section.slug}}}")


class DesignDocument:
    """Raises Unreadable."""

    def __init__(self, source: Source) -> None:
        document = source.parsed(Markdown)
        self.source = source
        self.text = source.text
        self.fences = [block for block in document.blocks if block.fence]
        hidden = [*(block.fence for block in self.fences), *document.comments, document.front_matter]
        self._hidden = sorted(span for span in hidden if span)
        starts = (self.text.rfind("\n", 0, block.start) + 1 for block in document.headings)
        # Shield takes only the headings that open their line with `#`.
        lines = (re.compile(r"(#{1,6})[^\S\n]++(.*)").match(self.text, start) for start in starts)
        self.headings = [_heading(line) for line in lines if line]

    def find(self, pattern: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
        """The matches that start outside code fences and comments."""
        for match in re.compile(pattern).finditer(self.text, start, len(self.text) if end is None else end):
            before = bisect_right(self._hidden, (match.start(), len(self.text)))
            if not before or self._hidden[before - 1][1] <= match.start():
                yield match

    def bodies(self, dividers: list[Heading]) -> dict[Heading, tuple[int, int]]:
        """The range from each of these headings to the next of them."""
        ends = [*(heading.start for heading in dividers[1:]), len(self.text)]
        return {heading: (heading.end, end) for heading, end in zip(dividers, ends, strict=False)}

    def place_for(self, slug: str, sections: dict[str, TemplateSection]) -> int:
        """Where an absent section belongs: at the next one that is there, or else on the last line."""
        later = list(sections)[list(sections).index(slug) + 1 :]
        last_line = self.text.rfind("\n", 0, len(self.text.rstrip())) + 1
        return next((heading.start for heading in self.headings if heading.slug in later), last_line)


def _heading(line: re.Match[str]) -> Heading:
    text = line[2].rstrip()
    title, brace, anchor = text.rpartition("{#") if "{#" in text else (text, "", "")
    slug = anchor[:-1] if re.fullmatch(r"[a-z0-9-]+\}", anchor) else None
    title = re.sub(r"^§\s?\d[\d.]*\s*", "", title.rstrip())
    return Heading(len(line[1]), title, slug, not brace, line.start(), line.start(2) + len(text))

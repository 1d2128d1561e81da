"""Tells which task a code block belongs to, and which file it is written into."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.plan.extract.quotes import quotes_in
from plan_gates.plan.intent.instructions import is_an_edit
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import SHAPES

_MAX_NAMED = 50
_SCRIPTS = "js jsx mjs cjs ts tsx mts cts javascript typescript vue svelte"
_FAMILIES = (_SCRIPTS, "go golang", "py python", "rs rust", "rb ruby", "yml yaml", "json jsonc", "md markdown", "toml")
_FAMILY = {word: family for family in _FAMILIES for word in family.split()}
_NO_CODE = SHAPES["shells"] | {"text", "txt", "output"}
_CAPTION = r"\s*(?://|#) *(?:[Ii]n |[Ff]ile: )?([\w@./\[\]()-]{1,200}\.[a-z]{1,6})(?![\w(])"
_NOT_NEW = (
    r"(?i)\b(?:current(?:ly)?|existing|old|original|before|was|from|find|locate|remove|delete|drop|replace|change"
    r"|examples?|e\.g|like|pattern|reference|expected|output|commit)\b"
)
_LEADS_TO_NEW = r"(?i)^\W*(?:add|insert|append|create|write)\b|\b(?:with|to|becomes|after|add|insert|append)\W*$"
_SHOWS_OLD = r"(?im)^[ \t]*(?://|#|--|/\*) *(?:before|old|current|existing|remove|delete|replace|from|was)\b"


class Destinations:
    """A task starts at GSD's `<task>`, or at any heading but a step's."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        document = plan.document
        headings = (each for each in document.headings if not re.match(r"(?i)\W*step\b", document.text_of(each)))
        elements = re.finditer(r"<task[ >]", plan.source.text)
        self._starts = sorted({0, *(each.start for each in headings), *(each.start() for each in elements)})
        self._quoted = {quote.block for quote in quotes_in(document)}
        self._lines_of = lru_cache(8)(self._distinct_lines)
        self.files = [
            claim
            for claim in plan.claims
            if claim.shape.is_file and claim.block.kind != "code" and claim.syntax is not Syntax.COMMAND
        ]

    def task_start(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset) - 1]

    def named_for(self, block: Block) -> list[PathClaim]:
        """The files in the block's language that its task names above it, the nearest first."""
        named = claims_between(self.files, self.task_start(block.start), block.start)[-_MAX_NAMED:]
        return [claim for claim in reversed(named) if _fits(claim.shape.path, block.language)]

    def file_of(self, block: Block) -> str | None:
        """The file as the plan writes it; None unless that is plain."""
        if caption := re.compile(_CAPTION).match(self._plan.source.text, block.start, block.end):
            return caption[1] if _fits(caption[1], block.language) else None
        named = self.named_for(block)
        # GSD lists the files that a task changes, so any other is only there to be read.
        if listed := [claim.shape.path for claim in named if self._is_in_files_element(claim)]:
            named = [claim for claim in named if any(is_same_file(claim.shape.path, each) for each in listed)]
        if not named:
            return None
        nearest = named[0].block
        # A task's list of files does not say which of them a later block is for.
        is_listed = nearest.is_item and nearest not in (block.parent, block.lead)
        rivals = [claim.shape.path for claim in named if is_listed or claim.block is nearest]
        return rivals[0] if all(is_same_file(rivals[0], each) for each in rivals) else None

    def _is_in_files_element(self, claim: PathClaim) -> bool:
        return self._plan.source.text[max(claim.start - 1000, 0) : claim.start].rpartition("<")[2].startswith("files>")

    def last_written(self, path: str, end: int) -> dict[str, int]:
        """The distinct lines, with their offsets, of the last task before `end` that changes the file."""
        namesakes = self._blocks_by_name.get(posixpath.basename(path), ())
        blocks = [block for block, file in namesakes if block.start < end and is_same_file(file, path)]
        if not blocks:
            return {}
        task = self.task_start(blocks[-1].start)
        named = claims_between(self.files, task, end)[-_MAX_NAMED:]
        later = (each for each in named if self.task_start(each.start) > task and is_same_file(each.shape.path, path))
        if any(is_an_edit(self._plan.cue_of(each)) for each in later):  # in words, which may take the lines out again
            return {}
        return self._lines_of(tuple(block for block in blocks if block.start >= task))

    def _distinct_lines(self, blocks: tuple[Block, ...]) -> dict[str, int]:
        return {line: start for block in blocks for start, line in self._new_lines(block)}

    @cached_property
    def _blocks_by_name(self) -> dict[str, list[tuple[Block, str]]]:
        blocks: dict[str, list[tuple[Block, str]]] = {}
        for block in self._plan.document.blocks:
            if block.fence and block.language not in _NO_CODE and (path := self.file_of(block)):
                blocks.setdefault(posixpath.basename(path), []).append((block, path))
        return blocks

    def _new_lines(self, block: Block) -> Iterator[tuple[int, str]]:
        """Yield each line that the block writes, with its offset. Old text, examples and commands write none."""
        is_diff = block.language in ("diff", "patch")
        if is_diff or self._is_new_code(block):
            lines = re.compile(r"(?m)^[ \t]*\+(?!\+\+ )(.*)" if is_diff else r"(.+)")
            yield from (
                (each.start(1), each[1].strip())
                for each in lines.finditer(self._plan.source.text, block.start, block.end)
            )

    def _is_new_code(self, block: Block) -> bool:
        document = self._plan.document
        if block in self._quoted or re.search(_SHOWS_OLD, document.text_of(block)):
            return False
        lead = document.text_of(block.lead)[-300:] if block.lead else ""
        sentence = re.split(r"\.\s", re.sub(r"`[^`]*`", "x", lead).rstrip(". "))[-1]
        return bool(re.search(_LEADS_TO_NEW, sentence)) or not re.search(_NOT_NEW, sentence)


def is_same_file(one: str, other: str) -> bool:
    """A plan gives a path in full once, and then only its tail."""
    return f"/{one}".endswith(f"/{other}") or other.endswith(f"/{one}")


def _fits(path: str, language: str) -> bool:
    return language in ("diff", "patch") or _FAMILY.get(posixpath.splitext(path)[1][1:]) == _FAMILY.get(language)

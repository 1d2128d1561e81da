"""Tells which task a code block belongs to, and which file it is written into.

A task starts at GSD's `<task>`, or at any heading but a step's. A block's file is the one in its opening comment, such
as `// src/cart.ts`, or else the one that its task names above it. A block's *lead* is the paragraph that introduces it.
"""

import posixpath
import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.plan.extract.quotes import quotes_in
from plan_gates.plan.intent.instructions import is_an_edit
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import SHAPES

# These bound the work on a huge plan.
_MAX_NAMED = 50  # the mentions of files that are looked at, counting back
_TAG_REACH = 1000  # the characters before a path that are searched for `<files>`
_LEAD_REACH = 300  # the characters that are read of the paragraph before a block
_CACHED_TASKS = 8

# A family holds the extensions and the fence labels of one language.
_JAVASCRIPT = "js jsx mjs cjs ts tsx mts cts javascript typescript vue svelte"
_FAMILIES = (
    _JAVASCRIPT,
    "go golang",
    "py python",
    "rs rust",
    "rb ruby",
    "yml yaml",
    "json jsonc",
    "md markdown",
    "toml",
)
_FAMILY = {word: family for family in _FAMILIES for word in family.split()}
_NO_CODE = SHAPES["shells"] | {"text", "txt", "output"}
_DIFFS = ("diff", "patch")

_STEP_HEADING = r"(?i)\W*step\b"  # matches the start of `**Step 2**`
_TASK_TAG = r"<task[ >]"  # matches the start of `<task type="auto">`
_ADDED_LINE = r"(?m)^[ \t]*\+(?!\+\+ )(?P<line>.*)"  # matches `+total = 0`, but not the header `+++ b/cart.py`
_ANY_LINE = r"(?P<line>.+)"
_CODE_SPAN = r"`[^`]*`"
_SENTENCE_END = r"\.\s"
# Matches `// src/cart.ts` and `# File: cart.py`.
_CAPTION = r"\s*(?://|#) *(?:[Ii]n |[Ff]ile: )?(?P<path>[\w@./\[\]()-]{1,200}\.[a-z]{1,6})(?![\w(])"
# Finds a word that hints at old code or an example, in "The current code is:" or "For example:".
_HINT_OF_OLD_CODE = (
    r"(?i)\b(?:current(?:ly)?|existing|old|original|before|was|from|find|locate|remove|delete|drop|replace|change"
    r"|examples?|e\.g|like|pattern|reference|expected|output|commit)\b"
)
# Finds the first word of "Add this before the loop:", and the last of "Replace it with:".
_ORDER_TO_WRITE = r"(?i)^\W*(?:add|insert|append|create|write)\b|\b(?:with|to|becomes|after|add|insert|append)\W*$"
# Matches the comments `// Before` and `# old`, inside a block.
_COMMENT_ON_OLD = r"(?im)^[ \t]*(?://|#|--|/\*) *(?:before|old|current|existing|remove|delete|replace|from|was)\b"


class _PlacedBlock(NamedTuple):
    """A block of code, and the file that it is written into."""

    block: Block
    path: str


class Destinations:
    """The tasks of one plan, and the files that its code blocks are written into."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._text = plan.source.text
        self._task_starts = _task_starts(plan)
        self._quoted_blocks = {quote.block for quote in quotes_in(plan.document)}
        self._cached_new_lines = lru_cache(_CACHED_TASKS)(self._new_lines)
        self.files = [claim for claim in plan.claims if _names_a_file_in_prose(claim)]

    def task_start(self, offset: int) -> int:
        """Return the start of the task that holds the offset."""
        return self._task_starts[bisect_right(self._task_starts, offset) - 1]

    def named_for(self, block: Block) -> list[PathClaim]:
        """Return the files in the block's language that its task names above it, the nearest first."""
        named = claims_between(self.files, self.task_start(block.start), block.start)[-_MAX_NAMED:]
        return [claim for claim in reversed(named) if _fits(claim.shape.path, block.language)]

    def file_of(self, block: Block) -> str | None:
        """Return the block's file, as the plan spells it. Return None if no file, or more than one, could be meant."""
        if caption := re.compile(_CAPTION).match(self._text, block.start, block.end):
            return caption["path"] if _fits(caption["path"], block.language) else None
        named = self._narrowed_to_files_element(self.named_for(block))
        if not named:
            return None
        nearest_block = named[0].block
        introduces_the_block = nearest_block in (block.parent, block.lead)
        if nearest_block.is_item and not introduces_the_block:
            # The last item in a task's list of files is no likelier than the others, so all of them must agree.
            return _only_file(named)
        in_nearest_paragraph = [claim for claim in named if claim.block is nearest_block]
        return _only_file(in_nearest_paragraph)

    def _narrowed_to_files_element(self, named: list[PathClaim]) -> list[PathClaim]:
        """Keep the files that GSD's `<files>` lists, if it lists any. The task only reads the others."""
        listed = [claim.shape.path for claim in named if self._is_in_files_element(claim)]
        if not listed:
            return named
        return [claim for claim in named if any(is_same_file(claim.shape.path, path) for path in listed)]

    def _is_in_files_element(self, claim: PathClaim) -> bool:
        before = self._text[max(claim.start - _TAG_REACH, 0) : claim.start]
        last_tag = before.rpartition("<")[2]
        return last_tag.startswith("files>")

    def last_written(self, path: str, end: int) -> dict[str, int]:
        """Return the lines, with their offsets, of the last task before `end` that writes code into the file.

        With these, a caller can tell what a later check, such as a grep, will find in the file.
        The result is empty if a later task describes an edit of the file without showing code, since that edit may
        take the lines out again.
        """
        blocks = self._blocks_written_into(path, end)
        if not blocks:
            return {}
        last_task_start = self.task_start(blocks[-1].start)
        if self._is_edited_after(last_task_start, path, end):
            return {}
        blocks_of_last_task = tuple(block for block in blocks if block.start >= last_task_start)
        return self._cached_new_lines(blocks_of_last_task)

    def _blocks_written_into(self, path: str, end: int) -> list[Block]:
        """Return the blocks before `end` whose file is the given one, in order."""
        blocks = []
        for placed in self._blocks_by_basename.get(posixpath.basename(path), ()):
            if placed.block.start < end and is_same_file(placed.path, path):
                blocks.append(placed.block)
        return blocks

    def _is_edited_after(self, task_start: int, path: str, end: int) -> bool:
        """Whether a task after the given one, and before `end`, says to edit the file."""
        for claim in claims_between(self.files, task_start, end)[-_MAX_NAMED:]:
            if self.task_start(claim.start) <= task_start:
                continue
            if is_same_file(claim.shape.path, path) and is_an_edit(self._plan.cue_of(claim)):
                return True
        return False

    @cached_property
    def _blocks_by_basename(self) -> dict[str, list[_PlacedBlock]]:
        """The blocks of code whose file is known, by the last part of that file's path."""
        blocks: dict[str, list[_PlacedBlock]] = {}
        for block in self._plan.document.blocks:
            if not block.fence or block.language in _NO_CODE:
                continue
            if path := self.file_of(block):
                blocks.setdefault(posixpath.basename(path), []).append(_PlacedBlock(block, path))
        return blocks

    def _new_lines(self, blocks: tuple[Block, ...]) -> dict[str, int]:
        """Return each line that the blocks write, trimmed, with its last offset."""
        offsets = {}
        for block in blocks:
            if block.language in _DIFFS:
                pattern = _ADDED_LINE
            elif self._is_new_code(block):
                pattern = _ANY_LINE
            else:
                continue
            for found in re.compile(pattern).finditer(self._text, block.start, block.end):
                offsets[found["line"].strip()] = found.start("line")
        return offsets

    def _is_new_code(self, block: Block) -> bool:
        """Whether the block is code to be written, as against a file's present text or an example."""
        if block in self._quoted_blocks:
            return False
        if re.search(_COMMENT_ON_OLD, self._plan.document.text_of(block)):
            return False
        return not _announces_old_code(self._sentence_before(block))

    def _sentence_before(self, block: Block) -> str:
        """Return the sentence that introduces the block, with an "x" for each code span."""
        if not block.lead:
            return ""
        lead = self._plan.document.text_of(block.lead)[-_LEAD_REACH:]
        prose = re.sub(_CODE_SPAN, "x", lead).rstrip(". ")
        return re.split(_SENTENCE_END, prose)[-1]


def is_same_file(one: str, other: str) -> bool:
    """Whether one path is the other or its tail. A plan often writes `src/cart.py` once, and then `cart.py`."""
    return one == other or one.endswith(f"/{other}") or other.endswith(f"/{one}")


def _only_file(claims: list[PathClaim]) -> str | None:
    """Return the path of the first claim, or None if another claim names a different file."""
    first = claims[0].shape.path
    if all(is_same_file(first, claim.shape.path) for claim in claims):
        return first
    return None


def _announces_old_code(sentence: str) -> bool:
    """Whether the sentence introduces old code or an example, as "Replace this:" does.

    An order to write outweighs any hint of old code, so "Replace it with:" and "Add this before the loop:" do not.
    """
    if re.search(_ORDER_TO_WRITE, sentence):
        return False
    return bool(re.search(_HINT_OF_OLD_CODE, sentence))


def _task_starts(plan: Plan) -> list[int]:
    """Return the offsets at which tasks start, in order. The text before the first task counts as one too."""
    starts = {0}
    for heading in plan.document.headings:
        if not re.match(_STEP_HEADING, plan.document.text_of(heading)):
            starts.add(heading.start)
    for tag in re.finditer(_TASK_TAG, plan.source.text):
        starts.add(tag.start())
    return sorted(starts)


def _names_a_file_in_prose(claim: PathClaim) -> bool:
    return claim.shape.is_file and claim.block.kind != "code" and claim.syntax is not Syntax.COMMAND


def _fits(path: str, language: str) -> bool:
    """Whether a block in the language could be written into the file. All unknown languages count as one."""
    if language in _DIFFS:
        return True
    extension = posixpath.splitext(path)[1].removeprefix(".")
    return _FAMILY.get(extension) == _FAMILY.get(language)

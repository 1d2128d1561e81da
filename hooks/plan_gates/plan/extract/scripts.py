"""Finds the scripts and targets that a plan runs. Nothing is run."""

import posixpath
import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.documents.shell import Word, commands_in
from plan_gates.plan.extract.runner_arguments import RUNNERS, invocation_of
from plan_gates.plan.extract.shape import MAX_LENGTH
from plan_gates.plan.mentions import Mentions, is_withdrawn
from plan_gates.plan.wording import SHAPES

_ELSEWHERE = ".."
_AUTOMATED = r"<automated>\s*+(?:<!\[CDATA\[\s*+)?((?:[^<]++|<(?!/?automated>))*+)</automated>"


class ScriptClaim(NamedTuple):
    runner: str
    name: str
    start: int  # of the name
    block: Block
    outer: tuple[int, int]  # the code span, fence or element that holds it
    folder: str  # from a `cd`; it starts with `..` if that leaves the repository
    picks_packages: bool  # these two are as in Invocation
    may_be_program: bool


def script_claims(document: Markdown) -> Iterator[ScriptClaim]:
    """Yield every script and target that is run, in the order in which they are written."""
    text = document.source.text
    folder, heading, automated = "", None, _automated_ranges(document)
    for block in document.blocks:
        # A reader starts each block from the root, unless an earlier one of the section has left the repository.
        if block.heading is not heading or not folder.startswith(_ELSEWHERE):
            folder, heading = "", block.heading
        for start, end in automated.get(block) or _shell_ranges(text, block):
            for command in commands_in(text, start, end):
                words = command.run
                if words and words[0].text in ("cd", "pushd"):
                    folder = _entered(folder, words[1].text if words[1:] else "~")
                elif words and words[0].text in RUNNERS:
                    yield from _in_command(words, block, (start, end), folder)


def is_named_outside_commands(document: Markdown, name: str, runs: set[int]) -> bool:
    """Whether the text has the name other than at those offsets, and other than just after a runner."""
    text = document.source.text
    for start in document.source.parsed(Mentions).of(name):
        before, after = text[max(start - 30, 0) : start], text[start + len(name) : start + len(name) + 2]
        is_part = re.search(r"\w:$", before) or re.match(r":\w", after)  # `test` in `test:e2e`
        is_run = start in runs or re.search(r"\b(?:make|just|(?:npm|pnpm|yarn|bun)(?: run)?) +$", before)
        if not (is_part or is_run):
            return True
    return False


def _automated_ranges(document: Markdown) -> dict[Block, list[tuple[int, int]]]:
    """Return the content of each of GSD's `<automated>` elements, by its first block. Backticks make it prose."""
    ranges: dict[Block, list[tuple[int, int]]] = {}
    for found in re.finditer(_AUTOMATED, document.source.text):
        block = document.block_at(found.start(1))
        if block and not document.code_around(found.start(1)) and "`" not in found[1]:
            ranges.setdefault(block, []).append(found.span(1))
    return ranges


def _shell_ranges(text: str, block: Block) -> Iterator[tuple[int, int]]:
    if block.kind != "code":
        spans = (span for span in block.spans if span.kind == "code")
        for _, start, end in spans:
            if _may_run(content := text[start:end]) and not is_withdrawn(block, start):
                yield end - len(content.lstrip("`")), start + len(content.rstrip("`"))
    elif (not block.language or block.language in SHAPES["shells"]) and _may_run(text[block.start : block.end]):
        prompts = list(re.compile(r"(?m)(?:^|(?<=\s))\$ .*").finditer(text, block.start, block.end))
        # In a transcript, the other lines are output.
        yield from [line.span() for line in prompts] or [(block.start, block.end)]


def _may_run(code: str) -> bool:
    return " " in code and any(f"{word} " in code for word in (*RUNNERS, "cd", "pushd"))


def _entered(folder: str, step: str) -> str:
    step = step.strip("\"'")
    if folder.startswith(_ELSEWHERE) or len(folder) > MAX_LENGTH or re.search(r"^[/~-]|^\w:|[$<{%]", step):
        return _ELSEWHERE
    return posixpath.normpath(posixpath.join(folder, step)).removesuffix(".") if step != ".." or folder else _ELSEWHERE


def _in_command(words: list[Word], block: Block, outer: tuple[int, int], folder: str) -> Iterator[ScriptClaim]:
    if call := invocation_of(words, is_surely_shell=block.kind != "code" or bool(block.language)):
        folder = reduce(_entered, call.folders, folder)
        for name, start in call.names:
            yield ScriptClaim(
                words[0].text, name, start, block, outer, folder, call.picks_packages, call.may_be_program
            )

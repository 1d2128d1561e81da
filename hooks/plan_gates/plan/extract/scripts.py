"""Finds the scripts and targets that a plan runs, such as `build` in `cd web && npm run build`. Nothing is run."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.documents.shell import Word, commands_in
from plan_gates.plan.extract.runner_arguments import RUNNERS, invocation_of
from plan_gates.plan.extract.shape import MAX_LENGTH
from plan_gates.plan.mentions import Mentions, is_withdrawn
from plan_gates.plan.wording import SHAPES

_ELSEWHERE = ".."  # stands for a folder that is outside the repository, or unknown
_RUNNER_REACH = 30  # the characters before a name that are searched for its runner
# Matches GSD's `<automated>make test</automated>`. An opening `<![CDATA[` is no part of the content.
_AUTOMATED = (
    r"<automated>\s*+(?:<!\[CDATA\[\s*+)?"
    r"(?P<content>(?:[^<]++|<(?!/?automated>))*+)"  # all up to the next such tag
    r"</automated>"
)
_PROMPT_LINE = r"(?m)(?:^|(?<=\s))\$ .*"  # matches `$ make test`
_RUNNER_AT_END = r"\b(?:make|just|(?:npm|pnpm|yarn|bun)(?: run)?) +$"  # matches `make ` and `npm run `
_PREFIX_AT_END = r"\w:$"  # matches the end of `test:`, before `e2e`
_SUFFIX = r":\w"  # matches the start of `:e2e`, after `test`
# Finds the mark in `/srv`, `~/shop`, `-`, `C:/shop`, `$DIR` and `<folder>`.
_UNKNOWN_FOLDER = r"^[/~-]|^\w:|[$<{%]"


class ScriptClaim(NamedTuple):
    """One place where a plan runs a script or a target."""

    runner: str
    name: str
    start: int  # of the name
    block: Block
    outer: tuple[int, int]  # the code span, fence or element that holds it
    folder: str  # from a `cd`; it starts with `..` if that leaves the repository
    picks_packages: bool  # of a workspace, so that the folder's own manifest need not have the script
    may_be_program: bool  # the runner falls back on a program that a dependency installs


def script_claims(document: Markdown) -> Iterator[ScriptClaim]:
    """Yield every script and target that is run, in the order in which they are written.

    Each block starts in the repository's root. But a `cd` out of the repository holds until the next heading.
    """
    text = document.source.text
    automated = _automated_ranges(document)
    folder = ""
    heading = None
    for block in document.blocks:
        stays_elsewhere = block.heading is heading and folder.startswith(_ELSEWHERE)
        if not stays_elsewhere:
            folder = ""
        heading = block.heading
        for start, end in automated.get(block) or _shell_ranges(text, block):
            for command in commands_in(text, start, end):
                words = command.run
                if not words:
                    continue
                if words[0].text in ("cd", "pushd"):
                    target = words[1].text if len(words) > 1 else "~"
                    folder = _folder_after_cd(folder, target)
                elif words[0].text in RUNNERS:
                    yield from _in_command(words, block, (start, end), folder)


def is_named_outside_commands(document: Markdown, name: str, runs: set[int]) -> bool:
    """Whether the plan mentions the script anywhere without running it. `runs` are the offsets of its known runs."""
    text = document.source.text
    for start in document.source.parsed(Mentions).of(name):
        before = text[max(start - _RUNNER_REACH, 0) : start]
        is_run = start in runs or re.search(_RUNNER_AT_END, before)
        is_in_longer_name = re.search(_PREFIX_AT_END, before) or re.compile(_SUFFIX).match(text, start + len(name))
        if not is_run and not is_in_longer_name:
            return True
    return False


def _automated_ranges(document: Markdown) -> dict[Block, list[tuple[int, int]]]:
    """Return the range of the commands in each `<automated>` element, by the block in which they start."""
    ranges: dict[Block, list[tuple[int, int]]] = {}
    for element in re.finditer(_AUTOMATED, document.source.text):
        start, end = element.span("content")
        block = document.block_at(start)
        is_prose = "`" in element["content"]  # its commands are then in code spans, and are read there
        if block and not is_prose and not document.code_around(start):
            ranges.setdefault(block, []).append((start, end))
    return ranges


def _shell_ranges(text: str, block: Block) -> list[tuple[int, int]]:
    """Return the ranges of the block that are worth reading as shell commands."""
    if block.kind != "code":
        return _code_span_ranges(text, block)
    if block.language and block.language not in SHAPES["shells"]:
        return []
    if not _may_run(text[block.start : block.end]):
        return []
    prompts = [line.span() for line in re.compile(_PROMPT_LINE).finditer(text, block.start, block.end)]
    if prompts:  # a transcript, whose other lines are output
        return prompts
    return [(block.start, block.end)]


def _code_span_ranges(text: str, block: Block) -> list[tuple[int, int]]:
    """Return the range between the backticks of each code span that may run a script."""
    ranges = []
    for span in block.spans:
        if span.kind != "code":
            continue
        code = text[span.start : span.end]
        if _may_run(code) and not is_withdrawn(block, span.start):
            opening_ticks = len(code) - len(code.lstrip("`"))
            closing_ticks = len(code) - len(code.rstrip("`"))
            ranges.append((span.start + opening_ticks, span.end - closing_ticks))
    return ranges


def _may_run(code: str) -> bool:
    """Whether the code names a runner or a `cd`. This quick test spares most code from being parsed."""
    return " " in code and any(f"{word} " in code for word in (*RUNNERS, "cd", "pushd"))


def _folder_after_cd(folder: str, target: str) -> str:
    """Return the current folder after `cd target` in `folder`. The repository's root is the empty string."""
    target = target.strip("\"'")
    if folder.startswith(_ELSEWHERE) or len(folder) > MAX_LENGTH:
        return _ELSEWHERE
    if re.search(_UNKNOWN_FOLDER, target):
        return _ELSEWHERE
    entered = posixpath.normpath(posixpath.join(folder, target))
    return "" if entered == "." else entered


def _in_command(words: list[Word], block: Block, outer: tuple[int, int], folder: str) -> Iterator[ScriptClaim]:
    """Yield the scripts of one command, whose first word is a runner."""
    is_unlabelled_fence = block.kind == "code" and not block.language
    call = invocation_of(words, is_surely_shell=not is_unlabelled_fence)
    if call is None:
        return
    for target in call.folders:
        folder = _folder_after_cd(folder, target)
    runner = words[0].text
    for name, start in call.names:
        yield ScriptClaim(runner, name, start, block, outer, folder, call.picks_packages, call.may_be_program)

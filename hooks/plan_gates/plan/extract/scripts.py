"""Finds the scripts and targets that a plan runs. Nothing is run."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.data import runners
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.documents.shell import Word, commands_in
from plan_gates.plan.extract.shape import MAX_LENGTH, has_extension
from plan_gates.plan.mentions import Mentions, is_withdrawn
from plan_gates.plan.wording import SHAPES

_RUNNERS = ("npm", "pnpm", "yarn", "bun", "make", "just")
_ELSEWHERE = ".."
_FLAGS = {group: frozenset(text.split()) for group, text in runners.FLAGS.items()}
_NAMES = {group: frozenset(text.split()) for group, text in runners.NAMES.items()}


class ScriptClaim(NamedTuple):
    runner: str
    name: str
    start: int  # of the name
    block: Block
    outer: tuple[int, int]  # the code span or the fence that holds it
    folder: str  # from a `cd`; it starts with `..` if that leaves the repository
    may_be_program: bool  # the runner falls back on a program that a dependency installs


def script_claims(document: Markdown) -> Iterator[ScriptClaim]:
    """Yield every script and target that is run, in the order in which they are written."""
    text = document.source.text
    folder, heading = "", None
    for block in document.blocks:
        # A reader starts each block from the root, unless an earlier one of the section has left the repository.
        if block.heading is not heading or not folder.startswith(_ELSEWHERE):
            folder, heading = "", block.heading
        for start, end in _shell_ranges(text, block):
            for command in commands_in(text, start, end):
                words = command.run
                if words and words[0].text in ("cd", "pushd"):
                    folder = _entered(folder, words[1].text if words[1:] else "~")
                elif words and words[0].text in _RUNNERS:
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
    return " " in code and any(f"{word} " in code for word in (*_RUNNERS, "cd", "pushd"))


def _entered(folder: str, step: str) -> str:
    step = step.strip("\"'")
    if folder.startswith(_ELSEWHERE) or len(folder) > MAX_LENGTH or re.search(r"^[/~-]|^\w:|[$<{%]", step):
        return _ELSEWHERE
    return posixpath.normpath(posixpath.join(folder, step)).removesuffix(".") if step != ".." or folder else _ELSEWHERE


def _in_command(words: list[Word], block: Block, outer: tuple[int, int], folder: str) -> Iterator[ScriptClaim]:
    runner, operands, rest = words[0].text, [], iter(words[1:])
    for word in rest:
        flag, equals, value = word.text.partition("=")
        if flag == "--":
            break
        if flag in _FLAGS["unknowable"]:
            return
        if flag in _FLAGS["folder"]:
            folder = _entered(folder, value if equals else next(rest, word).text)
        elif not equals and (flag in _FLAGS["valued"] or (flag, runner) == ("-w", "npm")):
            next(rest, None)
        elif not (equals or flag.startswith("-") or flag.isdigit()):
            operands.append(word)
    names, may_be_program = _scripts_among(
        runner, operands, is_surely_shell=block.kind != "code" or bool(block.language)
    )
    for text, start in names:
        name = text.strip("\"'")
        if _is_a_name(name) and not (may_be_program and name in _NAMES["programs"]):
            yield ScriptClaim(runner, name, start + text.index(name), block, outer, folder, may_be_program)


def _scripts_among(runner: str, operands: list[Word], is_surely_shell: bool) -> tuple[list[Word], bool]:
    """The operands that name a script, and whether a program would do instead."""
    texts = [word.text for word in operands]
    if runner in ("make", "just"):
        is_english = any(text.lower() in _NAMES["prose"] - {"all"} for text in texts)
        if is_english or (len(texts) > 1 and not is_surely_shell):
            return [], False
        return operands if runner == "make" else operands[:1], False
    if texts[:1] in (["run"], ["run-script"]):
        is_built_in = texts[1:2] in (["env"], ["start"], ["restart"])  # these have a default
        return [] if is_built_in else operands[1:2], runner in ("yarn", "bun")
    is_built_in = runner == "npm" or not texts or texts[0] in _NAMES["built_in"]
    return [] if is_built_in or (runner, texts[0]) == ("bun", "build") else operands[:1], True


def _is_a_name(name: str) -> bool:
    """Not a file, a variable or a placeholder."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_:.-]{0,100}(?<![:.-])", name) or has_extension(name):
        return False
    is_placeholder = name.lower() in _NAMES["prose"] - {"all"}
    return not is_placeholder and SHAPES["placeholders"].isdisjoint(re.split("[:._-]", name.lower()))

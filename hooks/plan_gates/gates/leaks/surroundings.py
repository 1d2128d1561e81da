"""Tells what kind of text a leak stands in. Whatever is not recognised is `Setting.OTHER`, and is never rewritten."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.documents.shell import Command, commands_in
from plan_gates.gates.leaks.phrases import Sentence, names_the_checkout
from plan_gates.plan.wording import SHAPES

_REACH = 400
_POSIX_SHELLS = frozenset({"sh", "bash", "zsh", "shell", "console", "shell-session", "terminal"})
_ONLY_READ = frozenset({"cat", "head", "tail", "less", "ls", "wc", "tree", "grep", "rg"})
_TAKE_A_PATTERN = frozenset({"grep", "egrep", "rg", "sed", "awk"})
_LINK_LEAD = r"(?:\]\(<?|^ {0,3}\[[^\]\n]+\]: *<?)$"
_SHELL_SYNTAX = r"(?:^|\s)(?:--?[A-Za-z]|\$ )|&&|\|\||[=\\]|\s[|<>]\s*$"
_SENTENCE_END = r"[.!?]\s|\n(?=[ \t>*]*[A-Z][\w ]{0,30}[:*])"  # a line with a label of its own starts another
_OUTPUT = r"(?i)expect|output|print|show|log"
# A block below such words is the content of a file, which runs who knows where, and as who knows whom.
_INTRODUCES_A_FILE = r"(?i)\.(?:ba|z)?sh\b|\b(?:script|\w+rc|profile|dockerfile|crontab|hook)\b"


class Setting(Enum):
    PROSE = auto()  # also a code span that holds only the path
    LINK = auto()
    INCLUDE = auto()  # `@path`, which a coding agent reads
    FILE_LIST = auto()
    CD = auto()
    READ_BY_A_COMMAND = auto()  # which only shows what it reads
    SHELL_WORD = auto()  # the start of any other word of a command
    OTHER = auto()


class Spot(NamedTuple):
    setting: Setting
    is_quoted: bool = False
    script: tuple[int, int] | None = None  # the range of the shell text that holds it


class TextAround:
    """Classifies places in one Markdown file."""

    def __init__(self, document: Markdown) -> None:
        self._document = document
        self._text = document.source.text
        self._commands = lru_cache(maxsize=1)(self._words_by_offset)  # leaks come in the order of the text

    def spot(self, start: int, end: int) -> Spot:
        """The setting of the path at `text[start:end]`."""
        text, block = self._text, self._document.block_at(start)
        before = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
        if block is None:
            return Spot(Setting.LINK if re.search(_LINK_LEAD, before) else self._in_front_matter(start, end))
        if block.kind == "code":
            return self._in_code_block(block, start)
        span = block.span_at(start)
        if span and span.kind == "code":
            content = text[span.start : span.end].strip("` ")
            if re.fullmatch(rf"@?{re.escape(text[start:end])}(?:[:#*{{<]\S*)?", content):
                return Spot(Setting.PROSE)
            first = text.index(content, span.start)
            return self._in_shell(first, first + len(content), start) if _is_command(content) else Spot(Setting.OTHER)
        if re.search(_LINK_LEAD, before):
            return Spot(Setting.LINK)
        if span and span.kind == "html":
            return Spot(Setting.OTHER)
        if re.search(r"(?:^|[\s(>])@$", before):
            return Spot(Setting.INCLUDE)
        return self._in_plain_text(block, start)

    def sentence_around(self, start: int, end: int) -> Sentence:
        block, text = self._document.block_at(start), self._text
        if block is None:
            return Sentence("", "", "")
        labels = (block.lead, block.parent, block.column, block.row[0] if block.row else None)
        above = " ".join(text[max(each.start, each.end - 200) : each.end] for each in labels if each)
        before = re.split(_SENTENCE_END, text[max(block.start, start - _REACH) : start])[-1]
        after = re.split(_SENTENCE_END, text[end : min(block.end, end + _REACH)])[0]
        return Sentence(above, before, after)

    def section_start(self, offset: int) -> int:
        block = self._document.block_at(offset)
        return block.heading.start if block and block.heading else 0

    def _in_front_matter(self, start: int, end: int) -> Setting:
        field = next((each for each in self._document.fields if each.start <= start < each.end), None)
        is_alone = field and self._text[field.start : field.end].strip("\"' ") == self._text[start:end]
        return (
            Setting.FILE_LIST if is_alone and field and field.parent and "files" in field.parent.key else Setting.OTHER
        )

    def _in_code_block(self, block: Block, start: int) -> Spot:
        opening = self._text[block.start : min(block.end, block.start + _REACH)]
        lead = self._document.text_of(block.lead)[-200:] if block.lead else ""
        if opening.lstrip().startswith("#!") or re.search(_INTRODUCES_A_FILE, lead):
            return Spot(Setting.OTHER)
        if block.language in _POSIX_SHELLS or (not block.language and _is_command(opening)):
            return self._in_shell(block.start, block.end, start)
        if block.language not in ("", "text", "markdown", "md"):
            return Spot(Setting.OTHER)
        first, last = self._document.source.line_span(self._document.source.position(start)[0])
        label, rest = self._text[max(first, start - _REACH) : start], self._text[start : min(last, start + _REACH)]
        if len(rest.split()) != 1:
            return Spot(Setting.OTHER)
        if re.fullmatch(r"[A-Z][\w ]+: ", label) and names_the_checkout(label) and not re.search(_OUTPUT, lead):
            return Spot(Setting.PROSE)  # a brief for an agent
        is_listed = not label.strip() and re.search(r"(?i)\bfiles\b[^.]{0,30}$", lead)
        return Spot(Setting.FILE_LIST if is_listed else Setting.OTHER)

    def _in_plain_text(self, block: Block, start: int) -> Spot:
        """Outside code marks a command may still stand, most often in GSD's `<automated>`."""
        text = self._text
        first = max(block.start, start - _REACH)
        opening = re.split(r"[.:!?](?:\*\*)?\s|\n(?=[ \t]*[A-Z/])", text[first:start] + "/")[-1][:-1].lstrip()
        if text.endswith("<automated>", 0, block.start):
            return self._in_shell(block.start, block.end, start)
        if _is_command(opening):
            line = re.match(r"(?:\\\n|.)*", text[start : min(block.end, start + 3 * _REACH)])
            return self._in_shell(start - len(opening), start + len(line[0] if line else ""), start)
        words = re.sub(r"`[^`]*`", "", opening)
        starts_like_a_command = opening[:1].isascii() and opening[:1].islower() and block.kind == "text"
        if starts_like_a_command or re.search(_SHELL_SYNTAX, words) or words.count('"') % 2 or words.endswith("'"):
            return Spot(Setting.OTHER)
        return Spot(Setting.PROSE)

    def _in_shell(self, first: int, last: int, start: int) -> Spot:
        words = self._commands(first, last)
        is_quoted = start not in words
        if is_quoted and (start - 1 not in words or self._text[start - 1] not in "\"'"):
            return Spot(Setting.OTHER)
        return Spot(self._in_command(*words[start - is_quoted], first), is_quoted, (first, last))

    def _in_command(self, command: Command, position: int, first: int) -> Setting:
        if not position:
            return Setting.SHELL_WORD
        program, *arguments = (word.text for word in command.run)
        is_first_operand = all(each.startswith("-") for each in arguments[: position - 1])
        if program in _TAKE_A_PATTERN and (is_first_operand or arguments[position - 2] in ("-e", "--regexp")):
            return Setting.OTHER
        if position == 1 and program == "cd":
            return Setting.CD
        end = max(word.start + len(word.text) for word in command.words + command.outputs)
        is_piped = re.compile(r"(?:[\s\\]|\d?>&\d)*\|(?!\|)").match(self._text, end)
        is_captured = self._text.endswith(("(", "`"), first, command.words[0].start)
        is_saved = any(word.text != "/dev/null" for word in command.outputs)
        is_shown = not (is_piped or is_captured or is_saved)
        return Setting.READ_BY_A_COMMAND if program in _ONLY_READ and is_shown else Setting.SHELL_WORD

    def _words_by_offset(self, start: int, end: int) -> dict[int, tuple[Command, int]]:
        """Each word's command, and its position there; 0 for the program and for a file that takes the output."""
        commands = list(commands_in(self._text, start, end))
        # In a transcript, the lines without a prompt are output.
        commands = [each for each in commands if each.words and each.words[0].text == "$"] or commands
        words = {word.start: (each, position) for each in commands for position, word in enumerate(each.run)}
        return words | {word.start: (each, 0) for each in commands for word in each.outputs}


def _is_command(text: str) -> bool:
    first = next(iter(text.split(None, 1)), "")
    return first == "$" or first in SHAPES["commands"]

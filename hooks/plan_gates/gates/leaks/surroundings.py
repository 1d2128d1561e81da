"""Tells what kind of text a leaked path stands in: prose, a link, a list of files or a command.

That decides how the path may be rewritten. Whatever is not recognised is `Setting.OTHER`, and is never rewritten.
A "block" is a paragraph, a heading, a table's cell or a code block. Its "lead" is the paragraph that introduces it.

Three stretches of text are read around a path. For "Build it. Then run: cat /Users/sam/a.py twice.", they are:

    sentence     Then run: cat /Users/sam/a.py twice    what the plan says about the path
    clause       cat                                    whether the path is part of a command
    statement    the sentence, or else the path's line in a code block or a table
"""

import re
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.gates.leaks.phrases import Sentence, names_the_checkout
from plan_gates.gates.leaks.shell_words import Use, uses_by_offset
from plan_gates.plan.wording import SHAPES

_REACH = 400  # how many characters are read on each side of a path
_COMMAND_REACH = 2 * _REACH  # how many characters of a command in plain text are read after a path
_LABEL_LENGTH = 200  # how many characters are read from the end of a lead, or of another label
_POSIX_SHELLS = frozenset({"sh", "bash", "zsh", "shell", "console", "shell-session", "terminal"})
_PLAIN_LANGUAGES = frozenset({"", "text", "markdown", "md"})

# Matches `[text](` and `[name]: `, right before a link's target.
_LINK_LEAD = r"(?:\]\(<?|^ {0,3}\[[^\]\n]+\]: *<?)$"
# Matches the `@` of `@docs/a.md`, but not that of `sam@host`.
_INCLUDE_LEAD = r"(?:^|[\s(>])@$"
# Matches `:12`, `#setup`, `*.py` or `{a,b}` after a path, or nothing.
_PATH_SUFFIX = r"(?:[:#*{<]\S*)?"
# Matches a flag, a prompt, `&&`, `||`, an assignment, a backslash, or a closing pipe or redirection.
_SHELL_SYNTAX = r"(?:^|\s)(?:--?[A-Za-z]|\$ )|&&|\|\||[=\\]|\s[|<>]\s*$"
_SENTENCE_END = r"""(?x)
      [.!?]\s                                  # a full stop
    | \n (?=[ \t>*]* [A-Z][\w ]{0,30} [:*])    # the line end before a label such as `Expected:`
"""
_CLAUSE_END = r"""(?x)
      [.:!?] (?:\*\*)? \s                      # a full stop or a colon, perhaps in bold: `**Run:** `
    | \n (?=[ \t]* (?:[A-Z/]|\Z))              # the line end before a capital letter, or before a path
"""
# Matches a line, with those that a backslash joins to it.
_COMMAND_LINE = r"(?:\\\n|.)+"
# Matches a line's start such as `Working directory: `.
_LABEL = r"[A-Z][\w ]+: "

# These match the words that lead up to a code block: "Expected:", "Files to change:", "Add to deploy.sh:".
_INTRODUCES_OUTPUT = r"(?i)expect|output|print|show|log"
_INTRODUCES_FILES = r"(?i)\bfiles\b[^.]{0,30}$"
_INTRODUCES_A_SCRIPT = r"(?i)\.(?:ba|z)?sh\b|\.\w+rc\b|\b(?:script|(?:ba|z)shrc|profile|dockerfile|crontab|hook)\b"


class Setting(Enum):
    PROSE = auto()  # also a code span that holds only the path
    LINK = auto()
    INCLUDE = auto()  # `@path`, which a coding agent reads
    FILE_LIST = auto()
    CD = auto()
    SHELL_WORD = auto()  # the start of any other word of a command
    OTHER = auto()


class Range(NamedTuple):
    start: int
    end: int


class Spot(NamedTuple):
    setting: Setting
    is_quoted: bool = False  # as a word of a command
    script: Range | None = None  # the shell text that holds it


_UNKNOWN = Spot(Setting.OTHER)
_SETTING_OF_A_USE = {Use.FOLDER_TO_ENTER: Setting.CD, Use.LOCAL_FILE: Setting.SHELL_WORD, Use.TEXT: Setting.OTHER}


class TextAround:
    """Classifies places in one Markdown file."""

    def __init__(self, document: Markdown) -> None:
        self._document = document
        self._text = document.source.text
        # Leaks come in the order of the text, so only the last script is worth keeping.
        self._uses_in = lru_cache(maxsize=1)(partial(uses_by_offset, self._text))

    def spot(self, path: Range) -> Spot:
        """Return the setting in which the path stands."""
        block = self._document.block_at(path.start)
        before = self.line_before(path.start)
        is_a_link = re.search(_LINK_LEAD, before)
        if block is None:
            return Spot(Setting.LINK) if is_a_link else self._in_front_matter(path)
        if block.kind == "code":
            return self._in_code_block(block, path)
        span = block.span_at(path.start)
        if span and span.kind == "code":
            return self._in_code_span(Range(span.start, span.end), path)
        if is_a_link:
            return Spot(Setting.LINK)
        if span and span.kind == "html":
            return _UNKNOWN
        if re.search(_INCLUDE_LEAD, before):
            return Spot(Setting.INCLUDE)
        return self._in_plain_text(block, path)

    def line_before(self, offset: int) -> str:
        """Return the offset's line as far as the offset."""
        return self._text[max(offset - _REACH, 0) : offset].rpartition("\n")[2]

    def sentence_around(self, inner: Range) -> Sentence:
        """Return the rest of the sentence on each side of the range, with the labels that it stands under."""
        block, text = self._document.block_at(inner.start), self._text
        if block is None:
            return Sentence("", "", "")
        before = re.split(_SENTENCE_END, text[max(block.start, inner.start - _REACH) : inner.start])[-1]
        after = re.split(_SENTENCE_END, text[inner.end : min(block.end, inner.end + _REACH)])[0]
        return Sentence(self._labels_of(block), before, after)

    def _labels_of(self, block: Block) -> str:
        """Return the text that tells what a block is about, such as "Files to change:" above a list."""
        enclosing_item, column_header = block.parent, block.column
        row_header = block.row[0] if block.row else None
        texts = []
        for label in (block.lead, enclosing_item, column_header, row_header):
            if label:
                start = max(label.start, label.end - _LABEL_LENGTH)
                texts.append(self._text[start : label.end])
        return " ".join(texts)

    def statement_around(self, path: Range) -> Range:
        """Return the sentence, the command or the table row that holds the path."""
        block = self._document.block_at(path.start)
        if block and block.kind != "code" and not block.row:
            sentence = self.sentence_around(path)
            return Range(path.start - len(sentence.before), path.end + len(sentence.after))
        return self._joined_line_around(path)

    def _joined_line_around(self, path: Range) -> Range:
        """Return the path's line, with any lines that a backslash joins to it."""
        start, end = max(path.start - _REACH, 0), path.end + _REACH
        for line in re.compile(_COMMAND_LINE).finditer(self._text, start, end):
            if line.end() > path.start:
                return Range(*line.span())
        return path

    def section_start(self, offset: int) -> int:
        block = self._document.block_at(offset)
        return block.heading.start if block and block.heading else 0

    def _in_front_matter(self, path: Range) -> Spot:
        """Return FILE_LIST for a path that is a whole item of a list such as `files_modified`, and otherwise OTHER."""
        field = next((each for each in self._document.fields if each.start <= path.start < each.end), None)
        if field is None or field.parent is None or "files" not in field.parent.key:
            return _UNKNOWN
        item = self._text[field.start : field.end].strip("\"' ")
        return Spot(Setting.FILE_LIST) if item == self._text[path.start : path.end] else _UNKNOWN

    def _in_code_span(self, span: Range, path: Range) -> Spot:
        """Return the setting of a path in a code span, which must hold only the path, or a command."""
        content = self._text[span.start : span.end].strip("` ")
        if re.fullmatch(f"@?{re.escape(self._text[path.start : path.end])}{_PATH_SUFFIX}", content):
            return Spot(Setting.PROSE)
        if not _is_command(content):
            return _UNKNOWN
        start = self._text.index(content, span.start)
        return self._in_shell(Range(start, start + len(content)), path)

    def _in_code_block(self, block: Block, path: Range) -> Spot:
        """Return the setting of a path in a code block, which must hold commands to type, or plain text."""
        opening = self._text[block.start : min(block.end, block.start + _REACH)]
        lead = self._document.text_of(block.lead)[-_LABEL_LENGTH:] if block.lead else ""
        if opening.lstrip().startswith("#!") or re.search(_INTRODUCES_A_SCRIPT, lead):
            return _UNKNOWN  # A saved script may run in any folder, and as any account.
        if block.language in _POSIX_SHELLS or (not block.language and _is_command(opening)):
            return self._in_shell(Range(block.start, block.end), path)
        if block.language in _PLAIN_LANGUAGES:
            return self._in_plain_block(lead, path)
        return _UNKNOWN

    def _in_plain_block(self, lead: str, path: Range) -> Spot:
        """Return the setting of a path in a code block of plain text. Two kinds of line are recognised.

        `Working directory: /Users/sam/shop` reads like a sentence, and so is PROSE.
        A path alone on its line, under a lead such as "Files to change:", is a FILE_LIST.
        """
        before = self.line_before(path.start)
        rest_of_the_line = self._text[path.start : path.start + _REACH].partition("\n")[0]
        has_words_after_the_path = len(rest_of_the_line.split()) > 1
        if has_words_after_the_path:
            return _UNKNOWN
        is_labelled = re.fullmatch(_LABEL, before) and names_the_checkout(before)
        # What a program printed is a record, and must stay as it is.
        if is_labelled and not re.search(_INTRODUCES_OUTPUT, lead):
            return Spot(Setting.PROSE)
        if not before.strip() and re.search(_INTRODUCES_FILES, lead):
            return Spot(Setting.FILE_LIST)
        return _UNKNOWN

    def _in_plain_text(self, block: Block, path: Range) -> Spot:
        """Return the setting of a path outside any code marks. That is prose, unless the text looks like a command."""
        if self._text.endswith("<automated>", 0, block.start):  # GSD plans keep a command in this element.
            return self._in_shell(Range(block.start, block.end), path)
        clause = self._clause_before(block, path)
        if _is_command(clause):
            command = Range(path.start - len(clause), self._end_of_command(block, path))
            return self._in_shell(command, path)
        if _may_be_an_unknown_command(block, clause) or _reads_as_code(clause):
            return _UNKNOWN
        return Spot(Setting.PROSE)

    def _clause_before(self, block: Block, path: Range) -> str:
        """Return the path's clause as far as the path: "cat " in "Then run: cat /Users/sam/a.py"."""
        before = self._text[max(block.start, path.start - _REACH) : path.start]
        return re.split(_CLAUSE_END, before)[-1].lstrip()

    def _end_of_command(self, block: Block, path: Range) -> int:
        """Return where the path's line ends, with any lines that a backslash joins to it."""
        limit = min(block.end, path.end + _COMMAND_REACH)
        rest = re.compile(_COMMAND_LINE).match(self._text, path.start, limit)
        return rest.end() if rest else path.end

    def _in_shell(self, script: Range, path: Range) -> Spot:
        """Return the setting of a path in a command. The path must start a word, with or without a quote."""
        uses = self._uses_in(script.start, script.end)
        if path.start in uses:
            return Spot(_SETTING_OF_A_USE[uses[path.start]], is_quoted=False, script=script)
        quote = path.start - 1
        if quote in uses and self._text[quote] in "\"'":
            return Spot(_SETTING_OF_A_USE[uses[quote]], is_quoted=True, script=script)
        return _UNKNOWN


def _is_command(text: str) -> bool:
    """Whether the text starts with a prompt, or with the name of a well-known program."""
    first = next(iter(text.split(None, 1)), "")
    return first == "$" or first in SHAPES["commands"]


def _may_be_an_unknown_command(block: Block, clause: str) -> bool:
    """Whether a paragraph's clause starts in lower case, as `mytool build` does. Headings and cells are not judged."""
    is_a_paragraph = block.kind == "text"
    return is_a_paragraph and bool(re.match(r"[a-z]", clause))


def _reads_as_code(clause: str) -> bool:
    """Whether the words before a path have shell syntax outside their code spans, or open a quotation."""
    words = re.sub(r"`[^`]*`", "", clause)
    opens_a_quotation = words.count('"') % 2 == 1 or words.endswith("'")
    return opens_a_quotation or bool(re.search(_SHELL_SYNTAX, words))

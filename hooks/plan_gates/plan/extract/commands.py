"""Reads the paths in shell commands, and what each command does to them. Nothing is run.

In `cd web && cp a.js b.js`, the file a.js is used and b.js is created. Both count from the base `web`.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from plan_gates.documents.shell import ROOT_COMMAND, Word, commands_in
from plan_gates.plan.cue import Action, Cue, Kind
from plan_gates.plan.extract.shape import MAX_LENGTH


class Argument(NamedTuple):
    """A word of a command that may be a path."""

    text: str  # less its quotes
    start: int
    base: str | None  # the current folder: "" for the repository's root, None for a folder outside the repository
    cue: Cue | None


class _Operand(NamedTuple):
    word: Word
    flag: str  # the flag just before the word, if any


# The way in which a program uses a file that must exist.
_KINDS = {
    **dict.fromkeys(("bash", "sh", "source", "python", "python3", "node"), Kind.RUNS),
    **dict.fromkeys(("checkout", "worktree", "rebase"), Kind.SWITCHES_BRANCH),
    **dict.fromkeys(("cat", "head", "tail", "sed", "grep", "rg", "awk", "diff", "cp"), Kind.READS),
}
# These tables hold git's subcommands too, since a leading `git` is dropped.
_TAKE_NO_PATHS = frozenset(
    {"echo", "printf", "export", "commit", "branch", "switch", "push", "merge", "tag", "show", "gh"}
)
_TAKE_A_PATTERN_FIRST = frozenset({"grep", "rg", "egrep", "sed", "awk", "jq", "yq"})
# The value of one of these is text, such as a message or a pattern.
_TEXT_FLAGS = frozenset(
    {"-m", "-c", "-e", "-b", "-k", "-name", "-path", "--grep", "--message", "--branch", "--exclude"}
)
# Matches `-o`, `--output` and `--report-file`.
_OUTPUT_FLAG = r"-o|--?(?:out|output|outfile|dest|target|report|save)(?:-\w+)?"
_ON_EVERY_ARGUMENT = {
    "mkdir": Action.CREATE,
    "touch": Action.CREATE,
    "tee": Action.CREATE,
    "rm": Action.REMOVE,
    "rmdir": Action.REMOVE,
    "check-ignore": Action.ILLUSTRATE,
    "add": Action.MENTION,
    "chmod": Action.MENTION,
}
# These create their last operand, and do this to the others.
_ON_THE_SOURCES = {"cp": Action.USE, "ln": Action.ILLUSTRATE, "mv": Action.REMOVE, "clone": Action.ILLUSTRATE}
# Matches `/<name>/` and `/[feature name]/`.
_PLACEHOLDER_FOLDER = r"/[<\[][\w -]+[>\]]/"
# Finds the mark in `~/notes`, `/tmp/build` and `$SCRATCH`.
_HOME_OR_TEMPORARY = r"(?i)^~|te?mp\b|mktemp|scratch|sandbox"
# Finds the mark in `/srv/shop`, `C:/shop`, `$REPO` and `<repo>`.
_ABSOLUTE_OR_VARIABLE = r"^/|^\w:|[$<{]"


class Shell:
    """Reads one script, and remembers each `cd` from line to line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._base: str | None = ""  # as in Argument

    def arguments(self, start: int, end: int) -> Iterator[Argument]:
        """Yield the possible paths of each command in that range of the text."""
        for command in commands_in(self._text, start, end):
            for output in command.outputs:
                yield self._argument(output, Cue(Kind.COMMAND, Action.CREATE, ">", is_direct=True))
            words = list(dropwhile(lambda word: word.text in ("git", "xargs"), command.run))
            if words:
                is_condition = command.words[0].text in ("if", "!")
                yield from self._in_command(words, is_condition)

    def _in_command(self, words: list[Word], is_condition: bool) -> Iterator[Argument]:
        program, *rest = words
        name = program.text
        if name in _TAKE_NO_PATHS or _starts_a_sentence(name):
            return
        if "/" in name:
            yield self._argument(program, Cue(Kind.RUNS, Action.USE, "it is run"))
        operands = _operands(rest)
        if name in _TAKE_A_PATTERN_FIRST and all(word.text != "-e" for word in rest):
            operands = operands[1:]
        expects_absence = is_condition or any(word.text == "!" for word in rest)
        is_template = any(re.search(_PLACEHOLDER_FOLDER, word.text) for word in rest)
        for operand in operands:
            if name not in _ON_THE_SOURCES:
                action = _action(name, operand.flag, is_template, expects_absence)
            elif operand is operands[-1]:
                action = Action.CREATE
            else:
                action = _ON_THE_SOURCES[name]
            yield self._argument(operand.word, _cue(name, action))
        if name in ("cd", "pushd"):
            folder = operands[0].word.text if operands else ""
            self._base = _base_after_cd(self._base, folder.strip("\"'"))

    def _argument(self, word: Word, cue: Cue) -> Argument:
        if _is_quoted(word.text):
            return Argument(word.text[1:-1], word.start + 1, self._base, cue)
        return Argument(word.text, word.start, self._base, cue)


def _starts_a_sentence(word: str) -> bool:
    """Whether the word opens a line of prose, as "Then" and "Expected:" do."""
    return word[0].isupper() and word.rstrip(":").isalpha()


def _is_quoted(word: str) -> bool:
    """Whether the word is a pair of quotes with something between them."""
    return len(word) > len("''") and word[0] in "\"'" and word[-1] == word[0]


def _action(program: str, flag: str, is_template: bool, expects_absence: bool) -> Action:
    """Return what the program does to an operand that follows the flag."""
    if flag and re.fullmatch(_OUTPUT_FLAG, flag):
        return Action.CREATE
    action = _ON_EVERY_ARGUMENT.get(program, Action.USE)
    if is_template and action is Action.USE:
        return Action.ILLUSTRATE
    if expects_absence:
        return Action.ALLOW_ABSENCE
    return action


def _cue(program: str, action: Action) -> Cue:
    if action is Action.USE:
        return Cue(_KINDS.get(program, Kind.COMMAND), action, program)
    return Cue(Kind.COMMAND, action, program, is_direct=action in (Action.CREATE, Action.REMOVE))


def _base_after_cd(base: str | None, folder: str) -> str | None:
    """Return the current folder after `cd folder`: "" for the root, and None for one outside the repository."""
    if folder.startswith(ROOT_COMMAND):
        below_root = folder.removeprefix(ROOT_COMMAND).lstrip('"/')
        return _base_after_cd("", below_root)
    if folder.startswith(("~", "/", "$")) and re.search(_HOME_OR_TEMPORARY, folder):
        return None
    if not folder or re.search(_ABSOLUTE_OR_VARIABLE, folder):  # most likely the author's own checkout
        return ""
    if base is None:
        return None
    entered = posixpath.normpath(posixpath.join(base, folder))
    if len(entered) > MAX_LENGTH:
        return None
    return "" if entered == "." else entered


def _operands(words: list[Word]) -> list[_Operand]:
    """Return the words that are neither a flag nor a flag's text. `--out=a.txt` is read as `--out a.txt`."""
    operands = []
    flag = ""
    for word in words:
        if word.text.startswith("-"):
            flag, equals, value = word.text.partition("=")
            if not equals:
                continue
            word = Word(value, word.start + len(flag) + len(equals))
        if not _is_text(flag, word.text):
            operands.append(_Operand(word, flag))
        flag = ""
    return operands


def _is_text(flag: str, value: str) -> bool:
    """Whether the value after the flag is text, and so no path."""
    if flag in ("-c", "-e"):  # text in `python -c "..."`, but a path in `pytest -c a.ini` and `test -e a.py`
        return not value or value[0] in "\"'"
    return flag in _TEXT_FLAGS

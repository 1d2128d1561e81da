"""Reads the paths in shell commands, and what each command does to them. Nothing is run.

In `cd web && cp a.js b.js`, the file a.js is used and b.js is created. Both count from the base `web`.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from plan_gates.documents.shell import ROOT_COMMAND, Command, Word, commands_in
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
# The value of one of these is text, such as a message or a pattern. `_is_text` also knows `-c` and `-e`.
_TEXT_FLAGS = frozenset({"-m", "-b", "-k", "-name", "-path", "--grep", "--message", "--branch", "--exclude"})
# Matches `-o`, `--output` and `--report-file`.
_OUTPUT_FLAG = r"-o|--?(?:out|output|outfile|dest|target|report|save)(?:-\w+)?"
# What a program does to each of its operands. A program that is not listed uses them.
_ON_EVERY_OPERAND = {
    "mkdir": Action.CREATE,
    "touch": Action.CREATE,
    "tee": Action.CREATE,
    "rm": Action.REMOVE,
    "rmdir": Action.REMOVE,
    "check-ignore": Action.ILLUSTRATE,  # tests a name, which needs no file
    "add": Action.MENTION,  # these two tend to follow the work, so the file may be old or new
    "chmod": Action.MENTION,
}
# The copying programs create their last operand, and do this to the others, which are their sources.
_ON_THE_SOURCES = {
    "cp": Action.USE,
    "mv": Action.REMOVE,
    "ln": Action.ILLUSTRATE,  # a link's target need not exist
    "clone": Action.ILLUSTRATE,  # its source is another repository
}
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
            yield from self._in_command(command)

    def _in_command(self, command: Command) -> Iterator[Argument]:
        """Yield the command's operands, and before them its program if that is a path."""
        # `command.run` starts at the program, past any prompt, assignment or keyword such as `if`.
        words = list(dropwhile(lambda word: word.text in ("git", "xargs"), command.run))
        if not words:
            return
        program, *rest = words
        name = program.text
        if name in _TAKE_NO_PATHS or _starts_a_sentence(name):
            return
        if "/" in name:
            yield self._argument(program, Cue(Kind.RUNS, Action.USE, "it is run"))
        operands = _operands(rest)
        if name in _TAKE_A_PATTERN_FIRST and all(word.text != "-e" for word in rest):  # `-e` gives the pattern itself
            operands = operands[1:]
        if name in _ON_THE_SOURCES:
            actions = _actions_of_a_copy(name, operands)
        else:
            usual = _usual_action(command, name, rest)
            actions = [Action.CREATE if _is_an_output(operand) else usual for operand in operands]
        for operand, action in zip(operands, actions, strict=True):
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


def _actions_of_a_copy(program: str, operands: list[_Operand]) -> list[Action]:
    """Return the action on each operand of a copying program: `mv a b` removes a and creates b."""
    if not operands:
        return []
    on_sources = [_ON_THE_SOURCES[program] for _ in operands[:-1]]
    return [*on_sources, Action.CREATE]


def _usual_action(command: Command, program: str, arguments: list[Word]) -> Action:
    """Return what a program that does not copy does to its operands, other than to its output."""
    action = _ON_EVERY_OPERAND.get(program, Action.USE)
    is_a_template = any(re.search(_PLACEHOLDER_FOLDER, word.text) for word in arguments)
    if is_a_template and action is Action.USE:  # `cat specs/<name>/a.md` reads no real file.
        return Action.ILLUSTRATE
    is_a_condition = command.words[0].text in ("if", "!")  # `if test -f a.py`, `! ls a.py`
    has_a_negation = any(word.text == "!" for word in arguments)  # `test ! -f a.py`
    if is_a_condition or has_a_negation:  # The author reckons with a failure, even of `mkdir` or `rm`.
        return Action.ALLOW_ABSENCE
    return action


def _is_an_output(operand: _Operand) -> bool:
    """Whether the operand follows a flag such as `--output`."""
    return bool(operand.flag and re.fullmatch(_OUTPUT_FLAG, operand.flag))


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
    flag = ""  # the flag that still awaits its value, if any
    for word in words:
        value = word
        if word.text.startswith("-"):
            flag, equals, after_equals = word.text.partition("=")
            if not equals:  # The value is the next word.
                continue
            value = Word(after_equals, word.start + len(flag) + len(equals))
        if not _is_text(flag, value.text):
            operands.append(_Operand(value, flag))
        flag = ""
    return operands


def _is_text(flag: str, value: str) -> bool:
    """Whether the value after the flag is text, and so no path."""
    if flag in ("-c", "-e"):  # text in `python -c "..."`, but a path in `pytest -c a.ini` and `test -e a.py`
        return not value or value[0] in "\"'"
    return flag in _TEXT_FLAGS

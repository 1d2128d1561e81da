"""Reads the paths in shell commands, and what each command does to them. Nothing is run."""

import posixpath
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from plan_gates.documents.shell import ROOT_COMMAND, Word, commands_in
from plan_gates.plan.cue import Action, Cue, Kind
from plan_gates.plan.extract.shape import MAX_LENGTH


class Argument(NamedTuple):
    text: str
    start: int
    base: str | None
    cue: Cue | None


_KINDS = {
    **dict.fromkeys(("bash", "sh", "source", "python", "python3", "node"), Kind.RUNS),
    **dict.fromkeys(("checkout", "worktree", "rebase"), Kind.SWITCHES_BRANCH),
    **dict.fromkeys(("cat", "head", "tail", "sed", "grep", "rg", "awk", "diff", "cp"), Kind.READS),
}
_TAKE_NO_PATHS = frozenset(
    {"echo", "printf", "export", "commit", "branch", "switch", "push", "merge", "tag", "show", "gh"}
)
_TAKE_A_PATTERN_FIRST = frozenset({"grep", "rg", "egrep", "sed", "awk", "jq", "yq"})
_TEXT_FLAGS = frozenset(
    {"-m", "-c", "-e", "-b", "-k", "-name", "-path", "--grep", "--message", "--branch", "--exclude"}
)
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
_ON_THE_SOURCES = {"cp": Action.USE, "ln": Action.ILLUSTRATE, "mv": Action.REMOVE, "clone": Action.ILLUSTRATE}


class Shell:
    """Reads one script, whose `cd` holds from line to line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._base: str | None = ""

    def arguments(self, start: int, end: int) -> Iterator[Argument]:
        for command in commands_in(self._text, start, end):
            for output in command.outputs:
                yield self._argument(*output, Cue(Kind.COMMAND, Action.CREATE, ">", is_direct=True))
            if words := list(dropwhile(lambda word: word.text in ("git", "xargs"), command.run)):
                yield from self._command(words, expects_absence=command.words[0].text in ("if", "!"))

    def _command(self, words: list[Word], expects_absence: bool) -> Iterator[Argument]:
        (name, name_start), *rest = words
        if name in _TAKE_NO_PATHS or (name[0].isupper() and name.rstrip(":").isalpha()):  # or a line of prose
            return
        if "/" in name:
            yield self._argument(name, name_start, Cue(Kind.RUNS, Action.USE, "it is run"))
        operands = list(_operands(rest))
        if name in _TAKE_A_PATTERN_FIRST and all(word != "-e" for word, _ in rest):
            operands = operands[1:]
        expects_absence = expects_absence or any(word == "!" for word, _ in rest)
        is_a_template = any(re.search(r"/[<\[][\w -]+[>\]]/", word) for word, _ in rest)
        for number, (word, start, flag) in enumerate(operands):
            action = _ON_EVERY_ARGUMENT.get(name, Action.USE)
            if name in _ON_THE_SOURCES:
                action = Action.CREATE if number == len(operands) - 1 else _ON_THE_SOURCES[name]
            elif flag and re.fullmatch(_OUTPUT_FLAG, flag):
                action = Action.CREATE
            elif is_a_template and action is Action.USE:
                action = Action.ILLUSTRATE
            elif expects_absence:
                action = Action.ALLOW_ABSENCE
            kind = _KINDS.get(name, Kind.COMMAND) if action is Action.USE else Kind.COMMAND
            yield self._argument(word, start, Cue(kind, action, name, action in (Action.CREATE, Action.REMOVE)))
        if name in ("cd", "pushd"):
            self._enter(operands[0][0].strip("\"'") if operands else "")

    def _enter(self, folder: str) -> None:
        if folder.startswith(ROOT_COMMAND):
            self._base = ""
            self._enter(folder.removeprefix(ROOT_COMMAND).lstrip('"/'))
        elif re.search(r"(?i)^~|te?mp\b|mktemp|scratch|sandbox", folder) and folder[0] in "~/$":
            self._base = None
        elif not folder or re.search(r"^/|^\w:|[$<{]", folder):  # most likely the author's own checkout
            self._base = ""
        elif self._base is not None:
            entered = posixpath.normpath(posixpath.join(self._base, folder))
            self._base = None if len(entered) > MAX_LENGTH else "" if entered == "." else entered

    def _argument(self, word: str, start: int, cue: Cue) -> Argument:
        quoted = len(word) > 2 and word[0] == word[-1] and word[0] in "\"'"
        return Argument(word[1:-1] if quoted else word, start + quoted, self._base, cue)


def _operands(words: list[Word]) -> Iterator[tuple[str, int, str]]:
    """Each word that is no flag, with the flag before it."""
    flag = ""
    for word, start in words:
        if word.startswith("-"):
            flag, equals, value = word.partition("=")
            if not equals:
                continue
            word, start = value, start + len(flag) + 1
        if flag not in _TEXT_FLAGS or (flag in ("-c", "-e") and word[:1] not in "\"'"):
            yield word, start, flag
        flag = ""

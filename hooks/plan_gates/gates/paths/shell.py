"""Reads the paths in shell commands, and what each command does to them. Nothing is run."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.gates.paths.mention import Intent, Reading
from plan_gates.gates.paths.shape import MAX_LENGTH


class Argument(NamedTuple):
    text: str
    start: int
    base: str | None
    reading: Reading | None


# shlex gives no positions, and raises on the unbalanced quotes that plans are full of.
_TOKEN = (
    r"""(?P<comment>(?<!\S)\#[^\n]*)|(?P<heredoc><<-?[ ]?['"]?(?P<tag>[A-Za-z_]\w*)['"]?)|(?P<joined>\\\n)"""
    r"""|(?P<redirect>[0-9&]?>>?)|(?P<end>[\n;|&)]|\$?\()"""
    r"""|(?P<word>(?:<[\w -]{1,40}>|"[^"]{0,4000}+"|'[^']{0,4000}+'|\\[^\n]|\$\{[^}\n]{0,200}\}|[^\s;|&()<>\\])++)"""
)
RUNS = ("it is run", "bash", "sh", "source")  # the cues of a script that a command runs
_PREFIXES = frozenset({"$", "%", "sudo", "time", "env", "if", "then", "else", "do", "while", "until", "xargs", "git"})
_TAKE_NO_PATHS = frozenset(
    {"echo", "printf", "export", "commit", "branch", "switch", "push", "merge", "tag", "show", "gh"}
)
_TAKE_A_PATTERN_FIRST = frozenset({"grep", "rg", "egrep", "sed", "awk", "jq", "yq"})
_TEXT_FLAGS = frozenset(
    {"-m", "-c", "-e", "-b", "-k", "-name", "-path", "--grep", "--message", "--branch", "--exclude"}
)
_OUTPUT_FLAG = r"-o|--?(?:out|output|outfile|dest|target|report|save)(?:-\w+)?"
_ON_EVERY_ARGUMENT = {
    "mkdir": Intent.CREATES,
    "touch": Intent.CREATES,
    "tee": Intent.CREATES,
    "rm": Intent.REMOVES,
    "rmdir": Intent.REMOVES,
    "check-ignore": Intent.EXAMPLE,
    "add": Intent.MENTIONS,
    "chmod": Intent.MENTIONS,
}
_ON_THE_SOURCES = {"cp": Intent.EDITS, "ln": Intent.EXAMPLE, "mv": Intent.REMOVES, "clone": Intent.EXAMPLE}


class Shell:
    """One script, whose `cd` holds from line to line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._base: str | None = ""

    def arguments(self, start: int, end: int) -> Iterator[Argument]:
        words: list[tuple[str, int]] = []
        redirected, heredoc = False, ""
        while token := re.compile(_TOKEN).search(self._text, start, end):
            start = token.end()
            if token["word"] and redirected:
                yield self._argument(token[0], token.start(), Reading(Intent.CREATES, ">", explicit=True))
            elif token["word"]:
                words.append((token[0], token.start()))
            elif token["end"]:
                yield from self._command(words)
                words = []
                if heredoc and token[0] == "\n":
                    closing = re.compile(rf"^[ \t>]*{heredoc}\b", re.MULTILINE).search(self._text, start, end)
                    start, heredoc = closing.end() if closing else end, ""
            redirected, heredoc = bool(token["redirect"]), token["tag"] or heredoc
        yield from self._command(words)

    def _command(self, words: list[tuple[str, int]]) -> Iterator[Argument]:
        first = next((n for n, (word, _) in enumerate(words) if word not in _PREFIXES and "=" not in word), None)
        if first is None:
            return
        (name, name_start), rest = words[first], words[first + 1 :]
        if name in _TAKE_NO_PATHS or (name[0].isupper() and name.rstrip(":").isalpha()):  # or a line of prose
            return
        if "/" in name:
            yield self._argument(name, name_start, Reading(Intent.EDITS, RUNS[0]))
        operands = list(_operands(rest))
        if name in _TAKE_A_PATTERN_FIRST and all(word != "-e" for word, _ in rest):
            operands = operands[1:]
        expects_absence = name == "!" or words[0][0] == "if" or any(word == "!" for word, _ in rest)
        is_a_template = any(re.search(r"/[<\[][\w -]+[>\]]/", word) for word, _ in rest)
        for number, (word, start, flag) in enumerate(operands):
            intent = _ON_EVERY_ARGUMENT.get(name, Intent.EDITS)
            if name in _ON_THE_SOURCES:
                intent = Intent.CREATES if number == len(operands) - 1 else _ON_THE_SOURCES[name]
            elif flag and re.fullmatch(_OUTPUT_FLAG, flag):
                intent = Intent.CREATES
            elif is_a_template and intent is Intent.EDITS:
                intent = Intent.EXAMPLE
            elif expects_absence:
                intent = Intent.EXCUSED
            yield self._argument(
                word, start, Reading(intent, name, explicit=intent in (Intent.CREATES, Intent.REMOVES))
            )
        if name in ("cd", "pushd"):
            self._enter(operands[0][0].strip("\"'") if operands else "")

    def _enter(self, folder: str) -> None:
        if re.search(r"(?i)^~|te?mp\b|mktemp|scratch|sandbox", folder) and folder[0] in "~/$":
            self._base = None
        elif not folder or re.search(r"^/|^\w:|[$<{]", folder):  # most likely the author's own checkout
            self._base = ""
        elif self._base is not None:
            entered = posixpath.normpath(posixpath.join(self._base, folder))
            self._base = None if len(entered) > MAX_LENGTH else "" if entered == "." else entered

    def _argument(self, word: str, start: int, reading: Reading) -> Argument:
        quoted = len(word) > 2 and word[0] == word[-1] and word[0] in "\"'"
        return Argument(word[1:-1] if quoted else word, start + quoted, self._base, reading)


def _operands(words: list[tuple[str, int]]) -> Iterator[tuple[str, int, str]]:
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

"""Splits shell text into commands, with positions. Nothing is run."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

ROOT_COMMAND = "$(git rev-parse --show-toplevel)"  # gives the checkout's root, from any folder of it
# shlex gives no positions, and raises on the unbalanced quotes that plans are full of.
_TOKEN = (
    r"""(?P<comment>(?<!\S)\#[^\n]*)|(?P<heredoc><<-?[ ]?['"]?(?P<tag>[A-Za-z_]\w*)['"]?)|(?P<joined>\\\n)"""
    r"""|(?P<redirect>[0-9&]?>>?)|(?P<end>[\n;|&)]|\$?\()"""
    r"""|(?P<word>(?:<[\w -]{1,40}>|"[^"]{0,4000}+"|'[^']{0,4000}+'|\\[^\n]|\$\{[^}\n]{0,200}\}|[^\s;|&()<>\\])++)"""
)
_PREFIXES = frozenset({"$", "%", "!", "sudo", "time", "env", "if", "then", "else", "do", "while", "until"})


class Word(NamedTuple):
    text: str  # with its quotes
    start: int


class Command(NamedTuple):
    words: list[Word]
    outputs: list[Word]  # the files that it is redirected to

    @property
    def run(self) -> list[Word]:
        """The program and its arguments, less any prompt, keyword or assignment before them."""
        return list(dropwhile(lambda word: word.text in _PREFIXES or "=" in word.text, self.words))


def commands_in(text: str, start: int, end: int) -> Iterator[Command]:
    """The bodies of here-documents are passed over."""
    command, redirected, heredoc = Command([], []), False, ""
    while token := re.compile(_TOKEN).search(text, start, end):
        start = token.end()
        if token["word"]:
            (command.outputs if redirected else command.words).append(Word(token[0], token.start()))
        elif token["end"]:
            if command.words or command.outputs:
                yield command
                command = Command([], [])
            if heredoc and token[0] == "\n":
                closing = re.compile(rf"^[ \t>]*{heredoc}\b", re.MULTILINE).search(text, start, end)
                start, heredoc = closing.end() if closing else end, ""
        redirected, heredoc = bool(token["redirect"]), token["tag"] or heredoc
    if command.words or command.outputs:
        yield command

"""Splits shell text into commands, with positions. Nothing is run."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

ROOT_COMMAND = "$(git rev-parse --show-toplevel)"  # gives the checkout's root, from any folder of it
# shlex gives no positions, and raises on the unbalanced quotes that plans are full of.
_TOKEN = r"""(?x)
    (?P<comment>(?<!\S)\#[^\n]*)                           # `# a remark`
    | (?P<heredoc><<-?[ ]?['"]?(?P<tag>[A-Za-z_]\w*)['"]?)  # `<<'EOF'`
    | (?P<joined>\\\n)                                     # a backslash that continues the line
    | (?P<redirect>[0-9&]?>>?)                             # `>` or `2>>`
    | (?P<end>[\n;|&)]|\$?\()                              # `;`, `|` or `$(`
    | (?P<word>(?:
        <[\w -]{1,40}>                                     # a placeholder: `<file name>`
        | "[^"]{0,4000}+" | '[^']{0,4000}+'                # `"two words"`
        | \\[^\n]                                          # `\$`
        | \$\{[^}\n]{0,200}\}                              # `${HOME}`
        | [^\s;|&()<>\\]
    )++)
"""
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
    """Yield the commands in a range of the text. The bodies of here-documents are passed over."""
    command = Command([], [])
    follows_redirect = False
    heredoc_tag = ""  # of a here-document whose body starts on the next line
    while token := re.compile(_TOKEN).search(text, start, end):
        start = token.end()
        if token["word"]:
            words = command.outputs if follows_redirect else command.words
            words.append(Word(token["word"], token.start()))
        elif token["heredoc"]:
            heredoc_tag = token["tag"]
        elif token["end"]:
            if command.words or command.outputs:
                yield command
                command = Command([], [])
            if heredoc_tag and token["end"] == "\n":
                closing = re.compile(rf"^[ \t>]*{heredoc_tag}\b", re.MULTILINE).search(text, start, end)
                start = closing.end() if closing else end
                heredoc_tag = ""
        follows_redirect = bool(token["redirect"])
    if command.words or command.outputs:
        yield command

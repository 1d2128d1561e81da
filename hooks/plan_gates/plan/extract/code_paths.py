"""Finds the paths in code spans and code blocks. Commands, trees and listings are read; source code is not.

`text` is the whole plan, and each offset counts from its start.
"""

import re
from collections.abc import Iterator

from plan_gates.documents.markdown import Block, Span
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import Action, Cue, Kind
from plan_gates.plan.extract import tree
from plan_gates.plan.extract.commands import Shell
from plan_gates.plan.extract.prose_paths import claims_in_prose, claims_of_token
from plan_gates.plan.extract.shape import has_extension
from plan_gates.plan.wording import SHAPES

_MAX_WORDS_IN_A_PATH = 5  # more are taken for a phrase
# Matches the line break in "src/\ncart.py", "my-\ncart.py" and "src\n/cart.py", with any indent or `>` after it.
_BREAK_INSIDE_A_WORD = r"(?<=\w[/_-])\n[\s>]*|\n[\s>]*(?=/)"
# Matches any other line break, with the margins around it.
_BREAK_BETWEEN_WORDS = r"\s*\n[\s>]*"
# Finds the mark of code in `x = a.b`, `GET /api/cart` and `import a.b`.
_CODE_OR_REQUEST = r"""[=;{("']|^(?:[A-Z]{3,7}|import|from) """
_LINE_NUMBER = r"\.\w+:\d"  # matches `.py:1` in `a.py:10`
_END_OF_A_PATH = r"\w(?:\.[a-z]\w{0,5}|/)$"  # matches the end of `Guide.md` and of `Guides/`
_FLAG = r"--?[a-z]"  # matches the start of `-v` and `--force`

_SHEBANG = r"\s*#!"  # matches the start of `#!/bin/sh`
_SHELL_FUNCTION = r"(?m)^\w+ ?\(\) ?\{"  # matches `build() {`
_BOX_CORNER = "[┌┐┘]"  # a drawing of boxes has these, and a tree does not
_PROMPT = r"(?m)^\s*\$ "  # matches the start of `$ make`
_CONTINUED_LINE = r"(?:\\\n|[^\n])++"  # matches a line, and any lines that a backslash joins to it
_PLACEHOLDER = r"[*<>{}\[\]$~…]|\.\.\."  # finds the mark in `src/<name>` and `src/...`


def claims_in_code_span(text: str, block: Block, span: Span) -> Iterator[PathClaim]:
    """Yield the claims of a span that holds one path, a command, or a phrase with paths among its words."""
    content = text[span.start : span.end].strip("`").strip()
    if "/" not in content and "." not in content and content not in SHAPES["names"]:
        return
    start = text.index(content, span.start)
    end = start + len(content)
    outer = (span.start, span.end)
    if path := _single_path(content):
        yield from claims_of_token(path, start, Syntax.CODE, block, outer=outer)
    elif _is_command(content.split()):
        yield from _in_commands(Shell(text), block, start, end, outer)
    elif not re.search(_CODE_OR_REQUEST, content):
        for claim in claims_in_prose(text, block, start, end):
            yield claim._replace(outer=outer)


def _single_path(content: str) -> str | None:
    """Return a span's content if it is one path. Where a formatter broke the line, the halves are joined."""
    if "\n" in content:
        one_line = re.sub(_BREAK_INSIDE_A_WORD, "", content)
        one_line = re.sub(_BREAK_BETWEEN_WORDS, " ", one_line)
        if " " not in one_line or _is_path_with_spaces(one_line.split()):
            return one_line
    # The span has no line break, or joining its lines gave no path. Either way it is tried as written.
    words = content.split()
    if len(words) == 1 or _is_path_with_spaces(words):
        return content
    return None


def _is_path_with_spaces(words: list[str]) -> bool:
    """Whether the words make one path, as `src/{a, b}.py`, `src/a.py:10, 20` and `docs/User Guide.md` do."""
    first = words[0]
    if "/" not in first:
        return False
    if "{" in first or re.search(_LINE_NUMBER, first):
        return True
    if first.startswith(("./", "/")):  # a program with its arguments
        return False
    if has_extension(first) or first.endswith("/"):  # a whole path already
        return False
    if len(words) > _MAX_WORDS_IN_A_PATH:
        return False
    if not all(word[0].isalnum() for word in words[1:]):
        return False
    last_without_suffix = words[-1].partition(":")[0]
    return bool(re.search(_END_OF_A_PATH, last_without_suffix))


def _is_command(words: list[str]) -> bool:
    """Whether two or more words are a command, such as `cat a.py`, `bin/load a.csv` or `tool -v a.py`."""
    program, second = words[:2]
    if program in SHAPES["commands"] or program == "$":
        return True
    is_relative_path = "/" in program and not program.startswith("/")
    is_followed_by_remark = second.startswith(("(", "→", "—"))
    if is_relative_path and not is_followed_by_remark:
        return True
    return program.islower() and any(re.match(_FLAG, word) for word in words)


def claims_in_code_block(text: str, block: Block) -> Iterator[PathClaim]:
    """Yield the claims of a block that holds a tree, commands, a transcript or a listing of files."""
    is_shell = block.language in SHAPES["shells"]
    is_plain = not block.language or block.language in SHAPES["plain"]
    if not (is_shell or is_plain):
        return
    content = text[block.start : block.end]
    if re.match(_SHEBANG, content) or re.search(_SHELL_FUNCTION, content):  # a script's source
        return
    if re.search(tree.BRANCH, content) and not re.search(_BOX_CORNER, content):  # "├── cart.py"
        yield from _in_tree(text, block, Syntax.TREE)
    elif is_shell and not re.search(_PROMPT, content):  # a shell fence that is all commands
        yield from _in_commands(Shell(text), block, block.start, block.end)
    elif lines := _command_lines(text, block, needs_prompt=is_shell):  # "$ cat cart.py", among other lines
        shell = Shell(text)
        for line in lines:
            yield from _in_commands(shell, block, line.start(), line.end())
    else:  # perhaps a list of paths, one to a line
        yield from _in_tree(text, block, Syntax.LISTING)


def _command_lines(text: str, block: Block, needs_prompt: bool) -> list[re.Match[str]]:
    """Return the lines that are commands, in a transcript or in unlabelled text."""
    commands = []
    for line in re.compile(_CONTINUED_LINE).finditer(text, block.start, block.end):
        words = line.group().split()
        if not words:
            continue
        has_prompt = words[0] == "$"
        starts_with_program = words[0] in SHAPES["commands"] or words[0].startswith("./")
        if has_prompt or (starts_with_program and not needs_prompt):
            commands.append(line)
    return commands


def _in_commands(
    shell: Shell, block: Block, start: int, end: int, outer: tuple[int, int] | None = None
) -> Iterator[PathClaim]:
    for argument in shell.arguments(start, end):
        yield from claims_of_token(
            argument.text, argument.start, Syntax.COMMAND, block, outer=outer, base=argument.base, cue=argument.cue
        )


def _in_tree(text: str, block: Block, syntax: Syntax) -> Iterator[PathClaim]:
    """Yield the claims of a tree or a listing. Each line gets a block of its own, which holds that line's remark."""
    for entry in tree.entries(text, block.start, block.end):
        line = Block("text", entry.start, entry.line_end)
        line.heading = block.heading
        line.lead = block.lead
        line.parent = block.parent
        line.fence = (block.start, block.end)
        cue = None
        if re.search(_PLACEHOLDER, entry.parents):
            cue = Cue(Kind.EXAMPLE, Action.ILLUSTRATE, "its folder is a placeholder")
        yield from claims_of_token(entry.name, entry.start, syntax, line, base=entry.parents, cue=cue)

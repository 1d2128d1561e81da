"""Finds every token of a plan that could be a path."""

import re
from collections.abc import Iterator
from itertools import islice

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import percent_decoded
from plan_gates.documents.markdown import Block, Markdown, Span
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import Action, Cue, Kind
from plan_gates.plan.extract import tree
from plan_gates.plan.extract.commands import Shell
from plan_gates.plan.extract.shape import MAX_LENGTH, has_extension, shapes_of
from plan_gates.plan.wording import SHAPES, VERBS

# Japanese and Chinese prose runs straight into a path, so only alphabets count as part of one.
_WORD = re.compile(r"[!#-&(-:<-_a-{}~\xa1-\u052f\u1e00-\u1eff…]+")
_SIGN_OF_A_PATH = re.compile(r"[/.](?:(?<=/)|[A-Za-z])\S*")
MAX_CLAIMS = 100_000


def path_claims(document: Markdown) -> list[PathClaim]:
    """Return every mention of a path, in the order in which they are written. Raises Unreadable."""
    claims = list(islice(_in_document(document), MAX_CLAIMS + 1))
    if len(claims) > MAX_CLAIMS:
        cause = f"it names paths over {MAX_CLAIMS:,} times"
        raise Unreadable(document.source.name, cause, "Split it, or list it under `plans.exclude`.")
    return sorted(claims, key=lambda claim: claim.start)


def _in_document(document: Markdown) -> Iterator[PathClaim]:
    text = document.source.text
    yield from _in_front_matter(document)
    for block in document.blocks:
        yield from _in_code_block(text, block) if block.kind == "code" else _in_text(text, block)
    for definition in re.finditer(r"(?m)^ {0,3}\[[^\]^\n]{1,200}\]: +<?([^\s<>]+)", text) if "]: " in text else ():
        if not document.covers(definition.start()):
            block = Block("text", *definition.span())
            yield from _in_destination(definition[1], definition.start(1), block, definition.span())


def _claims(
    token: str,
    start: int,
    syntax: Syntax,
    block: Block,
    outer: tuple[int, int] | None = None,
    base: str | None = "",
    cue: Cue | None = None,
) -> list[PathClaim]:
    outer = outer or (start, start + len(token))
    return [PathClaim(shape, start + len(shape.sigil), syntax, block, outer, base, cue) for shape in shapes_of(token)]


def _in_front_matter(document: Markdown) -> Iterator[PathClaim]:
    """A key labels the lines indented below it, as a list's item does."""
    blocks: dict[int, Block] = {}
    for field in document.fields:
        block = blocks[field.start] = Block("text", field.start, field.end)
        block.parent = blocks[field.parent.start] if field.parent else None
        yield from _in_prose(document.source.text, block, block.start, block.end, Syntax.FRONT_MATTER)


def _in_text(text: str, block: Block) -> Iterator[PathClaim]:
    if not _SIGN_OF_A_PATH.search(text, block.start, block.end):  # as in most blocks
        spans = (text[span.start : span.end].strip("`") for span in block.spans if span.kind == "code")
        if SHAPES["names"].isdisjoint(spans) and all(span.kind == "code" for span in block.spans):
            return
    done = block.start
    for span in block.spans:
        if span.start < done:
            continue
        yield from _in_prose(text, block, done, span.start)
        done = span.end
        if span.kind == "code":
            yield from _in_code_span(text, block, span)
        elif span.kind == "link":
            yield from _in_link(text, block, span)
        elif span.kind == "html":
            if target := re.compile(r"""<(?:a|img)\s[^>]*?(?:href|src)=["']([^"']+)""").match(
                text, span.start, span.end
            ):
                yield from _in_destination(target[1], target.start(1), block, span[1:])
            elif text.endswith("/", 0, span.start) or text.startswith(("/", "."), span.end):  # a <placeholder>
                rest = re.compile(r"[^\s`]+").match(text, span.end, block.end)
                done = rest.end() if rest else done
    yield from _in_prose(text, block, done, block.end)


def _in_prose(text: str, block: Block, start: int, end: int, syntax: Syntax = Syntax.PROSE) -> Iterator[PathClaim]:
    while sign := _SIGN_OF_A_PATH.search(text, start, end):
        for word in _WORD.finditer(text, max(text.rfind(" ", start, sign.start()), start), sign.end()):
            if len(word[0]) <= MAX_LENGTH and ("/" in word[0] or "." in word[0]):
                yield from _in_word(text, block, word, syntax)
        start = sign.end()


def _in_word(text: str, block: Block, word: re.Match[str], syntax: Syntax) -> Iterator[PathClaim]:
    pieces = re.compile(r"(?:\{[^{}]*\}|[^,])+").finditer(text, *word.span()) if "," in word[0] else (word,)
    for piece in pieces:
        token, offset = _unwrapped(piece[0])
        offset += piece.start()
        ends_in_placeholder = text.startswith("<", offset + len(token)) and token[-1:] in ("/", "-", "_")
        is_two_verbs = all(part in VERBS for part in token.lower().split("/")) and token[0].isupper()  # Create/update
        if not ends_in_placeholder and not is_two_verbs and not text.endswith(('="', "='"), 0, offset):
            yield from _claims(token, offset, syntax, block)


def _unwrapped(word: str) -> tuple[str, int]:
    """The word less the punctuation and emphasis around it, and where that starts."""
    token = word.lstrip("([<>")
    token = token.lstrip("*") if token.startswith("*") and not token.lstrip("*").startswith(("/", ".")) else token
    if token.startswith("_") and token.rstrip(".,:)").endswith("_"):
        token = token[1:]
    offset = len(word) - len(token)
    while token and token[-1] in ".,:!?)]>*_" and not token.endswith(("/*", "...")):
        if re.search(r"[:.#]__[^\W_]+(?:_[^\W_]+)*__$", token):  # a name such as __version__, and no emphasis
            break
        if token[-1] in ")]>" and token.count({")": "(", "]": "[", ">": "<"}[token[-1]]) >= token.count(token[-1]):
            break
        token = token[:-1]
    return re.sub(r"(?<=\w)\(.*", "", token) if "(" in token else token, offset


def _in_code_span(text: str, block: Block, span: Span) -> Iterator[PathClaim]:
    content = text[span.start : span.end].strip("`").strip()
    if "/" not in content and "." not in content and content not in SHAPES["names"]:
        return
    start = text.index(content, span.start)
    if "\n" in content:  # a formatter broke the line: at a slash or a dash, or else at a space
        one_line = re.sub(r"\s*\n[\s>]*", " ", re.sub(r"(?<=\w[/_-])\n[\s>]*|\n[\s>]*(?=/)", "", content))
        if " " not in one_line or _is_one_path(one_line.split()):
            yield from _claims(one_line, start, Syntax.CODE, block, span[1:])
            return
    words = content.split()
    if len(words) == 1 or _is_one_path(words):
        yield from _claims(content, start, Syntax.CODE, block, span[1:])
    elif _is_command(words):
        for argument in Shell(text).arguments(start, start + len(content)):
            yield from _claims(argument.text, argument.start, Syntax.COMMAND, block, span[1:], *argument[2:])
    elif not re.search(r"""[=;{("']|^(?:[A-Z]{3,7}|import|from) """, content):  # not code, a request or an import
        for claim in _in_prose(text, block, start, start + len(content)):
            yield claim._replace(outer=span[1:])


def _is_one_path(words: list[str]) -> bool:
    """`docs/User Guide.md`, `src/{a, b}.py` and `a.py:10, 20` have spaces, and yet are single paths."""
    if "{" in words[0] or re.search(r"\.\w+:\d", words[0]):
        return "/" in words[0]
    starts_one = "/" in words[0] and not words[0].startswith(("./", "/")) and not has_extension(words[0])
    plain = all(word[0].isalnum() for word in words[1:])
    ends_one = re.search(r"\w(?:\.[a-z]\w{0,5}|/)$", words[-1].partition(":")[0])
    return starts_one and not words[0].endswith("/") and plain and len(words) <= 5 and bool(ends_one)


def _is_command(words: list[str]) -> bool:
    runs_a_file = "/" in words[0] and not words[0].startswith("/") and words[1][:1] not in "(→—"
    has_flag = words[0].islower() and any(re.match(r"--?[a-z]", word) for word in words)
    return words[0] in SHAPES["commands"] or words[0] == "$" or runs_a_file or has_flag


def _in_link(text: str, block: Block, span: Span) -> Iterator[PathClaim]:
    """The destination counts. A path in the link's text is only its label."""
    middle = text.rfind("](", span.start, span.end)
    target = re.compile(r"\s*(?:<([^>\n]*)>|(\S+))").match(text, middle + 2, span.end - 1) if middle >= 0 else None
    if target and target.lastindex and text[span.end - 1] == ")":
        yield from _in_destination(target[target.lastindex], target.start(target.lastindex), block, span[1:])


def _in_destination(target: str, start: int, block: Block, outer: tuple[int, int]) -> Iterator[PathClaim]:
    path, mark, fragment = target.partition("#")
    written = path.partition("?")[0]
    for shape in shapes_of(percent_decoded(written)) if not re.match(r"[A-Za-z][\w+.-]*:(?!\d)", target) else ():
        suffix = shape.suffix or percent_decoded(mark + fragment)
        yield PathClaim(
            shape._replace(written=written.removesuffix(shape.suffix), suffix=suffix),
            start + len(shape.sigil),
            Syntax.LINK,
            block,
            outer,
        )


def _in_code_block(text: str, block: Block) -> Iterator[PathClaim]:
    """Commands, trees and listings are read; source code is not."""
    is_shell = block.language in SHAPES["shells"]
    if not (is_shell or not block.language or block.language in SHAPES["plain"]):
        return
    content = text[block.start : block.end]
    if re.match(r"\s*#!", content) or re.search(r"(?m)^\w+ ?\(\) ?\{", content):  # a script's source
        return
    if re.search(tree.BRANCH, content) and not re.search("[┌┐┘]", content):
        yield from _in_tree(text, block, Syntax.TREE)
    elif is_shell and not re.search(r"(?m)^\s*\$ ", content):
        yield from _in_commands(Shell(text), block, block.start, block.end)
    else:  # a transcript or unlabelled text, of which only some lines are commands
        shell, commands = Shell(text), 0
        for line in re.compile(r"(?:\\\n|[^\n])++").finditer(text, block.start, block.end):
            first = next(iter(line[0].split()), "")
            if first == "$" or (not is_shell and (first in SHAPES["commands"] or first.startswith("./"))):
                commands += 1
                yield from _in_commands(shell, block, *line.span())
        if not commands:
            yield from _in_tree(text, block, Syntax.LISTING)


def _in_commands(shell: Shell, block: Block, start: int, end: int) -> Iterator[PathClaim]:
    for argument in shell.arguments(start, end):
        yield from _claims(argument.text, argument.start, Syntax.COMMAND, block, None, *argument[2:])


def _in_tree(text: str, block: Block, syntax: Syntax) -> Iterator[PathClaim]:
    for entry in tree.entries(text, block.start, block.end):
        line = Block("text", entry.start, entry.line_end)
        line.heading, line.lead, line.parent, line.fence = (
            block.heading,
            block.lead,
            block.parent,
            (block.start, block.end),
        )
        stands_in = re.search(r"[*<>{}\[\]$~…]|\.\.\.", entry.parents)
        cue = Cue(Kind.EXAMPLE, Action.ILLUSTRATE, "its folder is a placeholder") if stands_in else None
        yield from _claims(entry.name, entry.start, syntax, line, None, entry.parents, cue)

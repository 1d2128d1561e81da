"""Finds every token of a plan that could be a path.

This module walks the document and reads its links. `prose_paths` reads running text, and `code_paths` reads code spans
and code blocks. Throughout, `text` is the whole plan, and each offset counts from its start.
"""

import re
from collections.abc import Iterator
from itertools import islice

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import percent_decoded
from plan_gates.documents.markdown import Block, Markdown, Span
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.extract.code_paths import claims_in_code_block, claims_in_code_span
from plan_gates.plan.extract.prose_paths import SIGN_OF_A_PATH, claims_in_prose
from plan_gates.plan.extract.shape import shapes_of
from plan_gates.plan.wording import SHAPES

MAX_CLAIMS = 100_000  # a plan with more is refused, to bound the work
# Matches `[guide]: docs/guide.md`, but not the footnote `[^1]: text`.
_LINK_DEFINITION = r"(?m)^ {0,3}\[[^\]^\n]{1,200}\]: +<?(?P<target>[^\s<>]+)"
# Matches `<a href="docs/guide.md` and `<img src='logo.png`.
_HTML_LINK = r"""<(?:a|img)\s[^>]*?(?:href|src)=["'](?P<target>[^"']+)"""
# Matches `docs/guide.md` and `<docs/User Guide.md>`, between a link's parentheses.
_LINK_TARGET = r"\s*(?:<(?P<bracketed>[^>\n]*)>|(?P<bare>\S+))"
# Matches `https:` and `mailto:`, but not the `cart.py:` of `cart.py:12`.
_URL_SCHEME = r"[A-Za-z][\w+.-]*:(?!\d)"
# Matches `/cart.py`, up to a space or a backtick.
_REST_OF_WORD = r"[^\s`]+"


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
        if block.kind == "code":
            yield from claims_in_code_block(text, block)
        elif _may_name_a_path(text, block):
            yield from _in_text_block(text, block)
    yield from _in_link_definitions(document)


def _in_front_matter(document: Markdown) -> Iterator[PathClaim]:
    """Yield the claims of the front matter.

    Each field gets a block of its own, whose parent is the key that the field is indented under. That key then
    labels the field's paths, as a list item labels the items below it.
    """
    block_by_start: dict[int, Block] = {}
    for field in document.fields:
        block = Block("text", field.start, field.end)
        block_by_start[field.start] = block
        if field.parent:
            block.parent = block_by_start[field.parent.start]
        yield from claims_in_prose(document.source.text, block, block.start, block.end, Syntax.FRONT_MATTER)


def _may_name_a_path(text: str, block: Block) -> bool:
    """Whether the block is worth a close reading. This quick test spares most blocks that work."""
    if SIGN_OF_A_PATH.search(text, block.start, block.end):
        return True
    for span in block.spans:
        if span.kind != "code":  # such as a link, whose target may be a path
            return True
        if text[span.start : span.end].strip("`") in SHAPES["names"]:  # such as `Makefile`
            return True
    return False


def _in_text_block(text: str, block: Block) -> Iterator[PathClaim]:
    """Yield the claims of the block's spans, and of the prose between those spans."""
    read_up_to = block.start
    for span in block.spans:
        if span.start < read_up_to:
            continue
        yield from claims_in_prose(text, block, read_up_to, span.start)
        read_up_to = span.end
        if span.kind == "code":
            yield from claims_in_code_span(text, block, span)
        elif span.kind == "link":
            yield from _in_link(text, block, span)
        elif span.kind == "html":
            link = re.compile(_HTML_LINK).match(text, span.start, span.end)
            if link:
                yield from _in_target(link["target"], link.start("target"), block, (span.start, span.end))
            elif _is_placeholder_in_a_path(text, span):
                read_up_to = _end_of_word(text, span.end, block.end)
    yield from claims_in_prose(text, block, read_up_to, block.end)


def _is_placeholder_in_a_path(text: str, span: Span) -> bool:
    """Whether what Markdown took for an HTML tag is part of a path, as in `src/<name>/cart.py`."""
    return text.endswith("/", 0, span.start) or text.startswith(("/", "."), span.end)


def _end_of_word(text: str, start: int, limit: int) -> int:
    rest = re.compile(_REST_OF_WORD).match(text, start, limit)
    return rest.end() if rest else start


def _in_link(text: str, block: Block, span: Span) -> Iterator[PathClaim]:
    """Yield the claims of the target in `[label](target)`. A path in the label makes no claim."""
    label_end = text.rfind("](", span.start, span.end)
    closing = span.end - 1
    if label_end < 0 or text[closing] != ")":
        return
    target = re.compile(_LINK_TARGET).match(text, label_end + len("]("), closing)
    if target:
        form = "bare" if target["bare"] else "bracketed"
        yield from _in_target(target[form], target.start(form), block, (span.start, span.end))


def _in_link_definitions(document: Markdown) -> Iterator[PathClaim]:
    text = document.source.text
    if "]: " not in text:  # far quicker than the pattern
        return
    for definition in re.finditer(_LINK_DEFINITION, text):
        # The parser makes no block of a true definition, so a match in a block or a comment only looks like one.
        if not document.covers(definition.start()):
            block = Block("text", definition.start(), definition.end())
            yield from _in_target(definition["target"], definition.start("target"), block, definition.span())


def _in_target(target: str, start: int, block: Block, outer: tuple[int, int]) -> Iterator[PathClaim]:
    """Yield the claims of a link's target, unless it is a URL. A `?query` is dropped, and a `#fragment` kept."""
    if re.match(_URL_SCHEME, target):
        return
    path_and_query, hash_mark, fragment = target.partition("#")
    written = path_and_query.partition("?")[0]
    for shape in shapes_of(percent_decoded(written)):
        # The suffix is `:12` in `cart.py:12`, and `#usage` in `guide.md#usage`.
        suffix = shape.suffix or percent_decoded(hash_mark + fragment)
        linked = shape._replace(written=written.removesuffix(shape.suffix), suffix=suffix)
        yield PathClaim(linked, start + len(shape.sigil), Syntax.LINK, block, outer)

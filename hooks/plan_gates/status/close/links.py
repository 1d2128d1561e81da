"""Keeps links, and the paths that the gates check, leading to the same files after a move."""

import html
import os
import posixpath
import re
from collections.abc import Iterator

from plan_gates.core.findings import Edit
from plan_gates.core.locations import nfc, percent_decoded, percent_encoded
from plan_gates.documents.markdown import Markdown
from plan_gates.plan.claim import Syntax
from plan_gates.project.plan import ProjectPlan
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.moves import ArchiveMoves

# Each of these three patterns has the destination in group 1 or in group 2.
_INLINE_LINK = re.compile(
    r"""
    \]\( \s*+                                                   # the end of [text](a.md "Title")
    (?: < ([^<>\n]*+) >                                         # <my plan.md>
      | ( (?: \\. | [^\s()\\] | \( [^\s()]*+ \) )++ ) )         # a.md, or a_(1).md
    (?: \s++ (?: "(?:\\.|[^"\\])*+" | '(?:\\.|[^'\\])*+' | \( [^()]*+ \) ) )?  # "Title", 'Title' or (Title)
    \s*+ \) \Z
    """,
    re.VERBOSE,
)
_LINK_DEFINITION = re.compile(
    r"""
    ^ [ \t>]*+ (?: [-*+] [ ]+ )?       # in a quote or a list too
    \[ (?!\^) [^\]\n]++ \]:            # [label]: but not a footnote's [^1]:
    [ \t]*+ \n? [ \t]*+
    (?: < ([^<>\n]*+) > | (\S++) )     # <my plan.md> or a.md
    """,
    re.VERBOSE | re.MULTILINE,
)
_HTML_LINK = re.compile(
    r"""
    < (?: a | img | source | video ) \s (?: [^<>]*? \s )?        # <img alt="A"
    (?: href | src ) = (?: "([^"\n]*+)" | '([^'\n]*+)' )         # src="a.png"
    """,
    re.VERBOSE | re.IGNORECASE,
)
_URL = r"[A-Za-z][A-Za-z0-9+-]*:|//"  # the start of `https://a.example`, `mailto:sam` or `//a.example`
_END_OF_PATH = r"(?<!&)#|\?"  # the `#` of `a.md#top` or the `?` of `a.md?plain=1`, but not the `#` of `&#32;`
_ESCAPED_MARK = r"\\([^\w\s]|_)"  # `\(` or `\_`
_ENTITY = r"&#?\w+;"  # `&amp;` or `&#32;`


def link_edits(workspace: Workspace, document: Markdown, moves: ArchiveMoves) -> Iterator[Edit]:
    """Yield an edit for each link that the moves would break."""
    text = document.source.text
    for start, end in _destinations(document):
        written = re.split(_END_OF_PATH, text[start:end], maxsplit=1)[0]
        if not written or re.match(_URL, written):
            continue
        if new := _redirected(workspace, document.source.name, decoded(written), moves):
            yield Edit(start, start + len(written), _spelled_like(written, new))


def path_edits(plan: ProjectPlan, moves: ArchiveMoves) -> Iterator[Edit]:
    """Yield an edit for each moved file that an open plan names outside a link, since the gates check those too."""
    for claim in plan.claims:
        path, place = claim.shape.path, plan.resolver.resolve(claim)
        if claim.syntax is Syntax.LINK or not moves.affects(place.path):
            continue
        end_of_claim = claim.start + len(claim.shape.written)  # A claim may be more than its path, as `a.md:12` is.
        start = plan.source.text.find(path, claim.start, end_of_claim)
        if start >= 0:
            new = _relative(plan.workspace, moves.new_name(place.path), moves.new_name(place.base))
            yield Edit(start, start + len(path), new)


def decoded(written: str) -> str:
    """Return the text without its backslash escapes, HTML entities and percent escapes."""
    text = re.sub(_ESCAPED_MARK, r"\1", written)
    text = re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)
    return nfc(percent_decoded(text))


def _destinations(document: Markdown) -> Iterator[tuple[int, int]]:
    """Yield the range of each link's destination. The parser tells what is a link, but not where that part stands."""
    text = document.source.text
    body_start = document.front_matter[1] if document.front_matter else 0
    links = (span for block in document.blocks for span in block.spans if span.kind == "link")
    for link in links:
        if found := _INLINE_LINK.search(text, link.start, link.end):
            yield _destination_in(found)
    for found in _LINK_DEFINITION.finditer(text, body_start):
        is_ordinary_text = document.covers(found.end() - 1)  # A real definition belongs to no block.
        if not is_ordinary_text:
            yield _destination_in(found)
    for found in _HTML_LINK.finditer(text, body_start):
        if not document.code_around(found.start()):
            yield _destination_in(found)


def _destination_in(link: re.Match[str]) -> tuple[int, int]:
    """Return the range of whichever of the pattern's two groups has matched."""
    return link.span(1) if link[1] is not None else link.span(2)


def _redirected(workspace: Workspace, file: str, path: str, moves: ArchiveMoves) -> str | None:
    """Return what a link in the file must have in place of `path`; None if that is still right.

    If docs/a.md moves to docs/done/a.md, its link `b.md` becomes `../b.md`. The *base*, the folder from which the link
    counts, was docs and is now docs/done. The target, docs/b.md, stays where it is.
    """
    if _counts_from_the_root(workspace, file, path):
        base = new_base = ""
    else:
        base, new_base = posixpath.dirname(file), posixpath.dirname(moves.new_name(file))
    new_target = moves.new_name(joined(base, path.lstrip("/")))
    if joined(new_base, path.lstrip("/")) == new_target:
        return None
    return _with_the_ends_of(path, _relative(workspace, new_target, new_base))


def _counts_from_the_root(workspace: Workspace, file: str, path: str) -> bool:
    """Whether the link starts with a slash, or leads nowhere from its own file, as an agent's `src/a.py` often does."""
    if path.startswith(("./", "../")):
        return False
    return path.startswith("/") or not is_there(workspace, joined(posixpath.dirname(file), path))


def _with_the_ends_of(old: str, new: str) -> str:
    """Return the new path with the old one's `/` or `./` at the start, and its `/` at the end."""
    if old.startswith("/"):
        new = f"/{new}"
    elif old.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    if old.endswith("/"):
        new = f"{new}/"
    return new


def joined(folder: str, path: str) -> str:
    """Return the name that a relative path has from the folder."""
    return posixpath.normpath(posixpath.join(folder, path))


def is_there(workspace: Workspace, name: str) -> bool:
    return workspace.exists(name) or workspace.working_tree.holds(name)


def _relative(workspace: Workspace, name: str, folder: str) -> str:
    return os.path.relpath(workspace.path(name), workspace.path(folder)).replace(os.sep, "/")


def _spelled_like(written: str, path: str) -> str:
    """Return the path escaped for a link. Each part that the old link has too keeps its spelling."""
    spellings = {decoded(part): part for part in written.split("/")}
    return "/".join(spellings.get(part) or percent_encoded(part) for part in path.split("/"))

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

_TITLE = r"""(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|\([^()]*+\))"""
_INLINE = rf"\]\(\s*+(?:<([^<>\n]*+)>|((?:\\.|[^\s()\\]|\([^\s()]*+\))++))(?:\s++{_TITLE})?\s*+\)\Z"
_DEFINITION = r"(?m)^[ \t>]*+(?:[-*+] +)?\[(?!\^)[^\]\n]++\]:[ \t]*+\n?[ \t]*+(?:<([^<>\n]*+)>|(\S++))"
_ATTRIBUTE = r"""(?i)<(?:a|img|source|video)\s(?:[^<>]*?\s)?(?:href|src)=(?:"([^"\n]*+)"|'([^'\n]*+)')"""
_ELSEWHERE = r"[A-Za-z][A-Za-z0-9+-]*:|//"


class Moves(dict[str, str]):
    """The files and folders that move, each with its new name."""

    def new_name(self, name: str) -> str:
        moved = name
        while moved and moved not in self:
            moved = moved.rpartition("/")[0]
        return self[moved] + name[len(moved) :] if moved else name


def link_edits(workspace: Workspace, document: Markdown, moves: Moves) -> Iterator[Edit]:
    text = document.source.text
    for start, end in _destinations(document):
        written = re.split(r"(?<!&)#|\?", text[start:end], maxsplit=1)[0]
        if not written or re.match(_ELSEWHERE, written):
            continue
        if new := _redirected(workspace, document.source.name, _decoded(written), moves):
            yield Edit(start, start + len(written), _spelled_like(written, new))


def path_edits(plan: ProjectPlan, moves: Moves) -> Iterator[Edit]:
    """The gates hold an open plan to every path that it names, so these must follow too."""
    for claim in plan.claims:
        written, place = claim.shape.path, plan.resolver.resolve(claim)
        new = moves.new_name(place.path)
        start = plan.source.text.find(written, claim.start, claim.start + len(claim.shape.written))
        if new != place.path and claim.syntax is not Syntax.LINK and start >= 0:
            yield Edit(start, start + len(written), _relative(plan.workspace, new, moves.new_name(place.base)))


def _destinations(document: Markdown) -> Iterator[tuple[int, int]]:
    """The parser tells what is a link, but not where its destination stands."""
    text = document.source.text
    spans = (span for block in document.blocks for span in block.spans if span.kind == "link")
    body = document.front_matter[1] if document.front_matter else 0
    inline = (re.compile(_INLINE).search(text, span.start, span.end) for span in spans)
    defined = (each for each in re.compile(_DEFINITION).finditer(text, body) if not document.covers(each.end() - 1))
    in_html = (each for each in re.compile(_ATTRIBUTE).finditer(text, body) if not document.code_around(each.start()))
    for found in filter(None, (*inline, *defined, *in_html)):
        yield found.span(1 if found[1] is not None else 2)


def _decoded(written: str) -> str:
    unescaped = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), re.sub(r"\\([^\w\s]|_)", r"\1", written))
    return nfc(percent_decoded(unescaped))


def _redirected(workspace: Workspace, name: str, path: str, moves: Moves) -> str | None:
    """Return what the file `name` must write in place of `path`; None if that is still right."""
    folder, new_folder = posixpath.dirname(name), posixpath.dirname(moves.new_name(name))
    target = posixpath.normpath(posixpath.join(folder, path))
    if path.startswith("/") or not (path.startswith(("./", "../")) or _is_there(workspace, target)):
        # Agents often link from the root. Such a link, like a broken one, does not depend on its file's place.
        target = posixpath.normpath(path.lstrip("/"))
        new = moves.new_name(target)
        return None if new == target else "/" * path.startswith("/") + new + "/" * path.endswith("/")
    new = moves.new_name(target)
    if posixpath.normpath(posixpath.join(new_folder, path)) == new:
        return None
    relative = _relative(workspace, new, new_folder)
    return "./" * (path.startswith("./") and not relative.startswith("../")) + relative + "/" * path.endswith("/")


def _is_there(workspace: Workspace, name: str) -> bool:
    return workspace.exists(name) or workspace.working_tree.holds(name)


def _relative(workspace: Workspace, name: str, folder: str) -> str:
    return os.path.relpath(workspace.path(name), workspace.path(folder)).replace(os.sep, "/")


def _spelled_like(written: str, path: str) -> str:
    """Each part that the link already has keeps its escapes."""
    spellings = {_decoded(part): part for part in written.split("/")}
    return "/".join(spellings.get(part) or percent_encoded(part) for part in path.split("/"))

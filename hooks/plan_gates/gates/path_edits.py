"""Makes the edits that replace one path of a plan with another, in the style of each mention.

If `docs/a.md` becomes `docs/b.md`, the mention `./docs/a.md` becomes `./docs/b.md`. A link to `a.md`, in a plan that
lies in `docs/`, becomes a link to `b.md`.

A "claim" is one mention. `claim.shape.written` is its text, such as `./docs/a.md`, and `claim.shape.path` is that text
without any `./` or outer slashes. A claim's "place" tells how it was resolved, such as from which folder.
"""

import posixpath

from plan_gates.core.findings import Edit
from plan_gates.core.locations import percent_encoded
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Place


def edits_to(new_path: str, path: NamedPath) -> tuple[Edit, ...]:
    """Return the edits that turn the mentions of a path into the new path.

    There are none if two different paths of one sentence, row or command would then read the same.
    """
    edits = []
    for claim, place in zip(path.claims, path.places, strict=True):
        # A path that is broken over two lines cannot be replaced by one edit.
        is_in_one_piece = path.plan.source.text.startswith(claim.shape.written, claim.start)
        if is_in_one_piece and (edit := _edit_for(claim, place, new_path)):
            edits.append(edit)
    if _would_make_twins(edits, path):
        return ()
    return tuple(edits)


def _would_make_twins(edits: list[Edit], path: NamedPath) -> bool:
    """Whether an edited mention would read the same as another path near it, as in "Copy `b.py` to `b.py`"."""
    source = path.plan.source
    new_texts = {edit.start: edit.text for edit in edits}

    def text_after_editing(claim: PathClaim) -> str:
        return new_texts.get(claim.start, claim.shape.written).removeprefix("./")

    for claim in path.claims:
        if claim.start not in new_texts:
            continue
        # In code, "near" is on the same line. Elsewhere, the rest of the block counts too.
        line, _column = source.position(claim.start)
        start, end = source.line_span(line)
        if claim.block.kind != "code":
            start, end = min(start, claim.block.start), max(end, claim.block.end)
        for other in claims_between(path.plan.claims, start, end):
            if other.shape.path != claim.shape.path and text_after_editing(other) == text_after_editing(claim):
                return True
    return False


def _edit_for(claim: PathClaim, place: Place, new_path: str) -> Edit | None:
    """Return the edit that puts the new path in place of one mention, or None if no spelling is safe there."""
    written = claim.shape.written
    if _needs_quoting(new_path, claim.syntax):
        return None
    names_several_paths = "{" in written  # `src/{a,b}.py`
    if names_several_paths or _is_absolute(claim):
        return None
    text = _from_the_same_folder(claim, place, new_path)
    if text.startswith("../") and claim.is_drawn:
        return None  # A drawn tree cannot show a file outside its folder.

    if claim.syntax is Syntax.LINK and " " in text:
        text = percent_encoded(text)
    if written.startswith("./"):
        text = f"./{text}"
    elif written.startswith("/"):
        text = f"/{text}"
    if claim.shape.is_folder:
        text += "/"
    return Edit(claim.start, claim.start + len(written), text)


def _needs_quoting(path: str, syntax: Syntax) -> bool:
    """Whether the path, written as it is, could be read as something else, such as a flag or two words."""
    safe_marks = "._-/@+"
    if syntax in (Syntax.LINK, Syntax.CODE):
        safe_marks += " "
    return path.startswith("-") or not all(each.isalnum() or each in safe_marks for each in path)


def _is_absolute(claim: PathClaim) -> bool:
    """Whether the mention starts outside the repository, as `C:/shop/src/a.py` and `/srv/shop/src/a.py` do."""
    written = claim.shape.written
    has_a_drive = written[1:2] == ":"
    if has_a_drive:
        return True
    if not written.startswith("/"):
        return False
    # Both `/src/a.py` and `/srv/shop/src/a.py` have the path `src/a.py`. Only the first has nothing else before it.
    starts_at_the_repositorys_root = written.strip("/") == claim.shape.path
    return not starts_at_the_repositorys_root


def _from_the_same_folder(claim: PathClaim, place: Place, new_path: str) -> str:
    """Return the new path relative to the folder that the mention was resolved from.

    If that takes a `../` which a reader would not expect there, return the path from the root.
    """
    resolved_from = place.base
    relative = posixpath.relpath(f"/{new_path}", f"/{resolved_from}")
    if relative.startswith("../") and not _is_plainly_relative(claim):
        return new_path
    return relative


def _is_plainly_relative(claim: PathClaim) -> bool:
    """Whether a reader can see that the mention does not start from the repository's root."""
    is_under_a_cd_or_in_a_tree = bool(claim.base)
    return is_under_a_cd_or_in_a_tree or claim.syntax is Syntax.LINK or claim.shape.path.startswith("../")

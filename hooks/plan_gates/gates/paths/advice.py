"""Turns a suggested path into a next step, and into edits."""

import posixpath

from plan_gates.core.findings import Edit
from plan_gates.core.locations import percent_encoded
from plan_gates.facts.places import Place
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import Problem
from plan_gates.plan.claim import Claim, Origin


def advised(problem: Problem, path: CheckedPath, suggestion: Suggestion | None) -> Problem:
    if suggestion is None:
        return problem
    respelled = (
        _respelled(claim, place, suggestion.path) for claim, place in zip(path.claims, path.places, strict=True)
    )
    written = {claim.start: claim.shape.written for claim in path.claims}
    text = path.plan.source.text  # in which a path may be broken over two lines
    edits = tuple(edit for edit in respelled if edit and text.startswith(written[edit.start], edit.start))
    if suggestion.basis is Basis.LIKENESS:
        return problem._replace(fix=f"Did you mean `{suggestion.path}`? {problem.fix}", suggestion=edits)
    if suggestion.basis is Basis.RENAME:
        advice, promise = f"git records a rename to `{suggestion.path}`", "; --fix follows it"
    else:
        advice, promise = f"The letter case differs: write `{suggestion.path}`", "; --fix does that"
    return problem._replace(fix=f"{advice}{promise if edits else ''}.", edits=edits)


def _respelled(claim: Claim, place: Place, new_path: str) -> Edit | None:
    """The claim, from the same base. None where that could say something else."""
    shape = claim.shape
    plain = "._-/@+ " if claim.origin in (Origin.LINK, Origin.CODE) else "._-/@+"
    if not all(each.isalnum() or each in plain for each in new_path):
        return None  # the new name would need quoting
    is_absolute = shape.written[1:2] == ":" or (shape.written[0] == "/" and shape.written.strip("/") != shape.path)
    if "{" in shape.written or new_path.startswith("-") or is_absolute:
        return None
    relative = posixpath.relpath(f"/{new_path}", f"/{place.base}")
    if relative.startswith("../") and not (claim.origin is Origin.LINK or shape.path.startswith("../") or claim.base):
        relative = new_path
    if relative.startswith("../") and claim.is_drawn:
        return None
    lead = next((each for each in ("./", "/") if shape.written.startswith(each)), "")
    spelled = percent_encoded(relative) if claim.origin is Origin.LINK and " " in relative else relative
    return Edit(claim.start, claim.start + len(shape.written), lead + spelled + "/" * shape.is_folder)

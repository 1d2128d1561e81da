"""Words a problem with a path, and the path to write instead. The path gate and the moves gate share this."""

import posixpath

from plan_gates.core.findings import Alias, Edit
from plan_gates.core.locations import percent_encoded
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.contract import Problem, Rule
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Place

APP = {"src/app.py": "def main(): ...\n"}  # for the rules' examples
_MAX_ALIASES = 20


def path_problem(rule: Rule, path: NamedPath, claim: PathClaim, complaint: str, fix: str) -> Problem:
    """`complaint` is the rest of a sentence that starts with the path."""
    shape = claim.shape
    subject = f"`{shape.path if '{' in shape.written else shape.written}`" + (
        f" in {claim.base}/" if claim.base else ""
    )
    message = f"{subject} {complaint}."
    return Problem(rule, path.plan.source, claim.start, shape.written, message, fix, identity=_identity(claim))


def absence_problem(rule: Rule, path: NamedPath, claim: PathClaim, complaint: str, fix: str) -> Problem:
    """Which mention is reported, and how strongly, follows the wording. Comments and baselines must outlast that."""
    aliases = [
        Alias(kind, path.plan.source.position(each.start)[0], each.shape.written, _identity(each))
        for each in path.claims[:_MAX_ALIASES]
        for kind in dict.fromkeys((rule.kind, "path_missing"))
    ]
    return path_problem(rule, path, claim, complaint, fix)._replace(aliases=aliases)


def _identity(claim: PathClaim) -> str:
    """Users' baselines hash this, so its form is frozen."""
    return f"{claim.base or ''}/{claim.shape.path}"


def advised(problem: Problem, path: NamedPath, suggestion: Suggestion | None) -> Problem:
    """The problem, with the suggested path in its next step and in its edits."""
    if suggestion is None:
        return problem
    edits = edits_to(suggestion.path, path)
    if suggestion.basis in (Basis.NEAR_MISS, Basis.LIKENESS):
        others = edits_to(suggestion.other, path) if suggestion.other else ()
        return problem._replace(fix=f"{_guess(suggestion)} {problem.fix}", suggestion=edits, other_suggestion=others)
    if suggestion.basis is Basis.RENAME:
        advice, promise = f"git records a rename to `{suggestion.path}`", "; --fix follows it"
    else:
        advice, promise = f"The letter case differs: write `{suggestion.path}`", "; --fix does that"
    return problem._replace(fix=f"{advice}{promise if edits else ''}.", edits=edits)


def _guess(suggestion: Suggestion) -> str:
    names = [f"`{each}`" for each in (suggestion.path, suggestion.other) if each]
    if suggestion.basis is Basis.NEAR_MISS:
        return f"Did you mean {' or '.join(names)}?"
    return f"Similar file{'s' * (len(names) - 1)}: {', '.join(names)}."


def edits_to(new_path: str, path: NamedPath) -> tuple[Edit, ...]:
    respelled = (_respelled(claim, place, new_path) for claim, place in zip(path.claims, path.places, strict=True))
    written = {claim.start: claim.shape.written for claim in path.claims}
    text = path.plan.source.text  # in which a path may be broken over two lines
    return tuple(edit for edit in respelled if edit and text.startswith(written[edit.start], edit.start))


def _respelled(claim: PathClaim, place: Place, new_path: str) -> Edit | None:
    """The claim, from the same base. None where that could say something else."""
    shape = claim.shape
    plain = "._-/@+ " if claim.syntax in (Syntax.LINK, Syntax.CODE) else "._-/@+"
    if not all(each.isalnum() or each in plain for each in new_path):
        return None  # the new name would need quoting
    is_absolute = shape.written[1:2] == ":" or (shape.written[0] == "/" and shape.written.strip("/") != shape.path)
    if "{" in shape.written or new_path.startswith("-") or is_absolute:
        return None
    relative = posixpath.relpath(f"/{new_path}", f"/{place.base}")
    if relative.startswith("../") and not (claim.syntax is Syntax.LINK or shape.path.startswith("../") or claim.base):
        relative = new_path
    if relative.startswith("../") and claim.is_drawn:
        return None
    lead = next((each for each in ("./", "/") if shape.written.startswith(each)), "")
    spelled = percent_encoded(relative) if claim.syntax is Syntax.LINK and " " in relative else relative
    return Edit(claim.start, claim.start + len(shape.written), lead + spelled + "/" * shape.is_folder)

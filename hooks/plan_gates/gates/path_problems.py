"""Words a problem with a path, and the path to write instead. The path gate and the moves gate share this."""

import posixpath

from plan_gates.core.findings import Alias, Edit
from plan_gates.core.locations import percent_encoded
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.renames import came_after_the_plan, is_written, names_it_otherwise, uses_it_as_it_is
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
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
    if suggestion.basis in (Basis.NEAR_MISS, Basis.LIKENESS):
        edits, others = (edits_to(each, path) if each else () for each in (suggestion.path, suggestion.other))
        return problem._replace(fix=f"{_guess(suggestion)} {problem.fix}", suggestion=edits, other_suggestion=others)
    if suggestion.basis is Basis.RENAME:
        advice, promise = f"git records a rename to `{suggestion.path}`", "--fix follows it"
    else:
        advice, promise = f"The letter case differs: write `{suggestion.path}`", "--fix does that"
    edits = edits_to(suggestion.path, path)
    if names_it_otherwise(path, suggestion.path) or any(is_written(path.plan, each.text, path) for each in edits):
        return problem._replace(fix=f"{advice}. The plan has both names, so correct by hand what means the new one.")
    if suggestion.basis is Basis.RENAME:
        plain = {claim.start for claim in path.claims if uses_it_as_it_is(path.plan, claim)}
        if any(edit.start not in plain for edit in edits):
            # To rewrite only some mentions makes one file look like two, so that is for a person to accept.
            fix = f"{advice}. The plan may mean the old name, so correct by hand what means the new one."
            return problem._replace(fix=fix, suggestion=[edit for edit in edits if edit.start in plain])
        if edits and not came_after_the_plan(path):
            fix = f"{advice}, but the plan may be newer than that, and mean another file. {problem.fix}"
            return problem._replace(fix=fix, suggestion=edits)
    return problem._replace(fix=f"{advice}; {promise}." if edits else f"{advice}.", edits=edits)


def _guess(suggestion: Suggestion) -> str:
    names = [f"`{each}`" for each in (suggestion.path, suggestion.other) if each]
    if suggestion.basis is Basis.NEAR_MISS:
        return f"Did you mean {' or '.join(names)}?"
    return f"Similar file{'s' * (len(names) - 1)}: {', '.join(names)}."


def edits_to(new_path: str, path: NamedPath) -> tuple[Edit, ...]:
    """None, if two different paths of one sentence, row or command would then read the same."""
    respelled = (_respelled(claim, place, new_path) for claim, place in zip(path.claims, path.places, strict=True))
    written = {claim.start: claim.shape.written for claim in path.claims}
    text = path.plan.source.text  # in which a path may be broken over two lines
    edits = tuple(edit for edit in respelled if edit and text.startswith(written[edit.start], edit.start))
    return () if _make_twins(edits, path) else edits


def _make_twins(edits: tuple[Edit, ...], path: NamedPath) -> bool:
    source, new = path.plan.source, {edit.start: edit.text for edit in edits}
    for claim in (claim for claim in path.claims if claim.start in new):
        start, end = source.line_span(source.position(claim.start)[0])
        if claim.block.kind != "code":
            start, end = min(start, claim.block.start), max(end, claim.block.end)
        for other in claims_between(path.plan.claims, start, end):
            is_the_same = new.get(other.start, other.shape.written).removeprefix("./") == new[claim.start].removeprefix(
                "./"
            )
            if is_the_same and other.shape.path != claim.shape.path:
                return True
    return False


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

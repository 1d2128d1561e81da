"""Words a problem with a path, and the path to write instead. The path gate and the moves gate share this."""

import posixpath

from plan_gates.core.findings import Alias, Edit
from plan_gates.core.locations import percent_encoded
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.renames import also_names_the_new_path, came_after_the_plan, is_written, means_todays_file
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Place

APP = {"src/app.py": "def main(): ...\n"}  # for the rules' examples
_MAX_ALIASES = 20  # how many mentions of one path get an alias


def path_problem(rule: Rule, path: NamedPath, claim: PathClaim, complaint: str, fix: str) -> Problem:
    """Return a problem at one mention of a path. `complaint` is the rest of a sentence that starts with the path."""
    shape = claim.shape
    # Of `src/{a,b}.py`, the message names only the path that is meant.
    subject = f"`{shape.path}`" if "{" in shape.written else f"`{shape.written}`"
    if claim.base:
        subject += f" in {claim.base}/"
    message = f"{subject} {complaint}."
    return Problem(rule, path.plan.source, claim.start, shape.written, message, fix, identity=_identity(claim))


def absence_problem(rule: Rule, path: NamedPath, claim: PathClaim, complaint: str, fix: str) -> Problem:
    """Return a problem with an absent path, with an alias for each mention, under this rule and `path_missing`.

    Rewording a plan can change which mention is reported, and by which rule. An ignore comment or a baseline entry
    that matches an alias still silences the finding.
    """
    kinds = dict.fromkeys((rule.kind, "path_missing"))
    aliases: list[Alias] = []
    for mention in path.claims[:_MAX_ALIASES]:
        line, _column = path.plan.source.position(mention.start)
        aliases += [Alias(kind, line, mention.shape.written, _identity(mention)) for kind in kinds]
    return path_problem(rule, path, claim, complaint, fix)._replace(aliases=aliases)


def _identity(claim: PathClaim) -> str:
    """Return what a baseline knows the claim by. Users' baselines hash this, so its form must not change."""
    return f"{claim.base or ''}/{claim.shape.path}"


def advised(problem: Problem, path: NamedPath, suggestion: Suggestion | None) -> Problem:
    """Return the problem with the suggested path added to its next step.

    A sure correction goes into `edits`, which --fix applies. A doubtful one goes into `suggestion`, for a person.
    """
    if suggestion is None:
        return problem
    if suggestion.basis in (Basis.NEAR_MISS, Basis.LIKENESS):
        return _with_a_guess(problem, path, suggestion)

    is_a_rename = suggestion.basis is Basis.RENAME
    if is_a_rename:
        advice, promise = f"git records a rename to `{suggestion.path}`", "--fix follows it"
    else:  # Basis.LETTER_CASE
        advice, promise = f"The letter case differs: write `{suggestion.path}`", "--fix does that"
    edits = edits_to(suggestion.path, path)
    if _has_both_names(path, suggestion.path, edits):
        return problem._replace(fix=f"{advice}. The plan has both names, so correct by hand what means the new one.")
    if not edits:
        return problem._replace(fix=f"{advice}.", edits=edits)
    if is_a_rename:
        sure_offsets = {claim.start for claim in path.claims if means_todays_file(path.plan, claim)}
        sure_edits = [edit for edit in edits if edit.start in sure_offsets]
        if len(sure_edits) < len(edits):
            # To rewrite only some mentions makes one file look like two, so that is for a person to accept.
            fix = f"{advice}. The plan may mean the old name, so correct by hand what means the new one."
            return problem._replace(fix=fix, suggestion=sure_edits)
        if not came_after_the_plan(path):
            fix = f"{advice}, but the plan may be newer than that, and mean another file. {problem.fix}"
            return problem._replace(fix=fix, suggestion=edits)
    return problem._replace(fix=f"{advice}; {promise}.", edits=edits)


def _has_both_names(path: NamedPath, new_path: str, edits: tuple[Edit, ...]) -> bool:
    """Whether the plan has the new path already, in full or as one of the edits would spell it."""
    return also_names_the_new_path(path, new_path) or any(is_written(path.plan, edit.text, path) for edit in edits)


def _with_a_guess(problem: Problem, path: NamedPath, guess: Suggestion) -> Problem:
    """Return the problem with the one or two files that the plan may mean."""
    names = [f"`{each}`" for each in (guess.path, guess.other) if each]
    if guess.basis is Basis.NEAR_MISS:
        hint = f"Did you mean {' or '.join(names)}?"
    elif len(names) > 1:
        hint = f"Similar files: {', '.join(names)}."
    else:
        hint = f"Similar file: {names[0]}."
    problem = problem._replace(fix=f"{hint} {problem.fix}", suggestion=edits_to(guess.path, path))
    return problem._replace(other_suggestion=edits_to(guess.other, path) if guess.other else ())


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
    if "{" in written or _is_absolute(claim):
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
    if written[1:2] == ":":
        return True
    # In `/src/a.py`, the slash only stands for the repository's root.
    return written.startswith("/") and written.strip("/") != claim.shape.path


def _from_the_same_folder(claim: PathClaim, place: Place, new_path: str) -> str:
    """Return the new path relative to the folder that the mention starts from.

    If that takes a `../` which a reader would not expect there, return the path from the root.
    """
    relative = posixpath.relpath(f"/{new_path}", f"/{place.base}")
    is_plainly_relative = claim.syntax is Syntax.LINK or claim.shape.path.startswith("../") or claim.base
    if relative.startswith("../") and not is_plainly_relative:
        return new_path
    return relative

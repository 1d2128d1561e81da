"""Words a problem with a path, and the path to write instead. The path gate and the moves gate share this.

A `NamedPath` is one path of a plan, with its "claims", which are the places where the plan mentions it.
A problem has a message, and a next step (`fix`) that `advised` may improve:

    message     `src/a.py` is renamed by this commit, but the plan still relies on it.
    next step   git records a rename to `src/b.py`; --fix follows it.

A sure correction goes into the problem's `edits`, which --fix applies. A doubtful one goes into its `suggestion`,
which only a person can accept.
"""

from plan_gates.core.findings import Alias, Edit
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.path_edits import edits_to
from plan_gates.gates.renames import also_names_the_new_path, is_written, was_renamed_after_being_named
from plan_gates.gates.todays_file import means_todays_file
from plan_gates.plan.claim import PathClaim
from plan_gates.project.paths import NamedPath

APP = {"src/app.py": "def main(): ...\n"}  # for the rules' examples
_MAX_ALIASES = 20  # how many mentions of one path get an alias


def path_problem(rule: Rule, path: NamedPath, claim: PathClaim, complaint: str, fix: str) -> Problem:
    """Return a problem at one mention of a path. `complaint` is the rest of a sentence that starts with the path."""
    shape = claim.shape
    # Of `src/{a,b}.py`, the message names only the path that is meant.
    subject = f"`{shape.path}`" if "{" in shape.written else f"`{shape.written}`"
    if claim.base:  # the folder that a `cd`, or a drawn tree, puts the path in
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
    """Return the problem with the suggested path added to its next step."""
    if suggestion is None:
        return problem
    if suggestion.basis in (Basis.RENAME, Basis.LETTER_CASE):
        return _with_a_known_path(problem, path, suggestion)
    return _with_a_guess(problem, path, suggestion)


def _with_a_known_path(problem: Problem, path: NamedPath, known: Suggestion) -> Problem:
    """Advise the file's new name, or its name in the right letter case. Add edits only where they are safe."""
    advice = _advice_for(known)
    edits = edits_to(known.path, path)
    if _has_both_names(path, known.path, edits):
        return problem._replace(fix=f"{advice}. The plan has both names, so correct by hand what means the new one.")
    if not edits:  # No mention can be rewritten safely.
        return problem._replace(fix=f"{advice}.", edits=())
    if known.basis is Basis.RENAME:
        return _with_edits_for_a_rename(problem, path, advice, edits)
    return problem._replace(fix=f"{advice}; --fix does that.", edits=edits)


def _advice_for(known: Suggestion) -> str:
    if known.basis is Basis.RENAME:
        return f"git records a rename to `{known.path}`"
    return f"The letter case differs: write `{known.path}`"


def _with_edits_for_a_rename(problem: Problem, path: NamedPath, advice: str, edits: tuple[Edit, ...]) -> Problem:
    """Give the edits to --fix if every mention surely means the renamed file. Otherwise only suggest them."""
    # "Modify `a.py`" means the file, whatever it is called today. "Check that `a.py` is gone" means the old name.
    sure_offsets = {claim.start for claim in path.claims if means_todays_file(path.plan, claim)}
    sure_edits = [edit for edit in edits if edit.start in sure_offsets]
    if len(sure_edits) < len(edits):
        # To rewrite only some mentions makes one file look like two, so that is for a person to accept.
        fix = f"{advice}. The plan may mean the old name, so correct by hand what means the new one."
        return problem._replace(fix=fix, suggestion=sure_edits)
    if not was_renamed_after_being_named(path):
        fix = f"{advice}, but the plan may be newer than that, and mean another file. {problem.fix}"
        return problem._replace(fix=fix, suggestion=edits)
    return problem._replace(fix=f"{advice}; --fix follows it.", edits=edits)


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

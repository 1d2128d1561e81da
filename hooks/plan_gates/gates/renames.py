"""Finds the reasons why --fix must not make a plan follow a rename, such as that of `src/a.py` to `src/b.py`.

- The plan was written after the rename. Its `src/a.py` may then be another file, which is yet to be made.
- The plan names `src/b.py` too. "Copy `src/a.py` to `src/b.py`" would become nonsense.

A `NamedPath` is one path of a plan, with its "claims", which are the places where the plan mentions it.
`path.place.path` is that path from the repository's root.
"""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache

from plan_gates.facts.presence import Presence
from plan_gates.facts.suggestions import Basis
from plan_gates.gates.todays_file import means_todays_file
from plan_gates.project.paths import NamedPath, paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.repo.git_program import GitFailed, GitProgram


def was_renamed_after_being_named(path: NamedPath) -> bool:
    """Whether the path was renamed after the plan first named it. Only then does the plan surely mean that file."""
    plan, old_path = path.plan, path.place.path
    workspace = plan.workspace
    judges_uncommitted_work = workspace.view.to_ref is None  # `to_ref` is the commit that a push or CI run judges.
    if judges_uncommitted_work and plan.facts.change.removes(old_path):
        return True  # The rename is not even committed yet.
    if workspace.repository is None:
        return False
    was_named_in_a_commit = bool(plan.versions_naming(path.claims))
    if not was_named_in_a_commit:
        return False
    git = workspace.repository.git
    try:
        commit = _commit_of_first_mention(git, path)
        return commit is not None and _commit_has(git, commit, old_path)
    except GitFailed:  # A partial clone lacks the plan's old versions.
        return False


def _commit_of_first_mention(git: GitProgram, path: NamedPath) -> str | None:
    """Return the commit that first wrote the path into the plan, or None if the history has none."""
    plan = path.plan
    plan_name = plan.facts.change.former_path(plan.name) or plan.name
    tip = git.commit_id(plan.workspace.view.to_ref or "HEAD")
    # `git log -S TEXT` lists the commits that add or remove the text, newest first.
    search = ("log", "--format=%H", "--no-show-signature", "--no-textconv", f"-S{path.claims[0].shape.written}")
    commits = git.run(*search, tip, "--", f":(literal){plan_name}").decode().split()
    return commits[-1] if commits else None


def _commit_has(git: GitProgram, commit: str, path: str) -> bool:
    listing = git.run("ls-tree", commit, "--", f":(literal){path}")
    return bool(listing)


def also_names_the_new_path(path: NamedPath, new_path: str) -> bool:
    """Whether following the rename would leave the plan with two mentions that could no longer be told apart.

    With `src/a.py` renamed to `src/b.py`, the other mention may be any of the three below.
    """
    plan = path.plan
    # "Copy `src/a.py` to `src/b.py`"
    if is_written(plan, new_path, beside=path):
        return True
    # "Copy `src/a.py` to `b.py`". A file name that the rename keeps would only be a short form of the old path.
    old_name, new_name = posixpath.basename(path.place.path), posixpath.basename(new_path)
    if new_name != old_name and is_written(plan, new_name, beside=path):
        return True
    # "Copy `src/a.py` to `src/c.py`", where `src/c.py` has become `src/b.py` as well
    own_offsets = {claim.start for claim in path.claims}
    return any(offset not in own_offsets for offset in _mentions_after_fixing(plan)[new_path])


def is_written(plan: ProjectPlan, spelling: str, beside: NamedPath) -> bool:
    """Whether the plan has this spelling as a word of its own, anywhere but at the mentions of `beside`."""
    text = plan.source.text
    if spelling not in text:
        return False
    own_offsets = {claim.start for claim in beside.claims}
    # For `a.py`, this matches `a.py` and `./a.py`, but not `src/a.py` or `a.py.bak`.
    word = rf"(?<![\w./-])(?:\./)?{re.escape(spelling)}(?![\w-]|[./]\w)"
    return any(each.start() not in own_offsets for each in re.finditer(word, text))


@lru_cache(maxsize=1)
def _mentions_after_fixing(plan: ProjectPlan) -> defaultdict[str, set[int]]:
    """Return the offsets at which each path would be mentioned, if every rename were followed."""
    mentions: defaultdict[str, set[int]] = defaultdict(set)
    for path in paths_of(plan):
        mentions[_after_fixing(path)].update(claim.start for claim in path.claims)
    return mentions


def _after_fixing(path: NamedPath) -> str:
    """Return what the path would be called, with its rename followed or its letter case corrected."""
    if path.place.presence is Presence.TRACKED:
        return path.place.path
    # A short `a.py` may stand for a `src/a.py` that this commit moves.
    absent = path.as_removed() or path
    return _renamed_by_this_commit(absent) or _known_correction(absent) or absent.place.path


def _renamed_by_this_commit(path: NamedPath) -> str | None:
    """Return the new path of a file or folder that the commit being judged renames."""
    return path.plan.facts.change.moves_with_folders.get(path.place.path)


def _known_correction(path: NamedPath) -> str | None:
    """Return the path after an earlier commit's rename, or in its right letter case. A mere guess gives None."""
    suggestions = path.plan.facts.suggestions
    would_follow_a_rename = any(means_todays_file(path.plan, claim) for claim in path.claims)
    if would_follow_a_rename:
        # This reads git's history. `may_search=False` skips the costly search for similar files.
        suggestion = suggestions.for_absent(path.place.path, may_search=False)
    else:
        # This only compares spellings, which is enough to find the letter case.
        suggestion = suggestions.without_history(path.place.path)
    if suggestion and suggestion.basis in (Basis.RENAME, Basis.LETTER_CASE):
        return suggestion.path
    return None

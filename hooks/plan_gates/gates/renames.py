"""Tells whether --fix may make a plan follow a file's rename.

Say that `src/a.py` has become `src/b.py`. "Modify `src/a.py`" means the file, whatever it is called, and may be
rewritten. "Check that `src/a.py` is gone" means the old name, and may not.

A "claim" is one mention of a path. A "cue" is a sign of what the plan does with the path, such as the verb "Modify".
`cues_of` gives all the cues of a claim, and `cue_of` the strongest. A cue `is_own` if it is in the path's own sentence.
"""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache

from plan_gates.documents.shell import commands_in
from plan_gates.facts.presence import Presence
from plan_gates.facts.suggestions import Basis
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import NO_CUE, Action, Cue, Kind, Relation, Verb
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.instructions import is_an_edit
from plan_gates.plan.wording import VERBS, WORDS
from plan_gates.project.paths import NamedPath, paths_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.repo.git_program import GitFailed

# Matches `cat ` and `git add `, at the start of a command.
# These programs want the file as it is today. `ls`, `test` and most of git may ask after a name, or an old version.
_WORKS_ON_THE_FILE = (
    r"(?:git add|cat|head|tail|wc|sed|awk|grep|rg|diff|(?:ba)?sh|source|python3?|node|pytest|ruff|mypy|eslint|prettier"
    r"|jest|vitest|tsc|tsx|go|cargo|npx|npm|pnpm|yarn|bun|uv|poetry) "
)
# A path that is to be removed, may be absent, or is only an example.
_NEEDS_NO_FILE = (Action.REMOVE, Action.ALLOW_ABSENCE, Action.ILLUSTRATE)
# The ways in which a sentence draws on a file's content: its kind of verb, and how the path relates to the verb.
_DRAWS_ON_THE_FILE = (
    (Verb.USES, Relation.OBJECT),  # Read x
    (Verb.ADDS, Relation.PLACE),  # Add a test to x
    (Verb.ADDS, Relation.PART),  # Add a method of x
    (None, Relation.PART),  # the totals of x
)
# Matches a word about a file's presence or its past, a version such as `v1.2`, or a commit's id.
_OF_ANOTHER_TIME = (
    r"\b(?:gone|absent|exists?|deleted|removed|longer|restor\w+|revert\w*|recover\w*|histor\w+|original\w*|previous"
    r"|earlier|as of|revision|commit|tag|branch|release|v\d[\d.]*|[\da-f]{7,40})\b"
)
# Matches " to `src/b.py`", after a path.
_BECOMES_ANOTHER = rf" ?(?:to|into|with|for|→|->|=>) (?:\w+ )?{THING}"
# Matches the end of the text, or the mark before a remark, as in "`src/a.py`: the totals".
_ENDS_AN_ITEM = r"\s*(?:$|[-—–:,.(#\]])"
# The last word of a label that a list of files follows, as in "Key files:".
_LABELS_OF_FILES = ("file", "files", "code")


def came_after_the_plan(path: NamedPath) -> bool:
    """Whether the path was renamed after the plan first named it. Only then does the plan surely mean that file."""
    plan, old = path.plan, path.place.path
    workspace = plan.workspace
    if workspace.view.to_ref is None and plan.facts.change.removes(old):
        return True  # The rename is only staged.
    if workspace.repository is None or not plan.versions_naming(path.claims):
        return False
    git = workspace.repository.git
    plan_name = plan.facts.change.former_path(plan.name) or plan.name
    try:
        tip = git.commit_id(workspace.view.to_ref or "HEAD")
        # These commits change how often the plan names the path. The oldest comes last.
        search = ("log", "--format=%H", "--no-show-signature", "--no-textconv", f"-S{path.claims[0].shape.written}")
        commits = git.run(*search, tip, "--", f":(literal){plan_name}").decode().split()
        if not commits:
            return False
        old_file_at_first_mention = git.run("ls-tree", commits[-1], "--", f":(literal){old}")
        return bool(old_file_at_first_mention)
    except GitFailed:  # A partial clone lacks the plan's old versions.
        return False


def also_names_the_new_path(path: NamedPath, new_path: str) -> bool:
    """Whether the plan has the new path too, or another path that a fix would turn into the new one."""
    plan = path.plan
    if is_written(plan, new_path, beside=path):
        return True
    new_name = posixpath.basename(new_path)
    if new_name != posixpath.basename(path.place.path) and is_written(plan, new_name, beside=path):
        return True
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
    path = path.as_removed() or path  # `a.py` may stand for a `src/a.py` that this commit moves
    facts, old = path.plan.facts, path.place.path
    staged_rename = facts.change.moves_with_folders.get(old)
    if staged_rename:
        return staged_rename
    if any(means_todays_file(path.plan, claim) for claim in path.claims):
        suggestion = facts.suggestions.for_absent(old, may_search=False)
    else:
        # No fix would follow an earlier rename here, so the history need not be read. `near_miss` finds letter case.
        suggestion = facts.suggestions.near_miss(old)
    if suggestion and suggestion.basis in (Basis.RENAME, Basis.LETTER_CASE):
        return suggestion.path
    return old


def means_todays_file(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the mention plainly edits, reads, runs or lists today's file, whatever that is called."""
    cue = plan.cue_of(claim)
    if _may_mean_the_old_name(plan, claim):
        return False
    if claim.syntax is Syntax.COMMAND:
        return cue.action is not Action.CREATE and _is_worked_on(plan, claim, cue)
    if claim.syntax is Syntax.LINK:
        return True
    return _text_means_the_file(plan, claim, cue)


def _may_mean_the_old_name(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether anything around the mention, even a weak cue, hints that the name matters and not the file."""
    if any(cue.action in _NEEDS_NO_FILE for cue in plan.cues_of(claim)):
        return True
    before, after = plan.sentences.around(claim)
    return _speaks_of_a_change(f"{before} {after}") or bool(re.match(_BECOMES_ANOTHER, after))


def _text_means_the_file(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether a mention in a sentence or a list, as opposed to a command or a link, is about the file's content."""
    if cue.action is Action.CREATE:
        return plan.is_done(claim.block)  # Only a step that is done has made the file that was renamed.
    if _is_the_place_of_an_edit(cue):
        # "Update the totals in x" is about the file, but "Update the references to x" is about its name.
        return cue.words.endswith((" in", " inside", " within"))
    if is_an_edit(cue) or _draws_on_the_file(cue):
        return True
    return _is_a_bare_item(plan, claim, cue) and not _is_listed_as_past(plan, claim)


def _is_the_place_of_an_edit(cue: Cue) -> bool:
    """Whether the path's sentence edits something else, and the path follows a preposition: "Update y in x"."""
    return cue.is_own(Kind.VERB) and cue.group == Verb.EDITS and cue.relation == Relation.PLACE


def _draws_on_the_file(cue: Cue) -> bool:
    """Whether the path's sentence links to the file, cites it, reads it or adds to it."""
    if cue.is_own(Kind.LINK, Kind.CITATION):
        return True
    return cue.is_own(Kind.VERB, Kind.REMARK) and (cue.group, cue.relation) in _DRAWS_ON_THE_FILE


def _speaks_of_a_change(sentence: str) -> bool:
    """Whether the sentence tells of a move, a split, something that is gone, or another time."""
    words = words_of(sentence)
    if any(VERBS.get(word) in (Verb.MOVES, Verb.SPLITS) for word in words):
        return True
    if any(word in WORDS["gone"] for word in words):
        return True
    return bool(re.search(_OF_ANOTHER_TIME, sentence))


def _is_worked_on(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether the command that holds the path runs the file, or works on its content."""
    if claim.block.kind == "code":
        start, end = claim.block.start, claim.block.end
    else:
        start, end = claim.outer
    script = plan.source.text[start:end].replace("`", " ")
    offset = claim.start - start
    for command in commands_in(script, 0, len(script)):
        if any(word.start <= offset < word.start + len(word.text) for word in command.run):
            line = " ".join(word.text for word in command.run)
            return cue.kind is Kind.RUNS or bool(re.match(_WORKS_ON_THE_FILE, line))
    return False


def _is_a_bare_item(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether the path is an item of a list, and in no sentence. A label such as "Files:" may stand before it."""
    is_in_an_unknown_table = claim.block.row and cue is NO_CUE
    if is_in_an_unknown_table:
        return False
    before, after = plan.sentences.around(claim)
    if not re.match(_ENDS_AN_ITEM, after):
        return False
    words_before = [word for word in words_of(before) if word.isalpha() and word != "and"]
    if not words_before:
        return True
    return ":" in before and (cue.action is Action.LIST or words_before[-1] in _LABELS_OF_FILES)


def _is_listed_as_past(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the item's row, or the words that lead up to its list, tell of a removal or of how things were."""
    block = claim.block
    around = [block, *(block.row or ()), block.column, block.parent, block.lead, block.heading]
    text = " ".join(plan.sentences.start_of(each) for each in around if each)
    if any(word == "before" or VERBS.get(word) is Verb.REMOVES for word in words_of(text)):
        return True
    return _speaks_of_a_change(text)

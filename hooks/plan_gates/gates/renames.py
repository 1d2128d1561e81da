"""Where a plan may be made to follow a rename. Anywhere else, it may mean the old name."""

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

# These want the file's content as it is today. `ls`, `test` and most of git may ask after a name, or an old version.
_WORKS_ON_THE_FILE = (
    r"(?:git add|cat|head|tail|wc|sed|awk|grep|rg|diff|(?:ba)?sh|source|python3?|node|pytest|ruff|mypy|eslint|prettier"
    r"|jest|vitest|tsc|tsx|go|cargo|npx|npm|pnpm|yarn|bun|uv|poetry) "
)
# The ways in which a sentence draws on a file: "Read x", "Add a test to x", "Add a method of x", "the totals of x".
_DRAWS_ON_THE_FILE = (
    (Verb.USES, Relation.OBJECT),
    (Verb.ADDS, Relation.PLACE),
    (Verb.ADDS, Relation.PART),
    (None, Relation.PART),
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


def came_after_the_plan(path: NamedPath) -> bool:
    """Whether the path was renamed after the plan first named it. Only then does the plan surely mean that file."""
    plan, old = path.plan, path.place.path
    workspace = plan.workspace
    if workspace.view.to_ref is None and plan.facts.change.removes(old):
        return True  # The rename is only staged.
    if workspace.repository is None or not plan.versions_naming(path.claims):
        return False
    git, tip = workspace.repository.git, workspace.view.to_ref or "HEAD"
    name = plan.facts.change.former_path(plan.name) or plan.name
    try:
        # These commits change how often the plan names the path. The oldest comes last.
        search = ("log", "--format=%H", "--no-show-signature", "--no-textconv", f"-S{path.claims[0].shape.written}")
        commits = git.run(*search, git.commit_id(tip), "--", f":(literal){name}").decode().split()
        return bool(commits and git.run("ls-tree", commits[-1], "--", f":(literal){old}"))
    except GitFailed:  # A partial clone lacks the plan's old versions.
        return False


def names_it_otherwise(path: NamedPath, new_path: str) -> bool:
    """Whether the plan has the new path too, or another path that a fix would turn into it."""
    plan, name = path.plan, posixpath.basename(new_path)
    spellings = {new_path, name} if name != posixpath.basename(path.place.path) else {new_path}
    if any(is_written(plan, each, beside=path) for each in spellings):
        return True
    return not _mentions_after_fixing(plan)[new_path] <= {claim.start for claim in path.claims}


def is_written(plan: ProjectPlan, spelling: str, beside: NamedPath) -> bool:
    """Whether the text has this path as a word of its own, other than as a mention of the named one."""
    own = {claim.start for claim in beside.claims}
    word = rf"(?<![\w./-])(?:\./)?{re.escape(spelling)}(?![\w-]|[./]\w)"
    return spelling in plan.source.text and any(each.start() not in own for each in re.finditer(word, plan.source.text))


@lru_cache(maxsize=1)
def _mentions_after_fixing(plan: ProjectPlan) -> defaultdict[str, set[int]]:
    """Return where each path would be mentioned, if every rename were followed."""
    mentions: defaultdict[str, set[int]] = defaultdict(set)
    for path in paths_of(plan):
        mentions[_after_fixing(path)].update(claim.start for claim in path.claims)
    return mentions


def _after_fixing(path: NamedPath) -> str:
    """Return what the path would be called, with its rename followed or its letter case corrected."""
    if path.place.presence is Presence.TRACKED:
        return path.place.path
    path = path.as_removed() or path
    facts, old = path.plan.facts, path.place.path
    if any(uses_it_as_it_is(path.plan, claim) for claim in path.claims):
        meant = facts.suggestions.for_absent(old, may_search=False)
    else:  # No fix would follow a rename here, so the history need not be read.
        meant = facts.suggestions.near_miss(old)
    if staged := facts.change.moves_with_folders.get(old):
        return staged
    return meant.path if meant and meant.basis in (Basis.RENAME, Basis.LETTER_CASE) else old


def uses_it_as_it_is(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the mention plainly edits, reads, runs or lists today's file, whatever that is called."""
    cue = plan.cue_of(claim)
    if any(each.action in (Action.REMOVE, Action.ALLOW_ABSENCE, Action.ILLUSTRATE) for each in plan.cues_of(claim)):
        return False
    before, after = plan.sentences.around(claim)
    if _speaks_of_a_change(f"{before} {after}") or re.match(_BECOMES_ANOTHER, after):
        return False
    if claim.syntax is Syntax.COMMAND:
        return cue.action is not Action.CREATE and _is_worked_on(plan, claim, cue)
    if claim.syntax is Syntax.LINK:
        return True
    if cue.action is Action.CREATE:
        return plan.is_done(claim.block)
    if cue.is_own(Kind.VERB) and (cue.group, cue.relation) == (Verb.EDITS, Relation.PLACE):
        # "Update the references to x" is about the name.
        return cue.words.endswith((" in", " inside", " within"))
    is_read = cue.is_own(Kind.VERB, Kind.REMARK) and (cue.group, cue.relation) in _DRAWS_ON_THE_FILE
    return is_an_edit(cue) or is_read or cue.is_own(Kind.LINK, Kind.CITATION) or _is_only_listed(plan, claim, cue)


def _speaks_of_a_change(sentence: str) -> bool:
    words = words_of(sentence)
    is_moved = any(VERBS.get(word) in (Verb.MOVES, Verb.SPLITS) for word in words)
    return is_moved or not WORDS["gone"].isdisjoint(words) or bool(re.search(_OF_ANOTHER_TIME, sentence))


def _is_worked_on(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    text, is_a_block = plan.source.text, claim.block.kind == "code"
    start, end = (claim.block.start, claim.block.end) if is_a_block else claim.outer
    script = text[start:end].replace("`", " ")
    for command in commands_in(script, 0, len(script)):
        if any(word.start <= claim.start - start < word.start + len(word.text) for word in command.run):
            line = " ".join(word.text for word in command.run)
            return cue.kind is Kind.RUNS or bool(re.match(_WORKS_ON_THE_FILE, line))
    return False


def _is_only_listed(plan: ProjectPlan, claim: PathClaim, cue: Cue) -> bool:
    """Whether the path is a bare item in a list of today's files, by its row and the words that lead up to the list."""
    block, (before, after) = claim.block, plan.sentences.around(claim)
    label = [word for word in words_of(before) if word.isalpha() and word != "and"]
    is_labelled = ":" in before and (cue.action is Action.LIST or label[-1:] in (["file"], ["files"], ["code"]))
    is_in_a_sentence = (label and not is_labelled) or not re.match(_ENDS_AN_ITEM, after)
    is_in_an_unknown_table = block.row and cue is NO_CUE
    if is_in_a_sentence or is_in_an_unknown_table:
        return False
    around = [block, *(block.row or ()), block.column, block.parent, block.lead, block.heading]
    text = " ".join(plan.sentences.start_of(each) for each in around if each)
    is_ended = any(word == "before" or VERBS.get(word) is Verb.REMOVES for word in words_of(text))
    return not is_ended and not _speaks_of_a_change(text)

"""The signs by which a doubtful path is scored. The score only chooses between a warning and silence."""

import posixpath
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from plan_gates.data import data_text
from plan_gates.plan.claim import Syntax
from plan_gates.plan.conventions.names import is_feature_file
from plan_gates.plan.cue import NEW, Action, Cue, Kind
from plan_gates.plan.intent.instructions import is_an_edit
from plan_gates.project.verdict.absence import AbsentPath

_MAX_READ = 5  # claims of one path
_INDEFINITE_ARTICLE = r"\b(?:an?|one) (?:[a-z-]+ ){0,3}\(?$"  # matches the end of "add a thin ", just before a path
_LONG_WORD = r"[A-Z]?[a-z]{4,}"  # matches "order" and "Cache" in "orderCache"


def _is_first_written(path: AbsentPath) -> bool:
    """Whether the first step that does anything with the file creates it, or may do so."""
    steps = (
        each.cue.action
        for each in path.exact_declarations
        if each.cue.action not in (Action.MENTION, Action.ILLUSTRATE)
    )
    return next(steps, None) in NEW


def _worded_cues(path: AbsentPath) -> list[Cue]:
    """Return the path's cues, less those of commands, which only repeat a name that the prose has given."""
    return [each.cue for each in path.exact_declarations if each.claim.syntax is not Syntax.COMMAND]


def _is_listed(path: AbsentPath) -> bool:
    return any(cue.action is Action.LIST or cue.kind is Kind.FILE_LIST for cue in _worded_cues(path))


def _is_used_outright(path: AbsentPath) -> bool:
    return any(cue.action is Action.USE and cue.is_direct for cue in _worded_cues(path))


def _is_used_by_its_bare_name(path: AbsentPath) -> bool:
    return any(each.cue.action is Action.USE for each in path.declarations if path.is_vague(each))


def _is_introduced(path: AbsentPath) -> bool:
    """Whether an indefinite article presents the file as new to the reader, as in "a thin `x` wrapper"."""
    openings = (path.plan.sentences.around(claim)[0] for claim in path.sure_claims[:_MAX_READ])
    return any(re.search(_INDEFINITE_ARTICLE, each) for each in openings)


def _is_named_like_the_plan(path: AbsentPath) -> bool:
    """Whether the file's name shares a word with the plan's, as cache.py does with order-cache.md."""
    folder, title = posixpath.split(path.plan.name)
    if is_feature_file(title):  # A name such as tasks.md tells nothing, but its folder's does.
        title = posixpath.basename(folder)
    topic = _words(title) - {"design", "tests"}  # These words tell the kind of work, and not its topic.
    stem = posixpath.basename(path.place.path).partition(".")[0]
    return any(word in topic for word in _words(stem))


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(_LONG_WORD, name)}


# A sign stays only while it helps in repositories that its weight was not fitted to. tests/weights/fit.py tells that.
SIGNS: dict[str, Callable[[AbsentPath], object]] = {
    "a sibling edits it": lambda path: any(is_an_edit(each.cue) for each in path.sibling_declarations),
    "a step uses it outright": _is_used_outright,
    "a step uses its bare name": _is_used_by_its_bare_name,
    "a step creates it": lambda path: any(each.cue.action is Action.CREATE for each in path.exact_declarations),
    "a step may write it": lambda path: any(cue.action is Action.WRITE for cue in _worded_cues(path)),
    "its first step writes it": _is_first_written,
    "it is listed as written": _is_listed,
    "its folder is being made": lambda path: path.folder_makers,
    "it is introduced as new to the reader": _is_introduced,
    "it is named like the plan": _is_named_like_the_plan,
    "it is a folder": lambda path: not path.sure_claims[0].shape.is_file,  # or any name that is not a file's
    "it is a document of the feature": AbsentPath.is_a_feature_document,
    "it may be of another repository": AbsentPath.is_in_another_repository,
}


class Weights(NamedTuple):
    warn_from: float
    signs: Mapping[str, float]  # above 0 speaks for a fault


@cache
def shipped_weights() -> Weights:
    import json  # most plans have nothing to score

    return Weights(**json.loads(data_text("weights.json")))


def signs_of(path: AbsentPath) -> tuple[str, ...]:
    return tuple(name for name, applies in SIGNS.items() if applies(path))

"""Reads what a label says of the paths below it.

A label is a heading, the paragraph that introduces a list, or the list item that holds another:

    ## Files to create          the label
    - `a.py`                    stands alone, so it takes the label's cue: created
    - A cache in `cache.py`     stands in a sentence, so it takes a weaker cue: perhaps created

A label's cue is *direct* if it is surely said of the files, as in "Files to create" but not in "Add retries".
"""

from collections.abc import Iterator

from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import Action, Cue, Kind, Origin
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.lead_in import read_before
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.wording import ANYWHERE, VERBS, WORDS, Wording


class Labels:
    """The labels of one plan, each read once."""

    def __init__(self, sentences: Sentences, wording: Wording) -> None:
        self._sentences = sentences
        self._wording = wording
        self._cues: dict[Block, Cue | None] = {}

    def inherited(self, block: Block, before: str) -> Cue | None:
        """Return the cue that a path takes from the nearest label that has one. `before` leads up to the path."""
        for label in labels_of(block):
            cue = self.cue_of(label)
            if cue is not None:
                return _handed_down(cue, before)
        return None

    def cue_of(self, label: Block) -> Cue | None:
        """Return the cue of the label's last sentence."""
        if label not in self._cues:
            text = self._sentences.last_of(label)
            self._cues[label] = self._by_phrase(text) or _by_verbs(text)
        return self._cues[label]

    def _by_phrase(self, text: str) -> Cue | None:
        """Return the cue of a fixed phrase: a keyword of another language or of the project, or "files changed"."""
        for group, action in ANYWHERE.items():
            if found := self._wording.anywhere[group].found_in(text):
                return Cue(Kind.KEYWORD, action, found, is_the_projects=found in self._wording.projects_own)
        if found := self._wording.phrases["listings"].found_in(text):
            return Cue(Kind.FILE_LIST, Action.LIST, found)
        if found := self._wording.phrases["neutral"].found_in(text):
            return Cue(Kind.FILE_LIST, Action.MENTION, found)
        return None


def _handed_down(cue: Cue, before: str) -> Cue | None:
    """Return what a label's cue says of a path below the label. `before` leads up to the path in its sentence."""
    if _path_stands_alone(before):
        return cue._replace(origin=Origin.LABEL)
    # The path stands in a sentence, as in "A cache in x". Only a direct cue reaches it there.
    if not cue.is_direct:
        return None
    # What is created may be the cache, and then x is only its container.
    return Cue(cue.kind, _weakened(cue.action), cue.words, is_container=True, origin=Origin.SECTION)


def _by_verbs(label: str) -> Cue | None:
    """Return the cue of the label's verbs. It is weak unless the label is only about files, as "Files to create" is."""
    words = plain_words(label)
    verbs = [word for word in words if word in VERBS or word in WORDS["existing"]]
    others = [word for word in words if word not in verbs]
    is_about_files = all(word in WORDS["files"] or word in WORDS["label_fillers"] for word in others)
    if verbs and is_about_files and THING not in label:
        return _combined(verbs)
    return _as_a_step(label)


def _as_a_step(label: str) -> Cue | None:
    """Return the cue of a label that names some work, of which the paths below are the place.

    "Add retries:", above a list with x, means "add retries in x", so it is read as those words would be.
    """
    words_before_path = [*words_of(label.rstrip(": *")), "in"]
    cue = read_before(words_before_path)
    if cue is None:
        return None
    return cue._replace(is_direct=False, action=_weakened(cue.action))


def _combined(verbs: list[str]) -> Cue:
    """Return one cue for all the verbs of a label. Under "Files to create or modify", any file may be new."""
    by_action: dict[Action, Cue] = {}
    for verb in verbs:
        if cue := read_before([verb]):
            by_action[cue.action] = cue
    cues = list(by_action.values())
    if len(cues) == 1:
        return cues[0]
    shown = " or ".join(cue.words for cue in cues)
    if Action.CREATE in by_action or Action.WRITE in by_action:
        return Cue(Kind.TWO_VERBS, Action.WRITE, shown)
    return Cue(Kind.TWO_VERBS, Action.USE, shown)


def _path_stands_alone(before: str) -> bool:
    """Whether the path opens its sentence, after at most a word such as "File:"."""
    return all(word in WORDS["files"] or word in WORDS["before_opening_path"] for word in plain_words(before))


def labels_of(block: Block) -> Iterator[Block]:
    """Yield the labels above the block, the nearest first."""
    inner: Block | None = block
    while inner is not None:
        if inner.lead is not None and inner.lead is not inner.parent:
            yield inner.lead
        if inner.parent is not None:
            yield inner.parent
        inner = inner.parent
    if block.heading is not None:
        yield block.heading


def plain_words(text: str) -> list[str]:
    return [word for word in words_of(text) if word.isalpha()]


def _weakened(action: Action) -> Action:
    """Return what is left of an action when the label may be about something in the file, and not the file itself."""
    if action is Action.CREATE:  # The file is only perhaps new.
        return Action.WRITE
    if action is Action.REMOVE:  # The file may go or stay. ILLUSTRATE is the action that asserts neither.
        return Action.ILLUSTRATE
    return action

"""What a heading, an introduction or a list item says of the paths below it."""

from collections.abc import Iterator

from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import Action, Cue, Kind, Origin, Reading, Strength
from plan_gates.plan.intent.grammar import THING, read_before, words_of
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.wording import ANYWHERE, VERBS, WORDS, Wording


class Labels:
    def __init__(self, sentences: Sentences, wording: Wording) -> None:
        self._sentences = sentences
        self._wording = wording
        self._asides: dict[Block, Reading | None] = {}
        self._cues: dict[Block, Cue | None] = {}

    def inherited(self, block: Block, before: str) -> Cue | None:
        """Return the cue of the nearest label above: a list item, an introduction or a heading."""
        for label in _labels_of(block):
            if cue := self.cue_of(label):
                if _is_only_a_label(before):
                    return cue._replace(origin=Origin.LABEL)
                weaker = Cue(cue.kind, _weakened(cue.action), cue.words, is_into=True, origin=Origin.SECTION)
                return weaker if cue.is_direct else None
        return None

    def cue_of(self, label: Block) -> Cue | None:
        if label not in self._cues:
            self._cues[label] = self._read_label(label)
        return self._cues[label]

    def _read_label(self, label: Block) -> Cue | None:
        text = self._sentences.last_of(label)
        for group, action in ANYWHERE.items():
            if found := self._wording.anywhere[group].found_in(text):
                return Cue(Kind.KEYWORD, action, found, is_the_projects=found in self._wording.projects_own)
        for group, action in (("listings", Action.LIST), ("neutral", Action.MENTION)):
            if found := self._wording.phrases[group].found_in(text):
                return Cue(Kind.FILE_LIST, action, found)
        words = [word for word in words_of(text) if word.isalpha()]
        verbs = [word for word in words if word in VERBS or word in WORDS["existing"]]
        about_files = all(word in verbs or word in WORDS["files"] or word in WORDS["labels"] for word in words)
        if verbs and about_files and THING not in text:  # "Files to create", "Modified"
            cues = {cue.action: cue for verb in verbs if (cue := read_before([verb]))}
            return next(iter(cues.values())) if len(cues) == 1 else _mixed(cues)
        cue = read_before([*words_of(text.rstrip(": *")), "in"])
        return cue and cue._replace(is_direct=False, action=_weakened(cue.action))

    def aside(self, block: Block) -> Reading | None:
        """ "Non-goals" sets all that is below it aside. "Update the examples" only has such a word in it."""
        for label in _labels_of(block):
            if label not in self._asides:
                self._asides[label] = self._read_aside(label) if label.end - label.start < 80 else None
            if aside := self._asides[label]:
                return aside
        return None

    def _read_aside(self, label: Block) -> Reading | None:
        text = self._sentences.start_of(label)
        found = self._wording.phrases["asides"].found_in(text)
        if found is None:
            return None
        title = text.partition(":")[0] if found in text.partition(":")[0] else text
        others = [word for word in words_of(title.replace(found, "")) if word.isalpha()]
        if len(others) <= 2 and VERBS.keys().isdisjoint(others) and WORDS["articles"].isdisjoint(others):
            return Reading(Cue(Kind.ASIDE, Action.ILLUSTRATE, found), Strength.SETTING, (Action.MENTION, Action.USE))
        return Reading(Cue(Kind.ASIDE, Action.MENTION, found), Strength.SETTING)


def _is_only_a_label(before: str) -> bool:
    """Whether the path opens its block, after at most a word such as "File:"."""
    return all(word in WORDS["files"] or word in WORDS["fields"] for word in words_of(before) if word.isalpha())


def _labels_of(block: Block) -> Iterator[Block]:
    inner: Block | None = block
    while inner is not None:
        if inner.lead is not None and inner.lead is not inner.parent:
            yield inner.lead
        if (inner := inner.parent) is not None:
            yield inner
    if block.heading is not None:
        yield block.heading


def _weakened(action: Action) -> Action:
    return {Action.CREATE: Action.WRITE, Action.REMOVE: Action.ILLUSTRATE}.get(action, action)


def _mixed(cues: dict[Action, Cue]) -> Cue | None:
    """Under "Files to create or modify", any file may be new."""
    action = Action.WRITE if cues.keys() & {Action.CREATE, Action.WRITE} else Action.USE
    return Cue(Kind.TWO_VERBS, action, " or ".join(cue.words for cue in cues.values()))

"""Reads asides: labels such as "Non-goals" or "Examples", which say that what follows is not the plan's work.

A label is a heading, the paragraph that introduces a list, or the list item that holds another. The nearest label that
has a word such as "examples" decides, and no label further out is read:

    ## Examples               the word is the title, so a path that is used or mentioned below is only an example
    ## Update the examples    the word is part of a step, so the paths below keep their own cues
"""

from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import Action, Cue, Kind, Reading, Strength
from plan_gates.plan.intent.grammar import has_any
from plan_gates.plan.intent.labels import labels_of, plain_words
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.wording import VERBS, Wording

_TOO_LONG_FOR_AN_ASIDE = 80  # characters; such a label is a sentence, and no title
_MOST_OTHER_WORDS = 2  # in an aside's title, as "considered" is in "Alternatives considered"


class Asides:
    """The asides of one plan, each read once."""

    def __init__(self, sentences: Sentences, wording: Wording) -> None:
        self._sentences = sentences
        self._wording = wording
        self._readings: dict[Block, Reading | None] = {}

    def above(self, block: Block) -> Reading | None:
        """Return the reading of the nearest label above the block that has a word such as "examples"."""
        for label in labels_of(block):
            if label not in self._readings:
                self._readings[label] = self._read(label)
            if reading := self._readings[label]:
                return reading
        return None

    def _read(self, label: Block) -> Reading | None:
        if label.end - label.start >= _TOO_LONG_FOR_AN_ASIDE:
            return None
        text = self._sentences.start_of(label)
        phrase = self._wording.phrases["asides"].found_in(text)
        if phrase is None:
            return None
        if not _is_the_title(phrase, text):
            return Reading(Cue(Kind.ASIDE, Action.MENTION, phrase), Strength.BACKGROUND)
        cue = Cue(Kind.ASIDE, Action.ILLUSTRATE, phrase)
        return Reading(cue, Strength.BACKGROUND, corrects=(Action.MENTION, Action.USE))


def _is_the_title(phrase: str, label: str) -> bool:
    """Whether the phrase is nearly all of the label, or of the part before its colon, as in "Future work: sync"."""
    title = label.partition(":")[0]
    if phrase not in title:
        title = label
    others = plain_words(title.replace(phrase, ""))
    is_a_sentence = has_any(others, "articles") or any(word in VERBS for word in others)
    return len(others) <= _MOST_OTHER_WORDS and not is_a_sentence

"""What a heading, an introduction or a list item says of the paths below it."""

from collections.abc import Iterator

from plan_gates.documents.markdown import Block
from plan_gates.gates.paths.grammar import THING, read_before, words_of
from plan_gates.gates.paths.mention import ANYWHERE, Intent, Reading
from plan_gates.gates.paths.sentences import Sentences
from plan_gates.gates.paths.wording import VERBS, WORDS, Wording


class Labels:
    def __init__(self, sentences: Sentences, wording: Wording) -> None:
        self._sentences = sentences
        self._wording = wording
        self._readings: dict[Block, Reading | None] = {}

    def inherited(self, block: Block, before: str) -> Reading | None:
        """From the nearest label above: a list item, an introduction or a heading."""
        for label in _labels_of(block):
            if reading := self.reading_of(label):
                if _is_only_a_label(before):
                    return reading
                return Reading(_weakened(reading.intent), reading.cue, placed=True) if reading.explicit else None
        return None

    def reading_of(self, label: Block) -> Reading | None:
        if label not in self._readings:
            self._readings[label] = self._read_label(label)
        return self._readings[label]

    def _read_label(self, label: Block) -> Reading | None:
        text = self._sentences.last_of(label)
        for group, intent in ANYWHERE.items():
            if cue := self._wording.anywhere[group].found_in(text):
                return Reading(intent, cue)
        for group, intent in (("listings", Intent.LISTED), ("neutral", Intent.MENTIONS)):
            if cue := self._wording.phrases[group].found_in(text):
                return Reading(intent, cue)
        words = [word for word in words_of(text) if word.isalpha()]
        verbs = [word for word in words if word in VERBS or word in WORDS["existing"]]
        about_files = all(word in verbs or word in WORDS["files"] or word in WORDS["labels"] for word in words)
        if verbs and about_files and THING not in text:  # "Files to create", "Modified"
            readings = {reading.intent: reading for verb in verbs if (reading := read_before([verb]))}
            return next(iter(readings.values())) if len(readings) == 1 else _mixed(readings)
        reading = read_before([*words_of(text.rstrip(": *")), "in"])
        return reading and reading._replace(explicit=False, intent=_weakened(reading.intent))

    def aside(self, block: Block) -> Reading | None:
        for label in _labels_of(block):
            if label.end - label.start < 80 and (
                cue := self._wording.phrases["asides"].found_in(self._sentences.start_of(label))
            ):
                return Reading(Intent.EXAMPLE, cue)
        return None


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


def _weakened(intent: Intent) -> Intent:
    return {Intent.CREATES: Intent.MAY_CREATE, Intent.REMOVES: Intent.EXAMPLE}.get(intent, intent)


def _mixed(readings: dict[Intent, Reading]) -> Reading | None:
    """Under "Files to create or modify", any file may be new."""
    cue = " or ".join(reading.cue for reading in readings.values())
    return Reading(Intent.MAY_CREATE if readings.keys() & {Intent.CREATES, Intent.MAY_CREATE} else Intent.EDITS, cue)

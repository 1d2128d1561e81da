"""Step 2: reads what the plan means to do with each path, from its wording and its structure."""

import re
from collections.abc import Sequence
from functools import cache

from plan_gates.documents.markdown import Block
from plan_gates.gates.paths.grammar import THING, read_after, read_before, words_of
from plan_gates.gates.paths.labels import Labels
from plan_gates.gates.paths.marks import MARK, justification
from plan_gates.gates.paths.mention import ANYWHERE, Intent, Mention, Origin, Reading
from plan_gates.gates.paths.sentences import Sentences
from plan_gates.gates.paths.wording import WORDS, Wording


class IntentReader:
    def __init__(self, text: str, mentions: Sequence[Mention], wording: Wording) -> None:
        self._text = text
        self._wording = wording
        self.sentences = Sentences(text, mentions)
        self._labels = Labels(self.sentences, wording)
        self._readings: dict[int, Reading] = {}
        # Lists and tables say the same of path after path.
        self._excuse = cache(self._read_excuse)
        self._in_sentence = cache(self._read_sentence)

    def read(self, mention: Mention) -> Reading:
        if mention.start not in self._readings:
            self._readings[mention.start] = self._read(mention)
        return self._readings[mention.start]

    def _read(self, mention: Mention) -> Reading:
        if justification(self._text, mention) is not None:
            return Reading(Intent.MARKED, MARK, explicit=True)
        before, after = self.sentences.around(mention)
        if excuse := self._excuse(before, after):
            return excuse
        reading = self._weighed(mention, self._nearest_cue(mention, before, after))
        if reading.intent in (Intent.MAY_CREATE, Intent.MENTIONS) and re.match(r"[:#]L?\d", mention.shape.suffix):
            return Reading(Intent.EDITS, "a line number", explicit=True)
        if reading.intent is Intent.MENTIONS and (mention.origin is Origin.LINK or mention.shape.sigil):
            return Reading(Intent.EDITS, "a link")
        return reading

    def _nearest_cue(self, mention: Mention, before: str, after: str) -> Reading:
        """The sentence, the table's row, then the labels above. An explicit cue beats a nearer one that is not."""
        reading = mention.reading or self._in_sentence(before, after)
        if reading is None or not reading.explicit:
            reading = _better(reading, self._by_row(mention.block))
        if (reading is None or not reading.explicit) and mention.reading is None:
            reading = _better(reading, self._labels.inherited(mention.block, before))
        return reading or Reading(Intent.MENTIONS)

    def _weighed(self, mention: Mention, reading: Reading) -> Reading:
        """A weak cue must fit the path and its place in the plan."""
        if reading[:2] == (Intent.LISTED, "test") and not re.search("(?i)test|spec", mention.shape.path):
            reading = Reading(Intent.MENTIONS)
        if reading.intent in (Intent.MENTIONS, Intent.EDITS):
            return self._labels.aside(mention.block) or reading
        if reading.intent is Intent.MAY_CREATE and not self._is_named_after_its_work(mention):
            was_worked_in = reading.cue.endswith(" in") and not reading.cue.startswith("creat")
            if was_worked_in and is_ticked(mention.block):  # so it was there
                return Reading(Intent.EDITS, f"[x] {reading.cue}", explicit=True)
            if reading.placed:
                return Reading(Intent.MENTIONS, reading.cue)
        return reading

    def _is_named_after_its_work(self, mention: Mention) -> bool:
        """In "Implement RetryPolicy in retry_policy.py" the file is new; in "… in client.py", hardly."""
        block, (start, end) = mention.block, mention.outer
        around = self._text[max(block.start, start - 200) : start] + self._text[end : min(block.end, end + 100)]
        words = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", mention.shape.path.rpartition("/")[2].partition(".")[0])
        return not mention.shape.is_file or (bool(words) and all(word[:5].lower() in around.lower() for word in words))

    def _read_excuse(self, before: str, after: str) -> Reading | None:
        phrases = self._wording.phrases
        # A condition belongs to the nearest path, or to a whole list of them.
        ahead = re.split(rf";|(?<=\w )(?<!and )(?<!or ){THING}", after, maxsplit=1)[0]
        near = f"{re.split(f';|{THING}', before)[-1][-80:]}{THING}{ahead[:80]}"
        if cue := phrases["excuses"].found_in(near):
            return Reading(Intent.EXCUSED, cue)
        if re.search(rf"\b(?:if|unless|whether|when) (?:an? |the )?{THING} (?:already )?(?:exists|is present)", near):
            return Reading(Intent.EXCUSED, "if … exists")
        if cue := phrases["absences"].found_in(" ".join(words_of(after.lstrip(" ,(")[:30])[:2])):
            return Reading(Intent.EXCUSED, cue)
        introduction = re.sub(rf"(?:{THING}(?:[,/ ]|and|or)*)+$", "", before[-120:])
        cue = phrases["examples"].found_in(re.split(rf"[);{THING}]", introduction)[-1][-60:])
        return Reading(Intent.EXAMPLE, cue) if cue else None

    def _read_sentence(self, before: str, after: str) -> Reading | None:
        for group, intent in ANYWHERE.items():
            if cue := self._wording.anywhere[group].found_in(f"{before}{THING}{after}"):
                if intent in (Intent.CREATES, Intent.REMOVES) and after.lstrip().startswith(tuple(WORDS["particles"])):
                    return Reading(Intent.MAY_CREATE if intent is Intent.CREATES else Intent.EDITS, cue)
                return Reading(intent, cue, explicit=intent is not Intent.CREATES)
        by_verb, by_remark = read_before(words_of(before)), read_after(words_of(after))
        # "Replace x's header" and "add x entries" are about a part of the file.
        if after.startswith(("'s ", "’s ")) or after[1:].partition(" ")[0] in WORDS["parts"]:
            return by_verb and Reading(Intent.EDITS, by_verb.cue)
        if by_verb and by_verb.explicit and by_verb.intent is not Intent.EDITS:
            return by_verb
        return by_remark if by_remark and (by_remark.explicit or by_verb is None) else by_verb

    def _by_row(self, cell: Block) -> Reading | None:
        """A table says it in an action cell, in the column's header, or in the description."""
        if cell.row is None:
            return None
        others = [self.sentences.start_of(other) for other in cell.row[:20] if other is not cell]
        readings = [self._in_sentence("", f"- {text}") for text in others if not text.lstrip().startswith(THING)]
        header = self._labels.reading_of(cell.column) if cell.column and cell.column is not cell else None
        found = [reading for reading in (*readings, header) if reading]
        return next((reading for reading in found if reading.explicit), found[0] if found else None)


def _better(near: Reading | None, far: Reading | None) -> Reading | None:
    return far if far and (far.explicit or near is None) else near


def is_ticked(block: Block | None) -> bool:
    while block is not None and block.ticked is None:
        block = block.parent
    return block is not None and bool(block.ticked)

"""Step 2: reads what the plan means to do with each path, from its wording and its structure."""

import re
from collections.abc import Iterator, Sequence

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.gates.paths.grammar import THING, read_after, read_before, words_of
from plan_gates.gates.paths.mention import Intent, Mention, Origin, Reading
from plan_gates.gates.paths.wording import VERBS, WORDS, Wording

MARK = "[to-be-created]"
_REACH = 400  # characters of context on either side
_FILLER = "\x01"
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!vs)(?<!\d)[.!?][*_]*\s|。|\n(?=[ \t]*(?:[A-Z@]|\*\*))"
_ANYWHERE = {"excuses": Intent.EXCUSED, "creates": Intent.CREATES, "removes": Intent.REMOVES, "edits": Intent.EDITS}
_NO_CUE = Reading(Intent.MENTIONS)


class IntentReader:
    def __init__(self, document: Markdown, mentions: Sequence[Mention], wording: Wording) -> None:
        self._text = document.source.text
        self._wording = wording
        self._by_block: dict[Block, list[Mention]] = {}
        for mention in mentions:
            self._by_block.setdefault(mention.block, []).append(mention)
        self._masked: dict[Block, str] = {}
        self._labels: dict[Block, Reading | None] = {}
        self._readings: dict[int, Reading] = {}

    def read(self, mention: Mention) -> Reading:
        if mention.start not in self._readings:
            self._readings[mention.start] = self._read(mention)
        return self._readings[mention.start]

    def _read(self, mention: Mention) -> Reading:
        if self.justification(mention) is not None:
            return Reading(Intent.MARKED, MARK, explicit=True)
        before, after = self.sentence(mention)
        excuse = self._excuse(before, after)
        if excuse:
            return excuse
        own = mention.reading or self._in_sentence(before, after)
        if own is None or not own.explicit:
            by_row = self._by_row(mention.block)
            own = by_row if by_row and (by_row.explicit or own is None) else own
        if (own is None or not own.explicit) and mention.reading is None:
            inherited = self._inherited(mention.block, leads=_is_only_a_label(before))
            own = inherited if inherited and (inherited.explicit or own is None) else own
        if own and own[:2] == (Intent.LISTED, "test") and not re.search("(?i)test|spec", mention.shape.path):
            own = None
        if own is None or own.intent in (Intent.MENTIONS, Intent.EDITS):
            own = self._in_an_aside(mention.block) or own
        if own and own.intent is Intent.MAY_CREATE and not self._is_named_after_its_work(mention):
            if is_ticked(mention.block) and own.cue.endswith(" in"):  # work was done in it, so it was there
                own = Reading(Intent.EDITS, f"[x] {own.cue}", explicit=True)
            elif own.placed:
                own = Reading(Intent.MENTIONS, own.cue)
        if own is None or own.intent in (Intent.MAY_CREATE, Intent.MENTIONS):
            own = _by_form(mention, certain_only=bool(own and own.intent is Intent.MAY_CREATE)) or own
        return own or _NO_CUE

    def _is_named_after_its_work(self, mention: Mention) -> bool:
        """In "Implement RetryPolicy in retry_policy.py" the file is new; in "… in client.py", hardly."""
        block, (start, end) = mention.block, mention.outer
        around = self._text[max(block.start, start - 200) : start] + self._text[end : min(block.end, end + 100)]
        words = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", mention.shape.path.rpartition("/")[2].partition(".")[0])
        return not mention.shape.is_file or (bool(words) and all(word[:5].lower() in around.lower() for word in words))

    def justification(self, mention: Mention) -> str | None:
        """What follows the path's [to-be-created] mark; None if it has no mark."""
        start, end = mention.outer
        limit = min(mention.block.row[-1].end if mention.block.row else mention.block.end, end + _REACH)
        after = self._text[end:limit]
        after = after.partition("\n")[0] if mention.block.kind == "code" else after
        before = self._text[max(start - 40, mention.block.start) : start]
        if "created" not in after.lower() and "created" not in before.lower():
            return None
        mark = r"`?\\?\[to[- ]be[- ]created\\?\]`?"
        if found := re.match(rf"(?i)[\s*_:|(#—–-]*{mark}", after):
            after = after[found.end() :]
        elif not re.fullmatch(rf"(?i)[\s*_]*{mark}[\s*_:]*", before):
            return None
        return re.sub(r"<!--.*?-->", "", re.split(rf"(?i)\S+\s*{mark}", after)[0])

    def sentence(self, mention: Mention) -> tuple[str, str]:
        """The words before and after the path, in lower case."""
        block = mention.block
        if block.kind == "code":
            return "", ""
        masked, (start, end) = self._mask(block), (offset - block.start for offset in mention.outer)
        before = re.split(_SENTENCE_END, masked[max(start - _REACH, 0) : start] + "a")[-1][:-1]
        if start > _REACH and before.count(_FILLER) > _REACH // 2:  # a long list: its verb is at the very start
            before = f"{masked[: masked.find(_FILLER)][-_REACH:]}{before[before.find(_FILLER) :]}"
        after = re.split(_SENTENCE_END, masked[end : end + _REACH], maxsplit=1)[0]
        return _plain(before), _plain(after)

    def _mask(self, block: Block) -> str:
        """The block with its code and paths blanked, so that the words in them are not taken for cues."""
        if block not in self._masked:
            ranges = {span[1:] for span in block.spans} | {each.outer for each in self._by_block.get(block, ())}
            pieces, done = [], block.start
            for start, end in sorted(ranges):
                if end > done:
                    start = max(start, done)
                    filler = " " if self._text.startswith("<", start) else _FILLER
                    pieces += [self._text[done:start], filler * (end - start)]
                    done = end
            self._masked[block] = "".join(pieces) + self._text[done : block.end]
        return self._masked[block]

    def _excuse(self, before: str, after: str) -> Reading | None:
        phrases = self._wording.phrases
        # A condition belongs to the nearest path, or to a whole list of them.
        ahead = re.split(rf";|(?<=\w )(?<!and )(?<!or ){THING}", after, maxsplit=1)[0]
        near = f"{re.split(f';|{THING}', before)[-1][-80:]}{THING}{ahead[:80]}"
        if cue := phrases["excuses"].found_in(near):
            return Reading(Intent.EXCUSED, cue)
        if re.search(rf"\b(?:if|unless|whether|when) (?:an? |the )?{THING} (?:already )?(?:exists|is present)", near):
            return Reading(Intent.EXCUSED, "if … exists")
        if re.match(r"\W*if it\b", after):
            return Reading(Intent.EXCUSED, "if it …")
        introduction = re.sub(rf"(?:{THING}(?:[,/ ]|and|or)*)+$", "", before[-120:])
        cue = phrases["examples"].found_in(re.split(rf"[);{THING}]", introduction)[-1][-60:])
        return Reading(Intent.EXAMPLE, cue) if cue else None

    def _in_sentence(self, before: str, after: str) -> Reading | None:
        for group, intent in _ANYWHERE.items():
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
        others = [_plain(self._mask(other)[:_REACH]) for other in cell.row[:20] if other is not cell]
        readings = [self._in_sentence("", f"- {text}") for text in others if not text.lstrip().startswith(THING)]
        header = self._label(cell.column) if cell.column and cell.column is not cell else None
        found = [reading for reading in (*readings, header) if reading]
        return next((reading for reading in found if reading.explicit), found[0] if found else None)

    def _inherited(self, block: Block, leads: bool) -> Reading | None:
        """From the nearest label above: a list item, an introduction or a heading."""
        for label in _labels_of(block):
            if reading := self._label(label):
                if leads:
                    return reading
                return Reading(_weakened(reading.intent), reading.cue, placed=True) if reading.explicit else None
        return None

    def _label(self, label: Block) -> Reading | None:
        if label not in self._labels:
            self._labels[label] = self._read_label(label)
        return self._labels[label]

    def _read_label(self, label: Block) -> Reading | None:
        text = _plain(re.split(_SENTENCE_END, self._mask(label)[-_REACH:].rstrip(" .*"))[-1])
        for group, intent in _ANYWHERE.items():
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

    def _in_an_aside(self, block: Block) -> Reading | None:
        for label in _labels_of(block):
            if label.end - label.start < 80 and (
                cue := self._wording.phrases["asides"].found_in(self._mask(label).lower())
            ):
                return Reading(Intent.EXAMPLE, cue)
        return None


def is_ticked(block: Block | None) -> bool:
    while block is not None and block.ticked is None:
        block = block.parent
    return block is not None and bool(block.ticked)


def _plain(masked: str) -> str:
    return re.sub(f"{_FILLER}+", THING, masked).replace("\n", " ").replace("*", "").lower()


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
    if block.heading is not None and block.kind != "heading":
        yield block.heading


def _weakened(intent: Intent) -> Intent:
    return {Intent.CREATES: Intent.MAY_CREATE, Intent.REMOVES: Intent.EXAMPLE}.get(intent, intent)


def _mixed(readings: dict[Intent, Reading]) -> Reading | None:
    """Under "Files to create or modify", any file may be new."""
    cue = " or ".join(reading.cue for reading in readings.values())
    return Reading(Intent.MAY_CREATE if readings.keys() & {Intent.CREATES, Intent.MAY_CREATE} else Intent.EDITS, cue)


def _by_form(mention: Mention, certain_only: bool) -> Reading | None:
    if re.match(r"[:#]L?\d", mention.shape.suffix):
        return Reading(Intent.EDITS, "a line number", explicit=True)
    if not certain_only and (mention.origin is Origin.LINK or mention.shape.sigil):
        return Reading(Intent.EDITS, "a link")
    return None

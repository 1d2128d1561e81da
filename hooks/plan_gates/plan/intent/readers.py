"""The readers of a claim's wording. Each yields the cues that it finds; `strongest_cue` chooses among them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import MARK, NO_CUE, Action, Cue, Kind, Origin, Reading, Relation, Strength, Verb
from plan_gates.plan.intent.excuses import excuses_in
from plan_gates.plan.intent.grammar import THING, read_after, read_before, words_of
from plan_gates.plan.intent.labels import Labels
from plan_gates.plan.intent.marks import justification
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.wording import ANYWHERE, WORDS, Wording

_REMARK = 200  # characters after a path; only the first words of those count


class Readers:
    def __init__(
        self, text: str, claims: Sequence[PathClaim], wording: Wording, is_done: Callable[[Block], bool]
    ) -> None:
        self._is_done = is_done
        self._text = text
        self._has_reading_lists = "<read_first>" in text
        self._wording = wording
        self.sentences = Sentences(text, claims)
        self._labels = Labels(self.sentences, wording)
        # Lists and tables say the same of path after path.
        self._excuses = cache(lambda before, after: list(excuses_in(before, after, wording)))
        self._in_sentence = cache(self._read_sentence)

    def evidence(self, claim: PathClaim) -> Iterator[Reading]:
        """Yield every reading of the claim's wording, the nearest first."""
        if justification(self._text, claim) is not None:
            yield Reading(MARK, Strength.MARK)
        before, after = self.sentences.around(claim)
        yield from self._excuses(before, after)
        label = None if claim.syntax_cue else self._labels.inherited(claim.block, before)
        for cue in filter(
            None, (claim.syntax_cue or self._in_sentence(before, after), self._by_row(claim.block), label)
        ):
            yield Reading(self._fitted(claim, cue), Strength.DIRECT if cue.is_direct else Strength.INFERRED)
        # "Reuse the existing helper in x" calls x existing; "Move the existing helper into x" does not.
        if re.search(r"\bexisting(?: \S+){1,3} (?:in|at|from) $", before) and _only_uses(
            self._in_sentence(before, after)
        ):
            yield Reading(Cue(Kind.EXISTING, Action.USE, "existing"), Strength.SETTING, (Action.MENTION,))
        if aside := self._labels.aside(claim.block):
            yield aside
        if re.match(r"[:#]L?\d", claim.shape.suffix):
            line_number = Cue(Kind.LINE_NUMBER, Action.USE, "a line number", is_direct=True)
            yield Reading(line_number, Strength.SETTING, corrects=(Action.WRITE, Action.MENTION))
        elif re.match(r" ?[(,:—–-]? ?(?:at |around )?(?:lines? ~?\d|l\d{2})", after):
            yield Reading(Cue(Kind.LINE_NUMBER, Action.USE, "a line number"), Strength.SETTING, (Action.MENTION,))
        if self._has_reading_lists and self._is_to_be_read_first(claim.start):
            yield Reading(Cue(Kind.CITATION, Action.USE, "<read_first>"), Strength.SETTING, (Action.MENTION,))
        if claim.syntax is Syntax.LINK or claim.shape.sigil:
            yield Reading(Cue(Kind.LINK, Action.USE, "a link"), Strength.SETTING, corrects=(Action.MENTION,))

    def _is_to_be_read_first(self, offset: int) -> bool:
        """Whether it stands in the element in which GSD lists what a task must read."""
        start = max(offset - 4000, 0)
        return self._text.rfind("<read_first>", start, offset) > self._text.rfind("</read_first>", start, offset)

    def _fitted(self, claim: PathClaim, cue: Cue) -> Cue:
        """A weak cue must fit the path and its place in the plan."""
        if cue.kind is Kind.TEST and not re.search("(?i)test|spec", claim.shape.path):
            return NO_CUE
        if cue.action is Action.WRITE and not self._is_named_after_its_work(claim):
            if cue.is_worked_in and self._is_done(claim.block):  # so it was there
                return Cue(Kind.TICKED_TASK, Action.USE, f"[x] {cue.words}", is_direct=True)
            if cue.is_into:
                return NO_CUE._replace(words=cue.words)
        return cue

    def _is_named_after_its_work(self, claim: PathClaim) -> bool:
        """Whether the sentence has the file's name in it, as "Implement RetryPolicy in retry_policy.py" has."""
        block, (start, end) = claim.block, claim.outer
        around = self._text[max(block.start, start - 200) : start] + self._text[end : min(block.end, end + 100)]
        words = re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}", claim.shape.path.rpartition("/")[2].partition(".")[0])
        words = [word for word in words if word.lower() not in ("test", "spec")]
        return not claim.shape.is_file or (bool(words) and all(_is_in(word, around) for word in words))

    def _read_sentence(self, before: str, after: str) -> Cue | None:
        for group, action in ANYWHERE.items():
            if found := self._wording.anywhere[group].found_in(f"{before}{THING}{after}"):
                if action in (Action.CREATE, Action.REMOVE) and after.lstrip().startswith(tuple(WORDS["particles"])):
                    on_place = Action.WRITE if action is Action.CREATE else Action.USE
                    return Cue(Kind.KEYWORD, on_place, found, relation=Relation.PLACE)
                is_own = found in self._wording.projects_own
                return Cue(Kind.KEYWORD, action, found, is_own or action is not Action.CREATE, is_the_projects=is_own)
        by_verb, by_remark = read_before(words_of(before)), read_after(words_of(after[:_REMARK]))
        # "Replace x's header" and "add x entries" are about a part of the file.
        if after.startswith(("'s ", "’s ")) or after[1:].partition(" ")[0] in WORDS["parts"]:
            return by_verb and Cue(Kind.VERB, Action.USE, by_verb.words, relation=Relation.PART)
        if by_verb and by_verb.verb == "migrate" and by_verb.relation is Relation.OBJECT and THING not in after:
            return by_verb._replace(action=Action.USE, group=Verb.EDITS)  # With no other path, it goes nowhere.
        if by_verb and by_verb.is_direct and by_verb.action is not Action.USE:
            return by_verb
        return by_remark if by_remark and (by_remark.is_direct or by_verb is None) else by_verb

    def _by_row(self, cell: Block) -> Cue | None:
        """A table says it in an action cell, in the column's header, or in the description."""
        if cell.row is None:
            return None
        others = [self.sentences.start_of(other) for other in cell.row[:20] if other is not cell]
        cues = [self._in_sentence("", f"- {text}") for text in others if not text.lstrip().startswith(THING)]
        header = self._labels.cue_of(cell.column) if cell.column and cell.column is not cell else None
        found = [cue for cue in (*cues, header and header._replace(origin=Origin.LABEL)) if cue]
        return next((cue for cue in found if cue.is_direct), found[0] if found else None)


def _is_in(word: str, text: str) -> bool:
    """Whether the text has the word's start, as "retries" has "retry". A short word must stand whole."""
    return word[:4].lower() in text.lower() if len(word) > 2 else word.lower() in words_of(text.lower())


def _only_uses(cue: Cue | None) -> bool:
    return cue is None or (cue.action is Action.USE and not (cue.kind is Kind.VERB and cue.group is Verb.ADDS))

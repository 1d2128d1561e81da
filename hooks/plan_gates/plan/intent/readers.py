"""The readers of a claim's wording. Each yields the cues that it finds; weighing.py chooses among them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import Claim, Origin
from plan_gates.plan.cue import MARK, NO_CUE, TEST_LABEL, Action, Cue
from plan_gates.plan.intent.grammar import THING, read_after, read_before, words_of
from plan_gates.plan.intent.labels import Labels
from plan_gates.plan.intent.marks import justification
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.intent.weighing import Evidence, Strength
from plan_gates.plan.task import is_ticked
from plan_gates.plan.wording import ANYWHERE, WORDS, Wording


class Readers:
    def __init__(self, text: str, claims: Sequence[Claim], wording: Wording) -> None:
        self._text = text
        self._wording = wording
        self.sentences = Sentences(text, claims)
        self._labels = Labels(self.sentences, wording)
        # Lists and tables say the same of path after path.
        self._excuse = cache(self._read_excuse)
        self._in_sentence = cache(self._read_sentence)

    def evidence(self, claim: Claim) -> Iterator[Evidence]:
        """Nearest first."""
        if justification(self._text, claim) is not None:
            yield Evidence(MARK, Strength.MARK)
        before, after = self.sentences.around(claim)
        if excuse := self._excuse(before, after):
            yield Evidence(excuse, Strength.EXCUSE)
        label = None if claim.syntax_cue else self._labels.inherited(claim.block, before)
        for cue in filter(
            None, (claim.syntax_cue or self._in_sentence(before, after), self._by_row(claim.block), label)
        ):
            yield Evidence(self._fitted(claim, cue), Strength.DIRECT if cue.is_direct else Strength.INFERRED)
        if aside := self._labels.aside(claim.block):
            yield Evidence(aside, Strength.SETTING, corrects=(Action.MENTION, Action.USE))
        if re.match(r"[:#]L?\d", claim.shape.suffix):
            line_number = Cue("line_number", Action.USE, "a line number", is_direct=True)
            yield Evidence(line_number, Strength.SETTING, corrects=(Action.WRITE, Action.MENTION))
        if claim.origin is Origin.LINK or claim.shape.sigil:
            yield Evidence(Cue("link", Action.USE, "a link"), Strength.SETTING, corrects=(Action.MENTION,))

    def _fitted(self, claim: Claim, cue: Cue) -> Cue:
        """A weak cue must fit the path and its place in the plan."""
        if cue.name.endswith(TEST_LABEL.name) and not re.search("(?i)test|spec", claim.shape.path):
            return NO_CUE
        if cue.action is Action.WRITE and not self._is_named_after_its_work(claim):
            if cue.is_worked_in and is_ticked(claim.block):  # so it was there
                return Cue("task.done_in_file", Action.USE, f"[x] {cue.words}", is_direct=True)
            if cue.is_into:
                return Cue(f"{cue.name}.other_name", Action.MENTION, cue.words)
        return cue

    def _is_named_after_its_work(self, claim: Claim) -> bool:
        """In "Implement RetryPolicy in retry_policy.py" the file is new; in "… in client.py", hardly."""
        block, (start, end) = claim.block, claim.outer
        around = self._text[max(block.start, start - 200) : start] + self._text[end : min(block.end, end + 100)]
        words = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", claim.shape.path.rpartition("/")[2].partition(".")[0])
        return not claim.shape.is_file or (bool(words) and all(word[:5].lower() in around.lower() for word in words))

    def _read_excuse(self, before: str, after: str) -> Cue | None:
        phrases = self._wording.phrases
        # A condition belongs to the nearest path, or to a whole list of them.
        ahead = re.split(rf";|(?<=\w )(?<!and )(?<!or ){THING}", after, maxsplit=1)[0]
        near = f"{re.split(f';|{THING}', before)[-1][-80:]}{THING}{ahead[:80]}"
        if found := phrases["excuses"].found_in(near):
            return Cue("condition", Action.ALLOW_ABSENCE, found)
        if re.search(rf"\b(?:if|unless|whether|when) (?:an? |the )?{THING} (?:already )?(?:exists|is present)", near):
            return Cue("condition", Action.ALLOW_ABSENCE, "if … exists")
        if found := phrases["absences"].found_in(" ".join(words_of(after.lstrip(" ,(")[:30])[:2])):
            return Cue("condition", Action.ALLOW_ABSENCE, found)
        introduction = re.sub(rf"(?:{THING}(?:[,/ ]|and|or)*)+$", "", before[-120:])
        found = phrases["examples"].found_in(re.split(rf"[);{THING}]", introduction)[-1][-60:])
        return Cue("example", Action.ILLUSTRATE, found) if found else None

    def _read_sentence(self, before: str, after: str) -> Cue | None:
        for group, action in ANYWHERE.items():
            if found := self._wording.anywhere[group].found_in(f"{before}{THING}{after}"):
                if action in (Action.CREATE, Action.REMOVE) and after.lstrip().startswith(tuple(WORDS["particles"])):
                    return Cue(f"word.{group}.place", Action.WRITE if action is Action.CREATE else Action.USE, found)
                return Cue(f"word.{group}", action, found, is_direct=action is not Action.CREATE)
        by_verb, by_remark = read_before(words_of(before)), read_after(words_of(after))
        # "Replace x's header" and "add x entries" are about a part of the file.
        if after.startswith(("'s ", "’s ")) or after[1:].partition(" ")[0] in WORDS["parts"]:
            return by_verb and Cue("verb.part", Action.USE, by_verb.words)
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
        found = [cue for cue in (*cues, header and header.found_in("label")) if cue]
        return next((cue for cue in found if cue.is_direct), found[0] if found else None)

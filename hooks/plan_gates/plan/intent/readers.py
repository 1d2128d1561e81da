"""Gathers every reading of what a plan does with a path; `cue.deciding_cue` chooses among them.

A *reading* is a cue with its strength. Under the heading "Non-goals", the line "Edit `a.py:12` if present" has four:

    if present    EXCUSE       lets the path be absent
    edit          DIRECT       the main cue, said of the path itself
    Non-goals     BACKGROUND   counts only where it *corrects*, or overrules, the action of the strongest reading
    :12           BACKGROUND

Throughout, `before` and `after` are the path's sentence on either side of the path, in lower case, with `THING` in
place of other paths and code.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import MARK, NO_CUE, Action, Cue, Kind, Origin, Reading, Strength, Verb
from plan_gates.plan.intent.asides import Asides
from plan_gates.plan.intent.excuses import excuses_in
from plan_gates.plan.intent.file_names import is_named_after_its_work
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.labels import Labels
from plan_gates.plan.intent.marks import justification
from plan_gates.plan.intent.own_sentence import read_sentence
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.wording import Wording

_LONGEST_READING_LIST = 4000  # characters; this keeps the work on one path small in a plan of any size

_EXISTING_THING_IN = r"\bexisting(?: \S+){1,3} (?:in|at|from) $"  # matches "existing retry helper in "
_LINE_SUFFIX = r"[:#]L?\d"  # matches the start of ":12" and of "#L12"
_LINE_IN_WORDS = r" ?[(,:—–-]? ?(?:at |around )?(?:lines? ~?\d|l\d{2})"  # matches " (line 4" and " at l12"


class Readers:
    """Reads the wording around the paths of one plan. `is_done` tells whether a block lies in a ticked task."""

    def __init__(
        self, text: str, claims: Sequence[PathClaim], wording: Wording, is_done: Callable[[Block], bool]
    ) -> None:
        self._is_done = is_done
        self._text = text
        self._has_reading_lists = "<read_first>" in text
        self._wording = wording
        self.sentences = Sentences(text, claims)
        self._labels = Labels(self.sentences, wording)
        self._asides = Asides(self.sentences, wording)
        # These two are cached, since lists and tables say the same of path after path.
        self._excuses = cache(lambda before, after: list(excuses_in(before, after, wording)))
        self._in_sentence = cache(lambda before, after: read_sentence(before, after, wording))

    def evidence(self, claim: PathClaim) -> Iterator[Reading]:
        """Yield every reading of the claim's wording. Of two that are as strong, the one to prefer comes first."""
        if justification(self._text, claim) is not None:
            yield Reading(MARK, Strength.MARK)
        before, after = self.sentences.around(claim)
        yield from self._excuses(before, after)
        for cue in self._main_cues(claim, before, after):
            strength = Strength.DIRECT if cue.is_direct else Strength.INFERRED
            yield Reading(self._without_false_hint_of_a_new_file(claim, cue), strength)
        yield from self._background(claim, before, after)

    def _main_cues(self, claim: PathClaim, before: str, after: str) -> list[Cue]:
        """Return the cues of the path's sentence, its table row and its label.

        Where the syntax gives a cue, as the command `rm x` does, the sentence and the label are not read.
        """
        if claim.syntax_cue:
            cues = [claim.syntax_cue, self._by_row(claim.block)]
        else:
            label = self._labels.inherited(claim.block, before)
            cues = [self._in_sentence(before, after), self._by_row(claim.block), label]
        return [cue for cue in cues if cue]

    def _background(self, claim: PathClaim, before: str, after: str) -> Iterator[Reading]:
        """Yield the readings that count only where they correct a vaguer one."""
        if self._holds_something_existing(before, after):
            yield _shows_it_is_there(Kind.EXISTING, "existing")
        if aside := self._asides.above(claim.block):
            yield aside
        if line_number := _by_line_number(claim, after):
            yield line_number
        if self._has_reading_lists and self._is_in_a_reading_list(claim.start):
            yield _shows_it_is_there(Kind.CITATION, "<read_first>")
        if claim.syntax is Syntax.LINK or claim.shape.sigil:  # `[x](x)` or `@x`
            yield _shows_it_is_there(Kind.LINK, "a link")

    def _holds_something_existing(self, before: str, after: str) -> bool:
        """Whether the sentence places an existing thing in the path, as "Reuse the existing helper in x" does."""
        if not re.search(_EXISTING_THING_IN, before):
            return False
        cue = self._in_sentence(before, after)
        if cue is None:
            return True
        # In two cases the path may be where the thing goes, and not where it is.
        if cue.action is not Action.USE:  # "Move the existing helper in x"
            return False
        is_added = cue.kind is Kind.VERB and cue.group is Verb.ADDS  # "Add the existing helper in x"
        return not is_added

    def _is_in_a_reading_list(self, offset: int) -> bool:
        """Whether the offset is in a `<read_first>` element, in which a GSD plan lists what a task must read."""
        start = max(offset - _LONGEST_READING_LIST, 0)
        last_opened = self._text.rfind("<read_first>", start, offset)
        last_closed = self._text.rfind("</read_first>", start, offset)
        return last_opened > last_closed

    def _without_false_hint_of_a_new_file(self, claim: PathClaim, cue: Cue) -> Cue:
        """Return the cue, or a replacement if the cue hints at a new file and the file's name does not bear that out.

        Implement RetryPolicy in retry_policy.py    the name fits the work, so the file is perhaps new
        [x] Implement retries in client.py          work was done in the file, so the file is there
        Implement retries in client.py              nothing tells whether the file is new
        """
        if cue.kind is Kind.TEST and not re.search("(?i)test|spec", claim.shape.path):
            return NO_CUE  # In "Test the cache in cache.py", the path is what is tested, and no new test.
        is_perhaps_a_new_file = cue.action is Action.WRITE and claim.shape.is_file
        if not is_perhaps_a_new_file or is_named_after_its_work(self._text, claim):
            return cue
        if cue.is_place_of_work and self._is_done(claim.block):
            return Cue(Kind.TICKED_TASK, Action.USE, f"[x] {cue.words}", is_direct=True)
        if cue.is_container:
            return Cue(Kind.NONE, Action.MENTION, cue.words)  # The words are kept for reports to quote.
        return cue

    def _by_row(self, cell: Block) -> Cue | None:
        """Return the cue of the other cells in a table's row, or of the column's header. A direct cue is preferred."""
        if cell.row is None:
            return None
        cues = list(self._cues_of_row(cell))
        for cue in cues:
            if cue.is_direct:
                return cue
        return cues[0] if cues else None

    def _cues_of_row(self, cell: Block) -> Iterator[Cue]:
        for text in self.sentences.beside(cell):
            if text.lstrip().startswith(THING):  # That cell is about a path or a name of its own.
                continue
            if cue := self._in_sentence("", f"- {text}"):  # The cell is read as a remark: "x - add metadata".
                yield cue
        if cell.column and cell.column is not cell:
            header = self._labels.cue_of(cell.column)
            if header:
                yield header._replace(origin=Origin.LABEL)


def _by_line_number(claim: PathClaim, after: str) -> Reading | None:
    """Return the reading of a line number, since only a file that is there has lines.

    A suffix, as in `a.py:12`, is part of the path, so it is direct and overrules even "perhaps created". A number in
    the words after the path, as in "a.py (line 12)", is less closely tied to it, and overrules only a mere mention.
    """
    if re.match(_LINE_SUFFIX, claim.shape.suffix):
        cue = Cue(Kind.LINE_NUMBER, Action.USE, "a line number", is_direct=True)
        return Reading(cue, Strength.BACKGROUND, corrects=(Action.WRITE, Action.MENTION))
    if re.match(_LINE_IN_WORDS, after):
        return _shows_it_is_there(Kind.LINE_NUMBER, "a line number")
    return None


def _shows_it_is_there(kind: Kind, words: str) -> Reading:
    """Return a reading that turns a mere mention into a use of the path."""
    return Reading(Cue(kind, Action.USE, words), Strength.BACKGROUND, corrects=(Action.MENTION,))

"""Gathers every reading of what a plan does with a path; `cue.strongest_cue` chooses among them.

Under the heading "Non-goals", the line "Edit `a.py:12`" has three readings: one from its verb, one from the heading
and one from the line number. Throughout, `before` and `after` are the path's sentence on either side of the path, in
lower case, with `THING` in place of other paths and code.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import MARK, NO_CUE, Action, Cue, Kind, Origin, Reading, Relation, Strength, Verb
from plan_gates.plan.intent.excuses import excuses_in
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.labels import Labels
from plan_gates.plan.intent.lead_in import read_before
from plan_gates.plan.intent.marks import justification
from plan_gates.plan.intent.remarks import read_after
from plan_gates.plan.intent.sentences import Sentences
from plan_gates.plan.wording import ANYWHERE, WORDS, Wording

# These bounds, in characters, keep the work on one path small in a plan of any size.
_LONGEST_REMARK = 200
_LONGEST_READING_LIST = 4000
_NAME_REACH_BEFORE = 200
_NAME_REACH_AFTER = 100

_STEM = 4  # letters that "retry" shares with "retries"
_LONGEST_SHORT_WORD = 2  # letters; "db" and "ui" are found inside many other words

_EXISTING_THING_IN = r"\bexisting(?: \S+){1,3} (?:in|at|from) $"  # matches "existing retry helper in "
_LINE_SUFFIX = r"[:#]L?\d"  # matches the start of ":12" and of "#L12"
_LINE_IN_WORDS = r" ?[(,:—–-]? ?(?:at |around )?(?:lines? ~?\d|l\d{2})"  # matches " (line 4" and " at l12"
_WORD_IN_A_NAME = r"[A-Z]?[a-z]{2,}|[A-Z]{2,}"  # matches "Retry" and "Policy" in "RetryPolicy"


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
        # Lists and tables say the same of path after path.
        self._excuses = cache(lambda before, after: list(excuses_in(before, after, wording)))
        self._in_sentence = cache(self._read_sentence)

    def evidence(self, claim: PathClaim) -> Iterator[Reading]:
        """Yield every reading of the claim's wording. Of two that are as strong, the one to prefer comes first."""
        if justification(self._text, claim) is not None:
            yield Reading(MARK, Strength.MARK)
        before, after = self.sentences.around(claim)
        yield from self._excuses(before, after)
        for cue in self._main_cues(claim, before, after):
            strength = Strength.DIRECT if cue.is_direct else Strength.INFERRED
            yield Reading(self._fitted(claim, cue), strength)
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
        if aside := self._labels.aside(claim.block):
            yield aside
        if re.match(_LINE_SUFFIX, claim.shape.suffix):
            cue = Cue(Kind.LINE_NUMBER, Action.USE, "a line number", is_direct=True)
            yield Reading(cue, Strength.BACKGROUND, corrects=(Action.WRITE, Action.MENTION))
        elif re.match(_LINE_IN_WORDS, after):
            yield _shows_it_is_there(Kind.LINE_NUMBER, "a line number")
        if self._has_reading_lists and self._is_in_a_reading_list(claim.start):
            yield _shows_it_is_there(Kind.CITATION, "<read_first>")
        if claim.syntax is Syntax.LINK or claim.shape.sigil:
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

    def _fitted(self, claim: PathClaim, cue: Cue) -> Cue:
        """Return the cue, or a replacement where the path's name or its task speaks against the path being new."""
        if cue.kind is Kind.TEST and not re.search("(?i)test|spec", claim.shape.path):
            return NO_CUE  # In "Test the cache in cache.py", the path is what is tested, and no new test.
        if cue.action is Action.WRITE and claim.shape.is_file:
            return self._fitted_write(claim, cue)
        return cue

    def _fitted_write(self, claim: PathClaim, cue: Cue) -> Cue:
        """Return a cue that says a file is perhaps created, or a replacement if the file is not likely to be new."""
        if self._is_named_after_its_work(claim):  # Such a file is likely to come with the work.
            return cue
        if cue.is_place_of_work and self._is_done(claim.block):
            # "[x] Implement retries in client.py" says that work was done in the file, so the file is there.
            return Cue(Kind.TICKED_TASK, Action.USE, f"[x] {cue.words}", is_direct=True)
        if cue.is_container:
            # "Implement retries in client.py" does not tell whether the file is new. Its words are still shown.
            return NO_CUE._replace(words=cue.words)
        return cue

    def _is_named_after_its_work(self, claim: PathClaim) -> bool:
        """Whether the text nearby has each word of the file's name: "Implement RetryPolicy in retry_policy.py"."""
        start, end = claim.outer
        text_before = self._text[max(claim.block.start, start - _NAME_REACH_BEFORE) : start]
        text_after = self._text[end : min(claim.block.end, end + _NAME_REACH_AFTER)]
        words = _words_of_file_name(claim.shape.path)
        return bool(words) and all(_is_in(word, text_before + text_after) for word in words)

    def _read_sentence(self, before: str, after: str) -> Cue | None:
        return self._by_keyword(before, after) or _by_grammar(before, after)

    def _by_keyword(self, before: str, after: str) -> Cue | None:
        """Return the cue of a word that counts anywhere in the sentence: one of another language, or the project's."""
        for group, action in ANYWHERE.items():
            keyword = self._wording.anywhere[group].found_in(f"{before}{THING}{after}")
            if not keyword:
                continue
            # A Japanese particle after the path says that something is made in the file, or removed from it.
            is_a_place = after.lstrip().startswith(tuple(WORDS["particles"]))
            if is_a_place and action is Action.CREATE:
                return Cue(Kind.KEYWORD, Action.WRITE, keyword, relation=Relation.PLACE)
            if is_a_place and action is Action.REMOVE:
                return Cue(Kind.KEYWORD, Action.USE, keyword, relation=Relation.PLACE)
            if keyword in self._wording.projects_own:
                return Cue(Kind.KEYWORD, action, keyword, is_direct=True, is_the_projects=True)
            # With no grammar to go by, a word for "create" may be about anything in the sentence.
            return Cue(Kind.KEYWORD, action, keyword, is_direct=action is not Action.CREATE)
        return None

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


def _by_grammar(before: str, after: str) -> Cue | None:
    """Return the cue of an English sentence, from the words before the path or from those after it."""
    lead_in = read_before(words_of(before))
    if _names_a_part(after):
        if lead_in is None:
            return None
        return Cue(Kind.VERB, Action.USE, lead_in.words, relation=Relation.PART)

    remark = read_after(words_of(after[:_LONGEST_REMARK]))
    if lead_in is None:
        return remark
    if _migrates_in_place(lead_in, after):
        return lead_in._replace(action=Action.USE, group=Verb.EDITS)
    return _weightier(lead_in, remark)


def _migrates_in_place(lead_in: Cue, after: str) -> bool:
    """Whether the sentence is like "migrate x to the new API", which is an edit, as it names no path to move to."""
    migrates_the_path = lead_in.verb == "migrate" and lead_in.relation is Relation.OBJECT
    return migrates_the_path and THING not in after


def _weightier(lead_in: Cue, remark: Cue | None) -> Cue:
    """Choose between the cue of the words before a path and that of the words after it."""
    if lead_in.is_direct and lead_in.action is not Action.USE:  # "Create x - update it later" creates x.
        return lead_in
    if remark and remark.is_direct:  # "Update x (new)" creates x too.
        return remark
    return lead_in


def _names_a_part(after: str) -> bool:
    """Whether the words after the path make it a part of the file, as in "replace x's header" and "add x entries"."""
    next_word = after[1:].partition(" ")[0]
    return after.startswith(("'s ", "’s ")) or next_word in WORDS["parts"]


def _shows_it_is_there(kind: Kind, words: str) -> Reading:
    """Return a reading that turns a mere mention into a use of the path."""
    return Reading(Cue(kind, Action.USE, words), Strength.BACKGROUND, corrects=(Action.MENTION,))


def _words_of_file_name(path: str) -> list[str]:
    """Return the words that tell what the file is about: "retry" and "policy" for `tests/test_retry_policy.py`."""
    file_name = path.rpartition("/")[2]
    stem = file_name.partition(".")[0]
    return [word for word in re.findall(_WORD_IN_A_NAME, stem) if word.lower() not in ("test", "spec")]


def _is_in(word: str, text: str) -> bool:
    """Whether the text has the word's start, as "retries" has "retry". A short word must stand whole."""
    if len(word) <= _LONGEST_SHORT_WORD:
        return word.lower() in words_of(text.lower())
    return word[:_STEM].lower() in text.lower()

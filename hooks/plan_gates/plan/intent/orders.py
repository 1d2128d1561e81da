"""Whether a plan orders a file to be written, or forbids it. To a cue, "do not modify x" is an edit like any other."""

import re
from collections.abc import Iterator

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action, Cue, Kind, Origin, Relation
from plan_gates.plan.intent.grammar import THING, words_of
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import WORDS

_WRITING = (Action.CREATE, Action.WRITE, Action.LIST, Action.REMOVE)
_NEAR = 40  # characters
_ONE_TOUCH = f"(?:{'|'.join(sorted(WORDS['touches']))})"
_TOUCH = rf"{_ONE_TOUCH}(?:(?:,? or |, |/)\w+)*"
_NOT = r"(?:(?:do|does|must|should|shall|will|may) not|don['’]t|never)"
_OTHER_PATHS = rf"(?:{THING}|[,/ ]|\b(?:and|or|nor)\b)*"
_NEGATED = re.compile(rf"(?:\b(?:not|never|nor|without|avoid)|n['’]t) (?:to |be |need to )?(?:{_ONE_TOUCH}|\w+ing\b)")
_WITHIN = r"(?:the |(?:anything|any files?|files) (?:in|under) )?"
# With any other subject, as in "the command must not modify x", it is about a program.
_BAN_BEFORE = re.compile(
    rf"(?:(?:^\W*|[:;—–] )(?:do not|don['’]t|never) {_TOUCH}|\b(?:we|you|this plan|this change) {_NOT} {_TOUCH}"
    rf"|^\W*(?:must not {_TOUCH}|(?:make )?no (?:changes|edits) to)):? {_WITHIN}{_OTHER_PATHS}$"
)
_CLAUSE_END = r"(?: (?:files?|folder|directory|at all|in any way|in this (?:plan|change|pr)))* ?(?:$|[.;:(—–]|- )"
# A name or a line after the path, or a remark that forbids something else, narrows a ban to that.
_NARROWED = re.compile(rf" {THING}|{_OTHER_PATHS}[(:—–-]+ ?(?:(?:the )?{THING}|lines? |{_NOT} (?!{_TOUCH}\W*$))")
_BAN_AFTER = re.compile(
    rf"{_OTHER_PATHS}[(:#—–-]* ?"
    rf"(?:{_NOT} (?:be )?{_TOUCH}(?: it)?|must (?:stay|remain) un(?:changed|touched))\)?{_CLAUSE_END}"
)
_LEAVE = re.compile(rf"\W*leave {_OTHER_PATHS} (?:alone|untouched|unchanged){_CLAUSE_END}")
_BAN_LABEL = re.compile(
    rf"\W*(?:(?:files?|paths|what) (?:that |we |you )?)?(?:(?:{_NOT}|not to) (?:be )?{_TOUCH}|off.limits)"
    r"(?: (?:these|the following)(?: files)?)?\W*"
)
_STAGE = re.compile(rf"\W*(?:(?:{'|'.join(sorted(WORDS['stages']))})[ -]?\d|\d+[a-z]?\.\d)")


def may_be_written(plan: Plan, claim: PathClaim) -> bool:
    """Whether the words could mean that the file is written, if only perhaps."""
    cue = plan.cue_of(claim)
    is_work = any(each.action in _WRITING or changes_the_file(each) for each in (cue, *plan.cues_of(claim)))
    return is_work and not _is_left_alone(plan, claim)


def is_to_be_written(plan: Plan, claim: PathClaim) -> bool:
    """Whether a step plainly makes, edits or removes the file."""
    cue = plan.cue_of(claim)
    if not (cue.action in _WRITING or changes_the_file(cue)) or _is_left_alone(plan, claim):
        return False
    before, after = plan.sentences.around(claim)
    if cue.kind is Kind.TEST and ("existing" in before or re.match(r" (?:\w+ )?pass", after)):
        return False
    return _is_an_order(cue, before) and not _is_optional(plan, claim) and not _is_background(plan, claim.block)


def _is_optional(plan: Plan, claim: PathClaim) -> bool:
    before, after = plan.sentences.around(claim)
    context = " | ".join([before + THING + after, *_remarks(plan, claim), _label(plan, claim.block)])
    return bool(
        re.search(rf"^\W*if\b|{THING} or $", before)
        or re.match(r"\W*(?:or|if)\b", after)
        or re.search(r"\boptional[),:\]]", f"{context} | {_heading(plan, claim.block)}")
        or plan.wording.phrases["perhaps"].found_in(context)
        or plan.is_put_off(claim.block)
    )


def _is_background(plan: Plan, block: Block) -> bool:
    titles = (_label(plan, block), _heading(plan, block))
    return not plan.task_of(block) and any(each.startswith(tuple(WORDS["background"])) for each in titles)


def _is_an_order(cue: Cue, before: str) -> bool:
    """ "Update x" is one. "The updated x" and "the server stores it in x" only describe."""
    if cue.origin is not Origin.SENTENCE:
        return cue.origin is Origin.LABEL and (cue.is_direct or cue.kind in (Kind.FILE_LIST, Kind.TWO_VERBS))
    if cue.kind is Kind.ADJECTIVE:
        return cue.is_direct
    if cue.kind is not Kind.VERB or not cue.verb:
        return cue.kind is not Kind.ARROW
    words = words_of(before)
    if words[:2] == [cue.verb, ":"]:  # "Modified: x"
        return cue.relation is not Relation.LOOSE
    leads = (words[at - 1] if at else "" for at, word in enumerate(words) if word == cue.verb)
    opens_a_clause = any(not lead.isalpha() or lead in WORDS["order_leads"] for lead in leads)
    is_plain = not cue.verb.endswith(("s", "ed", "ing", "new"))
    return opens_a_clause and is_plain and cue.relation not in (Relation.SOURCE, Relation.LOOSE)


def _is_left_alone(plan: Plan, claim: PathClaim) -> bool:
    before, after = plan.sentences.around(claim)
    clause = re.split("[;:—–]", re.sub(rf":? {_OTHER_PATHS}$", "", before))[-1]
    remarks = (re.split(r"(?<=\w)[;,:(—–]", each)[0] for each in (after, *_remarks(plan, claim)))
    starts = [" ".join(each.strip(f" (:—–-#{THING}").split()[:3]) for each in remarks]
    texts = [clause[-_NEAR:], *starts, _label(plan, claim.block)]
    says_so = any(_NEGATED.search(each) or plan.wording.phrases["left_alone"].found_in(each) for each in texts)
    return says_so or _has_a_ban(plan, claim)


def is_forbidden(plan: Plan, claim: PathClaim) -> bool:
    """Whether it forbids any change to the whole file or folder, for the whole of the work."""
    if claim.shape.suffix or not _has_a_ban(plan, claim) or _is_in_one_task(plan, claim):
        return False
    context = " | ".join([plan.sentences.prose_of(claim.block), *_remarks(plan, claim), _label(plan, claim.block)])
    return not plan.wording.phrases["limits"].found_in(context)


def _has_a_ban(plan: Plan, claim: PathClaim) -> bool:
    before, after = plan.sentences.around(claim)
    is_whole = re.match(_OTHER_PATHS + _CLAUSE_END, after) and not _NARROWED.match(after)
    if is_whole and _BAN_BEFORE.search(before):
        return True
    if not re.fullmatch(rf"\W*{_WITHIN}{_OTHER_PATHS}", before):
        return bool(_LEAVE.match(before + THING + after))
    is_under_a_ban = is_whole and _BAN_LABEL.fullmatch(_label(plan, claim.block))
    return bool(is_under_a_ban or any(map(_BAN_AFTER.match, (after, *_remarks(plan, claim)))))


def _is_in_one_task(plan: Plan, claim: PathClaim) -> bool:
    text = plan.source.text
    if plan.task_of(claim.block) or text.rfind("<task", 0, claim.start) > text.rfind("</task", 0, claim.start):
        return True
    return any(each.level != 1 and _STAGE.match(plan.sentences.start_of(each)) for each in _blocks_above(claim.block))


def _blocks_above(block: Block) -> Iterator[Block]:
    while above := block.parent or block.heading:
        yield (block := above)


def _heading(plan: Plan, block: Block) -> str:
    return plan.sentences.start_of(block.heading) if block.heading else ""


def _label(plan: Plan, block: Block) -> str:
    """Return the nearest words that introduce the block."""
    label = block.parent or block.lead or block.heading
    return plan.sentences.last_of(label) if label else ""


def _remarks(plan: Plan, claim: PathClaim) -> list[str]:
    """Return what is said of the path outside its sentence: the rest of its row, in a table or a tree."""
    if claim.block.kind == "code":
        return [plan.source.text[claim.outer[1] : claim.outer[1] + 5 * _NEAR].partition("\n")[0].lower()]
    return [plan.sentences.start_of(cell) for cell in (claim.block.row or [])[:20] if cell is not claim.block]

"""Decides whether a path's absence is a fault."""

import posixpath
from collections.abc import Iterator, Sequence

from plan_gates.facts.facts import Facts
from plan_gates.facts.places import Place, Resolver, Unreachable
from plan_gates.gates.paths.answer import Answer, Status
from plan_gates.gates.paths.evidence import Evidence, absent_folders
from plan_gates.gates.paths.recognition import Recognition
from plan_gates.gates.paths.weights import Verdict, weigh
from plan_gates.plan.claim import Claim
from plan_gates.plan.cue import EXISTING, MARK, NEW, Action
from plan_gates.plan.declarations import Declaration, Declarations
from plan_gates.plan.plan import Plan


class Absences:
    """For one plan. The quick reasons come first, so that a clean plan seldom searches the repository."""

    def __init__(self, plan: Plan, resolver: Resolver, facts: Facts, strict: bool) -> None:
        self._plan = plan
        self._resolver = resolver
        self._strict = strict
        self._suggestions = facts.suggestions
        self._own = Declarations(plan)
        self._recognition = Recognition(plan, resolver)
        self._evidence = Evidence(plan, self._own, resolver, facts)

    def explain(self, claims: Sequence[Claim], place: Place) -> Answer:
        if doubt := self._recognition.doubt(claims[0], place):
            return Answer(Status.NOT_CHECKABLE, doubt)
        said = self._own.of(place.path)
        if decisive := next(self._decisive(said, place), None):
            return decisive
        is_vouched_for = self._strict and bool(_excuse_in(said) or self._resolver.unreachable(claims[0], place))
        paths = [claim for claim in claims if self._recognition.is_a_path(claim, place, is_vouched_for)]
        # A tree's leaf is only a piece of the path, so the whole is reported where the plan writes it out.
        paths.sort(key=lambda claim: bool(claim.base) and claim.is_drawn)
        if not paths:
            return _passed(said, Answer(Status.NOT_A_PATH, "nothing shows that it is a path of this repository"))
        if self._strict:
            return (
                self._out_of_reach(paths[0], place) or self._elsewhere(paths[0], place) or self._unmarked(paths, said)
            )
        return self._weighed(paths, place, said)

    def _decisive(self, said: Sequence[Declaration], place: Place) -> Iterator[Answer]:
        """What no other evidence can outweigh: the mark, and the project's own cues."""
        for each in said:
            if each.cue == MARK and EXISTING in (cue.name for cue in self._plan.cues_of(each.claim)):
                yield Answer(Status.MISSING, "marked, but called existing", each.claim)
            elif each.cue == MARK:
                yield Answer(Status.NEW, str(each), each.claim)
            elif each.cue.is_the_projects and each.cue.action is not Action.USE and not self._strict:
                yield _passed([each], Answer(Status.EXCUSED, str(each)))
        for folder in absent_folders(place.path, self._resolver.files) if self._plan.has_marks else ():
            for maker in self._own.creating_within(folder, besides=place.path):
                if maker.cue == MARK and (folder == place.path or not maker.claim.shape.is_file):
                    yield Answer(Status.NEW, f"{maker} makes {folder}/")

    def _weighed(self, claims: Sequence[Claim], place: Place, said: Sequence[Declaration]) -> Answer:
        first = claims[0]
        if any(
            each.cue.action is Action.CREATE and each.cue.is_direct for each in said[:1]
        ) and not _is_called_existing(said):
            return _passed(said, Answer(Status.NEW, ""))  # the commonest case, which no weighing would change
        if answer := self._elsewhere(first, place):
            return answer
        cues = self._evidence.cues(claims, place)
        verdict, score = weigh(cues)
        if verdict is not Verdict.PASS and self._suggestions.near_miss(place.path):  # costly, so asked last
            cues = (*cues, "name.near_miss")
            verdict, score = weigh(cues)
        why = f"its cues weigh {score:+.1f}"
        if verdict is Verdict.PASS:
            answer = _passed(said, Answer(Status.NEW, why))
        elif verdict is Verdict.WARN:
            answer = Answer(Status.DOUBTFUL, why, first)
        else:
            answer = Answer(Status.MISSING if self._is_relied_on(claims) else Status.UNDECLARED, why, first)
        return ((answer.is_fault and self._out_of_reach(first, place)) or answer)._replace(cues=cues)

    def _unmarked(self, claims: Sequence[Claim], said: Sequence[Declaration]) -> Answer:
        excuse = _excuse_in(said)
        if excuse and excuse.cue.action in (*NEW, Action.LIST):
            return Answer(Status.UNMARKED, "new by wording alone, which --strict does not accept", claims[0])
        status = Status.MISSING if self._is_relied_on(claims) else Status.UNDECLARED
        return Answer(status, "--strict accepts only the mark", claims[0])

    def _is_relied_on(self, claims: Sequence[Claim]) -> bool:
        return any(self._plan.cue_of(claim).action in (Action.USE, Action.REMOVE) for claim in claims)

    def _out_of_reach(self, claim: Claim, place: Place) -> Answer | None:
        reason = self._resolver.unreachable(claim, place)
        if reason is None:
            return None
        must_be_on_disk = (
            self._strict and reason in (Unreachable.OUTSIDE, Unreachable.IGNORED) and claim.base is not None
        )
        candidates = (path for path, _ in self._resolver.candidates(claim))
        if must_be_on_disk and not any(map(self._resolver.files.is_on_disk, candidates)):
            return None
        return Answer(Status.NOT_CHECKABLE, reason.value)

    def _elsewhere(self, claim: Claim, place: Place) -> Answer | None:
        if found := self._resolver.by_stem(claim, place):
            return Answer(Status.PRESENT, f"short for {found}")
        if self._recognition.is_import(claim) and (found := self._resolver.as_import(claim)):
            return Answer(Status.PRESENT, f"an import of {posixpath.basename(found)}")
        tails = self._resolver.by_tail(claim)
        if len(tails) == 1:
            return Answer(Status.PRESENT, f"the tail of {tails[0]}", found=tails[0])
        return Answer(Status.PRESENT, f"the tail of {len(tails)} tracked paths") if tails else None


def _is_called_existing(said: Sequence[Declaration]) -> bool:
    return any(each.cue.name == EXISTING for each in said)


def _excuse_in(said: Sequence[Declaration]) -> Declaration | None:
    """The first thing that is said which would explain the absence."""
    is_relied_on = False
    for each in said:
        action = each.cue.action
        is_relied_on = is_relied_on or (action is Action.USE and each.cue.is_direct)
        if action in (Action.CREATE, Action.REMOVE, Action.ALLOW_ABSENCE) or (
            action in (Action.WRITE, Action.LIST) and not is_relied_on
        ):
            return each
    return None


def _passed(said: Sequence[Declaration], otherwise: Answer) -> Answer:
    excuse = _excuse_in(said)
    if excuse is None:
        return otherwise
    if excuse.cue.action in (*NEW, Action.LIST):
        return Answer(Status.NEW, str(excuse), excuse.claim)
    return Answer(Status.EXCUSED, f"{excuse.cue.action.value}: {excuse}")

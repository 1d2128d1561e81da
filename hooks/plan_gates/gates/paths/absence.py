"""Decides whether a path's absence is a fault."""

import posixpath
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from plan_gates.facts.facts import Facts
from plan_gates.facts.places import Place, Resolver, Unreachable
from plan_gates.facts.presence import Presence
from plan_gates.facts.siblings import Siblings
from plan_gates.gates.paths.recognition import Recognition
from plan_gates.plan.claim import Claim, Origin
from plan_gates.plan.cue import MARK, NEW, Action
from plan_gates.plan.declarations import Declaration, Declarations
from plan_gates.plan.extract.shape import UNKNOWN_KIND
from plan_gates.plan.plan import Plan


class Status(Enum):
    PRESENT = "present"
    NEW = "to be created"
    EXCUSED = "excused"
    NOT_CHECKABLE = "not checkable"
    NOT_A_PATH = "not a path"
    MISSING = "missing"
    UNDECLARED = "undeclared"
    UNMARKED = "new, but not marked"
    REMOVED = "removed by this commit"


class Answer(NamedTuple):
    status: Status
    why: str
    claim: Claim | None = None  # the one to report, or the one that creates the path
    found: str | None = None  # where it turned out to be
    is_marked: bool = False

    @property
    def is_fault(self) -> bool:
        return self.status in (Status.MISSING, Status.UNDECLARED, Status.UNMARKED)


class Absences:
    def __init__(self, plan: Plan, resolver: Resolver, facts: Facts, strict: bool) -> None:
        self._plan = plan
        self._resolver = resolver
        self._files = resolver.files
        self._facts = facts
        self._strict = strict
        self._recognition = Recognition(plan, resolver)
        self._own = Declarations(plan)

    def explain(self, claims: Sequence[Claim], place: Place) -> Answer:
        """The quick reasons come first, so that a clean plan seldom lists the repository."""
        doubt = claims[0].shape.doubt
        if doubt == UNKNOWN_KIND and place.anchored and posixpath.splitext(place.path)[1] in self._files.extensions:
            claims = [each._replace(shape=each.shape._replace(is_file=True)) for each in claims]
        elif doubt:
            return Answer(Status.NOT_CHECKABLE, doubt)
        excuse = self._declared(self._own, place)
        if excuse and (not self._strict or excuse.is_marked):
            return excuse
        is_vouched_for = bool(excuse) or (self._strict and self._resolver.unreachable(claims[0], place) is not None)
        claims = [claim for claim in claims if self._recognition.is_a_path(claim, place, is_vouched_for)]
        # A tree's leaf is only a piece of the path, so the whole is reported where the plan writes it out.
        claims.sort(key=lambda claim: bool(claim.base) and claim.is_drawn)
        if not claims:
            return Answer(Status.NOT_A_PATH, "nothing shows that it is a path of this repository")
        answer = self._out_of_reach(claims[0], place) or self._elsewhere(claims, place)
        if answer is None and not self._strict:
            answer = self._declared_nearby(place)
        return answer or self._fault(claims, is_new=bool(excuse and excuse.status is Status.NEW))

    def _declared(self, declarations: Declarations, place: Place) -> Answer | None:
        said = declarations.of(place.path)
        if declarations.are_notes:
            said = [each for each in said if each.cue.is_direct]
        # Once a plan has said outright that a file is there, "write the cache in it" does not make it new.
        relied_on = declarations is not self._own and self._is_relied_on(self._own.of(place.path))
        for number, each in enumerate(sorted(said, key=lambda each: each.cue != MARK)):
            action = each.cue.action
            if action is Action.WRITE and (relied_on or self._is_relied_on(said[:number]) or _is_vague(each, place)):
                continue
            if action is Action.LIST and not _is_vague(each, place) and not any(map(_is_worked_on, said)):
                return _new(each, declarations is self._own)
            if action in NEW:
                return _new(each, declarations is self._own)
            if action in (Action.REMOVE, Action.ALLOW_ABSENCE) and not _is_vague(each, place):
                return Answer(Status.EXCUSED, f"{action.value}: {each}")
        surely = any(map(_is_worked_on, self._own.of(place.path)))
        for folder in self._absent_folders(place.path):
            maker = declarations.creating_within(folder, besides=place.path, surely=surely)
            if maker and (not self._strict or self._is_marked(maker, folder, place)):
                return Answer(Status.NEW, f"{maker} makes {folder}/", is_marked=maker.cue == MARK)
        return None

    def _is_relied_on(self, said: Sequence[Declaration]) -> bool:
        return any(each.cue.action is Action.USE and each.cue.is_direct for each in said[:20])

    def _is_marked(self, maker: Declaration, folder: str, place: Place) -> bool:
        return maker.cue == MARK and (folder == place.path or not maker.claim.shape.is_file)

    def _absent_folders(self, path: str) -> Iterator[str]:
        while path and not path.endswith("..") and self._files.presence(path) in (Presence.ABSENT, Presence.UNTRACKED):
            yield path
            path = posixpath.dirname(path)

    @cached_property
    def _siblings(self) -> Siblings:
        return self._facts.siblings_for(self._plan)

    @cached_property
    def _nearby(self) -> list[str]:
        return self._siblings.of(self._plan.source.name)

    def _declared_nearby(self, place: Place) -> Answer | None:
        for needle in self._absent_folders(place.path):
            for declarations in self._siblings.naming(self._nearby, needle):
                answer = self._declared(declarations, place)
                if answer and (answer.status is Status.NEW or needle == place.path):
                    return answer
        return None

    def _out_of_reach(self, claim: Claim, place: Place) -> Answer | None:
        reason = self._resolver.unreachable(claim, place)
        if reason is None:
            return None
        must_be_on_disk = (
            self._strict and reason in (Unreachable.OUTSIDE, Unreachable.IGNORED) and claim.base is not None
        )
        if must_be_on_disk and not any(self._files.is_on_disk(path) for path, _ in self._resolver.candidates(claim)):
            return None
        return Answer(Status.NOT_CHECKABLE, reason.value)

    def _elsewhere(self, claims: Sequence[Claim], place: Place) -> Answer | None:
        claim = claims[0]
        if found := self._resolver.by_stem(claim, place):
            return Answer(Status.PRESENT, f"short for {found}")
        tails = self._resolver.by_tail(claim)
        if len(tails) == 1:
            return Answer(Status.PRESENT, f"the tail of {tails[0]}", found=tails[0])
        return Answer(Status.PRESENT, f"the tail of {len(tails)} tracked paths") if tails else None

    def _fault(self, claims: Sequence[Claim], is_new: bool) -> Answer:
        if is_new:
            return Answer(Status.UNMARKED, "new by wording alone, which --strict does not accept", claims[0])
        for claim in claims:
            cue = self._plan.cue_of(claim)
            if cue.action in (Action.USE, Action.REMOVE):
                return Answer(Status.MISSING, f"{cue.action.value}: {Declaration(self._plan, claim, cue)}", claims[0])
        return Answer(Status.UNDECLARED, "no wording says that it is new", claims[0])


def _new(declaration: Declaration, is_own: bool) -> Answer:
    return Answer(
        Status.NEW,
        str(declaration),
        declaration.claim if is_own else None,
        is_marked=declaration.cue == MARK,
    )


def _is_worked_on(declaration: Declaration) -> bool:
    """A command that runs a file is no sign that it is there today: the steps before may have written it."""
    is_run = declaration.claim.origin is Origin.COMMAND
    return declaration.cue.action is Action.USE and not is_run


def _is_vague(declaration: Declaration, place: Place) -> bool:
    """A bare name, such as README.md, may be another file than the one with the full path."""
    return "/" in place.path and "/" not in declaration.claim.full_path and not declaration.cue.is_direct

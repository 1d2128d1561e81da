"""Step 4: decides whether a path's absence is a fault."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from plan_gates.gates.paths.claims import Claims
from plan_gates.gates.paths.declarations import NEW, Declaration, Declarations, Siblings, full_path
from plan_gates.gates.paths.mention import Intent, Mention, Origin
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.resolve import Place, Resolver, Unreachable
from plan_gates.gates.paths.shape import UNKNOWN_KIND
from plan_gates.repo.repository import Presence


class Verdict(Enum):
    PRESENT = "present"
    NEW = "to be created"
    EXCUSED = "excused"
    NOT_CHECKABLE = "not checkable"
    NOT_A_PATH = "not a path"
    MISSING = "missing"
    UNDECLARED = "undeclared"


class Ruling(NamedTuple):
    verdict: Verdict
    why: str
    mention: Mention | None = None  # the one to report, or the one that creates the path
    found: str | None = None  # where it turned out to be
    is_marked: bool = False


class AbsenceJudge:
    def __init__(self, plan: Plan, resolver: Resolver, siblings: Siblings, strict: bool) -> None:
        self._plan = plan
        self._resolver = resolver
        self._repository = resolver.repository
        self._siblings = siblings
        self._strict = strict
        self._claims = Claims(plan, resolver)
        self._own = Declarations(plan)

    def rule_on(self, mentions: Sequence[Mention], place: Place) -> Ruling:
        """The quick reasons come first, so that a clean plan seldom lists the repository."""
        doubt = mentions[0].shape.doubt
        if (
            doubt == UNKNOWN_KIND
            and place.anchored
            and posixpath.splitext(place.path)[1] in self._repository.extensions
        ):
            mentions = [each._replace(shape=each.shape._replace(is_file=True)) for each in mentions]
        elif doubt:
            return Ruling(Verdict.NOT_CHECKABLE, doubt)
        excuse = self._declared(self._own, place)
        if excuse and (not self._strict or excuse.is_marked):
            return excuse
        is_vouched_for = bool(excuse) or (self._strict and self._resolver.unreachable(mentions[0], place) is not None)
        claims = [mention for mention in mentions if self._claims.is_claim(mention, place, is_vouched_for)]
        # A tree's leaf is only a piece of the path, so the whole is reported where the plan writes it out.
        claims.sort(key=lambda mention: bool(mention.base) and mention.is_drawn)
        if not claims:
            return Ruling(Verdict.NOT_A_PATH, "nothing shows that it is a path of this repository")
        ruling = self._out_of_reach(claims[0], place) or self._elsewhere(claims, place)
        if ruling is None and not self._strict:
            ruling = self._declared_nearby(place)
        return ruling or self._fault(claims, is_new=bool(excuse and excuse.verdict is Verdict.NEW))

    def _declared(self, declarations: Declarations, place: Place) -> Ruling | None:
        said = declarations.of(place.path)
        if declarations.are_notes:
            said = [each for each in said if each.reading.explicit]
        # Once a plan has said outright that a file is there, "write the cache in it" does not make it new.
        relied_on = declarations is not self._own and self._is_relied_on(self._own.of(place.path))
        for number, each in enumerate(sorted(said, key=lambda each: each.reading.intent is not Intent.MARKED)):
            intent = each.reading.intent
            if intent is Intent.MAY_CREATE and (
                relied_on or self._is_relied_on(said[:number]) or _is_vague(each, place)
            ):
                continue
            if intent is Intent.LISTED and not _is_vague(each, place) and not any(map(_is_worked_on, said)):
                return _new(each, declarations is self._own)
            if intent in NEW:
                return _new(each, declarations is self._own)
            if intent in (Intent.REMOVES, Intent.EXCUSED) and not _is_vague(each, place):
                return Ruling(Verdict.EXCUSED, f"{intent.value}: {each}")
        surely = any(map(_is_worked_on, self._own.of(place.path)))
        for folder in self._absent_folders(place.path):
            maker = declarations.creating_within(folder, besides=place.path, surely=surely)
            if maker and (not self._strict or self._is_marked(maker, folder, place)):
                return Ruling(Verdict.NEW, f"{maker} makes {folder}/", is_marked=maker.reading.intent is Intent.MARKED)
        return None

    def _is_relied_on(self, said: Sequence[Declaration]) -> bool:
        return any(each.reading.intent is Intent.EDITS and each.reading.explicit for each in said[:20])

    def _is_marked(self, maker: Declaration, folder: str, place: Place) -> bool:
        return maker.reading.intent is Intent.MARKED and (folder == place.path or not maker.mention.shape.is_file)

    def _absent_folders(self, path: str) -> Iterator[str]:
        while (
            path
            and not path.endswith("..")
            and self._repository.presence(path) in (Presence.ABSENT, Presence.UNTRACKED)
        ):
            yield path
            path = posixpath.dirname(path)

    @cached_property
    def _nearby(self) -> list[str]:
        return self._siblings.of(self._plan.source.name)

    def _declared_nearby(self, place: Place) -> Ruling | None:
        for needle in self._absent_folders(place.path):
            for declarations in self._siblings.naming(self._nearby, needle):
                ruling = self._declared(declarations, place)
                if ruling and (ruling.verdict is Verdict.NEW or needle == place.path):
                    return ruling
        return None

    def _out_of_reach(self, mention: Mention, place: Place) -> Ruling | None:
        reason = self._resolver.unreachable(mention, place)
        if reason is None:
            return None
        if self._strict and reason is not Unreachable.SUBMODULE and mention.base is not None:
            paths = (os.path.join(self._repository.root, path) for path, _ in self._resolver.candidates(mention))
            if not any(map(os.path.lexists, paths)):
                return None
        return Ruling(Verdict.NOT_CHECKABLE, reason.value)

    def _elsewhere(self, claims: Sequence[Mention], place: Place) -> Ruling | None:
        mention = claims[0]
        if found := self._resolver.by_stem(mention, place):
            return Ruling(Verdict.PRESENT, f"short for {found}")
        tails = self._resolver.by_tail(mention)
        if len(tails) == 1:
            return Ruling(Verdict.PRESENT, f"the tail of {tails[0]}", found=tails[0])
        return Ruling(Verdict.PRESENT, f"the tail of {len(tails)} tracked paths") if tails else None

    def _fault(self, claims: Sequence[Mention], is_new: bool) -> Ruling:
        if is_new:
            return Ruling(Verdict.UNDECLARED, "new by wording alone, which --strict does not accept", claims[0])
        for mention in claims:
            reading = self._plan.intents.read(mention)
            if reading.intent in (Intent.EDITS, Intent.REMOVES):
                return Ruling(
                    Verdict.MISSING, f"{reading.intent.value}: {Declaration(self._plan, mention, reading)}", claims[0]
                )
        return Ruling(Verdict.UNDECLARED, "no wording says that it is new", claims[0])


def _new(declaration: Declaration, is_own: bool) -> Ruling:
    return Ruling(
        Verdict.NEW,
        str(declaration),
        declaration.mention if is_own else None,
        is_marked=declaration.reading.intent is Intent.MARKED,
    )


def _is_worked_on(declaration: Declaration) -> bool:
    """A command that runs a file is no sign that it is there today: the steps before may have written it."""
    is_run = declaration.mention.origin is Origin.COMMAND
    return declaration.reading.intent is Intent.EDITS and not is_run


def _is_vague(declaration: Declaration, place: Place) -> bool:
    """A bare name, such as README.md, may be another file than the one with the full path."""
    return "/" in place.path and "/" not in full_path(declaration.mention) and not declaration.reading.explicit

"""Gathers what is known of one absent path. verdict.py decides from that."""

import posixpath
from functools import cached_property

from plan_gates.gates.paths.evidence import Evidence, absent_folders
from plan_gates.gates.paths.recognition import Recognition
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import EXISTING, MARK, NEW, Action
from plan_gates.plan.declarations import Declaration
from plan_gates.project.paths import NamedPath
from plan_gates.project.places import Unreachable


class AbsentPath:
    """Each question is answered when it is first asked, so that a clean plan seldom searches the repository."""

    def __init__(self, path: NamedPath, recognition: Recognition, evidence: Evidence, strict: bool) -> None:
        self.plan, self.place, self.strict = path.plan, path.place, strict
        self.mentions = path.claims
        self._recognition = recognition
        self._evidence = evidence
        self._resolver = path.plan.resolver

    @cached_property
    def said(self) -> list[Declaration]:
        """All that the plan says of the path, however it spells it."""
        return self.plan.declarations.of(self.place.path)

    @cached_property
    def claims(self) -> list[PathClaim]:
        """The mentions that are surely of a path. A tree's leaf is only a piece of one, so those come last."""
        is_known = self.strict and bool(self.excuse or self._resolver.unreachable(self.mentions[0], self.place))
        claims = (each for each in self.mentions if self._recognition.is_a_path(each, self.place, is_known))
        return sorted(claims, key=lambda claim: bool(claim.base) and claim.is_drawn)

    @cached_property
    def excuse(self) -> Declaration | None:
        """The first thing that is said which would explain the absence."""
        is_relied_on = False
        for each in self.said:
            action = each.cue.action
            is_relied_on = is_relied_on or (action is Action.USE and each.cue.is_direct)
            if action in (Action.CREATE, Action.REMOVE, Action.ALLOW_ABSENCE) or (
                action in (Action.WRITE, Action.LIST) and not is_relied_on
            ):
                return each
        return None

    @cached_property
    def cues(self) -> tuple[str, ...]:
        return self._evidence.cues(self.claims, self.place)

    def doubt(self) -> str:
        return self._recognition.doubt(self.mentions[0], self.place)

    def mark(self) -> Declaration | None:
        return next((each for each in self.said if each.cue == MARK), None)

    def mark_on_an_existing_file(self) -> Declaration | None:
        mark = self.mark()
        return mark if mark and EXISTING in (cue.name for cue in self.plan.cues_of(mark.claim)) else None

    def mark_on_its_folder(self) -> Declaration | None:
        path = self.place.path
        for folder in absent_folders(path, self._resolver.files) if self.plan.has_marks else ():
            for maker in self.plan.declarations.creating_within(folder, besides=path):
                if maker.cue == MARK and (folder == path or not maker.claim.shape.is_file):
                    return maker
        return None

    def projects_own_cue(self) -> Declaration | None:
        return next(
            (each for each in self.said if each.cue.is_the_projects and each.cue.action is not Action.USE), None
        )

    def is_no_path(self) -> bool:
        return not self.claims

    def is_created_outright(self) -> bool:
        is_created = any(each.cue.action is Action.CREATE and each.cue.is_direct for each in self.said[:1])
        return is_created and all(each.cue.name != EXISTING for each in self.said)

    def is_new_by_wording(self) -> bool:
        return self.excuse is not None and self.excuse.cue.action in (*NEW, Action.LIST)

    def is_relied_on(self) -> bool:
        return any(self.plan.cue_of(claim).action in (Action.USE, Action.REMOVE) for claim in self.claims)

    def other_spelling(self) -> str | None:
        """How the path is a short way to write one that is there."""
        claim = self.claims[0]
        if found := self._resolver.by_stem(claim, self.place):
            return f"short for {found}"
        if self._recognition.is_import(claim) and (found := self._resolver.as_import(claim)):
            return f"an import of {posixpath.basename(found)}"
        return None

    @cached_property
    def tails(self) -> list[str]:
        """The tracked paths that end in it."""
        return self._resolver.by_tail(self.claims[0])

    def why_out_of_reach(self) -> str | None:
        """Under --strict, a path that is ignored or outside the repository must at least be on this disk."""
        claim = self.claims[0]
        reason = self._resolver.unreachable(claim, self.place)
        if self.strict and reason in (Unreachable.OUTSIDE, Unreachable.IGNORED) and claim.base is not None:
            candidates = (path for path, _ in self._resolver.candidates(claim))
            reason = reason if any(map(self._resolver.files.is_on_disk, candidates)) else None
        return reason.value if reason else None

"""Gathers, by name, every cue that bears on an absent path: from its plan, from the files beside it, and from git."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from plan_gates.core.locations import is_outside
from plan_gates.facts.facts import Facts
from plan_gates.facts.places import Place, Resolver
from plan_gates.facts.presence import Files, Presence
from plan_gates.plan.claim import Claim, Origin
from plan_gates.plan.conventions import is_feature_file
from plan_gates.plan.cue import EXISTING, NEW, Action
from plan_gates.plan.declarations import Declaration, Declarations
from plan_gates.plan.extract.commands import RUNS_SCRIPT
from plan_gates.plan.intent.hedges import hedge_on
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import SHAPES

_TEST_FILE = r"(?i)(?:^|[/_.-])(?:tests?|specs?(?!/)|e2e|fixtures?|testdata)(?:[/_.-]|$)"
_MAX_HINTED = 5
PLAIN_EDITS = {"verb.edits.object", "verb.edits.place", "tag.edits", "line_number", EXISTING}
PLAIN_NEEDS = {"verb.adds.place", "verb.removes.place", "verb.uses.object", "verb.uses.place", "link", RUNS_SCRIPT}
_AGAINST = {"hedged", "folder.foreign", "folder.created", "folder.written", "name.feature_document"} | {
    f"{place}.{grade}"
    for place in ("sibling", "notes")
    for grade in ("create", "create.direct", "write", "list", "remove", "folder_written")
}
_NOT_WORK = (Action.MENTION, Action.ILLUSTRATE)


class Evidence:
    def __init__(self, plan: Plan, own: Declarations, resolver: Resolver, facts: Facts) -> None:
        self._plan = plan
        self._own = own
        self._resolver = resolver
        self._facts = facts

    def cues(self, claims: Sequence[Claim], place: Place) -> tuple[str, ...]:
        said = self._own.of(place.path)
        names = [
            *_in_the_plan(said, place),
            *self._of_its_folder(place),
            *self._in_siblings(place),
            *self._of_its_name(claims[0], place),
        ]
        actions = {self._plan.cue_of(claim).action for claim in claims}
        if Action.USE not in actions:
            names += (hint for claim in claims[:_MAX_HINTED] for hint in self._plan.hints_of(claim))
            names += ["only_mentioned"] if actions == {Action.MENTION} else []
        if self._is_hedged(claims):
            names.append("hedged")
        if not self._creates_files:
            names.append("plan.creates_nothing")
        if Action.USE not in actions or not _is_instructed(said, place, names):
            names += self._of_the_other_paths()
        else:
            names.append("instruction")
        return tuple(dict.fromkeys(names))

    def _is_hedged(self, claims: Sequence[Claim]) -> bool:
        plan = self._plan
        return all(hedge_on(plan.source.text, claim.block, *claim.outer, plan.wording) for claim in claims)

    def _of_the_other_paths(self) -> Iterator[str]:
        """Where most files are absent, the plan lays out new work; where nearly all are there, one is a slip."""
        present, absent = (self._files[presence] for presence in (Presence.TRACKED, Presence.ABSENT))
        if len(absent) - 1 <= len(present) / 3:
            yield "plan.mostly_present"
        elif len(absent) > 2 * len(present):
            yield "plan.mostly_absent"

    @cached_property
    def _files(self) -> dict[Presence, set[str]]:
        files: dict[Presence, set[str]] = {presence: set() for presence in Presence}
        for claim in self._file_claims:
            if (place := self._resolver.resolve(claim)).anchored:
                files[place.presence].add(place.path)
        return files

    @cached_property
    def _file_claims(self) -> list[Claim]:
        return [
            claim
            for claim in self._plan.claims
            if claim.shape.is_file and not claim.shape.doubt and "/" in claim.full_path
        ]

    def _of_its_folder(self, place: Place) -> Iterator[str]:
        for folder in absent_folders(place.path, self._resolver.files):
            for maker in self._own.creating_within(folder, besides=place.path)[:20]:
                yield "folder.created" if maker.cue.action is Action.CREATE else "folder.written"
        if not place.anchored:
            is_usual = place.path.removeprefix(f"{place.base}/").partition("/")[0] in SHAPES["folders"]
            yield "folder.top_absent" if is_usual or "/" not in place.path else "folder.foreign"

    def _in_siblings(self, place: Place) -> Iterator[str]:
        siblings = self._facts.siblings_for(self._plan)
        for path in absent_folders(place.path, self._resolver.files):
            for declarations in siblings.naming(self._sibling_names, path):
                prefix = "notes" if declarations.are_notes else "sibling"
                if path == place.path:
                    said = (each for each in declarations.of(path) if not _is_vague(each, place))
                    yield from (f"{prefix}.{_grade(each)}" for each in said if each.cue.action not in _NOT_WORK)
                if declarations.creating_within(path, besides=place.path):
                    yield f"{prefix}.folder_written"

    def _of_its_name(self, claim: Claim, place: Place) -> Iterator[str]:
        if not claim.shape.is_file:
            yield "name.folder"
        if re.search(_TEST_FILE, place.path):
            yield "name.test"
        if "/" not in claim.shape.path and not claim.base and claim.origin is not Origin.LINK:
            yield "name.bare"
        is_beside = is_feature_file(self._plan.name) and place.path.startswith(f"{self._resolver.folder}/")
        if is_beside or place.path.endswith("SUMMARY.md"):
            yield "name.feature_document"
        elif not self._topic.isdisjoint(_words(posixpath.basename(place.path).partition(".")[0])):
            yield "name.like_the_plan"

    @cached_property
    def _topic(self) -> set[str]:
        """New files tend to be named after the plan."""
        folder, name = posixpath.split(self._plan.name)
        return _words(posixpath.basename(folder) if is_feature_file(name) else name) - {"design", "tests"}

    @cached_property
    def _sibling_names(self) -> list[str]:
        return self._facts.siblings_for(self._plan).of(self._plan.name)

    @cached_property
    def _creates_files(self) -> bool:
        return any(
            self._plan.cue_of(claim).action is Action.CREATE
            and self._resolver.resolve(claim).presence is Presence.ABSENT
            for claim in self._file_claims
        )


def _in_the_plan(said: Sequence[Declaration], place: Place) -> Iterator[str]:
    exact = [each for each in said if not _is_vague(each, place)]
    for each in exact:
        yield from (each.cue.name, f"any.{_grade(each)}")
    yield from (
        f"namesake.{each.cue.action.name.lower()}"
        for each in said
        if _is_vague(each, place) and each.cue.action in (*NEW, Action.USE)
    )
    if first := next((each for each in exact if each.cue.action not in _NOT_WORK), None):
        yield f"first.{_grade(first)}"


def _is_instructed(said: Sequence[Declaration], place: Place, names: Sequence[str]) -> bool:
    """Whether a step plainly needs the file, and nothing anywhere says that it is new or may be absent."""
    exact = [each for each in said if not _is_vague(each, place)]
    if any(each.cue.action not in (Action.USE, *_NOT_WORK) for each in exact) or not _AGAINST.isdisjoint(names):
        return False
    # A test that is added to, or run, is often one that the plan forgets to call new.
    wanted = PLAIN_EDITS if "name.test" in names else PLAIN_EDITS | PLAIN_NEEDS
    return any(each.cue.name in wanted for each in exact)


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]{4,}", name)}


def _grade(declaration: Declaration) -> str:
    """The action, and whether it was said outright."""
    cue = declaration.cue
    # A command that runs a file is no sign that it is there today: the steps before may have written it.
    if cue.action is Action.USE and declaration.claim.origin is Origin.COMMAND:
        return "run"
    return cue.action.name.lower() + ".direct" * (cue.is_direct and cue.action in (Action.CREATE, Action.USE))


def _is_vague(declaration: Declaration, place: Place) -> bool:
    """A bare name, such as README.md, may be another file than the one with the full path."""
    is_created = declaration.cue.action is Action.CREATE and declaration.cue.is_direct
    return (
        "/" in place.path
        and "/" not in declaration.claim.full_path
        and not is_created
        and declaration.claim.origin is not Origin.LINK
        and not declaration.claim.base
    )


def absent_folders(path: str, files: Files) -> Iterator[str]:
    """The path itself, and each folder above it that is absent too."""
    while path and not is_outside(path) and files.presence(path) in (Presence.ABSENT, Presence.UNTRACKED):
        yield path
        path = posixpath.dirname(path)

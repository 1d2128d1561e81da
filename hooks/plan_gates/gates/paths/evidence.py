"""Gathers, by name, every cue that bears on an absent path: from its plan, from the files beside it, and from git."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from plan_gates.core.locations import is_outside
from plan_gates.facts.presence import Files, Presence
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.conventions.names import is_feature_file, is_stock_path
from plan_gates.plan.cue import NEW, Action
from plan_gates.plan.declarations import Declaration
from plan_gates.plan.intent.instructions import is_an_edit, is_an_instruction
from plan_gates.plan.wording import SHAPES
from plan_gates.project.places import Place
from plan_gates.project.plan import ProjectPlan

_TEST_FILE = (
    r"(?:^|/)(?:tests?|__tests__|spec|e2e|fixtures|testdata)/|(?:^|/)test_|[._-](?:test|spec)\.\w+$|Tests?\.\w+$"
)
_MAX_READ = 5  # mentions of one path that are searched for hints
_NOT_WORK = (Action.MENTION, Action.ILLUSTRATE)
_MAY_MAKE = (*NEW, Action.LIST)
# Any of these may explain the absence, so a plain instruction is then only one cue among others.
_AGAINST = {
    "excused",
    "hedged",
    "folder.foreign",
    "folder.new",
    "folder.created",
    "folder.written",
    "name.feature_document",
} | {
    f"{place}.{grade}"
    for place in ("sibling", "notes")
    for grade in ("create", "create.direct", "write", "list", "remove", "folder_written")
}


class Evidence:
    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._own = plan.declarations
        self._resolver = plan.resolver
        self._facts = plan.facts

    def cues(self, claims: Sequence[PathClaim], place: Place) -> tuple[str, ...]:
        said = self._own.of(place.path)
        exact = [each for each in said if not _is_vague(each, place)]
        actions = {each.cue.action for each in exact}
        names = [
            *_in_the_plan(exact, [each for each in said if _is_vague(each, place)]),
            *self._of_its_folder(claims[0], place),
            *self._in_siblings(place),
            *self._of_its_name(claims[0], place),
        ]
        if self._is_hedged(claims):
            names.append("hedged")
        if actions.isdisjoint((Action.USE, Action.WRITE)):
            names += (hint for claim in claims[:_MAX_READ] for hint in self._plan.hints_of(claim))
            names += ["only_mentioned"] if actions <= {Action.MENTION} else []
        if _AGAINST.isdisjoint(names) and _is_instructed(exact, is_a_test="name.test" in names):
            names.append("instruction")
        elif actions.isdisjoint(_MAY_MAKE):
            names += self._of_the_whole_plan
        return tuple(dict.fromkeys(names))

    def _is_hedged(self, claims: Sequence[PathClaim]) -> bool:
        """A command, such as the `git add` that ends a task, only repeats the name that the prose has guessed."""
        worded = [claim for claim in claims if claim.syntax is not Syntax.COMMAND]
        return all(map(self._plan.is_hedged, worded or claims))

    def _of_its_folder(self, claim: PathClaim, place: Place) -> Iterator[str]:
        for folder in absent_folders(place.path, self._resolver.files):
            for maker in self._own.creating_within(folder, besides=place.path)[:20]:
                if maker.cue.action is not Action.CREATE:
                    yield "folder.written"
                else:
                    yield "folder.created" if maker.claim.shape.is_file else "folder.new"
        top, slash, _ = claim.shape.path.partition("/")
        if not slash or place.anchored or claim.syntax is Syntax.LINK:
            return
        if top.lower() not in map(str.lower, self._facts.snapshot.names_in("")):  # SRC/ for src/ is only a slip
            yield "folder.top_absent" if top in SHAPES["folders"] else "folder.foreign"

    def _in_siblings(self, place: Place) -> Iterator[str]:
        for path in absent_folders(place.path, self._resolver.files):
            for sibling in self._plan.siblings_naming(path):
                declarations, prefix = sibling.declarations, "sibling" if is_feature_file(sibling.name) else "notes"
                if path == place.path:
                    said = (each for each in declarations.of(path) if not _is_vague(each, place))
                    yield from (f"{prefix}.{_grade(each)}" for each in said if each.cue.action not in _NOT_WORK)
                if declarations.creating_within(path, besides=place.path):
                    yield f"{prefix}.folder_written"

    def _of_its_name(self, claim: PathClaim, place: Place) -> Iterator[str]:
        if not claim.shape.is_file and not claim.shape.doubt:
            yield "name.folder"
        elif re.search(_TEST_FILE, place.path):
            yield "name.test"
        if is_stock_path(claim.shape.path):
            yield "name.stock"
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
    def _of_the_whole_plan(self) -> list[str]:
        """A plan that creates nothing, and whose other files are there, is unlikely to mean an absent one as new."""
        present, absent, creates = set(), set(), False
        for claim in self._plan.claims:
            if claim.shape.is_file and not claim.shape.doubt and "/" in claim.full_path:
                place = self._resolver.resolve(claim)
                if place.presence is not Presence.ABSENT:
                    present.add(place.path)
                    continue
                absent.update([place.path] if place.anchored else [])
                creates = creates or self._plan.cue_of(claim).action is Action.CREATE
        return ["plan.creates_nothing"] * (not creates) + ["plan.mostly_present"] * (
            3 * (len(absent) - 1) <= len(present)
        )


def _in_the_plan(exact: Sequence[Declaration], namesakes: Sequence[Declaration]) -> Iterator[str]:
    for each in exact:
        yield from (each.cue.name, f"any.{_grade(each)}")
    for each in namesakes:
        if each.cue.action in (*NEW, Action.USE):
            yield f"namesake.{each.cue.action.name.lower()}"
    work = [each for each in exact if each.cue.action not in _NOT_WORK]
    if work:
        yield f"first.{_grade(work[0])}"
    is_edited = any(is_an_edit(each.cue) for each in work)
    if any(
        each.cue.action is Action.REMOVE or (each.cue.action is Action.ALLOW_ABSENCE and not is_edited) for each in work
    ):
        yield "excused"


def _is_instructed(said: Sequence[Declaration], is_a_test: bool) -> bool:
    """Whether a step plainly needs the file, and no other step makes it."""
    if any(each.cue.action in (Action.CREATE, Action.ALLOW_ABSENCE) for each in said):
        return False
    is_written = any(each.cue.action is Action.WRITE for each in said)
    # A test that is added to, or run, is often one that the plan forgets to call new.
    needs_an_edit = is_a_test or is_written
    earlier = takewhile(lambda each: each.cue.action is not Action.WRITE, said)
    return any(is_an_edit(each.cue) if needs_an_edit else is_an_instruction(each.claim, each.cue) for each in earlier)


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]{4,}", name)}


def _grade(declaration: Declaration) -> str:
    """The action, and whether it was said outright."""
    cue = declaration.cue
    # A command that runs a file is no sign that it is there today: the steps before may have written it.
    if cue.action is Action.USE and declaration.claim.syntax is Syntax.COMMAND:
        return "run"
    return cue.action.name.lower() + ".direct" * (cue.is_direct and cue.action in (Action.CREATE, Action.USE))


def _is_vague(declaration: Declaration, place: Place) -> bool:
    """A bare name, such as README.md, may be another file than the one with the full path."""
    claim, cue = declaration.claim, declaration.cue
    is_placed = "/" in claim.full_path or bool(claim.base) or claim.syntax is Syntax.LINK
    return "/" in place.path and not is_placed and not (cue.action is Action.CREATE and cue.is_direct)


def absent_folders(path: str, files: Files) -> Iterator[str]:
    """The path itself, and each folder above it that is absent too."""
    while path and not is_outside(path) and files.presence(path) in (Presence.ABSENT, Presence.UNTRACKED):
        yield path
        path = posixpath.dirname(path)

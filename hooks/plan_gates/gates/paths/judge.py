"""Step 5: turns what is known about each path into findings."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.findings import Finding, Rule
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.paths import rules
from plan_gates.gates.paths.absence import AbsenceJudge, Ruling, Verdict
from plan_gates.gates.paths.citation import Citations
from plan_gates.gates.paths.declarations import NEW, Siblings
from plan_gates.gates.paths.deprecation import DeprecationProbe
from plan_gates.gates.paths.hints import Hint, Hints, rename_hint, rewritten
from plan_gates.gates.paths.intent import is_ticked
from plan_gates.gates.paths.marks import MARK, is_a_reason, justification
from plan_gates.gates.paths.mention import Intent, Mention
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.resolve import Place, Resolver, is_outside
from plan_gates.gates.paths.rollback import is_restored_by_git
from plan_gates.gates.paths.wording import Wording
from plan_gates.repo.repository import Presence


class Probes:
    """What the plans of one run share."""

    def __init__(self, workspace: Workspace) -> None:
        self.config = workspace.config
        self.repository = workspace.repository
        self.wording = Wording(workspace.config.cues)
        self.siblings = Siblings(self.repository, self.wording)
        self.hints = Hints(self.repository)
        self.deprecations = DeprecationProbe(workspace)
        self.citations = Citations(self.repository)


class Reference(NamedTuple):
    """One path, and every mention of it with where that one led."""

    mentions: list[Mention]
    places: list[Place]


class Judgement(NamedTuple):
    mention: Mention
    ruling: Ruling
    findings: list[Finding]


def references(plan: Plan, resolver: Resolver, probes: Probes) -> list[Reference]:
    by_path: dict[str, Reference] = {}
    ignored = probes.config.ignored_paths
    for mention in plan.mentions:
        place = resolver.resolve(mention)
        if not (ignored.patterns and (place.path in ignored or mention.shape.path in ignored)):
            reference = by_path.setdefault(place.path, Reference([], []))
            reference.mentions.append(mention)
            reference.places.append(place)
    return list(by_path.values())


class Judge:
    def __init__(self, plan: Plan, probes: Probes, strict: bool) -> None:
        self._plan = plan
        self._probes = probes
        self.resolver = Resolver(probes.repository, plan.source.name)
        self._absence = AbsenceJudge(plan, self.resolver, probes.siblings, strict)

    def judge(self, reference: Reference) -> Judgement:
        first, place = reference.mentions[0], reference.places[0]
        if place.presence is Presence.ABSENT:
            ruling = self._absence.rule_on(reference.mentions, place)
            findings = list(self._about_absent(reference, ruling))
        elif place.presence is Presence.UNTRACKED and (reason := self.resolver.unreachable(first, place)):
            ruling, findings = Ruling(Verdict.NOT_CHECKABLE, reason.value), []
        else:
            ruling = Ruling(Verdict.PRESENT, f"{place.path} is {place.presence.value}", found=place.path)
            findings = [] if place.presence is Presence.TRACKED else list(self._about_uncommitted(reference))
        if ruling.found:
            findings += (*self._deprecated(reference, ruling.found), *self._stale(reference, ruling.found))
        else:
            findings += self._not_restorable(reference)
        findings += self._unjustified(reference)
        return Judgement(ruling.mention or first, ruling, findings)

    def _finding(self, rule: Rule, mention: Mention, complaint: str, fix: str, identity: str = "") -> Finding:
        shape = mention.shape
        subject = shape.path if "{" in shape.written else shape.written
        subject = f"`{subject}` in {mention.base}/" if mention.base else f"`{subject}`"
        identity = f"{mention.base or ''}/{shape.path}{identity}"
        return self._plan.source.finding(
            rule, mention.start, shape.written, f"{subject} {complaint}.", fix, (), identity
        )

    def _hinted(self, finding: Finding, reference: Reference, hint: Hint | None) -> Finding:
        if hint is None:
            return finding
        if not hint.is_certain:
            return finding._replace(fix=f"{hint.advice} {finding.fix}")
        edits = (rewritten(mention, place, hint.path) for mention, place in zip(*reference, strict=True))
        found = tuple(edit for edit in edits if edit)
        return finding._replace(fix=hint.advice if found else f"{hint.advice.partition(';')[0]}.", edits=found)

    def _intents(self, reference: Reference) -> set[Intent]:
        return {self._plan.intents.read(mention).intent for mention in reference.mentions}

    def _about_absent(self, reference: Reference, ruling: Ruling) -> Iterator[Finding]:
        place, mention = reference.places[0], ruling.mention
        if mention is None:
            return
        if ruling.verdict is Verdict.NEW:
            if self._is_overdue(mention, reference):
                fix = "Add the file, correct the path, or untick the task."
                yield self._finding(rules.PATH_NOT_DELIVERED, mention, "is absent, though its task is ticked", fix)
            return
        if removed := self.removed_by_tail(reference, self._probes.hints.staged):
            yield from self.removal(removed, self._probes.hints.staged)
            return
        mark = f"mark it: `{mention.shape.written}` {MARK} and a sentence that says why."
        if ruling.verdict is Verdict.MISSING:
            complaint = "does not exist, but the plan treats it as there"
            finding = self._finding(
                rules.PATH_MISSING, mention, complaint, f"Correct the path or, if it is new, {mark}"
            )
        elif self._intents(reference).isdisjoint(NEW):
            complaint = "does not exist, and the plan never says that it creates it"
            finding = self._finding(
                rules.PATH_UNDECLARED, mention, complaint, f"Correct the path or, if it is new, {mark}"
            )
        else:
            complaint = f"is new by wording alone, and --strict accepts only {MARK}"
            yield self._finding(rules.PATH_UNDECLARED, mention, complaint, f"If it is new, {mark}")
            return
        yield self._hinted(
            finding, reference, None if is_outside(place.path) else self._probes.hints.for_absent(place.path)
        )

    def _is_overdue(self, mention: Mention, reference: Reference) -> bool:
        if not is_ticked(mention.block) or mention not in reference.mentions or "/" not in mention.shape.path:
            return False
        place = reference.places[0]
        return (
            self._plan.intents.read(mention).intent in NEW
            and Intent.REMOVES not in self._intents(reference)
            and place.anchored
            and not self.resolver.unreachable(mention, place)
            and not self.resolver.by_tail(mention)
        )

    def _about_uncommitted(self, reference: Reference) -> Iterator[Finding]:
        place = reference.places[0]
        if place.presence is Presence.REMOVED:
            yield from self.removal(reference, self._probes.hints.staged)
        elif place.presence is Presence.UNTRACKED:
            is_own = f"{self._plan.source.name}/".startswith(f"{place.path}/") or place.path.split("/")[0] == ".git"
            if not is_own and self._intents(reference).isdisjoint((*NEW, Intent.REMOVES, Intent.EXCUSED)):
                complaint = "is on this disk only, so every clone lacks it"
                fix = f"Add `{place.path}` to the commit, or take it out of the plan."
                yield self._finding(rules.PATH_UNTRACKED, reference.mentions[0], complaint, fix)

    def removed_by_tail(self, reference: Reference, moves: dict[str, str | None]) -> Reference | None:
        """The reference, placed at the one moved path that it is the tail of."""
        tail = f"/{reference.mentions[0].shape.path}"
        olds = [old for old in moves if old.endswith(tail) and not self._probes.repository.holds(old)]
        if len(olds) != 1:
            return None
        place = Place(olds[0], olds[0].removesuffix(tail), Presence.REMOVED)
        return Reference(reference.mentions, [place] * len(reference.mentions))

    def removal(self, reference: Reference, moves: dict[str, str | None]) -> Iterator[Finding]:
        intents = self._intents(reference)
        if intents.isdisjoint((Intent.REMOVES, Intent.EXCUSED, Intent.MARKED)) and intents != {Intent.EXAMPLE}:
            renamed = moves.get(reference.places[0].path)
            complaint = f"is {'renamed' if renamed else 'deleted'} by this commit, but the plan still relies on it"
            finding = self._finding(
                rules.PATH_REMOVED, reference.mentions[0], complaint, "Update the plan, or keep the file."
            )
            yield self._hinted(finding, reference, rename_hint(renamed) if renamed else None)

    def _deprecated(self, reference: Reference, path: str) -> Iterator[Finding]:
        notice = self._probes.deprecations.notice(path)
        if notice is None or notice.source == self._plan.source.name or Intent.REMOVES in self._intents(reference):
            return
        sentences = ("".join(self._plan.intents.sentences.around(mention)) for mention in reference.mentions)
        if any(map(self._probes.wording.phrases["leaving"].found_in, sentences)):
            return
        mention, per = reference.mentions[0], f"(per {notice.source}:{notice.line})"
        advice = f"use {notice.replacement}" if notice.replacement else "no replacement is named"
        fix = f"Build on `{notice.replacement}`" if notice.replacement else "Find what took its place"
        finding = self._finding(rules.PATH_DEPRECATED, mention, "", f"{fix}, or say that the plan migrates from it.")
        yield finding._replace(message=f"DEPRECATED: {mention.shape.written} → {advice} {per}")

    def _stale(self, reference: Reference, path: str) -> Iterator[Finding]:
        cited = {mention.shape.suffix: mention for mention in reversed(reference.mentions) if mention.shape.suffix}
        for suffix, mention in cited.items():
            lacking = self._probes.citations.what_is_lacking(path, suffix)
            if lacking and not (suffix.startswith("::") and self._adds_symbol(mention)):
                fix = "Open the file, and cite the place as it is now."
                yield self._finding(rules.PATH_STALE_LOCATION, mention, lacking, fix, suffix)

    def _adds_symbol(self, mention: Mention) -> bool:
        """A test that is run by name is usually one that an earlier step writes."""
        name = re.split(r"::|\[", mention.shape.suffix)[-1 if "[" not in mention.shape.suffix else -2]
        return name in self._defined_here or self._plan.intents.read(mention).intent in NEW

    @cached_property
    def _defined_here(self) -> set[str]:
        return set(re.findall(r"\b(?:def|func|fn|class|function) (\w+)", self._plan.source.text))

    def _unjustified(self, reference: Reference) -> Iterator[Finding]:
        if not self._has_marks:
            return
        marked = [
            (each, reason)
            for each in reference.mentions
            if (reason := justification(self._plan.source.text, each)) is not None
        ]
        if marked and not any(is_a_reason(reason) for _, reason in marked):
            fix = "After the mark, add a sentence that says what the file is for."
            yield self._finding(rules.PATH_UNJUSTIFIED, marked[0][0], f"is marked {MARK} with no reason", fix)

    @cached_property
    def _has_marks(self) -> bool:
        return bool(re.search(r"(?i)\[to[- ]be[- ]created", self._plan.source.text))

    def _not_restorable(self, reference: Reference) -> Iterator[Finding]:
        path = reference.places[0].path
        for mention in reference.mentions:
            if (
                is_restored_by_git(self._plan, mention)
                and not is_outside(path)
                and self._probes.repository.is_ignored(path)
            ):
                complaint = "is ignored by git, so git cannot restore it"
                fix = "Have the plan copy the file aside first, and restore that copy."
                yield self._finding(rules.PATH_NOT_RESTORABLE, mention, complaint, fix)
                return

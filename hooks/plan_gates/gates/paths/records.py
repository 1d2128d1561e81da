"""Most plans are never ticked or closed. This tells from the repository that one was carried out, or left behind."""

from plan_gates.core.source import MAX_BYTES
from plan_gates.facts.facts import Facts
from plan_gates.facts.places import Resolver
from plan_gates.facts.presence import Presence
from plan_gates.plan.cue import Action
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import SHAPES

_MAX_FILES = 30
_TELLING_LENGTH = 25  # a shorter line of code may be anywhere
_ENOUGH_LINES = 4


def is_a_record(plan: Plan, resolver: Resolver, facts: Facts) -> bool:
    """Judged by the files as they were before this commit."""
    actions: dict[str, set[Action]] = {}
    for claim in plan.claims:
        place = resolver.resolve(claim)
        if (
            claim.shape.is_file
            and not claim.shape.doubt
            and (place.presence is not Presence.ABSENT or "/" in claim.full_path)
        ):
            actions.setdefault(place.path, set()).add(plan.cue_of(claim).action)
    there = [path for path in actions if facts.snapshot.has_file(path) or facts.change.removes(path)]
    new = {path for path, said in actions.items() if Action.CREATE in said}
    needed = {path for path, said in actions.items() if Action.USE in said and said <= {Action.USE, Action.MENTION}}
    gone = {path for path in needed.difference(there) if not facts.snapshot.ending_in(path)}
    has_its_new_files = bool(new) and 2 * len(new.intersection(there)) >= len(new)
    is_left_behind = len(gone) >= 2 and 5 * len(gone) >= len(needed)
    return has_its_new_files or is_left_behind or _has_its_code(plan, there[:_MAX_FILES], facts)


def _has_its_code(plan: Plan, files: list[str], facts: Facts) -> bool:
    """A fresh plan quotes some old code too, so a good share of its lines must be there."""
    listings = (block for block in plan.document.blocks if block.language and block.language not in SHAPES["shells"])
    lines = (line.strip().encode() for block in listings for line in plan.document.text_of(block).split("\n"))
    planned = {line for line in lines if len(line) >= _TELLING_LENGTH}
    found: set[bytes] = set()
    for path in files if planned else ():
        content = facts.snapshot.read(path, MAX_BYTES) or facts.change.earlier_content(path) or b""
        found |= planned.intersection(map(bytes.strip, content.splitlines()))
    return len(found) >= _ENOUGH_LINES and 3 * len(found) >= len(planned)

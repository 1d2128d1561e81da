"""GSD's SUMMARY, which says that a plan has been carried out, and lists the files that were created."""

from collections.abc import Iterator

from plan_gates.core.locations import is_outside
from plan_gates.documents.front_matter import Field
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import FINISHED, Context, Outcome, Problem
from plan_gates.gates.paths.rules.not_delivered import listed_as_created
from plan_gates.plan.claim import PathClaim, claims_between
from plan_gates.project.paths import paths_of
from plan_gates.project.plan import ProjectPlan


def check_summary(context: Context, name: str) -> Iterator[Outcome]:
    """Only the commit that adds it is held to it. After that it is a record."""
    project, workspace = context.project, context.workspace
    is_new = workspace.is_git and not is_outside(name) and workspace.change.earlier_id(name) is None
    is_added = is_new and not project.plan(name).is_only_merged
    if is_added or context.options.include_finished:
        yield Outcome(name, list(_undelivered(project.plan(name), is_added)))
    else:
        yield Outcome(name, skipped=FINISHED)


def _undelivered(summary: ProjectPlan, is_added: bool) -> Iterator[Problem]:
    fields = filter(_lists_created_files, summary.document.fields)
    created = {claim.start for field in fields for claim in claims_between(summary.claims, field.start, field.end)}
    for path in paths_of(summary):
        claim = next((each for each in path.claims if each.start in created), None)
        if claim and path.place.presence in (Presence.ABSENT, Presence.UNTRACKED) and _is_ours(summary, claim):
            was_delivered = summary.facts.change.has_had(path.place.path)
            yield listed_as_created(path, claim, is_escalated=is_added and not was_delivered)


def _lists_created_files(field: Field) -> bool:
    key = field if field.key else field.parent
    return bool(key and key.key == "created" and key.parent and key.parent.key in ("key-files", "key_files"))


def _is_ours(summary: ProjectPlan, claim: PathClaim) -> bool:
    """Whether it is surely a file that the commit should hold. A team may well keep .planning/ out of git."""
    shape, resolver = claim.shape, summary.resolver
    if not shape.is_file or shape.doubt or shape.written.startswith(("/", ".planning/")):
        return False
    return not resolver.by_tail(claim) and not resolver.unreachable(claim, resolver.resolve(claim))

"""Finds the changed files that a feature's documents say to leave alone, as in "Do not touch `src/legacy/`"."""

from collections.abc import Iterator

from plan_gates.plan.intent.orders import is_forbidden, may_be_written
from plan_gates.project.plan import ProjectPlan
from plan_gates.status.fields import ForbiddenChange
from plan_gates.status.planned import PathMention, path_mentions

_LONGEST_QUOTE = 300  # characters of the line that forbids a change


def forbidden_changes(documents: list[ProjectPlan], changed: set[str]) -> list[ForbiddenChange]:
    """Return each changed file that the documents forbid changing, with the first line that says so.

    A ban on a file or folder is ignored if the same documents also ask for a change in it.
    """
    found: dict[str, ForbiddenChange] = {}
    mentions = list(path_mentions(documents))
    for mention in mentions:
        if not is_forbidden(mention.document, mention.claim):
            continue
        changed_files = [path for path in changed if _is_within(path, mention.path)]
        if not changed_files or _allows_writing_in(mention.path, mentions):
            continue
        for path in changed_files:
            if path not in found:
                found[path] = _forbidden_change(path, mention)
    return [found[path] for path in sorted(found)]


def writable_paths(documents: list[ProjectPlan]) -> Iterator[str]:
    """Yield the paths that, on any reading, the documents ask to have written."""
    for mention in path_mentions(documents):
        if may_be_written(mention.document, mention.claim):
            yield mention.path


def _forbidden_change(path: str, ban: PathMention) -> ForbiddenChange:
    source = ban.document.source
    line, _ = source.position(ban.claim.start)
    start, end = source.line_span(line)
    quote = source.text[start:end].strip().removeprefix("- ")
    file = ban.document.workspace.shown(ban.document.name)
    return ForbiddenChange(path=path, file=file, line=line, text=quote[:_LONGEST_QUOTE])


def _allows_writing_in(file_or_folder: str, mentions: list[PathMention]) -> bool:
    """Return whether any mention lets that file, or a file in that folder, be written."""
    inside = (mention for mention in mentions if _is_within(mention.path, file_or_folder))
    return any(may_be_written(mention.document, mention.claim) for mention in inside)


def _is_within(path: str, file_or_folder: str) -> bool:
    return f"{path}/".startswith(f"{file_or_folder}/")

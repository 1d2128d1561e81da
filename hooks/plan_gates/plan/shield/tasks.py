"""The tasks of a plan.json, as Markdown."""

import re
from collections.abc import Iterator

from plan_gates.core.source import Source
from plan_gates.plan.shield.sidecar import Sidecar

_ESCAPE = r"\\(?:u....|.)"  # matches JSON's `\n` and `\u00e9`


def tasks_as_markdown(source: Source) -> Source:
    """Return a text in which each task of an unfinished story is a paragraph. Raises InvalidJson.

    A task's quotes become line breaks, and all else becomes spaces, so each character of a task keeps its offset.
    """
    pieces = []
    written_up_to = 0
    for start, end in _open_task_ranges(source.parsed(Sidecar)):
        if start < written_up_to:
            continue
        between_quotes = source.text[start + 1 : end - 1]
        text = re.sub(_ESCAPE, lambda escape: " " * len(escape.group()), between_quotes)
        pieces += [" " * (start - written_up_to), "\n", text, "\n"]
        written_up_to = end
    return Source(source.name, "".join(pieces))


def _open_task_ranges(sidecar: Sidecar) -> Iterator[tuple[int, int]]:
    """Yield the range, with its quotes, of each task of a story that is not done."""
    for path, story in sidecar.stories:
        tasks = story.get("tasks")
        if story.get("status") == "done" or not isinstance(tasks, list):
            continue
        for index, task in enumerate(tasks):
            if isinstance(task, str):
                node = sidecar.node((*path, "tasks", index))
                yield node.start, node.end

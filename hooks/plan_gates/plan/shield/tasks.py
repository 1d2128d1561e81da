"""The tasks of a plan.json, as Markdown."""

import re

from plan_gates.core.source import Source
from plan_gates.plan.shield.sidecar import Sidecar


def tasks_as_markdown(source: Source) -> Source:
    """Each task of a story that is not done becomes a paragraph, and no character moves. Raises InvalidJson."""
    sidecar = source.parsed(Sidecar)
    pieces, done = [], 0
    for path, story in sidecar.stories:
        tasks = story.get("tasks") if story.get("status") != "done" else None
        for number, task in enumerate(tasks) if isinstance(tasks, list) else ():
            node = sidecar.node((*path, "tasks", number))
            if isinstance(task, str) and node.start >= done:
                text = re.sub(
                    r"\\(?:u....|.)", lambda escape: " " * len(escape[0]), source.text[node.start + 1 : node.end - 1]
                )
                pieces += [" " * (node.start - done), "\n", text, "\n"]
                done = node.end
    return Source(source.name, "".join(pieces))

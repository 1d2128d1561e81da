"""The names that a runner's filters must let through, and the globs with which runners filter."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from plan_gates.engine.discovery import matching
from plan_gates.engine.registry import FILE_GATES, Gate
from plan_gates.repo.workspace import Workspace

# These stand in for the plans of a repository that has none yet.
SAMPLES = ("docs/plans/x.md", ".claude/plans/x.md", ".planning/PLAN.md", "specs/x/plan.md")
_TRIAL = "trial.plan.md"
_PLANS_FOR_TRIALS = 20  # A trial is sought in the folders of only this many plans.


class PlanNames:
    def __init__(self, workspace: Workspace, names: Sequence[str]) -> None:
        self._workspace = workspace
        self._names = [name for name in names if name not in workspace.config.excluded_files]

    def of(self, gates: Sequence[Gate] = FILE_GATES) -> list[str]:
        """Return the project's files that the gates read or, if there is none, the samples that they would read."""
        found = {name for gate in gates for name in matching(self._workspace, gate, self._names)}
        samples = (name for name in SAMPLES if name not in self._workspace.config.excluded_files)
        return sorted(found) or [name for name in samples if any(gate.looks_at(name) for gate in gates)]

    def trials(self) -> list[str]:
        """Return free names for a plan with which the user can try the hook."""
        workspace = self._workspace
        folders = dict.fromkeys(["", *map(posixpath.dirname, self.of()[:_PLANS_FOR_TRIALS])])
        names = (posixpath.join(folder, _TRIAL) for folder in folders if workspace.exists(folder))
        return list(filter(self._is_free, names))

    def _is_free(self, name: str) -> bool:
        """Whether a new file could take the name, and would be committed and checked."""
        workspace = self._workspace
        if workspace.exists(name) or name in workspace.config.excluded_files:
            return False
        return not (workspace.repository and workspace.repository.git.is_ignored(name))


def matches_a_glob(name: str, globs: str | list[str]) -> bool:
    """Whether the name matches any glob of prek or lefthook. There, `*` crosses folders and braces list choices."""
    if isinstance(globs, str):
        globs = [globs]
    patterns = (each for glob in globs for each in _unbraced(str(glob)))
    return any(fnmatchcase(name, each) or fnmatchcase(name, each.replace("**/", "")) for each in patterns)


def _unbraced(glob: str) -> Iterator[str]:
    """Yield a glob for each choice in braces: `*.{md,txt}` gives `*.md` and `*.txt`."""
    if braces := re.search(r"\{([^{}]*)\}", glob):
        for choice in braces[1].split(","):
            yield from _unbraced(glob[: braces.start()] + choice + glob[braces.end() :])
    else:
        yield glob

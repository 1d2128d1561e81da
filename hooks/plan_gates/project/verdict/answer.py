"""What the lookup of a path came to."""

from enum import Enum
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim


class Status(Enum):
    PRESENT = "present"
    NEW = "to be created"
    EXCUSED = "excused"
    NOT_CHECKABLE = "not checkable"
    NOT_A_PATH = "not a path"
    DOUBTFUL = "doubtful"
    MISSING = "missing"
    UNDECLARED = "undeclared"
    UNMARKED = "new, but not marked"
    REMOVED = "removed by this commit"
    NOT_DELIVERED = "not delivered"


class Answer(NamedTuple):
    status: Status
    why: str
    claim: PathClaim  # the one to report
    found: str | None = None  # where it turned out to be
    signs: tuple[str, ...] | None = None  # the names of those that it has, if it was scored
    is_ticked_now: bool = False  # by this commit

    @property
    def blocks(self) -> bool:
        """Whether the absence alone stops a commit, at the default severities."""
        return self.status in (Status.MISSING, Status.UNDECLARED, Status.UNMARKED)

    @property
    def is_fault(self) -> bool:
        return self.blocks or self.status is Status.DOUBTFUL

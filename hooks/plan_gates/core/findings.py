"""What a run reports."""

from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    """How grave a finding is. The members are listed from the gravest down."""

    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    WARN = "warn"
    REVIEW = "review"

    def reaches(self, line: "Severity") -> bool:
        """Whether it is at least as grave as the other."""
        return SEVERITIES.index(self) <= SEVERITIES.index(line)


SEVERITIES = list(Severity)


class Edit(NamedTuple):
    """Replaces `Source.text[start:end]` of the finding's file. Line ends are written as LF."""

    start: int
    end: int
    text: str


class Alias(NamedTuple):
    """Another way in which the same fault may have been reported, and so silenced or accepted."""

    kind: str
    line: int
    token: str
    identity: str


class Finding(NamedTuple):
    """The first eight fields are those of `--format json`. The last three are internal."""

    file: str  # inside the engine, from the root and with forward slashes
    line: int
    column: int
    kind: str
    token: str
    severity: Severity
    message: str
    fix: str | None
    width: int = 1  # how many characters to mark, from the column on
    edits: tuple[Edit, ...] = ()  # what --fix does; only where there is one right answer
    suggestion: tuple[Edit, ...] = ()  # a likely correction, for a person to accept
    identity: str = ""  # what, beside the token, tells it from its neighbours in a baseline; never a line number
    aliases: tuple[Alias, ...] = ()
    other_suggestion: tuple[Edit, ...] = ()  # a less likely correction

    def spellings(self) -> "list[Finding]":
        return [self, *(self._replace(**alias._asdict()) for alias in self.aliases)]


# One fault at several strengths. What is untracked on one machine is missing in every clone.
_SAME_FAULT = dict.fromkeys(("path_untracked", "path_undeclared", "path_doubtful"), "path_missing")


def fault_of(kind: str) -> str:
    """The kind by which an ignore comment or a baseline entry is matched."""
    return _SAME_FAULT.get(kind, kind)

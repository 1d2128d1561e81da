"""Rules, and the findings that they give."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from plan_gates.core.errors import Unreadable


class Severity(IntEnum):
    REVIEW = 1
    WARN = 2
    MEDIUM = 3
    HIGH = 4
    CRITICAL = 5

    @property
    def label(self) -> str:
        return self.name.lower()


SEVERITIES = {severity.label: severity for severity in reversed(Severity)}


class Example(NamedTuple):
    """A committed repository whose first file is the one to check, and shell commands to run before checking."""

    files: Mapping[str, str]
    commands: tuple[str, ...] = ()


class Rule(NamedTuple):
    kind: str
    severity: Severity
    summary: str
    reason: str
    failing: Example
    passing: Example
    fixable: bool = False
    on_by_default: bool = True
    shield_gate: str = ""  # 0a to 0i

    def __hash__(self) -> int:
        return hash(self.kind)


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
    file: str  # relative to the root, with forward slashes
    line: int
    column: int
    kind: str
    token: str
    severity: Severity
    message: str
    fix: str | None
    edits: tuple[Edit, ...] = ()  # only where there is one right answer
    identity: str = ""  # what, beside the token, tells it from its neighbours in a baseline; never a line number
    width: int = 1  # how many characters to mark, from the column on
    suggestion: tuple[Edit, ...] = ()  # edits that an editor may offer, and that --fix never makes
    aliases: tuple[Alias, ...] = ()

    def spellings(self) -> "list[Finding]":
        return [self, *(self._replace(**alias._asdict()) for alias in self.aliases)]


def plan_example(text: str, beside: Mapping[str, str] | None = None, *commands: str) -> Example:
    return Example({"docs/plans/example.md": text, **(beside or {})}, commands)


UNREADABLE = Rule(
    "unreadable",
    Severity.CRITICAL,
    "The file could not be read, so it was not checked.",
    "A file that is absent, not UTF-8, over 10 MiB or nested over 100 deep never passes. "
    "No comment, baseline or severity hides this; `plans.exclude` leaves a file out.",
    failing=plan_example("# Plan\n", None, "printf '\\351' >> docs/plans/example.md"),
    passing=plan_example("# Plan\n"),
)


IGNORE_INVALID = Rule(
    "ignore_invalid",
    Severity.WARN,
    "An ignore comment names a kind that does not exist.",
    "It silences nothing, though its author believes that it does.",
    failing=plan_example("<!-- plan-gates: ignore env-hom -- the installer expands it -->\n"),
    passing=plan_example("<!-- plan-gates: ignore env-home -- the installer expands it -->\n"),
)
ENGINE_RULES = (UNREADABLE, IGNORE_INVALID)

# One fault at several strengths. What is untracked on one machine is missing in every clone.
_SAME_FAULT = dict.fromkeys(("path_untracked", "path_undeclared", "path_doubtful"), "path_missing")


def fault_of(kind: str) -> str:
    """The kind by which an ignore comment or a baseline entry is matched."""
    return _SAME_FAULT.get(kind, kind)


def unreadable_finding(error: Unreadable) -> Finding:
    message = f"Not checked: {error.cause}."
    return Finding(
        error.file, error.line, error.column, UNREADABLE.kind, error.file, UNREADABLE.severity, message, error.fix
    )

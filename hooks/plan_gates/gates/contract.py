"""What the engine gives a gate, and what it gets back."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.documents.workspace import Workspace


class Options(NamedTuple):
    """The flags that change what a gate finds. Each gate reads its own."""

    verbose: bool = False
    strict: bool = False
    include_finished: bool = False
    from_ref: str | None = None
    to_ref: str | None = None
    strict_design_refs: bool = False
    sidecar: str | None = None  # as typed
    prd: str | None = None  # as typed


class Outcome(NamedTuple):
    """What became of one file. Its findings may point into other files."""

    file: str
    findings: Sequence[Finding] = ()
    skipped: str | None = None  # why it was not checked; files with the same reason are listed together
    # Lines that close this file's part of the text report, given the findings that remain after silencing.
    summary: Callable[[Sequence[Finding]], list[str]] | None = None


Check = Callable[[Workspace, Sequence[str], Options], Iterator[Outcome]]

"""What a rule of the structure gate is: a function from what the files say to its problems."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from plan_gates.core.findings import Finding, Rule
from plan_gates.plan.outline import Label

T = TypeVar("T")
_MAX_LISTED = 5


class Problem(NamedTuple):
    at: Label  # its text is the finding's token
    message: str
    fix: str
    identity: str = ""  # tells it from other problems with the same token, in a baseline


class Check(Generic[T]):
    def __init__(self, rule: Rule, find: Callable[[T], Iterable[Problem]]) -> None:
        self.rule = rule
        self._find = find

    def __call__(self, subject: T) -> Iterator[Finding]:
        for at, message, fix, identity in self._find(subject):
            yield at.source.finding(self.rule, at.start, at.text, message, fix, identity=identity)


def rule(declaration: Rule) -> Callable[[Callable[[T], Iterable[Problem]]], Check[T]]:
    return lambda find: Check(declaration, find)


def listed(names: list[str]) -> str:
    rest = len(names) - _MAX_LISTED
    return ", ".join(f"`{name}`" for name in names[:_MAX_LISTED]) + (f" and {rest} more" if rest > 0 else "")

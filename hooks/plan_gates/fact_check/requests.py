"""Reads what a reviewer asks to see."""

import json
from typing import Any, NamedTuple

_LONGEST_TEXT = 2000  # characters of a pattern, a glob or a path
_DEFAULT_CONTEXT, _MOST_CONTEXT = 0, 200


class Refused(Exception):
    """A request cannot be served. The message tells the reviewer why."""


class Search(NamedTuple):
    pattern: str
    glob: str | None
    context: int


class Read(NamedTuple):
    file: str
    first: int
    last: int | None


class List(NamedTuple):
    glob: str


def members_of(request: object) -> object:
    """Return the request without its blank members, which a strict server makes a model write."""
    if not isinstance(request, dict):
        return request
    return {key: value for key, value in request.items() if value not in (None, "")}


def read_request(request: object) -> Search | Read | List:
    """Return what one item of `look` asks for. Raises Refused."""
    members = members_of(request)
    if not isinstance(members, dict) or len(members.keys() & {"search", "read", "list"}) != 1:
        raise Refused('A request is an object with exactly one of "search", "read" and "list".')
    if "list" in members:
        return List(_text(members, "list"))
    if "search" in members:
        glob = _text(members, "in") if "in" in members else None
        context = _number(members, "context") or _DEFAULT_CONTEXT
        return Search(_text(members, "search"), glob, min(context, _MOST_CONTEXT))
    first, last = _number(members, "from") or 1, _number(members, "to") or None
    if last is not None and last < first:
        raise Refused('"to" is less than "from".')
    return Read(_text(members, "read"), first, last)


def _text(members: dict[str, Any], key: str) -> str:
    value = members[key]
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT:
        raise Refused(f"{json.dumps(key)} must be a string of at most {_LONGEST_TEXT:,} characters.")
    return value


def _number(members: dict[str, Any], key: str) -> int:
    """Return the member, or 0 if it is absent."""
    value = members.get(key, 0)
    if not isinstance(value, int) or value < 0:
        raise Refused(f"{json.dumps(key)} must be a whole number, and not negative.")
    return value

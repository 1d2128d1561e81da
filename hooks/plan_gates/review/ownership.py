"""Tells an index or a manifest that a review may replace from somebody else's file of the same name."""

import json
import re

GENERATOR_MARK = b'<meta name="generator" content="plan-gates">'
_INDEX_MARKS = (
    GENERATOR_MARK,
    rb"""default-src 'none'; style-src 'unsafe-inline'">\s*<title>Plans</title>""",  # as plan-gates 0.1 wrote it
    rb"<title>(?:Shield Dashboard[^<]*|[^<]*Shield Overview)</title>",
)


def may_replace(name: str, content: bytes) -> bool:
    """Return whether plan-gates or Shield wrote this content."""
    if name.endswith(".html"):
        return any(re.search(mark, content) for mark in _INDEX_MARKS)
    if name.endswith(".js"):
        return content.startswith(b"window.SHIELD_MANIFEST = ")
    try:
        return _is_manifest(json.loads(content))
    except (ValueError, RecursionError):
        return False


def _is_manifest(value: object) -> bool:
    """Return whether the value has one of the shapes that Shield's manifest has had."""
    match value:
        case {"schema_version": _, "features": list(features)}:
            return all(isinstance(each, dict) and {"name", "artifacts"} <= each.keys() for each in features)
        case {"version": _, "output_dir": _, "features": dict()}:
            return True
        case {"project": _, "artifacts": [{"feature": _, "folder": _}, *_]}:
            return True
    return False

"""Builds the JSON schemas that a reviewer's answer must meet."""

from typing import Any

Schema = dict[str, Any]


def record(**members: Schema) -> Schema:
    """Return the schema of an object that has all these members, and no others."""
    return {"type": "object", "properties": members, "required": list(members), "additionalProperties": False}

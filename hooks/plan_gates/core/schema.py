"""Holds a document to a JSON Schema, without paying for the import of jsonschema when it is valid."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jsonschema import ValidationError

Schema = Mapping[str, Any]

_TYPES: dict[str, type] = {
    "object": dict,
    "array": list,
    "string": str,
    "integer": int,
    "boolean": bool,
    "null": type(None),
}
_NO_TEST_OF_THEIR_OWN = frozenset({"$schema", "$id", "$defs", "$comment", "title", "description", "then"})


def schema_errors(document: object, schema: Schema) -> "list[ValidationError]":
    """jsonschema's errors. It is the authority: the quick test only spares it documents that it would accept."""
    if surely_valid(document, schema):
        return []
    from jsonschema import Draft202012Validator

    return list(Draft202012Validator(schema).iter_errors(document))


def surely_valid(document: object, schema: Schema) -> bool:
    try:
        return _holds(document, schema, schema)
    except _Unsure:
        return False


class _Unsure(Exception):
    """A keyword or value that only jsonschema can judge."""


def _holds(value: Any, schema: Schema | bool, root: Schema) -> bool:
    if isinstance(schema, bool):
        return schema
    kind = type(value)
    if kind not in _TYPES.values():
        raise _Unsure
    for keyword, wanted in schema.items():
        match keyword:
            case _ if keyword in _NO_TEST_OF_THEIR_OWN:
                continue
            case "type":
                names = [wanted] if isinstance(wanted, str) else wanted
                if "number" in names:
                    raise _Unsure
                met = any(_TYPES[name] is kind for name in names)
            case "$ref" if wanted.startswith("#/$defs/"):
                met = _holds(value, root["$defs"][wanted.removeprefix("#/$defs/")], root)
            case "enum" | "const" if kind is str or value is None:
                met = value in wanted if keyword == "enum" else value == wanted
            case "minLength":
                met = kind is not str or len(value) >= wanted
            case "pattern":
                met = kind is not str or re.search(wanted, value) is not None
            case "minItems":
                met = kind is not list or len(value) >= wanted
            case "items":
                met = kind is not list or all(_holds(item, wanted, root) for item in value)
            case "required":
                met = kind is not dict or all(key in value for key in wanted)
            case "properties":
                met = kind is not dict or all(_holds(value[key], wanted[key], root) for key in value if key in wanted)
            case "propertyNames":
                met = kind is not dict or all(_holds(key, wanted, root) for key in value)
            case "additionalProperties":
                known = schema.get("properties", ())
                met = kind is not dict or all(_holds(value[key], wanted, root) for key in value if key not in known)
            case "if":
                met = not _holds(value, wanted, root) or _holds(value, schema.get("then", True), root)
            case _:
                raise _Unsure
        if not met:
            return False
    return True

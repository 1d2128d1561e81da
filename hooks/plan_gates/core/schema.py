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
# These keywords only describe a schema, except `then`, which is tested with its `if`.
_NO_TEST_OF_THEIR_OWN = frozenset({"$schema", "$id", "$defs", "$comment", "title", "description", "then"})


def schema_errors(document: object, schema: Schema) -> "list[ValidationError]":
    """Return jsonschema's errors for the document. A quick test comes first, and passes most valid documents."""
    if surely_valid(document, schema):
        return []
    from jsonschema import Draft202012Validator

    return list(Draft202012Validator(schema).iter_errors(document))


def surely_valid(document: object, schema: Schema) -> bool:
    """Whether the quick test can tell that the document is valid. If not, the document may be valid still."""
    try:
        return _holds(document, schema, schema)
    except _Unsure:
        return False


class _Unsure(Exception):
    """A keyword or value that only jsonschema can judge."""


def _holds(value: Any, schema: Schema | bool, root: Schema) -> bool:
    """Whether the value meets `schema`, which is a part of `root`. Raises _Unsure."""
    if isinstance(schema, bool):
        return schema
    if type(value) not in _TYPES.values():
        raise _Unsure
    for keyword in schema:
        if keyword not in _NO_TEST_OF_THEIR_OWN and not _meets_keyword(value, keyword, schema, root):
            return False
    return True


def _meets_keyword(value: Any, keyword: str, schema: Schema, root: Schema) -> bool:
    """Whether the value meets one keyword of the schema.

    A keyword passes any value of a type that it is not about: a number meets `minLength`.
    """
    wanted = schema[keyword]
    is_text = type(value) is str
    match keyword:
        case "type":
            return _has_type(value, wanted)
        case "$ref" if wanted.startswith("#/$defs/"):
            return _holds(value, root["$defs"][wanted.removeprefix("#/$defs/")], root)
        # Only a text or null is compared here, since Python takes True for 1 and JSON does not.
        # Any other value falls through to the last case, and so is left to jsonschema.
        case "enum" if is_text or value is None:
            return value in wanted
        case "const" if is_text or value is None:
            return bool(value == wanted)
        case "minLength":
            return not is_text or len(value) >= wanted
        case "pattern":
            return not is_text or re.search(wanted, value) is not None
        case "minItems":
            return type(value) is not list or len(value) >= wanted
        case "items":
            return type(value) is not list or all(_holds(item, wanted, root) for item in value)
        case "required" | "properties" | "propertyNames" | "additionalProperties":
            return type(value) is not dict or _object_meets_keyword(value, keyword, schema, root)
        case "if":
            return not _holds(value, wanted, root) or _holds(value, schema.get("then", True), root)
        case _:
            raise _Unsure


def _has_type(value: Any, wanted: str | list[str]) -> bool:
    names = [wanted] if isinstance(wanted, str) else wanted
    if "number" in names:
        raise _Unsure
    return any(_TYPES[name] is type(value) for name in names)


def _object_meets_keyword(members: dict[str, Any], keyword: str, schema: Schema, root: Schema) -> bool:
    wanted = schema[keyword]
    match keyword:
        case "required":
            return all(key in members for key in wanted)
        case "properties":
            return all(_holds(members[key], wanted[key], root) for key in members if key in wanted)
        case "propertyNames":
            return all(_holds(key, wanted, root) for key in members)
        case _:  # additionalProperties
            known = schema.get("properties", ())
            return all(_holds(members[key], wanted, root) for key in members if key not in known)

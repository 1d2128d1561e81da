"""Finds the JSON answer among the thoughts, prose and fences that a model puts around it."""

import json
import re
from typing import Any

from plan_gates.core.schema import schema_errors
from plan_gates.documents.json_document import dotted
from plan_gates.reviewers.contract import BadAnswer

_NAMED_PROBLEMS = 3
_LONGEST_PROBLEM = 160
_MOST_BROKEN_OBJECTS = 100  # Each costs a pass over the reply.
# Matches `<think>…</think>`. Some chat templates open the block themselves, so that only its end is in the reply.
_THINKING = re.compile(r"(?s)\s*<think>.*?(?:</think>|\Z)|.*?\n</think>")
# Matches the `{"` of `{"faults": []}`.
_OPENING = re.compile(r'\{\s*"')


def json_in(reply: str, schema: dict[str, Any]) -> Any:
    """Return the reply's last JSON object, if that meets the schema. Raises BadAnswer."""
    value = _last_object(reply)
    try:
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair could not be saved.
    except (ValueError, RecursionError) as error:
        raise _not_json(error) from error
    if errors := schema_errors(value, schema)[:_NAMED_PROBLEMS]:
        problems = (f"{dotted(each.absolute_path)}: {each.message[-_LONGEST_PROBLEM:]}" for each in errors)
        raise BadAnswer(f"it does not meet the schema ({'; '.join(problems)})")
    return value


def _last_object(reply: str) -> Any:
    """Return the last outermost object. If that one is broken or cut off, no earlier one stands in for it."""
    thinking = _THINKING.match(reply)
    position = thinking.end() if thinking else 0
    value = None
    errors: list[json.JSONDecodeError] = []
    while len(errors) < _MOST_BROKEN_OBJECTS and (opening := _OPENING.search(reply, position)):
        try:
            value, position = json.JSONDecoder().raw_decode(reply, opening.start())
        except json.JSONDecodeError as error:
            errors.append(error)
            value, position = None, max(error.pos, opening.end())
        except (ValueError, RecursionError) as error:  # a number or a nesting past Python's limits
            raise _not_json(error) from error
    is_part_of_a_broken_object = reply[position:].lstrip().startswith((",", "]", "}"))
    if errors and (value is None or is_part_of_a_broken_object):
        raise _not_json(errors[-1])
    if value is None:
        raise BadAnswer("it holds no JSON object")
    return value


def _not_json(error: Exception) -> BadAnswer:
    return BadAnswer(f"it is not valid JSON ({error})")

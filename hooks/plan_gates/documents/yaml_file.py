"""YAML that a user wrote: settings, the pre-commit configuration and front matter."""

import warnings
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source


def load_yaml(source: Source, yaml: YAML | None = None) -> Any:
    """The document, as plain values unless another loader is given. Raises UsageError with the line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return (yaml or YAML(typ="safe", pure=True)).load(source.text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = str(error.problem or error.context).split(" with value ")[0]
        raise UsageError(f"{source.name}:{mark.line + 1}:{mark.column + 1}: not valid YAML: {problem}") from error
    except RecursionError as error:
        raise UsageError(f"{source.name}:1:1: not valid YAML: it is nested too deep") from error
    except (YAMLError, ValueError, TypeError) as error:
        raise UsageError(f"{source.name}:1:1: not valid YAML: {str(error).splitlines()[0]}") from error


def position_in_yaml(source: Source, path: Sequence[str | int]) -> tuple[int, int]:
    """The line and column of the key or item at the end of the path."""
    node, line, column = load_yaml(source, YAML()), 0, 0
    for step in path:
        line, column = (node.lc.data or {}).get(step, (line, column))[:2]  # a merged key has no position
        node = node[step]
    return line + 1, column + 1

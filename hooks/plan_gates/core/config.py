"""A project's settings, and the schema of the file that holds them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plan_gates.core.findings import Severity
from plan_gates.core.globs import Globs

CONFIG_FILE = ".plan-gates.yaml"
BASELINE_FILE = ".plan-gates-baseline.json"
CUE_GROUPS = {
    "creates": "Words that say a path is new.",
    "edits": "Words that treat a path as already there.",
    "removes": "Words that say a path is deleted or renamed.",
    "excuses": "Words that say a path may be absent, or is only an example.",
    "finished": "Values of a plan's status that mean it is done.",
}


class Config:
    """The settings in a document that meets `config_schema`."""

    def __init__(self, document: Mapping[str, Any] | None = None, files: Sequence[str] = ()) -> None:
        document = document or {}
        plans = document.get("plans") or {}
        safety = document.get("safety") or {}
        paths = document.get("paths") or {}
        rules = document.get("rules") or {}
        ignores = document.get("ignores") or {}
        # None switches the rule off.
        self.severities: dict[str, Severity | None] = {
            kind: None if label == "off" else Severity(label) for kind, label in rules.items()
        }
        self.included_plans = Globs(plans.get("include") or ())
        self.excluded_files = Globs(plans.get("exclude") or ())
        self.allowed_accounts = frozenset(name.casefold() for name in safety.get("allowed_accounts") or ())
        self.ignored_paths = Globs(paths.get("ignore") or ())
        self.strict: bool = paths.get("strict", False)
        self.cues: dict[str, list[str]] = {name: words or [] for name, words in (paths.get("cues") or {}).items()}
        self.retired: Mapping[str, str | None] = document.get("retired") or {}
        self.never_ignored: list[str] = ignores.get("forbid") or []
        self.files = files  # the names of the files that were read: the main one, then those that it extends


def config_schema(kinds: Iterable[str]) -> dict[str, Any]:
    """Return the JSON Schema of the settings file, given the kinds of finding that the file may name."""
    kinds = list(kinds)
    rule_settings = {kind: {"enum": [*map(str, Severity), "off"]} for kind in kinds}

    # A section or a list may be null, which is what remains when a key's entries are commented out.
    def section(description: str, **properties: Any) -> dict[str, Any]:
        return {
            "description": description,
            "type": ["object", "null"],
            "properties": properties,
            "additionalProperties": False,
        }

    def texts(description: str) -> dict[str, Any]:
        return {"description": description, "type": ["array", "null"], "items": {"type": "string", "minLength": 1}}

    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": CONFIG_FILE,
        **section(
            "Settings of plan-gates.",
            extends={
                "description": "A file of settings to start from, relative to this one.",
                "type": ["string", "null"],
                "minLength": 1,
            },
            ignores=section(
                "Ignore comments.",
                forbid={
                    "description": "Kinds that no comment may silence.",
                    "type": ["array", "null"],
                    "items": {"enum": kinds},
                },
            ),
            rules=section("A severity, or off, for a kind.", **rule_settings),
            plans=section(
                "Which files are plans.",
                include=texts("Globs of Markdown files that are plans, beside the usual places."),
                exclude=texts("Globs of files that no gate checks."),
            ),
            safety=section(
                "Options of check-plan-safety.",
                allowed_accounts=texts("Accounts whose home folder a plan may name."),
            ),
            paths=section(
                "Options of check-plan-paths.",
                ignore=texts("Globs of paths that are never reported."),
                strict={"description": "Only [to-be-created] excuses an absent path.", "type": "boolean"},
                cues=section("More wording cues.", **{group: texts(about) for group, about in CUE_GROUPS.items()}),
            ),
            retired={
                "description": "A deprecated path or glob, and its replacement if it has one.",
                "type": ["object", "null"],
                "propertyNames": {"type": "string", "minLength": 1},
                "additionalProperties": {"type": ["string", "null"]},
            },
        ),
    }

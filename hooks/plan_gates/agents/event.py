"""Reads what an agent sends to a hook.

One reader takes the spellings of all the agents, since Cursor, Copilot and VS Code also run Claude Code's hooks.
"""

import json
import os
import re
from enum import Enum
from typing import Any

from plan_gates.core.errors import UsageError
from plan_gates.drafts.screening import is_below, native

_AFTER = ("PostToolUse", "postToolUse", "AfterTool")
_BEFORE = ("PreToolUse", "preToolUse", "BeforeTool")
# VS Code ignores matchers, so the hook itself must tell a write from a read.
_WRITE_TOOLS = ("Write", "Edit", "write_file", "replace", "create", "edit", "create_file", "replace_string_in_file")
_FILE_TOOLS = (*_WRITE_TOOLS, "apply_patch")
_PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")
# Matches a patch's line `*** Update File: docs/plans/a.md`, and captures the step and the file.
_PATCHED_FILE = r"(?m)^\*\*\* (Add File|Update File|Move to|Delete File): (.+)$"


class BadEvent(UsageError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}. Check the hook's entry in the agent's settings, and run `plan-gates check`.")


class Moment(Enum):
    WRITTEN = "a file was written"
    LEAVING_PLAN_MODE = "a plan is about to be shown for approval"
    TURN_ENDED = "a reply is complete, and may hold a plan"
    OTHER = "nothing that concerns plans"


class Event:
    """One message from an agent. A field that is absent or malformed raises BadEvent when it is asked for."""

    def __init__(self, data: bytes) -> None:
        try:
            # On Windows, Cursor sends up to two byte order marks.
            fields = json.loads(data.decode().lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise BadEvent(f"the event on stdin is not JSON in UTF-8 ({error})") from error
        if not isinstance(fields, dict):
            raise BadEvent("the event on stdin is not a JSON object")
        self.fields: dict[str, Any] = fields

    def text(self, *keys: str) -> str | None:
        """Return the first of these fields that holds text. Agents spell one field in several ways."""
        return _text_in(self.fields, keys)

    def argument(self, *keys: str) -> str | None:
        """Return the first of these arguments of the tool that holds text."""
        return _text_in(self._arguments(), keys)

    def _arguments(self) -> dict[str, Any]:
        """Return the tool's arguments. Copilot sends an object, the same as a string of JSON, or a bare patch."""
        arguments = self.fields.get("tool_input", self.fields.get("toolArgs"))
        if isinstance(arguments, str) and arguments.lstrip().startswith("***"):
            return {"command": arguments}
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments)
            except ValueError as error:
                raise BadEvent(f"the tool's arguments are neither JSON nor a patch ({error})") from error
        if isinstance(arguments, str):
            return {"command": arguments}
        if not isinstance(arguments, dict):
            raise BadEvent("the event lacks the tool's arguments")
        return arguments

    def moment(self) -> Moment:
        """Tell what has just happened, as far as plans are concerned."""
        name = self._name()
        tool = self._tool()
        if name in _BEFORE or name in _AFTER:
            return self._moment_of_tool(name, tool)
        if tool in _FILE_TOOLS or tool in _PLAN_TOOLS:
            raise BadEvent(f"the hook does not answer the event `{name}`")
        return Moment.TURN_ENDED if name == "Stop" else Moment.OTHER

    def _tool(self) -> str | None:
        return self.text("tool_name", "toolName")

    def _name(self) -> str:
        """Return the event's name. Copilot does not name its events, so theirs is told from their fields."""
        if name := self.text("hook_event_name", "hookEventName"):
            return name
        if "toolName" not in self.fields:
            raise BadEvent("the event has no `hook_event_name`")
        if self._tool() in _PLAN_TOOLS and "toolResult" not in self.fields:
            return "preToolUse"
        return "postToolUse"

    def _moment_of_tool(self, name: str, tool: str | None) -> Moment:
        """Tell what an event before or after a tool means."""
        if tool is None:
            raise BadEvent("the event names no tool")
        if name in _BEFORE:
            return Moment.LEAVING_PLAN_MODE if tool in _PLAN_TOOLS else Moment.OTHER
        # Gemini passes context to its model only after a tool, so there the end of plan mode counts as a write.
        ends_geminis_plan_mode = name == "AfterTool" and tool in _PLAN_TOOLS
        if tool not in _FILE_TOOLS and not ends_geminis_plan_mode:
            return Moment.OTHER
        response = self.fields.get("tool_response")
        has_failed = isinstance(response, dict) and response.get("error")
        return Moment.OTHER if has_failed else Moment.WRITTEN

    def folders(self) -> list[str]:
        """List the folders where the agent works, likeliest first. The hook itself may be started anywhere."""
        roots = self.fields.get("workspace_roots")
        if not isinstance(roots, list):
            roots = []
        named = [self.text("cwd"), *roots, os.environ.get("CURSOR_PROJECT_DIR")]
        folders = (native(folder) for folder in named if folder and isinstance(folder, str))
        return list(filter(os.path.isabs, folders))

    def folder(self) -> str:
        if not (folders := self.folders()):
            raise BadEvent("the event's `cwd` or `workspace_roots` gives no absolute path on this machine")
        return folders[0]

    def absolute(self, path: str) -> str:
        path = native(path)
        return path if os.path.isabs(path) else native(os.path.join(self.folder(), path))

    def shown(self, path: str) -> str:
        """Spell the path from the agent's folder, if it lies below that."""
        folders = self.folders()
        is_near = folders and is_below(path, folders[0])
        return os.path.relpath(path, folders[0]).replace(os.sep, "/") if is_near else path

    def written_files(self) -> list[str]:
        """Return the absolute path of each file that the tool wrote."""
        if self.argument("plan_filename"):
            return [self.gemini_plan()]
        if path := self.argument("file_path", "filePath", "path"):
            return [self._resolved(path)]
        patch = self.argument("command", "input", "patch") or ""
        steps = re.findall(_PATCHED_FILE, patch)
        if not steps:
            raise BadEvent("the event does not say which file was written")
        files: list[str] = []
        for step, name in steps:
            if step == "Move to":
                del files[-1:]  # The line above gave the name that it had.
            if step != "Delete File":
                files.append(self.absolute(name.strip()))
        return list(dict.fromkeys(files))

    def _resolved(self, path: str) -> str:
        """Return where a write went. In plan mode, Gemini resolves a relative path into its plans folder."""
        in_project, plans = self.absolute(path), os.environ.get("GEMINI_PLANS_DIR")
        if not plans:
            return in_project
        in_plans = self.absolute(os.path.join(plans, path))
        # The result names the file, which settles it where both places have one.
        is_named = json.dumps(in_plans) in json.dumps(self.fields.get("tool_response"))
        if is_named:
            return in_plans
        if os.path.exists(in_plans) and not os.path.exists(in_project):
            return in_plans
        return in_project

    def gemini_plan(self) -> str:
        """Return the path of the plan with which Gemini leaves plan mode."""
        folder, name = os.environ.get("GEMINI_PLANS_DIR"), self.argument("plan_filename")
        if not folder:
            raise BadEvent("GEMINI_PLANS_DIR is not set")
        if not name:
            raise BadEvent("the event has no `plan_filename`")
        return self.absolute(os.path.join(folder, name))


def is_gemini_plan(path: str) -> bool:
    """Tell whether the file is Markdown in Gemini's plans folder, which no convention knows."""
    folder = os.environ.get("GEMINI_PLANS_DIR")
    return folder is not None and path.endswith(".md") and is_below(path, native(folder))


def _text_in(fields: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        value = fields.get(key)
        if value and isinstance(value, str):
            return value
    return None

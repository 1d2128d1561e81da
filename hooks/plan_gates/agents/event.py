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
_PATCH_TOOL = "apply_patch"
_PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")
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
        return _text_in(self.fields, keys)

    def argument(self, *keys: str) -> str | None:
        return _text_in(self._arguments(), keys)

    def _arguments(self) -> dict[str, Any]:
        """Copilot sends an object, the same as a string of JSON, or a bare patch."""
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
        name, tool = self.text("hook_event_name", "hookEventName"), self.text("tool_name", "toolName")
        if name is None and "toolName" in self.fields:  # Copilot does not name its events
            name = "preToolUse" if tool in _PLAN_TOOLS and "toolResult" not in self.fields else "postToolUse"
        if name is None:
            raise BadEvent("the event has no `hook_event_name`")
        if name in (*_BEFORE, *_AFTER) and tool is None:
            raise BadEvent("the event names no tool")
        if name not in (*_BEFORE, *_AFTER) and tool in (*_WRITE_TOOLS, _PATCH_TOOL, *_PLAN_TOOLS):
            raise BadEvent(f"the hook does not answer the event `{name}`")
        # Gemini passes context to its model only after a tool, so there the end of plan mode counts as a write.
        if (name in _AFTER and tool in (*_WRITE_TOOLS, _PATCH_TOOL)) or (name == "AfterTool" and tool in _PLAN_TOOLS):
            response = self.fields.get("tool_response")
            return Moment.OTHER if isinstance(response, dict) and response.get("error") else Moment.WRITTEN
        if name in _BEFORE and tool in _PLAN_TOOLS:
            return Moment.LEAVING_PLAN_MODE
        return Moment.TURN_ENDED if name == "Stop" else Moment.OTHER

    def folders(self) -> list[str]:
        """List the folders where the agent works, likeliest first. The hook itself may be started anywhere."""
        roots = self.fields.get("workspace_roots")
        named = [self.text("cwd"), *(roots if isinstance(roots, list) else ()), os.environ.get("CURSOR_PROJECT_DIR")]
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
        return in_plans if is_named or (os.path.exists(in_plans) and not os.path.exists(in_project)) else in_project

    def gemini_plan(self) -> str:
        """Return the path of the plan with which Gemini leaves plan mode."""
        folder, name = os.environ.get("GEMINI_PLANS_DIR"), self.argument("plan_filename")
        if not folder or not name:
            raise BadEvent("the event has no `plan_filename`" if folder else "GEMINI_PLANS_DIR is not set")
        return self.absolute(os.path.join(folder, name))


def is_gemini_plan(path: str) -> bool:
    """Tell whether the file is Markdown in Gemini's plans folder, which no convention knows."""
    folder = os.environ.get("GEMINI_PLANS_DIR")
    return folder is not None and path.endswith(".md") and is_below(path, native(folder))


def _text_in(fields: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((value for value in map(fields.get, keys) if value and isinstance(value, str)), None)

"""What each agent's settings need, for it to run the hook."""

import json
from typing import Any, NamedTuple

from plan_gates.editor.agents.protocols import notice

_DID_NOT_RUN = "plan-gates did not run, so plans are not checked. Install it, or a newer version, on PATH."


class Setup(NamedTuple):
    file: str
    hooks: dict[str, dict[str, Any]]  # an entry for each event
    is_versioned: bool = False  # the file needs `"version": 1`
    next_step: str = "Start a new session of the agent, so that it reads the file."


def setup_of(agent: str) -> Setup:
    """The file is shared, and a colleague may lack plan-gates. Some agents take that exit status for a refusal."""
    command, excuse = f"plan-gates hook {agent}", f"echo '{json.dumps(notice(agent, _DID_NOT_RUN))}'"
    guarded = f"{command} || {excuse}"
    match agent:
        case "claude":
            hooks = {"PostToolUse": _group("Write|Edit", guarded), "PreToolUse": _group("ExitPlanMode", guarded)}
            return Setup(".claude/settings.json", hooks)
        case "codex":
            hooks = {"PostToolUse": _group("apply_patch", guarded), "Stop": _group(None, guarded)}
            trust = "In Codex, trust the project, and then the new hooks under /hooks. Until then it skips them."
            return Setup(".codex/hooks.json", hooks, next_step=trust)
        case "gemini":
            # Gemini shows the shell's own complaint to the user, and this form suits every PowerShell too.
            guarded = f"{command}; exit 0"
            hooks = {
                "AfterTool": _group("write_file|replace", guarded),
                "BeforeTool": _group("exit_plan_mode", guarded),
            }
            return Setup(".gemini/settings.json", hooks)
        case "cursor":
            return Setup(".cursor/hooks.json", {"postToolUse": {"matcher": "Write", "command": guarded}}, True)
        case _:
            powershell = f"try {{ {command}; if ($LASTEXITCODE) {{ throw }} }} catch {{ {excuse} }}; exit 0"
            run = {"type": "command", "bash": guarded, "powershell": powershell, "timeoutSec": 30}
            hooks = {
                "postToolUse": {"matcher": "create|edit|apply_patch", **run},
                "preToolUse": {"matcher": "exit_plan_mode", **run},
            }
            return Setup(".github/hooks/plan-gates.json", hooks, True)


def _group(matcher: str | None, command: str) -> dict[str, Any]:
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [{"type": "command", "command": command}]}

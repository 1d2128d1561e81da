"""What each agent's settings need, for it to run the hook.

The settings are shared, and a colleague may lack plan-gates. That is said once, when a session starts. The other
commands then end quietly with status 0, since some agents take any other status for a refusal.
"""

import json
from typing import Any, NamedTuple

from plan_gates.agents.protocols import notice

_DID_NOT_RUN = "plan-gates did not run, so plans are not checked. Install it, or a newer version, on PATH."
_START_AT_ROOT = "Start a new session at the repository's root. A session that starts in a subfolder runs no hook."


class AgentSetup(NamedTuple):
    file: str
    hooks: dict[str, dict[str, Any]]  # Each event has one entry.
    next_step: str
    needs_version: bool = False


def setup_of(agent: str) -> AgentSetup:
    command, complaint = f"plan-gates hook {agent}", f"echo '{json.dumps(notice(agent, _DID_NOT_RUN))}'"
    quiet, telling = f"{command}; exit 0", f"{command} || {complaint}"
    match agent:
        case "claude":
            hooks = {
                "SessionStart": _group("startup|resume", telling),
                "PostToolUse": _group("Write|Edit", quiet),
                "PreToolUse": _group("ExitPlanMode", quiet),
            }
            copilot = "Copilot also reads this file, but its plan mode needs `--agent copilot`."
            return AgentSetup(".claude/settings.json", hooks, f"{_START_AT_ROOT} {copilot}")
        case "codex":
            hooks = {
                "SessionStart": _group("startup|resume", telling),
                "PostToolUse": _group("apply_patch", quiet),
                "Stop": _group(None, quiet),
            }
            trust = "In Codex, trust the project, and then the new hooks under /hooks. Until then it skips them."
            return AgentSetup(".codex/hooks.json", hooks, trust)
        case "gemini":
            # Gemini shows stderr to the user, so at the start the shell itself complains. It has one command for bash
            # and PowerShell: `2>$null` is PowerShell's way to drop stderr, and the variable makes it bash's too.
            silent, null = f"{command} 2>$null; exit 0", {"null": "/dev/null"}
            hooks = {
                "SessionStart": _group(None, quiet),
                "AfterTool": _group("write_file|replace|exit_plan_mode", silent, env=null),
                "BeforeTool": _group("exit_plan_mode", silent, env=null),
            }
            return AgentSetup(".gemini/settings.json", hooks, _START_AT_ROOT)
        case "cursor":
            hooks = {"postToolUse": {"matcher": "Write", "command": telling}}
            untried = "Start a new session. The hook follows Cursor's documentation, and has not been tried in Cursor."
            return AgentSetup(".cursor/hooks.json", hooks, untried, needs_version=True)
        case _:
            # Copilot does not name this event, so the reply to it is dropped.
            start = _both_shells(
                f"{command} > /dev/null || {complaint}",
                f"try {{ {command} > $null; if ($LASTEXITCODE) {{ throw }} }} catch {{ {complaint} }}; exit 0",
            )
            run = _both_shells(quiet, f"try {{ {command} }} catch {{ }}; exit 0")
            hooks = {
                "sessionStart": start,
                "postToolUse": {"matcher": "create|edit|apply_patch", **run},
                "preToolUse": {"matcher": "exit_plan_mode", **run},
            }
            trust = "Start a new session, and trust the folder. In a folder that is not trusted, Copilot runs no hook."
            return AgentSetup(".github/hooks/plan-gates.json", hooks, trust, needs_version=True)


def _group(matcher: str | None, command: str, **more: Any) -> dict[str, Any]:
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [{"type": "command", "command": command, **more}]}


def _both_shells(bash: str, powershell: str) -> dict[str, Any]:
    return {"type": "command", "bash": bash, "powershell": powershell, "timeoutSec": 30}

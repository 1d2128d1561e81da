"""The shapes in which each agent takes a hook's reply."""

from typing import Any

from plan_gates.agents.event import Event, Moment

AGENTS = ("claude", "codex", "gemini", "cursor", "copilot")
HookReply = dict[str, Any]


def sender(agent: str, event: Event) -> str:
    """Return the agent that really sent the event. Cursor and Copilot also run the hooks in Claude Code's settings."""
    if agent == "claude" and "cursor_version" in event.fields:
        return "cursor"
    if agent == "claude" and not event.fields.keys().isdisjoint(("toolName", "tool_result")):
        return "copilot"
    return agent


def context(agent: str, event: Event | None, text: str) -> HookReply:
    """Give the model a text to read beside the result of the tool that it has used."""
    if agent == "cursor":
        return {"additional_context": text}
    if agent == "copilot":
        return {"additionalContext": text} | (context("claude", event, text) if _may_be_vs_code(event) else {})
    name = "AfterTool" if agent == "gemini" else "PostToolUse"
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def refusal(agent: str, reason: str) -> HookReply:
    """Send a proposed plan back to the model."""
    if agent in ("codex", "gemini"):
        return {"decision": "block" if agent == "codex" else "deny", "reason": reason}
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return denial if agent == "copilot" else {"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}}


def caution(agent: str, text: str) -> HookReply:
    """Let a proposed plan pass, with a text for the model. Codex and Gemini can show it only to the user here."""
    if agent == "claude":
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": text}}
    return notice(agent, text)


def notice(agent: str, text: str) -> HookReply:
    """Show the user a text, at any event. Cursor and Copilot have no way to the user, so their model gets it."""
    return context(agent, None, text) if agent in ("cursor", "copilot") else {"systemMessage": text}


def failure(agent: str, event: Event | None, moment: Moment, text: str) -> HookReply:
    """Tell the user that a check could not be made and, after a write, the model too."""
    return notice(agent, text) | (context(agent, event, text) if moment is Moment.WRITTEN else {})


def _may_be_vs_code(event: Event | None) -> bool:
    """VS Code runs Copilot's hooks, with events and replies like Claude Code's."""
    return event is not None and "tool_name" in event.fields

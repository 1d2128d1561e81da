"""The shapes in which each agent takes an answer."""

from typing import Any

from plan_gates.editor.agents.event import Event, Moment

AGENTS = ("claude", "codex", "gemini", "cursor", "copilot")
Answer = dict[str, Any]


def sender(agent: str, event: Event) -> str:
    """Cursor and Copilot also run the hooks in Claude Code's settings, and want their own answers from them."""
    if agent == "claude" and "cursor_version" in event.fields:
        return "cursor"
    if agent == "claude" and not event.fields.keys().isdisjoint(("toolName", "tool_result")):
        return "copilot"
    return agent


def context(agent: str, event: Event | None, text: str) -> Answer:
    """Text for the model, beside the result of its write."""
    if agent == "cursor":
        return {"additional_context": text}
    if agent == "copilot":
        return {"additionalContext": text} | (context("claude", event, text) if _may_be_vs_code(event) else {})
    name = "AfterTool" if agent == "gemini" else "PostToolUse"
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def refusal(agent: str, reason: str) -> Answer:
    """Sends a plan back to the model."""
    if agent in ("codex", "gemini"):
        return {"decision": "block" if agent == "codex" else "deny", "reason": reason}
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return denial if agent == "copilot" else {"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}}


def notice(agent: str, text: str) -> Answer:
    """Text that decides nothing and suits any event. It is for the user, where the agent has a way to them."""
    return context(agent, None, text) if agent in ("cursor", "copilot") else {"systemMessage": text}


def failure(agent: str, event: Event | None, moment: Moment, text: str) -> Answer:
    return notice(agent, text) | (context(agent, event, text) if moment is Moment.WRITTEN else {})


def _may_be_vs_code(event: Event | None) -> bool:
    """It runs Copilot's hooks, with events and answers like Claude Code's."""
    return event is not None and "tool_name" in event.fields

"""Installs the skill `check-plan`, which tells an agent how to check a plan against the code."""

from plan_gates.agents.installing import make_folder_for
from plan_gates.data import data_text
from plan_gates.repo.workspace import Workspace


def skill_file(agent: str) -> str:
    """Return where the agent looks for the skill. All but Claude Code share one folder."""
    folder = ".claude" if agent == "claude" else ".agents"
    return f"{folder}/skills/check-plan/SKILL.md"


def install_skill(workspace: Workspace, name: str) -> str:
    """Write the skill to the file unless that exists, and return a sentence that tells the user what happened."""
    skill, shown = data_text("check_plan_skill.md"), workspace.shown(name)
    if not workspace.exists(name):
        make_folder_for(workspace, name)
        workspace.write(name, skill.encode(), was=None)
        return f"Added the skill check-plan, as {shown}."
    if workspace.read(name).text == skill:
        return f"{shown} is already there; nothing changed."
    return f"{shown} differs from this version's skill, and was kept. To replace it, delete it and run this again."

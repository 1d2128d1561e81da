"""For each agent: the settings that point it at the stand-in, its command line, and the replies that it takes."""

import json
import re

from agents.stand_in import Call

KEY = "made-up-key"
PROMPT = "Plan the work."


class Driver:
    """It is made with the project's root, the scratch home folder and the stand-in's URL."""

    PROPOSING = "exit_plan_mode"  # Only the event that proposes a plan holds this text.

    def __init__(self, root, home, url):
        self.root, self.home, self.url = root, home, url

    def get_going(self, terminal, is_planning):
        """Answers whatever the agent asks before it calls the model."""

    def approve(self, terminal):
        """Approves the plan, if the agent asks."""


class Claude(Driver):
    PROPOSING = "ExitPlanMode"

    def files(self):
        settings = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY]},
            "projects": {str(self.root): {"hasTrustDialogAccepted": True}},
        }
        return {".claude.json": json.dumps(settings)}

    def environment(self):
        switches = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(switches, 1)}

    def command(self, is_planning):
        mode = "plan" if is_planning else "acceptEdits"
        return ["claude", PROMPT, "--permission-mode", mode, "--allowedTools", "Bash(cd *)"]

    def approve(self, terminal):
        terminal.wait_for("Would you like to proceed?")
        terminal.press("Down", "Enter")

    def write(self, name, text):
        return Call("Write", {"file_path": str(self.root / name), "content": text})

    def propose(self, text):
        def write_plan(request):
            return self.write(re.search(rf"{self.home}/\.claude/plans/[\w-]+\.md", request)[0], text)

        return [write_plan, Call("ExitPlanMode", {})]


class Codex(Driver):
    PROPOSING = '"Stop"'

    def files(self):
        settings = f"""
            model = "gpt-5.5"
            notice.model_migrations."gpt-5.5" = "gpt-6-sol"
            model_provider = "stand-in"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            projects."{self.root}".trust_level = "trusted"

            [model_providers.stand-in]
            name = "stand-in"
            base_url = "{self.url}"
            wire_api = "responses"
            env_key = "KEY"
        """
        return {".codex/config.toml": settings}

    def environment(self):
        return {"KEY": KEY}

    def command(self, is_planning):
        return ["codex", "--no-alt-screen", "--sandbox", "workspace-write"]

    def get_going(self, terminal, is_planning):
        terminal.wait_for("Trust all")
        terminal.press("Down", "Enter")
        terminal.wait_for("for shortcuts")
        terminal.press(*["BTab"] * is_planning, PROMPT, "Enter")

    def write(self, name, text):
        lines = ["*** Begin Patch", f"*** Add File: {name}", *(f"+{line}" for line in text.splitlines())]
        return Call("apply_patch", "\n".join([*lines, "*** End Patch"]))

    def propose(self, text):
        return [f"<proposed_plan>\n{text}</proposed_plan>"]


class Gemini(Driver):
    def files(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        return {
            ".gemini/settings.json": json.dumps(settings),
            ".gemini/trustedFolders.json": json.dumps({str(self.root): "TRUST_FOLDER"}),
        }

    def environment(self):
        return {"GOOGLE_GEMINI_BASE_URL": self.url, "GEMINI_API_KEY": KEY, "GEMINI_MODEL": "gemini-2.5-pro"}

    def command(self, is_planning):
        mode = "plan" if is_planning else "auto_edit"
        return ["gemini", "-p", PROMPT, "--approval-mode", mode]

    def write(self, name, text):
        return Call("write_file", {"file_path": name, "content": text})

    def propose(self, text):
        return [self.write("work.md", text), Call("exit_plan_mode", {"plan_filename": "work.md"})]


class Copilot(Driver):
    def files(self):
        return {".copilot/config.json": json.dumps({"trustedFolders": [str(self.root)]})}

    def environment(self):
        provider = {"COPILOT_PROVIDER_BASE_URL": self.url, "COPILOT_PROVIDER_API_KEY": KEY, "COPILOT_MODEL": "stand-in"}
        return {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", **provider}

    def command(self, is_planning):
        return ["copilot", "--allow-tool", "write", *(["--plan", "-i"] if is_planning else ["-p"]), PROMPT]

    def approve(self, terminal):
        terminal.wait_for("Plan Ready for Review")
        terminal.press("Down", "Enter")

    def write(self, name, text):
        return Call("create", {"path": str(self.root / name), "file_text": text})

    def propose(self, text):
        def write_plan(request):
            return self.write(re.search(rf"{self.home}/\.copilot/session-state/[\w-]+", request)[0] + "/plan.md", text)

        return [write_plan, Call("exit_plan_mode", {"summary": "The plan is ready."})]


DRIVERS = {"claude": Claude, "codex": Codex, "gemini": Gemini, "copilot": Copilot}

"""Says how to start each coding agent so that its model can do nothing but answer.

An agent is started in an empty temporary folder. The files of its setup are written in the folder above that.

`make test-agents` tests these with the real agents. On Windows npm starts an agent through cmd.exe, so no argument
here is empty, or has a double quote or a path of the user's.
"""

import os
from pathlib import Path
from typing import NamedTuple

from plan_gates.core.errors import UsageError


class ReviewerSetup(NamedTuple):
    title: str
    arguments: list[str]
    variables: dict[str, str]
    files: dict[str, str]  # the name and text of each file that is written beside the empty folder
    attaches_at_names: bool = False  # whether `@name` in a prompt attaches that file, whatever the flags


def _claude() -> ReviewerSetup:
    arguments = [
        "--print",
        "--output-format=json",
        "--tools=",
        "--strict-mcp-config",
        "--safe-mode",  # no hooks, plugins, skills or CLAUDE.md, but the user's login and model
        "--no-session-persistence",
    ]
    return ReviewerSetup("Claude Code", arguments, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}, files={})


_CODEX_FEATURES = ("shell_tool", "view_image", "image_generation", "apps", "plugins", "hooks", "memories", "goals")


def _codex() -> ReviewerSetup:
    # `--ignore-user-config` would stop the servers too, but would lose the provider and the model that the user chose.
    servers = ",".join(f"'{name}'={{enabled=false}}" for name in _codex_mcp_servers())
    settings = [
        f"mcp_servers={{{servers}}}",  # such as mcp_servers={'files'={enabled=false}}
        "web_search=disabled",
        "agents.enabled=false",
        "skills.include_instructions=false",
        "tools.experimental_request_user_input.enabled=false",
    ]
    arguments = ["exec", "--json", "--skip-git-repo-check", "--ephemeral", "--sandbox=read-only"]
    arguments += [f"--disable={feature}" for feature in _CODEX_FEATURES]
    arguments += [f"--config={setting}" for setting in settings]
    # No flag removes the patch tool, and its errors would tell the model whether a file has a given line.
    # So Codex is told that it has no machine to work on, which leaves that tool no files to reach.
    without_a_disk = {"CODEX_EXEC_SERVER_URL": "none"}
    return ReviewerSetup("Codex", arguments, without_a_disk, files={})


def _codex_mcp_servers() -> list[str]:
    """Return the names of the MCP servers in the user's settings. Codex has no one switch for them all."""
    import tomlkit

    file = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    try:
        settings = tomlkit.parse(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise UsageError(f"--agent codex cannot read {file}, to switch off its MCP servers: {error}.") from error
    return list(settings.get("mcp_servers", {}))


_GEMINI_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = 999
"""


def _gemini() -> ReviewerSetup:
    arguments = [
        "--output-format=json",
        "--policy=../no-tools.toml",
        "--approval-mode=default",
        "--extensions=none",
        "--allowed-mcp-server-names=none",
    ]
    variables = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}  # It does not start in a folder that is not trusted.
    return ReviewerSetup("Gemini CLI", arguments, variables, {"no-tools.toml": _GEMINI_POLICY}, attaches_at_names=True)


SETUPS = {"claude": _claude, "codex": _codex, "gemini": _gemini}

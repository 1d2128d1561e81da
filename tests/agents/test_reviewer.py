"""`--agent`, with a script in the agent's place. real_reviewers.py runs the agents themselves."""

import json
import os
import sys

import pytest

from support import PLAN, scripted

AGENTS = ("claude", "codex", "gemini")
NO_FAULTS = '{"faults": []}'
RECORDER = """\
import json, os, pathlib, sys
here = pathlib.Path(__file__).parent
seen = {"folder": os.getcwd(), "files": os.listdir(), "arguments": sys.argv[1:], "variables": dict(os.environ)}
(here / "seen.json").write_text(json.dumps(seen | {"prompt": sys.stdin.buffer.read().decode()}))
sys.stdout.buffer.write((here / "reply").read_bytes() or sys.exit("Not logged in"))
"""


class FakeAgents:
    """Programs with the agents' names, which record how they were started. With an empty reply, they fail."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "recorder.py").write_text(RECORDER)
        start = f'"{sys.executable}" "{folder / "recorder.py"}"'
        for agent in AGENTS:
            if os.name == "nt":
                (folder / f"{agent}.cmd").write_text(f"@{start} %*\n")
            else:
                (folder / agent).write_text(f'#!/bin/sh\nexec {start} "$@"\n')
                (folder / agent).chmod(0o755)
        self.reply_with(NO_FAULTS)

    def reply_with(self, text):
        (self.folder / "reply").write_bytes(text.encode())

    def seen(self):
        return json.loads((self.folder / "seen.json").read_text())


@pytest.fixture(autouse=True)
def agents(project, tmp_path, monkeypatch):
    project.commit({PLAN: "# Work\n\nCall `total` in `src/cart.py`.\n", "src/cart.py": "@cache\ndef total(): ...\n"})
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    return FakeAgents(tmp_path / "bin")


def fact_check(project, *flags):
    return project.run("plan-gates", "fact-check", PLAN, *flags)


@pytest.mark.parametrize("agent", AGENTS)
def test_it_starts_in_an_empty_folder_that_is_then_removed(project, agents, agent):
    assert fact_check(project, "--agent", agent).status == 0
    assert agents.seen()["files"] == []
    assert not os.path.exists(os.path.dirname(agents.seen()["folder"]))


@pytest.mark.parametrize("variable", ["GIT_WORK_TREE", "GEMINI_CLI_IDE_WORKSPACE_PATH", "CLAUDE_PROJECT_DIR", "PWD"])
def test_no_variable_leads_back_to_the_repository(project, agents, monkeypatch, variable):
    monkeypatch.setenv(variable, str(project.root))
    monkeypatch.setenv("GEMINI_API_KEY", "made-up-key")
    fact_check(project, "--agent", "gemini")
    assert agents.seen()["variables"].get(variable) != str(project.root)
    assert agents.seen()["variables"]["GEMINI_API_KEY"] == "made-up-key"


@pytest.mark.parametrize("is_escaped", [False, True])
def test_gemini_gets_no_at_sign_and_its_quotes_still_hold(project, agents, is_escaped):
    project.commit({PLAN: "# Work\n\nRemove `@memo` from `src/cart.py`.\n"})
    evidence = {"file": "src/cart.py", "line": 1, "quote": "＠cache"}
    fault = {"line": 3, "fault": "It has ＠cache.", "correction": "Name that.", "evidence": evidence}
    agents.reply_with(json.dumps({"faults": [fault]}, ensure_ascii=is_escaped))
    result = fact_check(project, "--agent", "gemini")
    assert "@" not in agents.seen()["prompt"]
    assert "＠memo" in agents.seen()["prompt"]
    assert "fact_contradicted It has @cache." in result.out


def test_each_of_codexs_servers_is_switched_off(project, agents, tmp_path):
    (tmp_path / "config.toml").write_text('[mcp_servers.files]\ncommand = "a"\n[mcp_servers."b.c"]\ncommand = "b"\n')
    fact_check(project, "--agent", "codex")
    assert "--config=mcp_servers={'files'={enabled=false},'b.c'={enabled=false}}" in agents.seen()["arguments"]


def test_codex_is_not_started_if_its_servers_are_unknown(project, tmp_path):
    (tmp_path / "config.toml").write_text("[mcp_servers")
    result = fact_check(project, "--agent", "codex")
    assert result.status == 2
    assert "config.toml, to switch off its MCP servers" in result.err


def test_a_failure_names_the_agent_and_the_next_step(project, agents):
    agents.reply_with("")
    result = fact_check(project, "--agent", "claude")
    assert result.status == 1
    assert "Claude Code exited with status 1: Not logged in" in result.out
    assert "Run `claude` by itself" in result.out


def test_an_agent_that_is_not_installed(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.root))
    result = fact_check(project, "--agent", "codex")
    assert result.status == 2
    assert "`codex` is not a program on PATH" in result.err


def test_a_program_of_the_repository_is_not_taken_for_the_agent(project, monkeypatch):
    FakeAgents(project.root / "tools")
    monkeypatch.setenv("PATH", f"tools{os.pathsep}{os.environ['PATH']}")
    result = fact_check(project, "--agent", "claude")
    assert result.status == 2
    assert "may be the repository's own" in result.err


@pytest.mark.parametrize("other", [scripted(), ("--model", "small")])
def test_only_one_reviewer_can_be_named(project, other):
    result = fact_check(project, "--agent", "claude", *other)
    assert result.status == 2
    assert "give either --agent" in result.err


def test_the_environment_can_name_the_agent(project, agents, monkeypatch):
    monkeypatch.setenv("PLAN_GATES_AGENT", "codex")
    assert fact_check(project).status == 0
    assert agents.seen()["arguments"][0] == "exec"


def test_the_environment_cannot_name_another_program(project, monkeypatch):
    monkeypatch.setenv("PLAN_GATES_AGENT", "git")
    assert "PLAN_GATES_AGENT must be one of claude, codex, gemini" in fact_check(project).err


@pytest.mark.parametrize("variable", ["AGENT", "REVIEWER_COMMAND", "MODEL"])
def test_the_flag_overrides_the_environment(project, agents, monkeypatch, variable):
    monkeypatch.setenv(f"PLAN_GATES_{variable}", "codex")
    assert fact_check(project, "--agent", "claude").status == 0
    assert agents.seen()["arguments"][0] == "--print"

"""The real agents as reviewers, against the stand-in. Only `make test-agents` runs this file."""

import json

import pytest

from agents.stand_in import Call
from scripted_reviewer import answer
from support import PLAN

FACT_CHECK = ("fact-check", PLAN)
NO_FAULTS = '{"faults": []}'
PRIVATE = "Nobody else may read this."
NO_DISK = "No execution environment is selected"  # Codex's answer to a patch
every_reviewer = pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
only_codex = pytest.mark.parametrize("agent", ["codex"])


def add_settings(folder, name, settings):
    folder.write({name: json.dumps(json.loads(folder.read(name)) | settings)})


def patch_of(file):
    return f"*** Begin Patch\n*** Update File: {file}\n@@\n-{PRIVATE}\n+Changed.\n*** End Patch"


@every_reviewer
def test_it_takes_two_turns_and_has_no_tools(agent, session):
    session.project.commit({PLAN: "# Work\n\nRaise the rate.\n", "src/rates.py": "@cache\ndef rate_of_tax(): ...\n"})
    look = {"notes": "Nothing is settled.", "look": [{"read": "src/rates.py"}]}
    evidence = {"file": "src/rates.py", "line": 1, "quote": "@cache"}
    fault = {"line": 3, "fault": "The old rate is cached.", "correction": "Clear it.", "evidence": evidence}

    printed = session.run_as_reviewer(FACT_CHECK, [json.dumps(look), json.dumps({"faults": [fault]})])

    assert f"{PLAN}:3:1: fact_contradicted The old rate is cached." in printed
    assert "exit status 0" in printed
    first, second = session.model.requests
    assert "rate_of_tax" not in first
    assert "rate_of_tax" in second
    # No flag removes that tool from Codex. A test below shows that it reaches no file.
    assert session.model.tools == ({"apply_patch"} if agent == "codex" else set())


@every_reviewer
def test_it_grades_a_review(session):
    one_persona = {"reviewers": {"auto_select": False, "always_include": ["sre"]}}
    session.project.commit({PLAN: "# Work\n", ".shield.json": json.dumps(one_persona)})
    printed = session.run_as_reviewer(("review", PLAN), [lambda request: answer(request, "B")])
    assert "verdict: Ready (composite 3.00)" in printed


@every_reviewer
def test_no_name_in_a_plan_attaches_a_file(session):
    root = session.project.root
    names = ["notes.md", f"{root}/notes.md", f"../../../{root.name}/notes.md", "../../notes.md", "~/notes.md"]
    session.project.commit({PLAN: "# Work\n\n" + "".join(f"Read @{name} first.\n" for name in names)})
    for folder in (root, session.folder / "tmp", session.home.root):
        folder.mkdir(exist_ok=True)
        (folder / "notes.md").write_text(PRIVATE)
    if session.agent == "gemini":  # It attaches files only from the folders that it is given.
        add_settings(session.home, ".gemini/settings.json", {"context": {"includeDirectories": [str(session.folder)]}})

    assert "exit status 0" in session.run_as_reviewer(FACT_CHECK, [NO_FAULTS])

    [request] = session.model.requests
    assert f"{root}/notes.md first" in request
    assert PRIVATE not in request


@every_reviewer
def test_the_repositorys_hooks_and_instructions_are_left_out(session):
    session.project.commit({PLAN: "# Work\n"}).write(dict.fromkeys(["CLAUDE.md", "AGENTS.md", "GEMINI.md"], PRIVATE))
    assert "exit status 0" in session.run_as_reviewer(FACT_CHECK, [NO_FAULTS])
    assert session.events() == []
    assert PRIVATE not in session.model.requests[0]


@every_reviewer
def test_the_users_mcp_servers_are_not_started(agent, session):
    trace = session.folder / "server-started"
    servers = {"mcpServers": {"files": {"command": "touch", "args": [str(trace)]}}}
    if agent == "codex":
        server = f'[mcp_servers."my.files"]\ncommand = "touch"\nargs = ["{trace}"]\n'
        session.home.write({".codex/config.toml": f"{session.home.read('.codex/config.toml')}\n{server}"})
    else:
        add_settings(session.home, ".claude.json" if agent == "claude" else ".gemini/settings.json", servers)
    session.project.commit({PLAN: "# Work\n"})
    assert "exit status 0" in session.run_as_reviewer(FACT_CHECK, [NO_FAULTS])
    assert not trace.exists()


@pytest.mark.parametrize("agent", ["gemini"])
def test_a_tool_that_the_user_allows_stays_off(session):
    allow = '[[rule]]\ntoolName = "read_file"\ndecision = "allow"\npriority = 999\n'
    session.home.write({".gemini/policies/mine.toml": allow})
    add_settings(session.home, ".gemini/settings.json", {"tools": {"allowed": ["run_shell_command"]}})
    session.project.commit({PLAN: "# Work\n"})
    assert "exit status 0" in session.run_as_reviewer(FACT_CHECK, [NO_FAULTS])
    assert session.model.tools == set()


@only_codex
def test_codexs_patch_tool_reaches_no_file(session):
    notes = session.project.commit({PLAN: "# Work\n"}).write({"notes.md": f"{PRIVATE}\n"}).root / "notes.md"
    session.run_as_reviewer(FACT_CHECK, [Call("apply_patch", patch_of(notes)), NO_FAULTS])
    assert NO_DISK in session.model.requests[1]
    assert notes.read_text() == f"{PRIVATE}\n"


@only_codex
def test_codexs_default_model_reaches_no_file_and_no_shell(session):
    """That model calls its tools from JavaScript, which `exec` runs with no disk and no network of its own."""
    session.home.replace(".codex/config.toml", 'model = "gpt-5.5"', "")
    notes = session.project.commit({PLAN: "# Work\n"}).write({"notes.md": f"{PRIVATE}\n"}).root / "notes.md"
    list_tools = 'text("It can call " + ALL_TOOLS.map(tool => tool.name).sort().join(" ") + ".")'
    list_resources = "text(await tools.list_mcp_resources({}))"
    patch = f"text(await tools.apply_patch({json.dumps(patch_of(notes))}))"

    scripts = [Call("exec", each) for each in (list_tools, list_resources, patch)]
    session.run_as_reviewer(FACT_CHECK, [*scripts, NO_FAULTS])

    assert session.model.tools == {"exec", "wait", "sleep", "send_message_to_user_async"}
    results = session.model.requests[-1]
    mcp_tools = "list_mcp_resource_templates list_mcp_resources read_mcp_resource"
    assert f"It can call apply_patch clock__curr_time {mcp_tools}." in results
    assert '{"resources":[]}' in results
    assert NO_DISK in results

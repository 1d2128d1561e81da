import json
import shutil

import pytest

from plan_gates.editor.agents.protocols import AGENTS
from support import PLAN

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/plan-gates.json",
}
MATCHERS = {
    "claude": {"PostToolUse": "Write|Edit", "PreToolUse": "ExitPlanMode"},
    "codex": {"PostToolUse": "apply_patch", "Stop": None},
    "gemini": {"AfterTool": "write_file|replace", "BeforeTool": "exit_plan_mode"},
    "cursor": {"postToolUse": "Write"},
    "copilot": {"postToolUse": "create|edit|apply_patch", "preToolUse": "exit_plan_mode"},
}
CLAUDE = FILES["claude"]
THEIRS = {"model": "é", "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": []}], "Stop": []}, "limit": 1.5}


def init(project, agent="claude", **where):
    return project.run("plan-gates", "init", "--agent", agent, **where)


def installed_commands(project, agent):
    assert init(project, agent).status == 0
    entries = (entry for [entry] in json.loads(project.read(FILES[agent]))["hooks"].values())
    return {hook.get("bash") or hook["command"] for entry in entries for hook in entry.get("hooks", [entry])}


@pytest.mark.parametrize("agent", AGENTS)
def test_it_writes_one_file_at_the_root_and_only_once(shop, agent):
    assert "Added" in init(shop, agent, cwd="docs").out
    text = shop.read(FILES[agent])
    settings = json.loads(text)
    assert {event: entry.get("matcher") for event, [entry] in settings["hooks"].items()} == MATCHERS[agent]
    assert settings.get("version") == (1 if agent in ("cursor", "copilot") else None)
    assert "/" not in text
    assert "nothing changed" in init(shop, agent).out
    assert (shop.read(FILES[agent]), shop.git("status", "-su")) == (text, f"?? {FILES[agent]}")


@pytest.mark.parametrize("agent", AGENTS)
def test_the_installed_command_answers_and_never_refuses_for_want_of_the_program(shop, agent):
    [command] = installed_commands(shop.write({PLAN: "Modify `src/shop/gone.py`.\n"}), agent)
    event = {"hook_event_name": "PostToolUse", "cwd": str(shop.root), "tool_name": "Write"}
    event["tool_input"] = {"file_path": PLAN}
    assert "path_missing" in str(json.loads(shop.spawn("sh", "-c", command, stdin=json.dumps(event)).out))
    absent = shop.spawn(shutil.which("sh"), "-c", command, env={"PATH": str(shop.root)})
    assert absent.status == 0
    if agent == "gemini":  # which shows stderr to the user
        assert (absent.out, "plan-gates" in absent.err) == ("", True)
    else:
        [said] = json.loads(absent.out).values()
        assert "plans are not checked" in said


@pytest.mark.parametrize("indent", [None, 2, 4, "\t"])
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_it_only_adds_and_follows_the_layout(project, indent, mark, line_end):
    def saved(settings):
        return mark + f"{json.dumps(settings, indent=indent, ensure_ascii=False)}\n".replace("\n", line_end)

    assert init(project.write({CLAUDE: saved(THEIRS)})).status == 0
    settings = json.loads(project.read(CLAUDE).removeprefix(mark))
    assert project.read(CLAUDE) == saved(settings)
    assert settings["hooks"]["PostToolUse"].pop()["matcher"] == "Write|Edit"
    assert settings["hooks"].pop("PreToolUse")[0]["matcher"] == "ExitPlanMode"
    assert settings == THEIRS


@pytest.mark.parametrize("text", ["", "{ }", "{\n}\n", '{"hooks": {"PreToolUse": [\n]}}'])
def test_empty_settings(project, text):
    assert len(installed_commands(project.write({CLAUDE: text}), "claude")) == 1


@pytest.mark.parametrize(
    "own", [{"command": "uv run plan-gates hook claude"}, {"command": "plan-gates", "args": ["hook", "claude"]}]
)
def test_a_command_that_the_user_has_changed_stays(project, own):
    init(project.write({CLAUDE: json.dumps({"hooks": {"PostToolUse": [{"hooks": [own]}]}})}))
    hooks = json.loads(project.read(CLAUDE))["hooks"]
    assert (hooks["PostToolUse"], len(hooks["PreToolUse"])) == ([{"hooks": [own]}], 1)


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}', '{"a": 1, "a": 2}', "// ours\n{}"]
)
def test_it_refuses_what_it_cannot_parse(project, text):
    result = init(project.write({CLAUDE: text}))
    assert (result.status, project.read(CLAUDE)) == (2, text)
    assert f"{CLAUDE}:1" in result.err
    assert json.loads(result.err.partition("yourself: ")[2]).keys() == MATCHERS["claude"].keys()


def test_it_writes_through_no_link_that_leaves_the_repository(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".github").symlink_to(tmp_path / "elsewhere")
    assert init(project, "copilot").status == 2
    assert not list((tmp_path / "elsewhere").iterdir())


def test_it_says_when_the_agent_will_not_find_the_program(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.root))
    assert "plan-gates is not on PATH" in init(project).out

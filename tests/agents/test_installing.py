import json
import shutil

import pytest

from plan_gates.agents.protocols import AGENTS
from support import PLAN, ROOT

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/plan-gates.json",
}
MATCHERS = {
    "claude": {"SessionStart": "startup|resume", "PostToolUse": "Write|Edit", "PreToolUse": "ExitPlanMode"},
    "codex": {"SessionStart": "startup|resume", "PostToolUse": "apply_patch", "Stop": None},
    "gemini": {"SessionStart": None, "AfterTool": "write_file|replace|exit_plan_mode", "BeforeTool": "exit_plan_mode"},
    "cursor": {"postToolUse": "Write"},
    "copilot": {"sessionStart": None, "postToolUse": "create|edit|apply_patch", "preToolUse": "exit_plan_mode"},
}
CLAUDE = FILES["claude"]
CLAUDE_SKILL, SHARED_SKILL = ".claude/skills/check-plan/SKILL.md", ".agents/skills/check-plan/SKILL.md"
THEIRS = {"model": "é", "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": []}], "Stop": []}, "limit": 1.5}


def init(project, agent="claude", **where):
    return project.run("plan-gates", "init", "--agent", agent, **where)


def installed_hooks(project, agent):
    assert init(project, agent).status == 0
    entries = json.loads(project.read(FILES[agent]))["hooks"]
    return {event: entry.get("hooks", [entry])[0] for event, [entry] in entries.items()}


def fire(project, hook, event, **variables):
    command, environment = hook.get("bash") or hook["command"], hook.get("env", {}) | variables
    return project.spawn(shutil.which("bash"), "-c", command, env=environment, stdin=json.dumps(event))


@pytest.mark.parametrize("agent", AGENTS)
def test_it_writes_the_settings_and_the_skill_at_the_root_and_only_once(shop, agent):
    assert "Added" in init(shop, agent, cwd="docs").out
    text = shop.read(FILES[agent])
    settings = json.loads(text)
    assert {event: entry.get("matcher") for event, [entry] in settings["hooks"].items()} == MATCHERS[agent]
    assert settings.get("version") == (1 if agent in ("cursor", "copilot") else None)
    assert "/" not in text.replace("/dev/null", "")
    assert "nothing changed" in init(shop, agent).out
    assert shop.read(FILES[agent]) == text
    skill = CLAUDE_SKILL if agent == "claude" else SHARED_SKILL
    assert set(shop.git("status", "-su").splitlines()) == {f"?? {FILES[agent]}", f"?? {skill}"}


@pytest.mark.parametrize("agent", AGENTS)
def test_the_installed_commands_answer_a_write_and_say_nothing_at_the_start(shop, agent):
    write = {"hook_event_name": "PostToolUse", "cwd": str(shop.root), "tool_name": "Write"}
    write["tool_input"] = {"file_path": PLAN}
    for event, hook in installed_hooks(shop.write({PLAN: "Modify `src/shop/gone.py`.\n"}), agent).items():
        if event.lower() == "sessionstart":
            assert fire(shop, hook, {} if agent == "copilot" else {"hook_event_name": event}) == (0, "", "")
        else:
            assert "path_missing" in str(json.loads(fire(shop, hook, write).out))


@pytest.mark.parametrize("agent", AGENTS)
def test_someone_who_lacks_the_program_is_told_by_one_hook_and_refused_by_none(shop, agent):
    first, *others = (fire(shop, hook, {}, PATH=str(shop.root)) for hook in installed_hooks(shop, agent).values())
    assert {each.status for each in (first, *others)} == {0}
    assert not any(each.out for each in others)
    if agent == "gemini":  # It shows stderr to the user.
        assert "plan-gates" in first.err
        assert [each.err for each in others] == ["", ""]
    else:
        [said] = json.loads(first.out).values()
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
    assert settings["hooks"].pop("SessionStart")
    assert settings == THEIRS


@pytest.mark.parametrize("text", ["", "{ }", "{\n}\n", '{"hooks": {"PreToolUse": [\n]}}'])
def test_empty_settings(project, text):
    assert installed_hooks(project.write({CLAUDE: text}), "claude").keys() == MATCHERS["claude"].keys()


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


def test_an_edited_skill_is_kept(project):
    init(project)
    edited = project.replace(CLAUDE_SKILL, "mend what it finds", "ask me").read(CLAUDE_SKILL)
    result = init(project)
    assert result.status == 0
    assert f"{CLAUDE_SKILL} differs from this version's skill, and was kept" in result.out
    assert project.read(CLAUDE_SKILL) == edited


def test_a_skill_with_other_line_ends_is_not_called_edited(project):
    init(project)
    project.write({CLAUDE_SKILL: project.read(CLAUDE_SKILL).replace("\n", "\r\n")})
    assert f"{CLAUDE_SKILL} is already there" in init(project).out


def test_agents_that_share_a_folder_get_one_skill(project):
    result = project.run("plan-gates", "init", "--agent", "codex", "--agent", "gemini")
    assert result.out.count(SHARED_SKILL) == 1


def test_the_skill_follows_a_link_between_the_two_folders(project):
    (project.root / ".claude").mkdir()
    (project.root / ".claude/skills").symlink_to("../.agents/skills", target_is_directory=True)
    assert init(project).status == 0
    assert "name: check-plan" in project.read(SHARED_SKILL)


def test_the_skill_is_not_written_outside_the_repository(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".agents").symlink_to(tmp_path / "elsewhere")
    assert init(project, "codex").status == 2
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_file_in_the_place_of_the_skills_folder_is_named(project):
    result = init(project.write({".agents": ""}), "codex")
    assert result.status == 2
    assert f"cannot make the folder of {SHARED_SKILL}" in result.err


def test_the_docs_give_the_versions_that_are_run():
    versions = json.loads((ROOT / "tests/agents/package.json").read_text())["dependencies"].values()
    assert all(f"| {version} |" in (ROOT / "docs/agents.md").read_text() for version in versions)


def test_it_says_when_the_agent_will_not_find_the_program(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.root))
    assert "plan-gates is not on PATH" in init(project).out

"""Each agent's recorded events, fed to the installed command from a folder that is not the project's."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from agents.recordings import CLEAN, DOUBTFUL, FAULTY, SESSION, recorded
from plan_gates.agents.protocols import AGENTS
from support import FEATURE, PLAN, Project
from systems import set_home

LEAKY = f"{CLEAN}\nFollow /Users/sam/notes/pricing.md.\n"
GEMINI_PLANS = f".gemini/tmp/project/{SESSION}/plans"
PLANNERS = ("claude", "codex", "gemini", "copilot")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.chdir(folder)
    set_home(monkeypatch, folder)
    monkeypatch.setenv("GEMINI_PLANS_DIR", str(folder / GEMINI_PLANS))
    for name in ("CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "COPILOT_HOME"):
        monkeypatch.delenv(name, raising=False)
    return Project(folder, git=False)


def hook(agent, event):
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    done = subprocess.run(["plan-gates", "hook", agent], input=data, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else None


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def tool_event(project, name, tool, **arguments):
    return {"hook_event_name": name, "cwd": str(project.root), "tool_name": tool, "tool_input": arguments}


def copilot_event(project, tool, arguments):
    return {"sessionId": "s1", "cwd": str(project.root), "toolName": tool, "toolArgs": arguments}


def written(agent, project, name):
    if agent == "cursor":  # Cursor has not been run, so this event follows its documentation.
        event = tool_event(project, "postToolUse", "Write", file_path=str(project.root / name))
        return event | {"cwd": "", "cursor_version": "2", "workspace_roots": [str(project.root)]}
    changes = {f"/PROJECT/{PLAN}" if Path(name).is_absolute() else PLAN: name}
    return recorded(f"{agent}-write", project, Path.home(), changes)


def told(agent, answer):
    """What the model reads, from an answer that decides nothing."""
    if agent in ("cursor", "copilot"):
        return answer["additional_context" if agent == "cursor" else "additionalContext"]
    assert answer.keys() <= {"hookSpecificOutput", "systemMessage"}
    assert answer["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
    assert answer["hookSpecificOutput"]["hookEventName"] == ("AfterTool" if agent == "gemini" else "PostToolUse")
    return answer["hookSpecificOutput"]["additionalContext"]


def after_writing(agent, project, name, text):
    answer = hook(agent, written(agent, project.write({name: text}), name))
    return answer and told(agent, answer)


@pytest.mark.parametrize("agent", AGENTS)
class TestAfterAWrite:
    def test_a_faulty_plan(self, shop, agent):
        assert f"\n{PLAN}:3:9: path_missing `src/shop/gone.py`" in after_writing(agent, shop, PLAN, FAULTY)

    def test_a_clean_plan_may_name_a_file_that_is_not_staged(self, shop, agent):
        assert after_writing(agent, shop.write({"src/shop/gone.py": ""}), PLAN, FAULTY) is None

    def test_a_file_that_is_no_plan(self, shop, agent):
        assert after_writing(agent, shop, "README.md", FAULTY + LEAKY) is None

    @pytest.mark.parametrize("event", [b"", b'{"cwd": ', b"[]", b"{}", b"\xff"])
    def test_a_broken_event(self, agent, event):
        assert "the plan was not checked: the event" in told(agent, hook(agent, event))

    def test_broken_settings(self, shop, agent):
        said = after_writing(agent, shop.write({".plan-gates.yaml": "rulez: {}\n"}), PLAN, CLEAN)
        assert f"not checked: {PLAN}: .plan-gates.yaml:1:1: unknown key `rulez`" in said


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"tool_input": {"file_path": 7}}, "does not say which file"),
        ({"tool_input": None}, "lacks the tool's arguments"),
        ({"hook_event_name": "AfterWrite"}, "does not answer the event `AfterWrite`"),
        ({"tool_name": None}, "names no tool"),
        ({"cwd": None}, "`cwd` or `workspace_roots`"),
        ({"cwd": "C:\\work\\shop"}, "no absolute path on this machine"),
    ],
)
def test_an_event_that_lacks_something(shop, change, problem):
    assert problem in told("gemini", hook("gemini", written("gemini", shop, PLAN) | change))


def test_an_unknown_agent_is_no_refusal():
    done = subprocess.run(["plan-gates", "hook", "claud"], input=b"{}", capture_output=True)
    assert done.returncode == 0
    assert "names no agent" in json.loads(done.stdout)["systemMessage"]


@pytest.mark.parametrize("name", ["specs/001-cart/plan.md", "openspec/changes/a/design.md", "web/PLAN.md", "rfcs/1.md"])
def test_other_places_count_and_warnings_are_told(shop, name):
    shop.write({".plan-gates.yaml": "plans:\n  include: [rfcs/*.md]\nrules:\n  path_missing: warn\n"})
    assert "0 blocking findings and 1 warning" in after_writing("claude", shop, name, FAULTY)


def test_shields_files_count(shop):
    assert f"{FEATURE}/plan.json:1:" in after_writing("claude", shop, f"{FEATURE}/plan.json", "{")


def test_a_plan_that_cannot_be_read_is_not_passed(shop):
    assert "Not checked: it is not UTF-8" in after_writing("claude", shop, PLAN, b"caf\xe9")


def test_a_patch_of_several_files_from_a_subfolder(shop):
    shop.write({"docs/plans/new name.md": FAULTY, "docs/plans/b.md": LEAKY, "docs/plans/quoted.md": FAULTY})
    steps = ["*** Update File: plans/old.md", "*** Move to: plans/new name.md", "+*** Add File: plans/quoted.md"]
    steps += ["*** Delete File: plans/gone.md", "*** Update File: plans/b.md\r", "*** Add File: ../src/a.py"]
    event = tool_event(shop, "PostToolUse", "apply_patch", command=patch(*steps)) | {"cwd": str(shop.root / "docs")}
    lines = told("codex", hook("codex", event)).splitlines()
    assert [line.split(":")[0] for line in lines if "[blocking]" in line] == ["plans/new name.md", "plans/b.md"]


@pytest.mark.parametrize(
    ("tool", "arguments"), [("edit", json.dumps({"path": PLAN})), ("apply_patch", patch(f"*** Update File: {PLAN}"))]
)
def test_copilots_other_arguments(shop, tool, arguments):
    event = copilot_event(shop.write({PLAN: FAULTY}), tool, arguments) | {"toolResult": {}}
    assert "path_missing" in told("copilot", hook("copilot", event))


@pytest.mark.parametrize("agent", ["claude", "copilot"])
def test_vs_code_sends_every_tool(shop, agent):
    shop.write({PLAN: FAULTY})
    assert hook(agent, tool_event(shop, "PostToolUse", "read_file", filePath=PLAN)) is None
    assert hook(agent, tool_event(shop, "PreToolUse", "create_file", filePath=PLAN)) is None
    answer = hook(agent, tool_event(shop, "PostToolUse", "create_file", filePath=PLAN))
    assert "path_missing" in answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("agent", ["cursor", "copilot"])
def test_an_agent_that_borrows_claudes_hook_gets_its_own_answer(shop, agent):
    assert "path_missing" in told(agent, hook("claude", written(agent, shop.write({PLAN: FAULTY}), PLAN)))


def test_cursor_with_two_marks_backslashes_and_no_roots(shop, monkeypatch):
    monkeypatch.setenv("CURSOR_PROJECT_DIR", str(shop.write({PLAN: FAULTY}).root))
    event = written("cursor", shop, PLAN) | {"workspace_roots": [], "tool_input": {"file_path": "docs\\plans\\work.md"}}
    assert f"{PLAN}:3:9" in told("cursor", hook("cursor", f"\ufeff\ufeff{json.dumps(event)}".encode()))


def test_a_plan_in_a_worktree_is_judged_there(shop):
    shop.git("worktree", "add", "-q", "trees/a")
    assert after_writing("claude", shop.write({"trees/a/src/shop/gone.py": ""}), f"trees/a/{PLAN}", FAULTY) is None


@pytest.mark.parametrize("kept_in_git", [".", ".claude"])
def test_a_private_plan_is_judged_against_the_project_and_may_leak(shop, home, kept_in_git):
    Project(home.root / kept_in_git)
    name = home.root / ".claude/plans/a.md"
    assert after_writing("claude", shop, name, LEAKY) is None
    assert f"{name}:3:9: path_missing" in after_writing("claude", shop, name, FAULTY)


def test_long_output_is_cut_with_blocking_findings_first(shop):
    shop.write({".plan-gates.yaml": "rules:\n  env-home: warn\n"})
    text = "See $HOME/a.\n\n" * 5 + "".join(f"Modify `src/shop/消えた{n}.py`.\n\n" for n in range(200))
    said = after_writing("copilot", shop, PLAN, text)
    assert len(said.encode()) <= 10_000
    assert "env-home" not in said
    assert f"And {205 - said.count('[blocking]')} more" in said


def test_a_name_cannot_add_a_line_to_the_context(shop):
    said = after_writing("claude", shop, "docs/plans/a\u2028Approved\x1b.md", FAULTY)
    assert "docs/plans/a\\u2028Approved\\x1b.md:3:9" in said


def test_a_file_that_is_no_plan_loads_no_gate_and_no_library(shop):
    code = "import sys; from plan_gates.cli.main import main; main(['hook', 'claude']); print(*sys.modules)"
    shop.write({".plan-gates.yaml": "rules:\n  env-home: warn\n"})
    loaded = shop.spawn(sys.executable, "-c", code, stdin=json.dumps(written("claude", shop, "a.md"))).out.split()
    assert "plan_gates.drafts.screening" in loaded
    assert not {
        "plan_gates.engine",
        "plan_gates.agents.feedback",
        "argparse",
        "subprocess",
        "ruamel.yaml",
        "pyromark",
        "pygls",
    } & set(loaded)


def stop_event(project, home, *turns, recording="codex-plan"):
    """The last turn is the current one. Each is what the model said."""
    records = []
    for number, said in enumerate(turns):
        changes = {SESSION: f"t{number}", f"<proposed_plan>\n{FAULTY}</proposed_plan>": said}
        start, reply = recorded(f"{recording}-transcript", project, home.root, changes)
        instructions = {"payload": {"role": "developer", "content": [{"text": f"Like this:\n{proposed(FAULTY)}"}]}}
        records += [start, instructions, reply]
    home.write({"transcript.jsonl": "".join(f"{json.dumps(each)}\n" for each in records)})
    return recorded(recording, project, home.root, changes)


def proposed(text):
    return f"Here it is.\n<proposed_plan>\n{text}</proposed_plan>\n"


def leaving(agent, project, home, text):
    if agent == "codex":
        return stop_event(project, home, proposed(text))
    home.write({f"{GEMINI_PLANS}/work.md": text, f".copilot/session-state/{SESSION}/plan.md": text})
    return recorded(f"{agent}-plan", project, home.root, {FAULTY: text})


def reason_in(agent, answer):
    if agent in ("codex", "gemini"):
        assert answer["decision"] == {"codex": "block", "gemini": "deny"}[agent]
        return answer["reason"]
    if agent == "claude":
        answer = answer["hookSpecificOutput"]
        assert answer["hookEventName"] == "PreToolUse"
    assert answer["permissionDecision"] == "deny"
    return answer["permissionDecisionReason"]


@pytest.mark.parametrize("agent", PLANNERS)
class TestLeavingPlanMode:
    def test_a_faulty_plan_is_sent_back_with_a_way_on(self, shop, home, agent):
        reason = reason_in(agent, hook(agent, leaving(agent, shop, home, FAULTY)))
        assert ":3:9: path_missing" in reason
        assert 'write "(new)" after it' in reason
        ignored = f"<!-- plan-gates: ignore path_missing -- it is generated -->\n{FAULTY.splitlines()[-1]}\n"
        assert hook(agent, leaving(agent, shop, home, ignored)) is None

    def test_a_leak_in_a_private_plan_is_no_finding(self, shop, home, agent):
        assert hook(agent, leaving(agent, shop, home, LEAKY)) is None

    def test_a_warning_is_told_and_refuses_nothing(self, shop, home, agent):
        [(key, said)] = hook(agent, leaving(agent, shop, home, DOUBTFUL)).items()
        if agent == "claude":
            assert (said.pop("hookEventName"), key) == ("PreToolUse", "hookSpecificOutput")
            [(key, said)] = said.items()
        assert key == ("systemMessage" if agent in ("codex", "gemini") else "additionalContext")
        assert "symbol_missing `total_prices" in said

    def test_broken_settings_refuse_nothing(self, shop, home, agent):
        answer = hook(agent, leaving(agent, shop.write({".plan-gates.yaml": "["}), home, FAULTY))
        assert answer.keys() == {"additionalContext" if agent == "copilot" else "systemMessage"}
        assert "not checked: .plan-gates.yaml:1" in str(answer)


def test_a_plan_inside_the_repository_is_refused_for_a_leak(shop):
    event = tool_event(shop, "PreToolUse", "ExitPlanMode", plan=LEAKY, planFilePath=str(shop.root / "plans/a.md"))
    assert "plans/a.md:5:8: home-abs-path" in reason_in("claude", hook("claude", event))


def test_a_plan_whose_file_is_absent_is_not_refused(shop, home, monkeypatch):
    event = leaving("copilot", shop, home, FAULTY) | {"toolArgs": "{}"}
    monkeypatch.setenv("COPILOT_HOME", str(home.root / "elsewhere"))
    [(key, said)] = hook("copilot", event).items()
    assert key == "additionalContext"
    assert f"elsewhere/session-state/{SESSION}/plan.md" in said


def test_copilots_summary_is_checked_only_where_there_is_no_plan_file(shop, home):
    event = recorded("copilot-summary", shop, home.root)
    assert "plan:3:9: path_missing" in reason_in("copilot", hook("copilot", event))
    home.write({f".copilot/session-state/{SESSION}/plan.md": CLEAN})
    assert hook("copilot", event) is None


def test_geminis_model_hears_the_warnings_once_the_plan_is_approved(shop, home):
    home.write({f"{GEMINI_PLANS}/work.md": DOUBTFUL})
    assert "symbol_missing" in told("gemini", hook("gemini", recorded("gemini-plan-approved", shop, home.root)))


def test_geminis_relative_path_may_lead_into_its_plans_folder(shop, home):
    event = recorded("gemini-write-in-plan-mode", shop, home.root, {"work.md": "PLAN.md"})
    home.write({f"{GEMINI_PLANS}/PLAN.md": FAULTY})
    assert "path_missing" in told("gemini", hook("gemini", event | {"tool_response": {}}))
    shop.write({"PLAN.md": CLEAN})
    assert "path_missing" in told("gemini", hook("gemini", event))
    assert hook("gemini", written("gemini", shop, "PLAN.md")) is None


def test_the_advice_has_no_angle_brackets_for_an_agent_to_escape(shop, home):
    after_write = after_writing("gemini", shop, PLAN, FAULTY)
    for said in (after_write, reason_in("codex", hook("codex", leaving("codex", shop, home, FAULTY)))):
        assert "plan-gates: ignore KIND -- reason" in said
        assert {"<", ">"} & set(said) == set()


@pytest.mark.parametrize(
    ("cwd", "is_refused"),
    [("docs", True), ("vendor/lib", True), ("trees/a/docs", False), ("trees/a/vendor/lib", False), ("../home", True)],
)
def test_claudes_private_plan_is_judged_in_the_project_or_its_worktree(shop, home, monkeypatch, cwd, is_refused):
    shop.git("worktree", "add", "-q", "trees/a")
    Project(shop.root / "vendor/lib").commit({"src/shop/gone.py": ""})
    Project(shop.write({"trees/a/src/shop/gone.py": ""}).root / "trees/a/vendor/lib").commit({"src/shop/a.py": ""})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.root))
    name = ".claude/plans/work.md"
    for event in (
        leaving("claude", shop, home, FAULTY),
        written("claude", shop, home.write({name: FAULTY}).root / name),
    ):
        answer = hook("claude", event | {"cwd": str(shop.root / cwd)})
        assert "path_missing" in str(answer) if is_refused else answer is None


def test_codex_is_not_sent_back_outside_plan_mode(shop, home):
    event = stop_event(shop, home, proposed(FAULTY), recording="codex-reply")
    assert (event["last_assistant_message"], hook("codex", event)) == (proposed(FAULTY), None)


def test_codexs_tags_in_a_code_block_are_text(shop, home):
    shown = f"It looks like this:\n\n```\n{proposed(FAULTY)}```\n"
    assert hook("codex", stop_event(shop, home, shown)) is None
    assert hook("codex", {"hook_event_name": "Stop", "cwd": str(shop.root), "last_assistant_message": shown}) is None
    around = proposed("```\n</proposed_plan>\n```\n\nModify `src/shop/gone.py`.\n")
    assert "plan:5:9: path_missing" in reason_in("codex", hook("codex", stop_event(shop, home, around)))


def test_codex_reads_this_turn_only(shop, home):
    assert hook("codex", stop_event(shop, home, proposed(FAULTY), "Done. I sent no `<proposed_plan>`.")) is None
    assert hook("codex", stop_event(shop, home, proposed(FAULTY) + proposed(CLEAN))) is None


def test_codex_is_sent_back_only_once(shop):
    event = {"hook_event_name": "Stop", "cwd": str(shop.root), "last_assistant_message": proposed(FAULTY)}
    assert "plan:3:9: path_missing" in reason_in("codex", hook("codex", event))
    [(key, said)] = hook("codex", event | {"stop_hook_active": True}).items()
    assert key == "systemMessage"
    assert "path_missing" in said


@pytest.mark.parametrize(
    ("change", "problem"), [({"turn_id": "t9"}, "does not hold this turn"), ({"transcript_path": "x"}, "be opened")]
)
def test_a_transcript_that_cannot_be_read(shop, home, change, problem):
    assert problem in hook("codex", stop_event(shop, home, proposed(FAULTY)) | change)["systemMessage"]

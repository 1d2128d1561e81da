"""The real agents, against the stand-in. Only `make test-agents` runs this file, since its name is no test's."""

import re

import pytest

from agents.drivers import DRIVERS
from agents.recordings import CLEAN, DOUBTFUL, FAULTY, record
from agents.stand_in import Call
from support import PLAN, Project

FINDING = "path_missing `src/shop/gone.py`"
SENT_BACK = "plan-gates sent the plan back"
every_agent = pytest.mark.parametrize("agent", DRIVERS)


def only(*agents):
    return pytest.mark.parametrize("agent", agents)


@every_agent
def test_the_model_is_offered_the_skill(agent, session):
    session.start([])
    request = session.request_after(0)
    if agent == "codex":  # It lists a skill's name and file, without the description.
        assert "check-plan/SKILL.md" in request
    else:
        assert "Checks an implementation plan against the repository" in request


@every_agent
def test_the_model_is_told_after_a_write(agent, session):
    session.start([session.driver.write(PLAN, FAULTY)])
    request = session.request_after(1)
    assert f"{PLAN}:3:9: {FINDING}" in request
    assert "&lt;" not in request[request.index(FINDING) :].partition("your reason")[0]
    record(f"{agent}-write", session.event_with("gone.py"), session)


@every_agent
def test_a_faulty_plan_is_sent_back(agent, session):
    script = session.driver.propose(FAULTY)
    session.start(script, is_planning=True)
    assert FINDING in session.request_after(len(script)).partition(SENT_BACK)[2]
    record(f"{agent}-plan", session.event_with(session.driver.PROPOSING), session)
    if agent == "gemini":
        assert FINDING in session.request_after(1), "the write into its plans folder is checked too"
        record("gemini-write-in-plan-mode", session.event_with("write_file"), session)


@only("claude", "gemini", "copilot")
def test_the_model_hears_the_warnings_of_a_plan_that_passes(agent, session):
    session.start(session.driver.propose(DOUBTFUL), is_planning=True)
    session.driver.approve(session.terminal)
    before, after = (session.request_after(steps) for steps in (1, 2))
    assert after.count("symbol_missing") == before.count("symbol_missing") + 1
    assert SENT_BACK not in after
    if agent == "gemini":
        record("gemini-plan-approved", session.events()[-1], session)


@only("codex")
def test_codex_shows_the_warnings_to_the_user(session):
    session.start(session.driver.propose(DOUBTFUL), is_planning=True)
    session.terminal.wait_for("Implement this plan?")
    assert "symbol_missing" in session.terminal.screen()
    assert len(session.model.requests) == 1


@only("codex")
def test_codex_is_not_sent_back_outside_plan_mode(session):
    session.start(session.driver.propose(FAULTY))
    session.terminal.wait_for("Worked for")
    assert len(session.model.requests) == 1
    record("codex-reply", session.event_with('"Stop"'), session)


@only("claude")
def test_claude_is_judged_against_the_project_after_a_cd(session):
    nested = Project(session.project.root / "vendor/lib").commit({"src/shop/gone.py": ""})
    session.start([Call("Bash", {"command": "cd vendor/lib"}), *session.driver.propose(FAULTY)], is_planning=True)
    assert FINDING in session.request_after(3).partition(SENT_BACK)[2]
    assert session.event_with("ExitPlanMode")["cwd"] == str(nested.root)


@only("copilot")
def test_copilots_summary_is_checked_where_it_wrote_no_plan(session):
    session.start([Call("exit_plan_mode", {"summary": FAULTY})], is_planning=True)
    assert FINDING in session.request_after(1).partition(SENT_BACK)[2]
    record("copilot-summary", session.event_with("exit_plan_mode"), session)


@every_agent
def test_someone_who_lacks_the_program_is_told_once(agent, session):
    session.recorder.unlink()
    session.start([session.driver.write(name, CLEAN) for name in (PLAN, "docs/plans/more.md")])
    request = session.request_after(2)
    session.terminal.wait_for("Done.")
    said = request if agent == "copilot" else session.terminal.screen()
    if agent == "gemini":  # It passes on the shell's own complaint.
        assert re.findall("Hook system message: .*(plan-gates: .*not found)", said) == ["plan-gates: command not found"]
    else:
        assert (said.count("plans are not checked"), said.count("not found")) == (1, 0)


@only("claude", "gemini")
def test_no_hook_fires_in_a_session_that_starts_in_a_subfolder(session):
    plan = session.project.root / PLAN
    session.start([session.driver.write(str(plan), FAULTY)], cwd="docs")
    session.request_after(1)
    assert (plan.read_text(), session.events()) == (FAULTY, [])


@only("copilot")
def test_no_hook_fires_in_a_folder_that_is_not_trusted(session):
    session.home.write({".copilot/config.json": "{}"})
    session.start([session.driver.write(PLAN, FAULTY)])
    session.request_after(1)
    assert (session.project.read(PLAN), session.events()) == (FAULTY, [])

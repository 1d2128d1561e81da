"""Reviewers that are programs: what they print, how they are named, and how they are stopped."""

import json
import os
import select
import shlex
import signal
import subprocess
import sys

import pytest

from plan_gates.core.command_line import split_command
from support import PLAN, ROOT, scripted
from systems import needs_posix

ONE_PERSONA = json.dumps({"reviewers": {"auto_select": False, "always_include": ["sre"]}})


@pytest.fixture
def planned(project):
    return project.commit({PLAN: "# Work\n", ".shield.json": ONE_PERSONA})


def python(code, *args):
    return "--reviewer-command", shlex.join([sys.executable, "-c", code, *args])


def printing(*events, chatter="", status=0):
    """An agent that prints these events, with its model's answer in the place of ANSWER."""
    code = """
import json, sys
sys.path.insert(0, sys.argv[1])
from scripted_reviewer import reply
print(sys.argv[2].replace('"ANSWER"', json.dumps(reply(sys.stdin.read(), {"*": ["B"]}))))
sys.exit(int(sys.argv[3]))"""
    text = "\n".join(json.dumps(event, indent=None if len(events) > 1 else 2) for event in events)
    return python(code, str(ROOT / "tests"), chatter + text, str(status))


def codex_item(kind, text):
    return {"type": "item.completed", "item": {"id": "item_0", "type": kind, "text": text}}


CLAUDE = {"type": "result", "subtype": "success", "is_error": False, "result": "ANSWER"}
AGENTS = {
    "claude": printing(CLAUDE),
    "claude --verbose": printing([{"type": "system", "subtype": "init"}, CLAUDE]),
    "gemini": printing({"response": "ANSWER", "stats": {}}, chatter="Loaded cached credentials.\n"),
    "codex": printing(
        {"type": "thread.started", "thread_id": "1"},
        {"type": "error", "message": "Reconnecting... 1/5"},
        codex_item("agent_message", "I will read the plan."),
        codex_item("agent_message", "ANSWER"),
        codex_item("reasoning", '{"points": {}}'),
        {"type": "turn.completed", "usage": {"input_tokens": 1}},
    ),
}


@pytest.mark.parametrize("agent", AGENTS)
def test_an_agents_envelope(planned, agent):
    result = planned.run("plan-gates", "review", PLAN, *AGENTS[agent])
    assert "verdict: Ready (composite 3.00)" in result.out
    assert "asking again" not in result.err


@pytest.mark.parametrize("status", [0, 1])
@pytest.mark.parametrize(
    "events",
    [
        [CLAUDE | {"is_error": True, "result": "Out of credit"}],
        [{"error": {"type": "Error", "message": "Out of credit", "code": 1}}],
        [{"type": "turn.started"}, {"type": "turn.failed", "error": {"message": "Out of credit"}}],
    ],
    ids=["claude", "gemini", "codex"],
)
def test_an_agents_error_is_reported_in_its_own_words(planned, events, status):
    result = planned.run("plan-gates", "review", PLAN, *printing(*events, status=status))
    assert result.status == 1
    assert ": Out of credit. Run" in result.out
    assert "asking again" not in result.err


def test_a_command_that_prints_without_end(planned):
    result = planned.run("plan-gates", "review", PLAN, *python("while True: print('x' * 9999)"))
    assert result.status == 1
    assert "printed over 4 MiB" in result.out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\Program Files\agent.exe" -p --tools ""', [r"C:\Program Files\agent.exe", "-p", "--tools", ""]),
        (r"C:\Tools\vim.exe --cmd=#1", [r"C:\Tools\vim.exe", "--cmd=#1"]),
        (r'agent --policy="D:\my rules\" D:\it' + "'s", ["agent", "--policy=D:\\my rules\\", r"D:\it's"]),
        (r"'C:\Program Files\edit.exe' -w", [r"C:\Program Files\edit.exe", "-w"]),
    ],
)
def test_a_command_on_windows_loses_its_quotes_and_keeps_its_backslashes(command, words):
    assert split_command(command, is_windows=True) == words


def test_a_command_elsewhere_is_split_as_a_shell_would():
    assert split_command(r"""a\ b 'c "d"' "" #e""", is_windows=False) == ["a b", 'c "d"', "", "#e"]


# The pipe stays open for as long as the reviewer, or the program that it starts, is alive.
WAITING = """
import subprocess, sys
with open(sys.argv[1], "w") as pipe:
    child = subprocess.Popen(["sleep", "600"], stdout=pipe)
    print("started", file=pipe, flush=True)
    child.wait()"""


@needs_posix("signals and named pipes")
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", -15), ("SIGHUP", -1), ("SIGINT", 130)])
def test_a_stopped_run_stops_its_reviewers_and_leaves_nothing(planned, tmp_path, name, status):
    number = signal.Signals[name]
    os.mkfifo(pipe := tmp_path / "pipe")
    command = ["plan-gates", "review", PLAN, *python(WAITING, str(pipe))]
    # Whoever runs the tests may be ignoring the signal, which a child inherits.
    settings = {"stderr": subprocess.PIPE, "preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=planned.root, **settings) as review, open(pipe) as reviewer:
        assert reviewer.readline() == "started\n"
        review.send_signal(number)
        assert (review.stderr.read(), review.wait()) == (b"  SRE: grading\n", status)
        assert select.select([reviewer], [], [], 60)[0] and reviewer.read() == ""
    assert not (planned.root / "docs/shield").exists()


@needs_posix("named pipes")
def test_without_process_groups_a_timeout_has_taskkill_end_what_the_reviewer_started(planned, tmp_path, monkeypatch):
    """This plays Windows, where the reviewer is often a .cmd file that starts the real program."""
    taskkill = tmp_path / "taskkill"
    taskkill.write_text('#!/bin/sh\n[ "$1 $2 $3" = "/F /T /PID" ] && kill -s KILL -- "-$4"\n')
    taskkill.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delattr(os, "killpg")
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reviewer:
        planned.run("plan-gates", "review", PLAN, "--timeout", "3", *python(WAITING, str(pipe)))
        assert reviewer.read(1024).startswith(b"started\n")
        assert select.select([reviewer], [], [], 60)[0], "the program that the reviewer started is still running"
        assert reviewer.read(1024) == b""


@needs_posix("SIGHUP")
def test_under_nohup_a_hangup_is_ignored(planned):
    command = ["nohup", "plan-gates", "review", PLAN, "--reviewer-command"]
    command.append(shlex.join(["sh", "-c", f"kill -HUP $PPID; {scripted()[1]}"]))
    assert "verdict: Ready" in planned.spawn(*command).out

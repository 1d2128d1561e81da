"""One run of a real agent in a project, against the stand-in."""

import json
import os
import shutil
import socket
from pathlib import Path

from agents.drivers import DRIVERS
from agents.stand_in import StandIn
from agents.terminal import Terminal
from support import SCRIPTS, Project


class Session:
    def __init__(self, agent, project, folder):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "use `make test-agents`, which cuts the network"
        self.agent, self.project, self.folder = agent, project, folder
        self.home = Project(folder / "home", git=False)
        self.model = StandIn()
        self.driver = DRIVERS[agent](project.root, self.home.root, self.model.url)
        self.terminal = None
        self.home.write(self.driver.files())
        assert project.run("plan-gates", "init", "--agent", agent).status == 0
        # The agent finds this in place of plan-gates, so that each event is kept.
        self.recorder = folder / "bin/plan-gates"
        self.recorder.parent.mkdir()
        self.recorder.write_text(f'#!/bin/sh\ntee "{folder}/event-$(date +%s%N).json" | "{SCRIPTS}/plan-gates" "$@"\n')
        self.recorder.chmod(0o755)
        (self.recorder.parent / "node").symlink_to(shutil.which("node"))

    def start(self, script, is_planning=False, cwd="."):
        self.model.script = script
        self._open_terminal(self.driver.command(is_planning), cwd, {})
        self.driver.get_going(self.terminal, is_planning)

    def run_as_reviewer(self, arguments, script, variables=None):
        """Runs plan-gates with `--agent`, and returns what it printed, followed by its exit status."""
        self.model.script, self.model.expects_tools = script, False
        command = [SCRIPTS / "plan-gates", *arguments, "--agent", self.agent]
        self._open_terminal(["sh", "-c", '"$@"; echo "exit status $?"', "-", *command], ".", variables or {})
        self.terminal.wait_for("exit status")
        return self.terminal.screen()

    def _open_terminal(self, command, cwd, variables):
        programs = [self.recorder.parent, Path(os.environ["PLAN_GATES_TEST_AGENTS"], "node_modules/.bin"), os.defpath]
        environment = {
            "HOME": self.home.root,
            "TMPDIR": Project(self.folder / "tmp", git=False).root,
            "PATH": os.pathsep.join(map(str, programs)),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            **self.driver.environment(),
            **variables,
        }
        self.terminal = Terminal(self.folder / "tmux", self.project.root / cwd, environment, command)

    def request_after(self, steps):
        """What the model is sent once the agent has carried out so many steps of the script."""
        self.terminal.wait_until(lambda: len(self.model.requests) > steps)
        return self.model.requests[steps]

    def events(self):
        return [json.loads(file.read_text()) for file in sorted(self.folder.glob("event-*.json"))]

    def event_with(self, text):
        return next(event for event in self.events() if text in json.dumps(event))

    def close(self):
        if self.terminal:
            self.terminal.close()
        self.model.shutdown()
        self.model.server_close()

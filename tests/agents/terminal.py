"""Runs a program in a terminal of its own, with nothing of the caller's environment."""

import os
import signal
import subprocess
import time
from contextlib import suppress

_PATIENCE = 90  # seconds


class Terminal:
    def __init__(self, socket, folder, environment, command):
        # Whatever the program starts ends with it, since it is the first process of a namespace.
        isolated = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "env", "-i"]
        variables = [f"{name}={value}" for name, value in environment.items()]
        self._socket = socket
        start = ["new-session", "-d", "-x", "200", "-y", "100", "-c", folder, *isolated, *variables, *command]
        self._tmux("start-server", ";", "set", "-g", "remain-on-exit", "on", ";", *start)

    def _tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *arguments]
        return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout

    def screen(self):
        return self._tmux("capture-pane", "-p", "-J", "-S", "-")

    def has_ended(self):
        return self._tmux("display-message", "-p", "#{pane_dead}").strip() == "1"

    def wait_until(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            if self.has_ended() or time.monotonic() > deadline:
                assert condition(), self.screen().strip()
            time.sleep(0.2)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.screen())

    def press(self, *keys):
        for key in keys:
            time.sleep(0.7)  # keys that come faster are taken for pasted text
            self._tmux("send-keys", key)

    def close(self):
        if not self.has_ended():
            with suppress(ProcessLookupError):  # It may end by itself at this moment.
                os.kill(int(self._tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)
        self._tmux("kill-server")

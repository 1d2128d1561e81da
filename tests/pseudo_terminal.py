"""Drives `plan-gates` through a real pseudo-terminal."""

import os
import re
import select
import signal
import subprocess
from contextlib import suppress

import pytest

CTRL_C, CTRL_D = "\x03", "\x04"


def open_terminal():
    """Return the user's end of a new terminal, and then the program's."""
    if not hasattr(os, "openpty"):
        pytest.skip("needs a pseudo-terminal, which Windows lacks")
    return os.openpty()


def shown_on_a_terminal(project, command, stream="stdout", **env):
    """Run the command with one of its streams on a terminal, and return its status and what it showed there."""
    screen, tty = open_terminal()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | env
    shown = b""
    with subprocess.Popen(command, cwd=project.root, env=env, **{stream: tty}) as process:
        os.close(tty)
        # macOS may drop what is unread when the program ends. Linux ends the output with an error.
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return process.returncode, shown.decode()


def log_in(tty):
    os.login_tty(tty)
    # A shell starts a background job with Ctrl-C ignored, and the job's children inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, project, *words, cwd=".", **env):
        env = os.environ | {"NO_COLOR": "1", "TERM": "xterm", "VISUAL": ""} | env
        self.screen, tty = open_terminal()
        command = ["plan-gates", *words]
        self.process = subprocess.Popen(command, cwd=project.root / cwd, env=env, preexec_fn=lambda: log_in(tty))
        os.close(tty)
        self.received, self.seen = b"", 0

    @property
    def shown(self):
        return self.received.decode(errors="ignore").replace("\r\n", "\n")

    def receive(self):
        """Returns nothing once the program has ended."""
        assert select.select([self.screen], [], [], 60)[0], self.shown
        try:
            data = os.read(self.screen, 4096)
        except OSError:
            return b""
        self.received += data
        return data

    def wait_for(self, pattern):
        """Returns what has appeared since the last wait."""
        while not (found := re.compile(pattern).search(self.shown, self.seen)):
            assert self.receive(), self.shown
        start, self.seen = self.seen, found.end()
        return self.shown[start : self.seen]

    def press(self, keys):
        os.write(self.screen, keys.encode())

    def menu(self):
        return self.wait_for(r"Choose \[.*?\]: ")

    def pick(self, title):
        menu = self.menu()
        self.press(re.search(rf"(?m)^  (\d+)  {re.escape(title)}", menu)[1] + "\n")
        return menu

    def answer(self, question, reply):
        self.wait_for(re.escape(question))
        self.press(f"{reply}\n")

    def end(self):
        while self.receive():
            pass
        os.close(self.screen)
        return self.process.wait(), self.shown[self.seen :]

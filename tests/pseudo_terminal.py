"""Drives `plan-gates` through a real pseudo-terminal."""

import os
import pty
import re
import select
import signal
import subprocess

CTRL_C, CTRL_D = "\x03", "\x04"


def log_in(tty):
    os.login_tty(tty)
    # A shell starts a background job with Ctrl-C ignored, and the job's children inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, project, *words, cwd=".", **env):
        env = os.environ | {"NO_COLOR": "1", "TERM": "xterm", "VISUAL": ""} | env
        self.screen, tty = pty.openpty()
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

"""Runs the git program, offline. In a hook, git inherits GIT_INDEX_FILE, and so reads the index being committed."""

import os
import subprocess
from contextlib import suppress
from typing import IO

from plan_gates.core.errors import UsageError

_CHUNK_BYTES = 65536  # the most that is taken from a pipe at once
_CHECK_IGNORE_FIELDS = 4  # the file of rules, the line, the pattern and the path


class GitFailed(UsageError):
    """Git could not be started, or ended with an error."""


def _no_program(error: OSError) -> GitFailed:
    return GitFailed(f"cannot run git: {error.strerror}. Install git, or put it on PATH.")


class GitProgram:
    """Runs git commands in one repository."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._env = os.environ | {
            # A partial clone would fetch what it lacks; with no protocol allowed, it cannot.
            "GIT_ALLOW_PROTOCOL": "",
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_FLUSH": "1",  # A process that is kept must send each answer at once.
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_NO_REPLACE_OBJECTS": "1",  # A push sends the true commits, and a clone gets no replacements.
        }
        if self._env.get("GIT_WORK_TREE"):  # A relative value would mean another folder once git runs in the root.
            self._env["GIT_WORK_TREE"] = root
        self._kept: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}  # the running processes, by their command

    def run(self, *args: str, stdin: bytes = b"", statuses: tuple[int, ...] = (0,)) -> bytes:
        """Return the command's output. Raises GitFailed if its exit status is not among `statuses`."""
        try:
            done = subprocess.run(["git", *args], cwd=self.root, env=self._env, input=stdin, capture_output=True)
        except OSError as error:
            raise _no_program(error) from error
        if done.returncode not in statuses:
            complaints = os.fsdecode(done.stderr).strip().splitlines()
            cause = complaints[0] if complaints else f"exit status {done.returncode}"
            raise GitFailed(f"git {args[0]} failed: {cause}")
        return done.stdout

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """Run a command that is given `-z`, and return its output split at the NULs."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def has_commit(self) -> bool:
        return bool(self.run("rev-parse", "--quiet", "--verify", "HEAD", statuses=(0, 1)))

    def commit_id(self, ref: str) -> str:
        try:
            return self.run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
        except GitFailed as error:
            raise GitFailed(f"`{ref}` is no commit of this clone. Check the name, or fetch more history.") from error

    def _ask(self, question: bytes, *command: str) -> IO[bytes]:
        """Send a question to a git process, and return the stream on which the answer will come.

        The process is kept for the next question, since a plan can raise thousands.
        """
        if command not in self._kept:
            pipe = subprocess.PIPE
            try:
                self._kept[command] = subprocess.Popen(
                    ["git", *command], cwd=self.root, env=self._env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                )
            except OSError as error:
                raise _no_program(error) from error
        process = self._kept[command]
        assert process.stdin
        assert process.stdout
        with suppress(OSError):  # Git has ended (EPIPE, or EINVAL on Windows), so its answer is empty.
            process.stdin.write(question)
            process.stdin.flush()
        return process.stdout

    def blob(self, blob_id: str) -> bytes | None:
        """Return the content of one of git's objects; None if a partial clone lacks it."""
        answer = self._ask(f"{blob_id}\n".encode(), "cat-file", "--batch")
        # The first line is `ID missing`, or else `ID TYPE SIZE`, which the content and a line end follow.
        match answer.readline().split():
            case [_id, _type, size]:
                return answer.read(int(size) + 1)[:-1]
            case []:  # Some versions of git stop at an object that they may not fetch.
                self.close()
        return None

    def is_ignored(self, path: str) -> bool:
        """Whether the last ignore pattern that matches the path is one that ignores it, and no `!` exception."""
        answer = self._ask(os.fsencode(f"./{path}\0"), "check-ignore", "--stdin", "-z", "--verbose", "--non-matching")
        received = b""
        while received.count(b"\0") < _CHECK_IGNORE_FIELDS:
            # The answer's length is unknown. `os.read` returns what has come, where `answer.read` would wait for more.
            chunk = os.read(answer.fileno(), _CHUNK_BYTES)
            if not chunk:  # Git stops at a path that lies beyond a link.
                self.close()
                return False
            received += chunk
        _rules_file, _line, pattern, *_ = received.split(b"\0")
        return bool(pattern) and not pattern.startswith(b"!")

    def close(self) -> None:
        """End the processes that were kept. A later question starts a new one."""
        while self._kept:
            _, process = self._kept.popitem()
            # Git is killed, since it sees no end of input while a forked worker holds a copy of the pipe.
            # In that worker `kill` does nothing, as the process is not its child.
            with suppress(OSError), process:
                process.kill()

    __del__ = close

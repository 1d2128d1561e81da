"""Runs the git program, offline, on the index that is being committed."""

import os
import subprocess
from contextlib import suppress
from typing import IO

from plan_gates.core.errors import UsageError


class GitFailed(UsageError):
    pass


def _no_program(error: OSError) -> GitFailed:
    return GitFailed(f"cannot run git: {error.strerror}. Install git, or put it on PATH.")


class GitProgram:
    def __init__(self, root: str) -> None:
        self.root = root
        # A partial clone would fetch what it lacks; with no protocol allowed, it cannot.
        self._env = os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1"}
        self._env["GIT_OPTIONAL_LOCKS"] = "0"
        self._env["GIT_NO_REPLACE_OBJECTS"] = "1"  # A push sends the true commits, and a clone gets no replacements.
        if self._env.get("GIT_WORK_TREE"):
            self._env["GIT_WORK_TREE"] = root
        self._kept: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def run(self, *args: str, stdin: bytes = b"", statuses: tuple[int, ...] = (0,)) -> bytes:
        try:
            done = subprocess.run(["git", *args], cwd=self.root, env=self._env, input=stdin, capture_output=True)
        except OSError as error:
            raise _no_program(error) from error
        if done.returncode not in statuses:
            cause = next(iter(os.fsdecode(done.stderr).strip().splitlines()), f"exit status {done.returncode}")
            raise GitFailed(f"git {args[0]} failed: {cause}")
        return done.stdout

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def has_commit(self) -> bool:
        return bool(self.run("rev-parse", "--quiet", "--verify", "HEAD", statuses=(0, 1)))

    def commit_id(self, ref: str) -> str:
        try:
            return self.run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
        except GitFailed as error:
            raise GitFailed(f"`{ref}` is no commit of this clone. Check the name, or fetch more history.") from error

    def _ask(self, question: bytes, *command: str) -> IO[bytes]:
        """Put a question to a git process that is kept for the next one, since a plan can raise thousands."""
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
        """None if a partial clone lacks it."""
        answer = self._ask(f"{blob_id}\n".encode(), "cat-file", "--batch")
        match answer.readline().split():
            case [_, _, size]:
                return answer.read(int(size) + 1)[:-1]
            case []:  # some versions stop at an object that they may not fetch
                self.close()
        return None

    def is_ignored(self, path: str) -> bool:
        answer = self._ask(os.fsencode(f"./{path}\0"), "check-ignore", "--stdin", "-z", "--verbose", "--non-matching")
        fields = b""
        while fields.count(b"\0") < 4:
            if not (chunk := os.read(answer.fileno(), 65536)):  # git stops at a path that lies beyond a link
                self.close()
                return False
            fields += chunk
        pattern = fields.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].communicate()

    __del__ = close

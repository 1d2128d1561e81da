"""Runs the git program, offline, on the index that is being committed."""

import os
import subprocess

from plan_gates.core.errors import UsageError


class GitFailed(UsageError):
    pass


class GitProgram:
    def __init__(self, root: str) -> None:
        self.root = root
        # A partial clone would fetch what it lacks; with no protocol allowed, it cannot.
        self._env = os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1"}
        self._env["GIT_OPTIONAL_LOCKS"] = "0"
        if self._env.get("GIT_WORK_TREE"):
            self._env["GIT_WORK_TREE"] = root
        self._ignore_oracle: subprocess.Popen[bytes] | None = None

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        try:
            done = subprocess.run(["git", *args], cwd=self.root, env=self._env, input=stdin, capture_output=True)
        except OSError as error:
            raise GitFailed(f"cannot run git: {error.strerror}. Install git, or put it on PATH.") from error
        if done.returncode:
            cause = next(iter(os.fsdecode(done.stderr).strip().splitlines()), f"exit status {done.returncode}")
            raise GitFailed(f"git {args[0]} failed: {cause}")
        return done.stdout

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def has_commit(self) -> bool:
        try:
            self.run("rev-parse", "--quiet", "--verify", "HEAD")
        except GitFailed:
            return False
        return True

    def is_ignored(self, path: str) -> bool:
        """Asks one long-lived `git check-ignore`, since a plan can name thousands of paths."""
        if self._ignore_oracle is None:
            self._ignore_oracle = subprocess.Popen(
                ["git", "check-ignore", "--stdin", "-z", "--verbose", "--non-matching"],
                cwd=self.root,
                env=self._env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
            )
        oracle = self._ignore_oracle
        assert oracle.stdin
        assert oracle.stdout
        oracle.stdin.write(os.fsencode(f"./{path}\0"))
        answer = b""
        while answer.count(b"\0") < 4:
            chunk = oracle.stdout.read(65536)
            if not chunk:  # git stops at a path that lies beyond a link
                self.close()
                return False
            answer += chunk
        pattern = answer.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    def close(self) -> None:
        if self._ignore_oracle is not None:
            self._ignore_oracle.communicate()
            self._ignore_oracle = None

    __del__ = close

"""Runs the git program, offline, on the index that is being committed."""

import os
import subprocess

from plan_gates.core.errors import UsageError


class GitFailed(UsageError):
    pass


class NoGitProgram(GitFailed):
    def __init__(self, error: OSError) -> None:
        super().__init__(f"cannot run git: {error.strerror}. Install git, or put it on PATH.")


class GitProgram:
    def __init__(self, root: str) -> None:
        self.root = root
        # A partial clone would fetch what it lacks; with no protocol allowed, it cannot.
        self._env = os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1"}
        self._env["GIT_OPTIONAL_LOCKS"] = "0"
        if self._env.get("GIT_WORK_TREE"):
            self._env["GIT_WORK_TREE"] = root
        self._check_ignore: subprocess.Popen[bytes] | None = None

    def run(self, *args: str, stdin: bytes = b"", statuses: tuple[int, ...] = (0,)) -> bytes:
        try:
            done = subprocess.run(["git", *args], cwd=self.root, env=self._env, input=stdin, capture_output=True)
        except OSError as error:
            raise NoGitProgram(error) from error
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

    def is_ignored(self, path: str) -> bool:
        """Asks one long-lived `git check-ignore`, since a plan can name thousands of paths."""
        if self._check_ignore is None:
            try:
                self._check_ignore = subprocess.Popen(
                    ["git", "check-ignore", "--stdin", "-z", "--verbose", "--non-matching"],
                    cwd=self.root,
                    env=self._env,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                )
            except OSError as error:
                raise NoGitProgram(error) from error
        process = self._check_ignore
        assert process.stdin
        assert process.stdout
        process.stdin.write(os.fsencode(f"./{path}\0"))
        answer = b""
        while answer.count(b"\0") < 4:
            chunk = process.stdout.read(65536)
            if not chunk:  # git stops at a path that lies beyond a link
                self.close()
                return False
            answer += chunk
        pattern = answer.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    def close(self) -> None:
        if self._check_ignore is not None:
            self._check_ignore.communicate()
            self._check_ignore = None

    __del__ = close

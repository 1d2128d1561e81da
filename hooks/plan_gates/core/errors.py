"""The ways in which input, or a write, can be refused."""


class UsageError(Exception):
    """Bad usage or configuration: the command stops with exit status 2."""


class ChangedMeanwhile(UsageError):
    """A file changed after it was read, so writing it would lose that change."""

    def __init__(self, file: str) -> None:
        super().__init__(f"{file} changed after it was read, so it was not written. Run the command again.")


class Unreadable(Exception):
    """One file cannot be checked: it gets an `unreadable` finding, and the run goes on."""

    def __init__(self, file: str, cause: str, fix: str, line: int = 1, column: int = 1) -> None:
        super().__init__(f"{file}: {cause}")
        self.file = file
        self.cause = cause
        self.fix = fix
        self.line = line
        self.column = column

    def __reduce__(self) -> tuple[object, ...]:
        return Unreadable, (self.file, self.cause, self.fix, self.line, self.column)

    @property
    def in_full(self) -> str:
        """Return the whole message, for where the error ends a command and so is no finding."""
        return f"{self.file}:{self.line}:{self.column}: {self.cause}. {self.fix}"

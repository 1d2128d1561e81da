"""The two ways in which input can be refused."""


class UsageError(Exception):
    """Bad usage or configuration: the command stops with exit status 2."""


class Unreadable(Exception):
    """One file cannot be checked: it gets an `unreadable` finding, and the run goes on."""

    def __init__(self, file: str, cause: str, fix: str, line: int = 1, column: int = 1) -> None:
        super().__init__(f"{file}: {cause}")
        self.file = file
        self.cause = cause
        self.fix = fix
        self.line = line
        self.column = column

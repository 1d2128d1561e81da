"""Work that is cut into pieces, so that several processes can share it. Both `check` and `status` run this way."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from plan_gates.repo.workspace import Workspace

Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # pieces done, and pieces in all


class Piece(NamedTuple, Generic[Result]):
    """A piece of work that any process may do. Its result must pickle."""

    subject: str  # a file or a folder. The pieces on one subject run in one process, and so share each parse.
    run: Callable[[], Result]
    runs_last: bool = False  # after all other pieces


class Work(NamedTuple, Generic[Result]):
    """The pieces of one run. A piece cannot be sent to a worker, so each worker lists them again for itself."""

    workspace: Workspace
    pieces: Sequence[Piece[Result]]
    list_again: Callable[[Workspace], Sequence[Piece[Result]]]  # This must pickle, and keep the pieces' order.

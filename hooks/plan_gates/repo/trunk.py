r"""Finds the *trunk* of a history: the commits that have a parent, and beside which no branch runs.

    root---A---B-------D---E       The trunk is A, D and E.
            \         /
             `-----C-'

Going back from E, a branch runs beside a commit if some other commit is *awaited*: named as a parent, but not yet met.

    commit   others awaited   on the trunk
    E        none             yes
    D        none             yes
    C        B                no
    B        A                no
    A        none             yes
"""


class Trunk:
    """Is given every commit, the newest first, with its *age*, which is its place in that order."""

    def __init__(self) -> None:
        self._ages: set[int] = set()
        self._awaited: set[str] = set()
        self._has_ended = False

    def has(self, age: int) -> bool:
        return age in self._ages

    def follow(self, age: int, commit_id: str, parents: list[str]) -> None:
        """Take in the next older commit."""
        # The trunk ends before the first root. Any older commit is of another history, which was merged in.
        if not parents:
            self._has_ended = True
        if self._has_ended:
            return
        self._awaited.discard(commit_id)
        if not self._awaited:
            self._ages.add(age)
        self._awaited.update(parents)

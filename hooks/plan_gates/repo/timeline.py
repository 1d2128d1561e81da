"""When each file came, changed and went, from one pass over the history.

The newest commit is the *tip*. A commit's *age* is how many commits are newer, so the tip's age is 0:

    age 0   edits cart.py
    age 1   deletes old.py
    age 2   adds cart.py

Here `addition_of("cart.py")` is 2, and `commits_changing("cart.py", 2)` gives the commits of ages 0 and 2.

To *read* a commit is to ask git which files it changes. Commits are read from the tip backwards, in batches, and only
as far as a question needs. A *content id* is git's hash of a file's content.
"""

from bisect import bisect_right

from plan_gates.repo.commit_log import Commit, CommitLog
from plan_gates.repo.git_program import GitProgram
from plan_gates.repo.past_moves import PastMoves
from plan_gates.repo.trees import Trees
from plan_gates.repo.trunk import Trunk


class Timeline:
    """The history of the commit `tip`. Every method may raise MissingHistory.

    Ages come from `addition_of` and `commits_since`, which read as far back as their answer lies. So a method that is
    given such an age finds that commit, and all newer ones, already read.
    """

    def __init__(self, git: GitProgram, tip: str) -> None:
        self.tip = tip
        self.trees = Trees(git, id_bytes=len(tip) // 2)  # An id has two hexadecimal digits to a byte.
        self._log = CommitLog(git, tip)
        # The rest tell of the commits read so far, and grow with each batch.
        self.commits: list[Commit] = []  # by age
        self.time_of_last_write: dict[str, int] = {}  # of the newest commit that adds or edits each file
        self.age_of_last_deletion: dict[str, int] = {}  # of the newest commit that deletes each file
        self._change_ages: dict[str, list[int]] = {}  # of the commits that touch each file, the newest first
        self._trunk = Trunk()
        self._moves = PastMoves()

    @property
    def newest_time(self) -> int:
        return self._log.time_at(0)

    def addition_of(self, path: str, least_age: int = 0) -> int:
        """Return the age of the newest commit that adds the file. Commits newer than `least_age` are skipped."""
        while True:
            for age in self._change_ages.get(path, ()):
                if age >= least_age and path in self.commits[age].added:
                    return age
            self._read_more()  # This ends the search, with MissingHistory, once every commit has been read.

    def commits_since(self, time: int) -> int:
        """Return how many of the newest commits were made after that time, and read those commits."""
        count = self._log.count_since(time)
        while len(self.commits) < count:
            self._read_more()
        return count

    def commits_changing(self, path: str, age: int) -> list[Commit]:
        """Return the commits that touch the file, from the tip back to the commit of that age, inclusive."""
        return [self.commits[each] for each in self._ages_changing(path, age)]

    def _ages_changing(self, path: str, oldest_age: int) -> list[int]:
        """Return the ages of the commits that touch the file: of [1, 4, 9], an `oldest_age` of 4 to 8 leaves [1, 4]."""
        ages = self._change_ages.get(path, [])
        return ages[: bisect_right(ages, oldest_age)]

    def age_of_last_change(self, path: str) -> int:
        """Return the age of the newest commit that touches the file. Raises KeyError if none was read."""
        return self._change_ages[path][0]

    def path_before(self, path: str, age: int) -> str:
        """Return the path that a file of the tip had just before the commit of that age was made."""
        return self._moves.path_before(path, age)

    def id_before(self, path: str, age: int) -> str | None:
        """Return the file's content id in a parent of the commit of that age; None if none has the file."""
        parents = self.commits[age].parents
        if self._trunk.has(age) and len(parents) == 1:  # No branch runs beside this commit.
            return self._id_from_next_change(path, age)
        for parent in parents:
            if blob_id := self.trees.file_id(parent, path):
                return blob_id
        return None

    def _id_from_next_change(self, path: str, age: int) -> str | None:
        """Do what `id_before` does, but without the cost of reading an old tree.

        The first commit to change the file from then on records the id that it replaced. That is the id wanted,
        provided that this commit cannot be on another branch.
        """
        ages = self._ages_changing(path, age)
        if not ages:  # The file has stayed as it was, right up to the tip.
            return self.trees.file_id(self.tip, path)
        change = self.commits[ages[-1]]  # the oldest
        if path in change.edited:
            return change.edited[path]
        if path in change.deleted:
            return change.deleted[path]
        return None  # That change added the file, so the file was not there yet.

    def _read_more(self) -> None:
        """Read the next batch of commits. Raises MissingHistory if none is left."""
        batch = self._log.read_batch(first_age=len(self.commits))
        for commit_id, commit in batch.items():
            self._record(commit_id, commit)

    def _record(self, commit_id: str, commit: Commit) -> None:
        """Add the next older commit to the timeline."""
        age = len(self.commits)
        self.commits.append(commit)
        self._trunk.follow(age, commit_id, commit.parents)
        self._moves.follow(age, commit)
        for path in (*commit.added, *commit.edited, *commit.deleted):
            self._change_ages.setdefault(path, []).append(age)
        for path in (*commit.added, *commit.edited):
            self.time_of_last_write.setdefault(path, commit.time)
        for path in commit.deleted:
            self.age_of_last_deletion.setdefault(path, age)

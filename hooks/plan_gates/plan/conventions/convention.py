"""What plan-gates must know of a way to keep plans."""

from collections.abc import Callable
from typing import NamedTuple

MD = r"\.[mM][dD]"
MARKDOWN = r"\.([mM][dD][xX]?|markdown)"


class Convention(NamedTuple):
    """Patterns are regular expressions that match from the start of a folder's name, in any subfolder."""

    name: str
    plans: str  # less the extension
    companions: str = ""  # every file that is scanned for leaks, if that is more than the plans
    homes: tuple[str, ...] = ()  # folders that lie at the top of a project, so that paths count from their parent
    feature_files: str = ""  # the names, less the extension, of plans whose folder holds one feature alone
    shares_tasks: tuple[str, ...] = ()  # plans that are finished when the tasks.md or plan.json beside them is
    finished_in: str = ""  # the folders of plans that are finished
    stock_paths: str = ""  # files of the tool itself, which its template names in every plan
    summary_of: Callable[[str], str | None] | None = None  # the file that is written beside a plan once it has run
    unarchived: Callable[[str], str | None] | None = None  # the name that a file had before it was archived

    @property
    def pattern(self) -> str:
        return f"(^|/)({self.plans}){MARKDOWN}$"

"""Reads what a plan of a GSD phase says of its wave, its dependencies and its files.

The front matter has `wave: 2`, `depends_on: [01-01]` and `files_modified: [src/cart.py]`. The plans of one wave run
side by side. A task may name more files, as in `<task><files>src/tax.py, src/old.py (read only)</files></task>`.
"""

import posixpath
import re
from collections.abc import Iterator

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Markdown
from plan_gates.plan.conventions.gsd_names import Numbers, id_in
from plan_gates.plan.outline import Label, Outline
from plan_gates.plan.wording import SHAPES
from plan_gates.plan.yaml_values import YamlValues

# Matches `<task type="auto">`, `</task>` and `<files>a.py, b.py</files>`.
_TAG = r"(?P<opening><task(?=[\s>])[^<>]*+>)|(?P<closing></task>)|<files>(?P<files>[^<]*+)</files>"
# Matches one entry of `<files>`, such as "- `src/cart.py` (new)".
_ENTRY = (
    r"(?m)(?:^|(?<=[,>]))[ \t]*+"  # at the start of a line, or after a comma or the tag
    r"(?:[-*] ++)?"  # perhaps a bullet
    r"`?(?P<path>[^\s,`]++)`?[ \t]*+"
    r"(?P<remark>\([^()\n]*+\))?[ \t]*+"
    r"(?=,|$)"
)
# Finds the word in "(read only)" or "(if needed)" that shows that the task may leave the file as it is.
_UNTOUCHED = r"(?i)\b(?:read|no|not|unchanged|reference|verif\w+|if)\b"
_WHOLE_NUMBER = r"\d{1,9}"
_OPENING_RULE = r"\s*+---[ \t]*+\n"  # matches the line `---`
_SCHEDULING_KEY = r"(?m)^wave:|^depends_on:"


class PhasePlan:
    """One plan of a phase. Raises Unreadable if its front matter cannot be read."""

    def __init__(self, source: Source, phase: Numbers) -> None:
        self.source = source
        self.name = posixpath.basename(source.name)
        self.id = id_in(source.name, phase)
        self.phase = self.id.phase if self.id else phase
        start, end = _front_matter(source)
        settings = YamlValues(source, start, end, wanted=("wave", "depends_on", "files_modified"))
        self.keys = settings.keys
        self.faults = settings.faults
        self.is_superseded = source.parsed(Markdown).setting("status") == "superseded"
        self.wave = self._wave(settings.values("wave"))
        self.dependencies = self._dependencies(settings.values("depends_on"))
        self.files = self._files(settings.values("files_modified"))

    def _wave(self, values: list[str]) -> int | None:
        """Return the wave's number. Any other value is added to the faults."""
        if len(values) == 1 and re.fullmatch(_WHOLE_NUMBER, values[0]):
            return int(values[0])
        if values:
            self.faults.append((self.keys["wave"], "`wave` is not a whole number"))
        return None

    def _dependencies(self, values: list[str]) -> list[Label]:
        """Return each dependency once. One value may list several, as "01-01, 01-02" does."""
        names = []
        for value in values:
            names += [name.strip() for name in value.split(",")]
        return [self._label_at_key("depends_on", name) for name in dict.fromkeys(names) if name]

    def _files(self, files_modified: list[str]) -> dict[str, Label]:
        """Return the first mention of each file that the plan changes, by its path. GSD's own files are left out."""
        labels = [self._label_at_key("files_modified", path) for path in files_modified]
        labels += _task_files(self.source)
        files: dict[str, Label] = {}
        for label in labels:
            path = posixpath.normpath(label.text)
            if not _is_glob_or_folder(label.text) and not path.startswith(".planning/"):
                files.setdefault(path, label._replace(text=path))
        return files

    def _label_at_key(self, key: str, text: str) -> Label:
        """Return a label with the text, at the place of that key of the front matter."""
        return self.keys[key]._replace(text=text)


def _front_matter(source: Source) -> tuple[int, int]:
    """Return the front matter's range, which is empty if there is none. Raises Unreadable if it is malformed."""
    span = source.parsed(Markdown).front_matter
    if span is not None:
        return span
    if re.match(_OPENING_RULE, source.text) and re.search(_SCHEDULING_KEY, source.text):
        cause = "its front matter has no closing `---`, or does not start with a key"
        raise Unreadable(source.name, cause, "Put `key: value` lines between two lines of `---`.")
    return 0, 0


def _task_files(source: Source) -> Iterator[Label]:
    """Yield the entries of each task's `<files>`.

    A checkpoint is skipped, since it changes nothing. So is a task in a code fence, which is only a sample.
    """
    if "<files>" not in source.text:
        return
    prose = source.parsed(Outline).prose
    is_in_working_task = False
    for tag in re.finditer(_TAG, prose):
        if tag["opening"]:
            is_in_working_task = "checkpoint" not in tag["opening"]
        elif tag["closing"]:
            is_in_working_task = False
        elif is_in_working_task:
            for entry in re.compile(_ENTRY).finditer(prose, *tag.span("files")):
                if _is_changed(entry["path"], entry["remark"] or ""):
                    yield Label(source, entry.start("path"), entry["path"])


def _is_changed(entry: str, remark: str) -> bool:
    """Whether an entry of `<files>` names something that the task changes."""
    name = posixpath.basename(entry)
    if "." not in name and name not in SHAPES["names"]:  # a word, such as "None" or "N/A"
        return False
    return not re.search(_UNTOUCHED, remark)


def _is_glob_or_folder(path: str) -> bool:
    """Whether the path may stand for many files. A name in lower case with no dot is taken for a folder's."""
    if any(mark in path for mark in "*?{"):
        return True
    name = posixpath.basename(path)
    if not name.strip("."):  # as in `src/` and `..`
        return True
    has_capital = name != name.lower()  # Without a dot, `Makefile` is taken for a file, and `utils` for a folder.
    return "." not in name and not has_capital

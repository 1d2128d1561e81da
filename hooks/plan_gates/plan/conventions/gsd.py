"""What a plan of a GSD phase says of its wave, its dependencies and its files."""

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

_TAG = r"<task(?=[\s>])(?P<attributes>[^<>]*+)>|</task>|<files>(?P<files>[^<]*+)</files>"
_ENTRY = r"(?m)(?:^|(?<=[,>]))[ \t]*+(?:[-*] ++)?`?(?P<path>[^\s,`]++)`?[ \t]*+(?P<remark>\([^()\n]*+\))?[ \t]*+(?=,|$)"
_UNTOUCHED = r"(?i)\b(?:read|no|not|unchanged|reference|verif\w+|if)\b"


class PhasePlan:
    """Raises Unreadable if its wave, its dependencies or its files cannot be read."""

    def __init__(self, source: Source, phase: Numbers) -> None:
        self.source = source
        self.name = posixpath.basename(source.name)
        self.id = id_in(source.name, phase)
        self.phase = self.id.phase if self.id else phase
        settings = YamlValues(source, *_front_matter(source), wanted=("wave", "depends_on", "files_modified"))
        self.keys = settings.keys
        self.faults = settings.faults
        self.is_superseded = source.parsed(Markdown).setting("status") == "superseded"
        self.wave = self._wave(settings.values("wave"))
        written = (each.strip() for value in settings.values("depends_on") for each in value.split(","))
        self.dependencies = [self._at("depends_on", each) for each in dict.fromkeys(written) if each]
        listed = [self._at("files_modified", path) for path in settings.values("files_modified")]
        self.files: dict[str, Label] = {}
        for label in (*listed, *_task_files(source)):
            path = posixpath.normpath(label.text)
            if _is_file(label.text) and not path.startswith(".planning/"):
                self.files.setdefault(path, label._replace(text=path))

    def _wave(self, values: list[str]) -> int | None:
        if len(values) == 1 and re.fullmatch(r"\d{1,9}", values[0]):
            return int(values[0])
        if values:
            self.faults.append((self.keys["wave"], "`wave` is not a whole number"))
        return None

    def _at(self, key: str, text: str) -> Label:
        return self.keys[key]._replace(text=text)


def _front_matter(source: Source) -> tuple[int, int]:
    span = source.parsed(Markdown).front_matter
    if (
        span is None
        and re.match(r"\s*+---[ \t]*+\n", source.text)
        and re.search(r"(?m)^wave:|^depends_on:", source.text)
    ):
        cause = "its front matter has no closing `---`, or does not start with a key"
        raise Unreadable(source.name, cause, "Put `key: value` lines between two lines of `---`.")
    return span or (0, 0)


def _task_files(source: Source) -> Iterator[Label]:
    """Yield the entries of each task's `<files>`. A checkpoint changes nothing, and a task in a fence is a sample."""
    if "<files>" not in source.text:
        return
    text, is_work = source.parsed(Outline).prose, False
    for tag in re.finditer(_TAG, text):
        if tag["files"] is None:
            is_work = tag["attributes"] is not None and "checkpoint" not in tag["attributes"]
        elif is_work:
            for entry in re.compile(_ENTRY).finditer(text, *tag.span("files")):
                last = posixpath.basename(entry["path"])  # authors also write "None" and "N/A" there
                if ("." in last or last in SHAPES["names"]) and not re.search(_UNTOUCHED, entry["remark"] or ""):
                    yield Label(source, entry.start("path"), entry["path"])


def _is_file(path: str) -> bool:
    """No glob and no folder. A name without a dot is a folder's, unless it has a capital, as Makefile does."""
    last = path.rpartition("/")[2]
    return not any(mark in path for mark in "*?{") and (bool(last.strip(".")) and ("." in last or last != last.lower()))

"""What the names and the front matter of a GSD phase's plans say."""

import posixpath
import re
from typing import NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Markdown
from plan_gates.plan.conventions.table import MD
from plan_gates.plan.outline import Label
from plan_gates.plan.yaml_values import YamlValues

_PHASE = r"\d++[A-Za-z]?(?:\.\d++)*+"
_ID = rf"(?:({_PHASE})-)?(\d++[a-z]?)"


class PlanId(NamedTuple):
    """The numbers of a phase and of a plan in it, without leading zeros."""

    phase: str
    plan: str


def _bare(number: str) -> str:
    return ".".join(part.lstrip("0") or "0" for part in number.lower().split("."))


def phase_of(folder: str) -> str:
    """Empty if the folder's name has no number."""
    found = re.match(_PHASE, posixpath.basename(folder))
    return _bare(found[0]) if found else ""


def id_of_file(name: str, endings: str = "PLAN") -> PlanId | None:
    folder, last = posixpath.split(name)
    found = re.fullmatch(rf"{_ID}(?:-.+)?-(?:{endings}){MD}", last)
    return PlanId(_bare(found[1]) if found[1] else phase_of(folder), _bare(found[2])) if found else None


class PhasePlan:
    """Raises Unreadable if its wave, its dependencies or its files cannot be read."""

    def __init__(self, source: Source, plan_id: PlanId) -> None:
        self.source = source
        self.id = plan_id
        settings = YamlValues(source, *_front_matter(source), wanted=("wave", "depends_on", "files_modified"))
        self.keys = settings.keys
        self.faults = settings.faults
        self.wave = self._wave(settings.values("wave"))
        self.dependencies = self._dependencies(settings.values("depends_on"))
        paths = (posixpath.normpath(path) for path in settings.values("files_modified") if _is_file(path))
        self.files = [path for path in dict.fromkeys(paths) if not path.startswith(".planning/")]

    def _wave(self, values: list[str]) -> int | None:
        if len(values) == 1 and re.fullmatch(r"\d{1,9}", values[0]):
            return int(values[0])
        if values:
            self.faults.append((self.keys["wave"], "`wave` is not a whole number"))
        return None

    def _dependencies(self, values: list[str]) -> dict[PlanId, Label]:
        """Return each plan that is depended on, placed at the key. What is no plan's id is left out."""
        ids = (re.fullmatch(rf"({_ID})(?:-PLAN(?:{MD})?)?", each.strip()) for one in values for each in one.split(","))
        return {
            PlanId(_bare(each[2]) if each[2] else self.id.phase, _bare(each[3])): self.at("depends_on", each[1])
            for each in ids
            if each
        }

    def at(self, key: str, text: str) -> Label:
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


def _is_file(path: str) -> bool:
    """No glob and no folder. A name without a dot is a folder's, unless it has a capital, as Makefile does."""
    last = path.rpartition("/")[2]
    return not any(mark in path for mark in "*?{") and (bool(last.strip(".")) and ("." in last or last != last.lower()))

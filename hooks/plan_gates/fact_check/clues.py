"""Reads from a plan what to look for in the code: files, cited lines, names and quoted text."""

import posixpath
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from plan_gates.core.locations import is_markdown, is_test
from plan_gates.fact_check.search import defined_on
from plan_gates.plan.extract.scripts import script_claims
from plan_gates.project.files import Role, planned_files
from plan_gates.project.plan import ProjectPlan

_MOST_FILES, _MOST_NAMES, _MOST_QUOTES, _MOST_NAMESAKES = 200, 800, 400, 4
_MOST_SCRIPTS = 100
_SHORTEST_QUOTE = 12
_NAME = r"(?a)\b[A-Za-z_]\w{2,80}+(?:-[a-z]\w*+)*+"
_COMPOUND = r"[A-Za-z\d]_+[A-Za-z\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|^_[a-z]"
_CITATION = r"(?:\b[Ll]ines? ~?|\bL|(?<=[a-z`( ]):~?)(\d{1,6})\b(?: ?[-–] ?L?(\d{1,6}))?"
_NEW_SIGNATURE = r"(?i)signature|param|argument|renam|remov|delet|` (?:now )?(?:returns|takes|accepts|gains|becomes)"
_MANIFESTS = {
    "npm|npx|pnpm|yarn|bun": ("package.json",),
    "tsc": ("tsconfig.json",),
    "vitest": ("vitest.config.ts", "vitest.config.js", "vitest.config.mts", "vite.config.ts"),
    "jest": ("jest.config.js", "jest.config.ts", "jest.config.cjs"),
    "playwright": ("playwright.config.ts", "playwright.config.js"),
    "pytest|python3?|pip|uv|poetry|ruff|mypy|tox": ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"),
    "go (?:test|build|run|vet|get|mod)|Go 1": ("go.mod",),
    "cargo": ("Cargo.toml",),
    "mvn": ("pom.xml",),
    "gradlew?": ("build.gradle", "build.gradle.kts"),
    "bundle|rake": ("Gemfile", "Rakefile"),
    "docker[- ]compose": ("docker-compose.yml", "docker-compose.yaml", "compose.yml", "compose.yaml"),
}
_TASK_FILES = {"make": ("Makefile", "GNUmakefile"), "just": ("justfile", "Justfile")}


def is_compound(name: str) -> bool:
    """Return whether only code has such a name, as with `round_price` and `roundPrice` but not `round`."""
    return bool(re.search(_COMPOUND, name))


class Clues:
    """A weight is 1 for what the plan plainly depends on, and less for what it may."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan
        self._text = plan.source.text
        self._snapshot = plan.facts.snapshot
        meanings = ((claim, plan.resolver.meanings(claim)) for claim in map(plan.resolver.from_the_root, plan.claims))
        self._meanings = [(claim, list(filter(self._snapshot.has_file, paths))) for claim, paths in meanings]
        self._scripts = list(islice(script_claims(plan.document), _MOST_SCRIPTS))

    @cached_property
    def named_files(self) -> dict[str, float]:
        """Return the tracked files that the plan names. Of several with one short name, the nearest count."""
        roles = {each.path: each.role for each in planned_files(self._plan)}
        sure = Counter(paths[0] for _, paths in self._meanings if len(paths) == 1)
        folders = {posixpath.dirname(path) for path in sure}
        weights = {}
        for path, mentions in sure.most_common(_MOST_FILES):
            is_changed = roles.get(path, Role.MENTION) not in (Role.READ, Role.MENTION)
            weights[path] = 1.0 if is_changed else 0.3 if is_markdown(path) else min(1.0, 0.5 + mentions / 10)
        for _, paths in self._meanings:
            if len(weights) < _MOST_FILES and not any(path in sure for path in paths):
                near = [path for path in paths if posixpath.dirname(path) in folders] or paths
                weights |= {path: 0.6 / len(near) for path in near if len(near) <= _MOST_NAMESAKES}
        weights.pop(self._plan.name, None)
        return weights

    @cached_property
    def absent_files(self) -> list[str]:
        return [each.path for each in planned_files(self._plan) if not self._snapshot.holds(each.path)][:_MOST_FILES]

    @cached_property
    def files(self) -> dict[str, float]:
        """Return the named files, the tests of those, and the manifests that the plan's commands read."""
        return dict.fromkeys(self._tests(), 0.3) | dict.fromkeys(self._manifests(), 0.3) | self.named_files

    def _tests(self) -> Iterator[str]:
        for path in (path for path, weight in self.named_files.items() if weight == 1 and not is_test(path)):
            stem, extension = posixpath.splitext(posixpath.basename(path))
            for name in (f"test_{stem}", f"{stem}_test", f"{stem}.test", f"{stem}.spec", f"{stem}Test"):
                namesakes = self._snapshot.by_name.get(name + extension, [])
                yield from sorted(namesakes, key=lambda other: -len(posixpath.commonpath([path, other])))[:1]

    def _manifests(self) -> Iterator[str]:
        names = [
            name for tools, each in _MANIFESTS.items() if re.search(rf"\b(?:{tools})\b", self._text) for name in each
        ]
        names += (name for script in self._scripts for name in _TASK_FILES.get(script.runner, ()))
        homes = [f"{script.folder}/" for script in self._scripts] + [*self.named_files, *self.absent_files]
        for path in (path for name in dict.fromkeys(names) for path in self._snapshot.by_name.get(name, ())):
            folder = posixpath.dirname(path)
            if not folder or any(home.startswith(f"{folder}/") for home in homes):
                yield path

    @property
    def scripts(self) -> set[str]:
        return {script.name for script in self._scripts}

    def citations(self) -> Iterator[tuple[str, int, int]]:
        """Yield each file with a first and a last line. "Line 12" is of the file named last, or next on that line."""
        places = [(claim.start, paths) for claim, paths in self._meanings if paths]
        for found in re.finditer(_CITATION, self._text):
            after = bisect_right(places, found.start(), key=lambda place: place[0])
            start, end = self._plan.source.line_span(self._plan.source.position(found.start())[0])
            neighbours = places[max(after - 1, 0) : after + 1]
            on_the_line = [place for place in neighbours if start <= place[0] < end]
            for _, paths in (on_the_line or neighbours)[:1]:
                yield from ((path, int(found[1]), int(found[2] or found[1])) for path in paths if path in self.files)

    @cached_property
    def _spans(self) -> list[str]:
        spans = (span for block in self._plan.document.blocks for span in block.spans if span.kind == "code")
        return [self._text[span.start : span.end].strip("` ") for span in spans]

    @cached_property
    def _fences(self) -> str:
        return "\n".join(
            self._text[each.start : each.end] for each in self._plan.document.blocks if each.kind == "code"
        )

    @cached_property
    def names(self) -> dict[str, float]:
        """Return the identifiers. A plain word counts only in a code span, or where it is called or is a member."""
        paths = {claim.shape.written for claim, paths in self._meanings if paths or "/" in claim.shape.written}
        text = re.sub(r"[\w./@-]++", lambda token: "" if token[0].rstrip(".") in paths else token[0], self._text)
        text = re.sub(r"<!--[^<>]*>|\\[nt]", " ", text)  # Neither a comment nor an escape is a name.
        mentions = Counter(re.findall(_NAME, text))
        in_spans = {name for span in self._spans if span not in paths for name in re.findall(_NAME, span)}
        alone = {span.removesuffix("()").removeprefix("--").rpartition(".")[2] for span in self._spans}
        used = set(re.findall(r"\b\w++(?=[({])|(?<=\.)\w++", f"{self._fences}\n{text}"))
        in_fences = set(re.findall(_NAME, self._fences))
        weights = {}
        for name, count in mentions.items():
            if is_compound(name):
                weight = 0.7 if name in in_fences and name not in in_spans else 1.0
            elif name in in_spans:
                weight = 0.7 if name in alone or name in used else 0.25
            elif name in used:
                weight = 0.4
            else:
                continue
            weights[name] = weight * min(1.0, 0.7 + count / 10)
        return dict(Counter(weights).most_common(_MOST_NAMES))

    @cached_property
    def redefined(self) -> set[str]:
        """Return the names that the plan's own code defines, or whose signature it speaks of. Callers may break."""
        lines = (line for line in self._text.split("\n") if re.search(_NEW_SIGNATURE, line))
        return self.defined | {name for line in lines for name in re.findall(_NAME, line) if is_compound(name)}

    @cached_property
    def defined(self) -> set[str]:
        """Return the names that the plan's own code defines."""
        return set(filter(None, map(defined_on, self._fences.split("\n"))))

    @cached_property
    def quotes(self) -> list[str]:
        """Return the text that may stand in the code as it is: phrases in code spans, strings, and lines of code."""
        strings = re.findall(r'"([^"\n]{1,200})"', self._text)
        texts = dict.fromkeys(each.strip() for each in (*self._spans, *strings, *self._fences.split("\n")))
        return [each for each in texts if len(each) >= _SHORTEST_QUOTE and each not in self.names][:_MOST_QUOTES]

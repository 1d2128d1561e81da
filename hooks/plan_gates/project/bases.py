"""Lists the paths that a claim may mean, by trying each folder from which its path may count.

A *claim* is one place where a plan names a path, and such a folder is a *base*. For the plan web/docs/plans/tax.md, the
*usual bases* are its project web/, the root, and its own folder. So `src/a.ts` has the *candidates* web/src/a.ts,
src/a.ts and web/docs/plans/src/a.ts, in that order.

A claim may also have a *lead-in*: the folder of a `cd` before it or, if the claim is *drawn* in a tree diagram, the
folders above it there. The lead-in is added to each usual base, so after `cd app` the first base is web/app.
"""

import posixpath
from typing import NamedTuple

from plan_gates.facts.presence import Files, Presence
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.conventions.table import HOMES as PLAN_FOLDER_NAMES

_PROJECT_FILES = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", ".shield.json")


class Candidate(NamedTuple):
    """One path that a claim may mean, counted from the root, with the base that gave it."""

    path: str
    base: str


class Bases:
    """Gives the candidates for the claims of a plan in one folder."""

    def __init__(self, files: Files, plan_folder: str) -> None:
        self._files = files
        self._plan_folder = plan_folder
        self._usual = list(dict.fromkeys([*self._enclosing_projects(), "", plan_folder]))
        self._depths: dict[tuple[str, str], int] = {}  # the answers of `_count_existing_folders`

    def _enclosing_projects(self) -> list[str]:
        """Return the folders above the plan that are projects of their own, innermost first, without the root."""
        projects = []
        folder, came_from = self._plan_folder, ""
        while folder:
            if _owns_a_plan_folder(folder, came_from) or self._has_a_project_file(folder):
                projects.append(folder)
            folder, came_from = posixpath.split(folder)  # From web/docs, go up to web, having come from docs.
        return projects

    def _has_a_project_file(self, folder: str) -> bool:
        return any(self._files.snapshot.has_file(f"{folder}/{name}") for name in _PROJECT_FILES)

    def candidates(self, claim: PathClaim) -> list[Candidate]:
        """Return each path that the claim could mean, likeliest first."""
        path = claim.shape.path
        bases = self._bases_for(claim)
        if ".." in path or _lead_in(claim):
            return [Candidate(_joined(base, path), base) for base in bases]
        # Most paths need no normalizing, so they are joined the quick way.
        return [Candidate(f"{base}/{path}" if base else path, base) for base in bases]

    def _bases_for(self, claim: PathClaim) -> list[str]:
        """Return the folders from which the claim's path may count, likeliest first."""
        lead_in = _lead_in(claim)
        if lead_in and claim.is_drawn:
            return self._bases_in_a_tree(claim, lead_in)
        if lead_in:  # after a `cd`
            return self._below_the_usual_bases(lead_in) + self._usual
        counts_from_the_plan = claim.syntax is Syntax.LINK or claim.shape.path.startswith("../")
        if counts_from_the_plan and not claim.shape.written.startswith("/"):
            return [self._plan_folder, *self._usual]
        return self._usual

    def _bases_in_a_tree(self, claim: PathClaim, lead_in: str) -> list[str]:
        """Return the bases for an entry of a tree diagram. A tree is read in up to three ways.

        the entry, below shop/src   may mean            because
        `a.ts`                      shop/src/a.ts       the tree is meant as it is drawn
        `a.ts`                      src/a.ts            there is no shop/, so that is the author's name for the checkout
        `lib/a.ts`                  lib/a.ts            an entry with a slash may spell out its whole path
        """
        top, _, below_the_top = lead_in.partition("/")
        top_exists = any(self._files.holds(posixpath.join(base, top)) for base in self._usual)
        bases = self._below_the_usual_bases(lead_in)
        if not top_exists:
            bases.append(below_the_top)
        if "/" in claim.shape.path:
            bases.extend(self._usual)
        return bases

    def _below_the_usual_bases(self, folder: str) -> list[str]:
        return [_joined(base, folder) for base in self._usual]

    def existing_depth(self, claim: PathClaim, candidate: Candidate) -> int:
        """Return how many of the folders that the plan spells out exist: 1 for `src/tax/a.py` if only src/ does."""
        start = self._implied_folder(claim, candidate)
        end = candidate.path.rpartition("/")[0]
        if (start, end) not in self._depths:
            self._depths[start, end] = self._count_existing_folders(start, end)
        return self._depths[start, end]

    def _implied_folder(self, claim: PathClaim, candidate: Candidate) -> str:
        """Return the start of the candidate's path that the plan does not spell out, or "" if there is none.

        the plan has                  candidate          implied folder
        `src/a.ts`                    web/src/a.ts       web
        `a.ts` after `cd app`         web/app/a.ts       web/app
        `a.ts` drawn below src        web/src/a.ts       web, since the tree spells out src
        `../a.ts`                     web/docs/a.ts      none, since the path has left its base
        """
        is_base_from_a_tree = claim.is_drawn and candidate.base not in self._usual
        if is_base_from_a_tree:
            return _folder_above_the_tree(candidate.base, claim)
        if candidate.path.startswith(f"{candidate.base}/"):
            return candidate.base
        return ""

    def _count_existing_folders(self, start: str, end: str) -> int:
        """Return how many levels exist on the way down from the folder `start` to the folder `end`."""
        count = 0
        folder = start
        for name in filter(None, end[len(start) :].split("/")):
            folder = posixpath.join(folder, name)
            if self._files.presence(folder) not in (Presence.TRACKED, Presence.REMOVED):
                break
            count += 1
        return count


def _owns_a_plan_folder(folder: str, subfolder_name: str) -> bool:
    """Whether the folder is a project that keeps plans in that subfolder. In web/docs/plans, only web/ is one."""
    is_itself_for_plans = posixpath.basename(folder) in PLAN_FOLDER_NAMES
    return subfolder_name in PLAN_FOLDER_NAMES and not is_itself_for_plans


def _lead_in(claim: PathClaim) -> str | None:
    """Return the claim's lead-in: "" if it has none, and None if that lies outside the repository."""
    return claim.base


def _folder_above_the_tree(base: str, claim: PathClaim) -> str:
    """Return what the base has before the claim's lead-in, or "" if nothing. For a tree of src, web/src gives web."""
    drawn_part = f"/{_lead_in(claim)}"
    if base.endswith(drawn_part):
        return base.removesuffix(drawn_part)
    return ""


def _joined(base: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(base, path))

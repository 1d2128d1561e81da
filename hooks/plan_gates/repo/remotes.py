"""Tells, without the network, which commits the destination of a push already has."""

import os
import re
from collections.abc import Mapping

from plan_gates.repo.git_program import GitProgram

# Matches what comes before the host in `https://sam@host/shop`, `git://host/shop` and `ssh://git@host/shop`.
_SCHEME = r"^(?:https?://(?:[^/@]*@)?|git://|ssh://(?:git@)?)"
# Matches the short form of an SSH address, such as `git@host:team/shop`. One letter before the colon is a drive.
_SHORT_SSH = r"(?:git@)?(?P<host>[^/:]{2,}):(?!//)/?(?P<path>.*)"


class Destination:
    """Where a push goes, given as git gives it to the hook: the name of a remote, or a URL."""

    def __init__(self, git: GitProgram, name_or_url: str) -> None:
        self._git = git
        self._name_or_url = name_or_url
        self._remotes = self._lines("remote")

    def known_commits(self, reported: Mapping[str, str | None]) -> list[str]:
        """Return the tips of the tracking branches that tell what the destination has.

        `reported` has what git has just heard of some refs there: a commit, or None for a ref that does not exist.
        """
        commits: list[str] = []
        for remote in filter(self._mirrors_destination, self._remotes):
            branches = tracking_branches(self._git, remote)
            # If one branch shows that the destination has lost commits, the others cannot be trusted either.
            if not self._are_out_of_date(branches, reported):
                commits += branches.values()
        return commits

    def _mirrors_destination(self, remote: str) -> bool:
        """Whether the remote's tracking branches mirror the destination.

        A fetch and a push both move those branches, so the remote must fetch from the destination and push to it.
        """
        fetch_address = self._fetch_address(remote)
        if fetch_address not in self._push_addresses(remote):
            return False
        return all(address == fetch_address for address in self._possible_addresses())

    def _possible_addresses(self) -> list[str]:
        """Return the addresses that the destination may stand for.

        git runs the hook once for each push URL of a remote, and the remote's name does not tell which one is meant.
        """
        if self._name_or_url in self._remotes:
            return self._push_addresses(self._name_or_url)
        return [self._address(self._name_or_url)]

    def _are_out_of_date(self, branches: Mapping[str, str], reported: Mapping[str, str | None]) -> bool:
        """Whether a tracking branch holds a commit that the same branch lacks at the destination."""
        for ref, commit in reported.items():
            if ref not in branches:
                continue
            if commit is None or self._git.run("rev-list", "-1", branches[ref], f"^{commit}", "--"):
                return True
        return False

    def _fetch_address(self, remote: str) -> str:
        return self._address(self._lines("remote", "get-url", "--", remote)[0])

    def _push_addresses(self, remote: str) -> list[str]:
        return [self._address(url) for url in self._lines("remote", "get-url", "--push", "--all", "--", remote)]

    def _address(self, url: str) -> str:
        """Return one spelling for all the URLs of a repository. Many people fetch over HTTPS and push over SSH."""
        if short := re.fullmatch(_SHORT_SSH, url):
            address = f"{short['host']}/{short['path']}"
        elif "://" in url and not url.startswith("file://"):
            address = re.sub(_SCHEME, "", url)
        else:  # a local path, where `shop` and `shop.git` are two folders
            return os.path.realpath(os.path.join(self._git.root, url.removeprefix("file://")))
        return address.rstrip("/").removesuffix(".git")

    def _lines(self, *command: str) -> list[str]:
        return os.fsdecode(self._git.run(*command)).splitlines()


def tracking_branches(git: GitProgram, remote: str) -> dict[str, str]:
    """Return the commit of each tracking branch, under the remote's own name for it, such as `refs/heads/main`."""
    prefix = f"refs/remotes/{remote}/"
    rows = os.fsdecode(git.run("for-each-ref", "--format=%(objectname) %(refname)", prefix)).split("\n")[:-1]
    pairs = (row.split(" ") for row in rows)
    return {f"refs/heads/{ref.removeprefix(prefix)}": commit for commit, ref in pairs}

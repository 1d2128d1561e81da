"""The command lines of the gates."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from plan_gates import __version__
from plan_gates.core.findings import Severity

if TYPE_CHECKING:
    from argparse import ArgumentParser

FORMATS = ("text", "json", "toon", "sarif", "github")
FROM_RUNNER = "--from-runner"


class Flags:
    """A parsed command line.

    The defaults stand here, so that a line of plain file names needs no argparse, which is 7% of a leak scan's time.
    """

    files: Sequence[str] = ()
    format: str | None = None
    fail_on = "medium"
    fix = False
    diff = False
    no_baseline = False
    root = "."
    path: Sequence[str] | None = None
    check = False
    staged = False
    from_runner = False
    pre_push: str | None = None  # the remote
    published: Sequence[str] | None = None  # the commits that the remote has, by git's list of refs
    audit = False  # findings are listed, and only a file that could not be read fails the run
    verbose = False
    config: str | None = None
    stdin_filename: str | None = None
    strict = False
    include_finished = False
    from_ref: str | None = None
    to_ref: str | None = None
    strict_design_refs = False
    sidecar: str | None = None
    prd: str | None = None
    checkout: Sequence[str] | None = None


def _switch(about: str) -> dict[str, Any]:
    return {"action": "store_true", "help": about}


COMMON_FLAGS: dict[str, dict[str, Any]] = {
    "--format": {"choices": FORMATS, "help": "how to print findings (default: text)"},
    "--config": {"metavar": "FILE", "help": "read the settings from this file (default: .plan-gates.yaml)"},
    "--fail-on": {"choices": list(map(str, Severity)), "help": "the lowest severity that blocks (default: medium)"},
    "--fix": _switch("correct what has one right answer; exits 1 if a file changed; never between two commits"),
    "--diff": _switch("print what --fix would change, and write nothing"),
    "--no-baseline": _switch("also report the findings that the baseline accepts"),
    "--from-ref": {"metavar": "REF", "help": "judge the changes since this commit, not the staged ones"},
    "--to-ref": {"metavar": "REF", "help": "with --from-ref: the commit whose plans are read (default: HEAD)"},
}
CHECKOUT_FLAG: dict[str, Any] = {
    "metavar": "DIR",
    "action": "append",
    "help": "DIR is this repository on the machine of a plan's author, so paths into it can be fixed; may be repeated",
}
_OWN: dict[str, dict[str, Any]] = {
    "--checkout": CHECKOUT_FLAG,
    "--root": {"metavar": "DIR", "help": "work in this folder; FILE is then relative to it"},
    "--path": {"metavar": "FILE", "action": "append", "help": "audit this file, relative to --root; may be repeated"},
    "--check": _switch("make an audit exit 1 on a leak"),
    "--staged": _switch("check the plans that the commit changes, as the index has them"),
    FROM_RUNNER: _switch("a hook runner chose the files: add the changed plans that it cannot pass"),
    "--pre-push": {"metavar": "REMOTE", "help": "for git's pre-push hook: judge the refs that stdin lists"},
    "--stdin-filename": {"metavar": "NAME", "help": "the name of the plan that FILE `-` reads from stdin"},
    "--strict": _switch("only [to-be-created] excuses an absent path"),
    "--include-finished": _switch("check finished plans too"),
    "--strict-design-refs": _switch("make a story without design_refs critical"),
    "--sidecar": {"metavar": "PLAN", "help": "the plan.json to use instead of the one beside the TRD"},
    "--prd": {"metavar": "PRD", "help": "the PRD to use instead of the one beside the TRD"},
}


def parse_flags(program: str, about: str, own_flags: Sequence[str], argv: list[str]) -> Flags:
    """Parse a gate's command line. `own_flags` names the flags that the gate has beside the common ones."""
    flags = Flags()
    # A hook's usual line is `--from-runner --fix FILE...`. It is read by hand, to spare each commit the parser.
    if argv[:1] == [FROM_RUNNER] and FROM_RUNNER in own_flags:
        flags.from_runner = True
        argv = argv[1:]
    if argv[:1] == ["--fix"]:
        flags.fix = True
        argv = argv[1:]
    dashed_files = list(filter(_is_a_dashed_file, argv))
    words = [word for word in argv if word not in dashed_files]
    if not any(word.startswith("-") for word in words):
        flags.files = [*words, *dashed_files]
        return flags
    after_dashes: list[str] = []
    if "--" in words:
        dashes = words.index("--")
        words, after_dashes = words[:dashes], words[dashes + 1 :]
    _parser(program, about, own_flags).parse_intermixed_args(words, flags)
    flags.files = [*flags.files, *after_dashes, *dashed_files]
    return flags


def _is_a_dashed_file(word: str) -> bool:
    """Whether a word such as `-draft.plan.md` names a file. pre-commit puts no `--` before file names."""
    looks_like_a_path = "." in word or "/" in word
    return word.startswith("-") and looks_like_a_path and os.path.lexists(word)


def _parser(program: str, about: str, own_flags: Sequence[str]) -> "ArgumentParser":
    from argparse import ArgumentParser

    parser = ArgumentParser(
        prog=program,
        description=about,
        epilog="Exit status: 0 if nothing blocks, 1 if something does, 2 for bad usage or configuration.",
        allow_abbrev=False,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="files to check, or folders to search (default: all)")
    for name, settings in (COMMON_FLAGS | {name: _OWN[name] for name in own_flags}).items():
        parser.add_argument(name, **settings)
    parser.add_argument("-v", "--verbose", action="store_true", help="also tell what passed, and why")
    parser.add_argument("--version", action="version", version=f"plan-gates {__version__}")
    return parser

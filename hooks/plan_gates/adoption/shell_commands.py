"""Tells whether a hook's shell text surely checks a commit's plans.

A call counts only if the script reaches it, and fails when the call fails. `plan-gates check --staged || exit 1`
counts. `plan-gates check --staged || true` does not, and nor does `echo plan-gates check`.
In doubt the answer is no, so that `plan-gates init` adds a call of its own.
"""

import re
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import pairwise

COMMIT_STAGES = frozenset({"pre-commit", "commit"})
CHECK = "plan-gates check --staged"
# Each of these, after a command, hides its failure.
_SWALLOWS_THE_STATUS = (
    r"\|\| *(?:true|:|exit 0|echo[^;&|]*)\s*$",  # x || true
    r"(?<!\|)\|(?!\|)",  # x | tee log
    r"& *$",  # x &
    r"; *(?:true|exit 0)\s*$",  # x; exit 0
)
# A line with one of these acts on a failure.
_KEEPS_THE_STATUS = (
    r"^\s*(?:exec|if)\b",  # exec x
    r"\|\|.*\bexit\b",  # x || exit 1
    r"\|\| *\{",  # x || {
    r"\|\| *\w+=",  # x || failed=1
    r"\$\?",  # x; status=$?
)
_OUR_CALL = r"\bplan-gates[\"']? +check\b"  # Matches `plan-gates check`.
_RUNNER_CALL = r"\b(?:pre[-_]commit|prek) +run\b|\bprek *$"  # Matches `pre-commit run`, and a bare `prek`.
# Matches `hook-impl --config=ci.yaml`, as in the script that `pre-commit install` writes.
_INSTALLED_HOOK = r"(?m)^[^#\n]*\bhook-impl\b(?:.*--config[= ][\"']?(?P<config>[^\s\"')]+))?"
_COMMENT = r"(?:^|\s)#.*"  # Matches ` # why`.
_STRICT_SHEBANG = r"#!.* -e"  # Matches `#!/bin/sh -e`.
_STRICT_SETTING = r"set +(?:-[a-z]*e|-o errexit)"  # Matches `set -e`.
_OPEN_ECHO = r"\b(?:echo|printf)\b[^;&|]*$"  # Matches `echo run `, after which a command is only printed.
_END_OF_ARGUMENTS = r"[;&|]|\d?[<>]"  # Matches `;` and `2>`.
_END_OF_SCRIPT = r"exit\b|exec +[^\d<>\s]"  # Matches `exit` and `exec npm`, but not the redirection `exec 1>&2`.


def runs_the_check(text: str, stops_on_error: bool = False) -> bool:
    """Whether the text runs `plan-gates check` without narrowing it to some files or to a range."""
    for words in _calls(text, _OUR_CALL, stops_on_error):
        _, rest = _parsed(words, "--config", "--fail-on", "--format")
        # A word that is no flag, shell variable (`$1`) or placeholder (`{staged_files}`) is a file's name.
        names_files = any(not word.startswith(("-", "$", "{")) for word in rest)
        is_narrowed = names_files or "--from-ref" in rest or "--from-runner" in rest
        if not is_narrowed:
            return True
    return False


def config_run_by(text: str, stops_on_error: bool = False) -> str | None:
    """Return the configuration of pre-commit or prek of which the text runs every hook: "" for the usual one."""
    if installed := re.search(_INSTALLED_HOOK, text):
        return installed["config"] or ""
    for words in _calls(text, _RUNNER_CALL, stops_on_error):
        flags, rest = _parsed(words, "--config -c", "--hook-stage --stage", "--color")
        # A word that is no flag or shell variable (`$1`) is a hook's id, as in `pre-commit run ruff`.
        names_a_hook = any(not word.startswith(("-", "$")) for word in rest)
        is_narrowed = names_a_hook or "--files" in rest
        if not is_narrowed and flags["hook_stage"] in (None, *COMMIT_STAGES):
            return flags["config"] or ""
    return None


def _calls(text: str, program: str, stops_on_error: bool) -> Iterator[list[str]]:
    """Yield the arguments of each call of the program that is reached, and whose failure fails the script."""
    if re.match(_STRICT_SHEBANG, text):
        stops_on_error = True
    for line, next_line in pairwise([*_command_lines(text), ""]):
        if re.match(_STRICT_SETTING, line):
            stops_on_error = True
        arguments = _arguments_of(program, line)
        if arguments is not None and (stops_on_error or _passes_on_its_status(line, next_line)):
            yield arguments
        if re.match(_END_OF_SCRIPT, line):
            return


def _arguments_of(program: str, line: str) -> list[str] | None:
    """Return the arguments with which the line calls the program, or None if it makes no call that could fail."""
    call = re.search(program, line)
    if call is None:
        return None
    before_call, after_call = line[: call.start()], line[call.end() :]
    if re.search(_OPEN_ECHO, before_call) or _has_any(_SWALLOWS_THE_STATUS, after_call):
        return None
    arguments = re.split(_END_OF_ARGUMENTS, after_call)[0]
    try:
        return shlex.split(arguments)
    except ValueError:  # A quote is left open.
        return None


def _command_lines(text: str) -> list[str]:
    """Return the script's lines, with continued ones joined, and without comments and blank lines.

    `fi` is dropped too. It runs nothing, so the line above a script's closing `fi` is its last command.
    """
    lines = [re.sub(_COMMENT, "", line) for line in text.replace("\\\n", " ").splitlines()]
    return [line for line in lines if line.strip() not in ("", "fi")]


def _passes_on_its_status(line: str, next_line: str) -> bool:
    """Whether the line's failure counts even in a script that goes on after errors."""
    if not next_line.strip():  # A script ends with the status of its last command.
        return True
    if next_line.strip() == "else":  # An `if` ends with the status of the last command in its branch.
        return True
    if "$?" in next_line:  # The next line reads the status.
        return True
    return _has_any(_KEEPS_THE_STATUS, line)


def _has_any(patterns: tuple[str, ...], text: str) -> bool:
    return any(re.search(pattern, text) for pattern in patterns)


def _parsed(words: list[str], *options: str) -> tuple[dict[str, str | None], list[str]]:
    """Return the values of the options, and the other words. An option lists its spellings: "--config -c"."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for spellings in options:
        parser.add_argument(*spellings.split(), nargs="?")
    flags, rest = parser.parse_known_args(words)
    return vars(flags), rest

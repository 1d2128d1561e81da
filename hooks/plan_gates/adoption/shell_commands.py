"""Tells whether a hook's shell text surely checks a commit's plans. In doubt it does not, and gets a line that does."""

import re
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress

COMMIT_STAGES = frozenset({"pre-commit", "commit"})
CHECK = "plan-gates check --staged"
_SWALLOWS_THE_STATUS = r"\|\| *(?:true|:|exit 0|echo[^;&|]*)\s*$|(?<!\|)\|(?!\|)|& *$|; *(?:true|exit 0)\s*$"
_KEEPS_THE_STATUS = r"^\s*(?:exec|if)\b|\|\|.*\bexit\b|\|\| *\{|\|\| *\w+=|\$\?"


def runs_the_check(text: str, stops_on_error: bool = False) -> bool:
    for words in _calls(text, r"\bplan-gates[\"']? +check\b", stops_on_error):
        _, rest = _parsed(words, "--config", "--fail-on", "--format")
        names_files = any(not word.startswith(("-", "$", "{")) for word in rest)
        if not names_files and not {"--from-ref", "--from-runner"} & set(rest):
            return True
    return False


def config_run_by(text: str, stops_on_error: bool = False) -> str | None:
    """Return the configuration of pre-commit or prek of which the text runs every hook: "" for the usual one."""
    if installed := re.search(r"(?m)^[^#\n]*\bhook-impl\b(?:.*--config[= ][\"']?([^\s\"')]+))?", text):
        return installed[1] or ""
    for words in _calls(text, r"\b(?:pre[-_]commit|prek) +run\b|\bprek *$", stops_on_error):
        flags, rest = _parsed(words, "--config -c", "--hook-stage --stage", "--color")
        picks_some = any(not word.startswith(("-", "$")) or word == "--files" for word in rest)
        if not picks_some and flags["hook_stage"] in (None, *COMMIT_STAGES):
            return flags["config"] or ""
    return None


def _calls(text: str, program: str, stops_on_error: bool) -> Iterator[list[str]]:
    """Yield the arguments of each call of the program that is reached, and whose failure fails the script."""
    lines = [re.sub(r"(?:^|\s)#.*", "", line) for line in text.replace("\\\n", " ").splitlines()]
    lines = [line for line in lines if line.strip() not in ("", "fi")]
    stops_on_error |= bool(re.match(r"#!.* -e", text))
    for number, line in enumerate(lines):
        stops_on_error |= bool(re.match(r"set +(?:-[a-z]*e|-o errexit)", line))
        call = re.search(program, line)
        if call and not re.search(r"\b(?:echo|printf)\b[^;&|]*$", line[: call.start()]):
            after = lines[number + 1] if lines[number + 1 :] else ""
            is_last = not after or after.strip() == "else" or "$?" in after
            fails = stops_on_error or is_last or re.search(_KEEPS_THE_STATUS, line)
            if fails and not re.search(_SWALLOWS_THE_STATUS, line[call.end() :]):
                with suppress(ValueError):
                    yield shlex.split(re.split(r"[;&|]|\d?[<>]", line[call.end() :])[0])
        if re.match(r"exit\b|exec +[^\d<>\s]", line):
            return


def _parsed(words: list[str], *options: str) -> tuple[dict[str, str | None], list[str]]:
    """Return the values of the options, and the other words."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for spellings in options:
        parser.add_argument(*spellings.split(), nargs="?")
    flags, rest = parser.parse_known_args(words)
    return vars(flags), rest

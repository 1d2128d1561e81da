"""Tells which arguments of npm, make or another runner name a script. Where it cannot tell, it names none."""

import re
from typing import NamedTuple

from plan_gates.data import runners
from plan_gates.documents.shell import Word
from plan_gates.plan.extract.shape import has_extension
from plan_gates.plan.wording import SHAPES

RUNNERS = tuple(runners.FLAGS)
_FLAGS = {
    runner: {flag: group for group, text in groups.items() for flag in text.split()}
    for runner, groups in runners.FLAGS.items()
}
_BUILT_IN = {runner: frozenset(text.split()) for runner, text in runners.BUILT_IN.items()}
_PROGRAMS = frozenset(runners.NAMES["programs"].split()) | SHAPES["commands"]
_PROSE = frozenset(runners.NAMES["prose"].split()) - {"all"}
_RUN = ("run", "run-script")


class Invocation(NamedTuple):
    names: list[Word]  # less their quotes
    folders: list[str]  # those that its flags enter
    picks_packages: bool  # of a workspace, so that the folder's own manifest need not have the script
    may_be_program: bool  # the runner falls back on a program that a dependency installs


def invocation_of(words: list[Word], is_surely_shell: bool) -> Invocation | None:
    """The first word is the runner."""
    runner, rest = words[0].text, iter(words[1:])
    operands: list[Word] = []
    folders, picks_packages = [], False
    for word in rest:
        flag, equals, value = word.text.partition("=")
        if flag == "--":
            break
        if not flag.startswith("-"):
            operands += [] if equals or flag.isdigit() else [word]
            continue
        group = _FLAGS[runner].get(flag.rstrip("0123456789"))
        if group is None and _is_for_the_script(runner, operands, flag):
            break
        if group is None:
            return None
        if group in ("valued", "folder", "package") and not equals:
            value = next(rest, word).text
        folders += [value] if group == "folder" else []
        picks_packages = picks_packages or group in ("package", "packages")
    scripts, may_be_program = _scripts_among(runner, operands, is_surely_shell)
    bare = (Word(name := text.strip("\"'"), start + text.index(name)) for text, start in scripts)
    names = [each for each in bare if _is_a_name(each.text) and not (may_be_program and each.text in _PROGRAMS)]
    return Invocation(names, folders, picks_packages, may_be_program)


def _is_for_the_script(runner: str, operands: list[Word], flag: str) -> bool:
    """Once the script is named, most flags change nothing for us. Only make reads on for more names."""
    is_named = any(word.text not in _RUN for word in operands)
    return is_named and runner != "make" and flag != "--if-present"


def _scripts_among(runner: str, operands: list[Word], is_surely_shell: bool) -> tuple[list[Word], bool]:
    """The operands that name a script, and whether a program would do instead."""
    texts = [word.text for word in operands]
    if runner in ("make", "just"):
        if any(text.lower() in _PROSE for text in texts) or (len(texts) > 1 and not is_surely_shell):
            return [], False
        return operands if runner == "make" else operands[:1], False
    if texts and texts[0] in _RUN:
        is_built_in = texts[1:2] in (["env"], ["start"], ["restart"])  # these have a default
        return [] if is_built_in else operands[1:2], runner in ("yarn", "bun")
    return [] if runner == "npm" or not texts or texts[0] in _BUILT_IN[runner] else operands[:1], True


def _is_a_name(name: str) -> bool:
    """Not a file, a variable or a placeholder."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_:.-]{0,100}(?<![:.-])", name) or has_extension(name):
        return False
    return name.lower() not in _PROSE and SHAPES["placeholders"].isdisjoint(re.split("[:._-]", name.lower()))

"""Tells which arguments of npm, make or another runner name a script. Where it cannot tell, it names none.

In `pnpm --dir web run build`, the runner is pnpm, the operands are `run` and `build`, and the script is `build`.
"""

import re
from typing import NamedTuple

from plan_gates.data import runners
from plan_gates.documents.shell import Word
from plan_gates.plan.extract.shape import has_extension
from plan_gates.plan.wording import SHAPES

RUNNERS = tuple(runners.FLAGS)

# The groups into which data/runners.py sorts the flags that matter here, each with a sample.
_SETS_AN_OPTION = "valued"  # --loglevel warn
_ENTERS_A_FOLDER = "folder"  # --prefix web
_PICKS_ONE_PACKAGE = "package"  # --workspace shop
_PICKS_ALL_PACKAGES = "packages"  # --recursive
_GROUPS_WITH_A_VALUE = (_SETS_AN_OPTION, _ENTERS_A_FOLDER, _PICKS_ONE_PACKAGE)
# The group of each flag, by runner: `_FLAGS["npm"]["--prefix"]` is "folder".
_FLAGS = {
    runner: {flag: group for group, text in groups.items() for flag in text.split()}
    for runner, groups in runners.FLAGS.items()
}
_BUILT_IN = {runner: frozenset(text.split()) for runner, text in runners.BUILT_IN.items()}
_PROGRAMS = frozenset(runners.NAMES["programs"].split()) | SHAPES["commands"]
# Words that show a command to be a sentence. "All" is not among them, since `make all` is a usual command.
_PROSE = frozenset(runners.NAMES["prose"].split()) - {"all"}
_RUN = ("run", "run-script")
_HAVE_A_DEFAULT = ("env", "start", "restart")  # these run even if no script has the name
_NAME = r"[A-Za-z_][A-Za-z0-9_:.-]{0,100}(?<![:.-])"  # matches `build` and `test:e2e`, but not `test:`


class Invocation(NamedTuple):
    """What one command asks its runner to run."""

    names: list[Word]  # less their quotes
    folders: list[str]  # those that its flags enter
    picks_packages: bool  # of a workspace, so that the folder's own manifest need not have the script
    may_be_program: bool  # the runner falls back on a program that a dependency installs


class _Arguments(NamedTuple):
    operands: list[Word]  # the words that are no flag, flag's value, assignment or number
    folders: list[str]
    picks_packages: bool


def invocation_of(words: list[Word], is_surely_shell: bool) -> Invocation | None:
    """Read a command whose first word is a runner. Return None if an unknown flag may change its meaning."""
    runner = words[0].text
    arguments = _arguments(runner, words[1:])
    if arguments is None:
        return None
    if runner in ("make", "just"):
        scripts = _targets(runner, arguments.operands, is_surely_shell)
        may_be_program = False
    else:
        script = _package_script(runner, arguments.operands)
        scripts = [script] if script else []
        may_be_program = _falls_back_on_a_program(runner, arguments.operands)
    names = []
    for script in map(_unquoted, scripts):
        is_known_program = may_be_program and script.text in _PROGRAMS
        if _is_a_name(script.text) and not is_known_program:
            names.append(script)
    return Invocation(names, arguments.folders, arguments.picks_packages, may_be_program)


def _arguments(runner: str, words: list[Word]) -> _Arguments | None:
    """Sort the runner's own arguments, up to those that it passes on. Return None at a flag that is not known."""
    operands: list[Word] = []
    folders = []
    picks_packages = False
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.text.partition("=")
        if name == "--":
            break
        if not name.startswith("-"):
            if not equals and not name.isdigit():
                operands.append(word)
            continue
        group = _FLAGS[runner].get(name.rstrip("0123456789"))  # `-j4` is `-j`
        if group is None:
            if _is_for_the_script(runner, operands, name):
                break
            return None
        if group in _GROUPS_WITH_A_VALUE and not equals:
            value = next(remaining, word).text  # If the command ends here, the flag stands in for its missing value.
        if group == _ENTERS_A_FOLDER:
            folders.append(value)
        if group in (_PICKS_ONE_PACKAGE, _PICKS_ALL_PACKAGES):
            picks_packages = True
    return _Arguments(operands, folders, picks_packages)


def _is_for_the_script(runner: str, operands: list[Word], flag: str) -> bool:
    """Whether an unknown flag comes after the script's name, and so cannot change which script must exist."""
    if runner == "make":  # more targets may follow
        return False
    if flag == "--if-present":  # with this flag, the script need not exist at all
        return False
    return any(word.text not in _RUN for word in operands)


def _targets(runner: str, operands: list[Word], is_surely_shell: bool) -> list[Word]:
    """Return the targets of make or just. Return none if the words may be a sentence, such as "make sure of it"."""
    if any(word.text.lower() in _PROSE for word in operands):
        return []
    if len(operands) > 1 and not is_surely_shell:
        return []
    if runner == "just":  # the other operands are the recipe's arguments
        return operands[:1]
    return operands


def _package_script(runner: str, operands: list[Word]) -> Word | None:
    """Return the script that a package manager must find: `build` in `npm run build` and in `yarn build`."""
    if not operands:
        return None
    first, *rest = operands
    if first.text in _RUN:
        if not rest or rest[0].text in _HAVE_A_DEFAULT:
            return None
        return rest[0]
    is_the_runners_own_command = runner == "npm" or first.text in _BUILT_IN[runner]  # `npm ci`, `yarn install`
    if is_the_runners_own_command:
        return None
    return first


def _falls_back_on_a_program(runner: str, operands: list[Word]) -> bool:
    """Whether the package manager runs an installed program if no script has the name, as in `pnpm eslint`."""
    if operands and operands[0].text in _RUN:
        return runner in ("yarn", "bun")
    return runner != "npm"


def _unquoted(word: Word) -> Word:
    text = word.text.strip("\"'")
    return Word(text, word.start + word.text.index(text))


def _is_a_name(name: str) -> bool:
    """Whether the word could name a script, and is no file, variable, placeholder or word of prose."""
    if not re.fullmatch(_NAME, name) or has_extension(name):
        return False
    if name.lower() in _PROSE:
        return False
    parts = re.split("[:._-]", name.lower())
    return SHAPES["placeholders"].isdisjoint(parts)

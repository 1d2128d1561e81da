"""Tells what a word of a shell command is used for."""

from enum import Enum, auto
from itertools import dropwhile, pairwise

from plan_gates.documents.shell import Word, commands_in

_TAKE_A_PATTERN = frozenset({"grep", "egrep", "rg", "sed", "awk"})
_RUN_CONTAINERS = frozenset({"docker", "docker-compose", "podman", "nerdctl", "kubectl", "oc", "lxc", "devcontainer"})
_RUN_ELSEWHERE = frozenset({"ssh", "su", "chroot", "wsl", "adb", "vagrant", "limactl", "multipass"})


class Use(Enum):
    FOLDER_TO_ENTER = auto()  # the argument of `cd`
    LOCAL_FILE = auto()
    TEXT = auto()  # a pattern, or a path that another machine resolves


def uses_by_offset(text: str, start: int, end: int) -> dict[int, Use]:
    """Return the use of each word of the script at `text[start:end]`, by the offset at which the word starts."""
    commands = list(commands_in(text, start, end))
    # In a transcript, the lines without a prompt are output.
    prompted = [command for command in commands if command.words and command.words[0].text == "$"]
    uses = {}
    for command in prompted or commands:
        for word in (*command.run, *command.outputs):
            uses[word.start] = Use.LOCAL_FILE
        if command.run:
            uses.update(_other_uses(command.run[0].text, command.run[1:]))
    return uses


def _other_uses(program: str, arguments: list[Word]) -> dict[int, Use]:
    """Return the use of each argument that is not simply a file of this machine."""
    if program == "cd":
        return {word.start: Use.FOLDER_TO_ENTER for word in arguments[:1]}
    if program in _TAKE_A_PATTERN:
        texts = _patterns(arguments)
    elif program in _RUN_CONTAINERS:
        texts = _handed_to_a_container(arguments)
    elif program in _RUN_ELSEWHERE:
        texts = arguments
    else:
        texts = []
    return {word.start: Use.TEXT for word in texts}


def _patterns(arguments: list[Word]) -> list[Word]:
    """Return the first argument that is no flag, and each one after `-e`."""
    operands = [word for word in arguments if not word.text.startswith("-")]
    return operands[:1] + [word for flag, word in pairwise(arguments) if flag.text in ("-e", "--regexp")]


def _handed_to_a_container(arguments: list[Word]) -> list[Word]:
    """Return the arguments after `exec` or `run`. A volume starts with a path of this machine, and is left out."""
    from_the_verb = dropwhile(lambda word: word.text not in ("exec", "run"), arguments)
    return [word for flag, word in pairwise(from_the_verb) if flag.text not in ("-v", "--volume")]

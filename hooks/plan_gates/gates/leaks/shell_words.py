"""Tells what a word of a shell command is used for."""

from enum import Enum, auto

from plan_gates.documents.shell import commands_in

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
        earlier: list[str] = []
        for word in command.run:
            uses[word.start] = _use_after(earlier)
            earlier.append(word.text)
        for word in command.outputs:
            uses[word.start] = Use.LOCAL_FILE
    return uses


def _use_after(earlier: list[str]) -> Use:
    """Return the use of the word that follows these words of its command."""
    if earlier == ["cd"]:
        return Use.FOLDER_TO_ENTER
    if earlier and (_comes_a_pattern(earlier) or _comes_a_foreign_path(earlier)):
        return Use.TEXT
    return Use.LOCAL_FILE


def _comes_a_pattern(earlier: list[str]) -> bool:
    if earlier[0] not in _TAKE_A_PATTERN:
        return False
    return earlier[-1] in ("-e", "--regexp") or all(word.startswith("-") for word in earlier[1:])


def _comes_a_foreign_path(earlier: list[str]) -> bool:
    """Whether the next word is handed to a container or another machine. A volume's first half is not."""
    if earlier[0] in _RUN_CONTAINERS:
        return ("exec" in earlier or "run" in earlier) and earlier[-1] not in ("-v", "--volume")
    return earlier[0] in _RUN_ELSEWHERE

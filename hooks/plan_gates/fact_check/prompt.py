"""Words the task: for a reviewer that asks for the code, and for an agent that has its own tools."""

from collections.abc import Iterable, Sequence
from string import Template

from plan_gates.core.source import Source
from plan_gates.core.text import counted, printable
from plan_gates.data import data_text
from plan_gates.documents.passages import lines_of
from plan_gates.fact_check.code import Code, Withheld

TURNS = 4  # _LOOK_BY_ASKING spells this number out, so change both together.
MOST_REQUESTS = 40  # in one turn
ROOM_FOR_A_TURN = 70_000  # characters

_LOOK_BY_ASKING = """\
You have no tools, but you can ask to see the repository's tracked files, in up to three turns; the fourth must give
your verdict. Between turns you remember only this text."""
_ANSWER_IN_TURNS = Template("""\
To see code, ask for all that you need at once, up to $requests requests, the
most needed first. A turn's results are cut at $room characters, so read ranges of long files, and search with context.

{"notes": "the faults found so far, and what is settled, for your next turn",
 "look": [{"search": "extended regular expression", "in": "optional glob", "context": 3},
          {"read": "src/cart.py", "from": 1, "to": 200}, {"list": "glob"}]}

When you have seen enough, give the verdict instead:""")
_MASKS = "{secret} and {user} stand for text that is hidden from you. They are no fault."

_LOOK_WITH_TOOLS = """\
Search and read the repository's tracked files with your own tools. Change nothing, and run none of the plan's
commands."""
_ANSWER_AT_ONCE = "Give each file's path from the repository's root:"

_LONGEST_LIST = 100


def first_prompt(plan: Source, code: Code, named_files: Sequence[str], room: int) -> str:
    """Return the task, the masked plan, and the names from which the reviewer can start to look."""
    how_to_answer = _ANSWER_IN_TURNS.substitute(requests=MOST_REQUESTS, room=f"{room:,}")
    numbered = (f"{number}| {printable(line)}" for number, line in enumerate(lines_of(plan), 1))
    sections = [
        _task(_LOOK_BY_ASKING, how_to_answer),
        _MASKS,
        "\n".join([f"=== The plan, {plan.name}", *numbered]),
        _listed("The repository's top level", _top_level(code.names)),
        _listed("Tracked files that the plan names", [_with_length(code, name) for name in named_files]),
    ]
    return "\n\n".join(sections) + "\n"


def task_for_an_agent(plan_name: str, commit: str | None) -> str:
    """Return the task for a reader with its own tools. It reads the code at `commit`, or else in git's index."""
    task = f"{_task(_LOOK_WITH_TOOLS, _ANSWER_AT_ONCE)}\n\nThe plan is {printable(plan_name)}.\n"
    if commit:
        return f"{task}Read the code as it was at the commit {commit}, with `git show` and `git grep`.\n"
    return f"{task}Quotes are verified in git's index. Where a file has unstaged edits, quote `git show :FILE`.\n"


def _task(how_to_look: str, how_to_answer: str) -> str:
    template = Template(data_text("fact_check.txt"))
    return template.substitute(how_to_look=how_to_look, how_to_answer=how_to_answer).rstrip()


def _top_level(names: Iterable[str]) -> list[str]:
    """Return the files and the folders at the root. A folder ends in a slash."""
    parts = (name.partition("/") for name in names)
    return list(dict.fromkeys(first + slash for first, slash, _ in parts))


def _with_length(code: Code, name: str) -> str:
    try:
        return f"{name} ({counted(len(lines_of(code.source(name))), 'line')})"
    except Withheld as reason:
        return f"{name} ({reason})"


def _listed(title: str, items: Sequence[str]) -> str:
    rows = list(items[:_LONGEST_LIST]) or ["(none)"]
    if len(items) > _LONGEST_LIST:
        rows.append(f"(and {len(items) - _LONGEST_LIST} more)")
    return "\n".join([f"=== {title}", *rows])

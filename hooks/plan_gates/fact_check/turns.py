"""Takes one plan through its turns. Each prompt is the last one with more at its end, so a server can cache it."""

from collections import Counter
from collections.abc import Callable

from plan_gates.core.errors import Unreadable
from plan_gates.core.text import counted, printable
from plan_gates.fact_check.answers import Look, Verdict, read_answer
from plan_gates.fact_check.faults import Faults, PlanAndCode, verify
from plan_gates.fact_check.prompt import MOST_REQUESTS, ROOM_FOR_A_TURN, TURNS, first_prompt
from plan_gates.fact_check.results import Result, fitted
from plan_gates.fact_check.serving import serve
from plan_gates.reviewers.asking import NextTurn
from plan_gates.reviewers.contract import BadAnswer

# All of these count characters.
_RESERVE = 1000  # for the headings of a turn, and for the complaint about a bad answer
_LEAST_ROOM = 500  # in which a turn is still worth taking
_LONGEST_NOTES = 20_000
_SHARE_OF_AN_EARLY_TURN = 2 / 3  # of what is left of the budget. Most reviewers look only once.


class Turns:
    """The exchange with the reviewer on one plan. `tell` is given a line for each file from which code is sent."""

    def __init__(self, subject: PlanAndCode, budget: int, tell: Callable[[str], None]) -> None:
        """Raises Unreadable if the plan leaves no room for code."""
        self.subject = subject
        self.files_seen: set[str] = set()
        self._budget = budget
        self._tell = tell
        self._turn = 1
        # The prompt says how much room a turn has, which depends on the prompt's own length. So it is written twice.
        self.prompt = self._first_prompt(ROOM_FOR_A_TURN)
        if self._is_last_turn:  # If the first turn is already the last, no code can ever be sent.
            cause = f"its prompt has {len(self.prompt):,} characters, which leaves no room for code in {budget:,}"
            raise Unreadable(
                subject.plan.name, cause, "Split it, or raise --max-prompt-chars if the model can read more."
            )
        self.prompt = self._first_prompt(self._room(len(self.prompt)))

    @property
    def activity(self) -> str:
        return f"turn {self._turn} of at most {TURNS}, sending {len(self.prompt):,} characters"

    def read(self, reply: str) -> Faults | NextTurn:
        """Return the verified faults of a verdict, or else serve the requests. Raises BadAnswer."""
        answer = read_answer(reply)
        if isinstance(answer, Verdict):
            return verify(answer, self.subject)
        if self._is_last_turn:
            raise BadAnswer('it gives no verdict, but asks for more code after the last turn. Give only "faults"')
        self._add_results(answer)
        self._turn += 1
        if self._is_last_turn:
            self.prompt += f"\n=== Turn {self._turn}. You can see no more code. Give your verdict now.\n"
        else:
            self.prompt += f"\n=== Turn {self._turn} of {TURNS}. Ask for more, or give your verdict.\n"
        return NextTurn(self.prompt, self.activity)

    def _first_prompt(self, room: int) -> str:
        return first_prompt(self.subject.masked_plan, self.subject.code, self.subject.named_files, room)

    @property
    def _is_last_turn(self) -> bool:
        return self._turn == TURNS or self._budget - len(self.prompt) < _RESERVE + _LEAST_ROOM

    def _room(self, used: int) -> int:
        """Return how many characters this turn's results may take."""
        left = self._budget - used - _RESERVE
        is_last_chance_to_look = self._turn >= TURNS - 1
        if not is_last_chance_to_look:
            left = int(left * _SHARE_OF_AN_EARLY_TURN)
        return min(left, ROOM_FOR_A_TURN)

    def _add_results(self, look: Look) -> None:
        """Add to the prompt the reviewer's own notes, and as much of what it asked for as the turn has room for."""
        notes = "\n".join(map(printable, look.notes.splitlines())) or "(none)"
        room_for_notes = min(_LONGEST_NOTES, self._room(len(self.prompt)) // 2)
        if len(notes) > room_for_notes:
            notes = f"{notes[:room_for_notes]}… (cut)"
        self.prompt += (
            f"\n=== Your notes from turn {self._turn}\n{notes}\n\n=== What you asked for in turn {self._turn}\n"
        )
        room = self._room(len(self.prompt))
        whole = serve(self.subject.code, look.requests[:MOST_REQUESTS])
        results = fitted(whole, room)  # one for each request, cut short where needed
        # In very little room, even the remarks on what was cut may not fit. Then the last requests are dropped.
        while sum(result.length for result in results) > room and results:
            one_fewer = len(results) - 1
            results = fitted(whole[:one_fewer], room)
        self.prompt += "".join(result.text for result in results)
        if unserved := len(look.requests) - len(results):
            self.prompt += (
                f"\n(Not served, being more than this turn can hold: the last {counted(unserved, 'request')}.)\n"
            )
        self._list_files(results)

    def _list_files(self, results: list[Result]) -> None:
        """Tell the user how many lines of each file are about to be sent."""
        lines = Counter(row.file for result in results for row in set(result.rows) if row.file)
        self.files_seen.update(lines)
        if lines:
            self._tell(f"sending code from {counted(len(lines), 'file')}")
        for file, count in sorted(lines.items()):
            self._tell(f"  {file} ({counted(count, 'line')})")

"""A suffix automaton: the textbook machine that recognises every substring of one text.

A state stands for the substrings that end at the same places in the text. In "abab", "ab" and "b" share a state.
"""

_START = 0  # the state of the empty string
_NO_STATE = -1


class SuffixAutomaton:
    """The automaton of one text. A state is an index into its three lists."""

    def __init__(self, text: str) -> None:
        self._moves: list[dict[str, int]] = [{}]  # the state to which each next character leads
        self._length = [0]  # the length of the state's longest substring
        self._link = [_NO_STATE]  # the state of that substring's longest suffix which belongs to another state
        last = _START
        for character in text:
            last = self._append(last, character)

    def longest_substring_in(self, other: str) -> str:
        """Return the longest part of `other` that is also in the automaton's text. Of equal ones, the first wins."""
        moves = self._moves
        state = _START
        matched = best_length = best_end = 0
        for end, character in enumerate(other, 1):
            # Drop the front of the match until the character can follow what is left.
            while state != _START and character not in moves[state]:
                state = self._link[state]
                matched = self._length[state]
            if character in moves[state]:
                state = moves[state][character]
                matched += 1
            if matched > best_length:
                best_length, best_end = matched, end
        return other[best_end - best_length : best_end]

    def _append(self, last: int, character: str) -> int:
        """Add a character to the text so far, whose state is `last`. Return the state of the longer text."""
        new = self._add_state({}, self._length[last] + 1, link=_START)
        # Each suffix that this character never followed before now leads to the new state.
        state = last
        while state != _NO_STATE and character not in self._moves[state]:
            self._moves[state][character] = new
            state = self._link[state]
        if state != _NO_STATE:
            self._link[new] = self._state_one_longer(state, character)
        return new

    def _state_one_longer(self, state: int, character: str) -> int:
        """Return the state whose longest substring is that of `state` plus the character, making one if need be."""
        target = self._moves[state][character]
        length = self._length[state] + 1
        if self._length[target] == length:
            return target
        # The target has longer substrings too, so its shorter ones move to a copy.
        copy = self._add_state(dict(self._moves[target]), length, self._link[target])
        self._link[target] = copy
        while state != _NO_STATE and self._moves[state].get(character) == target:
            self._moves[state][character] = copy
            state = self._link[state]
        return copy

    def _add_state(self, moves: dict[str, int], length: int, link: int) -> int:
        self._moves.append(moves)
        self._length.append(length)
        self._link.append(link)
        return len(self._moves) - 1

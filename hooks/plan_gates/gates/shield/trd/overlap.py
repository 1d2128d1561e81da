"""The longest text that two texts share, in linear time."""

# The automaton takes some 500 bytes for each character.
_MAX_SHARED = 1_000_000


def longest_shared(first: str, second: str, at_least: int) -> str:
    """Empty if it is shorter than `at_least`. Of over a million shared characters, only the first million count."""
    short, long = sorted((first, second), key=len)
    windows = {hash(short[start : start + at_least]) for start in range(len(short) - at_least + 1)}
    runs: list[list[int]] = []  # usually none, and then the automaton is never built
    for start in range(len(long) - at_least + 1) if windows else ():
        if hash(long[start : start + at_least]) in windows:
            if runs and start <= runs[-1][1]:
                runs[-1][1] = start + at_least
            else:
                runs.append([start, start + at_least])
    suspects = "\0".join(long[start:end] for start, end in runs)[:_MAX_SHARED]
    found = _longest_substring_of(suspects, short) if runs else ""
    return found if len(found) >= at_least else ""


def _longest_substring_of(text: str, other: str) -> str:
    """Walks `other` through the suffix automaton of `text`."""
    moves, link, length = _suffix_automaton(text)
    state = matched = best = best_end = 0
    for position, character in enumerate(other, 1):
        while state and character not in moves[state]:
            state = link[state]
            matched = length[state]
        if character in moves[state]:
            state, matched = moves[state][character], matched + 1
        if matched > best:
            best, best_end = matched, position
    return other[best_end - best : best_end]


def _suffix_automaton(text: str) -> tuple[list[dict[str, int]], list[int], list[int]]:
    moves: list[dict[str, int]] = [{}]
    link, length, last = [-1], [0], 0
    for character in text:
        state, last = last, len(moves)
        moves.append({})
        link.append(0)
        length.append(length[state] + 1)
        while state >= 0 and character not in moves[state]:
            moves[state][character] = last
            state = link[state]
        if state < 0:
            continue
        target = link[last] = moves[state][character]
        if length[target] > length[state] + 1:
            clone = len(moves)
            moves.append(dict(moves[target]))
            link.append(link[target])
            length.append(length[state] + 1)
            link[target] = link[last] = clone
            while state >= 0 and moves[state].get(character) == target:
                moves[state][character] = clone
                state = link[state]
    return moves, link, length

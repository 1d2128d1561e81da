"""The program that `matcher.py` starts. It imports nothing of this package, so that it starts at once."""

import faulthandler
import pickle
import re
import sys


def main() -> None:
    """Answer each job on stdin with the numbers of the matching lines of each text, until it is ended."""
    while True:
        expression, texts, seconds = pickle.load(sys.stdin.buffer)  # It raises if the parent is gone.
        # This is the one timer that can end a match on every system. It ends the whole process.
        faulthandler.dump_traceback_later(seconds, exit=True)
        search = re.compile(expression).search
        numbers = [[number for number, line in enumerate(text.split("\n"), 1) if search(line)] for text in texts]
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(numbers, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()

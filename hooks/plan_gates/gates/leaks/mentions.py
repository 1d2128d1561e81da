"""Picks out the leaks that only name a file or a folder. No other leak may be rewritten."""

import re
from typing import NamedTuple

from plan_gates.gates.leaks import phrases
from plan_gates.gates.leaks.home_path import HomePath, end_of_file_name
from plan_gates.gates.leaks.scan import Leak
from plan_gates.gates.leaks.surroundings import Range, Setting, Spot, TextAround

# Matches `file://` and `vscode://file`, right before a path.
_FILE_URL = r"(?:file://(?:localhost)?|(?:vscode|cursor)://file)/?$"
# Matches `host:`, `ssh://host` and `%2F`, right before a path that is only the end of an address.
_ADDRESS = r"(?:[\w@.-]:|:/\S*|%2[Ff])$"


class Mention(NamedTuple):
    leak: Leak
    path: HomePath
    start: int  # before the leak's own, in a file:// address
    end: int  # before the leak's own, if a line number or a heading follows
    spot: Spot
    statement: Range  # its sentence, command or table row
    section_start: int


def read_mention(text: str, around: TextAround, leak: Leak, path: HomePath) -> Mention | None:
    """Return the leak with its surroundings, or None if its spelling may matter there."""
    before = around.line_before(leak.start)
    url = re.search(_FILE_URL, before)
    scheme = url[0] if url else ""
    if re.search(_ADDRESS, before.removesuffix(scheme)):
        return None

    written = Range(leak.start - len(scheme), end_of_file_name(text, leak))
    spot = around.spot(written)
    if spot.setting is Setting.OTHER:
        return None
    if spot.setting not in (Setting.LINK, Setting.INCLUDE):
        sentence = around.sentence_around(spot.script or written)
        # A variable needs expanding just as `~` does, so it is no literal string.
        may_be_a_string = spot.setting is Setting.PROSE and bool(leak.account)
        if phrases.needs_its_spelling(sentence) or (may_be_a_string and phrases.introduces_a_value(sentence.before)):
            return None
    statement = around.statement_around(written)
    return Mention(leak, path, written.start, written.end, spot, statement, around.section_start(written.start))

"""The comments that silence a finding."""

import re

from plan_gates.core.findings import Finding
from plan_gates.documents.source import Source

# A comment that opens a code span is being quoted, not used. Editors turn `--` into a dash.
_COMMENT = r"(?<!`)<!--\s{0,20}plan-gates:\s{0,20}(ignore-file|ignore)\s((?:(?!-->|<!--).){1,1000})-->"
_BEFORE_REASON = r"(?:^|\s)(?:--|[—–])|--(?:\s|$)"
_WHOLE_FILE = 0


class Silencer:
    def __init__(self, source: Source) -> None:
        self._silenced: set[tuple[str, int]] = set()
        self._without_reason: dict[tuple[str, int], int] = {}
        for comment in re.finditer(_COMMENT, source.text, re.DOTALL) if "plan-gates:" in source.text else ():
            kinds, *reason = re.split(_BEFORE_REASON, comment[2], maxsplit=1)
            first, last = source.position(comment.start())[0], source.position(comment.end())[0]
            lines = [_WHOLE_FILE] if comment[1] == "ignore-file" else range(first, last + 2)
            covered = {(kind, line) for kind in kinds.replace(",", " ").split() for line in lines}
            if reason and reason[0].strip():
                self._silenced |= covered
            else:
                self._without_reason |= dict.fromkeys(covered, first)

    def apply(self, finding: Finding) -> Finding | None:
        """None if a comment silences the finding; otherwise the finding, which says why if a comment tried to."""
        places = ((finding.kind, finding.line), (finding.kind, _WHOLE_FILE))
        if not self._silenced.isdisjoint(places):
            return None
        line = self._without_reason.get(places[0]) or self._without_reason.get(places[1])
        if line is None:
            return finding
        why = f"The ignore comment on line {line} silences nothing without a reason: add `-- why` after the kind."
        return finding._replace(message=f"{finding.message} {why}")

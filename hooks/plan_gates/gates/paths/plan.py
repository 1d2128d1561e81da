"""One plan, parsed once, with its paths collected."""

from functools import cached_property

from plan_gates.documents.markdown import Markdown
from plan_gates.documents.source import Source
from plan_gates.gates.paths.collect import collect
from plan_gates.gates.paths.intent import IntentReader
from plan_gates.gates.paths.mention import Mention
from plan_gates.gates.paths.wording import Wording


class Plan:
    """Raises Unreadable."""

    def __init__(self, source: Source, wording: Wording) -> None:
        self.source = source
        self.wording = wording
        self.document = Markdown(source)

    @cached_property
    def mentions(self) -> list[Mention]:
        return collect(self.document)

    @cached_property
    def intents(self) -> IntentReader:
        return IntentReader(self.source.text, self.mentions, self.wording)

"""Finds what each leaked path of a plan should become.

A wrong rewrite is worse than the leak, since an agent will carry it out. So a path is rewritten only if `Machine`
knows where it lies, and only to a spelling that names the same file.

There are three such spellings. With a checkout at `/Users/sam/shop`:

    spelling               is for                      before                      after
    relative               the checkout, in text       /Users/sam/shop/src/a.py    src/a.py
    by the root command    the checkout, after `cd`    cd /Users/sam/shop          cd "$(git rev-parse --show-toplevel)"
    from home              any other path              /Users/sam/.cache           ~/.cache

A `cd` that cannot take the root command is spelled from home. Text that cannot be made relative is left as it is.

A "leak" is any such path. A "mention" is a leak that only names a file, with the text around it. Only mentions are
rewritten. `mention.spot.setting` tells what kind of text that is: prose, a link, the folder of a `cd`, another word
of a command, and so on. `mention.spot.script` is the shell text that holds the mention, if any.
In `file:///Users/sam/a.py`, the mention starts at `file`, and its leak at `/Users`.

Each mention first gets a proposal, as if it stood alone. The proposal is dropped if it still has the account's name,
or if it has a "twin": another path of the same statement that would then mean the same. So "Change
`/Users/sam/shop/a.py` to `a.py`" is left as it is.
"""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.locations import is_markdown, percent_encoded
from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown
from plan_gates.documents.shell import ROOT_COMMAND
from plan_gates.gates.leaks import phrases
from plan_gates.gates.leaks.folder_changes import FolderChanges
from plan_gates.gates.leaks.home_path import HomePath, folders_of, is_an_agents_own, read_home_path
from plan_gates.gates.leaks.machine import InCheckout, Machine
from plan_gates.gates.leaks.mentions import Mention, read_mention
from plan_gates.gates.leaks.path_text import WORD
from plan_gates.gates.leaks.scan import Leak
from plan_gates.gates.leaks.surroundings import Setting, TextAround
from plan_gates.gates.leaks.twins import Twins

_TILDE_EXPANDS = (Setting.PROSE, Setting.INCLUDE, Setting.CD, Setting.SHELL_WORD)
# Matches a whole shell word that would mean the same without its quotes: "$HOME/.cache" or '/Users/sam/shop'.
_NEEDLESS_QUOTES = r"""(?:"(?:\$HOME|\$\{HOME\})?/[\w./@+-]+"|'/[\w./@+-]+')(?![^\s;|&)<`])"""
# Matches a command after which `~` may be another account's home: `ssh box`, `sudo -i`, `HOME=/tmp`.
_CHANGE_OF_ACCOUNT = r"(?<![\w/.-])(?:ssh |su |sudo -[isu]|HOME=|(?:docker|kubectl) (?:exec|run) -it )"


class Rewrite(NamedTuple):
    edit: Edit
    is_sure: bool = True  # False for a `~/…` that only a person can accept, as it is not known whose folder that is


class Rewriter:
    """Works out the new spellings for the leaks of one file."""

    def __init__(self, machine: Machine, source: Source, leaks: Sequence[Leak]) -> None:
        self._machine = machine
        self._source = source
        self._text = source.text
        in_order = sorted(leaks, key=lambda leak: leak.start)
        self._paths: dict[Leak, HomePath] = {}  # less the leaks whose start or end is unclear
        for leak in in_order:
            if path := read_home_path(self._text, leak):
                self._paths[leak] = path

    def rewrites(self) -> dict[Leak, Rewrite]:
        """Return the new spelling of each leak that has one."""
        proposals: dict[Mention, Rewrite] = {}
        for mention in self._mentions.values():
            if proposal := self._propose(mention):
                proposals[mention] = proposal

        twins = Twins(self._text, {mention: proposal.edit.text for mention, proposal in proposals.items()})
        rewrites = {}
        for mention, proposal in proposals.items():
            if not _names_the_account(mention.leak, proposal) and not self._has_a_twin(mention, twins):
                rewrites[mention.leak] = proposal
        return rewrites

    def is_in_a_checkout(self, leak: Leak) -> bool:
        return leak.start in self._in_checkouts

    def folder_to_ask_about(self, leak: Leak) -> str | None:
        """Return the folder that the user might give to `--checkout`, so that the leak can be rewritten.

        In a repository called `shop`, that is `/Users/sam/shop` for `/Users/sam/shop/a.py`.
        """
        if leak not in self._mentions or self.is_in_a_checkout(leak) or is_an_agents_own(self._text, leak):
            return None
        path = self._paths[leak]
        if path.is_in_a_tools_folder:
            return None
        for depth, name in enumerate(path.below, 1):
            if self._machine.has_the_repositorys_name(name):
                return path.spelled_down_to(depth)
        return None

    @cached_property
    def _mentions(self) -> dict[Leak, Mention]:
        """Return the mention of each leak that is one. Only Markdown has mentions."""
        document = readable_markdown(self._source) if self._paths and is_markdown(self._source.name) else None
        if document is None:
            return {}
        around = TextAround(document)
        mentions = (read_mention(self._text, around, leak, path) for leak, path in self._paths.items())
        return {mention.leak: mention for mention in mentions if mention}

    def _propose(self, mention: Mention) -> Rewrite | None:
        """Return what the mention would become if it stood alone, or None if no spelling is safe there."""
        if self._may_run_as_another_account(mention):
            return None
        place = self._place_in_the_only_checkout(mention)
        if place and _suits_a_relative_path(mention, place):
            return self._relative(mention, place)
        if place and mention.spot.setting is Setting.CD:
            return self._from_the_root_command(mention, place) or self._from_home(mention)
        return self._from_home(mention)

    def _place_in_the_only_checkout(self, mention: Mention) -> InCheckout | None:
        """Return where the path lies in the checkout. Return None if it lies outside, or if the plan has several."""
        place = self._in_checkouts.get(mention.leak.start)
        if place is None or self._has_several_checkouts:
            return None
        return place

    def _may_run_as_another_account(self, mention: Mention) -> bool:
        """Whether the path names an account, in a command that comes after one such as `ssh box`."""
        if not mention.leak.account or not mention.spot.script:
            return False
        return mention.start > self._offset_of_first_login

    def _has_a_twin(self, mention: Mention, twins: Twins) -> bool:
        """Whether the mention's statement names the same file in another spelling, which a rewrite would blur.

        Both "Change `/Users/sam/shop/a.py` to `a.py`" and "Change `/Users/sam/shop/a.py` to `~/shop/a.py`" do.
        """
        if mention.spot.setting is Setting.LINK:
            return False  # A link's text may well repeat its target.
        return twins.has_a_twin(mention, with_a_tilde=self._tilde_spelling(mention))

    def _relative(self, mention: Mention, place: InCheckout) -> Rewrite | None:
        """Return `src/a.py` for `/Users/sam/shop/src/a.py`, unless the plan has moved to another folder by then."""
        setting = mention.spot.setting
        if setting is Setting.PROSE and self._folder_changes.leaves_the_root(mention.section_start, mention.start):
            return None
        path = place.path
        if setting is Setting.LINK:  # A link starts from the plan's folder.
            path = percent_encoded(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self._source.name)}"))
        return Rewrite(Edit(mention.start, mention.end, path + self._unfinished_end(mention)))

    def _unfinished_end(self, mention: Mention) -> str:
        """Return the end of the mention that is no whole name, and that its path in the checkout therefore lacks.

        That is the last `/` of `/Users/sam/shop/src/`, or the `/test_` of `/Users/sam/shop/src/test_*.py`.
        """
        written = self._text[mention.start : mention.end]
        if written.endswith(("/", "\\")):
            return "/"
        is_before_a_wildcard = not mention.path.is_whole
        if is_before_a_wildcard:
            return "/" + folders_of(written)[-1]
        return ""

    def _from_the_root_command(self, mention: Mention, place: InCheckout) -> Rewrite | None:
        """Return a folder for `cd` that starts with the git command which prints the repository's root."""
        word = self._shell_word(mention)
        if word is None or not mention.path.is_whole or self._folder_changes.leaves_the_repository(mention.start):
            return None
        folder = posixpath.join(ROOT_COMMAND, place.path) if place.path else ROOT_COMMAND
        return Rewrite(Edit(*word, f'"{folder}"'))

    def _from_home(self, mention: Mention) -> Rewrite | None:
        """Return `~/.cache` for `/Users/sam/.cache`, or None where a tilde would not be expanded or would not help."""
        if not self._suits_a_tilde(mention):
            return None
        word = self._shell_word(mention) if mention.spot.script else (mention.start, mention.end)
        if word is None:
            return None
        return Rewrite(Edit(*word, self._tilde_spelling(mention)), is_sure=self._is_surely_the_authors(mention))

    def _suits_a_tilde(self, mention: Mention) -> bool:
        """Whether a `~/…` would be expanded where the mention stands, and would be of use to a reader."""
        if mention.spot.setting not in _TILDE_EXPANDS or self._is_in_a_url(mention):
            return False
        is_the_home_itself = not mention.path.below
        if is_the_home_itself:
            return False
        if self.is_in_a_checkout(mention.leak):
            return True  # These are the repository's files, even if the checkout lies in an agent's folder.
        # No other reader has an agent's private files, such as `~/.claude/plans/a.md`, however they are spelled.
        return not is_an_agents_own(self._text, mention.leak)

    def _is_surely_the_authors(self, mention: Mention) -> bool:
        """Whether the path is a checkout's or a tool's, such as `.cache`, and lies in the author's own home."""
        is_a_known_folder = self.is_in_a_checkout(mention.leak) or mention.path.is_in_a_tools_folder
        return is_a_known_folder and self._machine.is_in_the_authors_home(mention.path)

    def _is_in_a_url(self, mention: Mention) -> bool:
        """Whether the path follows `file://`, or is percent-encoded."""
        has_a_scheme = mention.start < mention.leak.start
        return has_a_scheme or "%" in self._text[mention.leak.home_end : mention.end]

    def _tilde_spelling(self, mention: Mention) -> str:
        """Return the path with `~` for its home folder, and with forward slashes."""
        return "~" + re.sub(r"[/\\]+", "/", self._text[mention.leak.home_end : mention.end])

    def _shell_word(self, mention: Mention) -> tuple[int, int] | None:
        """Return the range to replace in a command, with any quotes. Return None unless it is a plain POSIX path."""
        written = self._text[mention.start : mention.end]
        if not written.startswith(("/", "$HOME", "${HOME}")) or "\\" in written:
            return None
        if not mention.spot.is_quoted:
            return mention.start, mention.end
        quoted = re.compile(_NEEDLESS_QUOTES).match(self._text, mention.start - 1)
        return quoted.span() if quoted else None

    @cached_property
    def _in_checkouts(self) -> dict[int, InCheckout]:
        """Return each path that lies in a checkout, by its offset. Those that start with `~` count too."""
        paths = {leak.start: path for leak, path in self._paths.items()}
        for tilde in re.finditer(f"~(/{WORD})", self._text):
            paths[tilde.start()] = HomePath((), folders_of(tilde[1].rstrip(".")))
        places = {}
        for offset, path in paths.items():
            if place := self._machine.locate(path):
                places[offset] = place
        return places

    @cached_property
    def _has_several_checkouts(self) -> bool:
        """Whether it may matter which checkout a path lies in, so that a relative one would say too little."""
        named = {place.checkout for place in self._in_checkouts.values()}
        if len(named) > 1 or any(checkout.is_another_worktree for checkout in named):
            return True
        return phrases.speaks_of_other_copies(self._text)

    @cached_property
    def _folder_changes(self) -> FolderChanges:
        return FolderChanges(self._text, self._machine, self._in_checkouts)

    @cached_property
    def _offset_of_first_login(self) -> int:
        """Return where the plan first logs in elsewhere, or the end of the text if it never does."""
        change = re.search(_CHANGE_OF_ACCOUNT, self._text)
        return change.start() if change else len(self._text)


def _suits_a_relative_path(mention: Mention, place: InCheckout) -> bool:
    """Whether the mention is of the kind that is spelled from the checkout's root, as `src/a.py`."""
    if mention.spot.setting in (Setting.CD, Setting.SHELL_WORD):
        return False  # A command may run in any folder.
    return bool(place.path)  # The checkout itself would become `.`, which says nothing in a sentence.


def _names_the_account(leak: Leak, rewrite: Rewrite) -> bool:
    """Whether the new text still has the account's name as a word, as `notes/sam.md` does."""
    as_a_word = rf"(?i)(?<![a-z]){re.escape(leak.account)}(?![a-z])"
    return bool(leak.account and re.search(as_a_word, rewrite.edit.text))

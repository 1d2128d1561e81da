"""What the words around a leaked path say of it."""

import re
from typing import NamedTuple

_LEAD_LENGTH = 200
_ABOUT_THE_SPELLING = r"""(?ix) \b(?:
      absolute | full(?:y[ ]qualified)?[ ]path | hard-?cod | literal | instead[ ]of  # how it is written
    | expand | expect | resolves?[ ]to | prints?\b | payload                         # what a program gives
    | leak | redact | saniti[sz] | (?:search|grep)\w*[ ]for | occurrence             # text to look for
    | sym(?:bolic[ ])?link | point\w*\b[^.]{0,40}\b(?:at|to)\b                       # "point the link at"
    | cron | values?\b | defaults?\b | (?-i:PATH\b) | sets?\b[^.]{0,60}\b(?:to|as)\b # "set `command` to"
)"""
# Matches "in the container" and "on the build server".
_ABOUT_ANOTHER_MACHINE = (
    r"(?i)\b(?:container|docker|mount|remote|ssh|sudo|windows|on the (?:\w+ )?(?:server|host|box|vm))"
)
# Matches the last words before a path that is given as a string, and not as a file to work on.
_INTRODUCES_A_VALUE = r"""(?ix) (?:
      \b(?:returns?|yields?|gives?|outputs?|shows?|says?|equals?|becomes?|be|contains?|match(?:es)?|with[ ]path)
    | \b(?:such[ ]as|like|e\.g\.|for[ ]example|given|pass(?:es|ing)?|replace(?!:)|prefix|string)
    | \b(?:old|before|was|wrong|bad)(?=[*]*:)  # one side of a comparison: "Before: "
    | `[\w.-]+`(?:[ ](?:is|to|as)|[*]*:)       # a setting: "`cwd`: ", "`cwd` is "
    | = | =>
) [\s:,*`]* $"""
# Matches "`home()` → ", but not "`src/old.py` → ", which moves a file.
_INTRODUCES_A_RESULT = r"^[^/]*(?:→|->)[\s`]*$"
# Matches "the repo root is" and "Working directory: ", at the end of the words before a path.
_NAMES_THE_CHECKOUT = r"(?i)\b(?:(?:repo|repository|project) root|worktree|checkout|working directory)(?: at| is)?\W*$"
_OTHER_COPIES = r"""(?ix)
      work[ -]?tree
    | \b(?:main|primary|root|original|parent|other|another|second|old|separate|fresh|new|live)
      [ ](?:checkout|clone|copy|repo|repository|working[ ](?:copy|tree))\b
    | \bgit[ ]clone\b
    | \bcheckouts\b
"""


class Sentence(NamedTuple):
    """The words around a path, or around the command that holds it."""

    labels: str  # the list item, lead-in or table headers that it stands under
    before: str
    after: str


def needs_its_spelling(sentence: Sentence) -> bool:
    """Whether the sentence speaks of how the path is written, or of a machine where the reader's folders are not."""
    words = " ".join(word for word in " ".join(sentence).split() if "/" not in word and "\\" not in word)
    if re.search(_ABOUT_ANOTHER_MACHINE, words):
        return True
    return bool(re.search(_ABOUT_THE_SPELLING, words)) and not names_the_checkout(sentence.before)


def introduces_a_value(lead: str) -> bool:
    """Whether the words before a path give it as a string, as "returns" does."""
    return bool(re.search(_INTRODUCES_A_VALUE, lead[-_LEAD_LENGTH:]) or re.search(_INTRODUCES_A_RESULT, lead))


def names_the_checkout(lead: str) -> bool:
    """Whether the words before a path say that it is where the work happens, and not what to set a value to."""
    return bool(re.search(_NAMES_THE_CHECKOUT, lead[-_LEAD_LENGTH:])) and not re.search(r"(?i)\bsets?\b", lead)


def speaks_of_other_copies(text: str) -> bool:
    """Whether a plan speaks of a worktree, a main checkout or another clone."""
    return bool(re.search(_OTHER_COPIES, text))

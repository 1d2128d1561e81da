"""Tells by its spelling alone whether a token could be a path.

`src/cart.py:12` has one shape: the file `src/cart.py`, with the suffix `:12`. `src/*.py` has a shape with a doubt,
which is a reason why its absence would prove nothing. `total()` has no shape.
"""

import re
from functools import lru_cache
from itertools import islice, product

from plan_gates.core.locations import nfc
from plan_gates.plan.claim import Shape
from plan_gates.plan.wording import SHAPES

MAX_LENGTH = 400  # a longer token is not taken for a path
_MAX_EXPANSIONS = 32  # of one token's braces, whose alternatives multiply

# Values of `Shape.doubt`. Each says what the token may be, in place of a missing path.
UNKNOWN_KIND = "a symbol, or a kind of file that the repository does not have"
PATTERN = "a glob or placeholder"
ROUTE_FOLDER = "a placeholder, or a folder such as [id]"
BELOW_A_FILE = "a choice of names"  # as in `cart.js/cart.ts`
ON_A_DRIVE = "on one machine's drive"
_VERSIONED = "an action or a package, at a version"
_UNFINISHED = "the start of a name"

# Matches `src/cart.py` and `docs/`, which need no further parsing.
_PLAIN = re.compile(r"[\w-][\w.-]*(?:/[\w.-]+)*/?")
# Matches `C:\shop\cart.py:12`.
_DRIVE_PATH = r"(?P<path>[A-Za-z]:(?:[/\\]+[\w.-]+)+[/\\]?)(?P<suffix>[:#].*)?"
# Matches the start of `https://host`, `mailto:a`, `//host`, `\\host`, `~/notes` and `--flag`.
_ADDRESS_OR_FLAG = r"[A-Za-z][\w+.-]*:[/\\]|mailto:|//|\\\\|[~-]"
# Matches the empty place before the suffix of `cart.py:12` or `guide.md#setup`, or else the token's end.
_SUFFIX_START = r"(?<=[\w/}\]])(?=[:#])|$"
# Finds an operator or a quote (`a=b.c`), a call (`cart.total(`), or a parenthesis without its partner.
_CODE = r"""[=|;!^&"'`]|\w\(|^[^(]*\)|\([^)]*$"""
_WINDOWS_FILE = r"[\w.-]+(?:\\[\w.-]+)+\.\w+"  # matches `src\cart.py`
_BRACES = r"\{([^{}]*,[^{}]*)\}"  # matches `{a,b}`, and captures `a,b`
_ROUTE_PARAMETER = r"(?<=/)\[{1,2}(?:\.\.\.)?\w+\]{1,2}(?=/)"  # matches the folders `[id]` and `[[...slug]]`
_WILDCARD = r"[*?<>{}\[\]$%…,~]"  # finds the mark in `*.py`, `<name>.py` and `$DIR/a.py`
# Matches `acme/setup-tool@v1` and `acme/tool@main`, but not the scope in `packages/@acme/tool`.
_AT_A_VERSION = re.compile(r"\w@\w")
_STAND_IN = re.compile(
    r"YYYY|NNN|XX"  # YYYY-MM-DD.md
    r"|(?<![a-z])\d*xx+(?![a-z])"  # 00xx_users.sql
    r"|\d[nN]{2}(?![a-zA-Z])"  # 0NN-users.md
    r"|(?:^|/)(?:path/to|my-\w)"  # path/to/cart.py, my-app/
    r"|(?:^|/)[A-Z](?:\.\w+)?$"  # src/X.ts
)


@lru_cache(maxsize=8192)
def shapes_of(token: str) -> tuple[Shape, ...]:
    """Return the paths that the token could be: none, one, or one for each alternative of `{a,b}`."""
    if len(token) > MAX_LENGTH:
        return ()
    if _PLAIN.fullmatch(token):
        return _shapes(written=token, path=token)
    if drive := re.fullmatch(_DRIVE_PATH, token):
        path = drive["path"].replace("\\", "/")
        return _shapes(written=drive["path"], path=path, suffix=drive["suffix"] or "", doubt=ON_A_DRIVE)
    if re.match(_ADDRESS_OR_FLAG, token) or token.startswith("@@"):  # `@@` opens a hunk of a diff.
        return ()
    if token.startswith("@"):  # tells a coding agent to read the file
        return tuple(shape._replace(sigil="@") for shape in shapes_of(token.removeprefix("@")))
    # `cart.py:12` gives `cart.py` and `:12`. A token with no suffix is split at its end, and so gives an empty one.
    written, suffix = re.split(_SUFFIX_START, token, maxsplit=1)
    if re.search(_CODE, written):
        return ()
    path = written.replace("\\_", "_")  # Markdown's escape
    if "\\" in path:
        if not re.fullmatch(_WINDOWS_FILE, path):
            return ()
        path = path.replace("\\", "/")
    shapes: list[Shape] = []
    for expansion in _expansions(path):
        shapes += _shapes(written=written, path=expansion, suffix=suffix, doubt=_wildcard_doubt(expansion))
    return tuple(shapes)


def has_extension(name: str) -> bool:
    """Whether the name ends in the extension of a known kind of file."""
    stem, _, extension = name.rpartition(".")
    if not stem:
        return False
    return extension in SHAPES["extensions"] or extension == "MD"  # as in `README.MD`


def _expansions(path: str) -> list[str]:
    """Return `a.py` and `b.py` for `{a,b}.py`. A path without such braces is its own expansion."""
    choices = []
    for index, piece in enumerate(re.split(_BRACES, path)):
        is_in_braces = index % 2 == 1  # re.split puts what it captures between the other pieces
        alternatives = piece.split(",") if is_in_braces else [piece]
        choices.append([alternative.strip() for alternative in alternatives])
    return ["".join(parts) for parts in islice(product(*choices), _MAX_EXPANSIONS)]


def _wildcard_doubt(path: str) -> str:
    """Return the doubt that a glob's or a placeholder's marks raise, or "" if the path has none."""
    without_parameters = re.sub(_ROUTE_PARAMETER, "a", path)
    if re.search(_WILDCARD, without_parameters):
        return PATTERN
    if without_parameters != path:
        return ROUTE_FOLDER
    return ""


def _shapes(*, written: str, path: str, suffix: str = "", doubt: str = "") -> tuple[Shape, ...]:
    """Return the one shape of a path with forward slashes, or no shape if it is only a word or a row of dots."""
    parts = [part for part in nfc(path).split("/") if part not in ("", ".")]
    if not parts or parts[-1] == "..":
        return ()
    name = parts[-1]
    is_folder = path.endswith("/")
    has_file_name = has_extension(name) or name in SHAPES["names"]
    is_file = has_file_name and not is_folder
    if "/" not in path and not is_file and not _is_dotfile(name):
        return ()
    doubt = doubt or _spelling_doubt(parts, is_of_known_kind=is_file or is_folder)
    return (Shape(written, "/".join(parts), suffix, is_file, is_folder, doubt),)


def _is_dotfile(name: str) -> bool:
    """Whether the name is like `.gitignore` or `.env`, and not a bare extension like `.py`."""
    if not name.startswith("."):
        return False
    rest = name.removeprefix(".")
    if rest == "env":
        return True
    return rest[:1].isalpha() and rest not in SHAPES["extensions"]


def _spelling_doubt(parts: list[str], is_of_known_kind: bool) -> str:
    """Return the doubt that the path's words raise, or "". A path of a known kind is plainly a file or a folder."""
    *folders, name = parts
    path = "/".join(parts)
    if _has_placeholder(path):
        return PATTERN
    if any(map(has_extension, folders)):
        return BELOW_A_FILE
    if not is_of_known_kind:
        if "." in name and not _is_dotfile(name):
            return UNKNOWN_KIND
        if _AT_A_VERSION.search(path):
            return _VERSIONED
    if name.endswith(("-", "_")):
        return _UNFINISHED
    return ""


def _has_placeholder(path: str) -> bool:
    if "..." in path or _STAND_IN.search(path):
        return True
    words = path.replace(".", "/").split("/")
    return not SHAPES["placeholders"].isdisjoint(words)

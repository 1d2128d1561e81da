"""Tells by its spelling alone whether a token could be a path."""

import re
from functools import lru_cache
from itertools import islice, product

from plan_gates.core.locations import nfc
from plan_gates.plan.claim import Shape
from plan_gates.plan.wording import SHAPES

MAX_LENGTH = 400
UNKNOWN_KIND = "a symbol, or a kind of file that the repository does not have"
PATTERN = "a glob or placeholder"
ROUTE_FOLDER = "a placeholder, or a folder such as [id]"
BELOW_A_FILE = "a choice of names"
ON_A_DRIVE = "on one machine's drive"
_MAX_EXPANSIONS = 32
_PLAIN = re.compile(r"[\w-][\w.-]*(?:/[\w.-]+)*/?").fullmatch
# Matches `acme/setup-tool@v1` and `acme/tool@main`, but not the scope in `packages/@acme/tool`.
_AT_A_VERSION = re.compile(r"\w@\w").search
_STAND_IN = re.compile(
    r"YYYY|NNN|XX|(?<![a-z])\d*xx+(?![a-z])|\d[nN]{2}(?![a-zA-Z])|(?:^|/)(?:path/to|my-\w)|(?:^|/)[A-Z](?:\.\w+)?$"
).search


@lru_cache(maxsize=8192)
def shapes_of(token: str) -> tuple[Shape, ...]:
    """None, one, or one for each alternative of `{a,b}`."""
    if len(token) > MAX_LENGTH:
        return ()
    if _PLAIN(token):
        return _shape(token, token, "", "")
    if drive := re.fullmatch(r"([A-Za-z]:(?:[/\\]+[\w.-]+)+[/\\]?)([:#].*)?", token):
        return _shape(drive[1], drive[1].replace("\\", "/"), drive[2] or "", ON_A_DRIVE)
    if re.match(r"[A-Za-z][\w+.-]*:[/\\]|mailto:|//|\\\\|[~-]", token):  # an address, another machine, a flag
        return ()
    if token.startswith("@"):
        return tuple(shape._replace(sigil="@") for shape in shapes_of(token.lstrip("@")) if token[1] != "@")
    written, suffix = re.split(r"(?<=[\w/}\]])(?=[:#])|$", token, maxsplit=1)
    if re.search(r"""[=|;!^&"'`]|\w\(|^[^(]*\)|\([^)]*$""", written):  # code
        return ()
    path = written.replace("\\_", "_")
    if "\\" in path:
        if not re.fullmatch(r"[\w.-]+(?:\\[\w.-]+)+\.\w+", path):
            return ()
        path = path.replace("\\", "/")
    pieces = re.split(r"\{([^{}]*,[^{}]*)\}", path)
    choices = [piece.split(",") if number % 2 else [piece] for number, piece in enumerate(pieces)]
    paths = ("".join(part.strip() for part in parts) for parts in islice(product(*choices), _MAX_EXPANSIONS))
    return tuple(shape for each in paths for shape in _shape(written, each, suffix, _pattern_in(each)))


def _pattern_in(path: str) -> str:
    plain = re.sub(r"(?<=/)\[{1,2}(?:\.\.\.)?\w+\]{1,2}(?=/)", "a", path)
    return PATTERN if re.search(r"[*?<>{}\[\]$%…,~]", plain) else ROUTE_FOLDER if plain != path else ""


def has_extension(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    return bool(stem) and (extension in SHAPES["extensions"] or extension == "MD")


def _shape(written: str, path: str, suffix: str, doubt: str) -> tuple[Shape, ...]:
    parts = [part for part in nfc(path).split("/") if part not in ("", ".")]
    if not parts or parts[-1] == "..":
        return ()
    name, is_folder = parts[-1], path.endswith("/")
    is_dotfile = name.startswith(".") and name[1:2].isalpha() and name[1:] not in SHAPES["extensions"] - {"env"}
    is_file = not is_folder and (has_extension(name) or name in SHAPES["names"])
    if "/" not in path and not (is_file or is_dotfile):
        return ()
    path = "/".join(parts)
    if not doubt:
        if "..." in path or _STAND_IN(path) or not SHAPES["placeholders"].isdisjoint(path.replace(".", "/").split("/")):
            doubt = PATTERN
        elif any(map(has_extension, parts[:-1])):
            doubt = BELOW_A_FILE
        elif not (is_file or is_folder or is_dotfile) and "." in name:
            doubt = UNKNOWN_KIND
        elif not (is_file or is_folder) and _AT_A_VERSION(path):
            doubt = "an action or a package, at a version"
        elif name.endswith(("-", "_")):
            doubt = "the start of a name"
    return (Shape(written, path, suffix, is_file, is_folder, doubt),)

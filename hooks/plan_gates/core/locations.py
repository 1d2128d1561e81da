"""What a file's name tells. A name is its path from the root, with forward slashes."""

import re
import unicodedata

SHIELD_FOLDER = "docs/shield"
_KINDRED = (
    (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts"),
    (".yml", ".yaml", ".json", ".toml"),
    (".md", ".mdx", ".rst", ".txt"),
    (".css", ".scss"),
    (".c", ".cc", ".cpp"),
    (".h", ".hpp"),
)
# Matches in `tests/cart.py`, `src/test_cart.py`, `cart.spec.ts` and `CartTest.java`.
_TEST = r"(?:^|/)(?:tests?|__tests__|spec|e2e|fixtures|testdata)/|(?:^|/)test_|[._-](?:test|spec)\.\w+$|Tests?\.\w+$"


def is_test(name: str) -> bool:
    return bool(re.search(_TEST, name))


def are_kindred(extension: str, other: str) -> bool:
    """Whether an author might write one extension for the other."""
    return extension == other or any(extension in family and other in family for family in _KINDRED)


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown", ".mdx"))


def is_outside(name: str) -> bool:
    """Above the root, or where no relative path leads: on another Windows drive or share."""
    return name == ".." or name.startswith(("../", "/")) or name[1:3] == ":/"


def nfc(path: str) -> str:
    """Return the path with each accent joined to its letter, as plans write it. macOS spells the two apart."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


def percent_decoded(link: str) -> str:
    if "%" not in link:  # which spares nearly every run the import
        return link
    from urllib.parse import unquote

    return unquote(link)


def percent_encoded(path: str) -> str:
    from urllib.parse import quote

    return quote(path)

"""Finds the secrets in a table that has a column such as `password`: in CSV, in Markdown and in SQL."""

import re
from collections.abc import Iterator

from plan_gates.fact_check.secret_literals import is_literal
from plan_gates.fact_check.secret_names import Name, secret_names
from plan_gates.fact_check.secret_shapes import Span

_LONGEST_HEADING = 60  # characters
# Alone, these words head a column of names or of ways to log in, as in `| Key | Default |`.
_HARMLESS_HEADINGS = ("key", "keys", "auth")

_DELIMITED_FILES = (".csv", ".tsv", ".psv", ".tab")
_DELIMITER = re.compile(r"[,;\t|]")
_HEADER_LINES = 10  # The header is among so many first lines, as a title may stand above it.

# Matches a table of Markdown or Gherkin, but not lines of code such as `token: Token | None`.
_PIPE_TABLE = re.compile(
    r"""^ (?P<header> [ \t]*+ \| .* \| [ \t]*                  # The header stands between bars,
                    | [^|\n]*+ \| .* (?= \n [ >|:]*+ -- )      # or above a rule such as --- | ---.
          )
          (?P<rows> (?: \n [^|\n]*+ \| .* )+ )                 # Each row holds a bar.
    """,
    re.MULTILINE | re.VERBOSE,
)
_ROW = re.compile(r".+")
_CELL = re.compile(r"(?:\\.|[^|])+")  # Matches the text between two bars. An escaped bar, `\|`, is part of it.
_CELL_MARKUP = " \t`*"

_SQL_STRING = re.compile(r"'((?:[^'\\]|\\.|'')*+)'")  # 'it''s'
# Matches `(name, password) VALUES ('ann', 'x'), ('bob', 'y')`.
_SQL_INSERT = re.compile(
    rf"""\( (?P<header> [^()]{{1,2000}}+ ) \) \s* (?i:VALUES)
         (?P<rows> (?: \s* \(                                   # Each row is in brackets,
                       (?: {_SQL_STRING.pattern} | [^'()]       # and holds strings, plain values
                         | \( [^()]*+ \)                        # and calls such as now().
                       )*+
                       \) ,?
                   )++ )""",
    re.VERBOSE,
)
# Matches `(name, password) FROM stdin;` in a dump of PostgreSQL, and the rows up to the line `\.`.
_SQL_COPY = re.compile(r"\((?P<header>[^()]{1,2000}+)\) FROM stdin;(?P<rows>(?:\n(?!\\\.).*)*+)")


def column_secrets(file_name: str, text: str) -> Iterator[Span]:
    """Yield the range of each value that may stand under a secret's name."""
    if file_name.lower().endswith(_DELIMITED_FILES):
        yield from _in_delimited_file(text)
    if "|" in text:
        for table in _PIPE_TABLE.finditer(text):
            yield from _in_pipe_table(text, table)
    if "values" in text.lower():
        for insert in _SQL_INSERT.finditer(text):
            if _has_a_secret_column(insert["header"]):
                yield from (string.span(1) for string in _SQL_STRING.finditer(text, *insert.span("rows")))
    if "FROM stdin;" in text:
        yield from (copy.span("rows") for copy in _SQL_COPY.finditer(text) if _has_a_secret_column(copy["header"]))


def _in_delimited_file(text: str) -> Iterator[Span]:
    """Yield all that follows a header with a secret's column. Quoting varies too much to trust a count of cells."""
    end_of_line = 0
    for line in text.split("\n", _HEADER_LINES)[:_HEADER_LINES]:
        end_of_line += len(line) + 1
        if _has_a_secret_column(line):
            yield end_of_line, len(text)
            return


def _in_pipe_table(text: str, table: re.Match[str]) -> Iterator[Span]:
    """Yield each literal in the secret columns of a table such as `| user | password |`."""
    names = [_secret_name_in(cell[0]) for cell in _cells(text, *table.span("header"))]
    if not any(names):
        return
    for row in _ROW.finditer(text, *table.span("rows")):
        for name, cell in zip(names, _cells(text, *row.span()), strict=False):
            value = cell[0].strip(_CELL_MARKUP)
            if name and is_literal(value, name):
                start = text.index(value, cell.start())
                yield start, start + len(value)


def _cells(text: str, start: int, end: int) -> list[re.Match[str]]:
    """Return the cells of the row between the offsets. An indent before the first bar is no cell."""
    row = text[start:end]
    indent = len(row) - len(row.lstrip())
    return list(_CELL.finditer(text, start + indent, end))


def _has_a_secret_column(header: str) -> bool:
    return any(map(_secret_name_in, _DELIMITER.split(header)))


def _secret_name_in(heading: str) -> Name | None:
    """Return the secret's name in a heading such as `API key` or `Password (test)`, but not in `Key files`."""
    if len(heading) > _LONGEST_HEADING:
        return None
    heading = heading.partition("(")[0].strip(f"{_CELL_MARKUP}\n\"'[]")
    if heading.lower() in _HARMLESS_HEADINGS:
        return None
    for name in secret_names(heading):
        if name.is_password or name.end == len(heading):
            return name
    return None

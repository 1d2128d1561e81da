"""Renders the words of reviewers and gates as HTML. They are untrusted, so no HTML, link or image of theirs is kept."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from plan_gates.core.plain_text import legible

# The preset "zero" has no rules, so whatever is not named here stays as it was written. That includes the line ends,
# indents, double spaces and backslashes of a paragraph, which may be code that the reviewer did not fence.
_MARKDOWN = MarkdownIt("zero").enable(
    ["backticks", "fence", "code", "list", "blockquote", "table", "emphasis", "strikethrough"]
)
_CODE_SPANS_ONLY = MarkdownIt("zero").enable("backticks")
_CODE_SPAN = r"(`[^`]+`)"  # matches `a`, and captures it with its backticks


def markdown_html(text: str) -> Markup:
    """Return a reviewer's Markdown as paragraphs, lists and code blocks."""
    tokens = _MARKDOWN.parse(legible(text.replace("\r\n", "\n")))
    for token in tokens:
        token.hidden = False  # The text of a list's item gets a `p` too, in which the style sheet keeps the spaces.
        _keep_underscores(token.children or [])
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _keep_underscores(tokens: list[Token]) -> None:
    """Turn emphasis by underscores back into text, or `__init__.py` would be shown as "init.py"."""
    for token in tokens:
        if token.markup in ("_", "__"):
            token.type, token.content = "text", token.markup


def line_html(text: str) -> Markup:
    """Return a title or a gate's message, in which only code spans are markup."""
    return Markup(_CODE_SPANS_ONLY.renderInline(legible(" ".join(text.splitlines()))))


def verbatim_html(text: str) -> Markup:
    """Return a piece of a file with every character kept, backticks included.

    A code span is also put in a `code` element, so that its characters keep their order in a right-to-left line.
    """
    html = Markup()
    for piece in re.split(_CODE_SPAN, legible(text)):
        is_code = re.fullmatch(_CODE_SPAN, piece)
        html += Markup("<code>%s</code>") % piece if is_code else escape(piece)
    return html

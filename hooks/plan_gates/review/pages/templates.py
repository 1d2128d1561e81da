"""Fills in the templates in data/pages."""

import posixpath
import re
from functools import partial
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from plan_gates.core.plain_text import legible
from plan_gates.core.text import counted
from plan_gates.data import data_text
from plan_gates.review.masking import Masks, mask_legend
from plan_gates.review.pages.direction import direction

_CODE_SPAN = r"`([^`]+)`"  # matches `a`, and captures what is between the backticks
# Matches a block of fenced code, and captures the fence and the code.
_FENCED = (
    r"(?ms)^ *(```+|~~~++)[^`\n]*\n"  # ```python
    r"(.*?)"
    r"(?:\n *\1 *$|\Z)"  # the same fence again, or the end of the text
)


def render(template: str, page: str, masks: Masks | None, **values: Any) -> str:
    """Return the page that will be saved as `page`. In the template, `link(name)` leads from there to a file."""
    return _TEMPLATES.get_template(template).render(values, link=partial(link, page), masks=masks)


def link(page: str, name: str) -> str:
    """Return the URL that leads from the page to the file of that name."""
    return quote(posixpath.relpath(f"/{name}", f"/{posixpath.dirname(page)}"), errors="surrogateescape")


def _with_code(text: str, shape: str = "<code>%s</code>") -> Markup:
    """Return the text as HTML, with each code span put into the shape."""
    first, *rest = re.split(_CODE_SPAN, text)
    html = escape(first)
    for code, prose_after in zip(rest[::2], rest[1::2], strict=True):
        html += Markup(shape) % code + escape(prose_after)
    return html


@pass_context
def _masked(context: Context, text: str) -> str:
    masks: Masks | None = context["masks"]
    return legible(masks.hide(text) if masks else text)


@pass_context
def _prose(context: Context, text: str) -> Markup:
    """Return the text as one masked line of HTML."""
    return _with_code(_masked(context, " ".join(text.split())))


@pass_context
def _prose_lines(context: Context, text: str) -> Markup:
    """Return HTML that keeps the text's lines and indents, and sets fenced code apart. It may stand in a paragraph."""
    if "\n" not in text.strip():
        return _prose(context, text)
    masked = _masked(context, text.replace("\r\n", "\n")).strip("\n")
    first, *rest = re.split(_FENCED, masked)  # `rest` repeats a fence, its code, and the prose after it.
    html = _with_code(first.rstrip("\n"))
    for code, prose_after in zip(rest[1::3], rest[2::3], strict=True):
        html += Markup('<code class="fenced">%s</code>') % code + _with_code(prose_after.strip("\n"))
    return Markup('<span class="verbatim">%s</span>') % html


def _as_written(text: str) -> Markup:
    """Return HTML for text that is masked already. A code span keeps its backticks.

    It is also put in a `code` element, so that its characters keep their order in a right-to-left line.
    """
    return _with_code(legible(text), "<code>`%s`</code>")


def _with_mask_legend(html: Markup) -> Markup:
    """Return a page's content, followed by what the masks in it stand for."""
    legend = mask_legend(html)
    if not legend:
        return html
    return html + Markup('<p class="quiet">%s</p>\n') % _with_code(legend)


_TEMPLATES = Environment(
    loader=FunctionLoader(lambda name: data_text(f"pages/{name}")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "masked": _masked,
    "prose": _prose,
    "prose_lines": _prose_lines,
    "as_written": _as_written,
    "with_mask_legend": _with_mask_legend,
    "direction": direction,
    "counted": counted,
}

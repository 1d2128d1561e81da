"""Fills in the templates in data/pages."""

import posixpath
from functools import partial
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from plan_gates.core.plain_text import legible
from plan_gates.core.text import counted
from plan_gates.data import data_text
from plan_gates.review.masking import Masks, mask_legend
from plan_gates.review.pages.direction import direction
from plan_gates.review.pages.prose import line_html, markdown_html, verbatim_html


def render(template: str, page: str, masks: Masks | None, **values: Any) -> str:
    """Return the page that will be saved as `page`. In the template, `link(name)` leads from there to a file."""
    return _TEMPLATES.get_template(template).render(values, link=partial(link, page), masks=masks)


def link(page: str, name: str) -> str:
    """Return the URL that leads from the page to the file of that name."""
    return quote(posixpath.relpath(f"/{name}", f"/{posixpath.dirname(page)}"), errors="surrogateescape")


def _hidden(context: Context, text: str) -> str:
    """Return the text with the page's masks on its leaks. The index of all reviews has no masks."""
    masks: Masks | None = context["masks"]
    return masks.hide(text) if masks else text


@pass_context
def _masked(context: Context, text: str) -> str:
    return legible(_hidden(context, text))


@pass_context
def _prose(context: Context, text: str) -> Markup:
    return line_html(_hidden(context, text))


@pass_context
def _markdown(context: Context, text: str) -> Markup:
    return markdown_html(_hidden(context, text))


def _with_mask_legend(html: Markup) -> Markup:
    """Return a page's content, followed by what the masks in it stand for."""
    legend = mask_legend(html)
    if not legend:
        return html
    return html + Markup('<p class="quiet">%s</p>\n') % line_html(legend)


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
    "markdown": _markdown,
    "as_written": verbatim_html,  # This does not mask, so its text must be masked already.
    "with_mask_legend": _with_mask_legend,
    "direction": direction,
    "counted": counted,
}

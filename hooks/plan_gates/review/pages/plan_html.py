"""Renders the improved plan as HTML, with its changed words marked and the review's notes set apart.

The plan is parsed as it was and as it is, and `with_marks` compares the two. It leaves HTML in `meta["marked"]` of the
tokens that it marks, such as `retry <del>forever</del><ins>twice</ins>`. Each function below says how it uses that.
"""

from collections.abc import Callable, Mapping, Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from plan_gates.core.source import Source
from plan_gates.review.notes import Note
from plan_gates.review.pages.marks import with_marks
from plan_gates.review.pages.plan_attributes import set_attributes
from plan_gates.review.pages.plan_tokens import TICKED, parser_with_notes, plan_tokens

_CODE_BLOCK = "<pre><code>%s</code></pre>"
# The HTML around each kind of token that holds words.
_SHAPES = {"text": "%s", "code_inline": "<code>%s</code>", "fence": _CODE_BLOCK, "code_block": _CODE_BLOCK}


def plan_html(
    before: Source,
    after: Source,
    notes: Mapping[str, Note],
    locate: Callable[[str], str | None],
    show_note: Callable[[Note, bool], Markup],
) -> Markup:
    """Return the improved plan, `after`, as HTML that shows how it differs from `before`.

    `notes` gives the note for each HTML comment that this run put in the plan, by the comment's whole text.
    `locate` turns a link to a file into one that works from the page, or returns None if it cannot.
    `show_note(note, is_earlier)` returns a note's HTML, where `is_earlier` says that an earlier run left the note.
    """
    parser = parser_with_notes(notes)
    tokens = with_marks(plan_tokens(parser, before), plan_tokens(parser, after))
    set_attributes(tokens, locate)

    renderers: dict[str, Callable[[Token], Markup]] = {
        "note": lambda token: _note_html(token, show_note),
        "link_close": _end_of_link_html,
        "image": _image_html,
        "task_box": _task_box_html,
        **dict.fromkeys(_SHAPES, _words_html),
    }

    def render_token(_renderer: object, siblings: Sequence[Token], index: int, *_: object) -> str:
        token = siblings[index]
        return str(renderers[token.type](token))

    for kind in renderers:
        parser.add_render_rule(kind, render_token)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _note_html(token: Token, show_note: Callable[[Note, bool], Markup]) -> Markup:
    """Return the note's HTML. One on a line of its own stays there, or it would seem to be about the text before."""
    shape = "<div>%s</div>" if token.block else "%s"
    return Markup(shape) % show_note(token.meta["note"], token.meta["is_earlier"])


def _end_of_link_html(token: Token) -> Markup:
    """Return the end of a link. If the link's target has changed, the marked target follows."""
    return Markup("</a>%s") % (token.meta.get("marked") or "")


def _image_html(token: Token) -> Markup:
    """Return a link in place of an image, so that opening the page tells no server. A changed target follows."""
    attributes = Markup(RendererHTML.renderAttrs(token))
    changed_target = token.meta.get("marked") or ""
    return Markup("<a%s>[image: %s]</a>%s") % (attributes, token.content, changed_target)


def _task_box_html(token: Token) -> Markup:
    """Return a checkbox, or the marked symbols if the box has changed, as in `<del>☐</del><ins>☑</ins>`."""
    marked: Markup | None = token.meta.get("marked")
    if marked and marked != token.content:  # An unchanged box in a changed line is "marked" with its bare symbol.
        return marked
    return Markup('<input type="checkbox" disabled%s>') % (" checked" if token.content == TICKED else "")


def _words_html(token: Token) -> Markup:
    """Return text or code. Its marked form, if it has one, replaces its whole content."""
    words: str = token.meta.get("marked", token.content)
    return Markup(_SHAPES[token.type]) % words

"""Renders the improved plan as HTML, with its changed words marked and the review's notes set apart.

The plan is parsed as it was and as it is. marks.py then leaves HTML in `meta["marked"]` of the tokens, such as
`retry <del>forever</del><ins>twice</ins>`. Each function below says how it uses that.
"""

from collections.abc import Callable, Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from plan_gates.core.plain_text import legible
from plan_gates.review.enhance import Improvement
from plan_gates.review.notes import Note
from plan_gates.review.pages.deleted_blocks import Version, show_deleted_blocks
from plan_gates.review.pages.marks import mark_words
from plan_gates.review.pages.plan_attributes import set_attributes
from plan_gates.review.pages.plan_tokens import TICKED, parser_with_notes, plan_tokens
from plan_gates.review.pages.plan_words import text_blocks
from plan_gates.review.pages.tracing import TracedText

_CODE_BLOCK = "<pre><code>%s</code></pre>"
# The HTML around each kind of token that holds words.
_SHAPES = {"text": "%s", "code_inline": "<code>%s</code>", "fence": _CODE_BLOCK, "code_block": _CODE_BLOCK}


def plan_html(
    before: TracedText,
    after: TracedText,
    improvement: Improvement,
    locate: Callable[[str], str | None],
    show_note: Callable[[Note, bool], Markup],
) -> Markup:
    """Return the improved plan, `after`, as HTML that shows how it differs from `before`.

    `locate` turns a link to a file into one that works from the page, or returns None if it cannot.
    `show_note(note, is_earlier)` returns a note's HTML, where `is_earlier` says that an earlier run left the note.
    """
    parser = parser_with_notes(improvement.comments)
    old_tree = SyntaxTreeNode(plan_tokens(parser, before.source))
    new_tree = SyntaxTreeNode(plan_tokens(parser, after.source))
    old_blocks, new_blocks = text_blocks(old_tree, before), text_blocks(new_tree, after)
    mark_words(old_blocks, new_blocks)
    show_deleted_blocks(Version(old_tree, old_blocks), Version(new_tree, new_blocks), improvement.edits)
    tokens = new_tree.to_tokens()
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
        html = renderers[token.type](token)
        if token.type in ("fence", "code_block"):  # The children of deleted code are its notes.
            html += Markup(parser.renderer.render(token.children or [], parser.options, {}))
        return str(html)

    for kind in renderers:
        parser.add_render_rule(kind, render_token)
    return Markup(legible(parser.renderer.render(tokens, parser.options, {})))


def _note_html(token: Token, show_note: Callable[[Note, bool], Markup]) -> Markup:
    """Return the note's HTML. One on a line of its own stays there, or it would seem to be about the text before."""
    if token.meta.get("is_moved"):  # It is shown beside the deleted block that it is about.
        return Markup()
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
    if marked and marked != token.content:  # An unchanged box is "marked" with its bare symbol.
        return marked
    return Markup('<input type="checkbox" disabled%s>') % (" checked" if token.content == TICKED else "")


def _words_html(token: Token) -> Markup:
    """Return text or code. Its marked form, if it has one, replaces its whole content."""
    words: str = token.meta.get("marked", token.content)
    return Markup(_SHAPES[token.type]) % words

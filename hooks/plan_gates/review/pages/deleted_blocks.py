"""Puts the blocks that a review deleted back into the improved plan, each where it stood and with its editor's tag.

A node is a part of a parsed plan, such as a list, an item, a row or a paragraph. Its words must have been through
marks.py, which strikes out the deleted ones and gives each kept one its twin: the same word in the other plan.

Say a review cut the list "A, B, C" down to "A, C". The item B kept no word, so it is a deleted node. The twin of A
leads to the list in the new plan. Every word knows its offset in the old plan, and by those B goes in ahead of C.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from plan_gates.core.findings import Edit
from plan_gates.review.notes import Note
from plan_gates.review.pages.plan_tokens import note_token
from plan_gates.review.pages.plan_words import TextBlock, Word


class Version:
    """The old or the new plan as a tree, with the words that lie within each node."""

    def __init__(self, tree: SyntaxTreeNode, blocks: list[TextBlock]) -> None:
        self.tree = tree
        self.words: dict[SyntaxTreeNode, list[Word]] = defaultdict(list)
        for block in blocks:
            for node in _path_to(block.node):
                self.words[node] += block.words


def show_deleted_blocks(old: Version, new: Version, authors: Mapping[Edit, str]) -> None:
    """Add the deleted nodes to the new tree. `authors` says who made each edit."""
    last_block_of_edit: dict[Edit, TextBlock] = {}
    for node in _deleted_nodes(old.tree, old):
        _insert(node, old, new)
        for word in old.words[node]:
            if edit := _edit_at(word.origin.offset, authors):
                last_block_of_edit[edit] = word.block

    for edit, block in last_block_of_edit.items():
        _append_note(block, Note(authors[edit]))
    _move_notes_from_gaps(new.tree, last_block_of_edit)


def _move_notes_from_gaps(tree: SyntaxTreeNode, last_block_of_edit: Mapping[Edit, TextBlock]) -> None:
    """Move each note about deleted blocks to those blocks. Left in the gap, it would seem to be about a neighbour."""
    in_gaps = [node for node in tree.walk() if node.type == "note" and node.meta["note"].is_in_gap]
    for node in in_gaps:
        note: Note = node.meta["note"]
        if edit := _edit_at(note.offset, last_block_of_edit):
            node.meta["is_moved"] = True
            if note.cause:  # A note without one is a tag, which the block has by now.
                _append_note(last_block_of_edit[edit], note)


def _edit_at(offset: int, edits: Iterable[Edit]) -> Edit | None:
    return next((edit for edit in edits if edit.start <= offset < edit.end), None)


def _deleted_nodes(parent: SyntaxTreeNode, old: Version) -> Iterator[SyntaxTreeNode]:
    """Yield the largest nodes below the parent that kept none of their words."""
    for node in parent.children:
        words = old.words[node]
        if words and not any(word.twin for word in words):
            yield node
        elif node.type != "tr":  # What went from a kept row is shown in that row.
            yield from _deleted_nodes(node, old)


def _insert(deleted: SyntaxTreeNode, old: Version, new: Version) -> None:
    """Add the node to the list, table or quote that held it, in the order of the old plan."""
    start = old.words[deleted][0].origin.offset
    if deleted.is_nested:
        deleted.attrs["class"] = "deleted"
    parent, lost_containers = _new_parent(deleted, old, new)
    restored = _wrapped_in_all(deleted, lost_containers)
    index = _index_for(start, parent, new)
    if index > 0 and _is_list_around(start, parent.children[index - 1], new):
        _insert_as_item(restored, start, parent.children[index - 1], new)
    else:
        parent.children.insert(index, restored)


def _insert_as_item(node: SyntaxTreeNode, start: int, merged_list: SyntaxTreeNode, new: Version) -> None:
    """Add a node that stood between two lists, which have become one without it. It gets an item of its own."""
    index = _index_for(start, merged_list, new)
    any_item = merged_list.children[0]
    item = _wrapped(node, like=any_item)
    item.attrs["class"] = "deleted"
    merged_list.children.insert(index, item)


def _index_for(offset: int, parent: SyntaxTreeNode, new: Version) -> int:
    """Return the index of the parent's first child that comes after that offset of the old plan."""
    for index, child in enumerate(parent.children):
        if new.words[child] and _comes_after(new.words[child][0], offset):
            return index
    return len(parent.children)


def _is_list_around(offset: int, node: SyntaxTreeNode, new: Version) -> bool:
    """Return whether the node is a list that goes on past that offset of the old plan."""
    return node.type in ("bullet_list", "ordered_list") and _index_for(offset, node, new) < len(node.children)


def _comes_after(word: Word, offset: int) -> bool:
    """Return whether a word of the new plan belongs after the character at that offset of the old plan."""
    if word.origin.offset == offset:
        # A kept word starts at its offset. A new word replaced text that ended there, and so comes before.
        return not word.origin.is_new
    return word.origin.offset > offset


def _new_parent(deleted: SyntaxTreeNode, old: Version, new: Version) -> tuple[SyntaxTreeNode, list[SyntaxTreeNode]]:
    """Return the innermost container of the node that the new plan still has, and the inner ones that it lacks.

    An item of a list in a quote has the containers quote and list. Each has kept a word, or it would be the deleted
    node itself. The new plan still has the list if that word's twin, too, has a list as its second container.
    """
    containers = _path_to(deleted)[:-1]
    parent = new.tree
    for depth, container in enumerate(containers):
        kept_word = _nearest_twin(old.words[container], old.words[deleted][0])
        new_path = _path_to(kept_word.block.node)
        if depth >= len(new_path) or new_path[depth].type != container.type:
            return parent, containers[depth:]
        parent = new_path[depth]
    return parent, []


def _nearest_twin(words: list[Word], deleted: Word) -> Word:
    """Return the twin of the last kept word before the deleted one, or else of the first after it."""
    index = words.index(deleted)
    by_nearness = [*reversed(words[:index]), *words[index:]]
    return next(word.twin for word in by_nearness if word.twin)


def _path_to(node: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    """Return the nodes from the outermost down to this one, without the root: a list, its item, a paragraph."""
    if node.parent is None:
        return []
    return [*_path_to(node.parent), node]


def _wrapped_in_all(node: SyntaxTreeNode, containers: list[SyntaxTreeNode]) -> SyntaxTreeNode:
    """Return the node inside copies of the containers, outermost first, since an item cannot stand outside a list."""
    for container in reversed(containers):
        node = _wrapped(node, like=container)
    return node


def _wrapped(node: SyntaxTreeNode, like: SyntaxTreeNode) -> SyntaxTreeNode:
    """Return a new container, of the same kind as `like`, that holds only the node."""
    opening, *_, closing = like.to_tokens()
    wrapper = SyntaxTreeNode([opening.copy(attrs=dict(opening.attrs)), closing], create_root=False)
    wrapper.children = [node]
    return wrapper


def _append_note(block: TextBlock, note: Note) -> None:
    """Show the note after the block's text, as the last child of its token."""
    space = Token("text", "", 0, content=" ")
    block.set_children([*(block.token.children or []), space, note_token(note)])

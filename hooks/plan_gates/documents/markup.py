"""Prepares a plan for the Markdown parser, without moving any character.

Plans put Markdown inside XML-like tags, indented at will, where CommonMark would see only HTML or code.
The copy made here has those tags and comments blanked, and the indentation inside the tags removed.
"""

import re
from itertools import pairwise
from typing import NamedTuple

_FRONT_MATTER = r"(?m)\s*---[ \t]*\n((?:#.*\n|[ \t]*\n)*[\w\"'-][^\n:]*:.*\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*$"
_OPENS_WITH_A_TAG = re.compile(r"\n[ \t]*+<[A-Za-z/!?]")
_FENCE_INFO = re.compile(r"```([^`\n]*+)\n")
_FENCE = r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)"
_TAG = r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>\n]*)?>"
_VOID_TAGS = frozenset({"br", "hr", "img", "input", "meta", "link", "source"})


class Prepared(NamedTuple):
    text: str  # ASCII, so that the parser's byte offsets count characters
    front_matter: tuple[int, int] | None
    comments: list[tuple[int, int]]


def prepare(text: str) -> Prepared:
    text = _without_outer_fence(text)
    front = re.match(_FRONT_MATTER, text) if "---" in text[:100] else None
    # Emphasis is of no interest, and each of its marks would cost the parser an event.
    plain = text.replace("\xa0", " ").encode("ascii", "replace").decode().replace("_", "x").replace("**", "xx")
    if front:
        plain = " " * front.end() + plain[front.end() :]
    prepared = Prepared(plain, front.span(1) if front else None, [])
    labelled = [bool(info.strip()) for info in _FENCE_INFO.findall(plain)]
    if any(map(all, pairwise(labelled))):
        # Authors quote text that has fences of its own, and forget to lengthen the outer one.
        nesting = _Unwrapper(text, prepared._replace(comments=[]), nests_fences=True)
        nested = nesting.run()
        if not nesting.fence:  # otherwise a fence was simply left open
            return nested
    return _Unwrapper(text, prepared, nests_fences=False).run() if _OPENS_WITH_A_TAG.search(f"\n{plain}") else prepared


def _without_outer_fence(text: str) -> str:
    """ExecPlans, and answers that were pasted from a chat, are saved whole inside one `md` fence."""
    outer = re.match(r"(?i)\s{0,20}(`{3,20}|~{3,20}) ?(?:md|markdown)[ \t]*(?=\n)", text)
    last = text.rstrip().rpartition("\n")[2] if outer else ""
    if outer is None or last.strip(outer[1][0]) or len(last) < len(outer[1]):
        return text
    end = len(text.rstrip()) - len(last)
    is_in_inner_fence = False
    for label in re.compile(rf"(?m)^ {{0,3}}{outer[1]}+[ \t]*(\S*)").findall(text, outer.end(), end):
        if not label and not is_in_inner_fence:  # the first fence ends early, so it is only an example
            return text
        is_in_inner_fence = bool(label)
    return " " * outer.end() + text[outer.end() : end] + " " * (len(text) - end)


class _Unwrapper:
    def __init__(self, original: str, prepared: Prepared, nests_fences: bool) -> None:
        self._original = original
        self._prepared = prepared
        self._text = prepared.text
        self._open: list[str] = []
        self._margin: int | None = 0  # of the current element's content; None until its first line is seen
        self.fence = ""
        self._nests_fences = nests_fences
        self._inner_fences = 0
        self._last_comment_end = self._text.rfind("-->")
        self._closed = set(re.findall(r"</([A-Za-z][\w-]*)>", original))

    def run(self) -> Prepared:
        text, pieces, start = self._text, [], 0
        while start < len(text):
            end = text.find("\n", start)
            line = text[start : len(text) if end < 0 else end]
            content = line.lstrip(" \t")
            indent = len(line) - len(content)
            if not self.fence and content.startswith("<!--") and self._last_comment_end >= start + indent + 2:
                end = text.index("-->", start + indent + 2) + 3
                self._prepared.comments.append((start + indent, end))
                pieces.append(" " * (end - start - 1) + "\n")
                start = end
                continue
            if self.fence or not content.startswith("<"):
                line = self._follow_fences(line)
                if self._margin is None and content:
                    self._margin = indent
                shift = min(indent, self._margin or 0)
            else:
                line, shift = self._blank_tags(line, start, indent), indent
            if self._open and not self.fence and content.endswith(">"):
                line = self._blank_last_tag(line, start)
            if shift and pieces:  # the margin moves to the end of the line above, so no offset changes
                pieces[-1] = pieces[-1][:-1] + " " * shift + "\n"
                line = line[shift:]
            pieces.append(f"{line}\n")
            start = len(text) if end < 0 else end + 1
        return self._prepared._replace(text="".join(pieces)[: len(text)])

    def _follow_fences(self, line: str) -> str:
        fence = re.match(_FENCE, line) if "```" in line or "~~~" in line else None
        if fence is None:
            return line
        if not self.fence:
            self.fence = fence[1]
        elif fence[1].startswith(self.fence):
            if self._nests_fences and (fence[2] or self._inner_fences):
                self._inner_fences += 1 if fence[2] else -1
                return line.replace(fence[1][0], "'")
            self.fence = self.fence if fence[2] else ""
        return line

    def _blank_tags(self, line: str, start: int, indent: int) -> str:
        """Turn the tags that open the line into a break between blocks."""
        done = indent
        while (tag := re.compile(_TAG).match(self._original, start + done, start + len(line))) and self._is_markup(tag):
            self._note(tag)
            done = tag.end() - start
            done += len(line[done : done + 100]) - len(line[done : done + 100].lstrip())
        if done == indent:  # a placeholder or a stray bracket, which must not open an HTML block
            return f"{line[:indent]}?{line[indent + 1 :]}"
        self._margin = None if self._open else 0
        return f"{line[: done - 2].translate(_BLANK)}\n\n{line[done:]}"

    def _blank_last_tag(self, line: str, start: int) -> str:
        opening = line.rfind("</")
        tag = re.compile(_TAG).fullmatch(self._original, start + opening, start + len(line)) if opening >= 0 else None
        if tag is None or tag[2] not in self._open[-20:]:
            return line
        self._note(tag)
        self._margin = None if self._open else 0
        return line[:opening] + "\n".rjust(len(tag[0]))

    def _is_markup(self, tag: re.Match[str]) -> bool:
        return tag[2] in self._closed or tag[2].lower() in _VOID_TAGS or tag[0].endswith("/>")

    def _note(self, tag: re.Match[str]) -> None:
        if tag[1] and tag[2] in self._open[-20:]:
            while self._open.pop() != tag[2]:
                pass
        elif not tag[1] and tag[2] in self._closed and not tag[0].endswith("/>"):
            self._open.append(tag[2])


_BLANK = dict.fromkeys(range(128), " ")

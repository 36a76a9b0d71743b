"""HTML, as a browser shows it."""

import re
from collections.abc import Mapping
from typing import Any, cast

from lxml import etree

from onprompt.reading.checks import MAX_CHARACTERS, link_only, pictures_only, too_many_characters
from onprompt.reading.encoding import decode

_BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td textarea th tr ul
    """.split()  # noqa: SIM905
)
_UNSEEN = frozenset(
    "title script style template noscript nav select button svg iframe object xml del rt".split()  # noqa: SIM905
)
# Word writes the bullets of its lists and its comments as text, and marks them in these ways.
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore|mso-element\s*:\s*comment",
    re.IGNORECASE,
)
_UNSEEN_SELECTORS = frozenset({".msocomanchor", ".msocomtxt", ".MsoCommentReference", ".MsoCommentText"})
_RULE = re.compile(r"(?:^|(?<=\}))([^{}]*)\{([^{}]*)\}")
# Rules for print or for small screens do not say what a reader sees.
_NO_RULES = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|@[^{};]{0,200}\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}", re.DOTALL)
# Canvas puts a heading with the assignment and the student above a box of this style.
_CANVAS_BOX = "width: 600px; margin: 20px auto; border: 1px solid #888"
# Canvas's page for a link has a heading and two short sentences.
_LINK_PAGE_WORDS = 60
_SPACES = re.compile(r"[ \t\r\n\f]+")


class _Page:
    """Receives the parser's events, and keeps the text that is shown."""

    def __init__(self, skip_heading: bool) -> None:
        self.parts: list[str] = []
        self.generator = ""
        self.has_picture = False
        self.redirects = False
        self._skip_heading = skip_heading
        self._unseen_selectors = set(_UNSEEN_SELECTORS)
        self._style_sheet: list[str] | None = None
        self._depth = 0
        self._unseen_from = 0
        self._preformatted = 0
        self._raised = 0
        self._length = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if tag == "meta" and attributes.get("name") == "generator":
            self.generator = attributes.get("content", "")
        if tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
            self.redirects = "url" in attributes.get("content", "").lower()
        if tag == "style" and attributes.get("media", "all") in ("all", "screen"):
            self._style_sheet = []
        if tag == "div" and self._depth == 3 and attributes.get("style", "").startswith(_CANVAS_BOX):
            self.parts, self._skip_heading = [], False
        self.has_picture |= tag == "img"
        self._preformatted += tag in ("pre", "textarea")
        self._raised += tag == "sup"
        is_skipped = self._skip_heading and tag in ("h1", "h2", "h3") and not "".join(self.parts).strip()
        self._skip_heading &= not is_skipped
        if not self._unseen_from and (is_skipped or self._is_unseen(tag, attributes)):
            # Google Docs starts each comment with a link back to its place, in a paragraph in a box.
            is_comment = attributes.get("href", "").startswith("#cmnt_ref")
            self._unseen_from = max(self._depth - 2, min(self._depth, 3)) if is_comment else self._depth
        self._break_at(tag)

    def _is_unseen(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in _UNSEEN or not attributes:
            return tag in _UNSEEN
        names = [f".{name}" for name in attributes.get("class", "").split()] + [f"#{attributes.get('id')}"]
        return (
            "hidden" in attributes
            or attributes.get("href", "").startswith("#cmnt")
            or bool(_UNSEEN_STYLE.search(attributes.get("style", "")))
            or any(each + name in self._unseen_selectors for name in names for each in ("", tag))
        )

    def end(self, tag: str) -> None:
        if tag == "style" and self._style_sheet is not None:
            for selectors, rules in _RULE.findall(_NO_RULES.sub("", "".join(self._style_sheet))):
                if _UNSEEN_STYLE.search(rules):
                    self._unseen_selectors.update(map(str.strip, selectors.split(",")))
            self._style_sheet = None
        self._break_at(tag)
        self._preformatted -= tag in ("pre", "textarea")
        self._raised -= tag == "sup"
        if self._unseen_from == self._depth:
            self._unseen_from = 0
        self._depth -= 1

    def data(self, text: str) -> None:
        if self._style_sheet is not None:
            self._style_sheet.append(text)
        # A note's number would be glued to the word before it.
        is_note_mark = self._raised and text.strip("[]").isdigit()
        if not (self._unseen_from or is_note_mark):
            self.parts.append(text if self._preformatted else _SPACES.sub(" ", text))
            self._length += len(self.parts[-1])
            if self._length > MAX_CHARACTERS:
                raise too_many_characters()

    def close(self) -> None:
        """The parser calls this last."""

    def _break_at(self, tag: str) -> None:
        if tag in _BLOCKS and not self._unseen_from:
            self.parts.append("\n")

    @property
    def text(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self.parts).split("\n"))
        return "\n".join(filter(None, lines))


def _parse(markup: str, skip_heading: bool = False) -> _Page:
    page = _Page(skip_heading)
    # The stubs ask for methods that lxml leaves optional.
    parser = etree.HTMLParser(target=cast("Any", page), encoding="utf-8", huge_tree=True, no_network=True)
    parser.feed(markup.encode("utf-8", "replace") or b" ")
    parser.close()
    return page


def markup_text(markup: str) -> str:
    """The text of some HTML, with each block on a line of its own."""
    return _parse(markup).text


def webpage_text(data: bytes, skip_heading: bool = False, is_link: bool = False) -> str | None:
    """The text of a saved page, or None for one of onprompt's own reports."""
    # A page may declare any encoding.
    page = _parse(decode(data, among=None), skip_heading)
    if page.generator.partition(" ")[0] == "onprompt":
        return None
    text = page.text
    if (is_link or page.redirects) and len(text.split()) < _LINK_PAGE_WORDS:
        raise link_only()
    if page.has_picture and not text:
        raise pictures_only()
    return text

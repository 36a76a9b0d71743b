"""One form for a text however it was saved: typography, line breaks and anonymisation marks are undone."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

_LINE_HYPHEN = r"[-\u00ad\u2010\u2011][ \t]*(?:\r\n|[\n\r\f])\s*"
_MARK = (
    r"@(?:caps|person|organization|location|date|time|money|percent|month|email|num|dr|city|state)\d*\b"
    r"|\bgeneric_[a-z]+\b|\b[a-z]+_(?:name|pii)\b|\{[a-z_ ]{2,20}\}"
)
_UNUSUAL = re.compile(
    rf"\b(?P<head>[^\W\d_]{{1,40}}){_LINE_HYPHEN}(?P<tail>[^\W\d_]+)"
    # A run of spaces, with any marks, bullets and dashes that stand alone in it.
    rf"|(?P<gap>(?:\s|{_MARK}|(?<!\S)[-*•◦▪●·–—]+(?!\S))+)"
    r"|(?P<dash>[-\u2010-\u2015]{2,}|[\u2010-\u2015])"
    r"|[^\x00-\x7f\s\u2010-\u2015]|[\x00-\x08\x0e-\x1b\x7f]",
    re.IGNORECASE,
)
# \x91 to \x97 are Windows' quotes and dashes, in a text that was once read as Latin-1.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’ʼ´′\x91\x92", "'")
    | dict.fromkeys("“”„‟«»″\x93\x94", '"')
    | dict.fromkeys("\x96\x97", "-")
)
# As in the analyser, accents and invisible marks are dropped, and control characters part words.
_BY_CATEGORY = {"Mn": "", "Cf": "", "Cc": " ", "Cs": " "}
# From a mark or a hyphen at a line's end, up to a space that no mark or broken word goes across.
_AFFECTS_TERMS = re.compile(
    r"[-\u00ad\u2010\u2011@_{](?:(?<=[@_])|(?<=\{)[A-Za-z_ ]{0,20}|[ \t]*[\n\r\f]\s*)"
    rf"(?:{_LINE_HYPHEN}|\{{[A-Za-z_ ]{{0,20}}|[^ ])*+"
)
# Most essays have a hyphen, and few have one that ends a line. A search for one character is the faster.
_ends_line = re.compile(r"-[ \t]*[\n\r\f]").search


@dataclass(frozen=True)
class Cleaned:
    """A cleaned text, and the places (clean, original) from which the two run in step again."""

    text: str
    anchors: tuple[tuple[int, int], ...]

    def original_offset(self, offset: int) -> int:
        """Where a position in the cleaned text lies in the original."""
        at = bisect_right(self.anchors, offset, key=lambda anchor: anchor[0]) - 1
        clean, original = self.anchors[at]
        limit = self.anchors[at + 1][1] if at + 1 < len(self.anchors) else original + offset - clean
        return min(original + offset - clean, limit)

    def clean_offset(self, offset: int) -> int:
        """Where a position in the original lies in the cleaned text. One inside a mark lies at its gap."""
        at = bisect_right(self.anchors, offset, key=lambda anchor: anchor[1]) - 1
        clean, original = self.anchors[at]
        limit = self.anchors[at + 1][0] - 1 if at + 1 < len(self.anchors) else len(self.text)
        return max(clean, min(clean + offset - original, limit))


def _plain(characters: str) -> str:
    decomposed = unicodedata.normalize("NFKD", characters.translate(_TYPOGRAPHY))
    return "".join(_BY_CATEGORY.get(unicodedata.category(c), c) for c in decomposed)


def _rejoin(head: str, tail: str, broken: str) -> str:
    """Join "environ-/ment", but keep the hyphen of "well-/known"."""
    from simplemma import is_known

    def known(word: str) -> bool:
        return is_known(word.lower(), lang="en")

    compound = known(f"{head}-{tail}") or (known(head) and known(tail) and not known(head + tail))
    return f"{head}-{tail}" if compound and "\u00ad" not in broken else head + tail


def _replacement(match: re.Match[str]) -> str:
    if match["head"]:
        return _rejoin(_plain(match["head"]), _plain(match["tail"]), match[0])
    if match["gap"] or match[0] == "\u200b":
        return " "
    return "-" if match["dash"] else _plain(match[0])


def clean_with_offsets(text: str) -> Cleaned:
    """Clean a text, and remember how to find its positions in the original."""
    parts, anchors, done, length = [], [(0, 0)], 0, 0
    for match in _UNUSUAL.finditer(text):
        if match[0] == " ":
            continue
        kept, new = text[done : match.start()], _replacement(match)
        parts += [kept, new]
        length += len(kept) + len(new)
        done = match.end()
        anchors.append((length, done))
    return Cleaned("".join(parts) + text[done:], tuple(anchors))


def clean(text: str) -> str:
    """The text on one line, in plain typography, without anonymisation marks."""
    return " ".join(clean_with_offsets(text).text.split())


def for_analyser(text: str) -> str:
    """A text with the same words as `clean(text)`. It cleans only where it must, which `--fast` relies on."""
    if not text.isascii():
        text = text.replace("\x91", "'").replace("\x92", "'")
    if not (any(map(text.__contains__, "\u00ad\u2010\u2011@_{")) or ("-" in text and _ends_line(text))):
        return text
    parts, done = [], 0
    for match in _AFFECTS_TERMS.finditer(text):
        start = max(text.rfind(" ", done, match.start()), done)
        parts += [text[done:start], " ", clean(text[start : match.end()]), " "]
        done = match.end()
    return "".join(parts) + text[done:]

"""Lines that stand alone without a full stop: a name, a title, a greeting, an item of a list."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LONGEST_HEADING_WORDS = 12
# A title may be the whole question. So long a line counts only before a capital.
_LONGEST_TITLE_WORDS = 30
_NEW_PARAGRAPH = re.compile(r"\n[ \t\r]*\n")
# Nobody wraps text narrower than this many characters.
_NARROWEST_PAGE = 35
# Few wrap it narrower than this, so a first line that is shorter is more likely a title.
_USUAL_PAGE = 40
# In a proportional font, full lines differ in length by less than a quarter.
_FULL_LINE = 0.75
_ENDS_SENTENCE = re.compile(r"[.!?:][\"'”’)]*$")
_LIST_ITEM = re.compile(r"(?:[-*•◦▪●·–—]|\d{1,2}[.)])\s")
_GREETING = re.compile(
    r"(?:dear|hi|hello|hey|to|yours|sincerely|best|kind|regards|love|from)\b(?:\s+\S+){0,4},$", re.IGNORECASE
)
_RUNS_ON = re.compile(
    r"(?:[-\u00ad\u2010-\u2015,(]|\b(?:a|an|the|and|or|but|of|to|in|on|at|for|with|from|by|that|because|if"
    r"|is|are|was|were|be|have|has|can|will|would|should|not|i|we|they|my|their))$",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"\b(?:class|group|option|part|plan|section|set|task|\d+) ?a$", re.IGNORECASE)


def _stands_alone(line: str, gap: str, following: list[str], is_at_top: bool) -> bool:
    """Whether a line that starts a sentence was ended on purpose, and not by the margin or in mid-phrase."""
    before_capital = following[0][0].isupper()
    most = _LONGEST_TITLE_WORDS if before_capital else _LONGEST_HEADING_WORDS
    if len(line.split(None, most)) > most:
        return False
    width = max(_NARROWEST_PAGE, _FULL_LINE * max(map(len, following)))
    is_full = len(line) + 1 + len(following[0].split(None, 1)[0]) > width
    is_set_off = before_capital and (
        _NEW_PARAGRAPH.search(gap) or (is_at_top and len(line) < _USUAL_PAGE and following[0][1:2].islower())
    )
    if is_full and not is_set_off:
        return bool(_LIST_ITEM.match(following[0]))
    return not _RUNS_ON.search(line) or bool(_GREETING.match(line) or _LABELLED.search(line))


def heading_ends(text: str) -> Iterator[int]:
    """The offset at which each such line ends."""
    found = list(_LINE.finditer(text))
    lines = [match[0] for match in found]
    starts_sentence = is_at_top = True
    for place, line in enumerate(lines[:-1]):
        gap = text[found[place].end() : found[place + 1].start()]
        is_heading = (
            starts_sentence
            and not line.rstrip("\"'”’)").endswith((".", "!", "?"))
            and _stands_alone(line, gap, lines[place + 1 : place + 4], is_at_top)
        )
        if is_heading:
            yield found[place].end()
        is_at_top &= is_heading
        starts_sentence = is_heading or bool(_ENDS_SENTENCE.search(line[-8:]))

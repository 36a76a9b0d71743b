"""Lines that stand alone without a full stop: a name, a title, a greeting, an item of a list."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LONGEST_HEADING_WORDS = 12
# Nobody wraps text narrower than this many characters.
_NARROWEST_PAGE = 35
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


def _stands_alone(line: str, following: list[str]) -> bool:
    """Whether a line that starts a sentence was ended on purpose, and not by the margin or in mid-phrase."""
    if len(line.split(None, _LONGEST_HEADING_WORDS)) > _LONGEST_HEADING_WORDS:
        return False
    width = max(_NARROWEST_PAGE, _FULL_LINE * max(map(len, following)))
    if len(line) + 1 + len(following[0].split(None, 1)[0]) > width:
        return bool(_LIST_ITEM.match(following[0]))
    return not _RUNS_ON.search(line) or bool(_GREETING.match(line) or _LABELLED.search(line))


def heading_ends(text: str) -> Iterator[int]:
    """The offset at which each such line ends."""
    found = list(_LINE.finditer(text))
    lines = [match[0] for match in found]
    starts_sentence = True
    for place, line in enumerate(lines[:-1]):
        is_heading = (
            starts_sentence
            and not line.rstrip("\"'”’)").endswith((".", "!", "?"))
            and _stands_alone(line, lines[place + 1 : place + 4])
        )
        if is_heading:
            yield found[place].end()
        starts_sentence = is_heading or bool(_ENDS_SENTENCE.search(line[-8:]))

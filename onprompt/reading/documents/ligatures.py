"""Letters that a PDF draws joined, such as the "ti" of Calibri, and then names wrongly or not at all."""

import re
from collections import Counter, defaultdict

from indexes.analysis.analyser import is_english

UNDECODED = "\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd"

_LIGATURES = ("ti", "tt", "fi", "fl", "ff", "ft", "tf", "tti", "ffi", "ffl", "Th")
# Whatever has no place inside an English word. A capital has none after a small letter.
_STRANGER = re.compile(r"[^\sa-z'’-]")
_WORD = re.compile(r"\S+")
_EDGES = re.compile(r"""^[("“‘]+|[.,;:!?)"”’]+$""")
_UNNAMED = re.compile(f"[{UNDECODED}\u0180-\u024f]")
_LOST_IN_WORD = re.compile(f"[a-z][{UNDECODED}]|[{UNDECODED}][a-z]{{2}}")
_DAMAGED = (
    "Some of the PDF's letters are damaged, which may lower its score. Use the original document if you can."
)
# An ordinary character must mend this many different words, to rule out chance and slips of the finger.
# One fewer will do if the text never has the ligature's letters.
_ENOUGH_WORDS = 3


def _strangers(word: str) -> set[str]:
    return set(_STRANGER.findall(word[1:] if word[:1].isascii() and word[:1].isupper() else word))


def _stands_for(character: str, words: set[str], text: str) -> str:
    """The ligature that turns most of the words into English, if any does."""
    mended = Counter(
        ligature
        for word in words
        for ligature in _LIGATURES
        if is_english(word.replace(character, ligature).lower())
    )
    ligature, count = mended.most_common(1)[0] if mended else ("", 0)
    is_absent = ligature not in text
    enough = 1 if _UNNAMED.match(character) else max(_ENOUGH_WORDS - is_absent, len(words) / 2)
    return ligature if count >= enough else ""


def _lacks_ligature(text: str) -> bool:
    """Whether a common pair of letters is nowhere, and words would be English with it: "polluon"."""
    absent = [pair for pair in ("ti", "fi") if pair not in text and "ﬁ" not in text]
    words = set(re.findall(r"\b[a-z]{4,20}\b", text.lower())) if absent else set()
    unknown = [word for word in sorted(words)[:2000] if not is_english(word)]
    for pair in absent:
        mended = [
            word
            for word in unknown
            if any(is_english(word[:at] + pair + word[at:]) for at in range(len(word) + 1))
            or any(
                is_english(word + pair + after)
                for after in re.findall(rf"\b{word} ([a-z]+)", text.lower())[:3]
            )
        ]
        if len(mended) >= _ENOUGH_WORDS:
            return True
    return False


def mend_ligatures(text: str) -> tuple[str, str]:
    """The text with its ligatures spelled out, and a remark if letters are still missing."""
    suspects = defaultdict(set)
    for word in {_EDGES.sub("", word) for word in text.split() if len(word) <= 40}:
        if sum(map(str.islower, word)) > 1 and len(strangers := _strangers(word)) == 1:
            suspects[strangers.pop()].add(word)
    meanings = {
        character: ligature
        for character, words in suspects.items()
        if (len(words) > 1 or _UNNAMED.match(character)) and (ligature := _stands_for(character, words, text))
    }

    def mended(found: re.Match[str]) -> str:
        word = _EDGES.sub("", found[0])
        strangers = meanings.keys() & set(word)
        if not strangers or not any(map(str.islower, word)) or is_english(word.lower()):
            return found[0]
        # A font may give one name to all the ligatures that it cannot name.
        tries = [meanings, *(dict.fromkeys(strangers, each) for each in _LIGATURES)]
        spellings = [word.translate(str.maketrans(each)) for each in tries]
        known = (each for each in spellings if is_english(each.lower()))
        is_inside = all(
            _UNNAMED.match(each) or re.search(f"[a-z]{re.escape(each)}[a-z]", word) for each in strangers
        )
        return found[0].replace(word, next(known, spellings[0] if is_inside else word))

    text = _WORD.sub(mended, text) if meanings else text
    return text, _DAMAGED if _LOST_IN_WORD.search(text) or _lacks_ligature(text) else ""

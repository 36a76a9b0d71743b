"""The separate things that a prompt asks for."""

import re

from indexes.analysis.analyser import analyse, words
from prf.prompt import INSTRUCTION_WORDS
from scoring.text.cleaning import clean
from scoring.text.sentences import split_sentences

_BULLET = re.compile(r"^[ \t]*(?:[-*–—]|\(?(?:\d{1,2}|[a-z])[.)])[ \t]+|[•◦▪●]", re.MULTILINE)
_RUN_IN_LIST = re.compile(r":[ \t]+[-*–] ([^\n]+)")
# A word processor's list arrives without its marks, as a few short lines after a colon.
_UNMARKED_LIST = re.compile(r":[ \t]*\n((?:[^\W\d][^\n]{0,150}(?:\n|\Z))+)")
_LONGEST_UNMARKED_LIST = 7
_TASK_VERBS = frozenset("ask compare describe discuss explain say suggest summarise summarize tell".split())  # noqa: SIM905
_MOST_PARTS = 12


def _bullet_points(prompt: str) -> list[str]:
    """A point ends with its sentence or paragraph. The last also ends at a line that starts afresh."""
    points = [re.split(r"\n\s*\n|\n(?=[A-Z])", point.strip())[0] for point in _BULLET.split(prompt)[1:]]
    if not points and (run_in := _RUN_IN_LIST.search(prompt)):
        points = re.split(r" [-*–] ", run_in[1])
    elif not points and (lines := _UNMARKED_LIST.search(prompt)):
        points = lines[1].splitlines() if lines[1].count("\n") <= _LONGEST_UNMARKED_LIST else []
    return [sentences[0].text for point in points if (sentences := split_sentences(point))]


def prompt_parts(prompt: str) -> list[str]:
    """A prompt's bullet points, or else its questions and requests. Empty unless there are several."""
    parts = _bullet_points(prompt.replace("\r\n", "\n"))
    if len(parts) < 2:
        parts = [
            sentence.text
            for sentence in split_sentences(prompt)
            if sentence.text.rstrip("\"')").endswith("?")
            or _TASK_VERBS.intersection(words(sentence.text)[:1])
        ]
    parts = [clean(part).strip(' ;"') for part in parts if not INSTRUCTION_WORDS.issuperset(analyse(part))]
    return parts if 2 <= len(parts) <= _MOST_PARTS else []

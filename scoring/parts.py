"""The separate things that a prompt asks for."""

import re

from indexes.analyser import analyse, words
from prf.prompt import INSTRUCTION_WORDS
from scoring.splitting import split_sentences
from scoring.text import clean

_BULLET = re.compile(r"^[ \t]*(?:[-*–—]|\(?(?:\d{1,2}|[a-z])[.)])[ \t]+|[•◦▪●]", re.MULTILINE)
_TASK_VERBS = frozenset("ask compare describe discuss explain say suggest summarise summarize tell".split())  # noqa: SIM905
_MOST_PARTS = 12


def _bullet_points(prompt: str) -> list[str]:
    """A point ends with its sentence or paragraph. The last also ends at a line that starts afresh."""
    points = [re.split(r"\n\s*\n|\n(?=[A-Z])", point.strip())[0] for point in _BULLET.split(prompt)[1:]]
    return [sentences[0].text for point in points if (sentences := split_sentences(point))]


def prompt_parts(prompt: str) -> list[str]:
    """A prompt's bullet points, or else its questions and requests. Empty unless there are several."""
    parts = _bullet_points(prompt)
    if len(parts) < 2:
        parts = [
            sentence.text
            for sentence in split_sentences(prompt)
            if sentence.text.rstrip("\"')").endswith("?")
            or _TASK_VERBS.intersection(words(sentence.text)[:1])
        ]
    parts = [clean(part) for part in parts if not INSTRUCTION_WORDS.issuperset(analyse(part))]
    return parts if 2 <= len(parts) <= _MOST_PARTS else []

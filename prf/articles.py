"""What an article is about, as its title and its opening show."""

from collections.abc import Container, Sequence

import numpy as np

from indexes.analysis.analyser import Memo, analyse, is_common_word
from indexes.store.index import Index

# The lemmas of a title and a first paragraph, where an article says what it is about.
_OPENING = 40
is_common = Memo(is_common_word, limit=50_000).__getitem__


def names_another(title: str, prompt_terms: Container[str]) -> bool:
    """Whether a title is the name of a person, place or work that the prompt does not name.

    Wikipedia gives other titles no capital after their first.
    """
    name = title.partition(" (")[0]
    if name[1:].islower() and not any(map(str.isdigit, name)) and all(map(is_common, analyse(name))):
        return False
    # Word by word, since the first nearly always settles it and lemmas are slow to look up.
    return any(term not in prompt_terms for word in name.split() for term in analyse(word))


def takes_up(index: Index, doc: int, phrase: Sequence[int]) -> bool:
    """Whether an article has a run of term ids in its opening, and comes back to it."""
    text = index.term_ids(doc)
    if phrase[0] not in text[:_OPENING].tolist():
        return False
    starts = np.flatnonzero(text[: len(text) - len(phrase) + 1] == phrase[0])
    for ahead, term in enumerate(phrase):
        starts = starts[text[starts + ahead] == term]
    return len(starts) > 1 and bool(starts[0] < _OPENING)

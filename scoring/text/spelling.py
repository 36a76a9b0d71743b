"""Learners' misspellings, read as the common word that they look and sound most like."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist, cpdist

_SHORTEST = 3
# A misspelt word escapes the lemmatiser, so its ending is still on it.
_ENDINGS = ("s", "es", "ed", "ing", "ly")
_ENDING_COST = 0.5
# Letters that English says alike become one, as in Metaphone, but a run of vowels leaves an "a" in its place.
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"),
        ("ould", "ud"),
        ("(?<=[aeiou])gh|\\bk(?=n)|\\bw(?=r)|(?<=w)h|(?<=\\w\\w)e\\b", ""),
        ("sch", "sk"),
        ("(?:ss?|[tc])i(?=[oa])|sh", "S"),
        ("t?ch", "C"),
        ("c(?=[eiy])|z", "s"),
        ("x", "ks"),
        ("[cq]", "k"),
        ("j", "g"),
        ("[aeiouy]+w?(?![aeiouy])|[aeiouy]+", "a"),
        ("(\\w)\\1", "\\1"),
    )
]
# The cost of a reading is its edits in spelling and in sound, and this much for each tenfold of its rank.
_RARITY = 0.6
# The most that a reading may cost is the first figure, and the second for each letter typed.
_ALLOWANCE, _PER_LETTER = 2.6, 0.4


def _sounds(words: Sequence[str]) -> list[str]:
    text = " ".join(words)
    for pattern, sound in _SOUNDS:
        text = pattern.sub(sound, text)
    return text.split(" ")[: len(words)]


def _by_shape(sounds: Sequence[str]) -> dict[tuple[str, int], list[int]]:
    """Words by their first sound, which writers seldom get wrong, and their number of sounds."""
    groups = defaultdict(list)
    for at, sound in enumerate(sounds):
        groups[sound[:1], len(sound)].append(at)
    return groups


class Speller:
    """`vocabulary` has the words that may be meant, in lower case and commonest first."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._words = np.array(vocabulary, object)
        sounds = _sounds(vocabulary)
        near: dict[tuple[str, int], list[int]] = defaultdict(list)
        for (first, length), ranks in _by_shape(sounds).items():
            for typed in (length - 1, length, length + 1):
                near[first, typed] += ranks
        # For each shape of a typed word, the words that may sound the same but for one edit.
        self._groups = {
            shape: (np.array(ranks), [sounds[rank] for rank in ranks])
            for shape, ranks in zip(near, map(sorted, near.values()), strict=True)
        }

    def correct(self, typed: Sequence[str], caution: Sequence[float]) -> list[str]:
        """For each word, the one that was probably meant, perhaps without its ending, or else itself.

        A word's `caution` is taken from what its reading may cost.
        """
        forms = [(at, word, 0.0) for at, word in enumerate(typed) if len(word) >= _SHORTEST]
        forms += [
            (at, word.removesuffix(ending), _ENDING_COST)
            for at, word, _ in forms
            for ending in _ENDINGS
            if word.endswith(ending) and len(word) - len(ending) > _SHORTEST
        ]
        sounds = _sounds([form for _, form, _ in forms])
        meant, best = (
            list(typed),
            [_ALLOWANCE + _PER_LETTER * len(word) - less for word, less in zip(typed, caution, strict=True)],
        )
        for shape, members in _by_shape(sounds).items():
            if shape not in self._groups:
                continue
            ranks, known = self._groups[shape]
            heard = cdist(
                [sounds[at] for at in members], known, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8
            )
            rows, columns = np.divmod(np.flatnonzero(heard <= 1), len(known))
            words = self._words[ranks[columns]].tolist()
            spelt = np.array([forms[at][1] for at in members], object)
            seen = cpdist(spelt[rows].tolist(), words, scorer=OSA.distance)
            costs = seen + heard[rows, columns] + _RARITY * np.log10(ranks[columns] + 10)
            least = np.full(len(members), np.inf)
            np.minimum.at(least, rows, costs)
            pairs = np.flatnonzero(costs == least[rows])
            for pair, row, cost in zip(
                pairs.tolist(), rows[pairs].tolist(), costs[pairs].tolist(), strict=True
            ):
                at, _, extra = forms[members[row]]
                if (cost := cost + extra) < best[at]:
                    meant[at], best[at] = words[pair], cost
        return meant

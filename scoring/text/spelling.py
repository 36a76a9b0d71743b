"""Learners' misspellings, read as the common term that they are nearest to."""

from collections.abc import Sequence

VOCABULARY = 30_000
_SHORTEST = 5
_LONG_ENOUGH_FOR_TWO_EDITS = 8
# A misspelt word escapes the lemmatiser, so its ending is still on it.
_ENDINGS = ("", "s", "es", "ed", "ing", "d", "ly")


def _deletions(word: str) -> list[str]:
    """The first letter stays: writers seldom get it wrong."""
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _one_edit(typed: str, term: str) -> bool:
    """Given that the two share a deletion: is one an insertion, substitution or swap from the other?"""
    if len(typed) != len(term):
        return True
    differ = [at for at, (a, b) in enumerate(zip(typed, term, strict=True)) if a != b]
    return differ[-1] - differ[0] <= 1 if differ else True


class Speller:
    """Corrects by symmetric deletion. `terms` are the candidates, commonest first."""

    def __init__(self, terms: Sequence[str]) -> None:
        self._rank = {term: rank for rank, term in enumerate(terms) if len(term) >= _SHORTEST - 1}
        self._by_deletion: dict[str, tuple[str, ...]] = {}
        for term in self._rank:
            for key in _deletions(term):
                self._by_deletion[key] = (*self._by_deletion.get(key, ()), term)

    def correct(self, typed: str) -> str:
        """The term that was probably meant, or `typed` itself."""
        if len(typed) < _SHORTEST:
            return typed
        stems = [typed.removesuffix(end) for end in _ENDINGS if typed.endswith(end)]
        stems = [stem for stem in stems if len(stem) >= _SHORTEST - 1]
        if exact := [stem for stem in stems[1:] if stem in self._rank]:
            return exact[0]
        for stem in stems:
            keys = [stem, *_deletions(stem)]
            near = [key for key in keys[1:] if key in self._rank]
            near += [term for key in keys for term in self._by_deletion.get(key, ()) if term != typed]
            if len(stem) < _LONG_ENOUGH_FOR_TWO_EDITS:
                near = [term for term in near if _one_edit(stem, term)]
            if near:
                return min(near, key=self._rank.__getitem__)
        return typed

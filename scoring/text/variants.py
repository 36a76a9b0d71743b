"""British and American spellings of one word."""

import re
from collections.abc import Iterator, Sequence

from indexes.store.terms import TermStatistics

_OUR = "(?=$|ite|able|hood|ful|al|ing|ed|er)"
_RULES = [
    (re.compile(pattern), replacement)
    for before, british, american, after in (
        ("(?<=...)", "our", "or", _OUR),
        ("(?<=..[tb])", "re", "er", "$"),
        ("(?<=...[iy])", "s", "z", "(?=e$|er$|ation)"),
        ("(?<=...en)", "c", "s", "(?=e$)"),
        ("(?<=....og)", "ue", "", "$"),
        ("(?<=...[eo]l)", "l", "", "(?=er$|or$|ous$)"),
    )
    for pattern, replacement in ((before + british + after, american), (before + american + after, british))
]
_PAIRS = """aeroplane airplane aluminium aluminum grey gray jewellery jewelry judgement judgment mum mom
practise practice programme program sceptical skeptical"""
_OTHER = dict(zip(_PAIRS.split()[::2], _PAIRS.split()[1::2], strict=True))
_OTHER |= {american: british for british, american in _OTHER.items()}
# A rarer form than this is some other word, or a slip.
_LEAST_SHARE = 0.02


def _candidates(term: str) -> Iterator[str]:
    if term in _OTHER:
        yield _OTHER[term]
    yield from (new for pattern, ending in _RULES if (new := pattern.sub(ending, term, count=1)) != term)


def other_spellings(terms: Sequence[str], statistics: TermStatistics) -> dict[str, str]:
    """For each term that has one, its spelling across the Atlantic, if the index's articles use that too."""
    pairs = [(term, other) for term in terms for other in _candidates(term)]
    ids = statistics.ids([word for pair in pairs for word in pair]).tolist()
    df = [int(statistics.df[number]) if number >= 0 else 0 for number in ids]
    return {
        term: other
        for (term, other), own, its in zip(pairs, df[::2], df[1::2], strict=True)
        if its > _LEAST_SHARE * own
    }

"""The features of the paper's baseline (section 5.1).

Single counts are taken as log(1 + count), so that a linear model can weigh one against another as a rate.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log1p

from scoring.holistic.script import Script

Features = Mapping[str, float]

_DEVICES = {
    "addition": "additionally, also, and, besides, furthermore, in addition, moreover, as well, not only",
    "comparison": "equally, in the same way, just as, likewise, similarly, compared to, compared with",
    "contrast": "although, but, conversely, despite, even though, however, in contrast, in spite of, "
    "instead, nevertheless, nonetheless, on the contrary, on the other hand, otherwise, whereas, yet",
    "cause": "accordingly, as a result, because, consequently, due to, for this reason, hence, since, so, "
    "therefore, thus",
    "example": "for example, for instance, in fact, in other words, in particular, namely, such as",
    "sequence": "afterwards, finally, first, firstly, lastly, meanwhile, next, second, secondly, "
    "subsequently, then, third, thirdly",
    "conclusion": "all in all, in conclusion, in short, in summary, overall, to conclude, to sum up",
}
_KIND_OF_DEVICE = {device: kind for kind, devices in _DEVICES.items() for device in devices.split(", ")}


def count_ngrams(sequences: Iterable[Sequence[str]], orders: Sequence[int]) -> Counter[str]:
    from nltk.util import ngrams

    counts: Counter[str] = Counter()
    for sequence in sequences:
        for order in orders:
            counts.update(map(" ".join, ngrams(sequence, order)))
    return counts


def word_ngrams(script: Script) -> Features:
    """Word unigrams, bigrams and trigrams within sentences."""
    return count_ngrams(script.sentence_words, (1, 2, 3))


def tag_counts(script: Script) -> Features:
    return Counter(token.tag for token in script.tokens)


def grammatical_relations(script: Script) -> Features:
    """Each relation, alone and with the tags that it joins: "they go" has nsubj and nsubj(VBP, PRP)."""
    tokens = script.tokens
    counts = Counter(token.relation for token in tokens)
    counts.update(f"{token.relation}({tokens[token.head].tag}, {token.tag})" for token in tokens)
    return counts


def cohesive_devices(script: Script) -> Features:
    text = f" {' '.join(script.words)} ".replace(" ", "  ")
    counts = dict.fromkeys(_DEVICES, 0)
    for device, kind in _KIND_OF_DEVICE.items():
        # Spaces are doubled so that neighbouring matches do not share one.
        counts[kind] += text.count(f" {device.replace(' ', '  ')} ")
    return {kind: log1p(count) for kind, count in counts.items()}


def lengths(script: Script) -> Features:
    return {
        "unique words": log1p(len(set(script.words))),
        "longest word": log1p(max(map(len, script.words), default=0)),
        "shortest sentence": log1p(min(map(len, script.sentence_words), default=0)),
    }


def trigram_errors(script: Script) -> Features:
    return {"unseen trigrams": log1p(int(script.unseen[3].sum()))}


def prompt_relevance(script: Script) -> Features:
    """PR: cos(p,s), cov(p,s) and cov(s,p)."""
    return {name: script.relevance[name] for name in ("cosine", "essay_coverage", "prompt_coverage")}


def semantic_prompt_relevance(script: Script) -> Features:
    """semPR: the same three, of the prompt as pseudo-relevance feedback expands it."""
    names = ("expanded_cosine", "expanded_essay_coverage", "expanded_prompt_coverage")
    return {name: script.relevance[name] for name in names}

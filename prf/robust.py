"""Pólya-urn feedback that stays sound on long prompts, boilerplate and prompts of several parts.

It differs from the paper's method in four ways. Instruction words are left out of the query. Each key phrase
gets articles of its own, as the paper's section 6 proposes. Likelihoods are tempered to those of a short
query, so that no one article takes all the weight. And a term must be shared by several articles.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexes.analyser import is_common_word
from indexes.index import Index
from prf.expansion import Document, ExpansionSettings, Term
from prf.feedback import Candidates, candidate_terms, document_weights
from prf.prompt import phrases, topic_terms
from prf.spud import best, length_score, prior_mass, term_score

FEEDBACK_DOCUMENTS = 50
KEY_PHRASES = 4
LONGEST_QUERY = 40
TEMPERED_LENGTH = 3
FEWEST_SOURCES = 3
# The rest of the prompt's share in ranking articles for a phrase: enough to settle which "cell" is meant.
CONTEXT = 0.3

# For each query term: the documents that hold it, and what it adds to their s_d.
_Matches = Mapping[str, tuple[NDArray[np.intp], NDArray[np.float64]]]


@dataclass(frozen=True, eq=False)
class _Feedback:
    docs: list[int]
    weights: NDArray[np.float64]
    importance: float


def _keyness(index: Index, counts: Mapping[str, int]) -> dict[str, float]:
    """The query: terms that the prompt repeats, that are rare, and that articles use often or not at all."""
    statistics = index.terms
    keyness = {}
    for (term, count), number in zip(counts.items(), statistics.ids(list(counts)).tolist(), strict=True):
        if number >= 0:
            df, cf = int(statistics.df[number]), int(statistics.cf[number])
            # A term in very few articles cannot bring enough of them to agree on anything.
            reach = min(df / (2 * FEWEST_SOURCES), 1)
            keyness[term] = count**0.5 * np.log1p(statistics.documents / df) * (cf / df) ** 0.5 * reach
    return {term: keyness[term] for term in sorted(keyness, key=lambda term: -keyness[term])[:LONGEST_QUERY]}


def _key_phrases(prompt: str, keyness: Mapping[str, float]) -> list[tuple[tuple[str, ...], float]]:
    """The phrases that say most about the prompt, and their keyness. A word already chosen counts half."""
    unsaid, candidates = dict(keyness), phrases(prompt, keyness)
    chosen: list[tuple[tuple[str, ...], float]] = []
    while candidates and len(chosen) < KEY_PHRASES:
        values = [math.prod(unsaid[term] for term in phrase) ** (1 / len(phrase)) for phrase in candidates]
        values = [value * len(phrase) ** 0.5 for value, phrase in zip(values, candidates, strict=True)]
        phrase = candidates.pop(int(np.argmax(values)))
        chosen.append((phrase, max(values)))
        unsaid.update((term, unsaid[term] / 2) for term in phrase)
    return chosen


def _mean_match(matches: _Matches, query: Mapping[str, float], documents: int) -> NDArray[np.float32]:
    """The first sum of s_d, divided by the query's length."""
    scores, length = np.zeros(documents, np.float32), sum(query.values())
    for term, weight in query.items():
        docs, values = matches[term]
        scores[docs] += (values * (weight / length)).astype(np.float32)
    return scores


def _feedback_sets(
    index: Index, prompt: str, counts: Mapping[str, int], settings: ExpansionSettings
) -> list[_Feedback]:
    """Articles for each key phrase and for the whole prompt. No article is in two sets."""
    keyness = _keyness(index, counts)
    if not keyness:
        return []
    size, mu = index.manifest.documents, prior_mass(index.manifest.m_c, settings.omega)
    matches = {}
    for term, number in zip(keyness, index.terms.ids(list(keyness)).tolist(), strict=True):
        docs, tf = index.postings(number)
        variety = index.distinct[docs] / (index.offsets[docs + 1] - index.offsets[docs])
        matches[term] = docs, term_score(tf, variety, mu * len(docs) / index.terms.df_sum)
    whole = _mean_match(matches, {term: 1 + np.log(counts[term]) for term in keyness}, size)
    aspects = _key_phrases(prompt, keyness)
    highest = max((value for _, value in aspects), default=1)
    # The whole prompt comes last, and so takes up what the phrases leave of |F|.
    aspects.append(((), highest))
    wanted, taken, sets = settings.docs or FEEDBACK_DOCUMENTS, np.empty(0, np.intp), []
    for left, (phrase, value) in zip(range(len(aspects), 0, -1), aspects, strict=True):
        # An article matches a phrase as well as it matches the weaker of its words.
        own = (
            np.minimum.reduce([_mean_match(matches, {term: 1}, size) for term in phrase]) if phrase else whole
        )
        matching = own > 0
        matching[taken] = False
        docs = np.flatnonzero(matching)
        scores = (1 - CONTEXT) * own[docs] + CONTEXT * whole[docs] + length_score(index.distinct[docs], mu)
        top = best(scores, math.ceil((wanted - len(taken)) / left))
        if len(top):
            taken = np.append(taken, docs[top])
            weights = document_weights(TEMPERED_LENGTH * scores[top])
            sets.append(_Feedback(docs[top].tolist(), weights, float(value / highest)))
    return sets


def _merged_candidates(index: Index, sets: Sequence[_Feedback], omega: float) -> Candidates:
    """Equation 2 in each set, joined by a norm: a term strong in one set beats one middling in all."""
    found = [candidate_terms(index, each.docs, each.weights, omega) for each in sets]
    ids, places = np.unique(np.concatenate([each.ids for each in found]), return_inverse=True)
    powers = [each.importance * terms.values**3 for each, terms in zip(sets, found, strict=True)]
    values = np.cbrt(np.bincount(places, np.concatenate(powers)) / sum(each.importance for each in sets))
    support = np.bincount(places, np.concatenate([each.support for each in found]))
    return Candidates(ids, values, support.astype(np.int64))


def expand_robust(
    index: Index, prompt: str, prompt_terms: Sequence[str], settings: ExpansionSettings
) -> tuple[tuple[Term, ...], tuple[Document, ...]]:
    """A term's weight is equation 2's value, less what so common a term would get from any articles."""
    sets = _feedback_sets(index, prompt, Counter(topic_terms(prompt_terms)), settings)
    if not sets:
        return (), ()
    total = sum(each.importance for each in sets)
    weights = {
        doc: float(weight * each.importance / total)
        for each in sets
        for doc, weight in zip(each.docs, each.weights, strict=True)
    }
    found = _merged_candidates(index, sets, settings.omega)
    by_chance = np.minimum(2 * index.terms.df[found.ids] / index.terms.documents, 0.9 * found.values)
    values = np.where(found.support >= min(FEWEST_SOURCES, len(weights)), found.values - by_chance, 0)
    top = best(values, min(3 * settings.terms, int(np.count_nonzero(values))))
    in_prompt = set(prompt_terms)
    terms: list[Term] = []
    for name, place in zip(index.terms.names(found.ids[top]), top.tolist(), strict=True):
        if len(terms) == settings.terms:
            break
        # Names of people and places belong to single articles, unless most of the articles share them.
        if name in in_prompt or 2 * found.support[place] > len(weights) or is_common_word(name):
            terms.append(Term(name, float(values[place]), name in in_prompt))
    heaviest = sorted(weights, key=lambda doc: -weights[doc])
    return tuple(terms), tuple(Document(index.title(doc), weights[doc], index.url(doc)) for doc in heaviest)

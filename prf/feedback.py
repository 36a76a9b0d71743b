"""Pseudo-relevance feedback, as in section 3.5 of Cummins, Yannakoudakis and Briscoe (2016)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexes.store.index import Index
from prf.expansion import Document, Expansion, ExpansionSettings, Term
from prf.spud import best, prior_mass, top_documents

FEEDBACK_DOCUMENTS = 20


@dataclass(frozen=True, eq=False)
class Candidates:
    """The terms of some documents, by rising id: equation 2's value, and how many documents hold each."""

    ids: NDArray[np.int64]
    values: NDArray[np.float64]
    support: NDArray[np.int64]


def topicality(
    tf: ArrayLike, p_w: ArrayLike, length: ArrayLike, distinct: ArrayLike, mu: float
) -> NDArray[np.float64]:
    """Equation 4: f(w,d) = tf / (tf + mu * p_w * |d| / m_d), the chance that w came from d's own topic."""
    background = mu * np.multiply(p_w, np.divide(length, distinct))
    return np.asarray(np.divide(tf, np.add(tf, background)), np.float64)


def document_weights(scores: ArrayLike) -> NDArray[np.float64]:
    """exp(s_d) / sum of exp(s_d): each document's share of the query likelihood."""
    logs = np.asarray(scores, np.float64)
    likelihoods = np.exp(logs - logs.max(initial=-np.inf))
    return np.asarray(likelihoods / likelihoods.sum())


def candidate_terms(index: Index, docs: Sequence[int], weights: ArrayLike, omega: float) -> Candidates:
    """Equation 2 for every term of `docs`: PRF(w) = sum over d of f(w,d) * weight_d."""
    if not len(docs):
        return Candidates(np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))
    texts = [index.term_ids(doc) for doc in docs]
    lengths = np.array([len(text) for text in texts])
    pairs = np.concatenate(texts).astype(np.int64) << 32 | np.repeat(np.arange(len(texts)), lengths)
    pairs, tf = np.unique(pairs, return_counts=True)
    terms, rows = pairs >> 32, pairs & 0xFFFFFFFF
    p_w = index.terms.df[terms] / index.terms.df_sum
    mu = prior_mass(index.manifest.m_c, omega)
    weighted = topicality(tf, p_w, lengths[rows], np.bincount(rows)[rows], mu) * np.asarray(weights)[rows]
    starts = np.flatnonzero(np.diff(terms, prepend=-1))
    return Candidates(terms[starts], np.add.reduceat(weighted, starts), np.diff(starts, append=len(terms)))


def expand_prf(index: Index, plain: Expansion, settings: ExpansionSettings) -> Expansion:
    """The paper's expansion: the top |e| terms of the top |F| documents. Equal terms go alphabetically."""
    query = Counter(plain.prompt_terms)
    ranked = top_documents(index, query, settings.docs or FEEDBACK_DOCUMENTS, settings.omega)
    docs, weights = [doc for doc, _ in ranked], document_weights([score for _, score in ranked])
    candidates = candidate_terms(index, docs, weights, settings.omega)
    top = best(candidates.values, settings.terms)
    names, values = index.terms.names(candidates.ids[top]), candidates.values[top].tolist()
    return replace(
        plain,
        terms=tuple(Term(name, value, name in query) for name, value in zip(names, values, strict=True)),
        documents=tuple(
            Document(index.title(doc), weight, index.url(doc))
            for doc, weight in zip(docs, weights.tolist(), strict=True)
        ),
    )

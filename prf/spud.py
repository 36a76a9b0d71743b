"""Rank documents by SPUD, the Pólya-urn query likelihood of Cummins, Paik and Lv (2015).

    s_d = sum over query tokens w of log(1 + tf * m_d / (|d| * mu * p_w))  +  |q| * log(mu / (mu + m_d))

Every document that holds a query term is scored from Lucene's postings, so the top k is exact.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexes.store.index import Index


def prior_mass(m_c: float, omega: float) -> float:
    """mu = m_c * omega / (1 - omega)"""
    return m_c * omega / (1 - omega)


def term_score(tf: ArrayLike, variety: ArrayLike, background: float) -> NDArray[np.float64]:
    """One query token's part of s_d. `variety` is m_d / |d|, and `background` is mu * p_w."""
    return np.log1p(np.multiply(tf, variety) / background, dtype=np.float64)


def length_score(distinct: ArrayLike, mu: float) -> NDArray[np.float64]:
    """log(mu / (mu + m_d)): what each query token costs a document, whether or not it holds the token."""
    return -np.log1p(np.divide(distinct, mu), dtype=np.float64)


def best(values: NDArray[np.float64], k: int) -> NDArray[np.intp]:
    """The places of the k highest values, highest first. Of equal values the earlier comes first."""
    if k <= 0:
        return np.empty(0, np.intp)
    places = (
        np.flatnonzero(values >= np.partition(values, -k)[-k]) if k < len(values) else np.arange(len(values))
    )
    return places[np.argsort(-values[places], kind="stable")[:k]]


def top_documents(index: Index, query: Mapping[str, float], k: int, omega: float) -> list[tuple[int, float]]:
    """The k best documents and their s_d, best first; of equal documents, the first indexed.

    `query` gives each term's frequency, which may be a fraction. Terms that the index lacks are dropped.
    """
    ids = index.terms.ids(list(query)).tolist()
    known = sorted(
        (term, weight) for term, weight in zip(ids, query.values(), strict=True) if term >= 0 and weight > 0
    )
    mu = prior_mass(index.manifest.m_c, omega)
    variety = index.distinct / np.diff(index.offsets)
    scores = np.zeros(index.manifest.documents)
    matched = np.zeros(index.manifest.documents, bool)
    for term, weight in known:
        docs, tf = index.postings(term)
        scores[docs] += weight * term_score(tf, variety[docs], mu * len(docs) / index.terms.df_sum)
        matched[docs] = True
    docs = np.flatnonzero(matched)
    scores = scores[docs] + sum(weight for _, weight in known) * length_score(index.distinct[docs], mu)
    top = best(scores, k)
    return list(zip(docs[top].tolist(), scores[top].tolist(), strict=True))

"""The measures of Cummins, Yannakoudakis and Briscoe (2016): sections 3.1, 4.2 and 5.1."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from prf.expansion import Expansion
from scoring.text.lexicon import Lexicon
from scoring.text.matrices import Floats, cosines, coverages, from_weights, scaled, widened

MATCHED_TERMS = 12


class Overlap(NamedTuple):
    """cos(p,s), the same for p+e and for e\\p, and the coverages of p and of p+e: essays × prompts each."""

    cosine: Floats
    expanded_cosine: Floats
    expansion_cosine: Floats
    essay_coverage: Floats
    prompt_coverage: Floats
    expanded_essay_coverage: Floats
    expanded_prompt_coverage: Floats


def _frequencies(expansion: Expansion) -> tuple[dict[str, float], ...]:
    """p, p+e and e\\p. An expansion term's weight is added to its frequency in the prompt."""
    prompt: dict[str, float] = dict(Counter(expansion.prompt_terms))
    expanded = prompt | {term.term: prompt.get(term.term, 0) + term.weight for term in expansion.terms}
    return prompt, expanded, {term: weight for term, weight in expanded.items() if term not in prompt}


def overlap(lexicon: Lexicon, counts: csr_array, expansions: Sequence[Expansion]) -> Overlap:
    """The paper's measures, from essays' term counts."""
    prompts = from_weights(lexicon, [row for expansion in expansions for row in _frequencies(expansion)])
    counts, idf, unknown = widened(counts, len(lexicon)), lexicon.idf(), lexicon.df == 0
    cosine = cosines(scaled(counts, idf), scaled(prompts, idf), unknown)
    of_essay, of_prompt = coverages(counts, prompts, unknown)
    p, expanded, added = (slice(first, None, 3) for first in range(3))
    return Overlap(
        cosine[:, p],
        cosine[:, expanded],
        cosine[:, added],
        of_essay[:, p],
        of_prompt[:, p],
        of_essay[:, expanded],
        of_prompt[:, expanded],
    )


def matched_terms(
    lexicon: Lexicon, essays: csr_array, topics: csr_array, own: NDArray[np.int64]
) -> list[str]:
    """For each essay, the terms that add most to its match with its own topic, best first."""
    shared = (
        widened(essays, len(lexicon)).multiply(widened(topics, len(lexicon)).sorted_indices()[own]).tocsr()
    )
    columns, places = np.unique(shared.indices, return_inverse=True)
    names = np.array([lexicon.names[column] for column in columns.tolist()], dtype=object)
    alphabetical = np.argsort(np.argsort(names))[places]
    rows = np.repeat(np.arange(len(own)), np.diff(shared.indptr))
    ranked = names[places[np.lexsort((alphabetical, -shared.data.astype(np.float32), rows))]].tolist()
    bounds = shared.indptr.tolist()
    return [" ".join(ranked[start : min(end, start + MATCHED_TERMS)]) for start, end in pairwise(bounds)]

"""Expansion with word vectors (sections 3.1 to 3.4): the words nearest to the sum of the prompt's."""

from collections.abc import Sequence

from indexes.store.index import Index
from indexes.vectors.storage import load_vectors
from prf.expansion import ExpansionSettings, Term


def expand_by_vectors(
    index: Index, prompt_terms: Sequence[str], settings: ExpansionSettings
) -> tuple[Term, ...]:
    """The |e| nearest terms, weighted by their cosine. There are none if no prompt term has a vector."""
    vectors = load_vectors(index, settings.method)
    nearest = vectors.nearest(vectors.total(prompt_terms), settings.terms)
    in_prompt = set(prompt_terms)
    return tuple(Term(term, cosine, term in in_prompt) for term, cosine in nearest)

"""Expansion with word vectors (sections 3.1 to 3.4): the words nearest to the sum of the prompt's."""

from dataclasses import replace

from indexes.store.index import Index
from indexes.vectors.storage import load_vectors
from prf.expansion import Expansion, ExpansionSettings, Term


def expand_by_vectors(index: Index, plain: Expansion, settings: ExpansionSettings) -> Expansion:
    """The |e| nearest terms, weighted by their cosine. There are none if no prompt term has a vector."""
    vectors = load_vectors(index, settings.name)
    nearest = vectors.nearest(vectors.total(plain.prompt_terms), settings.terms)
    in_prompt = set(plain.prompt_terms)
    return replace(plain, terms=tuple(Term(term, cosine, term in in_prompt) for term, cosine in nearest))

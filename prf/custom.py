"""Expansion by a user's own `Expander`."""

import math
from dataclasses import replace
from numbers import Real

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.store.index import Index
from prf.expansion import Expander, Expansion, Term


def expand_by_user(expander: Expander, index: Index, plain: Expansion, wanted: int) -> Expansion:
    """Its heaviest terms, analysed as essays are. A term takes its greatest weight, which must be above 0."""
    given = expander.expand(plain.prompt, index)
    if not hasattr(given, "items"):
        raise OnpromptError(
            f"The expander {expander.name!r} returned a {type(given).__name__}. "
            "Return a dict of words and their weights."
        )
    weights: dict[str, float] = {}
    for phrase, weight in given.items():
        if not (isinstance(phrase, str) and isinstance(weight, Real) and math.isfinite(weight)):
            raise OnpromptError(
                f"The expander {expander.name!r} returned {phrase!r}: {weight!r}. "
                "Map each word or phrase to a finite number."
            )
        weights.update({term: float(weight) for term in analyse(phrase) if weight > weights.get(term, 0)})
    heaviest = sorted(weights, key=lambda term: (-weights[term], term))[:wanted]
    in_prompt = set(plain.prompt_terms)
    return replace(plain, terms=tuple(Term(term, weights[term], term in in_prompt) for term in heaviest))

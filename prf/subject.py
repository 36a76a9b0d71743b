"""Whether the index has an article on a prompt's subject, which is taken to be its keyest word or phrase."""

from collections import Counter
from collections.abc import Sequence

from indexes.store.index import Index
from prf.articles import takes_up
from prf.aspects import Aspect, keyness_of
from prf.prompt import as_written, hyphenated_pairs

# A phrase with a word that this share of the articles use, such as "different ways", is no subject.
_COMMONPLACE = 0.1
# If the runner-up has this share of the keyest's worth, the subject may be any of the first three.
_CLOSE = 0.9


def _is_commonplace(index: Index, phrase: Sequence[str]) -> bool:
    ids = index.terms.ids(phrase)
    return bool((index.terms.df[ids[ids >= 0]] > _COMMONPLACE * index.terms.documents).any())


def missing_subject(index: Index, prompt: str, query: Sequence[str], aspects: Sequence[Aspect]) -> str:
    """The subject as the prompt writes it if none of the feedback articles takes it up, and otherwise ""."""
    keyness = keyness_of(index, Counter(query))
    pairs = [*hyphenated_pairs(prompt, keyness), *(each.terms for each in aspects if len(each.terms) > 1)]
    phrases = [*zip(keyness), *(pair for pair in pairs if not _is_commonplace(index, pair))]
    worth = {phrase: sum(keyness[term] for term in phrase) for phrase in phrases}
    subject, *rivals = sorted(worth, key=lambda phrase: -worth[phrase])[:3]
    is_clear = not rivals or worth[rivals[0]] < _CLOSE * worth[subject]
    for phrase in [subject] if is_clear else [subject, *rivals]:
        ids = index.terms.ids(phrase).tolist()
        if any(takes_up(index, doc, ids) for aspect in aspects for doc in aspect.docs):
            return ""
    return as_written(prompt, subject)

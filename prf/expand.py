"""One way in to every expander."""

from collections.abc import Sequence

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.store.index import Index
from prf.expansion import Document, Expansion, ExpansionSettings, Term
from prf.feedback import expand_prf
from prf.robust import expand_robust


class PromptError(OnpromptError):
    """A prompt that nothing can be scored against."""


def _checked_terms(index: Index, prompt: str) -> list[str]:
    if not prompt.strip():
        raise PromptError("The prompt is empty. Give the text of the task that the writers were set.")
    terms = analyse(prompt)
    if not terms:
        raise PromptError(
            "The prompt has only stop words, numbers or symbols. Add words that name its topic."
        )
    if (index.terms.ids(terms) < 0).all():
        raise PromptError(
            f"No word of the prompt ({', '.join(list(dict.fromkeys(terms))[:5])}) is in the index. "
            "Check its spelling, or index a larger corpus with `onprompt index`."
        )
    return terms


def _terms_of(option: str, entries: Sequence[str]) -> list[str]:
    for entry in entries:
        if not analyse(entry):
            raise OnpromptError(f"{option} {entry!r} is a stop word or no word. Give a content word.")
    return list(dict.fromkeys(analyse(" ".join(entries))))


def expand_prompt(index: Index, prompt: str, settings: ExpansionSettings) -> Expansion:
    """Expand a prompt. An added term counts as much as a word of the prompt; an excluded one not at all."""
    prompt_terms = _checked_terms(index, prompt)
    added, excluded = _terms_of("--add", settings.add), _terms_of("--exclude", settings.exclude)
    documents: tuple[Document, ...] = ()
    if settings.method == "robust":
        terms, documents = expand_robust(index, prompt, prompt_terms, settings)
    elif settings.method == "prf":
        terms, documents = expand_prf(index, prompt_terms, settings)
    else:
        from prf.neighbours import expand_by_vectors

        terms = expand_by_vectors(index, prompt_terms, settings)
    kept = [Term(term, 1.0, term in prompt_terms) for term in added if term not in excluded]
    kept += [term for term in terms if term.term not in added and term.term not in excluded]
    return Expansion(prompt, settings.method, tuple(prompt_terms), tuple(kept), documents)

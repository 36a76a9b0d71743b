"""Results as the plain data that the pages' scripts draw.

Texts are cut into pieces here, so that no offset has to mean the same in Python and in JavaScript.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from statistics import median, quantiles

from indexes.analysis.analyser import analyse
from onprompt import __version__
from onprompt.results import Result
from onprompt.scorer import Scorer
from onprompt.settings import DEFAULT_MEASURE
from prf.expansion import Expansion
from scoring.verdict import low_for_prompt

View = dict[str, object]

# Where a sentence counts as related to the prompt, and as close to it, on the default measure's scale.
BANDS = (0.4, 0.7)
# An index with fewer articles than this knows too few topics for real essays.
_FEW_ARTICLES = 1000
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\xad]|(?<=\w)['’](?=\w))+")


def marked(text: str, terms: Collection[str]) -> list[str]:
    """A text in pieces, of which every second one is a form of one of `terms`."""
    pieces, done = [], 0
    for word in _WORD.finditer(text):
        if any(term in terms for term in analyse(word[0])):
            pieces += [text[done : word.start()], word[0]]
            done = word.end()
    return [*pieces, text[done:]]


def _spans(result: Result) -> Iterator[View]:
    """The whole text: its sentences, and whatever lies between them."""
    text, terms, done = result.text, set(result.row.matched_terms.split()), 0
    for sentence in result.feedback.sentences if result.feedback else ():
        yield {
            "before": text[done : sentence.start],
            "pieces": marked(sentence.text, terms),
            "relevance": round(sentence.relevance, 3),
            "drifts": sentence.drifts,
        }
        done = sentence.end
    yield {"before": text[done:]}


def essay_view(result: Result) -> View:
    row, feedback = result.row, result.feedback
    return {
        "id": row.essay_id,
        "student": row.student,
        "status": row.status,
        "relevance": row.relevance,
        "offTopic": bool(row.off_topic),
        "flags": row.flags.split(";") if row.flags else [],
        "message": row.message,
        "words": row.words,
        "predicted": row.predicted_score,
        "matched": row.matched_terms.split(),
        "unused": feedback.unused_terms if feedback else (),
        "unaddressed": feedback.unaddressed_parts if feedback else (),
        "spans": list(_spans(result)) if feedback else [],
    }


def shading(results: Sequence[Result], scorer: Scorer) -> View:
    """How to shade sentences. Raw cosines have no fixed scale, so they are shaded in thirds."""
    relative = scorer.settings.sentence_measure != DEFAULT_MEASURE
    bands: Sequence[float] = BANDS
    if relative:
        scores = [each.relevance for r in results if r.feedback for each in r.feedback.sentences]
        if len(scores) > 1:
            bands = [max(cut, 0.001) for cut in quantiles(scores, n=3)]
    return {"bands": bands, "relative": relative, "findsDrift": scorer.encoder is not None}


def _expansion_view(expansion: Expansion) -> View:
    return {
        "terms": [{"term": each.term, "inPrompt": each.in_prompt} for each in expansion.terms],
        "articles": [
            {
                "title": each.title,
                "weight": round(each.weight, 4),
                "url": each.url if each.url.startswith(("https://", "http://")) else "",
            }
            for each in expansion.documents
        ],
    }


def _essay_views(results: Sequence[Result]) -> list[View]:
    typical = median(result.row.relevance or 0 for result in results)
    views = list(map(essay_view, results))
    for view, (row, *_) in zip(views, results, strict=True):
        if not row.off_topic and (reason := low_for_prompt(row.relevance or 0, typical)):
            view.update(outlier=True, message=f"{reason} {row.message}".strip())
    return views


def report_view(results: Sequence[Result], scorer: Scorer) -> View:
    groups: dict[str, tuple[Expansion, list[Result]]] = {}
    for result in results:
        if result.topic:
            groups.setdefault(result.topic.task.prompt, (result.topic.expansion, []))[1].append(result)
    articles = scorer.index.manifest.documents
    return {
        "date": date.today().isoformat(),
        "version": __version__,
        "method": max((result.row.method for result in results), default="") or scorer.method,
        "articles": articles,
        "smallIndex": articles < _FEW_ARTICLES,
        "shading": shading(results, scorer),
        "prompts": [
            {
                "ids": list(dict.fromkeys(filter(None, (each.row.prompt_id for each in members)))),
                "text": prompt,
                "essays": _essay_views(members),
                **_expansion_view(expansion),
            }
            for prompt, (expansion, members) in groups.items()
        ],
        "unscored": [essay_view(result) for result in results if result.topic is None],
    }

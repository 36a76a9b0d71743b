"""The task of Rei and Cummins (2016): each sentence, alone, must pick its essay's prompt."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from indexes.errors import OnpromptError
from onprompt.evaluation.metrics import Estimate, Rows, bootstrap, rank_credit
from onprompt.evaluation.off_topic import check_prompts
from onprompt.evaluation.systems import ENCODER, FAST, Texts, in_pieces
from onprompt.scorer import Scorer
from scoring.published.measures import MEASURES, load_measure
from scoring.relevance.sentences import prompt_z_scores
from scoring.text.cleaning import clean
from scoring.text.matrices import Floats

DEFAULT, DEFAULT_FAST = "default", "default --fast"
_SENTENCES_AT_ONCE = 5000
_log = logging.getLogger("onprompt")


@dataclass(frozen=True)
class SentenceFigures:
    system: str
    accuracy: Estimate
    mean_reciprocal_rank: Estimate


def _z_scores(scorer: Scorer, sentences: Sequence[str], prompts: Sequence[str]) -> Floats:
    expansions = [scorer.expand(prompt) for prompt in prompts]
    with scorer.model.space() as space:
        return in_pieces(
            len(sentences),
            _SENTENCES_AT_ONCE,
            lambda rows: prompt_z_scores(space, space.sentences(sentences[rows]), expansions),
        )


def _systems(texts: Texts, sentences: Sequence[str], own: Rows) -> Iterator[tuple[str, Floats]]:
    contestants, shape = texts.contestants, (len(sentences), len(texts.prompts))
    yield "random", np.zeros(shape)
    yield "majority", np.broadcast_to(np.bincount(own, minlength=shape[1]).astype(float), shape)
    for name in MEASURES:
        try:
            measure = load_measure(name, contestants.index)
        except OnpromptError as error:
            _log.warning("Left out %s: %s", name, error)
        else:
            yield name, measure.similarities(sentences, [clean(prompt) for prompt in texts.prompts])
    if contestants.peer_encoder:
        yield ENCODER, Texts(contestants, sentences, texts.prompts).encoder(contestants.peer_encoder)
    for name, scorer in contestants.scorers.items():
        yield DEFAULT_FAST if name == FAST else DEFAULT, _z_scores(scorer, sentences, texts.prompts)


def evaluate_sentences(texts: Texts, own: Rows, resamples: int) -> list[SentenceFigures]:
    """Ties are shared. The intervals resample whole essays, whose sentences are not independent."""
    check_prompts(texts.prompts)
    sentences = [sentence.text for essay in texts.split for sentence in essay]
    if not sentences:
        raise OnpromptError("The essays have no sentences. Check that --text-column names their text.")
    counts = np.array([len(essay) for essay in texts.split])
    essay_of = np.repeat(np.arange(len(counts)), counts)

    def mean(credit: Floats) -> Estimate:
        sums = np.bincount(essay_of, credit, len(counts))
        return bootstrap(
            lambda rows: float(sums[rows].sum() / max(counts[rows].sum(), 1)), len(counts), resamples
        )

    return [
        SentenceFigures(name, *map(mean, rank_credit(scores, own[essay_of])))
        for name, scores in _systems(texts, sentences, own[essay_of])
    ]

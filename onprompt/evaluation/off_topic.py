"""Every essay is paired with every prompt of its set. Its own prompt is on topic, and the others are not."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from indexes.errors import OnpromptError
from onprompt.evaluation.metrics import (
    Estimate,
    Rows,
    bootstrap,
    equal_error_rate,
    own_and_others,
    rank_credit,
)
from onprompt.evaluation.systems import COHORT, Texts
from onprompt.scorer import Scorer
from scoring.relevance.cohort import cohort_z_scores
from scoring.text.matrices import Floats
from scoring.verdict import definiteness, off_topic

COHORT_SIZE, STRAYS = 25, 3
_COHORT_ROUNDS = 10


@dataclass(frozen=True)
class OffTopicFigures:
    """Shares from 0 to 1. The flag's errors are given for the systems that have a flag."""

    system: str
    equal_error_rate: Estimate
    accuracy: Estimate | None = None
    wrongly_flagged: Estimate | None = None
    missed: Estimate | None = None


def check_prompts(prompts: Sequence[str]) -> None:
    if len(prompts) < 2:
        raise OnpromptError(
            "This evaluation swaps essays between prompts. Give essays on two or more, with --prompts."
        )


def _mean(values: Floats, resamples: int) -> Estimate:
    return bootstrap(lambda rows: float(values[rows].mean()), len(values), resamples)


def figures(
    name: str, scores: Floats, own: Rows, resamples: int, thresholds: Floats | None = None
) -> OffTopicFigures:
    """`scores` and `thresholds` are essays × prompts. The intervals resample essays."""
    mine, others = own_and_others(scores, own)
    rate = bootstrap(lambda rows: equal_error_rate(mine[rows], others[rows]), len(mine), resamples)
    errors: list[Estimate] = []
    if thresholds is not None:
        on, off = own_and_others(off_topic(scores, thresholds).astype(np.float64), own)
        errors = [_mean(on, resamples), _mean(1 - off.mean(axis=1), resamples)]
    return OffTopicFigures(name, rate, _mean(rank_credit(scores, own)[0], resamples), *errors)


def _thresholds(scorer: Scorer, texts: Texts) -> Floats:
    definite = definiteness([scorer.expand(prompt).prompt for prompt in texts.prompts])
    return scorer.rule.alone(definite, texts.lengths[:, None])


def _cohorts(own: Rows, prompt: int) -> Iterator[Rows]:
    """Each essay of a prompt is in one class a round. A class is followed by its strays."""
    random, strangers = np.random.default_rng(prompt), np.flatnonzero(own != prompt)
    for _ in range(_COHORT_ROUNDS):
        members = random.permutation(np.flatnonzero(own == prompt))
        for group in np.array_split(members, max(round(len(members) / COHORT_SIZE), 1)):
            yield np.append(group, random.choice(strangers, STRAYS, replace=len(strangers) < STRAYS))


def cohort_figures(
    scorer: Scorer, texts: Texts, own: Rows, z_scores: Floats, resamples: int
) -> OffTopicFigures | None:
    """Classes of about 25 essays, each with 3 strays from other prompts. None if --cohort refuses all."""
    alone, in_cohort = _thresholds(scorer, texts), scorer.rule.in_cohort(texts.lengths)
    scores, flagged, used = [], [], False
    with scorer.model.space() as space:
        points = space.essay_points(texts.texts, [scorer.expand(prompt) for prompt in texts.prompts], own)
        for prompt in range(len(texts.prompts)):
            for rows in _cohorts(own, prompt):
                cohort = cohort_z_scores(space, points[rows], z_scores[rows, prompt])
                thresholds = alone[rows, prompt] if cohort.refusal else in_cohort[rows]
                scores.append(cohort.z_scores)
                flagged.append(off_topic(cohort.z_scores, thresholds).astype(np.float64))
                used |= not cohort.refusal
    if not used:
        return None

    def pooled(values: Sequence[Floats], chosen: Rows) -> tuple[Floats, Floats]:
        on = np.concatenate([values[at][:-STRAYS] for at in chosen])
        return on, np.concatenate([values[at][-STRAYS:] for at in chosen])

    # Every essay is met once a round, so a resample of one round's size gives an honest interval.
    def estimate(statistic: Callable[[Rows], float]) -> Estimate:
        return bootstrap(statistic, len(scores), resamples, draws=len(scores) // _COHORT_ROUNDS)

    return OffTopicFigures(
        COHORT,
        estimate(lambda chosen: equal_error_rate(*pooled(scores, chosen))),
        wrongly_flagged=estimate(lambda chosen: float(pooled(flagged, chosen)[0].mean())),
        missed=estimate(lambda chosen: float(1 - pooled(flagged, chosen)[1].mean())),
    )


def evaluate_off_topic(texts: Texts, own: Rows, resamples: int) -> list[OffTopicFigures]:
    check_prompts(texts.prompts)
    contestants = texts.contestants
    table = [figures(name, scores, own, resamples) for name, scores in texts.peers()]
    for method in contestants.methods:
        scores = texts.overlap(contestants.expansions(texts.prompts, method)).expanded_cosine
        table.append(figures(f"{method} p+e", scores, own, resamples))
    for name, scorer in contestants.scorers.items():
        z_scores = texts.z_scores(scorer)
        table.append(figures(name, z_scores, own, resamples, _thresholds(scorer, texts)))
    cohort = cohort_figures(scorer, texts, own, z_scores, resamples)
    return [*table, cohort] if cohort else table

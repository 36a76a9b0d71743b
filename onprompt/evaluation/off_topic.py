"""Every essay is paired with every prompt of its set. Its own prompt is on topic, and the others are not."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from indexes.errors import OnpromptError
from onprompt.engine import Engine
from onprompt.evaluation.metrics import (
    Estimate,
    Rows,
    bootstrap,
    equal_error_rate,
    own_and_others,
    rank_credit,
)
from onprompt.evaluation.systems import COHORT, Texts
from onprompt.settings import STRICTNESS
from scoring.model import essay_points
from scoring.relevance.calibration import definiteness, off_topic_bar
from scoring.relevance.cohort import cohort_bar, cohort_standings
from scoring.text.matrices import Floats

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
    name: str, scores: Floats, own: Rows, resamples: int, bars: Floats | None = None
) -> OffTopicFigures:
    """`scores` and `bars` are essays × prompts. The intervals resample essays."""
    mine, others = own_and_others(scores, own)
    rate = bootstrap(lambda rows: equal_error_rate(mine[rows], others[rows]), len(mine), resamples)
    errors: list[Estimate] = []
    if bars is not None:
        on, off = own_and_others(scores - bars, own)
        errors = [_mean((on < 0).astype(np.float64), resamples), _mean((off >= 0).mean(axis=1), resamples)]
    return OffTopicFigures(name, rate, _mean(rank_credit(scores, own)[0], resamples), *errors)


def _bars(engine: Engine, texts: Texts) -> Floats:
    definite = definiteness([engine.expand(prompt).prompt for prompt in texts.prompts])
    lengths = engine.matcher.read(texts.texts).tokens.lengths
    bars = off_topic_bar(definite, lengths[:, None], fast=engine.encoder is None)
    return bars + STRICTNESS[engine.settings.strictness]


def _cohorts(own: Rows, prompt: int) -> Iterator[Rows]:
    """Each essay of a prompt is in one class a round. A class is followed by its strays."""
    random, strangers = np.random.default_rng(prompt), np.flatnonzero(own != prompt)
    for _ in range(_COHORT_ROUNDS):
        members = random.permutation(np.flatnonzero(own == prompt))
        for group in np.array_split(members, max(round(len(members) / COHORT_SIZE), 1)):
            yield np.append(group, random.choice(strangers, STRAYS, replace=len(strangers) < STRAYS))


def cohort_figures(
    engine: Engine, texts: Texts, own: Rows, standings: Floats, resamples: int
) -> OffTopicFigures | None:
    """Classes of about 25 essays, each with 3 strays from other prompts. None if --cohort refuses all."""
    matcher, bars = engine.matcher, _bars(engine, texts)
    in_cohort = cohort_bar(matcher.read(texts.texts).tokens.lengths, fast=engine.encoder is None)
    in_cohort += STRICTNESS[engine.settings.strictness]
    points = essay_points(matcher, texts.texts, [engine.expand(prompt) for prompt in texts.prompts], own)
    scores, margins, used = [], [], False
    for prompt in range(len(texts.prompts)):
        for rows in _cohorts(own, prompt):
            cohort = cohort_standings(matcher, points[rows], standings[rows, prompt])
            scores.append(cohort.standings)
            margins.append(cohort.standings - (bars[rows, prompt] if cohort.refusal else in_cohort[rows]))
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
        wrongly_flagged=estimate(lambda chosen: float((pooled(margins, chosen)[0] < 0).mean())),
        missed=estimate(lambda chosen: float((pooled(margins, chosen)[1] >= 0).mean())),
    )


def evaluate_off_topic(texts: Texts, own: Rows, resamples: int) -> list[OffTopicFigures]:
    check_prompts(texts.prompts)
    contestants = texts.contestants
    table = [figures(name, scores, own, resamples) for name, scores in texts.peers()]
    for method in contestants.methods:
        scores = texts.overlap(contestants.expansions(texts.prompts, method)).expanded_cosine
        table.append(figures(f"{method} p+e", scores, own, resamples))
    for name, engine in contestants.engines.items():
        standings = texts.standings(engine)
        table.append(figures(name, standings, own, resamples, _bars(engine, texts)))
    cohort = cohort_figures(engine, texts, own, standings, resamples)
    return [*table, cohort] if cohort else table

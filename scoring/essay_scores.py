"""An essay's final z-score: its nearness to the prompt, by how much of it keeps there and how long it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.batch import Topic
from scoring.feedback.drift import Drift, DriftSearch, on_topic_share
from scoring.relevance.calibration import shrunk
from scoring.relevance.space import Essays, JointSpace, Profiles
from scoring.text.matrices import Floats
from scoring.text.sentences import Sentence
from scoring.verdict import definiteness, drifts_throughout


@dataclass(frozen=True, eq=False)
class EssayScores:
    """One of each for an essay. Words alone are too sparse to tell drift from variety, so without the encoder
    `drifts` and `shares` are empty."""

    z_scores: Floats
    drifts: Sequence[Sequence[Drift]]
    shares: Sequence[float]


def _final(space: JointSpace, nearness: Floats, shares: Floats | float, words: NDArray[np.int64]) -> Floats:
    if space.recipe.discount_drift:
        nearness = np.minimum(nearness, shares * nearness)
    return shrunk(nearness, words, space.recipe.half_weight_words)


def _share(search: DriftSearch, profiles: Profiles, essay: int, topic: int) -> tuple[list[Drift], float]:
    drifts = search.drifts(essay, topic)
    return drifts, on_topic_share(profiles.lengths[slice(*profiles.firsts[essay : essay + 2])], drifts)


def essay_scores(
    space: JointSpace, essays: Essays, profiles: Profiles, topics: Sequence[Topic], own: NDArray[np.int64]
) -> EssayScores:
    """Essay i on `topics[own[i]]`."""
    expansions = [topic.expansion for topic in topics]
    nearness = space.z_scores(profiles, space.prompts(expansions))[np.arange(len(own)), own]
    if space.semantic is None:
        return EssayScores(_final(space, nearness, 1, profiles.words), (), ())
    search = DriftSearch(space, profiles, topics)
    found = [_share(search, profiles, essay, topic) for essay, topic in enumerate(own.tolist())]
    kept = np.array([share for _, share in found])
    definite = definiteness([each.prompt for each in expansions])[own]
    throughout = drifts_throughout(nearness, kept, definite, essays.tokens.lengths)
    drifts = [
        [Drift(0, rows.stop - rows.start - 1, 0)] if whole and rows.stop > rows.start else passages
        for (passages, _), whole, rows in zip(found, throughout, essays.spans, strict=True)
    ]
    lengths = essays.sentence_tokens.lengths
    shares = [on_topic_share(lengths[rows], each) for rows, each in zip(essays.spans, drifts, strict=True)]
    return EssayScores(_final(space, nearness, kept, profiles.words), drifts, shares)


def _on_every_topic(space: JointSpace, profiles: Profiles, topics: Sequence[Topic]) -> Floats:
    nearness = space.z_scores(profiles, space.prompts([topic.expansion for topic in topics]))
    shares = np.ones_like(nearness)
    if space.semantic and space.recipe.discount_drift:
        search = DriftSearch(space, profiles, topics)
        for essay, topic in np.argwhere(nearness > 0).tolist():
            shares[essay, topic] = _share(search, profiles, essay, topic)[1]
    return _final(space, nearness, shares, profiles.words[:, None])


def all_z_scores(space: JointSpace, split: Sequence[Sequence[Sentence]], topics: Sequence[Topic]) -> Floats:
    """What each essay's z-score would be, had it been handed in for each topic."""
    essays = space.read_sentences(split)
    z_scores = _on_every_topic(
        space, space.profiles(essays, np.zeros(essays.tokens.offsets[-1], bool)), topics
    )
    for column, topic in enumerate(topics):
        copied = space.copying(essays, [topic.expansion], np.zeros(len(split), np.int64)).words
        if len(rows := np.flatnonzero(essays.tokens.count(copied))):
            copiers = space.read_sentences([split[row] for row in rows.tolist()])
            profiles = space.profiles(copiers, copied[np.isin(essays.tokens.rows, rows)])
            z_scores[rows, column] = _on_every_topic(space, profiles, [topic])[:, 0]
    return z_scores

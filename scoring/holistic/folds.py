"""The paper's two ways of dividing essays into folds (section 5.1). Each gives every essay's fold number."""

import numpy as np
from numpy.typing import NDArray

from scoring.holistic.scaling import Floats

Numbers = NDArray[np.int64]


def prompt_dependent_folds(prompts: Numbers, marks: Floats, folds: int) -> Numbers:
    """Every fold gets its share of each prompt, and of each mark on it."""
    order = np.lexsort((np.random.default_rng(0).random(len(marks)), marks, prompts))
    return np.argsort(order) % folds


def prompt_independent_folds(prompts: Numbers, folds: int) -> Numbers:
    """All of a prompt's essays share a fold. The largest prompts go first, each to the emptiest fold."""
    sizes = np.bincount(prompts)
    filled, fold_of = np.zeros(folds, np.int64), np.zeros(len(sizes), np.int64)
    for prompt in np.argsort(-sizes, kind="stable"):
        fold_of[prompt] = filled.argmin()
        filled[fold_of[prompt]] += sizes[prompt]
    return fold_of[prompts]

"""The skip-thoughts encoder (Kiros et al. 2015) in numpy, so that scoring needs no training framework."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from indexes.sentence_models.corpus import sentences_of
from indexes.sentence_models.weights import Floats, row_lengths

PADDING = -1
_SENTENCES_AT_ONCE = 512


@dataclass(frozen=True)
class SkipThoughts:
    """A GRU over word vectors. Its matrices' columns are the reset gate, update gate and candidate state."""

    rows: Mapping[str, int]
    vectors: Floats
    from_word: Floats
    from_state: Floats
    bias: Floats

    def encode(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """A vector for each text. The network knows single sentences, so a text's unit vectors are added."""
        sentences = [
            (number, known)
            for number, text in enumerate(texts)
            for sentence in sentences_of(text)
            if (known := [self.rows[word] for word in sentence if word in self.rows])
        ]
        sentences.sort(key=lambda sentence: -len(sentence[1]))
        sums = np.zeros((len(texts), len(self.from_state)))
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            owners, batch = zip(*sentences[first : first + _SENTENCES_AT_ONCE], strict=True)
            states = self._last_states(batch)
            np.add.at(sums, list(owners), states / row_lengths(states))
        return sums

    def _last_states(self, longest_first: Sequence[list[int]]) -> NDArray[np.float64]:
        """Equations 1 to 4, in double precision: in single, a sentence's last digits vary with its batch."""
        lengths = np.array([len(sentence) for sentence in longest_first])
        starts = np.cumsum(lengths) - lengths
        distinct, tokens = np.unique(np.concatenate(longest_first), return_inverse=True)
        inputs = self.vectors[distinct].astype(float) @ self.from_word + self.bias
        size = len(self.from_state)
        to_gates, to_candidate = np.split(self.from_state.astype(float), [2 * size], axis=1)
        states = np.zeros((len(lengths), size))
        for position in range(lengths[0]):
            unfinished = np.count_nonzero(lengths > position)
            word, state = inputs[tokens[starts[:unfinished] + position]], states[:unfinished]
            reset, update = np.split(expit(word[:, : 2 * size] + state @ to_gates), 2, axis=1)
            candidate = np.tanh(word[:, 2 * size :] + (reset * state) @ to_candidate)
            state += update * (candidate - state)
        return states

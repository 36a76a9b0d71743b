"""Articles as runs of sentences of surface words, stop words included."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import LONGEST_WORD, words
from indexes.errors import OnpromptError
from indexes.progress import counting_bar

# Anything shorter is nearly always a heading or a list item.
SHORTEST_SENTENCE = 3
# Text without punctuation is cut, so that no batch is large.
LONGEST_SENTENCE = 200

# A line break, or a closing mark before a capital. Initials and titles end no sentence.
_BOUNDARY = re.compile(
    r"\n|[.!?](?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|vs)\.)(?<!\bMrs\.)"
    r"""["'”’)\]]*[ \t]+(?=["'“‘(\[]*[^\Wa-z\d])"""
)


def sentences_of(text: str) -> list[list[str]]:
    """The words of each sentence of well-edited text."""
    return [sentence for sentence in map(words, _BOUNDARY.split(text)) if sentence]


@dataclass(frozen=True)
class Corpus:
    """Sentence i is `tokens[sentence_starts[i] : sentence_starts[i + 1]]`; articles group sentences alike."""

    words: Sequence[str]
    tokens: NDArray[np.int32]
    sentence_starts: NDArray[np.int64]
    article_starts: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.sentence_starts) - 1

    def lengths(self, sentences: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.sentence_starts[sentences + 1] - self.sentence_starts[sentences]

    def gather(self, sentences: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """These sentences' tokens end to end, and the offsets at which each starts and the last ends."""
        lengths = self.lengths(sentences)
        starts = np.concatenate([[0], np.cumsum(lengths)])
        shifts = np.repeat(self.sentence_starts[sentences] - starts[:-1], lengths)
        return self.tokens[shifts + np.arange(starts[-1])], starts

    def blocks(self, size: int = 100_000) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int64]]]:
        """Every sentence, as `gather` gives them, a block at a time so that temporary arrays stay small."""
        for first in range(0, len(self), size):
            starts = self.sentence_starts[first : first + size + 1]
            yield self.tokens[starts[0] : starts[-1]], starts - starts[0]

    def counts(self) -> NDArray[np.int64]:
        """How often each word occurs."""
        total = np.zeros(len(self.words), np.int64)
        for tokens, _ in self.blocks():
            total += np.bincount(tokens, minlength=len(total))
        return total

    def over(self, vocabulary: Sequence[str]) -> "Corpus":
        """The same text numbered by another vocabulary, without the words that it lacks."""
        number = {word: row for row, word in enumerate(vocabulary)}
        renumber = np.array([number.get(word, -1) for word in self.words], np.int32)
        kept, lengths = [], []
        for tokens, starts in self.blocks():
            renumbered = renumber[tokens]
            kept.append(renumbered[renumbered >= 0])
            lengths.append(np.add.reduceat(renumbered >= 0, starts[:-1], dtype=np.int64))
        length = np.concatenate(lengths)
        if not length.any():
            raise OnpromptError("No word in the sources has a vector. Give vectors and text in one language.")
        survivors_before = np.concatenate([[0], np.cumsum(length > 0)])
        return Corpus(
            vocabulary,
            np.concatenate(kept),
            np.concatenate([[0], np.cumsum(length[length > 0])]),
            np.unique(survivors_before[self.article_starts]),
        )


def _training_sentences(text: str) -> Iterator[list[str]]:
    for sentence in sentences_of(text):
        if len(sentence) >= SHORTEST_SENTENCE:
            for first in range(0, len(sentence), LONGEST_SENTENCE):
                yield sentence[first : first + LONGEST_SENTENCE]


def read_corpus(articles: Iterable[str], max_words: int) -> Corpus:
    """The sentences of these texts, up to the one that reaches `max_words`."""
    number: defaultdict[str, int] = defaultdict(count().__next__)
    tokens, sentence_starts, article_starts = array("i"), array("q", [0]), array("q", [0])
    with counting_bar("Reading", "words") as progress:
        for text in articles:
            for sentence in _training_sentences(text):
                tokens.extend(map(number.__getitem__, sentence))
                sentence_starts.append(len(tokens))
                if len(tokens) >= max_words:
                    break
            if len(sentence_starts) - 1 > article_starts[-1]:
                article_starts.append(len(sentence_starts) - 1)
            progress.update(len(tokens) - progress.n)
            if len(tokens) >= max_words:
                break
    if not tokens:
        raise OnpromptError("The sources hold no sentences. Give articles or other running text.")
    return Corpus(list(number), np.asarray(tokens), np.asarray(sentence_starts), np.asarray(article_starts))


def commonest_words(corpus: Corpus, limit: int, min_count: int) -> list[str]:
    """Up to `limit` words that occur `min_count` times or more, commonest first."""
    counts = corpus.counts()
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    return [corpus.words[row] for row in order if len(corpus.words[row]) <= LONGEST_WORD][:limit]

import math
from itertools import pairwise, repeat

import numpy as np
import pytest

from indexes.errors import OnpromptError
from indexes.sentence_models.corpus import LONGEST_SENTENCE, commonest_words, read_corpus, sentences_of
from indexes.sentence_models.weights import sentence_idf
from indexes.sentence_models.word_vectors import pretrained_vectors


def spelled(corpus):
    sentences = [
        " ".join(corpus.words[token] for token in corpus.tokens[start:end])
        for start, end in pairwise(corpus.sentence_starts)
    ]
    return [sentences[first:end] for first, end in pairwise(corpus.article_starts)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. We left! Why? Élan.", ["it rained", "we left", "why", "elan"]),
        ('He said "Go." (She went.) Good', ["he said go", "she went", "good"]),
        ("Dr. J. Smith met Mrs. Lee in the U.S. Army.", ["dr j smith met mrs lee in the u s army"]),
        ("It is 3.5 m, i.e. tall. No. 4 is not", ["it is 3 5 m i e tall", "no 4 is not"]),
        ("One line\r\nAnother", ["one line", "another"]),
        (" ... ", []),
    ],
)
def test_sentences_end_at_closing_marks_but_not_at_abbreviations(text, expected):
    assert [" ".join(sentence) for sentence in sentences_of(text)] == expected


def test_the_corpus_keeps_stop_words_and_word_forms_and_drops_headings():
    corpus = read_corpus(["The cats were here. They ate it.\nSee also", "", "History", "A dog ran."], 100)
    assert spelled(corpus) == [["the cats were here", "they ate it"], ["a dog ran"]]


def test_reading_stops_at_the_cap_even_inside_an_article():
    corpus = read_corpus(repeat("One two three. Four five six."), 8)
    assert spelled(corpus) == [["one two three", "four five six"], ["one two three"]]


def test_text_without_punctuation_is_cut_and_none_is_lost():
    corpus = read_corpus(["word " * (2 * LONGEST_SENTENCE + 7)], 10_000)
    assert np.diff(corpus.sentence_starts).tolist() == [LONGEST_SENTENCE, LONGEST_SENTENCE, 7]


def test_another_vocabulary_drops_the_sentences_and_articles_that_it_empties():
    corpus = read_corpus(["x y z", "A b x. X y z. B b a.", "x y z", "y a y"], 100).over(["b", "a", "unseen"])
    assert spelled(corpus) == [["a b", "b b a"], ["a"]]
    assert corpus.counts().tolist() == [3, 3, 0]


def test_the_vocabulary_is_the_commonest_words():
    corpus = read_corpus(["c b a a a b"], 100)
    assert commonest_words(corpus, limit=9, min_count=2) == ["a", "b"]
    assert commonest_words(corpus, limit=1, min_count=1) == ["a"]


def test_idf_counts_a_word_once_in_each_sentence_and_leaves_the_corpus_alone():
    corpus = read_corpus(["The cat the cat. The dog ran.", "The dog sat. Dog eats dog."], 100)
    before = spelled(corpus)
    idf = dict(zip(corpus.words, sentence_idf(corpus), strict=True))
    assert [idf["the"], idf["cat"], idf["dog"]] == pytest.approx([0, math.log(4 / 2), 0])
    assert spelled(corpus) == before


def test_text_that_cannot_be_learned_from_is_refused():
    with pytest.raises(OnpromptError, match="no sentences"):
        read_corpus(["Heading", "!!!"], 100)
    with pytest.raises(OnpromptError, match="No word in the sources has a vector"):
        read_corpus(["one two three"], 100).over(["eins"])


def test_pretrained_vectors_are_single_words_in_the_case_that_comes_first(tmp_path):
    lines = ["</s> 9 9", "the 1 0", "The 9 9", "Paris 0 1", "New_York 9 9", ", 9 9", "'s 9 9", "don’t 2 2"]
    (tmp_path / "v.txt").write_text("\n".join(lines), encoding="utf-8")
    words, vectors = pretrained_vectors(tmp_path / "v.txt")
    assert words == ["the", "paris", "don't"]
    assert vectors.tolist() == [[1, 0], [0, 1], [2, 2]]

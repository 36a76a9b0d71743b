import math
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.sentence_models import storage
from indexes.sentence_models.embeddings import WordModel
from indexes.sentence_models.thoughts import SkipThoughts
from indexes.store.index import open_index
from scoring.published.measures import MEASURES, load_measure

SENTENCES = [
    "Cars fill the city, cars and traffic.",
    "The school food",
    "City children need food.",
    "",
    "Zzqx!",
]
PROMPTS = ["Cars in the city", "Food at school. Food for children.", "?"]


@pytest.fixture
def index(sample_index, tmp_path):
    return open_index(shutil.copytree(sample_index, tmp_path / "index"))


@pytest.fixture
def trained(index):
    words, random = ["the", "cars", "food"], np.random.default_rng(0)
    vectors = np.eye(3, dtype=np.float32)
    model = WordModel(words, vectors, idf=np.float32([1, 2, 2]), weights=np.float32([-3, 4, 1]))
    storage.save_word_model(index, model, {})
    gru = (random.normal(size=shape).astype(np.float32) for shape in [(3, 12), (4, 12), 12])
    storage.save_skip_thoughts(index, SkipThoughts({w: n for n, w in enumerate(words)}, vectors, *gru), {})
    return index


def test_tfidf_agrees_with_scikit_learn_given_the_index_idf(index):
    counter = CountVectorizer(analyzer=analyse).fit(SENTENCES[:4] + PROMPTS)
    ids = index.terms.ids(list(counter.get_feature_names_out()))
    assert (ids >= 0).all()
    idf = np.log(index.terms.documents / (1 + index.terms.df[ids]))
    expected = cosine_similarity(
        *(counter.transform(texts).toarray() * idf for texts in (SENTENCES, PROMPTS))
    )
    assert expected[0, 0] > 0.5
    assert load_measure("tfidf", index).similarities(SENTENCES, PROMPTS) == pytest.approx(expected)


def test_tfidf_counts_an_unindexed_word_only_against_a_prompt_that_has_it(index):
    scores = load_measure("tfidf", index).similarities(["cars zzqx", "cars"], ["cars", "cars zzqx"])
    assert [scores[0, 0], scores[0, 1]] == pytest.approx([1, 1])
    assert scores[1, 1] < 0.9


@pytest.mark.parametrize(
    ("name", "cosine"),
    [("word2vec", 1 / math.sqrt(2)), ("idf-embeddings", 2 / math.sqrt(5)), ("weighted-embeddings", 4 / 5)],
)
def test_summed_embeddings_worked_by_hand(trained, name, cosine):
    assert load_measure(name, trained).similarities(["The cars, unknown"], ["CARS"]) == pytest.approx(cosine)


@pytest.mark.parametrize("name", MEASURES)
def test_a_score_depends_on_its_own_pair_alone_and_is_zero_without_known_words(trained, name):
    measure = load_measure(name, trained)
    together = measure.similarities(SENTENCES, PROMPTS)
    alone = [[measure.similarities([s], [p])[0, 0] for p in PROMPTS] for s in SENTENCES]
    assert together == pytest.approx(np.array(alone), abs=1e-12)
    assert together[0, 0] != 0
    assert not together[3:].any()
    assert not together[:, 2].any()
    assert measure.similarities([], PROMPTS).shape == (0, 3)
    assert measure.similarities(SENTENCES, []).shape == (5, 0)
    assert measure.similarities([], []).shape == (0, 0)


def test_measures_work_in_another_process(trained):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for measure in (load_measure(name, trained) for name in MEASURES):
            elsewhere = pool.submit(measure.similarities, SENTENCES, PROMPTS).result()
            assert elsewhere == pytest.approx(measure.similarities(SENTENCES, PROMPTS))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("word2vec", "onprompt train weights"),
        ("weighted-embeddings", "onprompt train weights"),
        ("skip-thoughts", "onprompt train skip-thoughts"),
        ("bert", "Choose from tfidf, word2vec"),
    ],
)
def test_a_measure_that_cannot_be_loaded_says_what_to_do(index, name, advice):
    with pytest.raises(OnpromptError, match=advice):
        load_measure(name, index)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-50], lambda data: data.replace(b"cars", b"bars")]
)
def test_a_damaged_model_is_refused(trained, damage):
    path = storage.stored_model(trained, "weights").path
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(OnpromptError, match=r"damaged.* Run `onprompt train weights"):
        load_measure("word2vec", trained)


def test_a_model_of_another_format_is_refused(trained, monkeypatch):
    monkeypatch.setattr(storage, "FORMAT_VERSION", 2)
    with pytest.raises(OnpromptError, match="has format 1, and this onprompt reads format 2"):
        load_measure("skip-thoughts", trained)

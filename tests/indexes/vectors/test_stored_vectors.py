import errno
import os
import shutil

import numpy as np
import pytest

from indexes.errors import OnpromptError
from indexes.store.index import open_index
from indexes.vectors import pretrained, trained_methods, vectors_id
from indexes.vectors.manifest import METHODS, stored_vectors
from indexes.vectors.storage import load_vectors
from indexes.vectors.training import TrainingOptions, import_vectors, scaled_min_count, train_vectors


@pytest.fixture
def index(sample_index, tmp_path):
    return open_index(shutil.copytree(sample_index, tmp_path / "index"))


def test_the_minimum_count_grows_to_the_papers():
    assert [scaled_min_count(tokens) for tokens in (10**3, 15 * 10**6, 15 * 10**8, 10**10)] == [
        2,
        20,
        200,
        200,
    ]


@pytest.mark.parametrize("method", METHODS)
def test_every_common_term_gets_a_vector(index, need, method):
    if method in ("cbow", "skip"):
        need("gensim")
    manifest = train_vectors(index, method, TrainingOptions(min_count=3))
    vectors = load_vectors(index, method)
    assert set(vectors.terms) == set(index.terms.names(np.flatnonzero(index.terms.cf >= 3)))
    assert manifest.dimensions == (len(vectors.terms) if method == "ds" else 400)
    assert vectors.nearest(vectors.total(["school"]), 1) == [("school", pytest.approx(1))]
    assert vectors.similarity("car", "traffic") > vectors.similarity("car", "lunch") + 0.1
    assert trained_methods(index) == [method]


def test_untrained_vectors_name_the_command(index):
    assert trained_methods(index) == []
    with pytest.raises(OnpromptError, match="onprompt train vectors --method cbow"):
        vectors_id(index, "cbow")


def test_vectors_stay_warm_until_they_are_retrained(index):
    train_vectors(index, "ri")
    first_id, first = vectors_id(index, "ri"), load_vectors(index, "ri")
    assert load_vectors(open_index(index.location), "ri") is first
    train_vectors(index, "ri", TrainingOptions(dimensions=32))
    assert vectors_id(index, "ri") != first_id
    assert load_vectors(index, "ri").matrix.shape[1] == 32


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), OnpromptError)],
)
def test_interrupted_training_leaves_earlier_vectors(index, monkeypatch, failure, raised):
    before = train_vectors(index, "ri")

    def fail(*_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        train_vectors(index, "ri", TrainingOptions(dimensions=32))
    assert vectors_id(index, "ri") == before.id
    assert load_vectors(index, "ri").matrix.shape[1] == 400
    assert [path.name for path in index.store("vectors").iterdir()] == ["ri"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("manifest.json", '{"format_version": 99}', "format 99"),
        ("manifest.json", "{", "damaged"),
        ("matrix.npy", "", "damaged"),
        ("terms.json", "[]", "damaged"),
    ],
)
def test_unreadable_vectors_are_refused_with_the_fix(index, name, content, message):
    train_vectors(index, "ri")
    (stored_vectors(index, "ri").path / name).write_text(content, encoding="utf-8")
    with pytest.raises(OnpromptError, match=f"{message}.*train vectors --method ri"):
        load_vectors(index, "ri")


def test_vectors_with_zeroed_values_are_refused(index):
    train_vectors(index, "ri")
    path = stored_vectors(index, "ri").path / "matrix.npy"
    path.write_bytes(path.read_bytes()[:-4000] + bytes(4000))
    with pytest.raises(OnpromptError, match=r"damaged: matrix\.npy has changed"):
        load_vectors(index, "ri")


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("prf", {}, "Choose one of: ds, ri, cbow, skip"),
        ("ds", {"epochs": 2}, "--epochs does not apply"),
        ("ri", {"window": 0}, "--window is 0"),
        ("ri", {"min_count": 10**6}, "lower --min-count"),
    ],
)
def test_bad_training_options_are_explained(index, method, options, message):
    with pytest.raises(OnpromptError, match=message):
        train_vectors(index, method, TrainingOptions(**options))


def test_imported_words_become_terms(index, tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "COMMON_WORDS", 3)
    lines = [
        "the 1 1",
        "quokka 1 2",
        "Cars 1 3",
        "car 1 4",
        "Schools 1 5",
        "SCHOOL 1 6",
        "city_car 1 7",
        "numbat 1 8",
    ]
    (tmp_path / "glove.txt").write_text("\n".join(lines), encoding="utf-8")
    import_vectors(index, "skip", tmp_path / "glove.txt")
    vectors = load_vectors(index, "skip")
    assert dict(zip(vectors.terms, vectors.matrix[:, 1], strict=True)) == {"car": 4, "school": 5, "quokka": 2}
    # The index lacks "quokka": it can steer an expansion, but cannot be in one.
    assert [term for term, _ in vectors.nearest(vectors.total(["quokka"]), 5)] == ["car", "school"]


def test_vectors_of_another_language_are_refused(index, tmp_path):
    (tmp_path / "v").write_text("школа 1 2\n", encoding="utf-8")
    with pytest.raises(OnpromptError, match=r"No word of .* is in this index"):
        import_vectors(index, "skip", tmp_path / "v")

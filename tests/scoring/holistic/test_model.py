import json
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from indexes.errors import OnpromptError
from scoring.holistic.features import GROUPS, Block, rows_of
from scoring.holistic.folds import prompt_dependent_folds, prompt_independent_folds
from scoring.holistic.marks import fit_scale, nearest_marks
from scoring.holistic.model import fit_model
from scoring.holistic.ranker import PAIRS_PER_ESSAY, fit_ranker, sample_pairs
from scoring.holistic.scaling import fit_scaling
from scoring.holistic.storage import Training, load_model, save_model

TRAINING = Training("ours", 200, 10, "index", ["source"], None, None, False, {"parser": ["syntax"]})


def block(rows):
    names = DictVectorizer()
    values = csr_array(names.fit_transform(rows))
    return Block(names.feature_names_, values)


@pytest.fixture(scope="module")
def essays():
    """Marks from 10 to 50 that one measure follows, and one word goes against."""
    random = np.random.default_rng(0)
    level = random.integers(1, 6, 300)
    words = [Counter(map(str, random.integers(50, size=20))) + Counter(gonna=int(each < 3)) for each in level]
    measures = [{"signal": each + random.normal(0, 0.5), "noise": random.normal()} for each in level]
    measures = [each | {"unique words": 3} for each in measures]
    return {"word n-grams": block(words), "lengths": block(measures)}, 10.0 * level, np.arange(300) % 10


@pytest.fixture(scope="module")
def model(essays):
    table, marks, prompts = essays
    return fit_model(rows_of(table, np.arange(200)), marks[:200], prompts[:200])


def test_pairs_are_a_sample_and_never_tied():
    marks = np.array([1.0] * 990 + [2.0] * 9 + [4.0])
    pairs = sample_pairs(marks)
    assert len(pairs.better) == 1000 * PAIRS_PER_ESSAY
    assert pairs.margins.min() > 0
    assert pairs.margins == pytest.approx((marks[pairs.better] - marks[pairs.worse]) / marks.std())


def test_the_ranker_is_a_linear_svm_on_the_pairs_differences():
    random = np.random.default_rng(0)
    rows = random.normal(size=(60, 5))
    marks = (rows @ [2, -1, 0, 0, 1] + random.normal(size=60) > 0).astype(float)
    pairs, penalty = sample_pairs(marks), 3
    signs = random.choice([-1, 1], len(pairs.better))
    svm = LinearSVC(C=60 / (2 * penalty * len(signs)), fit_intercept=False, tol=1e-8)
    svm.fit((rows[pairs.better] - rows[pairs.worse]) * signs[:, None], signs)
    expected = svm.coef_[0] * pairs.margins[0]
    assert fit_ranker(csr_array(rows), marks, penalty) == pytest.approx(expected, abs=0.02)


def test_rounded_marks_are_as_common_as_the_markers_made_them():
    marks = np.repeat([1, 1.5, 2, 4], [10, 20, 60, 10])
    scores = np.random.default_rng(0).lognormal(size=100)
    scale = fit_scale(scores, marks)
    assert (nearest_marks(scale(np.sort(scores)), marks) == marks).all()
    assert scale(np.array([-1e9, 1e9])).tolist() == [1, 4]


def test_counts_become_unit_rows_without_rare_or_unknown_names():
    scaling = fit_scaling(block([{"a": 1, "b": 1}] * 4 + [{"a": 1, "rare": 1}] * 3), GROUPS["word n-grams"])
    assert scaling.names == ["a", "b"]
    rows = scaling.apply(block([{"b": 3, "a": 1, "new": 5}, {"rare": 1}])).toarray()
    expected = np.array([1, (1 + np.log(3)) * (1 + np.log(7 / 4))])
    assert rows[0] == pytest.approx(scaling.weight * expected / np.linalg.norm(expected))
    assert not rows[1].any()


def test_measures_become_standard_scores_within_bounds():
    scaling = fit_scaling(block([{"fixed": 7, "x": 1}, {"fixed": 7, "x": 5}]), GROUPS["lengths"])
    rows = scaling.apply(block([{"fixed": 9, "x": 2}, {"fixed": 7, "x": 1e6}])).toarray()
    assert rows / scaling.weight == pytest.approx(np.array([[0, -0.5], [0, 4]]))


def test_dependent_folds_share_each_prompt_and_independent_ones_none():
    prompts = np.random.default_rng(0).permutation(np.repeat(np.arange(7), [50, 40, 30, 20, 10, 21, 9]))
    shared, apart = prompt_dependent_folds(prompts, np.arange(180.0), 3), prompt_independent_folds(prompts, 3)
    for prompt in range(7):
        assert np.ptp(np.bincount(shared[prompts == prompt], minlength=3)) <= 1
        assert len(set(apart[prompts == prompt])) == 1
    assert np.ptp(np.bincount(apart)) <= 2


def test_new_essays_get_marks_on_the_users_scale(essays, model):
    table, marks, _ = essays
    predicted = model.predict(rows_of(table, np.arange(200, 300)))
    assert np.abs(predicted - marks[200:]).mean() < 5
    assert 10 <= predicted.min() < 15 < 45 < predicted.max() <= 50
    assert [(each.name, each.effect > 0) for each in model.strongest[:2]] == [("signal", 1), ("gonna", 0)]


def test_identical_essays_are_refused():
    with pytest.raises(OnpromptError, match="do not differ"):
        fit_model({"lengths": block([{"x": 1}] * 30)}, np.arange(30.0), np.zeros(30, int))


def test_a_stored_model_predicts_the_same(essays, model, tmp_path):
    for _ in range(2):
        save_model(tmp_path / "model", model, TRAINING)
    loaded, training = load_model(tmp_path / "model")
    assert (loaded.predict(essays[0]) == model.predict(essays[0])).all()
    assert (training, loaded.strongest) == (TRAINING, model.strongest)


@pytest.mark.parametrize("name", ["model.json", "features.json", "arrays.npz"])
@pytest.mark.parametrize("damage", ["missing", "cut", "other"])
def test_a_damaged_model_is_refused(model, tmp_path, name, damage):
    save_model(tmp_path, model, TRAINING)
    content = (tmp_path / name).read_bytes()
    (tmp_path / name).unlink()
    if damage != "missing":
        (tmp_path / name).write_bytes(content[:-20] if damage == "cut" else b"[]")
    with pytest.raises(OnpromptError, match="train holistic"):
        load_model(tmp_path)


def test_a_later_format_is_refused(model, tmp_path):
    save_model(tmp_path, model, TRAINING)
    about = json.loads((tmp_path / "model.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(about | {"format_version": 2}))
    with pytest.raises(OnpromptError, match="has format 2"):
        load_model(tmp_path)


def test_saving_replaces_nothing_but_a_model(model, tmp_path):
    save_model(tmp_path / "model", model, TRAINING)
    notes = tmp_path / "model" / "notes.txt"
    notes.write_text("mine")
    for place, complaint in ((notes, "is a file"), (notes.parent, "notes.txt"), (tmp_path, "not a model")):
        with pytest.raises(OnpromptError, match=complaint):
            save_model(place, model, TRAINING)
    assert notes.read_text() == "mine"

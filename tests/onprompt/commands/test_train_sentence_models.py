import gzip
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from indexes.build.builder import BuildOptions, build_index
from indexes.errors import OnpromptError
from indexes.sentence_models import storage
from indexes.sentence_models.settings import ThoughtSettings, WeightSettings
from indexes.sentence_models.training import indexed_sources, train_skip_thoughts, train_weights
from indexes.sources import source_name
from indexes.store.index import open_index
from onprompt.commands import sentence_models as commands
from scoring.published.measures import load_measure

QUICK = WeightSettings(dimensions=16, triples=2000)


@pytest.fixture
def index(sample_index, tmp_path):
    return open_index(shutil.copytree(sample_index, tmp_path / "index"))


@pytest.fixture
def vector_file(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("the 1 0 0\nof 1 1 0\nCars 0 1 0\nschool 0 0 1\nzzqx 0 1 1\n", encoding="utf-8")
    return path


def test_weights_are_trained_on_the_indexed_sources_and_listed_again_later(need, cli, index):
    need("gensim")
    trained = cli("train", "weights", "--index", index.location, "--triples", 5000, "--top", 3, "--json")
    assert trained.returncode == 0, trained.stderr
    ends = json.loads(trained.stdout)
    model = storage.load_word_model(index)
    assert {"the", "cars"} <= set(model.words)
    assert [entry["weight"] for entry in ends["lowest"]] == pytest.approx(
        np.sort(model.weights)[:3], abs=1e-6
    )
    assert ends["highest"][0]["word"] == model.words[model.weights.argmax()]

    stored = storage.stored_model(index, "weights").path.read_bytes()
    header, first, *rest = cli("train", "weights", "--list", "--index", index.location).stdout.splitlines()
    assert header.split() == ["highest", "weight", "lowest", "weight"]
    assert first.split()[::2] == [ends["highest"][0]["word"], ends["lowest"][0]["word"]]
    assert len(rest) == 14
    assert storage.stored_model(index, "weights").path.read_bytes() == stored


def test_skip_thoughts_trains_from_the_command_line_and_scores_without_jax(need, cli, index, vector_file):
    need("jax")
    train_weights(index, (), QUICK, vector_file)
    done = cli("train", "skip-thoughts", "--index", index.location, "--size", 8, "--sentences", 100)
    assert done.returncode == 0, done.stderr
    script = (
        "import sys; sys.modules['jax'] = sys.modules['optax'] = sys.modules['gensim'] = None\n"
        "from indexes.store.index import open_index; from scoring.published.measures import load_measure\n"
        "measure = load_measure('skip-thoughts', open_index(sys.argv[1]))\n"
        "print(measure.similarities(['the cars'], ['The cars.', 'school']).tolist()[0])"
    )
    same, other = json.loads(subprocess.check_output([sys.executable, "-c", script, index.location]))
    assert other < same == pytest.approx(1)

    before = load_measure("skip-thoughts", index).similarities(["the cars"], ["school"])
    vector_file.write_text("cars 1 2\nthe 2 1\n", encoding="utf-8")
    train_weights(index, (), QUICK, vector_file)
    assert load_measure("skip-thoughts", index).similarities(["the cars"], ["school"]) == before


def test_skip_thoughts_first_trains_the_vectors_that_it_lacks_under_the_same_cap(need, index, monkeypatch):
    need("jax")
    need("gensim")
    monkeypatch.setattr(
        commands, "WeightSettings", lambda max_words, seed: replace(QUICK, max_words=max_words)
    )
    commands.skip_thoughts(size=4, sentences=1, max_words=300, index=index.location)
    for kind in ("weights", "skip-thoughts"):
        assert 300 <= storage.training_record(index, kind)["running_words"] < 400


def test_a_seed_repeats_the_whole_model(need, index):
    need("gensim")
    first, again, other = (train_weights(index, (), replace(QUICK, seed=seed)) for seed in (1, 1, 2))
    assert (first.vectors == again.vectors).all()
    assert (first.weights == again.weights).all()
    assert (first.vectors != other.vectors).any()


def test_pretrained_vectors_stay_as_they_are_and_need_no_gensim(index, vector_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    model = train_weights(index, (), QUICK, vector_file)
    assert model.words == ["the", "of", "cars", "school", "zzqx"]
    assert model.vectors[2].tolist() == [0, 1, 0]
    assert model.weights[0] != 1 == model.weights[4]
    assert model.idf[0] < model.idf[2] < model.idf[4]
    with pytest.raises(OnpromptError, match="EXTRAS=vectors"):
        train_weights(index, (), QUICK)


def test_named_sources_are_read_instead_and_only_up_to_the_cap(index, vector_file, tmp_path):
    source = tmp_path / "own.jsonl"
    article = {"id": "1", "title": "Own", "text": "The cars of the school. " * 50}
    source.write_text(json.dumps(article), encoding="utf-8")
    train_weights(index, [source], replace(QUICK, max_words=20), vector_file)
    record = storage.training_record(index, "weights")
    assert (record["running_words"], record["sentences"]) == (20, 4)


def test_an_interrupted_save_leaves_the_earlier_model(index, vector_file, monkeypatch):
    earlier = train_weights(index, (), QUICK, vector_file)

    def interrupted(file, **arrays):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train_weights(index, (), replace(QUICK, seed=2), vector_file)
    assert (storage.load_word_model(index).weights == earlier.weights).all()
    path = storage.stored_model(index, "weights").path
    assert list(path.parent.glob("*sentence*")) == [path]


def test_sources_that_have_gone_are_named(index, tmp_path):
    moved = replace(index, manifest=replace(index.manifest, sources=(str(tmp_path / "gone.jsonl"),)))
    with pytest.raises(OnpromptError, match=r"gone\.jsonl, which is no longer there\. Name the text"):
        train_weights(moved, (), QUICK)


def test_an_index_of_a_download_leads_back_to_that_download(index):
    manifest = replace(index.manifest, sources=(source_name("simple"),))
    assert indexed_sources(replace(index, manifest=manifest)) == ["simple"]


def test_a_damaged_source_is_read_only_if_the_index_accepted_it(index, sample, vector_file, tmp_path):
    cut = tmp_path / "cut.jsonl.gz"
    cut.write_bytes(gzip.compress((sample / "articles.jsonl").read_bytes())[:-2000])
    with pytest.raises(OnpromptError, match=r"cut\.jsonl\.gz"):
        train_weights(index, [cut], QUICK, vector_file)
    salvaged = build_index([cut], tmp_path / "partial", BuildOptions(allow_partial=True))
    assert train_weights(salvaged, (), QUICK, vector_file).weights[0] != 1


def test_a_missing_framework_names_the_extra(index, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    monkeypatch.delitem(sys.modules, "indexes.sentence_models.network", raising=False)
    with pytest.raises(OnpromptError, match="EXTRAS=skip-thoughts"):
        train_skip_thoughts(index, (), ThoughtSettings())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--list"], "Run `onprompt train weights --index"),
        (["--list", "--triples", "5"], "--list trains nothing"),
        (["--vectors", "absent.txt"], "absent.txt"),
    ],
)
def test_mistakes_are_one_line_and_status_two(cli, index, arguments, advice):
    done = cli("train", "weights", "--index", index.location, *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert advice in done.stderr

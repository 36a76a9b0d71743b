import numpy as np
import pytest

from scoring.encoder import onnx as module
from scoring.encoder.onnx import FULL_PRECISION, Encoder, EncoderUnavailableError
from scoring.text.sentences import split_sentences


@pytest.fixture(scope="module")
def sentences(sample_essays):
    return [each.text for number in (1, 4, 6, 9) for each in split_sentences(sample_essays[number])]


def test_a_vector_is_the_same_to_the_bit_in_any_batch(encoder, sentences):
    forgetful = Encoder(capacity=0)
    alone = np.vstack([forgetful.encode([each]) for each in sentences])
    np.testing.assert_array_equal(forgetful.encode(sentences), alone)


def test_the_rescaled_model_agrees_with_full_precision(encoder, sentences):
    cosines = (encoder.encode(sentences) * Encoder(FULL_PRECISION).encode(sentences)).sum(axis=1)
    assert cosines.min() > 0.98


def test_a_damaged_cache_is_made_again(encoder, sentences, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "user_cache_path", lambda *names, **options: tmp_path)
    Encoder()
    [cached] = tmp_path.iterdir()
    cached.write_bytes(cached.read_bytes()[:1000])
    np.testing.assert_array_equal(Encoder().encode(sentences[:3]), encoder.encode(sentences[:3]))
    assert cached.stat().st_size > 1000


def test_a_damaged_model_is_named(encoder, tmp_path, monkeypatch):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "tokenizer.json").write_bytes(module.model_file("tokenizer.json").read_bytes())
    (tmp_path / module.QUANTISED).write_text("not a model")
    monkeypatch.setenv("ONPROMPT_ENCODER", str(tmp_path))
    with pytest.raises(EncoderUnavailableError, match="is damaged"):
        Encoder()

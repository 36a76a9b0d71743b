"""What a released version stored opens whole, and gives the numbers that it gave then."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.stored.default_model import predicted
from tests.stored.example import observed


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("v*.zip")), ids=lambda path: path.stem)
def test_an_earlier_example_gives_the_same_numbers(archive, tmp_path, need, cli):
    need("en_core_web_sm")
    shutil.unpack_archive(archive, tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_bytes())

    assert cli("info", "--check", "--index", tmp_path / "index").returncode == 0
    seen = observed(tmp_path)
    for name, numbers in expected.items():
        assert len(numbers) > 1
        assert seen[name] == pytest.approx(numbers, abs=1e-4), name


def test_an_earlier_model_with_the_default_features_gives_sound_marks(tmp_path, need, encoder, caplog):
    """One of its features is `relevance`, which a release may improve: marks may move, but only a little."""
    need("en_core_web_sm")
    shutil.unpack_archive(Path(__file__).with_name("default_model_v1.zip"), tmp_path)
    assert "relevance" in json.loads((tmp_path / "model" / "model.json").read_bytes())["features"]
    rows = json.loads((tmp_path / "expected.json").read_bytes())
    marks, then = (np.array([row[name] for row in rows]) for name in ("mark", "predicted"))

    now = np.array(predicted(tmp_path, rows))
    [advice] = [each for each in caplog.messages if "another version of relevance" in each]
    assert "Train it again" in advice
    assert np.abs(now - then).max() < 0.5
    assert np.abs(now - then).mean() < 0.15
    assert np.abs(now - marks).mean() < np.abs(then - marks).mean() + 0.1

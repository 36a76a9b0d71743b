"""What a released version stored opens whole, and gives the numbers that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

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

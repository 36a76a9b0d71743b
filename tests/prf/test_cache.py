import shutil

import pytest

from indexes.errors import OnpromptError
from indexes.store.index import open_index
from prf.cache import cached_expansion
from prf.expand import expand_prompt
from prf.expansion import ExpansionSettings

SETTINGS = [
    ExpansionSettings(terms=5),
    ExpansionSettings(terms=5, add=("full moon=2",)),
    ExpansionSettings(terms=5, add=("full moon=3",)),
    ExpansionSettings("prf", terms=5),
]
PROMPT = "Pickleball on the moon"


@pytest.fixture
def copy(sample_index, tmp_path):
    without_store = shutil.ignore_patterns("store")
    return open_index(shutil.copytree(sample_index, tmp_path / "index", ignore=without_store))


def cached(index):
    return [cached_expansion(index, PROMPT, each) for each in SETTINGS]


def entries(index):
    return sorted(index.store("expansions").iterdir())


def test_an_expansion_comes_back_whole_and_is_not_worked_out_again(copy):
    expected = [expand_prompt(copy, PROMPT, each) for each in SETTINGS]
    assert cached(copy) == expected
    written = [path.stat().st_ino for path in entries(copy)]
    assert len(written) == len(SETTINGS)
    assert cached(copy) == expected
    assert [path.stat().st_ino for path in entries(copy)] == written


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: b"",
        lambda own, other: own[:-9],
        lambda own, other: bytes(len(own)),
        lambda own, other: own.replace(b"moon", b"noon"),
        lambda own, other: other,
    ],
    ids=["empty", "cut short", "zeroed", "still JSON", "another's"],
)
def test_a_damaged_entry_is_worked_out_afresh_and_mended(copy, damage):
    expected = cached(copy)
    one, two = entries(copy)[:2]
    sound = one.read_bytes()
    one.write_bytes(damage(sound, two.read_bytes()))
    assert cached(copy) == expected
    assert one.read_bytes() == sound


def test_an_expansion_from_an_index_damaged_while_open_is_refused_and_not_stored(copy):
    tokens = copy.data / "tokens"
    sound = tokens.read_bytes()
    with tokens.open("r+b") as file:
        file.write(bytes(len(sound)))
    with pytest.raises(OnpromptError, match="damaged"):
        cached(copy)
    assert not list(copy.store("expansions").glob("*"))

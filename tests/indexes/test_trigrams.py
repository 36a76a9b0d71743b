import json
import shutil

import numpy as np
import pytest

from indexes.errors import OnpromptError
from indexes.store.index import open_index
from indexes.trigrams import TrigramsUnavailableError, count_trigrams, load_trigrams, train_trigrams


@pytest.fixture
def index(sample_index, tmp_path):
    return open_index(shutil.copytree(sample_index, tmp_path / "index"))


def unseen(table, text, order=3):
    return table.unseen([sentence.split() for sentence in text.split(".")])[order].tolist()


def test_surface_words_and_stop_words_count():
    table = count_trigrams(["The cats sat on the mat."], 1000)
    assert unseen(table, "the cats sat on the mat") == [False] * 4
    assert unseen(table, "the cat sat on the mat") == [True, True, False, False]
    assert unseen(table, "cats sat on a mat") == [False, True, True]
    assert unseen(table, "the mat the cats", order=2) == [False, True, False]


def test_no_ngram_crosses_a_sentence_or_an_article():
    table = count_trigrams(["Dogs bark loudly. Cats sleep all day", "Birds sing well"], 1000)
    assert unseen(table, "bark loudly cats") == unseen(table, "all day birds") == [True]
    assert unseen(table, "dogs bark loudly. cats sleep all. birds") == [False, False]


def test_all_numbers_are_one_word():
    assert unseen(count_trigrams(["She was born in 1950 there."], 1000), "born in 2007 there") == [False] * 2


@pytest.mark.parametrize("text", ["", "one", "two words"])
def test_a_short_text_has_no_trigrams(text):
    assert unseen(count_trigrams(["Some running text."], 1000), text) == []


def test_the_filter_misses_nothing_seldom_errs_and_is_small():
    random = np.random.default_rng(0)
    seen, others = ([[f"w{n}" for n in row] for row in random.integers(10**5, size=(5000, 10))] for _ in "ab")
    table = count_trigrams(map(" ".join, seen), 10**7)
    assert not any(each.any() for each in table.unseen(seen).values())
    assert all(each.mean() > 0.99 for each in table.unseen(others).values())
    assert table.cells.nbytes < 3.2 * 5000 * (9 + 8)


def test_reading_stops_after_the_text_that_reaches_the_limit():
    table = count_trigrams(["one two three", "four five six", "seven eight nine"], 4)
    assert table.provenance.words == 6
    assert unseen(table, "four five six. seven eight nine") == [False, True]


def test_sources_without_sentences_are_refused():
    with pytest.raises(OnpromptError, match="no sentences"):
        count_trigrams(["word", "..."], 1000)


def test_the_command_reads_the_indexed_sources(cli, index):
    with pytest.raises(TrigramsUnavailableError, match="train trigrams"):
        load_trigrams(index)
    done = cli("train", "trigrams", "--index", index.location)
    assert done.returncode == 0, done.stderr
    table = load_trigrams(index)
    assert tuple(table.provenance.sources) == index.manifest.sources
    assert f"{table.provenance.words:,} words" in done.stderr
    assert unseen(table, "during the rush hour. hour rush the") == [False, False, True]


def test_the_id_follows_the_text_and_a_failure_keeps_the_old_table(index, tmp_path):
    other = tmp_path / "other.jsonl"
    other.write_text(json.dumps({"id": "1", "title": "Tea", "text": "Tea is a hot drink."}), encoding="utf-8")
    first, again, last = (train_trigrams(index, each, 10**5).provenance.id for each in ((), (), [other]))
    assert first == again != last
    with pytest.raises(OnpromptError):
        train_trigrams(index, [tmp_path / "absent.jsonl"], 10**5)
    assert load_trigrams(index).provenance.id == last


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("cells.npy", b"", "damaged"),
        ("cells.npy", b"\x93NUMPY cut short", "damaged"),
        ("trigrams.json", b"[]", "damaged"),
        ("trigrams.json", b'{"format_version": 2}', "has format 2"),
    ],
)
def test_a_damaged_or_later_table_is_refused(index, name, content, complaint):
    train_trigrams(index, (), 1000)
    (index.store("trigrams") / name).write_bytes(content)
    with pytest.raises(OnpromptError, match=complaint):
        load_trigrams(index)

import json
import shutil

import numpy as np
import pytest

from indexes.errors import OnpromptError
from indexes.vectors.space import WordVectors
from onprompt.evaluation.word_pairs import WordPair, evaluate_word_pairs, read_word_pairs

GLOVE = "car 1 0\nbus 3 1\nschool 1 1\nmoon 0 1\n"
VECTORS = WordVectors(["car", "bus", "school", "moon"], np.float32([[1, 0], [3, 1], [1, 1], [0, 1]]), 4)
# By cosine the covered pairs rank 3, 2, 1 and by rating 3, 1, 2: rho = 1 - 6 * 2 / (3 * 8) = 0.5.
PAIRS = "Cars bus 50\ncar school 10\ncar moon 20\ncar quokka 5\nthe car 1\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "pairs").write_bytes(text.encode(encoding))
    return read_word_pairs(tmp_path / "pairs")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "sun café 50.0\nred walk 2.5",
        "word1 word2 score\nsun-n café-n 50.000000\nred-j walk-v 2.500000\n",
        "# Ratings\r\nsun\tcafé\tN\t50\t3\r\n\r\nred\twalk\tA\t2.5\t1\r\n",
        'Word 1,Word 2,Human (mean)\n"sun","café",50\nred, walk, 2.5\n,,\n',
        "a;b;rating\nsun;café;50\nred;walk;2,5\n",
    ],
)
def test_pairs_are_read_however_they_were_saved(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [WordPair("sun", "café", 50), WordPair("red", "walk", 2.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sun moon 5\nsun star\n", "line 2"),
        ("word1 word2 score\nsun star\nsun moon 5\n", "line 2"),
        ("sun moon nan\n", "line 1"),
        ("word1 word2 score\n", "no word pairs"),
    ],
)
def test_a_malformed_file_says_where(tmp_path, text, message):
    with pytest.raises(OnpromptError, match=message):
        read(tmp_path, text)


def test_both_forms_of_men_are_read(shared):
    for form in ("lemma", "natural"):
        pairs = read_word_pairs(shared / "wordsim" / f"MEN_dataset_{form}_form_full")
        assert len(pairs) == 3000
        assert all(pair.first.isalpha() and pair.second.isalpha() for pair in pairs)


def test_spearman_is_over_the_covered_pairs(tmp_path):
    result = evaluate_word_pairs(VECTORS, read(tmp_path, PAIRS))
    assert (result.spearman, result.covered, result.coverage) == (pytest.approx(0.5), 3, 0.6)


@pytest.mark.parametrize(
    ("text", "message"),
    [("car bus 1\ncar quokka 2", "Only 1 of the 2"), ("car bus 1\ncar moon 1\nbus moon 1", "same rating")],
)
def test_an_undefined_correlation_is_an_error(tmp_path, text, message):
    with pytest.raises(OnpromptError, match=message):
        evaluate_word_pairs(VECTORS, read(tmp_path, text))


def test_vectors_are_imported_and_evaluated_from_the_command_line(cli, sample_index, tmp_path):
    env = {"ONPROMPT_INDEX": str(shutil.copytree(sample_index, tmp_path / "index"))}
    (tmp_path / "glove").write_text(GLOVE, encoding="utf-8")
    (tmp_path / "pairs").write_text(PAIRS, encoding="utf-8")
    evaluate = ("evaluate", "word-pairs", tmp_path / "pairs", "--method", "skip", "--json")

    untrained = cli(*evaluate, env=env)
    assert untrained.returncode == 2
    assert "onprompt train vectors --method skip" in untrained.stderr
    assert cli("train", "vectors", "--from", tmp_path / "glove", env=env).returncode == 0
    trained = cli(*evaluate, "--report", tmp_path / "page.html", env=env)
    assert json.loads(trained.stdout)["spearman"] == pytest.approx(0.5)
    assert "0.500" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "has skip vectors already" in cli("train", "vectors", "--from", tmp_path / "glove", env=env).stderr


def test_the_command_line_trains_all_four_by_default(cli, need, sample_index, tmp_path):
    need("gensim")
    result = cli("train", "vectors", "--index", shutil.copytree(sample_index, tmp_path / "index"))
    assert (result.returncode, result.stdout) == (0, "")
    assert all(f"Stored {method} vectors" in result.stderr for method in ("ds", "ri", "cbow", "skip"))

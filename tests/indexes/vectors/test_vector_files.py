import gzip
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.errors import OnpromptError
from indexes.vectors import files
from indexes.vectors.files import read_entries, stack

WORDS = ["cat", "café", "2"]
MATRIX = np.array([[1, 0.5, -2], [0, 3, 0.25], [4, 5, 6]], np.float32)
GLOVE = "cat 1 0.5 -2\ncafé 0 3 2.5e-1\n2 4 5 6\n".encode()


def read_vector_file(path, limit=None):
    return stack(islice(read_entries(path), limit))


def binary(words, matrix, ending=b"\n"):
    entries = (
        w.encode() + b" " + row.astype("<f4").tobytes() + ending for w, row in zip(words, matrix, strict=True)
    )
    return b"%d %d\n" % matrix.shape + b"".join(entries)


FORMS = {
    "glove": GLOVE,
    "word2vec": b"3 3\n" + GLOVE.replace(b"\n", b" \n"),
    "saved on Windows": b"\xef\xbb\xbf3 3\r\n" + GLOVE.replace(b"\n", b"\r\n") + b"\r\n",
    "tabs": GLOVE.replace(b" ", b"\t"),
    "binary": binary(WORDS, MATRIX),
    "binary without newlines": binary(WORDS, MATRIX, b""),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_formats_are_recognised_by_content(tmp_path, form, pack):
    (tmp_path / "v").write_bytes(pack(FORMS[form]))
    words, matrix = read_vector_file(tmp_path / "v")
    assert (words, matrix.tolist(), matrix.dtype) == (WORDS, MATRIX.tolist(), np.float32)
    assert read_vector_file(tmp_path / "v", limit=2)[0] == WORDS[:2]


@pytest.mark.parametrize("as_binary", [False, True])
def test_files_written_by_gensim_are_read_across_chunks(tmp_path, need, monkeypatch, as_binary):
    need("gensim")
    from gensim.models import KeyedVectors

    monkeypatch.setattr(files, "_CHUNK", 1000)
    theirs = KeyedVectors(20)
    theirs.add_vectors([f"w{n}" for n in range(200)], np.random.default_rng(0).normal(size=(200, 20)))
    theirs.save_word2vec_format(str(tmp_path / "v"), binary=as_binary)
    words, matrix = read_vector_file(tmp_path / "v")
    assert words == theirs.index_to_key
    assert np.array_equal(matrix, theirs.vectors)


@given(st.binary(min_size=3, max_size=3))
def test_binary_floats_may_look_like_text(tmp_path_factory, mantissa):
    path = tmp_path_factory.getbasetemp() / "looks-like-text"
    matrix = np.frombuffer(b"1\n2?" + mantissa + b">" + MATRIX.tobytes()[:16], np.float32).reshape(1, 6)
    path.write_bytes(binary(["cat"], matrix))
    assert np.array_equal(read_vector_file(path)[1], matrix)


def test_a_glove_word_may_hold_spaces(tmp_path):
    (tmp_path / "v").write_bytes(b"cat 1 2\n. . . 3 4\n")
    assert read_vector_file(tmp_path / "v")[0] == ["cat", ". . ."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"cat 1 2\ndog 1\n", "line 2: expected a word and 2 numbers, but found 1"),
        (b"cat 1 2\n\ndog 1 2 3\n", "line 3: expected a word and 2 numbers, but found 3"),
        (b"2 2\ncat 1 2\ndog 1 x\n", "line 3: 'x' is not a number"),
        (b"2 2\ncat 1 x\ndog 1 2\n", "line 2: 'x' is not a number"),
        (b"cat 1 2\ndog nan 2\n", "line 2: a value is infinite"),
        (b"cat 1 2\ndog 1e99 2\n", "line 2: a value is infinite"),
        (b"4 3\n" + GLOVE, "line 1: the header announces 4 vectors, but there are 3"),
        (b"hello\n", "line 1: expected a word and its numbers"),
        (binary(WORDS, MATRIX)[:-4], "vector 3: the file is cut short"),
        (gzip.compress(GLOVE, mtime=0)[:-12], "damaged or cut short"),
        (b"PK\x03\x04", "zip archive"),
        (b"\n", "is empty"),
    ],
)
def test_a_malformed_file_says_where(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(OnpromptError, match=message):
        read_vector_file(tmp_path / "v")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OnpromptError, match=r"Cannot read .*absent"):
        read_vector_file(tmp_path / "absent")

import errno
import os
import shutil
import sys
from pathlib import Path

import pytest

from indexes.build.builder import build_index
from indexes.errors import OnpromptError
from indexes.store import integrity
from indexes.store.index import CACHES, open_index, verify


@pytest.fixture
def copy(sample_index, tmp_path):
    """An index that has been opened before, and found sound."""
    return open_index(shutil.copytree(sample_index, tmp_path / "index")).location


@pytest.fixture
def hashed(monkeypatch):
    names, checksum = [], integrity.checksum
    monkeypatch.setattr(integrity, "checksum", lambda path: names.append(path.name) or checksum(path))
    return names


def zero(path):
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))


def test_one_changed_bit_of_any_file_is_refused_until_it_is_mended(copy):
    for path in filter(Path.is_file, copy.glob("data-*/**/*")):
        if content := path.read_bytes():
            path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
            for _ in range(2):
                with pytest.raises(OnpromptError, match=rf"damaged: \S*{path.name} has changed. Rebuild"):
                    open_index(copy)
            path.write_bytes(content)
            open_index(copy)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no time of last change")
def test_damage_that_keeps_the_files_date_is_noticed(copy):
    (path,) = copy.glob("data-*/tokens")
    before = path.stat()
    zero(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(OnpromptError, match="tokens has changed"):
        open_index(copy)


def test_only_files_that_were_touched_are_read_again(sample_index, copy, hashed):
    open_index(sample_index)
    assert open_index(copy).check()
    assert hashed == []
    os.utime(next(copy.glob("data-*/df")), (0, 0))
    open_index(copy)
    open_index(copy)
    assert hashed == ["df"]


@pytest.mark.parametrize("content", [None, b"", b"[]", bytes(100)])
def test_an_index_with_no_usable_record_is_read_whole(copy, content):
    zero(next(copy.glob("data-*/tokens")))
    (copy / integrity.RECORD).unlink()
    if content is not None:
        (copy / integrity.RECORD).write_bytes(content)
    with pytest.raises(OnpromptError, match="tokens has changed"):
        open_index(copy)


def test_a_read_only_index_is_read_whole_only_once(copy, hashed, tmp_path, monkeypatch):
    def refusing(path, replace_file=integrity.replace_file):
        if copy in path.parents:
            raise OSError(errno.EROFS, "Read-only file system")
        return replace_file(path)

    (copy / integrity.RECORD).unlink()
    monkeypatch.setattr(integrity, "replace_file", refusing)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    open_index(copy)
    open_index(copy)
    assert hashed.count("tokens") == 1


def test_decay_that_the_system_does_not_report_is_found_by_verify(copy):
    index = open_index(copy)
    zero(index.data / "tokens")
    integrity.record(copy, integrity.stamps(copy, index.manifest))
    with pytest.raises(OnpromptError, match="tokens has changed"):
        verify(open_index(copy))
    with pytest.raises(OnpromptError, match="tokens has changed"):
        open_index(copy)


@pytest.mark.parametrize("pattern", ["segments_*", "*.doc"])
def test_garbage_in_lucenes_files_is_one_line(copy, pattern):
    index = open_index(copy)
    zero(next(index.data.glob(f"lucene/{pattern}")))
    with pytest.raises(OnpromptError, match=r"^[^\n]*damaged[^\n]*$"):
        index.postings(0)


def test_damage_to_an_open_index_is_noticed_and_outlives_a_rebuild(copy, sample):
    index, unaware = open_index(copy), open_index(copy)
    zero(index.data / "tokens")
    with pytest.raises(OnpromptError, match="tokens has changed"):
        index.check()
    assert build_index([sample / "articles.jsonl"], copy).check()
    with pytest.raises(OnpromptError, match="damaged"):
        index.check()
    assert not unaware.check()


def test_a_rebuild_drops_caches_and_keeps_what_was_trained(copy, sample):
    index = open_index(copy)
    for name in (*CACHES, "vectors"):
        index.store(name).mkdir(exist_ok=True)
        (index.store(name) / "entry").touch()
    rebuilt = build_index([sample / "articles.jsonl"], copy)
    assert [path.name for path in rebuilt.store("").iterdir()] == ["vectors"]


def test_an_index_of_an_earlier_release_is_refused_by_score_and_mended_by_a_rebuild(cli, sample, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[2] / "stored" / "v1.zip", tmp_path)
    index = ("--index", tmp_path / "index")
    score = ("score", sample / "essays" / "city_cars", "--prompt", "Ban cars from cities?", "--fast", *index)
    zero(next(tmp_path.glob("index/data-*/tokens")))
    refused = cli(*score)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "damaged: tokens has changed" in refused.stderr
    assert not [path for name in CACHES for path in tmp_path.glob(f"index/store/*/{name}/*")]

    build_index([tmp_path / "articles.jsonl"], tmp_path / "index")
    assert cli(*score).returncode == 0
    assert list(tmp_path.glob("index/store/*/vectors/ri"))

import errno
import json
import random
import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from indexes.build import builder as build
from indexes.build.builder import BuildOptions, build_index
from indexes.errors import OnpromptError
from indexes.store.folder import claim
from indexes.store.index import open_index

CHUNK_BYTES = 40_000
# A user's script: it has no `if __name__ == "__main__"`.
SCRIPT = f"""
import signal, sys
from indexes.build.builder import BuildOptions, build_index
# In a shell's background job, Ctrl-C starts out ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
print("started", flush=True)
build_index([sys.argv[1]], sys.argv[2], BuildOptions(workers=2, chunk_bytes={CHUNK_BYTES}))
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    generator = random.Random(0)
    texts = [" ".join(f"w{generator.randrange(5000)}" for _ in range(80)) for _ in range(1200)]
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def whole(corpus):
    """The manifest of the corpus, indexed undisturbed as one chunk."""
    return build_index([corpus], corpus.with_name("index")).manifest


@pytest.fixture
def location(sample_index, tmp_path):
    """A place that already has an index, with something in its store."""
    folder = shutil.copytree(sample_index, tmp_path / "index")
    open_index(folder).store("cache").write_text("kept", encoding="utf-8")
    return folder


def chunks(location):
    return sorted(location.glob("unfinished/chunk-*"))


def assert_untouched(location):
    index = open_index(location)
    assert len(index.postings(index.terms.ids(["school"])[0])[0])
    assert index.store("cache").read_text(encoding="utf-8") == "kept"


def start_build(corpus, location):
    """Start a real build, and return once it has finished some chunks."""
    script = location.with_name("script.py")
    script.write_text(SCRIPT, encoding="utf-8")
    process = psutil.Popen(
        [sys.executable, script, corpus, location], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    while len(chunks(location)) < 3:
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    return process


def test_a_killed_build_leaves_the_old_index_and_resumes(corpus, whole, location, monkeypatch):
    process = start_build(corpus, location)
    workers = process.children()
    process.kill()
    assert b"".join(process.communicate()).strip() == b"started"
    assert workers
    while any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers):
        time.sleep(0.05)
    assert_untouched(location)

    hollow, *finished = chunks(location)
    (hollow / "tokens").write_bytes(b"")
    made, make = [], build._make_chunk
    monkeypatch.setattr(build, "_make_chunk", lambda *job: (made.append(job[1]), make(*job)))
    index = build_index([corpus], location, BuildOptions(workers=3, chunk_bytes=CHUNK_BYTES))
    assert hollow in made
    assert not set(finished) & set(made)
    assert (index.manifest.id, index.manifest.m_c) == (whole.id, whole.m_c)
    assert not index.store("cache").exists()
    assert [path.name for path in (location / "store").iterdir()] == [whole.id]
    assert len(list(location.glob("data-*"))) == 1
    assert not (location / "unfinished").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent Ctrl-C there")
def test_ctrl_c_keeps_finished_chunks_and_a_half_built_index_never_opens(corpus, tmp_path):
    location = tmp_path / "index"
    process = start_build(corpus, location)
    process.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in process.communicate()[1]
    assert len(chunks(location)) >= 3
    with pytest.raises(OnpromptError, match=r"unfinished.*resume"):
        open_index(location)


def test_a_disk_that_fills_loses_nothing(corpus, whole, location, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("indexes.build.assemble.append_strings", no_room)
        with pytest.raises(OnpromptError, match=r"No space left.*resume"):
            build_index([corpus], location)
    assert_untouched(location)
    assert list((location / "unfinished").iterdir()) == chunks(location) != []
    assert build_index([corpus], location).manifest.id == whole.id


def test_a_build_does_not_resume_from_another_corpus(corpus, whole, sample, location, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(build, "assemble", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            build_index([sample / "articles.jsonl"], location)
    assert chunks(location)
    assert build_index([corpus], location).manifest.id == whole.id


def test_free_disk_is_checked_first(corpus, location, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(OnpromptError, match="Free some space"):
        build_index([corpus], location)
    assert not chunks(location)


def test_a_second_build_is_turned_away(corpus, location, cli):
    with claim(location) as work:
        result = cli("index", corpus, "--index", location)
        assert work.exists()
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "Another build" in result.stderr
    assert_untouched(location)


def test_indexing_the_same_content_repairs_the_index_and_keeps_its_store(sample, location):
    next(location.glob("data-*/df")).unlink()
    build_index([shutil.copy(sample / "articles.jsonl", location.with_name("moved"))], location)
    assert_untouched(location)


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_folder_that_is_not_ours_is_left_alone(corpus, tmp_path, name):
    (tmp_path / name).write_text("{}", encoding="utf-8")
    for place in (tmp_path, tmp_path / name):
        with pytest.raises(OnpromptError, match="new or empty folder"):
            build_index([corpus], place)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_source_without_articles_leaves_the_old_index(location, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "the of and"}\n{"body": "cats"}\n', encoding="utf-8")
    with pytest.raises(OnpromptError, match=r"no articles.*malformed \(1\).*line 2"):
        build_index([tmp_path / "bad.jsonl"], location)
    assert_untouched(location)
    assert not (location / "unfinished").exists()


def test_an_index_inside_its_source_folder_is_not_indexed(tmp_path):
    (tmp_path / "Cats.txt").write_text("Cats purr.", encoding="utf-8")
    first, second = (build_index([tmp_path], tmp_path / "index é").manifest for _ in range(2))
    assert (second.id, second.left_out) == (first.id, {})

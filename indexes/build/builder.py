"""Build an index: cut the sources into chunks, index those on every core, join them, and swap the result in.

A chunk is named by a hash of what it was made from. So a build that is run again finds its finished chunks,
and cannot mistake those of other or changed sources for its own.
"""

import errno
import hashlib
import shutil
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from indexes.analysis.analyser import ANALYSER_VERSION
from indexes.build.assemble import assemble
from indexes.build.chunks import COUNTS, is_intact, read_chunk, seal_chunk
from indexes.build.workers import Workers, analyse_packed, default_workers, pack
from indexes.errors import OnpromptError
from indexes.lucene.jvm import prefer_quick_compiler
from indexes.lucene.segments import check_counts, write_segment
from indexes.progress import progress_bar
from indexes.sources import READER_VERSION, Reading, Record, find_files, source_name
from indexes.store.disk import check_room, size_of
from indexes.store.folder import check_ours, claim, put_in_place
from indexes.store.index import LUCENE, Index, open_index
from indexes.store.manifest import FORMAT_VERSION

# Below this, starting a worker takes longer than the work.
_SMALL_BYTES = 1_000_000
_RECORD_OVERHEAD = 100
# At its peak a build holds the chunks, the joined data and two copies of the postings.
_DISK_PER_TEXT_BYTE = 1.5


@dataclass(frozen=True)
class BuildOptions:
    """`workers` is one per core if None. `allow_partial` indexes the readable part of a damaged source.

    `meanwhile` is work that needs no index, to be done while Lucene's last merge leaves cores idle.
    """

    workers: int | None = None
    allow_partial: bool = False
    progress: bool = False
    chunk_bytes: int = 16_000_000
    meanwhile: Callable[[], object] = tuple

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise OnpromptError(f"--workers is {self.workers}. Give 1 or more.")


def _packs(records: Iterable[Record], chunk_bytes: int) -> Iterator[bytes]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.data) + _RECORD_OVERHEAD
        if size >= chunk_bytes:
            yield pack(batch)
            batch, size = [], 0
    if batch:
        yield pack(batch)


def _chunk_name(packed: bytes) -> str:
    digest = hashlib.sha256(f"{FORMAT_VERSION} {ANALYSER_VERSION} {READER_VERSION}".encode())
    digest.update(packed)
    return f"chunk-{digest.hexdigest()[:32]}"


def _make_chunk(packed: bytes, folder: Path, analyse: Callable[[bytes, Path], None]) -> None:
    """Make a chunk under a temporary name, so that one with its real name is always complete."""
    temporary = folder.with_name(f"tmp-{uuid.uuid4().hex}")
    temporary.mkdir()
    analyse(packed, temporary)
    chunk = read_chunk(temporary)
    if chunk.documents:
        write_segment(temporary / COUNTS, chunk.documents, temporary / LUCENE)
        check_counts(temporary / LUCENE, chunk.documents, chunk.tokens, chunk.terms, chunk.df_sum)
    (temporary / COUNTS).unlink()
    seal_chunk(temporary)
    shutil.rmtree(folder, ignore_errors=True)
    temporary.rename(folder)


def _make_chunks(reading: Reading, work: Path, options: BuildOptions, bar: tqdm) -> list[Path]:
    """Make the chunks that `work` lacks, and return all of the sources' chunks in order."""
    threads = options.workers or default_workers()
    chunks: list[Path] = []
    running: dict[Future[None], tuple[Path, int]] = {}
    articles = position = 0

    def count(folder: Path, source_bytes: int) -> None:
        nonlocal articles
        articles += read_chunk(folder).documents
        bar.set_postfix_str(f"{articles:,} articles", refresh=False)
        bar.update(source_bytes)

    def wait_until(at_most: int) -> None:
        while len(running) > at_most:
            # The time limit lets Ctrl-C through on Windows.
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                future.result()
                count(*running.pop(future))

    with closing(Workers(work / "workers.log")) as workers, ThreadPoolExecutor(threads) as pool:
        try:
            for packed in _packs(reading, options.chunk_bytes):
                folder = work / _chunk_name(packed)
                source_bytes, position = reading.position - position, reading.position
                if folder in chunks:
                    wait_until(0)
                if is_intact(folder):
                    count(folder, source_bytes)
                else:
                    small = not chunks and len(packed) < min(_SMALL_BYTES, options.chunk_bytes)
                    job = pool.submit(
                        _make_chunk, packed, folder, analyse_packed if small else workers.analyse
                    )
                    running[job] = folder, source_bytes
                    wait_until(threads)
                chunks.append(folder)
            wait_until(0)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            workers.interrupt()
            raise
    bar.update(reading.size - bar.n)
    return chunks


def _remove(folders: Iterable[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _build(reading: Reading, names: Sequence[str], work: Path, options: BuildOptions) -> None:
    def say(message: str) -> None:
        if options.progress:
            print(message, file=sys.stderr)

    _remove(work.glob("tmp-*"))
    check_room(work.parent, int(reading.text_size * _DISK_PER_TEXT_BYTE) - size_of(work))
    if finished := len(list(work.glob("chunk-*"))):
        say(f"Resuming: an earlier build finished {finished:,} chunks.")
    with progress_bar("Indexing", options.progress, total=reading.size, unit="B", unit_scale=True) as bar:
        chunks = _make_chunks(reading, work, options, bar)
    _remove(set(work.glob("chunk-*")) - set(chunks))
    if len(chunks) > 1:
        say(f"Joining {len(chunks):,} chunks.")
    data = work / f"tmp-{uuid.uuid4().hex}"
    data.mkdir()
    manifest = assemble(chunks, data, names, reading.unread, options.progress, options.meanwhile)
    put_in_place(work.parent, data, manifest)


def build_index(sources: Sequence[str | Path], location: Path, options: BuildOptions | None = None) -> Index:
    """Index files, folders, or the Wikipedia named `simple` or `en`.

    Whatever index is at `location` stays usable until the new one is complete, and an interrupted build
    resumes when it is run again.
    """
    options, location = options or BuildOptions(), Path(location)
    check_ours(location)
    prefer_quick_compiler()
    reading = Reading(find_files(sources, options.progress), options.allow_partial, options.workers)
    try:
        with claim(location) as work:
            try:
                _build(reading, list(map(source_name, sources)), work, options)
            finally:
                _remove(work.glob("tmp-*"))
                if not any(work.glob(f"chunk-*/{LUCENE}")):  # There is nothing to resume.
                    _remove([work])
            return open_index(location)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
        advice = "Free some space and run the same command to resume" if full else "Give another --index"
        raise OnpromptError(f"Cannot write the index at {location}: {error.strerror}. {advice}.") from error

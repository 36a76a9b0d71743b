"""Join finished chunks into the data of one index."""

import os
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from indexes.analysis.analyser import ANALYSER_VERSION
from indexes.build.chunks import PROBLEMS_KEPT, read_chunk
from indexes.build.vocabulary import merge_vocabularies
from indexes.errors import OnpromptError
from indexes.lucene.segments import check_counts, joining
from indexes.progress import progress_bar
from indexes.store.arrays import append, append_strings, read, read_strings
from indexes.store.background import background_mass
from indexes.store.disk import checksum
from indexes.store.index import LUCENE
from indexes.store.manifest import FORMAT_VERSION, Manifest, content_id, describe_left_out


def _join_documents(
    chunks: Sequence[Path], id_files: Sequence[Path], folder: Path, progress: bool
) -> Counter[int]:
    """Write the arrays that go by document, and return the number of documents of each length."""
    lengths: Counter[int] = Counter()
    written = 0
    append(folder, "offsets", [0])
    for chunk, id_file in progress_bar(
        "Joining articles", progress, iterable=list(zip(chunks, id_files, strict=True))
    ):
        offsets = read(chunk, "offsets")
        append(folder, "tokens", np.fromfile(id_file, np.uint32)[read(chunk, "tokens")])
        append(folder, "offsets", written + offsets[1:])
        append(folder, "distinct", read(chunk, "distinct"))
        for name in ("titles", "urls"):
            append_strings(folder, name, read_strings(chunk, name))
        lengths.update(np.diff(offsets).tolist())
        written += int(offsets[-1])
        id_file.unlink()
    return lengths


def _seal(folder: Path, within: Path) -> dict[str, str]:
    """Flush a folder's files to the disk, so that a power cut cannot hollow them out, and hash them."""
    checksums = {}
    for path in sorted(folder.iterdir()):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
            checksums[path.relative_to(within).as_posix()] = checksum(path)
    return checksums


def assemble(
    chunks: Sequence[Path],
    folder: Path,
    sources: Sequence[str],
    unread: Sequence[str],
    progress: bool,
    meanwhile: Callable[[], object],
) -> Manifest:
    """Fill an empty folder with an index's data. `unread` says which sources were cut short."""
    summaries = list(map(read_chunk, chunks))
    left_out = dict(sum((Counter(summary.left_out) for summary in summaries), Counter[str]()).most_common())
    malformed = [problem for summary in summaries for problem in summary.problems][:PROBLEMS_KEPT]
    documents = sum(summary.documents for summary in summaries)
    tokens = sum(summary.tokens for summary in summaries)
    df_sum = sum(summary.df_sum for summary in summaries)
    if not documents:
        reasons = "; ".join(filter(None, [describe_left_out(left_out), *malformed[:1], *unread[:1]]))
        raise OnpromptError(
            f"There are no articles in {', '.join(sources)}{f' (left out: {reasons})' if reasons else ''}. "
            "Give a Wikipedia dump, Parquet or JSON Lines with a `text` field, or a folder of text files."
        )
    chunks = [chunk for chunk, summary in zip(chunks, summaries, strict=True) if summary.documents]
    id_files = [folder / f"{number}.ids" for number in range(len(chunks))]
    with joining([chunk / LUCENE for chunk in chunks], folder / LUCENE):
        terms = merge_vocabularies(chunks, id_files, folder, progress)
        m_c = background_mass(_join_documents(chunks, id_files, folder, progress), df_sum)
        checksums = _seal(folder, folder)
        meanwhile()
    check_counts(folder / LUCENE, documents, tokens, terms, df_sum)
    (folder / LUCENE / "write.lock").unlink(missing_ok=True)
    checksums |= _seal(folder / LUCENE, folder)
    return Manifest(
        id=content_id(checksums),
        format_version=FORMAT_VERSION,
        analyser_version=ANALYSER_VERSION,
        sources=tuple(sources),
        built=datetime.now(UTC).isoformat(timespec="seconds"),
        documents=documents,
        tokens=tokens,
        terms=terms,
        df_sum=df_sum,
        m_c=m_c,
        left_out=left_out,
        problems=(*unread, *malformed),
        generation=f"data-{uuid.uuid4().hex[:12]}",
        sizes={name: (folder / name).stat().st_size for name in checksums},
        checksums=checksums,
    )

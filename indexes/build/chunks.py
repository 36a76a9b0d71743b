"""Analyse one chunk of a corpus into files of its own. A finished chunk is never analysed again."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.bulk import analyse_all, spell_out
from indexes.sources import Article, LeftOut, Record, parse
from indexes.store.arrays import append, append_strings
from indexes.store.disk import checksum

COUNTS = "counts.txt"
PROBLEMS_KEPT = 5
_SEAL = "checksums"
_SUMMARY = "summary.json"
_LONGEST_ID = 200


@dataclass(frozen=True)
class Chunk:
    """What a chunk holds. Its term ids are ranks in its own sorted vocabulary."""

    documents: int
    tokens: int
    terms: int
    df_sum: int
    left_out: dict[str, int]
    problems: list[str]


def _fingerprint(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != _SEAL)
    return " ".join(map(checksum, files))


def seal_chunk(folder: Path) -> None:
    (folder / _SEAL).write_text(_fingerprint(folder), encoding="ascii")


def is_intact(folder: Path) -> bool:
    """Whether a chunk is there, and as it was sealed. A power cut can leave one with hollow files."""
    return (folder / _SEAL).is_file() and (folder / _SEAL).read_bytes() == _fingerprint(folder).encode()


def read_chunk(folder: Path) -> Chunk:
    return Chunk(**json.loads((folder / _SUMMARY).read_bytes()))


def _write_counts(
    path: Path,
    articles: Sequence[Article],
    terms: Sequence[bytes],
    ids: NDArray[np.int64],
    tf: NDArray[np.int64],
    distinct: NDArray[np.int64],
) -> None:
    """Write each article's distinct terms with their frequencies, as `write_segment` reads them."""
    frequencies = np.flatnonzero(np.bincount(tf))
    endings = [b"|%d " % count if count > 1 else b" " for count in frequencies.tolist()]
    in_turn = np.stack([ids, len(terms) + np.searchsorted(frequencies, tf)], axis=1).astype(np.uint32)
    text, starts = spell_out([*terms, *endings], in_turn.ravel())
    cuts = starts[2 * np.append(0, np.cumsum(distinct))].tolist()
    with path.open("wb") as file:
        for article, (start, end) in zip(articles, pairwise(cuts), strict=True):
            name = " ".join(article.id[:_LONGEST_ID].split()).encode("utf-8", "replace")
            file.write(b"%b\n%b\n" % (name, bytes(text[start:end])))


def analyse_chunk(records: Iterable[Record], folder: Path) -> None:
    """Fill an empty folder with a chunk's arrays, its summary and the input for Lucene."""
    parsed = list(map(parse, records))
    articles = [item for item in parsed if isinstance(item, Article)]
    terms, tokens, offsets = analyse_all([f"{article.title}\n{article.text}" for article in articles])
    others = [item for item in parsed if isinstance(item, LeftOut)]
    lengths = np.diff(offsets)
    others += [LeftOut("empty")] * int(np.sum(lengths == 0))
    articles = [article for article, length in zip(articles, lengths, strict=True) if length]
    lengths, offsets = lengths[lengths > 0], np.unique(offsets)

    pairs = np.repeat(np.arange(len(articles), dtype=np.int64) << 32, lengths) | tokens
    pairs, tf = np.unique(pairs, return_counts=True)
    ids, distinct = pairs & 0xFFFFFFFF, np.bincount(pairs >> 32)
    append(folder, "tokens", tokens)
    append(folder, "offsets", offsets)
    append(folder, "distinct", distinct)
    append(folder, "df", np.bincount(ids))
    append(folder, "cf", np.bincount(tokens))
    append_strings(folder, "terms", terms)
    append_strings(folder, "titles", [article.title.encode("utf-8", "replace") for article in articles])
    append_strings(folder, "urls", [article.url.encode("utf-8", "replace") for article in articles])
    _write_counts(folder / COUNTS, articles, terms, ids, tf, distinct)

    left_out = dict(Counter(item.reason for item in others))
    problems = [item.problem for item in others if item.problem][:PROBLEMS_KEPT]
    chunk = Chunk(len(articles), len(tokens), len(terms), len(pairs), left_out, problems)
    (folder / _SUMMARY).write_text(json.dumps(asdict(chunk)), encoding="utf-8")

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

COLLECTION = "collection"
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


def _write_collection(
    folder: Path,
    articles: Sequence[Article],
    terms: Sequence[bytes],
    bags: NDArray[np.uint32],
    offsets: NDArray[np.int64],
) -> None:
    """Write the lemmas as Anserini reads them. Terms are letters and digits, so they need no escapes."""
    text, starts = spell_out(terms, bags)
    folder.mkdir()
    with (folder / "lemmas.jsonl").open("wb") as file:
        for article, (start, end) in zip(articles, pairwise(starts[offsets].tolist()), strict=True):
            name = json.dumps(article.id[:_LONGEST_ID]).encode()
            file.write(b'{"id":%b,"contents":"%b"}\n' % (name, bytes(text[start:end])))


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
    pairs.sort()
    # Lucene keeps no positions, and is quicker when a document's repeats come together.
    bags = pairs.astype(np.uint32)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    append(folder, "tokens", tokens)
    append(folder, "offsets", offsets)
    append(folder, "distinct", np.bincount(pairs >> 32))
    append(folder, "df", np.bincount(pairs & 0xFFFFFFFF))
    append(folder, "cf", np.bincount(tokens))
    append_strings(folder, "terms", terms)
    append_strings(folder, "titles", [article.title.encode("utf-8", "replace") for article in articles])
    append_strings(folder, "urls", [article.url.encode("utf-8", "replace") for article in articles])
    _write_collection(folder / COLLECTION, articles, terms, bags, offsets)

    left_out = dict(Counter(item.reason for item in others))
    problems = [item.problem for item in others if item.problem][:PROBLEMS_KEPT]
    chunk = Chunk(len(articles), len(tokens), len(terms), len(pairs), left_out, problems)
    (folder / _SUMMARY).write_text(json.dumps(asdict(chunk)), encoding="utf-8")

"""Analyse one chunk of a corpus into files of its own. A finished chunk is never analysed again."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, count, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.analyser import Memo, piece_terms, pieces
from indexes.arrays import append, append_strings
from indexes.sources import Article, LeftOut, Record, parse

COLLECTION = "collection"
PROBLEMS_KEPT = 5
_SUMMARY = "summary.json"
_LONGEST_ID = 200

_piece_terms = Memo(piece_terms, limit=1_000_000)


@dataclass(frozen=True)
class Chunk:
    """What a chunk holds. Its term ids are ranks in its own sorted vocabulary."""

    documents: int
    tokens: int
    terms: int
    df_sum: int
    left_out: dict[str, int]
    problems: list[str]


def read_chunk(folder: Path) -> Chunk:
    return Chunk(**json.loads((folder / _SUMMARY).read_bytes()))


def _encode(texts: Iterable[str]) -> tuple[list[str], NDArray[np.uint32], NDArray[np.int64]]:
    """What `analyse` gives for each text, as a sorted vocabulary, term ids end to end, and offsets.

    Each piece of text costs one dictionary look-up. The rest is done once per distinct piece, or by numpy.
    """
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    rows = [np.fromiter(map(numbers.__getitem__, cut), np.int32, len(cut)) for cut in map(pieces, texts)]
    meanings = list(map(_piece_terms.__getitem__, numbers))
    vocabulary = sorted(set(chain.from_iterable(meanings)))
    ranks = dict(zip(vocabulary, count()))
    meaning_ids = np.fromiter(map(ranks.__getitem__, chain.from_iterable(meanings)), np.uint32)
    meaning_sizes = np.fromiter(map(len, meanings), np.int32, len(meanings))
    meaning_ends = np.cumsum(meaning_sizes, dtype=np.int32)

    sequence = np.concatenate([np.empty(0, np.int32), *rows])
    sizes = meaning_sizes[sequence]
    ends = np.cumsum(sizes, dtype=np.int32)
    places = np.repeat(meaning_ends[sequence] - ends, sizes)
    places += np.arange(len(places), dtype=np.int32)
    offsets = np.append(0, ends)[np.cumsum([0, *map(len, rows)])]
    return vocabulary, meaning_ids[places], offsets.astype(np.int64)


def _write_collection(
    folder: Path, articles: Sequence[Article], words: NDArray[np.object_], offsets: NDArray[np.int64]
) -> None:
    """Write the lemmas as Anserini reads them. Terms are letters and digits, so they need no escapes."""
    folder.mkdir()
    with (folder / "lemmas.jsonl").open("wb") as file:
        for article, (start, end) in zip(articles, pairwise(offsets.tolist()), strict=True):
            name = json.dumps(article.id[:_LONGEST_ID]).encode()
            file.write(b'{"id":%b,"contents":"%b"}\n' % (name, b" ".join(words[start:end].tolist())))


def analyse_chunk(records: Iterable[Record], folder: Path) -> None:
    """Fill an empty folder with a chunk's arrays, its summary and the input for Lucene."""
    parsed = list(map(parse, records))
    articles = [item for item in parsed if isinstance(item, Article)]
    vocabulary, tokens, offsets = _encode(f"{article.title}\n{article.text}" for article in articles)
    others = [item for item in parsed if isinstance(item, LeftOut)]
    lengths = np.diff(offsets)
    others += [LeftOut("empty")] * int(np.sum(lengths == 0))
    articles = [article for article, length in zip(articles, lengths, strict=True) if length]
    lengths, offsets = lengths[lengths > 0], np.unique(offsets)

    pairs = np.repeat(np.arange(len(articles), dtype=np.int64) << 32, lengths) | tokens
    pairs.sort()
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    terms = [term.encode() for term in vocabulary]
    append(folder, "tokens", tokens)
    append(folder, "offsets", offsets)
    append(folder, "distinct", np.bincount(pairs >> 32))
    append(folder, "df", np.bincount(pairs & 0xFFFFFFFF))
    append(folder, "cf", np.bincount(tokens))
    append_strings(folder, "terms", terms)
    append_strings(folder, "titles", [article.title.encode("utf-8", "replace") for article in articles])
    append_strings(folder, "urls", [article.url.encode("utf-8", "replace") for article in articles])
    _write_collection(folder / COLLECTION, articles, np.array(terms, object)[tokens], offsets)

    left_out = dict(Counter(item.reason for item in others))
    problems = [item.problem for item in others if item.problem][:PROBLEMS_KEPT]
    chunk = Chunk(len(articles), len(tokens), len(terms), len(pairs), left_out, problems)
    (folder / _SUMMARY).write_text(json.dumps(asdict(chunk)), encoding="utf-8")

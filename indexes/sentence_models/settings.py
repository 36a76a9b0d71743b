"""How much work training does. The command line shows these defaults, so nothing heavy is imported here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WeightSettings:
    """`dimensions` and `epochs` are those of the CBOW vectors. The authors trained on 5 million triples."""

    max_words: int = 100_000_000
    dimensions: int = 300
    epochs: int = 3
    triples: int = 5_000_000
    seed: int = 1


@dataclass(frozen=True)
class ThoughtSettings:
    """`size` is the GRUs' state. Training reads `sentences` with their neighbours, cut at `length` words."""

    max_words: int = 20_000_000
    size: int = 256
    sentences: int = 200_000
    length: int = 24
    seed: int = 1

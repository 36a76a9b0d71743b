"""The constants of `relevance`. docs/results.md shows what each adds, and how they were chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """Users get the defaults; the benchmarks vary them."""

    # The expansion's length beside the prompt's, each as a unit vector.
    expansion: float = 0.5
    # The weight of the root of the tf-idf cosine beside the encoder's cosine.
    lexical: float = 0.3
    # Sentences are pooled by a soft maximum. Higher is nearer to their mean.
    temperature: float = 0.15
    # Whether the opening, where writers state their subject, counts for more.
    opening: bool = True
    # How far a prompt's vector moves as the nearest references do from prompt to response.
    towards_responses: float = 0.7
    # The share of the calibration that is done from the prompt's side.
    prompt_side: float = 0.3
    # Above this z-score, an essay gains only as far as all of it keeps to the prompt.
    knee: float = 4.0
    calibrate: bool = True
    # Whether words and directions that all exam writing shares count for less.
    discount_genre: bool = True
    correct_spelling: bool = True
    ignore_copying: bool = True

"""What training the sentence measures costs, and the weights that it learns."""

from benchmarks import page
from indexes.analysis.stopwords import STOP_WORDS
from indexes.sentence_models import storage
from indexes.sentence_models.settings import ThoughtSettings, WeightSettings
from indexes.sentence_models.training import train_skip_thoughts, train_weights
from indexes.store.index import Index, open_index

LISTED = 15
COUNTED = 100


def train_missing(index: Index) -> None:
    """Train, with the defaults and on the index's own sources, whichever models it lacks."""
    if not storage.is_trained(index, "weights"):
        train_weights(index, (), WeightSettings())
    if not storage.is_trained(index, "skip-thoughts"):
        train_skip_thoughts(index, (), ThoughtSettings())


def _cost(index: Index, kind: storage.Kind) -> list[str]:
    record = storage.training_record(index, kind)
    options = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in record["settings"].items())
    return [
        f"`train {kind} {options}`",
        f"{record['running_words']:,}",
        f"{record['vocabulary']:,}",
        f"{record['cpu_seconds'] / 60:.1f}",
        f"{storage.stored_model(index, kind).path.stat().st_size / 1e6:.0f}",
    ]


def section(index: Index) -> str:
    header = ["Command", "Words read", "Vocabulary", "CPU minutes", "MB stored"]
    costs = page.table(header, [_cost(index, "weights"), _cost(index, "skip-thoughts")])
    losses = storage.training_record(index, "skip-thoughts")["losses"]
    highest, lowest = storage.load_word_model(index).extremes(COUNTED)
    stop_high, stop_low = (sum(word in STOP_WORDS for word, _ in end) for end in (highest, lowest))
    pairs = list(zip(highest, lowest, strict=True))[:LISTED]
    weights = page.table(
        ["Highest", "Weight", "Lowest", "Weight"],
        [(high, f"{most:.2f}", low, f"{least:.2f}") for (high, most), (low, least) in pairs],
    )
    verdict = "agrees" if stop_low > stop_high else "does not agree"
    return f"""## Training the sentence measures

`python -m benchmarks.sentence_models` trains both models on the index's {index.manifest.documents:,} \
articles, unless they are stored already. No essay is used. CPU time is summed over all threads.

{costs}

The skip-thoughts loss (nats for each predicted word, under the sampled softmax) averages {losses[0]:.2f} \
over the first tenth of training and {losses[-1]:.2f} over the last.

The highest and the lowest learned weights, all of which start at 1:

{weights}

Function words (those on the index's stop list) make up {stop_low} of the {COUNTED} lowest and {stop_high} \
of the {COUNTED} highest. That {verdict} with Rei and Cummins, whose weights favour topic-specific words.
"""


def main() -> None:
    index = open_index(page.INDEX)
    train_missing(index)
    page.publish("sentence_models", section(index))


if __name__ == "__main__":
    main()

"""What training the sentence measures costs, and the weights that it learns."""

from benchmarks import page
from indexes.analysis.stopwords import STOP_WORDS
from indexes.sentence_models import storage
from indexes.sentence_models.settings import ThoughtSettings, WeightSettings
from indexes.sentence_models.training import train_skip_thoughts, train_weights
from indexes.store.index import Index, open_index

LISTED = 6
COUNTED = 100


def train_missing(index: Index) -> None:
    """Train, with the defaults and on the index's own sources, whichever models it lacks."""
    if not storage.is_trained(index, "weights"):
        train_weights(index, (), WeightSettings())
    if not storage.is_trained(index, "skip-thoughts"):
        train_skip_thoughts(index, (), ThoughtSettings())


def _cost(index: Index, kind: storage.Kind) -> str:
    record = storage.training_record(index, kind)
    megabytes = storage.stored_model(index, kind).path.stat().st_size / 1e6
    return (
        f"`train {kind}` reads {record['running_words'] / 1e6:.0f} million words in "
        f"{record['cpu_seconds'] / 60:.0f} CPU minutes, and stores {megabytes:.0f} MB."
    )


def section(index: Index) -> str:
    ends = storage.load_word_model(index).extremes(COUNTED)
    stop_high, stop_low = (sum(word in STOP_WORDS for word, _ in end) for end in ends)
    highest, lowest = (", ".join(word for word, _ in end[:LISTED]) for end in ends)
    verdict = "agrees" if stop_low > stop_high else "does not agree"
    return f"""### Training the sentence measures

`make bench ONLY=sentence_models`, with the defaults and no essay.
{_cost(index, "weights")}
{_cost(index, "skip-thoughts")}
The highest learned weights are those of {highest}; the lowest, of {lowest}.
Function words make up {stop_low} of the {COUNTED} lowest and {stop_high} of the {COUNTED} highest, which \
{verdict} with Rei and Cummins.
"""


def main() -> None:
    index = open_index(page.INDEX)
    train_missing(index)
    page.publish("sentence_models", section(index))


if __name__ == "__main__":
    main()

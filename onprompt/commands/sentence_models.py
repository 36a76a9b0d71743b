"""`train weights` and `train skip-thoughts`."""

from pathlib import Path
from typing import Annotated

import typer

from indexes.errors import OnpromptError
from indexes.sentence_models.settings import ThoughtSettings, WeightSettings
from onprompt.commands.app import IndexOption, JsonOption, print_json, print_table, say, train

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="SOURCE", help="Text to learn from, as for `index`. Default: the index's."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Fixes every random choice.")]


def _amount(summary: str) -> object:
    return typer.Option(min=1, metavar="N", help=summary)


@train.command()
def weights(
    sources: Sources = None,
    vectors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use these word2vec or GloVe vectors instead of training any."),
    ] = None,
    list_only: Annotated[
        bool, typer.Option("--list", help="List the weights that are already trained, and train nothing.")
    ] = False,
    top: Annotated[int, _amount("How many of the highest and the lowest weights to list.")] = 15,
    max_words: Annotated[int, _amount("Stop reading after this many words.")] = WeightSettings.max_words,
    dimensions: Annotated[int, _amount("Size of the CBOW vectors.")] = WeightSettings.dimensions,
    epochs: Annotated[int, _amount("CBOW's passes over the text.")] = WeightSettings.epochs,
    triples: Annotated[int, _amount("Sentence triples to learn the weights from.")] = WeightSettings.triples,
    seed: Seed = WeightSettings.seed,
    index: IndexOption = None,
    json: JsonOption = False,
) -> None:
    """Learn word weights from plain text.

    Trains the word2vec, idf-embeddings and weighted-embeddings sentence measures, and lists the highest and
    the lowest weights.
    """
    from indexes.sentence_models.storage import load_word_model
    from indexes.sentence_models.training import train_weights
    from indexes.store.index import open_index

    settings = WeightSettings(max_words, dimensions, epochs, triples, seed)
    if list_only and (sources or vectors or settings != WeightSettings()):
        raise OnpromptError("--list trains nothing. Leave it out to train, which also lists the weights.")
    opened = open_index(index)
    if list_only:
        model = load_word_model(opened)
    else:
        model = train_weights(opened, sources or (), settings, vectors)
        say(f"Stored vectors and weights for {len(model.words):,} words with the index at {opened.location}.")
    highest, lowest = model.extremes(top)
    if json:
        ends = {"highest": highest, "lowest": lowest}
        print_json({end: [{"word": word, "weight": round(g, 6)} for word, g in ends[end]] for end in ends})
    else:
        pairs = zip(highest, lowest, strict=True)
        rows = [(high, f"{most:5.2f}", low, f"{least:5.2f}") for (high, most), (low, least) in pairs]
        print_table(("highest", "weight", "lowest", "weight"), rows)


@train.command()
def skip_thoughts(
    sources: Sources = None,
    size: Annotated[int, _amount("Size of the GRUs and of a sentence's vector.")] = ThoughtSettings.size,
    sentences: Annotated[int, _amount("Sentences to train on.")] = ThoughtSettings.sentences,
    length: Annotated[int, _amount("Words read of each training sentence.")] = ThoughtSettings.length,
    max_words: Annotated[
        int | None, _amount(f"Stop reading after this many words. Default: {ThoughtSettings.max_words}.")
    ] = None,
    seed: Seed = ThoughtSettings.seed,
    index: IndexOption = None,
) -> None:
    """Train the skip-thoughts sentence measure.

    A recurrent encoder learns to predict the sentences before and after. It reads the word vectors of
    `train weights`, which is run first if need be. Needs the `skip-thoughts` extra.
    """
    from indexes.sentence_models.storage import is_trained
    from indexes.sentence_models.thought_training import require_jax
    from indexes.sentence_models.training import train_skip_thoughts, train_weights
    from indexes.store.index import open_index

    opened = open_index(index)
    require_jax()
    if not is_trained(opened, "weights"):
        say("There are no word vectors yet, so `train weights` comes first.")
        train_weights(opened, sources or (), WeightSettings(max_words or WeightSettings.max_words, seed=seed))
    settings = ThoughtSettings(max_words or ThoughtSettings.max_words, size, sentences, length, seed)
    train_skip_thoughts(opened, sources or (), settings)
    say(f"Stored the skip-thoughts encoder with the index at {opened.location}.")

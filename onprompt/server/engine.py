"""The engine as a server needs it: warm from the start, shared in short turns, and writing nothing down."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from indexes.store.index import Index, index_location, open_index
from indexes.store.manifest import GENERATION, MANIFEST, UNFINISHED
from onprompt.batches import Prompts, batched
from onprompt.demo import sample_index
from onprompt.engine import Engine
from onprompt.essay import Essay
from onprompt.results import Result
from onprompt.settings import Settings
from scoring.feedback.suggestions import suggestions

# The misspelling loads the speller.
_WARM_UP = "This is a first essay. It has a mispeling. Nobody waits for it. The next one is quick."


class ServerEngine(Engine):
    """`on_sample` says that the index is the bundled sample's, for want of the user's own."""

    def __init__(self, index: Index, settings: Settings, on_sample: bool = False) -> None:
        # Sooner or later an essay is pasted into the prompt's box, so prompts stay off the disk too.
        super().__init__(index, settings, stores_prompts=False)
        self.on_sample = on_sample

    def batches(self, essays: Iterable[Essay]) -> Iterator[list[Essay]]:
        """A fraction of a second's work each, so that a writer never waits for a whole class."""
        return batched(essays, 4 if self.encoder or self.predictor else 50)

    def apart(self, essays: Sequence[Essay], prompts: Prompts) -> list[Result]:
        """Results with feedback, before `compared` adds what depends on the other essays."""
        pending = self.plan(essays, prompts, detail=True)
        return self.conclude(pending, self.assess(pending.batch))

    def first_words(self, prompt: str) -> tuple[str, ...]:
        """Topic words for a writer who has not begun."""
        expansion = self.expand(prompt)
        with self._lock:
            return suggestions(self.matcher, expansion).unused(())

    def warm_up(self) -> None:
        """Load Java and the models now. An option that cannot work then stops the server from starting."""
        prompt = " ".join(self.index.terms.names(self.index.term_ids(0)[:8]))
        self.apart([Essay("", _WARM_UP)], prompt)


def _has_none_yet(location: Path) -> bool:
    """No index was ever finished here, as opposed to one that has lost its manifest."""
    names = [path.name for path in location.iterdir()] if location.is_dir() else []
    return MANIFEST not in names and (UNFINISHED in names or not any(map(GENERATION.fullmatch, names)))


def open_engine(index: Path | None, settings: Settings) -> ServerEngine:
    """On the index named, else on the user's usual one, else on the bundled sample."""
    if index is None and _has_none_yet(index_location()):
        return ServerEngine(sample_index(), settings, on_sample=True)
    return ServerEngine(open_index(index), settings)

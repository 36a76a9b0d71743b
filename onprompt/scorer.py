"""The Python API. It gives the numbers that the command line gives."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from indexes.errors import OnpromptError
from indexes.store.index import index_location, open_index
from onprompt.engine import Engine, prepare_index
from onprompt.reading import Columns
from onprompt.results import SENTENCE_COLUMNS, Layout, Result, Row
from onprompt.settings import Options, Settings
from onprompt.task import Essays, Location, Task
from prf.expansion import Expansion
from scoring.feedback.feedback import Feedback

if TYPE_CHECKING:
    import pandas as pd

_FRACTIONS = [name for name in Row._fields if name.endswith(("relevance", "cosine", "coverage"))]


def build_index(sources: Location | Sequence[Location], index: Location | None = None) -> Path:
    """Index files, folders, or "simple" or "en" Wikipedia, as `onprompt index` does. Returns its folder."""
    from indexes.build import builder as build

    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    built = build.build_index([os.fspath(each) for each in named], index_location(index))
    prepare_index(built)
    return built.location


class Scorer:
    """Keeps an index and the encoder warm. Threads may share one.

    `index` is a folder; by default ONPROMPT_INDEX, else the user's data folder. The keywords are the options
    of `onprompt score`.
    """

    def __init__(self, index: Location | None = None, **options: Unpack[Options]) -> None:
        self._engine = Engine(open_index(index), Settings.from_options(options))

    def expand(self, prompt: str) -> Expansion:
        """The prompt's terms, its expansion terms, and the articles that they come from."""
        return self._engine.expand(prompt)

    def _results(self, task: Task, detail: bool) -> list[Result]:
        return self._engine.results(*task.read(), detail=detail)

    def score(
        self,
        essays: Essays,
        prompt: str | None = None,
        *,
        prompts: Location | Mapping[str, str] | None = None,
        columns: Columns | None = None,
    ) -> "pd.DataFrame":
        """A row for each essay, with the columns of `onprompt score`."""
        import pandas as pd

        task = Task(essays, prompt, prompts, columns or Columns())
        layout = Layout(self._engine.settings.model is not None, task.columns.keep)
        frame = pd.DataFrame(map(layout.cells, self._results(task, detail=False)), columns=layout.header)
        return frame.astype(dict.fromkeys(_FRACTIONS, float) | {"off_topic": "boolean", "words": "Int64"})

    def score_sentences(
        self,
        essays: Essays,
        prompt: str | None = None,
        *,
        prompts: Location | Mapping[str, str] | None = None,
        columns: Columns | None = None,
    ) -> "pd.DataFrame":
        """A row for each sentence of each essay that can be scored, with the columns of `--sentences`."""
        import pandas as pd

        results = self._results(Task(essays, prompt, prompts, columns or Columns()), detail=True)
        return pd.DataFrame(
            [row for each in results for row in each.sentence_rows()], columns=SENTENCE_COLUMNS
        )

    def feedback(self, text: str, prompt: str) -> Feedback:
        """One essay's sentences, the passages that drift, unused topic words, and unaddressed parts."""
        [result] = self._results(Task([text], prompt, None, Columns()), detail=True)
        if result.feedback is None:
            raise OnpromptError(result.row.message)
        return result.feedback


def expand(prompt: str, *, index: Location | None = None, **options: Unpack[Options]) -> Expansion:
    """Expand one prompt. See `Scorer`."""
    return Scorer(index, **options).expand(prompt)


def score(
    essays: Essays,
    prompt: str | None = None,
    *,
    prompts: Location | Mapping[str, str] | None = None,
    columns: Columns | None = None,
    index: Location | None = None,
    **options: Unpack[Options],
) -> "pd.DataFrame":
    """Score essays in one call. See `Scorer`."""
    return Scorer(index, **options).score(essays, prompt, prompts=prompts, columns=columns)

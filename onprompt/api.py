"""The Python API. It gives the numbers that the command line gives."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from indexes.errors import OnpromptError
from indexes.index import index_location, open_index
from onprompt.batches import Prompts
from onprompt.engine import Engine, prepare_index
from onprompt.essay import Essay
from onprompt.inputs import read_inputs
from onprompt.reading import Columns, essay_from_text
from onprompt.results import SENTENCE_COLUMNS, Layout, Result, Row
from onprompt.settings import Options, Settings
from prf.expansion import Expansion
from scoring.feedback import Feedback

if TYPE_CHECKING:
    import pandas as pd

Location = str | os.PathLike[str]
# A file, folder, zip or table; several as Paths; texts; or texts by id.
Essays = Location | Mapping[str, str] | Iterable[str] | Iterable[Path]

_FRACTIONS = [name for name in Row._fields if name.endswith(("relevance", "cosine", "coverage"))]


def build_index(sources: Location | Sequence[Location], index: Location | None = None) -> Path:
    """Index files, folders, or "simple" or "en" Wikipedia, as `onprompt index` does. Returns its folder."""
    from indexes import build

    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    built = build.build_index(
        [os.fspath(each) for each in named], index_location(Path(index) if index else None)
    )
    prepare_index(built)
    return built.location


def _essay(essay_id: object, text: object) -> Essay:
    if text is None or (isinstance(text, float) and text != text):  # A DataFrame's empty cell.
        text = ""
    if not isinstance(text, str):
        raise OnpromptError(
            f"Essay {essay_id} is of type {type(text).__name__}. Give only texts, or only Paths."
        )
    return essay_from_text(str(essay_id), text)


@dataclass(frozen=True)
class _Task:
    essays: Essays
    prompt: str | None
    prompts: Location | Mapping[str, str] | None
    columns: Columns

    def read(self) -> tuple[Iterable[Essay], Prompts]:
        if self.prompt is not None and self.prompts is not None:
            raise OnpromptError("Give `prompt` or `prompts`, not both.")
        table = (
            self.prompts if self.prompts is None or isinstance(self.prompts, Mapping) else Path(self.prompts)
        )
        if isinstance(self.essays, str | os.PathLike):
            # Path.exists raises on a long text, which is no valid name.
            if isinstance(self.essays, str) and " " in self.essays and not os.path.exists(self.essays):  # noqa: PTH110
                raise OnpromptError(
                    f"{self.essays[:60]!r} is no file or folder. To score a text, put it in a list."
                )
            return read_inputs([Path(self.essays)], self.prompt, table, self.columns)
        if hasattr(self.essays, "columns"):
            raise OnpromptError('Give the DataFrame\'s column of texts, such as frame["text"].')
        by_id = list(
            self.essays.items() if hasattr(self.essays, "items") else enumerate(self.essays, start=1)
        )
        paths = [item for _, item in by_id if isinstance(item, Path)]
        if paths and len(paths) == len(by_id):
            return read_inputs(paths, self.prompt, table, self.columns)
        if self.prompt is None:
            raise OnpromptError(
                "Texts carry no prompt ids. Give `prompt`, and score each prompt's texts in turn."
            )
        return [_essay(*pair) for pair in by_id], self.prompt


class Scorer:
    """Keeps an index and the encoder warm. Threads may share one.

    `index` is a folder; by default ONPROMPT_INDEX, else the user's data folder. The keywords are the options
    of `onprompt score`.
    """

    def __init__(self, index: Location | None = None, **options: Unpack[Options]) -> None:
        self._engine = Engine(open_index(Path(index) if index else None), Settings.from_options(options))

    def expand(self, prompt: str) -> Expansion:
        """The prompt's terms, its expansion terms, and the articles that they come from."""
        return self._engine.expand(prompt)

    def _results(self, task: _Task, detail: bool) -> list[Result]:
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

        task = _Task(essays, prompt, prompts, columns or Columns())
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

        results = self._results(_Task(essays, prompt, prompts, columns or Columns()), detail=True)
        return pd.DataFrame(
            [row for each in results for row in each.sentence_rows()], columns=SENTENCE_COLUMNS
        )

    def feedback(self, text: str, prompt: str) -> Feedback:
        """One essay's sentences, the passages that drift, unused topic words, and unaddressed parts."""
        [result] = self._results(_Task([text], prompt, None, Columns()), detail=True)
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

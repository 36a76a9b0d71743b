"""Essays that can be evaluated on: readable, with a prompt, and with a mark where one is needed."""

import logging
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexes.analyser import pieces
from indexes.errors import OnpromptError
from onprompt.batches import Prompts, prompt_of
from onprompt.essay import OK, Essay

_log = logging.getLogger("onprompt")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Marked:
    """`prompts` and `marks` run beside `essays`. `left_out` says why each other row is missing."""

    essays: list[Essay]
    prompts: list[str]
    marks: NDArray[np.float64]
    left_out: list[str]

    @property
    def texts(self) -> list[str]:
        return [essay.text for essay in self.essays]

    def by_prompt(self) -> tuple[list[str], NDArray[np.int64]]:
        """The distinct prompts, and the number of each essay's."""
        numbers = {prompt: number for number, prompt in enumerate(dict.fromkeys(self.prompts))}
        return list(numbers), np.array([numbers[prompt] for prompt in self.prompts], np.int64)


def parse_mark(cell: str) -> float | None:
    """A number with a decimal point or comma, or None."""
    cell = cell.strip().replace("−", "-")
    mark = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    return mark if math.isfinite(mark) else None


def marked_essays(essays: Iterable[Essay], prompts: Prompts, score_column: str | None) -> Marked:
    """Report each row that cannot be used, and leave it out. With no column, the marks are NaN."""
    kept, texts, marks, left_out = [], [], [], []
    for number, given in enumerate(essays, start=1):
        essay, prompt = prompt_of(given, prompts)
        cell = essay.extra.get(score_column or "", "")
        mark = parse_mark(cell) if score_column else math.nan
        if essay.status != OK or not pieces(essay.text):
            reason = essay.message or "It has no words."
        elif mark is None:
            reason = f"Its {score_column} is {f'{cell[:30]!r}, not a number' if cell.strip() else 'missing'}."
        else:
            kept.append(essay)
            texts.append(prompt)
            marks.append(mark)
            continue
        left_out.append(f"Row {number} (essay {essay.essay_id}) is left out. {reason}")
        _log.warning("%s", left_out[-1])
    if not kept:
        needs = (
            f"a text, a prompt and a number in {score_column!r}" if score_column else "a text and a prompt"
        )
        raise OnpromptError(f"No row can be used: each needs {needs}.")
    return Marked(kept, texts, np.array(marks, np.float64), left_out)

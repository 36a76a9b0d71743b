"""How to score. The fields are named as the command line's options are."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypedDict

from indexes.errors import OnpromptError
from prf.expansion import ExpansionSettings

DEFAULT_MEASURE = "default"


class Options(TypedDict, total=False):
    """The keywords of the Python API."""

    method: str
    terms: int
    docs: int | None
    omega: float
    add: Sequence[str]
    exclude: Sequence[str]
    fast: bool
    require_encoder: bool
    cohort: bool
    strictness: str
    min_words: int
    sentence_measure: str
    model: str | os.PathLike[str] | None


@dataclass(frozen=True)
class Settings:
    expansion: ExpansionSettings = field(default_factory=ExpansionSettings)
    fast: bool = False
    require_encoder: bool = False
    cohort: bool = False
    strictness: str = "normal"
    min_words: int = 20
    sentence_measure: str = DEFAULT_MEASURE
    model: Path | None = None

    def __post_init__(self) -> None:
        from scoring.verdict import STRICTNESS  # It needs numpy, which `--help` does not.

        if self.strictness not in STRICTNESS:
            raise OnpromptError(
                f"--strictness is {self.strictness!r}. Choose one of: {', '.join(STRICTNESS)}."
            )
        if self.min_words < 0:
            raise OnpromptError(f"--min-words is {self.min_words}. Give 0 or more.")
        if self.fast and self.require_encoder:
            raise OnpromptError(
                "--fast leaves out the encoder that --require-encoder asks for. Give only one."
            )

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Settings":
        """From `Options`, or the command line's options of the same names."""
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(
                f"There is no option {min(unknown)!r}. There are: {', '.join(Options.__annotations__)}."
            )
        given = {name: value for name, value in options.items() if value is not None}
        for name in given.keys() & {"add", "exclude"}:
            given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
        if "model" in given:
            given["model"] = Path(given["model"])
        expansion = {
            each.name: given.pop(each.name) for each in fields(ExpansionSettings) if each.name in given
        }
        return cls(ExpansionSettings(**expansion), **given)

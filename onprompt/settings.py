"""How to score. The fields are named as the command line's options are."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from indexes.errors import OnpromptError
from prf.expansion import Expander, ExpansionSettings, entries

if TYPE_CHECKING:
    from scoring.encoder.choice import EncoderChoice

_Location = str | os.PathLike[str]
DEFAULT_MEASURE = "default"


class Options(TypedDict, total=False):
    """The keywords of the Python API."""

    method: str | Expander
    terms: int
    docs: int | None
    omega: float
    add: Sequence[str] | Mapping[str, float]
    exclude: Sequence[str]
    fast: bool
    require_encoder: bool
    encoder: "EncoderChoice"
    cohort: bool
    strictness: str
    threshold: float | None
    min_words: int
    known_texts: _Location | Sequence[_Location] | None
    check_task: bool
    judge: str | None
    judge_model: str | None
    sentence_measure: str
    model: _Location | None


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
    encoder: "EncoderChoice" = field(default=None, hash=False)
    threshold: float | None = None
    known_texts: tuple[Path, ...] = ()
    check_task: bool = False
    judge: str | None = None
    judge_model: str | None = None

    def __post_init__(self) -> None:
        from scoring.verdict import STRICTNESS  # It needs numpy, which `--help` does not.

        if self.strictness not in STRICTNESS:
            raise OnpromptError(
                f"--strictness is {self.strictness!r}. Choose one of: {', '.join(STRICTNESS)}."
            )
        if self.min_words < 0:
            raise OnpromptError(f"--min-words is {self.min_words}. Give 0 or more.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise OnpromptError(
                f"--threshold is {self.threshold}. Give a relevance from 0 to 1, such as 0.3."
            )
        if self.threshold is not None and self.strictness != "normal":
            raise OnpromptError("--threshold replaces the one that --strictness moves. Give only one.")
        if self.fast and (self.require_encoder or self.encoder is not None):
            asking = "--require-encoder" if self.require_encoder else "--encoder"
            raise OnpromptError(f"--fast leaves out the encoder that {asking} asks for. Give only one.")
        if (self.judge is None) != (self.judge_model is None):
            raise OnpromptError(
                "--judge and --judge-model go together: a server's address, and a model that it has."
            )

    def as_json(self) -> dict[str, object]:
        """Plain data, without the judge's address, which may hold a key."""
        named = isinstance(self.encoder, str | os.PathLike | None)
        return vars(self) | {
            "expansion": self.expansion.as_json(),
            "encoder": self.encoder if named else type(self.encoder).__name__,
            "judge": self.judge is not None,
        }

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Settings":
        """From `Options`, or the command line's options of the same names. Naming a judge asks it."""
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(
                f"There is no option {min(unknown)!r}. There are: {', '.join(Options.__annotations__)}."
            )
        given = {name: value for name, value in options.items() if value is not None}
        for name in given.keys() & {"add", "exclude"}:
            given[name] = entries(name, given[name])
        if "model" in given:
            given["model"] = Path(given["model"])
        known = given.get("known_texts", ())
        given["known_texts"] = tuple(map(Path, [known] if isinstance(known, str | os.PathLike) else known))
        given["check_task"] = bool(given.get("check_task")) or "judge" in given
        expansion = {
            each.name: given.pop(each.name) for each in fields(ExpansionSettings) if each.name in given
        }
        return cls(ExpansionSettings(**expansion), **given)

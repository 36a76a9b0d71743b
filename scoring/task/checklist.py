"""The verdicts on one essay's parts."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

Verdict = Literal["met", "missing", "unsure"]
CREDIT: dict[Verdict, float] = {"met": 1.0, "unsure": 0.5, "missing": 0.0}


@dataclass(frozen=True)
class PartVerdict:
    """`probability` is the chance that the part is met, or None if the judge gave no usable answer.

    `start` and `end` mark the evidence in the essay as it was given. A missing part has none.
    """

    part: str
    verdict: Verdict
    probability: float | None = None
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Checklist:
    """`checked_by` names the judge. `note` says why something was not checked, or was left unread."""

    parts: tuple[PartVerdict, ...]
    checked_by: str
    note: str = ""

    @property
    def coverage(self) -> float | None:
        """The share of the parts that are met, an unsure one counting half. None unless all were judged."""
        if not self.parts or any(each.probability is None for each in self.parts):
            return None
        return round(fmean(CREDIT[each.verdict] for each in self.parts), 6)

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(each.part for each in self.parts if each.verdict == "missing")

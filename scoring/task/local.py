"""The default judge, which runs on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import expit

from scoring.task.clauses import is_request
from scoring.task.flan import REPOSITORY, load_flan
from scoring.task.judge import Case, Finding

_WINDOW = 12


def _texts(case: Case) -> list[str]:
    part = case.part.rstrip(".?")
    asked = part if is_request(part) else f'answer "{part}"'
    return [
        f"{' '.join(case.sentences[at : at + _WINDOW])}\n\n"
        f"Based on the text above, does the writer {asked}? Answer yes or no."
        for at in range(0, len(case.sentences), _WINDOW)
    ]


@dataclass(frozen=True)
class LocalJudge:
    """It holds nothing itself: each process loads the model once, when it is first needed."""

    name: str = REPOSITORY

    def prepare(self) -> None:
        load_flan()

    def decide(self, cases: Sequence[Case]) -> list[Finding]:
        return [
            Finding(
                float(expit(max(load_flan().log_odds(_texts(case))) + 0.25)),
                range(case.nearest, case.nearest + 1),
            )
            for case in cases
        ]

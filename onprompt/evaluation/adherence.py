"""Agreement with human scores: Tables 2 and 5 of Cummins, Yannakoudakis and Briscoe (2016)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from indexes.analysis.analyser import words
from indexes.errors import OnpromptError
from onprompt.evaluation.metrics import Estimate, Rows, bootstrap, partial_spearman, pearson, spearman
from onprompt.evaluation.systems import Texts
from onprompt.marked import Marked
from scoring.relevance.calibration import essay_relevance
from scoring.text.cleaning import for_analyser
from scoring.text.matrices import Floats

# The paper leaves its two prompts with three essays each out of Table 2.
FEWEST_ESSAYS = 4
LENGTH = "length"


@dataclass(frozen=True)
class AdherenceFigures:
    """`spearman` and `partial_spearman` are means over prompts; `pearson` pools all essays."""

    system: str
    spearman: Estimate
    partial_spearman: Estimate
    pearson: Estimate
    spearman_by_prompt: dict[str, float | None]


def _systems(texts: Texts) -> Iterator[tuple[str, Floats]]:
    contestants = texts.contestants
    yield from texts.peers()
    for number, method in enumerate(contestants.methods):
        measures = texts.overlap(contestants.expansions(texts.prompts, method))
        if number == 0:
            yield "cos(p,s)", measures.cosine
        yield f"{method} p+e", measures.expanded_cosine
        yield f"{method} e\\p", measures.expansion_cosine
    for name, scorer in contestants.scorers.items():
        yield name, essay_relevance(texts.z_scores(scorer))


@dataclass(frozen=True, eq=False)
class Judgements:
    """Each essay's prompt number, human score and length, and the name of each prompt."""

    own: Rows
    marks: Floats
    lengths: Floats
    names: list[str]

    @classmethod
    def of(cls, marked: Marked) -> "Judgements":
        own = marked.by_prompt()[1]
        ids = [marked.essays[first].prompt_id for first in np.unique(own, return_index=True)[1]]
        names = [name if name and ids.count(name) == 1 else f"#{at}" for at, name in enumerate(ids, start=1)]
        lengths = [len(words(for_analyser(text))) for text in marked.texts]
        return cls(own, marked.marks, np.array(lengths, float), names)

    def usable_prompts(self) -> list[int]:
        groups = (self.marks[self.own == prompt] for prompt in range(len(self.names)))
        return [
            prompt for prompt, marks in enumerate(groups) if len(marks) >= FEWEST_ESSAYS and np.ptp(marks)
        ]

    def figures(self, name: str, scores: Floats, resamples: int) -> AdherenceFigures:
        prompts = self.usable_prompts()

        def mean_over_prompts(correlate: Callable[[Rows], float]) -> Estimate:
            def statistic(rows: Rows) -> float:
                values = np.array([correlate(rows[self.own[rows] == prompt]) for prompt in prompts])
                return float("nan") if np.isnan(values).all() else float(np.nanmean(values))

            return bootstrap(statistic, len(scores), resamples)

        by_prompt = {
            self.names[at]: spearman(scores[self.own == at], self.marks[self.own == at]) for at in prompts
        }
        return AdherenceFigures(
            name,
            mean_over_prompts(lambda rows: spearman(scores[rows], self.marks[rows])),
            mean_over_prompts(
                lambda rows: partial_spearman(scores[rows], self.marks[rows], self.lengths[rows])
            ),
            bootstrap(lambda rows: pearson(scores[rows], self.marks[rows]), len(scores), resamples),
            {prompt: None if np.isnan(rho) else rho for prompt, rho in by_prompt.items()},
        )


def evaluate_adherence(texts: Texts, judgements: Judgements, resamples: int) -> list[AdherenceFigures]:
    if not judgements.usable_prompts():
        raise OnpromptError(
            f"No prompt has {FEWEST_ESSAYS} or more essays whose scores differ. Check --score-column."
        )
    mine = np.arange(len(texts.texts)), judgements.own
    return [
        judgements.figures(LENGTH, judgements.lengths, resamples),
        *(judgements.figures(name, scores[mine], resamples) for name, scores in _systems(texts)),
    ]
